; RUN: %opt -passes='print<xcrypt-mulmod>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: 'proven'
; CHECK-NEXT: %either = mulmod %a, %b in the low half{{$}}
define i16 @proven(i16 %a, i16 %b) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %product = mul i32 %x, %y
  %lo = and i32 %product, 65535
  %hi = lshr i32 %product, 16
  %borrows = icmp ult i32 %lo, %hi
  %borrow = zext i1 %borrows to i32
  %difference = sub i32 %lo, %hi
  %reduced = add i32 %difference, %borrow
  %sum = add i32 %x, %y
  %negated = sub i32 1, %sum
  %zero = icmp eq i32 %product, 0
  %either = select i1 %zero, i32 %negated, i32 %reduced
  %r = trunc i32 %either to i16
  ret i16 %r
}

; CHECK-LABEL: 'dirty_result'
; CHECK-NEXT: %either = mulmod %a, %b in the low half, but the rest is used{{$}}
define i32 @dirty_result(i16 %a, i16 %b) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %product = mul i32 %x, %y
  %lo = and i32 %product, 65535
  %hi = lshr i32 %product, 16
  %borrows = icmp ult i32 %lo, %hi
  %borrow = zext i1 %borrows to i32
  %difference = sub i32 %lo, %hi
  %reduced = add i32 %difference, %borrow
  %sum = add i32 %x, %y
  %negated = sub i32 1, %sum
  %zero = icmp eq i32 %product, 0
  %either = select i1 %zero, i32 %negated, i32 %reduced
  ret i32 %either
}

; CHECK-LABEL: 'wide_key'
; CHECK-NEXT: %either = mulmod %a, %y in the low half, assuming 16 bits in %y{{$}}
define i16 @wide_key(i16 %a, i32 %y) {
  %x = zext i16 %a to i32
  %product = mul i32 %x, %y
  %lo = and i32 %product, 65535
  %hi = lshr i32 %product, 16
  %borrows = icmp ult i32 %lo, %hi
  %borrow = zext i1 %borrows to i32
  %difference = sub i32 %lo, %hi
  %reduced = add i32 %difference, %borrow
  %sum = add i32 %x, %y
  %negated = sub i32 1, %sum
  %zero = icmp eq i32 %product, 0
  %either = select i1 %zero, i32 %negated, i32 %reduced
  %r = trunc i32 %either to i16
  ret i16 %r
}

; CHECK-LABEL: 'wrong_for_zero'
; CHECK-NEXT: unproven: %product{{$}}
define i16 @wrong_for_zero(i16 %a, i16 %b) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %product = mul i32 %x, %y
  %lo = and i32 %product, 65535
  %hi = lshr i32 %product, 16
  %borrows = icmp ult i32 %lo, %hi
  %borrow = zext i1 %borrows to i32
  %difference = sub i32 %lo, %hi
  %reduced = add i32 %difference, %borrow
  %sum = add i32 %x, %y
  %negated = sub i32 0, %sum
  %zero = icmp eq i32 %product, 0
  %either = select i1 %zero, i32 %negated, i32 %reduced
  %r = trunc i32 %either to i16
  ret i16 %r
}
