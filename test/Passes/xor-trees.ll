; A wide core gets the latest operand last; a narrow one keeps the order.

; RUN: %opt -mcpu=cx-4w -passes=xcrypt-xor -S %s | FileCheck %s --check-prefixes=CHECK,WIDE
; RUN: %opt -mcpu=cx-1w -passes=xcrypt-xor -S %s | FileCheck %s --check-prefixes=CHECK,NARROW

; CHECK-LABEL: @late_operand(
; WIDE: %r = xor i64 {{.*}}%late
; NARROW: %r = xor i64 %y, %c
define i64 @late_operand(i64 %a, i64 %b, i64 %c) {
  %late = mul i64 %a, %b
  %x = xor i64 %late, %a
  %y = xor i64 %x, %b
  %r = xor i64 %y, %c
  ret i64 %r
}

; Fusing would save nothing while the xor itself is needed.
; CHECK-LABEL: @shared_xor(
; NARROW-NOT: llvm.xcrypt
define i64 @shared_xor(i64 %a, i64 %b, ptr %p) {
  %x = xor i64 %a, %b
  store i64 %x, ptr %p
  %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 3)
  ret i64 %r
}

; A sum is rebuilt likewise, if it wraps.
; CHECK-LABEL: @late_addend(
; WIDE: %r = add i64 {{.*}}%late
; NARROW: %r = add i64 %y, %c
define i64 @late_addend(i64 %a, i64 %b, i64 %c) {
  %late = mul i64 %a, %b
  %x = add i64 %late, %a
  %y = add i64 %x, %b
  %r = add i64 %y, %c
  ret i64 %r
}

; CHECK-LABEL: @sum_must_not_overflow(
; CHECK: %r = add nsw i64 %y, %c
define i64 @sum_must_not_overflow(i64 %a, i64 %b, i64 %c) {
  %late = mul i64 %a, %b
  %x = add nsw i64 %late, %a
  %y = add nsw i64 %x, %b
  %r = add nsw i64 %y, %c
  ret i64 %r
}
