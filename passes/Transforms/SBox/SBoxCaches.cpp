//===- SBoxCaches.cpp - Sharing out the S-box caches ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An unaliased lookup goes to the S-box cache that its id names, and may miss
// the stores since that id was last synced. A cache holds one table, so only
// the four hottest get one; the others keep the data cache's ports busy.
//
// Legality: a constant table has no stores to miss. A writable one is synced on
// entry to a loop that holds all its lookups and cannot write it. Alias
// analysis counts whatever could reveal another thread's store as a write, and
// a signal handler's stores are synced by the trap that returns from it. The
// loop makes no call: a sync covers one hart, and a fiber may come back from a
// call on another.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/SBox/SBoxPlan.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/RISCVXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// A sync empties the cache, whose 32 sectors then have to be fetched again.
static constexpr double MinLookupsPerSync = 32;
/// Bounds the alias queries for one function.
static constexpr unsigned MaxTablesExamined = 16;

static bool mayGoStale(const Loop &L, const SBoxTable &T, AAResults &AA) {
  AAMDNodes Tags = T.Lookups.front().Load->getAAMetadata();
  for (const SBoxLookup &Lookup : T.Lookups)
    Tags = Tags.intersect(Lookup.Load->getAAMetadata());
  // A noalias scope may hold for only one iteration.
  Tags.Scope = Tags.NoAlias = nullptr;
  auto Where = MemoryLocation::getBeforeOrAfter(T.From.Base, Tags);
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if ((isa<CallBase>(I) && !isa<IntrinsicInst>(I)) ||
          (I.mayWriteToMemory() && isModSet(AA.getModRefInfo(&I, Where))))
        return true;
  return false;
}

/// The outermost loop in which a writable table stays as it is, if that pays.
static Loop *findLoopToSync(const SBoxTable &T, Function &F,
                            FunctionAnalysisManager &FAM) {
  // Alias analysis was asked about the loads, not about the rest of an entry.
  const DataLayout &DL = F.getDataLayout();
  if (T.From.Row || any_of(T.Lookups, [&](const SBoxLookup &L) {
        return DL.getTypeStoreSize(L.Load->getType()) != T.From.Stride;
      }))
    return nullptr;

  Loop *Found = nullptr;
  BasicBlock *First = T.Lookups.front().Load->getParent();
  for (Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(First);
       L && L->isLoopInvariant(T.From.Base) &&
       !mayGoStale(*L, T, FAM.getResult<AAManager>(F));
       L = L->getParentLoop())
    if (L->getLoopPredecessor() &&
        isa<BranchInst>(L->getLoopPredecessor()->getTerminator()) &&
        all_of(T.Lookups,
               [=](const SBoxLookup &X) { return L->contains(X.Load); }))
      Found = L;
  if (!Found)
    return nullptr;

  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  double Syncs =
      double(BFI.getBlockFreq(Found->getLoopPredecessor()).getFrequency()) /
      BFI.getEntryFreq().getFrequency();
  return T.getFrequency() >= MinLookupsPerSync * Syncs ? Found : nullptr;
}

void xcrypt::assignSBoxCaches(SBoxPlan &Plan, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(*Plan.F);
  SmallVector<std::pair<double, SBoxTable *>> Hottest;
  for (SBoxTable &T : Plan.Tables)
    if (!T.From.Row && T.From.Stride << T.getIndexBits() <= SBoxAlignment)
      Hottest.emplace_back(-T.getFrequency(), &T);
  stable_sort(Hottest, less_first());
  Hottest.truncate(std::min<size_t>(Hottest.size(), MaxTablesExamined));

  unsigned NextId = 0;
  for (SBoxTable *T : make_second_range(Hottest)) {
    if (NextId == RISCVXCrypt::NumSBoxIds)
      break;
    // A base that is chosen at run time may be another table each time.
    // C++ may initialise a constant that is defined elsewhere with stores.
    auto *GV = dyn_cast<GlobalVariable>(T->From.Base);
    if (GV && GV->isConstant() && GV->hasDefinitiveInitializer())
      T->IsCached = true;
    else if (M.HasSBoxCaches && !M.OptForSize)
      T->IsCached = (T->SyncBefore = findLoopToSync(*T, *Plan.F, FAM));
    if (T->IsCached)
      T->Id = NextId++;
  }
}
