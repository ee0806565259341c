// Debian's own mlir-opt, with Debian's own libLLVM.
// RUN: mlir-opt %s --load-dialect-plugin=%plugin --load-pass-plugin=%plugin \
// RUN:   --pass-pipeline='builtin.module(xcrypt-raise,canonicalize)' | FileCheck %s
// RUN: mlir-opt %s --load-dialect-plugin=%plugin \
// RUN:   --pass-pipeline='builtin.module(xcrypt-raise,xcrypt-lower-to-llvm)' \
// RUN:   | xcrypt-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM

// CHECK: xcrypt.rotate_xor %arg0, %arg1, 12 : i32
// LLVM: call i64 @llvm.xcrypt.rolxw.i64
func.func @f(%x: i32, %y: i32) -> i32 {
  %c5 = arith.constant 5 : i32
  %c7 = arith.constant 7 : i32
  %c25 = arith.constant 25 : i32
  %first = xcrypt.rotate %x, %c5 : i32
  %high = arith.shli %first, %c7 : i32
  %low = arith.shrui %first, %c25 : i32
  %second = arith.ori %high, %low : i32
  %r = arith.xori %second, %y : i32
  return %r : i32
}
