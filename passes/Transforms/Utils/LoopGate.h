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

#ifndef XCRYPT_TRANSFORMS_UTILS_LOOPGATE_H
#define XCRYPT_TRANSFORMS_UTILS_LOOPGATE_H

#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::xcrypt {

/// A loop that is versioned anyway can also keep its keys in the registers that
/// its tables' addresses no longer need.
class KeyHoist {
public:
  KeyHoist() = default;
  /// Computes, before \p At, whether no store in \p L reaches the keys.
  KeyHoist(Loop &L, Instruction *At, Function &F, FunctionAnalysisManager &FAM);

  /// Goes to \p Other, the copy of \p Body, if one does, and otherwise loads
  /// the keys in Body's first block, which must lead only to the loop.
  void apply(Instruction *Enter, BasicBlock *Other, const Region &Body);

private:
  SmallVector<LoadInst *, 0> Loads;
  Value *IsDisjoint = nullptr;
};

struct LoopGate {
  /// Marks the branch whose first successor is for long loops only.
  static constexpr char LongPathMetadata[] = "xcrypt.long";

  Region Body;
  KeyHoist Keys;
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

/// Computes \p S for a test. It is frozen, since the loop may never use what it
/// is computed from.
Value *expandFrozen(const SCEV *S, IRBuilder<> &B, ScalarEvolution &SE);

/// Whether \p Repeats, computed before \p At, makes at least \p MinTrips trips.
Value *emitIsLong(const SCEV *Repeats, uint64_t MinTrips, Instruction *At,
                  ScalarEvolution &SE);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_LOOPGATE_H
