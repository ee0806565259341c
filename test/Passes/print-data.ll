; Which sources bound a counted loop.

; RUN: %opt -passes='print<xcrypt-data>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=' is '

@Constant = constant [4 x i64] [i64 1, i64 2, i64 3, i64 4]
declare i64 @get()

; CHECK-LABEL: in sources:
; CHECK: %number is data
; CHECK: %loaded is data
; CHECK: %called is data
define void @sources(ptr %pointer, i64 %number) {
  %loaded = load i64, ptr %pointer
  %link = load ptr, ptr %pointer
  %fixed = load i64, ptr @Constant
  %called = call i64 @get()
  ret void
}

; CHECK-LABEL: in ends_early:
; CHECK: %length is assumed public
; CHECK: %flag is data
; CHECK: %byte is data
define void @ends_early(ptr %p, i64 %length, i1 %flag) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %length
  %same = icmp eq i8 %byte, 0
  %both = and i1 %more, %same
  %all = select i1 %both, i1 %flag, i1 false
  br i1 %all, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in takes_up_to_a_block:
; CHECK: %length is assumed public
define void @takes_up_to_a_block(i64 %length) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %length, %entry ], [ %next, %loop ]
  %taken = call i64 @llvm.umin.i64(i64 %left, i64 16)
  %next = sub i64 %left, %taken
  %done = icmp eq i64 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: in reloads_its_bound:
; CHECK: %bound is assumed public
; CHECK: %again is assumed public
; CHECK: %beside is data
define void @reloads_its_bound(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bound = load i64, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  %again = load i64, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %beside = load i64, ptr %q
  ret void
}

; CHECK-LABEL: in subtracts_until_less:
; CHECK: %x is data
; CHECK: %modulus is data
define void @subtracts_until_less(i64 %x, i64 %modulus) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %x, %entry ], [ %next, %loop ]
  %next = sub i64 %left, %modulus
  %more = icmp uge i64 %next, %modulus
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: in clears_bits:
; CHECK: %x is data
define void @clears_bits(i64 %x) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %x, %entry ], [ %next, %loop ]
  %less = add i64 %left, -1
  %next = and i64 %left, %less
  %done = icmp eq i64 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
