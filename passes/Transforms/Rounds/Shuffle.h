//===- Shuffle.h - Moving bytes between registers ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds a register as the xor of bytes of other values, by whichever of
// shifts, rotates, byte swaps and xperm8 takes fewest instructions.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_SHUFFLE_H
#define XCRYPT_TRANSFORMS_ROUNDS_SHUFFLE_H

#include "XCrypt/Transforms/Rounds/Recipe.h"

namespace llvm::xcrypt {

struct Move {
  Value *From;
  unsigned FromByte, ToByte;
};

/// A value of \p Bytes bytes, a power of two up to 16. Those in the mask
/// \p Needed are the xor of what is moved there, and the others anything.
Value *shuffle(Recipe &R, ArrayRef<Move> Moves, unsigned Bytes,
               unsigned Needed);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_SHUFFLE_H
