//===- LoopKeys.cpp - What a loop loads again and again -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Loads from constant memory are left to the code generator, which moves them
// out of a loop if it has registers to spare.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LoopKeys.h"
#include "XCrypt/Analysis/DataSources.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::xcrypt;

LoopKeys::LoopKeys(const Loop &L, Function &F, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  LoopRanges Ranges(L, F, FAM);
  LoopBlocksRPO Blocks(const_cast<Loop *>(&L));
  Blocks.perform(&FAM.getResult<LoopAnalysis>(F));
  SmallVector<Instruction *> Loaded;
  SmallPtrSet<const Value *, 32> IsLoaded;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      Code.push_back(&I);
      auto *Load = dyn_cast<LoadInst>(&I);
      bool MayMove = Load ? Load->isSimple() &&
                                !Load->getPointerAddressSpace() &&
                                !isa<ScalableVectorType>(Load->getType()) &&
                                !pointsToConstant(Load->getPointerOperand()) &&
                                Ranges.runsEveryIteration(BB)
                          : !isa<PHINode>(I) && !I.getType()->isVoidTy() &&
                                !I.mayReadOrWriteMemory() &&
                                isSafeToSpeculativelyExecute(&I);
      if (!MayMove || !all_of(I.operand_values(), [&](Value *V) {
            return L.isLoopInvariant(V) || contains(V);
          }))
        continue;
      double Share = M.getCost(I);
      for (Value *V : I.operand_values())
        if (contains(V) && !Load)
          Share += Shares[V] / V->getNumUses();
      Shares[&I] = Share;
      if (Load || any_of(I.operand_values(),
                         [&](Value *V) { return IsLoaded.contains(V); })) {
        IsLoaded.insert(&I);
        Loaded.push_back(&I);
      }
    }

  copy_if(Loaded, std::back_inserter(Roots), [&](Instruction *I) {
    return !isa<CmpInst>(I) && any_of(I->users(), [&](User *U) {
      return L.contains(cast<Instruction>(U)) &&
             (!contains(U) || isa<CmpInst>(U));
    });
  });
  stable_sort(Roots, [&](Instruction *A, Instruction *B) {
    return getSaving(A) > getSaving(B);
  });
}
