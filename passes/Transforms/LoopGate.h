//===- LoopGate.h - Run-time conditions on a loop ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The test that decides whether a loop runs on a private copy of its tables. It
// depends only on addresses and the trip count, never on what the tables hold.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_LOOPGATE_H
#define XCRYPT_TRANSFORMS_LOOPGATE_H

#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Transforms/Versioning.h"

namespace llvm::xcrypt {

struct LoopGate {
  Region Body;
  Value *IsLong;
  Value *IsDisjoint;

  /// Gives the loop a guard block that computes both conditions. Keeps the
  /// analyses valid.
  LoopGate(const LoopTables &Found, uint64_t MinTrips, Function &F,
           FunctionAnalysisManager &FAM);

  /// Versions the loop. Returns the branch that enters the original when both
  /// conditions hold, and the entry of the copy that runs otherwise.
  std::pair<Instruction *, BasicBlock *> version();
};

/// Whether \p Repeats, computed before \p At, makes at least \p MinTrips trips.
Value *emitIsLong(const SCEV *Repeats, uint64_t MinTrips, Instruction *At,
                  ScalarEvolution &SE);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_LOOPGATE_H
