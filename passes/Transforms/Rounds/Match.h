//===- Match.h - Terms as a step --------------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the step, and the order of its input, that gives a bundle of terms.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_MATCH_H
#define XCRYPT_TRANSFORMS_ROUNDS_MATCH_H

#include "XCrypt/Transforms/Rounds/Layout.h"
#include "XCrypt/Transforms/Rounds/Recipe.h"

namespace llvm::xcrypt {

/// The terms are S(State) ^ Constant.
struct Match {
  const Step *S;
  Bundle State, Constant;
  /// One of the terms.
  Instruction *Lookup;
};

/// \p Places may be null. It decides what the terms leave open.
std::optional<Match> matchStep(const Bundle &Terms,
                               ArrayRef<const Step *> Steps,
                               const Layout *Places, const XorSums &Sums);

/// For each byte that has terms, a place in another bundle.
using Order = SmallVector<std::optional<unsigned>, 16>;

/// Where a step leaves each byte of \p Terms, if its input follows \p Places.
std::optional<Order> findOrder(const Bundle &Terms,
                               ArrayRef<const Step *> Steps,
                               const Layout &Places, const XorSums &Sums);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_MATCH_H
