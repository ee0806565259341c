//===- Passes.h - The passes of the xcrypt dialect --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Passes.td lists them.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_PASSES_H
#define XCRYPT_MLIR_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::xcrypt {

inline constexpr char DefaultTriple[] = "riscv64-linux-gnu";

/// The sub-extensions that matter before the code generator runs.
struct Features {
  bool Rot = false;
  bool XBox = false;
  bool MulMod = false;

  /// Reads the values of -mcrypto-ext=, and reports an unknown one.
  LogicalResult parse(ArrayRef<std::string> Names, MLIRContext *Context);
};

#define GEN_PASS_DECL
#include "XCryptPasses.h.inc"

/// Registers the passes, and the pipeline xcrypt-lower-to-llvm.
void registerPasses();

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_PASSES_H
