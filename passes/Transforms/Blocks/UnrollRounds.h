//===- UnrollRounds.h - Rounds in a loop over blocks ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A key that a loop over rounds loads is at a new address in each trip. Once
// the trips are copies of their own, each has keys that can leave the outer
// loop.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_BLOCKS_UNROLLROUNDS_H
#define XCRYPT_TRANSFORMS_BLOCKS_UNROLLROUNDS_H

#include "XCrypt/Transforms/Blocks/KeyMover.h"

namespace llvm::xcrypt {

/// The lengths of an inner loop that a version of the outer one serves.
enum class Length { Usual, Longer };

/// Unrolls the inner loops of constant length, and peels one whose length is a
/// key, behind a test of that length. Returns whether it did the latter.
bool unrollRounds(KeyMover &Mover, Length Served, Function &F,
                  FunctionAnalysisManager &FAM);

/// Whether \p Inner is of a kind and size that unrollRounds takes.
bool mayUnroll(const Loop &Inner, const Loop &Outer, ScalarEvolution &SE,
               const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_BLOCKS_UNROLLROUNDS_H
