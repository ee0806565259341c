//===- MarkRegions.h - Mark loops and main paths ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The passes behind -xcrypt-mark-regions. They only add the metadata of
// Utils/RegionMarks.h, and work with or without XCrypt.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_MARKREGIONS_H
#define XCRYPT_TRANSFORMS_MARKREGIONS_H

#include "llvm/IR/PassManager.h"

namespace llvm::xcrypt {

/// Gives a LoopMark to each loop that has none.
struct MarkLoopsPass : PassInfoMixin<MarkLoopsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

/// At each branch, avoids all successors but the one that does the most work.
struct MarkMainPathsPass : PassInfoMixin<MarkMainPathsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM);
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_MARKREGIONS_H
