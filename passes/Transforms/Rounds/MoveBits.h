//===- MoveBits.h - Linear maps of one value --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Moves single bits, by a rotate, by cx.xbox, or else by a shift and a mask for
// each distance that they travel.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_MOVEBITS_H
#define XCRYPT_TRANSFORMS_ROUNDS_MOVEBITS_H

#include "XCrypt/Transforms/Rounds/Recipe.h"

namespace llvm::xcrypt {

/// A bit of a value, and the bits of the result into which it is xored.
struct BitMove {
  unsigned Bit;
  uint64_t Feeds;
};

/// A value of \p Bytes bytes, which is zero where nothing is moved.
Value *moveBits(Recipe &R, Value *From, ArrayRef<BitMove> Moves,
                unsigned Bytes);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_MOVEBITS_H
