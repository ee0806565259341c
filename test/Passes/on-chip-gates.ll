; The tests that let a loop run on a private copy of its table.

; RUN: %opt -mcpu=cx-1w -mattr=+xcryptptlu,+crypto-constant-time \
; RUN:   -passes=xcrypt-loops-on-chip -S %s | FileCheck %s

@S = global [256 x i8] zeroinitializer

; CHECK-LABEL: @always_stores(
; CHECK-COUNT-2: icmp ule ptr
; CHECK-NOT: icmp ule
; CHECK: @llvm.xcrypt.ptlclr
define void @always_stores(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ %found, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %x to i64
  %at = getelementptr i8, ptr @S, i64 %index
  %found = load i8, ptr %at
  %to = getelementptr [4096 x i8], ptr %out, i64 %i
  store i8 %found, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The address of a store that is skipped may wrap around, once or many times.
; CHECK-LABEL: @sometimes_stores(
; CHECK-COUNT-3: icmp ule ptr
; CHECK: %[[LIMIT:.*]] = freeze i64 1125899906842623
; CHECK: icmp ule i64 %{{.*}}, %[[LIMIT]]
; CHECK: @llvm.xcrypt.ptlclr
define void @sometimes_stores(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ %found, %latch ]
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %index = zext i8 %x to i64
  %at = getelementptr i8, ptr @S, i64 %index
  %found = load i8, ptr %at
  %early = icmp ult i64 %i, 2
  br i1 %early, label %store, label %latch
store:
  %to = getelementptr [4096 x i8], ptr %out, i64 %i
  store i8 %found, ptr %to
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @entered_from_nowhere(
; CHECK: @llvm.xcrypt.ptlclr
; CHECK: %result.other = phi i8 [ %found.other, %loop.other ]{{$}}
define i8 @entered_from_nowhere(i64 %n) {
entry:
  br label %loop
loop:
  %x = phi i8 [ 0, %entry ], [ %result, %latch ]
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %index = zext i8 %x to i64
  %at = getelementptr i8, ptr @S, i64 %index
  %found = load i8, ptr %at
  br label %latch
nowhere:
  br label %latch
latch:
  %result = phi i8 [ %found, %loop ], [ 0, %nowhere ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %result
}

; After the loop there is no table to write back to.
; CHECK-LABEL: @table_dies(
; CHECK-NOT: @llvm.xcrypt
; CHECK: ret i8
define i8 @table_dies(i8 %x, i64 %n) {
entry:
  %table = alloca [256 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %counter = phi i8 [ %x, %entry ], [ %counted, %loop ]
  call void @llvm.lifetime.start(i64 256, ptr %table)
  %counted = add i8 %counter, 1
  %low = zext i8 %counted to i64
  %to = getelementptr i8, ptr %table, i64 %low
  store i8 1, ptr %to
  %index = zext i8 %x to i64
  %at = getelementptr i8, ptr %table, i64 %index
  %found = load i8, ptr %at
  call void @llvm.lifetime.end(i64 256, ptr %table)
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %found
}
