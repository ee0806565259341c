//===- IfConversion.cpp - A conditional as selects ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Handles triangles and diamonds.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/IfConversion.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// More is a piece of the program rather than an expression, and its condition
/// more likely a mode than a secret.
static constexpr unsigned MaxArmSize = 64;

/// Where \p Arm leads, if it can be run whatever its branch decides.
static BasicBlock *
getSpeculatableExit(BasicBlock *Arm,
                    function_ref<bool(const Instruction &)> CanSpeculate) {
  auto *Jump = dyn_cast<BranchInst>(Arm->getTerminator());
  if (!Jump || Jump->isConditional() || !Arm->getSinglePredecessor() ||
      Arm->hasAddressTaken() || Arm->sizeWithoutDebug() > MaxArmSize ||
      !all_of(Arm->instructionsWithoutDebug(),
              [&](Instruction &I) { return &I == Jump || CanSpeculate(I); }))
    return nullptr;
  return Jump->getSuccessor(0);
}

bool xcrypt::convertToSelects(
    BranchInst &Branch, function_ref<bool(const Instruction &)> CanSpeculate) {
  BasicBlock *Head = Branch.getParent();
  BasicBlock *Then = Branch.getSuccessor(0), *Else = Branch.getSuccessor(1);
  BasicBlock *AfterThen = getSpeculatableExit(Then, CanSpeculate),
             *AfterElse = getSpeculatableExit(Else, CanSpeculate), *Join;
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
  MergeBlockIntoPredecessor(Join);
  return true;
}
