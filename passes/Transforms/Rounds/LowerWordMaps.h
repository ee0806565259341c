//===- LowerWordMaps.h - Word maps in the on-chip tables --------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a function has no rounds of whole states, the tables can still hold
// what it computes from the bytes of one word.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_LOWERWORDMAPS_H
#define XCRYPT_TRANSFORMS_ROUNDS_LOWERWORDMAPS_H

#include "XCrypt/Transforms/Rounds/Candidates.h"

namespace llvm::xcrypt {

/// Leaves the lookups in \p Ignored as they are.
void lowerWordMaps(Function &F, FunctionAnalysisManager &FAM,
                   const SmallPtrSetImpl<const Value *> &Ignored,
                   Selection &Result);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_LOWERWORDMAPS_H
