//===- Emit.cpp - Building XCrypt code ------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the transforms share.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::xcrypt;

CallInst *Emitter::call(Intrinsic::ID ID, ArrayRef<Value *> Operands,
                        ArrayRef<unsigned> Imms) {
  SmallVector<Value *, 5> Args;
  for (Value *V : Operands)
    Args.push_back(V->getType()->isIntegerTy() ? toRegister(V) : V);
  for (unsigned Imm : Imms)
    Args.push_back(getInt32(Imm));
  SmallVector<Type *, 1> Types(Intrinsic::isOverloaded(ID), XLenTy);
  return CreateIntrinsic(ID, Types, Args);
}

bool xcrypt::precedes(const Instruction *A, const Instruction *B) {
  assert(A->getParent() == B->getParent() && "only a block has an order");
  const Instruction *AfterA = A, *AfterB = B;
  while (AfterB && AfterB != A) {
    AfterA = AfterA->getNextNode();
    if (!AfterA || AfterA == B)
      return AfterA;
    AfterB = AfterB->getNextNode();
  }
  return !AfterB;
}

void xcrypt::emitCountedLoop(Instruction *Before, const Machine &M,
                             uint64_t End, uint64_t Step,
                             function_ref<void(Emitter &, Value *)> Body) {
  assert(End && End % Step == 0 && "the loop would not end");
  BasicBlock *Outside = Before->getParent();
  BasicBlock *Loop = Outside->splitBasicBlock(Before, "move");
  BasicBlock *After = Loop->splitBasicBlock(Before, "moved");
  Instruction *Jump = Loop->getTerminator();
  Emitter B(Jump, M);
  PHINode *I = B.CreatePHI(B.XLenTy, 2);
  auto *Next =
      cast<Instruction>(B.CreateNUWAdd(I, ConstantInt::get(B.XLenTy, Step)));
  B.CreateCondBr(B.CreateICmpEQ(Next, ConstantInt::get(B.XLenTy, End)), After,
                 Loop);
  Jump->eraseFromParent();
  I->addIncoming(ConstantInt::get(B.XLenTy, 0), Outside);
  I->addIncoming(Next, Loop);
  B.SetInsertPoint(Next);
  Body(B, I);
}

void xcrypt::branchUnless(Value *Condition, Instruction *Before,
                          BasicBlock *Other, MDNode *Weights) {
  assert(Other->phis().empty() && "a phi would lack a value for the new edge");
  BasicBlock *BB = Before->getParent();
  BasicBlock *Next = BB->splitBasicBlock(Before);
  Instruction *Jump = BB->getTerminator();
  markRuntimeCheck(
      *IRBuilder<>(Jump).CreateCondBr(Condition, Next, Other, Weights));
  Jump->eraseFromParent();
}

void xcrypt::dropAssumptionsOfUsers(Instruction *Result, DemandedBits &DB,
                                    SmallPtrSetImpl<Instruction *> &Visited) {
  SmallVector<Instruction *> Worklist{Result};
  while (!Worklist.empty()) {
    for (User *U : Worklist.pop_back_val()->users()) {
      auto *I = cast<Instruction>(U);
      if (!I->getType()->isIntOrIntVectorTy() || !Visited.insert(I).second)
        continue;
      I->dropPoisonGeneratingAnnotations();
      if (!DB.getDemandedBits(I).isAllOnes())
        Worklist.push_back(I);
    }
  }
}

void Replacements::add(Instruction *Old, Value *New) {
  assert(Old != New && Old->getType() == New->getType() && "no replacement");
  Pending.emplace_back(Old, New);
}

PreservedAnalyses Replacements::apply() {
  if (Pending.empty())
    return PreservedAnalyses::all();
  SmallVector<WeakTrackingVH> Dead;
  for (auto &[Old, New] : Pending) {
    if (isa<Instruction>(New) && !New->hasName())
      New->takeName(Old);
    Old->replaceAllUsesWith(New);
  }
  for (auto &[Old, New] : Pending)
    Dead.emplace_back(Old);
  Pending.clear();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
