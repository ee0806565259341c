; What may surround a region, and be in it.

; DEFINE: %{opt} = opt -mtriple=riscv64 -mcpu=cx-1w -S %s \
; DEFINE:   -mattr=-xcryptsbox,+zbkb
; RUN: %{opt} -passes=xcrypt-resident | FileCheck %s
; RUN: %{opt} -passes=xcrypt-idioms -mattr=+crypto-constant-time -o %t

@T = constant [4 x i32] [i32 7, i32 11, i32 13, i32 17]
@Odd = constant [4 x i31] [i31 7, i31 11, i31 13, i31 17]
@Own = thread_local global i32 0

declare void @other()

; In reverse post-order the lookups after the first loop precede the one in it,
; yet they use a value of that loop, which has two versions.
; CHECK-LABEL: @exit_before_body(
; CHECK: %[[X:x[0-9]+]] = phi i32 [ %x.other, %{{.*}} ], [ %x, %{{.*}} ]
; CHECK: call void @other()
; CHECK: sext i32 %[[X]] to i64
; CHECK: @llvm.xcrypt.ptlu
define i32 @exit_before_body(i32 %start) {
entry:
  br label %head
head:
  %x = phi i32 [ %start, %entry ], [ %entry1, %body ]
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp ne i32 %i, 100
  br i1 %goes_on, label %body, label %exit
body:
  %bits1 = and i32 %x, 3
  %index1 = zext i32 %bits1 to i64
  %at1 = getelementptr i32, ptr @T, i64 %index1
  %entry1 = load i32, ptr %at1
  %next = add i32 %i, 1
  br label %head
exit:
  call void @other()
  br label %second
second:
  %j = phi i32 [ 0, %exit ], [ %again, %second ]
  %sum = phi i32 [ 0, %exit ], [ %more, %second ]
  %bits2 = and i32 %x, 3
  %index2 = zext i32 %bits2 to i64
  %at2 = getelementptr i32, ptr @T, i64 %index2
  %entry2 = load i32, ptr %at2
  %shifted = lshr i32 %x, 8
  %bits3 = and i32 %shifted, 3
  %index3 = zext i32 %bits3 to i64
  %at3 = getelementptr i32, ptr @T, i64 %index3
  %entry3 = load i32, ptr %at3
  %both = add i32 %entry2, %entry3
  %more = add i32 %sum, %both
  %again = add i32 %j, 1
  %last = icmp eq i32 %again, 100
  br i1 %last, label %end, label %second
end:
  ret i32 %more
}

; CHECK-LABEL: @plain(
; CHECK: @llvm.xcrypt.ptlu
define i32 @plain(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %found, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = and i32 %x, 3
  %index = zext i32 %bits to i64
  %at = getelementptr i32, ptr @T, i64 %index
  %found = load i32, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %found
}

; The address may come from a call, which could refill the tables.
; CHECK-LABEL: @thread_local(
; CHECK-NOT: @llvm.xcrypt
define i32 @thread_local(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %found, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = and i32 %x, 3
  %index = zext i32 %bits to i64
  %at = getelementptr i32, ptr @T, i64 %index
  %found = load i32, ptr %at
  store i32 %found, ptr @Own
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %found
}

; The bytes of such entries cannot be read at compile time.
; CHECK-LABEL: @odd_entries(
; CHECK-NOT: @llvm.xcrypt
; CHECK: ret i32
define i32 @odd_entries(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %found, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bits = and i32 %x, 3
  %index = zext i32 %bits to i64
  %at = getelementptr i32, ptr @Odd, i64 %index
  %found = load i32, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %found
}

; Two words share a register. One that starts as poison must not take the other
; with it.
; CHECK-LABEL: @half_poison(
; CHECK-NOT: poison
; CHECK: phi i64
; CHECK: ret i32
define i32 @half_poison(i32 %start) {
entry:
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %c, %loop ]
  %b = phi i32 [ poison, %entry ], [ %d, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a0.field = and i32 %a, 3
  %a0.offset = shl i32 %a0.field, 2
  %a0.index = zext i32 %a0.offset to i64
  %a0.at = getelementptr i8, ptr @T, i64 %a0.index
  %a0 = load i32, ptr %a0.at
  %b0.field = and i32 %b, 3
  %b0.offset = shl i32 %b0.field, 2
  %b0.index = zext i32 %b0.offset to i64
  %b0.at = getelementptr i8, ptr @T, i64 %b0.index
  %b0 = load i32, ptr %b0.at
  %a1.field = and i32 %a, 768
  %a1.offset = lshr i32 %a1.field, 6
  %a1.index = zext i32 %a1.offset to i64
  %a1.at = getelementptr i8, ptr @T, i64 %a1.index
  %a1 = load i32, ptr %a1.at
  %b1.field = and i32 %b, 768
  %b1.offset = lshr i32 %b1.field, 6
  %b1.index = zext i32 %b1.offset to i64
  %b1.at = getelementptr i8, ptr @T, i64 %b1.index
  %b1 = load i32, ptr %b1.at
  %c = xor i32 %a0, %b1
  %d = xor i32 %b0, %a1
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %c
}
