// RUN: xcrypt-opt %s --convert-xcrypt-to-llvm | FileCheck %s --check-prefixes=CHECK,RV64
// RUN: xcrypt-opt %s --convert-xcrypt-to-llvm=xlen=32 | FileCheck %s --check-prefixes=CHECK,RV32
// RUN: xcrypt-opt %s --convert-xcrypt-to-llvm=ext=pax | FileCheck %s --check-prefix=PAX --implicit-check-not=llvm.xcrypt
// RUN: xcrypt-opt %s --xcrypt-expand | FileCheck %s --check-prefix=PLAIN --implicit-check-not=xcrypt. --implicit-check-not=llvm.

// CHECK-LABEL: @rotates
// CHECK: llvm.intr.fshl(%arg0, %arg0, %arg1)
// RV64: "llvm.xcrypt.rolxw"(%{{.*}}, %{{.*}}, %c7_i32) : (i64, i64, i32) -> i64
// RV32: "llvm.xcrypt.rolx"(%arg0, %arg1, %c7_i32) : (i32, i32, i32) -> i32
// RV64: "llvm.xcrypt.xrol"(%arg2, %arg3, %c40_i32)
// RV32: llvm.intr.fshl{{.*}} -> i64
// PAX-COUNT-3: llvm.intr.fshl
// PLAIN: arith.shli
func.func @rotates(%x: i32, %y: i32, %a: i64, %b: i64) -> (i32, i32, i64) {
  %0 = xcrypt.rotate %x, %y : i32
  %1 = xcrypt.rotate_xor %x, %y, 7 : i32
  %2 = xcrypt.xor_rotate %a, %b, 40 : i64
  return %0, %1, %2 : i32, i32, i64
}

// CHECK-LABEL: @a_rotated_entry_stays_visible
// CHECK: llvm.intr.fshl
// CHECK-NOT: llvm.xcrypt
func.func @a_rotated_entry_stays_visible(%t: memref<256xi32>, %x: i32) -> i32 {
  %entry = xcrypt.lookup %t[0] by %x byte 0 : memref<256xi32>, i32
  %r = xcrypt.rotate_xor %entry, %x, 8 : i32
  return %r : i32
}

// CHECK-LABEL: @permutation
// RV64: %[[MAP:.*]] = arith.constant 87 : i64
// RV32: %[[MAP:.*]] = arith.constant 55 : i32
// CHECK: "llvm.xcrypt.xbox"(%{{.*}}, %[[MAP]], %c0_i32)
// CHECK: arith.andi %{{.*}}, %c3_
func.func @permutation(%x: i32) -> i3 {
  %r = xcrypt.permute %x [23, 1, -1] : i32 -> i3
  return %r : i3
}

// CHECK-LABEL: @a_byte_swap_needs_no_maps
// CHECK-NOT: llvm.xcrypt
func.func @a_byte_swap_needs_no_maps(%x: i16) -> i16 {
  %r = xcrypt.permute %x [8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7] : i16 -> i16
  return %r : i16
}

// CHECK-LABEL: @product
// CHECK: "llvm.xcrypt.mulmod"
// PAX: arith.muli
// PLAIN: arith.muli
func.func @product(%a: i16, %b: i16) -> i16 {
  %r = xcrypt.mulmod %a, %b
  return %r : i16
}

// CHECK-LABEL: @bounds
// CHECK: llvm.load {{.*}} {xcrypt.bounds = array<i64: 2304, 256>}
// CHECK: llvm.load {{.*}} {xcrypt.bounds = array<i64: 40, 1024>}
// CHECK: llvm.load {{.*}} {xcrypt.bounds = array<i64: 72, 1024>}
// CHECK-COUNT-2: llvm.load %{{[0-9]+}} : !llvm.ptr
// PLAIN-LABEL: @bounds
// PLAIN-COUNT-5: memref.load
func.func @bounds(%rows: memref<4x256xi32>, %inside: memref<256xi32, strided<[1], offset: 10>>,
                  %context: memref<?xi8>, %apart: memref<256xi32, strided<[2]>>,
                  %anywhere: memref<256xi32, strided<[1], offset: ?>>, %x: i32) -> i32 {
  %c72 = arith.constant 72 : index
  %member = memref.view %context[%c72][] : memref<?xi8> to memref<256xi32>
  %r = xcrypt.lookup_xor (%rows[2, 64] by %x byte 0 bits 6 : memref<4x256xi32>, i32),
    (%inside[0] by %x byte 1 : memref<256xi32, strided<[1], offset: 10>>, i32),
    (%member[0] by %x byte 2 : memref<256xi32>, i32),
    (%apart[0] by %x byte 3 : memref<256xi32, strided<[2]>>, i32),
    (%anywhere[0] by %x byte 3 : memref<256xi32, strided<[1], offset: ?>>, i32)
  return %r : i32
}
