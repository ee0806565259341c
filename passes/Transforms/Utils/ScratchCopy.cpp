//===- ScratchCopy.cpp - A function to experiment on ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CloneFunction would give the copy a subprogram of its own, to which the
// function's static variables and the code inlined from it do not refer.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/ScratchCopy.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::xcrypt;

bool ScratchCopy::canCopy(const Function &F) {
  return none_of(F, [](const BasicBlock &BB) { return BB.hasAddressTaken(); });
}

ScratchCopy::ScratchCopy(Function &Original, FunctionAnalysisManager &FAM)
    : Original(Original), FAM(FAM),
      Copy(Function::Create(
          Original.getFunctionType(), GlobalValue::ExternalLinkage,
          Original.getAddressSpace(), Original.getName() + ".scratch",
          Original.getParent())) {
  assert(canCopy(Original) && "a block's address would dangle");
  Copy->copyAttributesFrom(&Original);
  Copy->setSubprogram(Original.getSubprogram());
  ValueToValueMapTy Copies;
  for (auto [Old, New] : zip_equal(Original.args(), Copy->args())) {
    New.setName(Old.getName());
    Copies[&Old] = &New;
  }
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &BB : Original)
    Copies[&BB] = Blocks.emplace_back(CloneBasicBlock(&BB, Copies, "", Copy));
  remapInstructionsInBlocks(Blocks, Copies);
  // These link a store to its debug records, wherever those are.
  DenseMap<DIAssignID *, DIAssignID *> IDs;
  for (Instruction &I : instructions(*Copy))
    at::remapAssignID(IDs, I);
}

ScratchCopy::~ScratchCopy() {
  FAM.clear(*Copy, Copy->getName());
  Copy->eraseFromParent();
}

void ScratchCopy::commit() {
  FAM.clear(*Copy, Copy->getName());
  FAM.clear(Original, Original.getName());
  for (BasicBlock &BB : Original)
    BB.dropAllReferences();
  Original.erase(Original.begin(), Original.end());
  Original.splice(Original.end(), Copy);
  for (auto [Old, New] : zip_equal(Original.args(), Copy->args()))
    New.replaceAllUsesWith(&Old);
  // Inlining may have changed them.
  Original.setAttributes(Copy->getAttributes());
  if (Copy->hasPersonalityFn())
    Original.setPersonalityFn(Copy->getPersonalityFn());
}
