// RUN: xcrypt-opt %s --canonicalize --cse | FileCheck %s

memref.global "private" constant @fixed : memref<2x4xi8> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>
memref.global "private" @writable : memref<4xi8> = dense<[1, 2, 3, 4]>
memref.global "private" constant @elsewhere : memref<4xi8>

// CHECK-LABEL: @rotates_add
// CHECK-NEXT: %[[N:.*]] = arith.constant 3 : i32
// CHECK-NEXT: %[[R:.*]] = xcrypt.rotate %arg0, %[[N]]
// CHECK-NEXT: %[[F:.*]] = xcrypt.rotate_xor %arg0, %arg1, 2
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg1, %arg2
// CHECK-NEXT: %[[V:.*]] = xcrypt.rotate %arg0, %[[SUM]]
// CHECK-NEXT: return %[[R]], %arg0, %[[F]], %[[V]]
func.func @rotates_add(%x: i32, %m: i32, %n: i32) -> (i32, i32, i32, i32) {
  %c5 = arith.constant 5 : i32
  %c30 = arith.constant 30 : i32
  %back = arith.constant -30 : i32
  %a = xcrypt.rotate %x, %c30 : i32
  %more = xcrypt.rotate %a, %c5 : i32
  %undone = xcrypt.rotate %a, %back : i32
  %fused = xcrypt.rotate_xor %a, %m, 4 : i32
  %b = xcrypt.rotate %x, %m : i32
  %variable = xcrypt.rotate %b, %n : i32
  return %more, %undone, %fused, %variable : i32, i32, i32, i32
}

// CHECK-LABEL: @idle_halves_drop_out
// CHECK-NEXT: %[[N:.*]] = arith.constant 3 : i8
// CHECK-NEXT: arith.xori %arg0, %arg1
// CHECK-NEXT: xcrypt.rotate %arg0, %[[N]]
func.func @idle_halves_drop_out(%x: i8, %y: i8) -> (i8, i8) {
  %c0 = arith.constant 0 : i8
  %a = xcrypt.rotate_xor %x, %y, 0 : i8
  %b = xcrypt.xor_rotate %c0, %x, 3 : i8
  return %a, %b : i8, i8
}

// CHECK-LABEL: @permutations_compose
// CHECK-NEXT: xcrypt.permute %arg0 [6, -1, 0, -1] : i8 -> i4
// CHECK-NEXT: return
func.func @permutations_compose(%x: i8) -> i4 {
  %c1 = arith.constant 1 : i8
  %r = xcrypt.rotate %x, %c1 : i8
  %a = xcrypt.permute %r [1, -1, 7] : i8 -> i3
  %b = xcrypt.permute %a [2, 1, 0, -1] : i3 -> i4
  return %b : i4
}

// CHECK-LABEL: @a_shared_permutation_is_not_repeated
// CHECK-NEXT: %[[A:.*]] = xcrypt.permute %arg0
// CHECK-NEXT: xcrypt.permute %[[A]]
func.func @a_shared_permutation_is_not_repeated(%x: i8) -> (i3, i2) {
  %a = xcrypt.permute %x [1, 4, 7] : i8 -> i3
  %b = xcrypt.permute %a [2, 0] : i3 -> i2
  return %a, %b : i3, i2
}

// CHECK-LABEL: @simple_permutations
// CHECK-NEXT: %[[N:.*]] = arith.constant 6 : i8
// CHECK-NEXT: %[[R:.*]] = xcrypt.rotate %arg0, %[[N]]
// CHECK-NEXT: %[[LOW:.*]] = xcrypt.permute %arg0 [0, 1, 2, 3] : i8 -> i4
// CHECK-NEXT: return %arg0, %[[R]], %[[LOW]]
func.func @simple_permutations(%x: i8) -> (i8, i8, i4) {
  %a = xcrypt.permute %x [7, 6, 5, 4, 3, 2, 1, 0] : i8 -> i8
  %twice = xcrypt.permute %a [7, 6, 5, 4, 3, 2, 1, 0] : i8 -> i8
  %rotate = xcrypt.permute %x [2, 3, 4, 5, 6, 7, 0, 1] : i8 -> i8
  %low = xcrypt.permute %x [0, 1, 2, 3] : i8 -> i4
  return %twice, %rotate, %low : i8, i8, i4
}

// CHECK-LABEL: @constants_fold
// CHECK: return %c12_i8, %c13_i8, %c4_i8, %c5_i4, %c1_i16, %c-2_i16, %c0_i16, %arg0
func.func @constants_fold(%h: i16) -> (i8, i8, i8, i4, i16, i16, i16, i16) {
  %x = arith.constant 0x81 : i8
  %c1 = arith.constant 1 : i8
  %c11 = arith.constant 11 : i8
  %zero = arith.constant 0 : i16
  %one = arith.constant 1 : i16
  %three = arith.constant 3 : i16
  %root = arith.constant 256 : i16
  %0 = xcrypt.rotate %x, %c11 : i8
  %1 = xcrypt.rotate_xor %x, %c1, 3 : i8
  %2 = xcrypt.xor_rotate %x, %c1, 3 : i8
  %3 = xcrypt.permute %x [7, 1, 0, -1] : i8 -> i4
  %4 = xcrypt.mulmod %zero, %zero
  %5 = xcrypt.mulmod %zero, %three
  %6 = xcrypt.mulmod %root, %root
  %7 = xcrypt.mulmod %one, %h
  return %0, %1, %2, %3, %4, %5, %6, %7 : i8, i8, i8, i4, i16, i16, i16, i16
}

// CHECK-LABEL: @a_constant_index_folds
// CHECK: %[[W:.*]] = memref.load %{{.*}}[%c2]
// CHECK: %[[E:.*]] = memref.load %{{.*}}[%c2]
// CHECK: return %c7_i8, %[[W]], %[[E]]
func.func @a_constant_index_folds() -> (i8, i8, i8) {
  %x = arith.constant 0x0601 : i16
  %fixed = memref.get_global @fixed : memref<2x4xi8>
  %writable = memref.get_global @writable : memref<4xi8>
  %elsewhere = memref.get_global @elsewhere : memref<4xi8>
  %0 = xcrypt.lookup %fixed[1, 0] by %x byte 1 bits 2 : memref<2x4xi8>, i16
  %1 = xcrypt.lookup %writable[0] by %x byte 1 bits 2 : memref<4xi8>, i16
  %2 = xcrypt.lookup %elsewhere[0] by %x byte 1 bits 2 : memref<4xi8>, i16
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: @a_constant_term_leaves_its_group
// CHECK: %[[R:.*]] = xcrypt.lookup %{{.*}}[1, 0] by %arg0
// CHECK-NEXT: arith.xori %[[R]], %c4_i8
func.func @a_constant_term_leaves_its_group(%x: i8) -> i8 {
  %c3 = arith.constant 3 : i8
  %t = memref.get_global @fixed : memref<2x4xi8>
  %r = xcrypt.lookup_xor (%t[0, 0] by %c3 byte 0 bits 2 : memref<2x4xi8>, i8),
                         (%t[1, 0] by %x byte 0 bits 2 : memref<2x4xi8>, i8)
  return %r : i8
}

// CHECK-LABEL: @lookups_read_memory
// CHECK-NEXT: %[[A:.*]] = xcrypt.lookup %arg0
// CHECK-NEXT: %[[B:.*]] = xcrypt.lookup_xor
// CHECK: memref.store
// CHECK-NEXT: %[[C:.*]] = xcrypt.lookup %arg0
// CHECK-NEXT: %[[D:.*]] = xcrypt.lookup_xor
// CHECK: return %[[A]], %[[A]], %[[B]], %[[C]], %[[D]]
func.func @lookups_read_memory(%t: memref<256xi8>, %x: i16, %i: index) -> (i8, i8, i8, i8, i8) {
  %a = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi8>, i16
  %same = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi8>, i16
  %unused = xcrypt.lookup %t[0] by %x byte 1 : memref<256xi8>, i16
  %b = xcrypt.lookup_xor (%t[0] by %x byte 0 : memref<256xi8>, i16),
                         (%t[0] by %x byte 1 : memref<256xi8>, i16)
  memref.store %a, %t[%i] : memref<256xi8>
  %c = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi8>, i16
  %d = xcrypt.lookup_xor (%t[0] by %x byte 0 : memref<256xi8>, i16),
                         (%t[0] by %x byte 1 : memref<256xi8>, i16)
  return %a, %same, %b, %c, %d : i8, i8, i8, i8, i8
}
