; A constant that was hoisted is not folded as others are.

; RUN: llc -mtriple=riscv32 -mattr=+m < %s | FileCheck %s

; CHECK-LABEL: negated_power_of_two:
; CHECK: lui a1, 1048560
; CHECK-NEXT: mul a0, a0, a1
define i32 @negated_power_of_two(i32 %x) {
  %hoisted = bitcast i32 -65536 to i32
  %product = mul i32 %x, %hoisted
  ret i32 %product
}
