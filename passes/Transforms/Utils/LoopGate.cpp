//===- LoopGate.cpp - Run-time conditions on a loop -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A short loop pays for only the first test.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/LoopGate.h"
#include "XCrypt/Analysis/LoopKeys.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#define DEBUG_TYPE "xcrypt-on-chip"

using namespace llvm;
using namespace llvm::xcrypt;

ALWAYS_ENABLED_STATISTIC(NumKeysHoisted, "Keys loaded before a versioned loop");

Value *xcrypt::expandFrozen(const SCEV *S, IRBuilder<> &B,
                            ScalarEvolution &SE) {
  return B.CreateFreeze(SCEVExpander(SE, SE.getDataLayout(), "gate", false)
                            .expandCodeFor(S, nullptr, B.GetInsertPoint()));
}

static Value *emitIsDisjoint(const AddressRange &Own,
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
    for (auto [Repeats, Limit] : Other.Limits)
      Conditions.push_back(
          InOrder(Repeats, SE.getConstant(Repeats->getType(), Limit)));
  }
  return Conditions.empty() ? B.getTrue() : B.CreateAnd(Conditions);
}

Value *xcrypt::emitIsLong(const SCEV *Repeats, uint64_t MinTrips,
                          Instruction *At, ScalarEvolution &SE) {
  IRBuilder<> B(At);
  if (SE.getUnsignedRangeMax(Repeats).ult(MinTrips - 1))
    return B.getFalse();
  if (SE.getUnsignedRangeMin(Repeats).uge(MinTrips - 1))
    return B.getTrue();
  Value *IsLong =
      B.CreateICmpUGE(expandFrozen(Repeats, B, SE),
                      ConstantInt::get(Repeats->getType(), MinTrips - 1));
  markLengthCheck(*IsLong, MinTrips);
  return IsLong;
}

LoopGate::LoopGate(const LoopTables &Found, uint64_t MinTrips, Function &F,
                   FunctionAnalysisManager &FAM) {
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  Loop &L = *Found.L;
  Body.Guard = SplitBlockPredecessors(L.getHeader(), {L.getLoopPredecessor()},
                                      ".gate", &DT, &LI);
  Body.Blocks.insert(
      SplitBlock(Body.Guard, Body.Guard->getTerminator(), &DT, &LI));
  Body.Blocks.insert(L.block_begin(), L.block_end());

  IRBuilder<> B(Body.Guard->getTerminator());
  IsLong =
      emitIsLong(Found.Repeats, std::max<uint64_t>(MinTrips, Found.MinTrips),
                 Body.Guard->getTerminator(), SE);
  IsDisjoint = emitIsDisjoint(Found.Tables, Found.Others, B, SE);
  Keys = KeyHoist(L, Body.Guard->getTerminator(), F, FAM);
}

KeyHoist::KeyHoist(Loop &L, Instruction *At, Function &F,
                   FunctionAnalysisManager &FAM) {
  LoopKeys Found = findLoopKeys(L, F, FAM);
  IRBuilder<> B(At);
  Loads = Found.Loads;
  IsDisjoint = emitIsDisjoint(Found.Span, Found.Others, B,
                              FAM.getResult<ScalarEvolutionAnalysis>(F));
}

void KeyHoist::apply(Instruction *Enter, BasicBlock *Other,
                     const Region &Body) {
  if (Loads.empty())
    return;
  branchUnless(IsDisjoint, Enter, Other);

  Instruction *Last = Body.getEntry()->getTerminator();
  assert(Last->getNumSuccessors() == 1 && "the loop might never load the keys");
  NumKeysHoisted += Loads.size();
  for (LoadInst *Load : Loads) {
    Load->moveBefore(Last);
    Load->updateLocationAfterHoist();
  }
}

std::pair<Instruction *, BasicBlock *> LoopGate::version() {
  BasicBlock *Other = nullptr;
  Instruction *Enter = Body.Guard->getTerminator();
  Body.version([&](BasicBlock *CopyEntry) {
    Other = CopyEntry;
    branchUnless(IsLong, Enter, Other);
    if (!isa<Constant>(IsLong))
      Body.Guard->getTerminator()->setMetadata(
          LongPathMetadata, MDNode::get(Enter->getContext(), {}));
    branchUnless(IsDisjoint, Enter, Other);
    Keys.apply(Enter, Other, Body);
  });
  return {Enter, Other};
}
