// RUN: xcrypt-opt %s --xcrypt-raise | FileCheck %s --implicit-check-not=xcrypt.

// CHECK-LABEL: @spellings_of_an_index
// CHECK: xcrypt.lookup %arg0[0] by %arg2 byte 1 :
// CHECK: xcrypt.lookup %arg0[0] by %arg2 byte 3 :
// CHECK: xcrypt.lookup %arg0[0] by %arg2 byte 0 :
// CHECK: xcrypt.lookup %arg1[1, 18] by %arg2 byte 1 bits 6 :
// CHECK: %[[SHIFTED:.*]] = arith.shrui %arg2, %c5
// CHECK: xcrypt.lookup %arg0[0] by %[[SHIFTED]] byte 0 :
func.func @spellings_of_an_index(%t: memref<256xi32>, %u: memref<2x100xi8>, %x: i32)
    -> (i32, i32, i32, i8, i32) {
  %c5 = arith.constant 5 : i32
  %c8 = arith.constant 8 : i32
  %c24 = arith.constant 24 : i32
  %c255 = arith.constant 255 : i32
  %row = arith.constant 1 : index
  %c18 = arith.constant 18 : index
  %c63 = arith.constant 63 : index

  %down = arith.shrui %x, %c8 : i32
  %byte = arith.trunci %down : i32 to i8
  %i0 = arith.index_castui %byte : i8 to index
  %truncated = memref.load %t[%i0] : memref<256xi32>

  %top = arith.shrui %x, %c24 : i32
  %i1 = arith.index_cast %top : i32 to index
  %shifted = memref.load %t[%i1] : memref<256xi32>

  %i2 = arith.index_cast %x : i32 to index
  %unmasked = memref.load %t[%i2] : memref<256xi32>

  %wide = arith.index_castui %down : i32 to index
  %six = arith.andi %wide, %c63 : index
  %i3 = arith.addi %c18, %six : index
  %offset = memref.load %u[%row, %i3] : memref<2x100xi8>

  %odd = arith.shrui %x, %c5 : i32
  %field = arith.andi %odd, %c255 : i32
  %i4 = arith.index_castui %field : i32 to index
  %unaligned = memref.load %t[%i4] : memref<256xi32>
  return %truncated, %shifted, %unmasked, %offset, %unaligned : i32, i32, i32, i8, i32
}

// CHECK-LABEL: @not_lookups
// CHECK-COUNT-8: memref.load
func.func @not_lookups(%short: memref<200xi8>, %unknown: memref<?xi8>, %rows: memref<4x256xi8>,
                       %long: memref<512xi8>, %t: memref<256xi8>, %b: i8, %x: i32, %row: index)
    -> (i8, i8, i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c257 = arith.constant 257 : index
  %c511 = arith.constant 511 : i32
  %i = arith.index_castui %b : i8 to index
  %0 = memref.load %short[%i] : memref<200xi8>
  %1 = memref.load %unknown[%i] : memref<?xi8>
  %2 = memref.load %rows[%row, %i] : memref<4x256xi8>
  %nine = arith.andi %x, %c511 : i32
  %wide = arith.index_castui %nine : i32 to index
  %3 = memref.load %long[%wide] : memref<512xi8>
  %signed = arith.index_cast %b : i8 to index
  %middle = arith.addi %signed, %c257 : index
  %4 = memref.load %long[%middle] : memref<512xi8>
  %overrun = arith.addi %i, %c257 : index
  %5 = memref.load %long[%overrun] : memref<512xi8>
  %6 = memref.load %t[%i] {nontemporal = true} : memref<256xi8>
  scf.for %walk = %c0 to %row step %c1 {
    %entry = memref.load %t[%walk] : memref<256xi8>
    memref.store %entry, %unknown[%walk] : memref<?xi8>
  }
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, i8, i8, i8
}

// CHECK-LABEL: @a_group_with_a_key_inside
// CHECK: %[[G:.*]] = xcrypt.lookup_xor
// CHECK-NEXT: (%arg0[0] by %arg1 byte 0 {{.*}}),
// CHECK-NEXT: (%arg0[0] by %arg1 byte 1 {{.*}}),
// CHECK-NEXT: (%arg0[0] by %arg1 byte 2 {{.*}})
// CHECK-NEXT: %[[R:.*]] = arith.xori %arg2, %[[G]]
// CHECK-NEXT: return %[[R]]
func.func @a_group_with_a_key_inside(%t: memref<256xi32>, %x: i32, %key: i32) -> i32 {
  %a = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi32>, i32
  %b = xcrypt.lookup %t[0] by %x byte 1 : memref<256xi32>, i32
  %c = xcrypt.lookup %t[0] by %x byte 2 : memref<256xi32>, i32
  %0 = arith.xori %a, %key : i32
  %1 = arith.xori %b, %c : i32
  %r = arith.xori %0, %1 : i32
  return %r : i32
}

func.func private @unknown()

// CHECK-LABEL: @a_group_does_not_cross_a_write
// CHECK-NEXT: xcrypt.lookup %arg0[0] by %arg2 byte 0
// CHECK-NEXT: call @unknown
// CHECK-NEXT: xcrypt.lookup_xor
// CHECK-NEXT: byte 1
// CHECK-NEXT: byte 2
// CHECK-NEXT: scf.if
// CHECK: xcrypt.lookup %arg0[0] by %arg2 byte 3
func.func @a_group_does_not_cross_a_write(%t: memref<256xi32>, %other: memref<i32>, %x: i32,
                                          %writes: i1) -> i32 {
  %a = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi32>, i32
  call @unknown() : () -> ()
  %b = xcrypt.lookup %t[0] by %x byte 1 : memref<256xi32>, i32
  %c = xcrypt.lookup %t[0] by %x byte 2 : memref<256xi32>, i32
  scf.if %writes {
    memref.store %x, %other[] : memref<i32>
  }
  %d = xcrypt.lookup %t[0] by %x byte 3 : memref<256xi32>, i32
  %0 = arith.xori %a, %b : i32
  %1 = arith.xori %0, %c : i32
  %r = arith.xori %1, %d : i32
  return %r : i32
}
