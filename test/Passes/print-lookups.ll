; RUN: %opt -passes='print<xcrypt-lookups>' -disable-output %s 2>&1 | FileCheck %s

@rows = internal constant [2 x [256 x i32]] zeroinitializer
@filled = global [256 x i32] zeroinitializer
@declared = external constant [256 x i32]
@replaceable = weak constant [256 x i32] zeroinitializer

; CHECK-LABEL: 'tables'
; CHECK-NEXT: %a = rows+1024[%x[15:8]], stride 4, constant, 1024 bytes known
; CHECK-NEXT: %b = filled[%x[15:8]], stride 4, writable, 1024 bytes known
; CHECK-NEXT: %c = declared[%x[15:8]], stride 4, {{.*}}, 0 bytes known
; CHECK-NEXT: %d = replaceable[%x[15:8]], stride 4, {{.*}}, 0 bytes known
; CHECK-NEXT: %e = <stack>[%x[15:8]], stride 2, writable, 512 bytes known
; CHECK-NEXT: %f = <argument 2>+72[%x[15:8]], stride 4, writable, 0 bytes known
; CHECK-NEXT: %g = rows[row][%x[15:8]], stride 4, constant, 0 bytes known
define void @tables(i64 %x, ptr %context, i64 %row) {
  %stack = alloca [256 x i16]
  %down = lshr i64 %x, 8
  %i = and i64 %down, 255
  %pa = getelementptr [2 x [256 x i32]], ptr @rows, i64 0, i64 1, i64 %i
  %a = load i32, ptr %pa
  %pb = getelementptr i32, ptr @filled, i64 %i
  %b = load i32, ptr %pb
  %pc = getelementptr i32, ptr @declared, i64 %i
  %c = load i32, ptr %pc
  %pd = getelementptr i32, ptr @replaceable, i64 %i
  %d = load i32, ptr %pd
  %pe = getelementptr i16, ptr %stack, i64 %i
  %e = load i16, ptr %pe
  %member = getelementptr i8, ptr %context, i64 72
  %pf = getelementptr i32, ptr %member, i64 %i
  %f = load i32, ptr %pf
  %pg = getelementptr [256 x i32], ptr @rows, i64 %row, i64 %i
  %g = load i32, ptr %pg
  ret void
}

; CHECK-LABEL: 'scale_and_row_leave_the_index'
; CHECK-NEXT: %a = <argument 1>+1024[%x[23:16]], stride 4,
define i32 @scale_and_row_leave_the_index(ptr %t, i64 %x) {
  %down = lshr i64 %x, 14
  %scaled = and i64 %down, 1020
  %offset = or disjoint i64 %scaled, 1024
  %p = getelementptr i8, ptr %t, i64 %offset
  %a = load i32, ptr %p
  ret i32 %a
}

; CHECK-LABEL: 'not_fields'
; CHECK-NOT: stride
define void @not_fields(ptr %t, i64 %x, i8 %signed) {
  %holes = and i64 %x, 245
  %pa = getelementptr i32, ptr %t, i64 %holes
  %a = load i32, ptr %pa
  %i = sext i8 %signed to i64
  %pb = getelementptr i32, ptr %t, i64 %i
  %b = load i32, ptr %pb
  %pc = getelementptr i32, ptr %t, i64 %x
  %c = load i32, ptr %pc
  ret void
}

; CHECK-LABEL: 'walk'
; CHECK-NOT: stride
define void @walk() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr @filled, i64 %i
  %a = load i32, ptr %p
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 256
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
