//===- GatherRecipes.h - Ways to compute a gather ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The instruction sequences that can compute a BitGather, each with its cost.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ARITHMETIC_GATHERRECIPES_H
#define XCRYPT_TRANSFORMS_ARITHMETIC_GATHERRECIPES_H

#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Transforms/Utils/Emit.h"

namespace llvm::xcrypt {

struct GatherRecipe {
  StringRef Idiom;
  StringRef Instruction;
  unsigned Cost = 0;
  unsigned Latency = 0;
  /// Paid once by all the gathers from the same sources.
  unsigned SharedCost = 0;
  std::function<Value *(Emitter &)> Emit;
};

/// Every way to compute \p G on \p M. Constants are built outside loops, and so
/// cost nothing \p InLoop.
SmallVector<GatherRecipe, 4> findRecipes(const BitGather &G, const Machine &M,
                                         BitFlow &Flows, bool InLoop);

/// Has each cx.xbox of \p F whose map is a constant load it from a table.
void loadXBoxMaps(Function &F, const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ARITHMETIC_GATHERRECIPES_H
