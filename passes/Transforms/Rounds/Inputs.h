//===- Inputs.h - Bringing keys and data into registers ---------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Computes the part of a bundle that comes from outside the cone. That is
// mostly whole bytes of loads, which become as few loads as alignment allows.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_INPUTS_H
#define XCRYPT_TRANSFORMS_ROUNDS_INPUTS_H

#include "XCrypt/Transforms/Rounds/Shuffle.h"

namespace llvm::xcrypt {

/// The byte of \p Source that is in \p Byte, if it is there whole and alone.
std::optional<unsigned> findWholeByte(const XorSum &Byte, unsigned Source,
                                      XorSums &Sums);

/// Whether all that \p Source gives to \p Bytes is whole bytes.
bool movesWhole(const Bundle &Bytes, unsigned Source, XorSums &Sums);

/// The mask of the bytes of \p Bytes that are needed.
unsigned getNeeded(ArrayRef<std::optional<XorSum>> Bytes);

/// Whether an access of \p Bytes bytes is one instruction, or will be once
/// AlignBuffers has tested its address.
bool isCheapAccess(unsigned Bytes, Align Alignment, const Machine &M);

/// \p Bytes from the values of their sources, \p Width bytes to a register.
Registers gatherInputs(Recipe &R, const Bundle &Bytes, unsigned Width,
                       XorSums &Sums);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_INPUTS_H
