//===- Stretch.h - Code whose stores can wait -------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A stretch has one entry, and no effect but to store to a few objects, at
// constant offsets from pointers that are known on entry. On each way out, it
// is known exactly which of their bytes have been written.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_STRETCH_H
#define XCRYPT_TRANSFORMS_ROUNDS_STRETCH_H

#include "XCrypt/Analysis/Regions.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace llvm {
class DominatorTree;
class Loop;
class LoopInfo;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace llvm::xcrypt {

class Stretch {
public:
  /// The number of an object, and an offset from its base.
  using Byte = std::pair<unsigned, int64_t>;
  using Bytes = std::set<Byte>;

  /// The stretch that starts with \p First, or else with a loop around it.
  /// Splits blocks at its ends, and keeps the analyses valid.
  Stretch(StoreInst &First, FunctionAnalysisManager &FAM);

  /// Jumps to the first block.
  BasicBlock *Guard = nullptr;
  /// In reverse post-order. Empty if there is no such stretch.
  BlockSet Blocks;
  /// The objects' bases.
  SmallVector<const SCEV *, 4> Objects;
  /// The accesses to them, each with its first byte.
  MapVector<Instruction *, Byte> Accesses;

  /// What may have been written on entering and on leaving a block. On leaving
  /// the stretch it certainly has.
  DenseMap<const BasicBlock *, Bytes> Before, After;
  /// Bytes that count as written from here on, although they keep their values.
  SmallVector<std::pair<Instruction *, Bytes>, 0> CopiesIn;
  bool HasLoop = false;

  /// The bytes of one of the Accesses.
  Bytes getBytes(Instruction &Access) const;

private:
  void grow(BasicBlock *Entry);
  std::optional<Bytes> join(BasicBlock &BB, const Loop *Skipped);
  unsigned countExits() const;
  bool admitLoad(LoadInst &Load);
  bool admit(Instruction &I);
  bool admit(Loop &L, const Bytes &OnEntry);
  void addStores(BasicBlock &BB, Bytes &To) const;

  const Machine &M;
  DominatorTree &DT;
  LoopInfo &LI;
  ScalarEvolution &SE;
  Bytes All;
  /// Those of the loads, each of which may need a test.
  SmallPtrSet<const SCEV *, 8> Bases;
  SmallPtrSet<const LoadInst *, 8> Lookups;
};

/// Whether \p S can be computed before \p At.
bool isAvailableAt(const SCEV *S, Instruction *At, ScalarEvolution &SE,
                   const DominatorTree &DT);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_STRETCH_H
