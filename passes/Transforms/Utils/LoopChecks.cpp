//===- LoopChecks.cpp - Run-time conditions on a loop ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A short loop pays for only the first test.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::xcrypt;

Value *xcrypt::expandFrozen(const SCEV *S, IRBuilder<> &B,
                            ScalarEvolution &SE) {
  return B.CreateFreeze(SCEVExpander(SE, "gate", false)
                            .expandCodeFor(S, nullptr, B.GetInsertPoint()));
}

Value *xcrypt::emitIsDisjoint(const AddressRange &Own,
                              ArrayRef<AddressRange> Others, IRBuilder<> &B,
                              ScalarEvolution &SE) {
  auto InOrder = [&](const SCEV *First, const SCEV *Second) {
    Value *Lower = expandFrozen(First, B, SE);
    return B.CreateICmpULE(Lower, expandFrozen(Second, B, SE));
  };
  SmallVector<Value *> Conditions;
  for (const AddressRange &Other : Others) {
    Value *Below = InOrder(Other.End, Own.Begin);
    Conditions.push_back(B.CreateOr(Below, InOrder(Own.End, Other.Begin)));
    if (Other.MayWrap)
      Conditions.push_back(InOrder(Other.Begin, Other.End));
    for (auto [BackedgeTakenCount, Limit] : Other.Limits)
      Conditions.push_back(
          InOrder(BackedgeTakenCount,
                  SE.getConstant(BackedgeTakenCount->getType(), Limit)));
  }
  return Conditions.empty() ? B.getTrue() : B.CreateAnd(Conditions);
}

Value *xcrypt::emitIsLong(const SCEV *BackedgeTakenCount, uint64_t MinTrips,
                          Instruction *At, ScalarEvolution &SE) {
  IRBuilder<> B(At);
  if (SE.getUnsignedRangeMax(BackedgeTakenCount).ult(MinTrips - 1))
    return B.getFalse();
  if (SE.getUnsignedRangeMin(BackedgeTakenCount).uge(MinTrips - 1))
    return B.getTrue();
  Value *IsLong = B.CreateICmpUGE(
      expandFrozen(BackedgeTakenCount, B, SE),
      ConstantInt::get(BackedgeTakenCount->getType(), MinTrips - 1));
  markLengthCheck(*IsLong, MinTrips);
  return IsLong;
}

bool xcrypt::isFallbackAt(const Loop &L, uint64_t Trips) {
  MDNode *Mark = L.getHeader()->getTerminator()->getMetadata(FallbackMetadata);
  return Mark &&
         (!Mark->getNumOperands() ||
          mdconst::extract<ConstantInt>(Mark->getOperand(0))->getZExtValue() <=
              Trips);
}

LoopRuntimeChecks::LoopRuntimeChecks(const LoopTables &Found,
                                     uint64_t TripsToRepay, Function &F,
                                     FunctionAnalysisManager &FAM)
    : MinTrips(std::max<uint64_t>(TripsToRepay, Found.MinTrips)) {
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  Body = VersionedRegion::around(*Found.L,
                                 &FAM.getResult<DominatorTreeAnalysis>(F),
                                 &FAM.getResult<LoopAnalysis>(F));
  IRBuilder<> B(Body.Guard->getTerminator());
  IsLong = emitIsLong(Found.BackedgeTakenCount, MinTrips,
                      Body.Guard->getTerminator(), SE);
  IsDisjoint = emitIsDisjoint(Found.Tables, Found.Others, B, SE);
}

void xcrypt::branchUnlessLong(Value *IsLong, Instruction *Before,
                              BasicBlock *Other) {
  BasicBlock *Test = Before->getParent();
  branchUnless(IsLong, Before, Other);
  if (!isa<Constant>(IsLong))
    Test->getTerminator()->setMetadata(LongPathMetadata,
                                       MDNode::get(Before->getContext(), {}));
}

std::pair<Instruction *, BasicBlock *> LoopRuntimeChecks::version() {
  BasicBlock *Other = nullptr;
  Instruction *Enter = Body.Guard->getTerminator();
  Body.version([&](BasicBlock *CopyEntry) {
    Other = CopyEntry;
    branchUnlessLong(IsLong, Enter, Other);
    branchUnless(IsDisjoint, Enter, Other);
  });
  if (!isa<Constant>(IsLong)) {
    IRBuilder<> B(Other->getSingleSuccessor()->getTerminator());
    B.GetInsertPoint()->setMetadata(
        FallbackMetadata,
        MDNode::get(B.getContext(),
                    ConstantAsMetadata::get(B.getInt64(MinTrips))));
  }
  return {Enter, Other};
}
