//===- StreamWords.cpp - A keystream, a word at a time --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: the accesses of a word follow each other with no other in between,
// and all happen at the last. That changes a result only if a store reaches a
// later load, which is when the output lies less than a word above the input.
// Under strict alignment the test covers both addresses too.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/StreamWords.h"
#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Analysis/Trips.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#define DEBUG_TYPE "xcrypt-on-chip"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

StreamWords::StreamWords(const LoopTables &Found, Instruction *At,
                         const Machine &M, ScalarEvolution &SE) {
  if (!M.HasPack || Found.L->getNumBlocks() != 1)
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
  auto Match = [&](ArrayRef<Instruction *> Run, MutableArrayRef<Step> Word) {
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
  unsigned Size = M.XLen / 8;
  for (; Size >= 4; Size /= 2) {
    for (ArrayRef<Instruction *> Rest = Accesses;
         Rest.size() >= 2 * size_t(Size);) {
      SmallVector<Step, 8> Word(Size);
      bool Matched = Match(Rest, Word);
      if (Matched)
        Words.push_back(Word);
      Rest = Rest.drop_front(Matched ? 2 * Size : 1);
    }
    if (!Words.empty())
      break;
  }
  // A word that is aligned in the first trip has to stay so.
  auto GetStart = [&](ArrayRef<Step> Word) -> const SCEV * {
    const auto *Walk = dyn_cast<SCEVAddRecExpr>(GetAddress(Word[0].In));
    return Walk && Walk->getLoop() == Found.L && Walk->isAffine() &&
                   SE.getMinTrailingZeros(Walk->getStepRecurrence(SE)) >=
                       Log2_32(Size) &&
                   canExpandBefore(Walk->getStart(), *Found.L, SE)
               ? Walk->getStart()
               : nullptr;
  };
  if (!M.HasMisalignedAccess)
    erase_if(Words, [&](ArrayRef<Step> Word) { return !GetStart(Word); });
  if (Words.empty())
    return;

  Emitter B(At, M);
  Value *Gap = expandFrozen(Distance, B, SE);
  if (M.HasMisalignedAccess) {
    Condition = B.CreateICmpUGE(B.CreateSub(Gap, ConstantInt::get(B.XLenTy, 1)),
                                ConstantInt::get(B.XLenTy, Size - 1));
    return;
  }
  for (ArrayRef<Step> Word : Words)
    Gap = B.CreateOr(Gap, expandFrozen(GetStart(Word), B, SE));
  Condition = B.CreateIsNull(B.CreateAnd(Gap, Size - 1));
}

void StreamWords::merge(const Machine &M, OptimizationRemarkEmitter &ORE,
                        SmallVectorImpl<WeakTrackingVH> &Dead) const {
  for (ArrayRef<Step> Word : Words) {
    ORE.emit([&] {
      return remarkRewritten(DEBUG_TYPE, "StreamWord", Word[0].Out, "keystream",
                             "applied " + Twine(Word.size()) +
                                 " bytes at a time");
    });
    Emitter B(Word.back().Out, M);
    Type *Ty = B.getIntNTy(8 * Word.size());
    // Halves of halves, as the pack instructions join them.
    SmallVector<Value *, 16> Parts;
    for (const Step &S : Word) {
      auto *Xor = cast<Instruction>(S.Out->getValueOperand());
      Parts.push_back(Xor->getOperand(Xor->getOperand(0) == S.In));
    }
    for (size_t N = 0; N + 1 != Parts.size(); N += 2) {
      unsigned Half = Parts[N]->getType()->getIntegerBitWidth();
      Value *Low = B.CreateZExt(Parts[N], B.getIntNTy(2 * Half));
      Parts.push_back(B.CreateOr(
          Low, B.CreateShl(B.CreateZExt(Parts[N + 1], Low->getType()), Half)));
    }
    Value *Keys = Parts.back();
    Align Alignment(M.HasMisalignedAccess ? 1 : Word.size());
    Value *In =
        B.CreateAlignedLoad(Ty, Word[0].In->getPointerOperand(), Alignment);
    B.CreateAlignedStore(B.CreateXor(In, Keys),
                         Word[0].Out->getPointerOperand(), Alignment);
    for (const Step &S : Word) {
      append_range(Dead, S.Out->operand_values());
      S.Out->eraseFromParent();
    }
  }
}

/// Legality: each trip stores through the pointer, so that cannot come round to
/// its last value early.
void xcrypt::countByPointer(Loop &L, ScalarEvolution &SE) {
  BasicBlock *Body = L.getHeader();
  auto *Latch = dyn_cast<BranchInst>(Body->getTerminator());
  auto Store = find_if(*Body, IsaPred<StoreInst>);
  if (!Latch || Store == Body->end() || !getBackedgeTakenCount(L, SE))
    return;
  auto *Pointer = dyn_cast<PHINode>(getBaseAndOffset(*Store).first);
  if (!Pointer || Pointer->getParent() != Body)
    return;
  auto *Next =
      dyn_cast<GetElementPtrInst>(Pointer->getIncomingValueForBlock(Body));
  auto GetFinal = [&](Instruction &I) -> const SCEV * {
    const SCEV *Final = SE.getSCEVAtScope(&I, L.getParentLoop());
    return canExpandBefore(Final, L, SE) ? Final : nullptr;
  };
  if (!Next || Next->getPointerOperand() != Pointer ||
      !Next->hasAllConstantIndices() ||
      !SE.isKnownNonZero(
          SE.getMinusSCEV(SE.getSCEV(Next), SE.getSCEV(Pointer))) ||
      !GetFinal(*Next))
    return;

  SCEVExpander Expander(SE, "end", /*PreserveLCSSA=*/false);
  Instruction *Before = L.getLoopPredecessor()->getTerminator();
  auto *Test = cast<Instruction>(Latch->getCondition());
  for (Value *V : Test->operand_values())
    if (auto *Counter = dyn_cast<Instruction>(V);
        Counter && L.contains(Counter))
      if (const SCEV *Final = GetFinal(*Counter))
        Counter->replaceUsesOutsideBlock(
            Expander.expandCodeFor(Final, nullptr, Before), Body);
  Value *End = Expander.expandCodeFor(GetFinal(*Next), nullptr, Before);
  Next->dropPoisonGeneratingFlags();
  Latch->setCondition(IRBuilder<>(Latch).CreateICmp(
      Latch->getSuccessor(0) == Body ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ,
      Next, End));
  SE.forgetLoop(&L);
  RecursivelyDeleteTriviallyDeadInstructions(Test);
  DeleteDeadPHIs(Body);
}
