; The passes run on whatever IR they are given, simplified or not.

; RUN: %opt -passes=xcrypt-idioms -S %s | FileCheck %s
; RUN: %opt -passes=xcrypt-xor -S %s | FileCheck %s
; RUN: %opt -passes=xcrypt-rotate -S %s | FileCheck %s

; CHECK-LABEL: @rotates_cancel(
; CHECK: ret i32
define i32 @rotates_cancel(i32 %a) {
  %left = shl i32 %a, 5
  %right = lshr i32 %a, 27
  %there = xor i32 %left, %right
  %back = call i32 @llvm.fshl.i32(i32 %there, i32 %there, i32 27)
  ret i32 %back
}

; The last product is a shift of the first, and the second a shift of the last.
; CHECK-LABEL: @products_shift_each_other(
; CHECK-COUNT-3: store volatile
define void @products_shift_each_other(i32 %x, ptr %p) {
  %first = mul i32 %x, 5
  %top = lshr i32 %first, 28
  store volatile i32 %top, ptr %p
  %second = mul i32 %x, 1280
  store volatile i32 %second, ptr %p
  %last = mul i32 %x, 80
  %top2 = lshr i32 %last, 28
  store volatile i32 %top2, ptr %p
  ret void
}

; Unreachable code may define a value by itself.
; CHECK-LABEL: @circular(
; CHECK: ret i32
define i32 @circular(i32 %n, ptr %p) {
  ret i32 0
nowhere:
  %left = shl i32 %rotated, %n
  %count = sub i32 32, %n
  %right = lshr i32 %rotated, %count
  %rotated = or disjoint i32 %left, %right
  %sum = xor i32 %sum, %rotated
  %product = mul i32 %product, %sum
  %high = lshr i32 %product, 16
  %at = getelementptr i8, ptr %at, i64 1
  %byte = load i8, ptr %at
  %mixed = xor i8 %mixed, %byte
  store i8 %mixed, ptr %at
  br label %nowhere
}

; A hash table would take these masks for its own markers.
; CHECK-LABEL: @largest_constants(
; CHECK: ret i64
define i64 @largest_constants(i64 %x, ptr %p) {
  %empty = and i64 %x, 9223372036854775807
  store i64 %empty, ptr %p
  %tombstone = and i64 %x, 9223372036854775806
  ret i64 %tombstone
}
