//===- SplitLongPaths.cpp - Short calls stay cheap ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The version of a loop that keeps tables or keys needs registers and stack,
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

#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-split-long"

using namespace llvm;
using namespace llvm::xcrypt;

/// Instructions that a long call may execute twice. The loop that fills eight
/// tables is about 150 of them.
static constexpr unsigned MaxRepeated = 400;

static void moveLongPaths(Function &F, ArrayRef<BranchInst *> Tests) {
  OptimizationRemarkEmitter(&F).emit([&] {
    return remarkRewritten(DEBUG_TYPE, "LongPathSplit", Tests.front(),
                           "long loop", "moved to " + F.getName() + ".long");
  });
  BasicBlock *Forward =
      addForwardingCall(F, cloneForForwarding(F, ".long"), "long")->getParent();
  for (BranchInst *Test : Tests) {
    Test->getSuccessor(0)->removePredecessor(Test->getParent());
    Test->setSuccessor(0, Forward);
  }
  EliminateUnreachableBlocks(F);
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F))
    if (I.use_empty())
      Unused.emplace_back(&I);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
}

static SmallVector<BranchInst *, 2> findTests(Function &F, StringRef Mark) {
  SmallVector<BranchInst *, 2> Tests;
  unsigned Kind = F.getContext().getMDKindID(Mark);
  for (BasicBlock &BB : F)
    if (BB.getTerminator()->hasMetadata(Kind) &&
        countRepeated(*BB.getTerminator()).value_or(MaxRepeated) < MaxRepeated)
      Tests.push_back(cast<BranchInst>(BB.getTerminator()));
  return Tests;
}

PreservedAnalyses SplitLongPathsPass::run(Module &M, ModuleAnalysisManager &) {
  MapVector<Function *, SmallVector<BranchInst *, 2>> Tests;
  for (Function &F : M) {
    SmallVector<BranchInst *, 2> Own = findTests(F, LongPathMetadata);
    if (Own.empty() || !canForwardCalls(F))
      continue;
    // The copy will miss as well, and fill, so one fill serves both.
    append_range(Own, findTests(F, FillPathMetadata));
    Tests[&F] = Own;
  }
  for (auto &[F, Own] : Tests)
    moveLongPaths(*F, Own);
  return Tests.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
