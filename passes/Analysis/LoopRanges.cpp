//===- LoopRanges.cpp - The memory that a loop reaches --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address that moves by constant steps is at its extremes in the first and
// the last iteration, unless it wraps around.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LoopRanges.h"
#include "XCrypt/Analysis/Trips.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxOverlapChecks = 4;

LoopRanges::LoopRanges(const Loop &L, Function &F, FunctionAnalysisManager &FAM)
    : L(L), DT(FAM.getResult<DominatorTreeAnalysis>(F)),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)), DL(F.getDataLayout()) {}

bool LoopRanges::runsEveryIteration(const BasicBlock *BB,
                                    const Loop &Of) const {
  BasicBlock *&Last = LastCertain[&Of];
  if (!Last) {
    SmallVector<BasicBlock *> Ends;
    Of.getExitingBlocks(Ends);
    Of.getLoopLatches(Ends);
    for (BasicBlock *End : Ends)
      Last = Last ? DT.findNearestCommonDominator(Last, End) : End;
  }
  return DT.dominates(BB, Last);
}

/// The lowest or highest value that \p Address has in the loop.
const SCEV *LoopRanges::getBound(const SCEV *Address, bool IsUpper) const {
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Address);
  if (!Walk || !L.contains(Walk->getLoop()))
    return canExpandBefore(Address, L, SE) ? Address : nullptr;
  const auto *Step = dyn_cast<SCEVConstant>(Walk->getStepRecurrence(SE));
  const SCEV *BackedgeTakenCount = SE.getBackedgeTakenCount(Walk->getLoop());
  if (!Step || !canExpandBefore(BackedgeTakenCount, L, SE))
    return nullptr;
  return getBound(Step->getAPInt().isNegative() == IsUpper
                      ? Walk->getStart()
                      : Walk->evaluateAtIteration(BackedgeTakenCount, SE),
                  IsUpper);
}

/// Each loop may move \p Address half as far as the one inside it, so that all
/// together cannot take it round more than once.
void LoopRanges::addWrapChecks(const SCEV *Address, const BasicBlock *BB,
                               AddressRange &R) const {
  R.MayWrap |= !runsEveryIteration(BB, L);
  uint64_t Distance = maxUIntN(DL.getIndexSizeInBits(0)) / 2;
  for (const SCEVAddRecExpr *Walk; (Walk = dyn_cast<SCEVAddRecExpr>(Address)) &&
                                   L.contains(Walk->getLoop());
       Address = Walk->getStart()) {
    if (runsEveryIteration(BB, *Walk->getLoop()))
      continue;
    R.MayWrap = true;
    const SCEV *BackedgeTakenCount = SE.getBackedgeTakenCount(Walk->getLoop());
    APInt Step = cast<SCEVConstant>(Walk->getStepRecurrence(SE))->getAPInt();
    uint64_t Limit = (Distance /= 2) / Step.abs().getZExtValue();
    if (SE.getUnsignedRangeMax(BackedgeTakenCount).ugt(Limit))
      R.Limits.insert({BackedgeTakenCount, Limit});
  }
}

bool LoopRanges::addRange(Instruction &Access,
                          SmallVectorImpl<AddressRange> &Ranges) const {
  const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(&Access));
  const SCEV *Begin = getBound(Address, false), *Last = getBound(Address, true);
  TypeSize Size = DL.getTypeStoreSize(getLoadStoreType(&Access));
  if (!Begin || !Last || Size.isScalable() ||
      getLoadStoreAddressSpace(&Access) != 0)
    return false;
  const SCEV *End = SE.getAddExpr(
      Last, SE.getConstant(DL.getIndexType(Address->getType()), Size));

  for (AddressRange &R : Ranges) {
    const auto *Lower = dyn_cast<SCEVConstant>(SE.getMinusSCEV(Begin, R.Begin));
    const auto *Higher = dyn_cast<SCEVConstant>(SE.getMinusSCEV(End, R.End));
    if (!Lower || !Higher)
      continue;
    R.Begin = Lower->getAPInt().isNegative() ? Begin : R.Begin;
    R.End = Higher->getAPInt().isNegative() ? R.End : End;
    addWrapChecks(Address, Access.getParent(), R);
    return true;
  }
  Ranges.push_back({Begin, End});
  addWrapChecks(Address, Access.getParent(), Ranges.back());
  return Ranges.size() <= MaxOverlapChecks;
}

AddressRange LoopRanges::getRange(Value *Base, int64_t Begin,
                                  int64_t End) const {
  auto At = [&](int64_t Offset) {
    return SE.getAddExpr(SE.getSCEV(Base),
                         SE.getConstant(DL.getIndexType(Base->getType()),
                                        Offset, /*isSigned=*/true));
  };
  return {At(Begin), At(End)};
}
