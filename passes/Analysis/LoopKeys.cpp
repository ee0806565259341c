//===- LoopKeys.cpp - Keys that a loop can load once ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes the loads from one base, so that one range covers them.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LoopKeys.h"
#include "XCrypt/Analysis/Accesses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Fewer keys do not repay a check; more would only be spilt.
static constexpr unsigned MinKeys = 4, MaxKeys = 14;

LoopKeys xcrypt::findLoopKeys(Loop &L, Function &F,
                              FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  const DataLayout &DL = F.getDataLayout();
  AAResults &AA = FAM.getResult<AAManager>(F);
  LoopRanges Ranges(L, F, FAM);

  LoopKeys Keys;
  Value *Base = nullptr;
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  for (BasicBlock *BB : L.blocks()) {
    if (!Ranges.runsEveryIteration(BB))
      continue;
    for (Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->isSimple() || !M.isNative(Load->getType()) ||
          Load->getPointerAddressSpace() != 0 ||
          !L.hasLoopInvariantOperands(Load) || Keys.Loads.size() == MaxKeys)
        continue;
      auto [From, Offset] = getBaseAndOffset(*Load);
      if (Base && Base != From)
        continue;
      Base = From;
      Begin = std::min(Begin, Offset);
      End =
          std::max<int64_t>(End, Offset + DL.getTypeStoreSize(Load->getType()));
      Keys.Loads.push_back(Load);
    }
  }
  if (Keys.Loads.size() < MinKeys)
    return {};

  Keys.Span = Ranges.getRange(Base, Begin, End);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<StoreInst>(I) &&
          !AA.isNoAlias(MemoryLocation::get(&I),
                        MemoryLocation::getBeforeOrAfter(Base)) &&
          !Ranges.addRange(I, Keys.Others))
        return {};
  return Keys;
}
