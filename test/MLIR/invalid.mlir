// RUN: xcrypt-opt %s -split-input-file -verify-diagnostics

func.func @rotate_of_an_odd_width(%x: i24) {
  // expected-error @+1 {{operand #0 must be 8/16/32/64-bit signless integer}}
  %0 = xcrypt.rotate %x, %x : i24
  return
}

// -----

func.func @amount_of_the_width(%x: i32) {
  // expected-error @+1 {{expects an amount from 0 to 31, not 32}}
  %0 = xcrypt.rotate_xor %x, %x, 32 : i32
  return
}

// -----

func.func @negative_amount(%x: i8) {
  // expected-error @+1 {{expects an amount from 0 to 7, not -1}}
  %0 = xcrypt.xor_rotate %x, %x, -1 : i8
  return
}

// -----

func.func @short_map(%x: i8) {
  // expected-error @+1 {{expects one map entry for each of the result's 3 bits, not 2}}
  %0 = xcrypt.permute %x [0, 1] : i8 -> i3
  return
}

// -----

func.func @map_beyond_the_input(%x: i8) {
  // expected-error @+1 {{map entry 1 is 8, but 'i8' has no such bit}}
  %0 = xcrypt.permute %x [0, 8] : i8 -> i2
  return
}

// -----

func.func @negative_map_entry(%x: i8) {
  // expected-error @+1 {{map entry 0 is -2}}
  %0 = xcrypt.permute %x [-2] : i8 -> i1
  return
}

// -----

func.func @wide_permutation(%x: i128) {
  // expected-error @+1 {{must be signless integer of 1 to 64 bits}}
  %0 = xcrypt.permute %x [0] : i128 -> i1
  return
}

// -----

func.func @permutation_of_a_vector(%x: vector<2xi8>) {
  // expected-error @+1 {{must be signless integer of 1 to 64 bits}}
  %0 = "xcrypt.permute"(%x) {map = array<i32: 0>} : (vector<2xi8>) -> i1
  return
}

// -----

func.func @wide_product(%x: i32) {
  // expected-error @+1 {{operand #0 must be 16-bit signless integer}}
  %0 = "xcrypt.mulmod"(%x, %x) : (i32, i32) -> i32
  return
}

// -----

func.func @table_of_unknown_size(%t: memref<?xi32>, %x: i32) {
  // expected-error @+1 {{must be statically shaped, strided memref}}
  %0 = xcrypt.lookup %t[0] by %x byte 0 : memref<?xi32>, i32
  return
}

// -----

func.func @table_of_floats(%t: memref<256xf32>, %x: i32) {
  // expected-error @+1 {{must be statically shaped, strided memref of i8, i16, i32 or i64}}
  %0 = xcrypt.lookup %t[0] by %x byte 0 : memref<256xf32>, i32
  return
}

// -----

func.func @table_that_is_a_tensor(%t: tensor<256xi32>, %x: i32) {
  // expected-error @+1 {{invalid kind of type specified}}
  %0 = xcrypt.lookup %t[0] by %x byte 0 : tensor<256xi32>, i32
  return
}

// -----

func.func @byte_beyond_the_word(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{takes bits 32 to 39 of a word of type 'i32'}}
  %0 = xcrypt.lookup %t[0, 0] by %x byte 4 : memref<4x256xi32>, i32
  return
}

// -----

func.func @byte_that_would_wrap(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{takes bits 4294967296 to}}
  %0 = xcrypt.lookup %t[0, 0] by %x byte 536870912 : memref<4x256xi32>, i32
  return
}

// -----

func.func @nine_bits(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{expects an index of 1 to 8 bits, not 9}}
  %0 = xcrypt.lookup %t[0, 0] by %x byte 0 bits 9 : memref<4x256xi32>, i32
  return
}

// -----

func.func @no_bits(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{expects an index of 1 to 8 bits, not 0}}
  %0 = xcrypt.lookup %t[0, 0] by %x byte 0 bits 0 : memref<4x256xi32>, i32
  return
}

// -----

func.func @too_few_subscripts(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{expects 2 subscripts for 'memref<4x256xi32>', not 1}}
  %0 = xcrypt.lookup %t[0] by %x byte 0 : memref<4x256xi32>, i32
  return
}

// -----

func.func @row_outside(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{starts at [4, 0], outside 'memref<4x256xi32>'}}
  %0 = xcrypt.lookup %t[4, 0] by %x byte 0 : memref<4x256xi32>, i32
  return
}

// -----

func.func @negative_start(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{starts at [0, -1], outside}}
  %0 = xcrypt.lookup %t[0, -1] by %x byte 0 : memref<4x256xi32>, i32
  return
}

// -----

func.func @table_that_overruns_its_row(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{indexes 256 entries, but 'memref<4x256xi32>' has 255 from [0, 1]}}
  %0 = xcrypt.lookup %t[0, 1] by %x byte 0 : memref<4x256xi32>, i32
  return
}

// -----

func.func @missing_byte(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{expected 'byte'}}
  %0 = xcrypt.lookup %t[0, 0] by %x : memref<4x256xi32>, i32
  return
}

// -----

func.func @mixed_entries(%t: memref<4x256xi32>, %x: i32, %s: memref<256xi8>) {
  // expected-error @+1 {{term 1 reads entries of type 'i8', but the result is 'i32'}}
  %0 = xcrypt.lookup_xor (%t[0, 0] by %x byte 0 : memref<4x256xi32>, i32),
                         (%s[0] by %x byte 1 : memref<256xi8>, i32)
  return
}

// -----

func.func @empty_group() {
  // expected-error @+1 {{expects one or more fields}}
  %0 = "xcrypt.lookup_xor"() {fields = []} : () -> i32
  return
}

// -----

func.func @group_with_a_field_to_spare(%t: memref<4x256xi32>, %x: i32) {
  // expected-error @+1 {{and a table and a word for each}}
  %0 = "xcrypt.lookup_xor"(%t, %x)
    {fields = [#xcrypt.field<[0, 0] byte 0 bits 8>, #xcrypt.field<[0, 0] byte 0 bits 8>]}
    : (memref<4x256xi32>, i32) -> i32
  return
}

// -----

func.func @bounds_off_a_load(%x: i32) {
  // expected-error @+1 {{is not an llvm.load}}
  %0 = arith.addi %x, %x {xcrypt.bounds = array<i64: 0, 4>} : i32
  return
}

// -----

func.func @bounds_without_a_size(%p: !llvm.ptr) {
  // expected-error @+1 {{expects an offset and a size}}
  %0 = llvm.load %p {xcrypt.bounds = array<i64: 0>} : !llvm.ptr -> i32
  return
}

// -----

func.func @unknown_attribute(%x: i32) {
  // expected-error @+1 {{has the unknown attribute "xcrypt.size"}}
  %0 = arith.addi %x, %x {xcrypt.size} : i32
  return
}
