; Idioms on types and in address spaces that no instruction takes.

; RUN: %opt -mattr=+xcryptptlu,+unaligned-scalar-mem -passes=xcrypt-idioms -S %s \
; RUN:   | FileCheck %s --implicit-check-not=llvm.xcrypt

@Far = addrspace(1) constant [256 x i32] zeroinitializer
@Near = external global [256 x i32]

; CHECK-LABEL: @vector(
; CHECK: xor <4 x i32>
define <4 x i32> @vector(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.fshl.v4i32(<4 x i32> %a, <4 x i32> %a, <4 x i32> splat (i32 7))
  %x = xor <4 x i32> %r, %b
  %p = mul <4 x i32> %x, %a
  %hi = lshr <4 x i32> %p, splat (i32 16)
  ret <4 x i32> %hi
}

; CHECK-LABEL: @wide(
; CHECK: or disjoint i128
define i128 @wide(i128 %a, i128 %b) {
  %left = shl i128 %a, 7
  %right = lshr i128 %a, 121
  %r = or disjoint i128 %left, %right
  %p = mul i128 %r, %b
  %m = urem i128 %p, 65537
  ret i128 %m
}

; CHECK-LABEL: @odd_width(
; CHECK: @llvm.fshl.i24
define i24 @odd_width(i24 %a, i24 %b) {
  %r = call i24 @llvm.fshl.i24(i24 %a, i24 %a, i24 7)
  %x = xor i24 %r, %b
  ret i24 %x
}

; CHECK-LABEL: @other_address_space(
; CHECK-COUNT-2: load i32
define i32 @other_address_space(i8 %x) {
  %index = zext i8 %x to i64
  %at = getelementptr i32, ptr addrspace(1) @Far, i64 %index
  %far = load i32, ptr addrspace(1) %at
  %cast = addrspacecast ptr addrspace(1) %at to ptr
  %near = load i32, ptr %cast
  %sum = add i32 %far, %near
  ret i32 %sum
}

; CHECK-LABEL: @odd_entry(
; CHECK: load i17
; CHECK: load <2 x i16>
define i17 @odd_entry(i8 %x, ptr %out) {
  %index = zext i8 %x to i64
  %at = getelementptr i32, ptr @Near, i64 %index
  %odd = load i17, ptr %at
  %pair = load <2 x i16>, ptr %at
  store <2 x i16> %pair, ptr %out
  ret i17 %odd
}
