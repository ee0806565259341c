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

/// What matters of the target before the code generator runs.
struct Features {
  unsigned XLen = 64;
  bool Rot = false;
  bool XBox = false;
  bool MulMod = false;

  /// Reads the options xlen and ext, and reports a bad one.
  LogicalResult parse(unsigned Width, ArrayRef<std::string> Names,
                      MLIRContext *Context);
};

/// About how many instructions a permutation is lowered to.
unsigned getPermutationCost(ArrayRef<int32_t> Map, const Features &Has);

#define GEN_PASS_DECL
#include "XCryptPasses.h.inc"

/// Registers the passes, and the pipeline xcrypt-lower-to-llvm.
void registerPasses();

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_PASSES_H
