; Which conditionals on data become selects.

; RUN: %opt -mattr=+crypto-constant-time -passes=xcrypt-remove-branches -S %s \
; RUN:   | FileCheck %s

; CHECK-LABEL: @skips_an_arm(
; CHECK-NEXT: head:
; CHECK-NEXT: %square = mul i64 %x, %x
; CHECK-NEXT: select i1 %c, i64 %x, i64 %square
define i64 @skips_an_arm(i1 %c, i64 %x) {
head:
  br i1 %c, label %join, label %arm
arm:
  %square = mul i64 %x, %x
  br label %join
join:
  %result = phi i64 [ %x, %head ], [ %square, %arm ]
  ret i64 %result
}

; CHECK-LABEL: @may_divide_by_zero(
; CHECK: br i1 %c
define i64 @may_divide_by_zero(i1 %c, i64 %x) {
head:
  br i1 %c, label %arm, label %join
arm:
  %quotient = udiv i64 7, %x
  br label %join
join:
  %result = phi i64 [ %x, %head ], [ %quotient, %arm ]
  ret i64 %result
}

; CHECK-LABEL: @may_fault(
; CHECK: br i1 %c
define i64 @may_fault(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %join
arm:
  %loaded = load i64, ptr %p
  br label %join
join:
  %result = phi i64 [ 0, %head ], [ %loaded, %arm ]
  ret i64 %result
}

; CHECK-LABEL: @tests_a_pointer(
; CHECK: br i1 %null
define i64 @tests_a_pointer(ptr %p, i64 %x) {
head:
  %null = icmp eq ptr %p, null
  br i1 %null, label %arm, label %join
arm:
  %square = mul i64 %x, %x
  br label %join
join:
  %result = phi i64 [ %x, %head ], [ %square, %arm ]
  ret i64 %result
}
