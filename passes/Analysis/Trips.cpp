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
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::xcrypt;

bool xcrypt::canExpandBefore(const SCEV *S, const Loop &L,
                             ScalarEvolution &SE) {
  BasicBlock *Before = L.getLoopPredecessor();
  return Before && isa<BranchInst>(Before->getTerminator()) &&
         !isa<SCEVCouldNotCompute>(S) && SE.isLoopInvariant(S, &L) &&
         SCEVExpander(SE, SE.getDataLayout(), "")
             .isSafeToExpandAt(S, Before->getTerminator());
}

const SCEV *xcrypt::getBackedgeTakenCount(const Loop &L, ScalarEvolution &SE) {
  const SCEV *BackedgeTakenCount = SE.getBackedgeTakenCount(&L);
  return canExpandBefore(BackedgeTakenCount, L, SE) ? BackedgeTakenCount
                                                    : nullptr;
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
