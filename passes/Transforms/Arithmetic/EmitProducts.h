//===- EmitProducts.h - Code for what Bilinear proved -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the transforms share that replace a value, or a loop, by its closed
// form.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ARITHMETIC_EMITPRODUCTS_H
#define XCRYPT_TRANSFORMS_ARITHMETIC_EMITPRODUCTS_H

#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Transforms/Utils/Emit.h"

namespace llvm::xcrypt {

/// Freezes the factors. If both are constants, so is the result.
Value *emitProduct(Emitter &B, const CarrylessProduct &P);

/// Applies \p Changes, and deletes \p Loops. Each of those ends, has no effect
/// and has one exit, and its results are replaced by values in its header.
PreservedAnalyses applyAndDeleteLoops(Replacements &Changes,
                                      ArrayRef<Loop *> Loops);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ARITHMETIC_EMITPRODUCTS_H
