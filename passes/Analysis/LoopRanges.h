//===- LoopRanges.h - The memory that a loop reaches ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bounds on the addresses of a loop's accesses that can be computed before it,
// for a run-time test of overlap.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LOOPRANGES_H
#define XCRYPT_ANALYSIS_LOOPRANGES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class BasicBlock;
class DominatorTree;
class Instruction;
class Loop;
class SCEV;
class ScalarEvolution;
class Value;
} // namespace llvm

namespace llvm::xcrypt {

/// The bytes from Begin up to End.
struct AddressRange {
  const SCEV *Begin, *End;
  /// An access that the loop can skip need not be valid in every iteration, so
  /// its address may wrap around. The range then holds only if Begin <= End,
  /// and no backedge-taken count in Limits is above the number beside it.
  bool MayWrap = false;
  SmallSetVector<std::pair<const SCEV *, uint64_t>, 2> Limits = {};
};

class LoopRanges {
public:
  LoopRanges(const Loop &L, Function &F, FunctionAnalysisManager &FAM);

  bool runsEveryIteration(const BasicBlock *BB) const {
    return runsEveryIteration(BB, L);
  }

  /// The bytes at constant offsets from \p Base.
  AddressRange getRange(Value *Base, int64_t Begin, int64_t End) const;

  /// Makes \p Ranges cover \p Access in every iteration. Fails if it has no
  /// bounds, or if there would be too many ranges to test.
  bool addRange(Instruction &Access,
                SmallVectorImpl<AddressRange> &Ranges) const;

private:
  bool runsEveryIteration(const BasicBlock *BB, const Loop &Of) const;
  const SCEV *getBound(const SCEV *Address, bool IsUpper) const;
  void addWrapChecks(const SCEV *Address, const BasicBlock *BB,
                     AddressRange &R) const;

  const Loop &L;
  const DominatorTree &DT;
  ScalarEvolution &SE;
  const DataLayout &DL;
  /// For each loop, the last block that every iteration reaches.
  mutable SmallDenseMap<const Loop *, BasicBlock *> LastCertain;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LOOPRANGES_H
