; RUN: %opt -passes='print<xcrypt-bit-flow>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: 'shifts_masks_and_casts'
; CHECK: %byte = 0*24 %x[15:8]{{$}}
; CHECK: %scaled = 0*54 %x[15:8] 0*2{{$}}
; CHECK: %sign = %x[31:31] %x[31:1]{{$}}
; CHECK: %row = 0*24 %x[15:8] ^ 0x100{{$}}
define void @shifts_masks_and_casts(i32 %x) {
  %down = lshr i32 %x, 8
  %byte = and i32 %down, 255
  %wide = zext i32 %byte to i64
  %scaled = shl i64 %wide, 2
  %sign = ashr i32 %x, 1
  %row = or i32 %byte, 256
  ret void
}

; CHECK-LABEL: 'intrinsics'
; CHECK: %swapped = %x[7:0] %x[15:8]{{$}}
; CHECK: %left = %x[10:0] %y[15:11]{{$}}
; CHECK: %right = %x[4:0] %y[15:5]{{$}}
; CHECK-NOT: %variable =
define void @intrinsics(i16 %x, i16 %y) {
  %swapped = call i16 @llvm.bswap.i16(i16 %x)
  %left = call i16 @llvm.fshl.i16(i16 %x, i16 %y, i16 5)
  %right = call i16 @llvm.fshr.i16(i16 %x, i16 %y, i16 5)
  %variable = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 %y)
  ret void
}

; CHECK-LABEL: 'only_disjoint_halves_join'
; CHECK: %sum = %x[26:0] %x[31:27]{{$}}
; CHECK-NOT: %carries =
; CHECK-NOT: %overlaps =
define void @only_disjoint_halves_join(i32 %x) {
  %left = shl i32 %x, 5
  %right = lshr i32 %x, 27
  %longer = lshr i32 %x, 26
  %sum = add i32 %left, %right
  %carries = add i32 %left, %longer
  %overlaps = or i32 %left, %longer
  ret void
}

; CHECK-LABEL: 'xors_cancel'
; CHECK-NOT: %difference =
; CHECK: %b2 = %b[7:4] %a[7:4]{{$}}
; CHECK: %a2 = %b[3:0] %a[3:0]{{$}}
define void @xors_cancel(i8 %a, i8 %b) {
  %down = lshr i8 %a, 4
  %difference = xor i8 %down, %b
  %t = and i8 %difference, 15
  %b2 = xor i8 %b, %t
  %up = shl i8 %t, 4
  %a2 = xor i8 %a, %up
  ret void
}

; CHECK-LABEL: 'unreachable_cycle'
; CHECK-NOT: %self =
define void @unreachable_cycle() {
  ret void
dead:
  %self = lshr i32 %self, 1
  br label %dead
}
