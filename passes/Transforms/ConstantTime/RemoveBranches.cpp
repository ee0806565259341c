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
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// More is a piece of the program rather than an expression, and its condition
/// more likely a mode than a secret.
static constexpr unsigned MaxArmSize = 64;

/// Where \p Arm leads, if it can be run whatever its branch decides.
static BasicBlock *getSpeculatableExit(BasicBlock *Arm) {
  auto *Jump = dyn_cast<BranchInst>(Arm->getTerminator());
  if (!Jump || Jump->isConditional() || !Arm->getSinglePredecessor() ||
      Arm->hasAddressTaken() || Arm->sizeWithoutDebug() > MaxArmSize ||
      !all_of(Arm->instructionsWithoutDebug(), [&](Instruction &I) {
        return &I == Jump || isSafeToSpeculativelyExecute(&I);
      }))
    return nullptr;
  return Jump->getSuccessor(0);
}

static bool removeBranch(BranchInst &Branch) {
  BasicBlock *Head = Branch.getParent();
  BasicBlock *Then = Branch.getSuccessor(0), *Else = Branch.getSuccessor(1);
  BasicBlock *AfterThen = getSpeculatableExit(Then),
             *AfterElse = getSpeculatableExit(Else), *Join;
  if (AfterThen && AfterThen == AfterElse)
    Join = AfterThen;
  else if (AfterThen == Else)
    Join = std::exchange(Else, Head);
  else if (AfterElse == Then)
    Join = std::exchange(Then, Head);
  else
    return false;
  if (Join == Head)
    return false;

  for (BasicBlock *Arm : {Then, Else})
    if (Arm != Head)
      hoistAllInstructionsInto(Head, &Branch, Arm);
  IRBuilder<> B(&Branch);
  for (PHINode &Phi : Join->phis()) {
    Value *Chosen = B.CreateSelect(Branch.getCondition(),
                                   Phi.getIncomingValueForBlock(Then),
                                   Phi.getIncomingValueForBlock(Else));
    if (Then != Head && Else != Head)
      Phi.addIncoming(Chosen, Head);
    else
      Phi.setIncomingValueForBlock(Head, Chosen);
  }
  B.CreateBr(Join);
  Branch.eraseFromParent();
  for (BasicBlock *Arm : {Then, Else})
    if (Arm != Head)
      DeleteDeadBlock(Arm);
  return true;
}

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
  for (BranchInst *Branch : OnData) {
    BasicBlock *Head = Branch->getParent();
    if (!removeBranch(*Branch))
      continue;
    Changed = true;
    MergeBlockIntoPredecessor(Head->getSingleSuccessor());
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
