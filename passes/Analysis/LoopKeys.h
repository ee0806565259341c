//===- LoopKeys.h - What a loop loads again and again -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A key is a value that would be the same in every trip of a loop, if no store
// reached the loads that it is made from. Those run in every trip, so they may
// run before the first.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LOOPKEYS_H
#define XCRYPT_ANALYSIS_LOOPKEYS_H

#include "XCrypt/Analysis/LoopRanges.h"
#include "XCrypt/Analysis/Machine.h"

namespace llvm::xcrypt {

/// Describes a loop that has no barrier, and does not change meanwhile.
class LoopKeys {
public:
  LoopKeys(const Loop &L, Function &F, FunctionAnalysisManager &FAM);

  /// Whether \p V is in the loop, and is a key or is invariant.
  bool contains(const Value *V) const { return Shares.contains(V); }

  /// The keys that the rest of the loop uses, those that save most first.
  ArrayRef<Instruction *> roots() const { return Roots; }
  /// The instructions that a trip saves if it need not compute \p Root.
  double getSaving(const Instruction *Root) const {
    return Shares.lookup(Root);
  }

  /// The loop's instructions, each after those that it needs.
  ArrayRef<const Instruction *> instructions() const { return Code; }

private:
  /// Each instruction's cost is shared among its users.
  DenseMap<const Value *, double> Shares;
  SmallVector<Instruction *, 0> Roots;
  SmallVector<const Instruction *, 0> Code;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LOOPKEYS_H
