//===- Guesses.h - Which tables are worth an analysis -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Normalising a function takes time, so it is done only for the readers of
// tables that look promising. A wrong guess costs time or a gain, and never a
// result.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_GUESSES_H
#define XCRYPT_TRANSFORMS_ROUNDS_GUESSES_H

#include "XCrypt/Transforms/Rounds/Steps.h"

namespace llvm::xcrypt {

/// The constant globals that \p F takes an address in, each with where it first
/// does.
SmallMapVector<GlobalVariable *, Instruction *, 8>
findNamedConstants(Function &F);

/// Whether \p F has a round's worth of lookups in constant tables of words.
bool readsWordTables(const Function &F);

class TableGuesser {
public:
  /// Whether \p GV may hold an affine image of \p B, at any offset and stride.
  /// One wrong entry does not change the answer.
  bool mayHoldImageOf(Box B, const GlobalVariable &GV);

  /// Whether its bytes or nibbles are as varied as an S-box's, unlike a table
  /// of letters.
  bool mayBeSmallBox(const GlobalVariable &GV);

private:
  DenseMap<std::pair<const GlobalVariable *, Box>, bool> Images;
  DenseMap<const GlobalVariable *, bool> ByteBoxes;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_GUESSES_H
