//===- Branches.cpp - Branches inside a round -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round has two kinds of branch. One on the state, as in a product by
// logarithms, becomes a select. One that is repeated, as on "is this the last
// round?" in each column or on the direction in each step, is made once.
//
// Legality: a lookup may now run where the source skipped it. Its offset is
// frozen and clamped to the table, which changes no offset that was valid, and
// its result is not selected. A condition that is tested earlier than before is
// frozen too; each version of the code runs only where it has the value that is
// put in its place.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "XCrypt/Transforms/Utils/IfConversion.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#define DEBUG_TYPE "xcrypt-normalize"

using namespace llvm;
using namespace llvm::xcrypt;

/// Each may double the code.
static constexpr unsigned MaxConditions = 3, MaxRegionSize = 4096;
static constexpr unsigned MaxAttempts = 16;

/// Makes \p Load safe wherever it is, if it reads a table of bytes.
static bool clampToTable(LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  auto *GEP = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
  auto *GV = GEP ? dyn_cast<GlobalVariable>(GEP->getPointerOperand()) : nullptr;
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer() ||
      !Load.isSimple() || !Load.getType()->isIntegerTy(8))
    return false;
  uint64_t Size = DL.getTypeAllocSize(GV->getValueType());
  if (!Size)
    return false;
  IRBuilder<> B(&Load);
  Value *Offset = B.CreateFreeze(emitGEPOffset(&B, DL, GEP));
  Offset = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Offset, ConstantInt::get(Offset->getType(), Size - 1));
  Load.setOperand(0, B.CreatePtrAdd(GV, Offset));
  Load.setAlignment(Align(1));
  return true;
}

void xcrypt::removeBranchesOnState(Function &F, FunctionAnalysisManager &FAM) {
  SmallPtrSet<const Instruction *, 32> State = findTableUsers(F), Clamped;
  SmallVector<BranchInst *> Branches;
  for (BasicBlock *BB : post_order(&F))
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && State.contains(Branch))
      Branches.push_back(Branch);
  for (BranchInst *Branch : Branches) {
    for (BasicBlock *Arm : Branch->successors())
      if (Arm->getSinglePredecessor() && Arm->getSingleSuccessor())
        for (Instruction &I : *Arm)
          if (auto *Load = dyn_cast<LoadInst>(&I);
              Load && !Clamped.contains(Load) && clampToTable(*Load))
            Clamped.insert(Load);
    convertToSelects(*Branch, [&](const Instruction &I) {
      return Clamped.contains(&I) || isSafeToSpeculativelyExecute(&I);
    });
  }
  if (!Branches.empty())
    simplify(F, FAM);
}

/// Gives the code from the first of \p Branches to the last two versions,
/// one for each value of their condition.
static bool testOnce(Value *Condition, ArrayRef<BasicBlock *> Branches,
                     const SmallPtrSetImpl<const Instruction *> &State,
                     Function &F, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  BasicBlock *Head = Branches.front();
  for (BasicBlock *BB : Branches)
    Head = DT.findNearestCommonDominator(Head, BB);
  for (Loop *L; (L = LI.getLoopFor(Head)) && L->isLoopInvariant(Condition);)
    Head = DT.getNode(L->getHeader())->getIDom()->getBlock();

  std::optional<BlockSet> Between = getBlocksBetween(Head, Branches);
  if (!Between || !isa<BranchInst>(Head->getTerminator()) ||
      !DT.dominates(Condition, Head->getTerminator()))
    return false;
  unsigned Size = 0;
  bool HasState = false;
  for (BasicBlock *BB : drop_begin(*Between))
    for (Instruction &I : *BB) {
      if (++Size > MaxRegionSize || !isPlain(I, M) || isa<AllocaInst>(I))
        return false;
      HasState |= State.contains(&I);
    }
  if (!HasState)
    return false;

  LLVM_DEBUG(dbgs() << "Testing once" << *Condition << '\n');
  VersionedRegion R{Head, {}};
  R.Blocks.insert(SplitBlock(Head, Head->getTerminator()));
  R.Blocks.insert(std::next(Between->begin()), Between->end());
  R.version([&](BasicBlock *Other) {
    SmallPtrSet<BasicBlock *, 16> Copies;
    for (BasicBlock &BB : make_range(Other->getIterator(), F.end()))
      Copies.insert(&BB);
    for (Use &U : make_early_inc_range(Condition->uses()))
      if (BasicBlock *BB = cast<Instruction>(U.getUser())->getParent();
          R.Blocks.contains(BB) || Copies.contains(BB))
        U.set(ConstantInt::getBool(F.getContext(), R.Blocks.contains(BB)));
    Instruction *Jump = Head->getTerminator();
    IRBuilder<> B(Jump);
    B.CreateCondBr(B.CreateFreeze(Condition), R.getEntry(), Other);
    Jump->eraseFromParent();
  });
  simplify(F, FAM);
  return true;
}

void xcrypt::mergeRepeatedBranches(Function &F, FunctionAnalysisManager &FAM) {
  for (unsigned N = 0; N != MaxConditions; ++N) {
    SmallPtrSet<const Instruction *, 32> State = findTableUsers(F);
    MapVector<Value *, SmallVector<BasicBlock *, 2>> Tests;
    for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
      if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
          Branch && Branch->isConditional() && !State.contains(Branch) &&
          !isa<Constant>(Branch->getCondition()))
        Tests[Branch->getCondition()].push_back(BB);
    Tests.remove_if([](auto &Test) { return Test.second.size() == 1; });
    if (Tests.empty() ||
        none_of(ArrayRef(&*Tests.begin(), Tests.size()).take_front(MaxAttempts),
                [&](auto &Test) {
                  return testOnce(Test.first, Test.second, State, F, FAM);
                }))
      return;
  }
}
