// RUN: xcrypt-opt %s --xcrypt-raise | FileCheck %s --implicit-check-not=xcrypt.

// CHECK-LABEL: @rotate_joined_by_add
// CHECK: xcrypt.rotate %arg0, %c7_i32
func.func @rotate_joined_by_add(%x: i32) -> i32 {
  %c7 = arith.constant 7 : i32
  %c25 = arith.constant 25 : i32
  %high = arith.shli %x, %c7 : i32
  %low = arith.shrui %x, %c25 : i32
  %r = arith.addi %low, %high : i32
  return %r : i32
}

// CHECK-LABEL: @near_misses_of_a_rotate
func.func @near_misses_of_a_rotate(%x: i32, %y: i32) -> (i32, i32, i32) {
  %c7 = arith.constant 7 : i32
  %c24 = arith.constant 24 : i32
  %c25 = arith.constant 25 : i32
  %high = arith.shli %x, %c7 : i32
  %overlapping = arith.shrui %x, %c24 : i32
  %signed = arith.shrsi %x, %c25 : i32
  %other = arith.shrui %y, %c25 : i32
  %0 = arith.ori %high, %overlapping : i32
  %1 = arith.ori %high, %signed : i32
  %2 = arith.ori %high, %other : i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @rotate_of_a_word_held_in_64_bits
// CHECK: xcrypt.rotate %{{.*}}, %c1_i32
func.func @rotate_of_a_word_held_in_64_bits(%x: i64) -> i64 {
  %c1 = arith.constant 1 : i64
  %c31 = arith.constant 31 : i64
  %mask = arith.constant 0xffffffff : i64
  %word = arith.andi %mask, %x : i64
  %left = arith.shli %word, %c1 : i64
  %high = arith.andi %left, %mask : i64
  %low = arith.shrui %word, %c31 : i64
  %r = arith.ori %high, %low : i64
  return %r : i64
}

// With both amounts zero an xor gives 0, not x.
// CHECK-LABEL: @variable_rotates
// CHECK: %[[A:.*]] = xcrypt.rotate %arg0, %arg1
// CHECK: %[[B:.*]] = arith.xori
// CHECK: %[[C:.*]] = xcrypt.rotate %arg0, %{{[0-9]+}}
// CHECK: return %[[A]], %[[B]], %[[C]]
func.func @variable_rotates(%x: i32, %n: i32) -> (i32, i32, i32) {
  %c31 = arith.constant 31 : i32
  %c32 = arith.constant 32 : i32
  %rest = arith.subi %c32, %n : i32
  %left = arith.andi %n, %c31 : i32
  %right = arith.remui %rest, %c32 : i32
  %high = arith.shli %x, %left : i32
  %low = arith.shrui %x, %right : i32
  %a = arith.ori %low, %high : i32
  %b = arith.xori %low, %high : i32
  %down = arith.shrui %x, %n : i32
  %up = arith.shli %x, %rest : i32
  %c = arith.xori %down, %up : i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @amounts_modulo_half_the_width
func.func @amounts_modulo_half_the_width(%x: i32, %n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c15 = arith.constant 15 : i32
  %negated = arith.subi %c0, %n : i32
  %left = arith.andi %n, %c15 : i32
  %right = arith.andi %negated, %c15 : i32
  %high = arith.shli %x, %left : i32
  %low = arith.shrui %x, %right : i32
  %r = arith.ori %high, %low : i32
  return %r : i32
}

// CHECK-LABEL: @rotates_fuse_with_xors
// CHECK: xcrypt.xor_rotate %arg0, %arg1, 7
// CHECK: xcrypt.rotate_xor %arg0, %arg1, 7
// CHECK: %[[SHARED:.*]] = xcrypt.rotate %arg1
// CHECK: arith.xori %[[SHARED]], %arg0
func.func @rotates_fuse_with_xors(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %c7 = arith.constant 7 : i32
  %sum = arith.xori %x, %y : i32
  %a = xcrypt.rotate %sum, %c7 : i32
  %rotated = xcrypt.rotate %x, %c7 : i32
  %b = arith.xori %y, %rotated : i32
  %shared = xcrypt.rotate %y, %c7 : i32
  %c = arith.xori %shared, %x : i32
  return %a, %b, %shared, %c : i32, i32, i32, i32
}

// CHECK-LABEL: @exchange_within_a_word
// CHECK: xcrypt.permute %arg0 [0, 4, 5, 3, 1, 2, 6, 7] : i8 -> i8
// CHECK-NEXT: return
func.func @exchange_within_a_word(%x: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %mask = arith.constant 6 : i8
  %down = arith.shrui %x, %c3 : i8
  %both = arith.xori %down, %x : i8
  %t = arith.andi %both, %mask : i8
  %up = arith.shli %t, %c3 : i8
  %half = arith.xori %x, %t : i8
  %r = arith.xori %half, %up : i8
  return %r : i8
}

// CHECK-LABEL: @exchange_of_overlapping_fields
func.func @exchange_of_overlapping_fields(%x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %mask = arith.constant 6 : i8
  %down = arith.shrui %x, %c1 : i8
  %both = arith.xori %down, %x : i8
  %t = arith.andi %both, %mask : i8
  %up = arith.shli %t, %c1 : i8
  %half = arith.xori %x, %t : i8
  %r = arith.xori %half, %up : i8
  return %r : i8
}

// CHECK-LABEL: @bits_of_two_words
// CHECK: %[[LOW:.*]] = arith.extui %arg0 : i4 to i8
// CHECK: %[[BOTH:.*]] = arith.ori %[[LOW]]
// CHECK: xcrypt.permute %[[BOTH]] [3, 4, -1, 0] : i8 -> i4
func.func @bits_of_two_words(%x: i4, %y: i4) -> i4 {
  %c1 = arith.constant 1 : i4
  %c3 = arith.constant 3 : i4
  %a = arith.shrui %x, %c3 : i4
  %bit = arith.andi %y, %c1 : i4
  %b = arith.shli %bit, %c1 : i4
  %c = arith.shli %x, %c3 : i4
  %ab = arith.ori %a, %b : i4
  %r = arith.ori %ab, %c : i4
  return %r : i4
}

// CHECK-LABEL: @blocks_out_of_order_and_vectors
// CHECK: xcrypt.rotate
func.func @blocks_out_of_order_and_vectors(%x: i8, %v: vector<2xi8>) -> (i8, vector<2xi8>) {
  %c4 = arith.constant 4 : i8
  cf.br ^first
^second:
  %r = arith.ori %high, %low : i8
  %w = arith.xori %v, %v : vector<2xi8>
  return %r, %w : i8, vector<2xi8>
^first:
  %high = arith.shli %x, %c4 : i8
  %low = arith.shrui %x, %c4 : i8
  cf.br ^second
^unreachable:
  %own = arith.xori %own, %r : i8
  return %own, %v : i8, vector<2xi8>
}
