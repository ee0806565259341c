//===- KeyMover.cpp - Moving keys out of a loop ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: a key's address may itself be loaded, so loads move in waves. Each
// wave's addresses are known before the loop, and it runs only once the tests
// of all earlier waves have passed. So it reads what the first trip would have.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Blocks/KeyMover.h"
#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Each array takes a test of about six instructions for each range of stores.
static constexpr unsigned MaxArrays = 4, MaxWaves = 3;

Loop &KeyMover::getLoop() const {
  return *FAM.getResult<LoopAnalysis>(F).getLoopFor(Header);
}

void KeyMover::require(Value *Condition) {
  if (Condition == ConstantInt::getTrue(F.getContext()))
    return;
  // The condition may be a constant, or an instruction from further up.
  Conditions.push_back(new FreezeInst(Condition, "", Enter->getIterator()));
}

Instruction *KeyMover::getPlaceAfterTests(Instruction *Key) const {
  bool IsLast = Conditions.empty() || Conditions.back()->comesBefore(Key);
  return (IsLast ? Key : Conditions.back())->getNextNode();
}

void KeyMover::finish(BasicBlock *Other) {
  // Loading all the keys before deriving any would spill them, so all that can
  // waits until it is needed. The only stores here are to storage of our own.
  for (Instruction &I : make_early_inc_range(reverse(*Enter->getParent()))) {
    if (&I == Enter || isa<StoreInst>(I) || is_contained(Conditions, &I))
      continue;
    Instruction *First = Enter;
    for (User *U : I.users()) {
      auto *At = cast<Instruction>(U);
      if (At->getParent() == Enter->getParent() && At->comesBefore(First))
        First = At;
    }
    I.moveBefore(First);
  }
  for (Instruction *Condition : Conditions)
    branchUnless(Condition, Condition->getNextNode(), Other);
}

/// \p Loads are from one array.
bool KeyMover::hoistLoads(ArrayRef<LoadInst *> Loads) {
  Loop &L = getLoop();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  int64_t Origin = Address::of(*Loads[0], SE, LI).Offset, Begin = 0, End = 0;
  for (LoadInst *Load : Loads) {
    int64_t Offset = Address::of(*Load, SE, LI).Offset - Origin;
    Begin = std::min(Begin, Offset);
    End = std::max<int64_t>(
        End, Offset + F.getDataLayout().getTypeStoreSize(Load->getType()));
  }

  LoopRanges Ranges(L, F, FAM);
  SmallVector<AddressRange, 2> Stored;
  Value *Base = Loads[0]->getPointerOperand();
  auto MayReach = [&](StoreInst &Store) {
    return any_of(Loads, [&](LoadInst *Load) {
      return !FAM.getResult<AAManager>(F).isNoAlias(
          MemoryLocation::getBeforeOrAfter(Store.getPointerOperand()),
          MemoryLocation::getBeforeOrAfter(Load->getPointerOperand()));
    });
  };
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (auto *Store = dyn_cast<StoreInst>(&I);
          Store && MayReach(*Store) && !Ranges.addRange(I, Stored))
        return false;

  IRBuilder<> B(Enter);
  require(emitIsDisjoint(Ranges.getRange(Base, Begin, End), Stored, B, SE));
  for (LoadInst *Load : Loads) {
    Load->moveBefore(Enter);
    Load->dropUnknownNonDebugMetadata();
    Load->updateLocationAfterHoist();
    SE.forgetValue(Load);
  }
  SE.forgetLoop(&L);
  SE.forgetBlockAndLoopDispositions();
  return true;
}

void KeyMover::hoist(ArrayRef<Value *> Keys) {
  Loop &L = getLoop();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  SmallSetVector<Value *, 32> Parts(Keys.begin(), Keys.end());
  for (unsigned Next = 0; Next != Parts.size(); ++Next)
    if (!L.isLoopInvariant(Parts[Next]))
      Parts.insert(cast<User>(Parts[Next])->value_op_begin(),
                   cast<User>(Parts[Next])->value_op_end());

  auto TryToMove = [&](Value *V) {
    bool Changed = false;
    return L.makeLoopInvariant(V, Changed, Enter, /*MSSAU=*/nullptr, &SE);
  };
  unsigned NumArrays = 0;
  for ([[maybe_unused]] unsigned Wave : seq(MaxWaves)) {
    MapVector<const SCEV *, SmallVector<LoadInst *, 16>> Arrays;
    for (Value *V : Parts)
      if (auto *Load = dyn_cast<LoadInst>(V);
          Load && L.contains(Load) && TryToMove(Load->getPointerOperand()))
        Arrays[Address::of(*Load, SE, FAM.getResult<LoopAnalysis>(F)).Base]
            .push_back(Load);
    for (ArrayRef<LoadInst *> Loads : make_second_range(Arrays))
      NumArrays += NumArrays != MaxArrays && hoistLoads(Loads);
  }
  for_each(Keys, TryToMove);
}
