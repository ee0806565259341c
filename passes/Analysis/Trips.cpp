//===- Trips.cpp - How often a loop runs ----------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Questions for scalar evolution.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Trips.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

bool xcrypt::canExpandBefore(const SCEV *S, const Loop &L,
                             ScalarEvolution &SE) {
  BasicBlock *Before = L.getLoopPredecessor();
  return Before && isa<BranchInst>(Before->getTerminator()) &&
         !isa<SCEVCouldNotCompute>(S) && SE.isLoopInvariant(S, &L) &&
         SCEVExpander(SE, "").isSafeToExpandAt(S, Before->getTerminator());
}

const SCEV *xcrypt::getBackedgeTakenCount(const Loop &L, ScalarEvolution &SE) {
  const SCEV *BackedgeTakenCount = SE.getBackedgeTakenCount(&L);
  return canExpandBefore(BackedgeTakenCount, L, SE) ? BackedgeTakenCount
                                                    : nullptr;
}

std::optional<WrappingCounter> WrappingCounter::of(const Loop &L,
                                                   ScalarEvolution &SE) {
  BasicBlock *Before = L.getLoopPredecessor(), *Latch = L.getLoopLatch();
  WrappingCounter C{};
  CmpPredicate Test;
  BasicBlock *IfTrue, *IfFalse;
  Value *Current;
  if (!Before || !Latch || L.getExitingBlock() != Latch ||
      !isa<SCEVCouldNotCompute>(SE.getBackedgeTakenCount(&L)) ||
      !match(Latch->getTerminator(),
             m_Br(m_c_ICmp(Test, m_BinOp(C.Next), m_Value(C.Bound)), IfTrue,
                  IfFalse)) ||
      !match(C.Next, m_Add(m_Value(Current), m_ConstantInt(C.Step))))
    return std::nullopt;
  if (IfTrue != L.getHeader())
    Test = ICmpInst::getInversePredicate(Test);
  auto *Phi = dyn_cast<PHINode>(Current);
  if (!ICmpInst::isLT(Test) || !C.Step->getValue().isStrictlyPositive() ||
      !L.isLoopInvariant(C.Bound) || !Phi ||
      Phi->getParent() != L.getHeader() ||
      Phi->getIncomingValueForBlock(Latch) != C.Next)
    return std::nullopt;
  C.Start = Phi->getIncomingValueForBlock(Before);
  C.IsSigned = ICmpInst::isSigned(Test);
  return C;
}

const SCEV *WrappingCounter::getBackedgeTakenCount(ScalarEvolution &SE) const {
  const SCEV *Least =
                 SE.getAddExpr(SE.getSCEV(Start), SE.getOne(Start->getType())),
             *End = IsSigned ? SE.getSMaxExpr(SE.getSCEV(Bound), Least)
                             : SE.getUMaxExpr(SE.getSCEV(Bound), Least);
  return SE.getUDivExpr(SE.getMinusSCEV(End, Least), SE.getSCEV(Step));
}

const SCEV *xcrypt::guessBackedgeTakenCount(const Loop &L,
                                            ScalarEvolution &SE) {
  std::optional<WrappingCounter> Counter = WrappingCounter::of(L, SE);
  return Counter ? Counter->getBackedgeTakenCount(SE)
                 : SE.getSymbolicMaxBackedgeTakenCount(&L);
}

bool xcrypt::isLoaded(const SCEV *BackedgeTakenCount) {
  return SCEVExprContains(BackedgeTakenCount, [](const SCEV *S) {
    return isa<SCEVUnknown>(S) &&
           isa<LoadInst>(cast<SCEVUnknown>(S)->getValue());
  });
}

bool xcrypt::canRunFor(const SCEV *BackedgeTakenCount, double Trips,
                       ScalarEvolution &SE) {
  return SE.getUnsignedRangeMax(BackedgeTakenCount).uge(uint64_t(Trips));
}

double xcrypt::getFrequency(const BasicBlock *BB, const BasicBlock *Top,
                            Function &F, FunctionAnalysisManager &FAM) {
  double Frequency = 1;
  for (Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(BB);
       L && !L->contains(Top); L = L->getParentLoop())
    Frequency *= std::max(
        1u,
        FAM.getResult<ScalarEvolutionAnalysis>(F).getSmallConstantTripCount(L));
  return Frequency;
}
