//===- Outputs.h - A whole recipe for a cone --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Groups a cone's outputs into states, has a planner compute those, and takes
// them apart again into the values and stores that the function needs.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_OUTPUTS_H
#define XCRYPT_TRANSFORMS_ROUNDS_OUTPUTS_H

#include "XCrypt/Transforms/Rounds/Planner.h"

namespace llvm::xcrypt {

/// For each place in a state, the output bytes that differ from it only in what
/// is outside the cone.
using OutputState = SmallVector<SmallVector<Cone::Byte, 1>, 4>;

/// The states of 16 bytes that \p Places has outputs in.
std::vector<OutputState> getOutputStates(const Layout &Places);

/// All the outputs, four bytes at a time.
std::vector<OutputState> getOutputColumns(const Cone &C, bool IsReversed);

void planOutputs(ArrayRef<OutputState> States, Planner &P, Recipe &R,
                 const Cone &C, XorSums &Sums, Function &F,
                 FunctionAnalysisManager &FAM);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_OUTPUTS_H
