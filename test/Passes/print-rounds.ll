; A round is printed from index to index, wherever its loop is cut.

; RUN: opt -mtriple=riscv64 -passes='print<xcrypt-rounds>' -disable-output %s 2>&1 | FileCheck %s
; RUN: opt -mtriple=riscv64 -passes='print<xcrypt-sums>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SUMS

@box = constant [256 x i8] c"the entries do not matter here, so long as they are not affine in the index; a sentence is not, and it saves a page of numbers. The doubling below is affine, so it becomes part of a table, whether it is spelt as a select or in any other way...............\FF"

; CHECK-LABEL: Rounds in 'two_bytes':
; CHECK-NEXT: s0.0 is the index %a[{{.*}}] ^ %k[
; CHECK-NEXT: s0.1 is the index %b[
; CHECK-NEXT: s1.0 is byte 0 of %next
; CHECK-NEXT: Round from s0 to s0:
; CHECK-NEXT: s0.0 = T0[s0.0] ^ T1[s0.1] ^ 0x9c ^ %k[
; CHECK-NEXT: s0.1 = T1[s0.0] ^ 0x74{{$}}
; CHECK-NEXT: Round from s0 to s1:
; CHECK-NEXT: s1.0 = T0[s0.0] ^ T1[s0.1] ^ 0x9c{{$}}
; CHECK-NEXT: T0 = 003822
; CHECK-NEXT: T1 = 001c11

; SUMS: %x = {74 68 65 {{.*}}} at %a[
; SUMS: %twice = %x[0:2 1:4 2:8 3:10 4:20 5:40 6:80 7:1b]{{$}}
define i8 @two_bytes(ptr %key, ptr %end, i8 %a0, i8 %b0) {
entry:
  br label %loop

loop:
  %p = phi ptr [ %key, %entry ], [ %p.next, %loop ]
  %a = phi i8 [ %a0, %entry ], [ %next, %loop ]
  %b = phi i8 [ %b0, %entry ], [ %x, %loop ]
  %k = load i8, ptr %p
  %keyed = xor i8 %a, %k
  %i = zext i8 %keyed to i64
  %at.i = getelementptr i8, ptr @box, i64 %i
  %x = load i8, ptr %at.i
  %j = zext i8 %b to i64
  %at.j = getelementptr i8, ptr @box, i64 %j
  %y = load i8, ptr %at.j
  %shifted = shl i8 %x, 1
  %reduced = xor i8 %shifted, 27
  %carries = icmp slt i8 %x, 0
  %twice = select i1 %carries, i8 %reduced, i8 %shifted
  %next = xor i8 %twice, %y
  %p.next = getelementptr i8, ptr %p, i64 1
  %more = icmp ne ptr %p.next, %end
  br i1 %more, label %loop, label %exit

exit:
  ret i8 %next
}
