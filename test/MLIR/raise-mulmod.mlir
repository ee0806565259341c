// RUN: xcrypt-opt %s --xcrypt-raise | FileCheck %s --implicit-check-not=xcrypt.

// CHECK-LABEL: @low_less_high
// CHECK-NEXT: xcrypt.mulmod %arg0, %arg1
// CHECK-NOT: scf.if
func.func @low_less_high(%x: i16, %y: i16) -> i16 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %mask = arith.constant 0xffff : i32
  %a = arith.extui %x : i16 to i32
  %b = arith.extui %y : i16 to i32
  %p = arith.muli %a, %b : i32
  %is_zero = arith.cmpi eq, %p, %c0 : i32
  %either = scf.if %is_zero -> i32 {
    %sum = arith.addi %a, %b : i32
    %negated = arith.subi %c1, %sum : i32
    scf.yield %negated : i32
  } else {
    %low = arith.andi %p, %mask : i32
    %high = arith.shrui %p, %c16 : i32
    %borrows = arith.cmpi ult, %low, %high : i32
    %borrow = arith.extui %borrows : i1 to i32
    %difference = arith.subi %low, %high : i32
    %reduced = arith.addi %difference, %borrow : i32
    scf.yield %reduced : i32
  }
  %r = arith.trunci %either : i32 to i16
  return %r : i16
}

// CHECK-LABEL: @wrong_borrow
func.func @wrong_borrow(%x: i16, %y: i16) -> i16 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %mask = arith.constant 0xffff : i32
  %a = arith.extui %x : i16 to i32
  %b = arith.extui %y : i16 to i32
  %p = arith.muli %a, %b : i32
  %is_zero = arith.cmpi eq, %p, %c0 : i32
  %either = scf.if %is_zero -> i32 {
    %sum = arith.addi %a, %b : i32
    %negated = arith.subi %c1, %sum : i32
    scf.yield %negated : i32
  } else {
    %low = arith.andi %p, %mask : i32
    %high = arith.shrui %p, %c16 : i32
    %borrows = arith.cmpi ugt, %low, %high : i32
    %borrow = arith.extui %borrows : i1 to i32
    %difference = arith.subi %low, %high : i32
    %reduced = arith.addi %difference, %borrow : i32
    scf.yield %reduced : i32
  }
  %r = arith.trunci %either : i32 to i16
  return %r : i16
}

// CHECK-LABEL: @upper_bits_used
func.func @upper_bits_used(%x: i16, %y: i16) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %mask = arith.constant 0xffff : i32
  %a = arith.extui %x : i16 to i32
  %b = arith.extui %y : i16 to i32
  %p = arith.muli %a, %b : i32
  %is_zero = arith.cmpi eq, %p, %c0 : i32
  %either = scf.if %is_zero -> i32 {
    %sum = arith.addi %a, %b : i32
    %negated = arith.subi %c1, %sum : i32
    scf.yield %negated : i32
  } else {
    %low = arith.andi %p, %mask : i32
    %high = arith.shrui %p, %c16 : i32
    %borrows = arith.cmpi ult, %low, %high : i32
    %borrow = arith.extui %borrows : i1 to i32
    %difference = arith.subi %low, %high : i32
    %reduced = arith.addi %difference, %borrow : i32
    scf.yield %reduced : i32
  }
  %r = arith.shrui %either, %c1 : i32
  return %r : i32
}

// Other upper bits could make the sum overflow.
// CHECK-LABEL: @upper_bits_used_by_a_flag
func.func @upper_bits_used_by_a_flag(%x: i16, %y: i16, %z: i32) -> i16 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %mask = arith.constant 0xffff : i32
  %a = arith.extui %x : i16 to i32
  %b = arith.extui %y : i16 to i32
  %p = arith.muli %a, %b : i32
  %is_zero = arith.cmpi eq, %p, %c0 : i32
  %either = scf.if %is_zero -> i32 {
    %sum = arith.addi %a, %b : i32
    %negated = arith.subi %c1, %sum : i32
    scf.yield %negated : i32
  } else {
    %low = arith.andi %p, %mask : i32
    %high = arith.shrui %p, %c16 : i32
    %borrows = arith.cmpi ult, %low, %high : i32
    %borrow = arith.extui %borrows : i1 to i32
    %difference = arith.subi %low, %high : i32
    %reduced = arith.addi %difference, %borrow : i32
    scf.yield %reduced : i32
  }
  %more = arith.addi %either, %z overflow<nsw> : i32
  %r = arith.trunci %more : i32 to i16
  return %r : i16
}

// CHECK-LABEL: @wide_key
func.func @wide_key(%x: i16, %b: i32) -> i16 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c16 = arith.constant 16 : i32
  %mask = arith.constant 0xffff : i32
  %a = arith.extui %x : i16 to i32
  %p = arith.muli %a, %b : i32
  %is_zero = arith.cmpi eq, %p, %c0 : i32
  %either = scf.if %is_zero -> i32 {
    %sum = arith.addi %a, %b : i32
    %negated = arith.subi %c1, %sum : i32
    scf.yield %negated : i32
  } else {
    %low = arith.andi %p, %mask : i32
    %high = arith.shrui %p, %c16 : i32
    %borrows = arith.cmpi ult, %low, %high : i32
    %borrow = arith.extui %borrows : i1 to i32
    %difference = arith.subi %low, %high : i32
    %reduced = arith.addi %difference, %borrow : i32
    scf.yield %reduced : i32
  }
  %r = arith.trunci %either : i32 to i16
  return %r : i16
}

// CHECK-LABEL: @remainder
// CHECK-NEXT: xcrypt.mulmod %arg0, %arg1
func.func @remainder(%x: i16, %y: i16) -> i16 {
  %c0 = arith.constant 0 : i64
  %c65536 = arith.constant 65536 : i64
  %modulus = arith.constant 65537 : i64
  %a = arith.extui %x : i16 to i64
  %b = arith.extui %y : i16 to i64
  %a_is_zero = arith.cmpi eq, %a, %c0 : i64
  %b_is_zero = arith.cmpi eq, %b, %c0 : i64
  %left = arith.select %a_is_zero, %c65536, %a : i64
  %right = arith.select %b_is_zero, %c65536, %b : i64
  %p = arith.muli %left, %right : i64
  %remainder = arith.remui %p, %modulus : i64
  %r = arith.trunci %remainder : i64 to i16
  return %r : i16
}

// CHECK-LABEL: @remainder_that_tests_the_wrong_factor
func.func @remainder_that_tests_the_wrong_factor(%x: i16, %y: i16) -> i16 {
  %c0 = arith.constant 0 : i64
  %c65536 = arith.constant 65536 : i64
  %modulus = arith.constant 65537 : i64
  %a = arith.extui %x : i16 to i64
  %b = arith.extui %y : i16 to i64
  %a_is_zero = arith.cmpi eq, %a, %c0 : i64
  %b_is_zero = arith.cmpi eq, %b, %c0 : i64
  %left = arith.select %a_is_zero, %c65536, %a : i64
  %right = arith.select %a_is_zero, %c65536, %b : i64
  %p = arith.muli %left, %right : i64
  %remainder = arith.remui %p, %modulus : i64
  %r = arith.trunci %remainder : i64 to i16
  return %r : i16
}

// CHECK-LABEL: @extended_product
// CHECK-NEXT: xcrypt.mulmod %arg0, %arg1
// CHECK-NEXT: return
func.func @extended_product(%a: i16, %b: i16) -> i16 {
  %c1 = arith.constant 1 : i16
  %low, %high = arith.mului_extended %a, %b : i16
  %borrows = arith.cmpi ult, %low, %high : i16
  %borrow = arith.extui %borrows : i1 to i16
  %difference = arith.subi %low, %high : i16
  %reduced = arith.addi %difference, %borrow : i16
  %sum = arith.addi %a, %b : i16
  %negated = arith.subi %c1, %sum : i16
  %is_zero = arith.cmpi eq, %low, %high : i16
  %r = arith.select %is_zero, %negated, %reduced : i16
  return %r : i16
}
