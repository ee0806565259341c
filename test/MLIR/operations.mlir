// Each operation survives printing, the generic form and bytecode.
// RUN: xcrypt-opt %s | xcrypt-opt | FileCheck %s
// RUN: xcrypt-opt %s --mlir-print-op-generic | xcrypt-opt | FileCheck %s
// RUN: xcrypt-opt %s --emit-bytecode | xcrypt-opt | FileCheck %s

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%x: i32, %y: i32, %h: i16) {
  // CHECK-NEXT: xcrypt.rotate %arg0, %arg1 : i32
  %0 = xcrypt.rotate %x, %y : i32
  // CHECK-NEXT: xcrypt.rotate_xor %arg0, %arg1, 7 : i32
  %1 = xcrypt.rotate_xor %x, %y, 7 : i32
  // CHECK-NEXT: xcrypt.xor_rotate %arg0, %arg1, 31 : i32
  %2 = xcrypt.xor_rotate %x, %y, 31 : i32
  // CHECK-NEXT: xcrypt.permute %arg0 [31, 0, 0, -1] : i32 -> i4
  %3 = xcrypt.permute %x [31, 0, 0, -1] : i32 -> i4
  // CHECK-NEXT: xcrypt.mulmod %arg2, %arg2
  %4 = xcrypt.mulmod %h, %h
  return
}

// CHECK-LABEL: @lookups
func.func @lookups(%t: memref<4x256xi32>, %u: memref<64xi32>, %x: i32, %y: i64) {
  // CHECK-NEXT: xcrypt.lookup %arg0[2, 64] by %arg2 byte 3 bits 6 : memref<4x256xi32>, i32 {note}
  %0 = xcrypt.lookup %t[2, 64] by %x byte 3 bits 6 : memref<4x256xi32>, i32 {note}
  // CHECK-NEXT: xcrypt.lookup_xor
  // CHECK-NEXT:   (%arg0[3, 0] by %arg2 byte 0 : memref<4x256xi32>, i32),
  // CHECK-NEXT:   (%arg1[0] by %arg3 byte 7 bits 6 : memref<64xi32>, i64)
  %1 = xcrypt.lookup_xor (%t[3, 0] by %x byte 0 bits 8 : memref<4x256xi32>, i32),
                         (%u[0] by %y byte 7 bits 6 : memref<64xi32>, i64)
  return
}
