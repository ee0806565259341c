//===- StreamWords.cpp - A keystream, a word at a time --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: the eight accesses follow each other with no other in between, and
// all happen at the last. That changes a result only if a store reaches a later
// load, which is when the output lies one to three bytes above the input.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/StreamWords.h"
#include "XCrypt/Analysis/Trips.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/LoopGate.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-on-chip"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

ALWAYS_ENABLED_STATISTIC(NumStreamWords, "Words of keystream applied at once");

StreamWords::StreamWords(const LoopTables &Found, Instruction *At,
                         const Machine &M, ScalarEvolution &SE) {
  if (!M.HasPack || !M.HasMisalignedAccess || Found.L->getNumBlocks() != 1)
    return;
  SmallPtrSet<Instruction *, 32> OnChip;
  for (const Lookup &L : Found.Lookups)
    OnChip.insert(L.Load);
  for (const TableStore &S : Found.Stores)
    OnChip.insert(S.Store);
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : *Found.L->getHeader())
    if (I.mayReadOrWriteMemory() && !OnChip.contains(&I))
      Accesses.push_back(&I);

  auto GetAddress = [&](Instruction *Access) {
    return SE.getPtrToIntExpr(SE.getSCEV(getLoadStorePointerOperand(Access)),
                              IntegerType::get(At->getContext(), M.XLen));
  };
  // From the input to the output, which has to be the same for all steps.
  const SCEV *Distance = nullptr;
  auto Match = [&](ArrayRef<Instruction *> Run, std::array<Step, 4> &Word) {
    for (auto [I, S] : enumerate(Word)) {
      S = {dyn_cast<StoreInst>(Run[2 * I + 1]), dyn_cast<LoadInst>(Run[2 * I])};
      if (!S.Out || !S.In || !S.Out->isSimple() || !S.In->isSimple() ||
          !S.In->getType()->isIntegerTy(8) || !S.In->hasOneUse() ||
          S.In->getPointerAddressSpace() || S.Out->getPointerAddressSpace() ||
          !match(S.Out->getValueOperand(),
                 m_OneUse(m_c_Xor(m_Specific(S.In), m_Value()))))
        return false;
      const SCEV *Own = SE.getMinusSCEV(GetAddress(S.Out), GetAddress(S.In));
      if ((Distance && Own != Distance) ||
          !canExpandBefore(Own, *Found.L, SE) ||
          SE.getMinusSCEV(GetAddress(S.In), GetAddress(Word[0].In)) !=
              SE.getConstant(Own->getType(), I))
        return false;
      Distance = Own;
    }
    return true;
  };
  for (ArrayRef<Instruction *> Rest = Accesses; Rest.size() >= 8;) {
    std::array<Step, 4> Word;
    bool Matched = Match(Rest, Word);
    if (Matched)
      Words.push_back(Word);
    Rest = Rest.drop_front(Matched ? 8 : 1);
  }
  if (Words.empty())
    return;

  Emitter B(At, M);
  Value *One = ConstantInt::get(B.XLenTy, 1);
  Condition = B.CreateICmpUGT(B.CreateSub(expandFrozen(Distance, B, SE), One),
                              ConstantInt::get(B.XLenTy, 2));
}

void StreamWords::merge(const Machine &M,
                        SmallVectorImpl<WeakTrackingVH> &Dead) const {
  NumStreamWords += Words.size();
  for (const std::array<Step, 4> &Word : Words) {
    Emitter B(Word.back().Out, M);
    Value *Keys = nullptr;
    for (auto [I, S] : enumerate(Word)) {
      auto *Xor = cast<Instruction>(S.Out->getValueOperand());
      Value *Key = B.CreateZExt(Xor->getOperand(Xor->getOperand(0) == S.In),
                                B.getInt32Ty());
      Keys = I ? B.CreateOr(Keys, B.CreateShl(Key, 8 * I)) : Key;
    }
    Value *In =
        B.CreateAlignedLoad(B.getInt32Ty(), Word[0].In->getPointerOperand(),
                            Word[0].In->getAlign());
    B.CreateAlignedStore(B.CreateXor(In, Keys),
                         Word[0].Out->getPointerOperand(),
                         Word[0].Out->getAlign());
    for (const Step &S : Word) {
      append_range(Dead, S.Out->operand_values());
      S.Out->eraseFromParent();
    }
  }
}
