//===- Cycles.h - How long a function takes ---------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One estimate for every version of a function, so that they can be compared.
// A block takes as long as the largest of three bounds allows: the issue width,
// its busiest unit, and its longest chain of results. Spills count towards the
// first two.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_CYCLES_H
#define XCRYPT_ANALYSIS_CYCLES_H

#include "XCrypt/Analysis/Machine.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm::xcrypt {

/// Whether \p I is a lookup in the on-chip tables.
bool isTableRead(const Instruction &I);

/// The instructions that the effects of \p F need, leaving out \p Dropped.
SmallPtrSet<const Instruction *, 32>
findLiveInstructions(const Function &F, ArrayRef<Instruction *> Dropped = {});

/// Stays valid while instructions come and go, so long as the CFG is the same.
class CycleEstimator {
public:
  CycleEstimator(Function &F, FunctionAnalysisManager &FAM);

  /// How often \p BB runs in a call.
  double getFrequency(const BasicBlock *BB) const {
    return Frequencies.lookup(BB);
  }

  /// For one call. Dead code is free, and so is \p Dropped.
  double estimate(ArrayRef<Instruction *> Dropped = {}) const;

private:
  const Function &F;
  const Machine &M;
  DenseMap<const BasicBlock *, double> Frequencies;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_CYCLES_H
