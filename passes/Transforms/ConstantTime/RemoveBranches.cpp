//===- RemoveBranches.cpp - Conditionals as selects -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM makes a select of a conditional only if both arms are cheap. In
// constant-time mode, one that depends on data becomes a select at any cost:
//
//   c ? x * y + z : w     =>     t = x * y + z;  select(c, t, w)
//
// Legality: an arm is run unconditionally only if each of its instructions can
// be. What it computes on the other path may be poison, but is not selected.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/IfConversion.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace llvm::xcrypt;

PreservedAnalyses RemoveBranchesPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.ConstantTime)
    return PreservedAnalyses::all();

  // Inner conditionals come first, and leave the outer ones single blocks.
  SmallVector<BranchInst *> OnData;
  DataSources Sources(F);
  for (BasicBlock *BB : post_order(&F))
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && Branch->isConditional() &&
        Sources.isData(Branch->getCondition()))
      OnData.push_back(Branch);

  bool Changed = false;
  for (BranchInst *Branch : OnData)
    Changed |= convertToSelects(*Branch, [](const Instruction &I) {
      return isSafeToSpeculativelyExecute(&I);
    });
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
