//===- SplitLongPaths.cpp - Short calls stay cheap ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The version of a loop that runs on private tables needs registers and stack,
// and a function pays for those on entry even when a short call takes the other
// version. So the long path moves to a copy of the function:
//
//   f(args) { start;  if (many trips) return f.long(args);  the plain loop }
//
// Legality: the copy starts again from the top, so what comes before the test
// must have no side effect. The whole function is copied, so nothing in it may
// have to exist, or to run, only once.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Regions.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/LoopGate.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-split-long"

using namespace llvm;
using namespace llvm::xcrypt;

ALWAYS_ENABLED_STATISTIC(NumLongPathsSplit,
                         "Long paths moved to a function of their own");

/// Instructions that a long call may execute twice.
static constexpr unsigned MaxRepeated = 256;

static bool canStartAgain(BasicBlock *Test) {
  std::optional<BlockSet> Before =
      getBlocksBetween(&Test->getParent()->getEntryBlock(), {Test});
  if (!Before)
    return false;
  unsigned Count = 0;
  for (BasicBlock *BB : *Before)
    for (Instruction &I : BB->instructionsWithoutDebug())
      if (++Count > MaxRepeated ||
          (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I)))
        return false;
  return true;
}

static void moveLongPath(Function &F, BranchInst *Test) {
  ++NumLongPathsSplit;
  BasicBlock *Forward =
      addForwardingCall(F, cloneForForwarding(F, ".long"), "long")->getParent();
  Test->getSuccessor(0)->removePredecessor(Test->getParent());
  Test->setSuccessor(0, Forward);
  EliminateUnreachableBlocks(F);
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F))
    if (I.use_empty())
      Unused.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

PreservedAnalyses SplitLongPathsPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<BranchInst *> Tests;
  unsigned Kind = M.getMDKindID(LoopGate::LongPathMetadata);
  for (Function &F : M) {
    auto It = find_if(F, [=](BasicBlock &BB) {
      return BB.getTerminator()->hasMetadata(Kind) && canStartAgain(&BB);
    });
    if (It != F.end() && canForwardCalls(F))
      Tests.push_back(cast<BranchInst>(It->getTerminator()));
  }
  for (BranchInst *Test : Tests)
    moveLongPath(*Test->getFunction(), Test);
  return Tests.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
