//===- ChipEntry.cpp - The check of the tag -------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: by the contract in TableUse.h, the call of this function may
// replace tables that the program does not own, and then only another call in
// the source can. So none may lie on the way from the check to a read. A miss
// starts the call again, so nothing before the check may have had an effect.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/ChipEntry.h"
#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Analysis/Trips.h"
#include "XCrypt/Transforms/OnChip/AlwaysResident.h"
#include "XCrypt/Transforms/OnChip/Residency.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::xcrypt;

using Filter = function_ref<bool(const Instruction &)>;

bool xcrypt::mayFillTables(Function &F) {
  return none_of(instructions(F), usesTables) &&
         !TableUse(F).getReasonToKeep(F.front().front());
}

static SmallVector<BasicBlock *> findBlocksWith(Function &F, Filter IsRead) {
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : depth_first(&F))
    if (any_of(*BB, IsRead))
      Blocks.push_back(BB);
  return Blocks;
}

/// The loops that go on after \p At and hold one of \p Blocks, outermost only.
static SmallSetVector<Loop *, 2> findLoops(ArrayRef<BasicBlock *> Blocks,
                                           const Instruction &At,
                                           const LoopInfo &LI) {
  SmallSetVector<Loop *, 2> Loops;
  for (BasicBlock *BB : Blocks) {
    Loop *Outer = nullptr;
    for (Loop *L = LI.getLoopFor(BB); L && !L->contains(&At);
         L = L->getParentLoop())
      Outer = L;
    if (Outer)
      Loops.insert(Outer);
  }
  return Loops;
}

static const SCEV *getCountAt(const Loop &L, Instruction &At,
                              ScalarEvolution &SE) {
  const SCEV *Count = guessBackedgeTakenCount(L, SE);
  return !isa<SCEVCouldNotCompute>(Count) &&
                 SCEVExpander(SE, "").isSafeToExpandAt(Count, &At)
             ? Count
             : nullptr;
}

/// Whether nothing can replace the tables between \p At and a read.
static bool holdsTables(Instruction &At, ArrayRef<BasicBlock *> Blocks,
                        Filter IsRead, const Machine &M) {
  auto IsClearUpTo = [&](BasicBlock *BB, BasicBlock::iterator End) {
    return std::all_of(BB == At.getParent() ? At.getIterator() : BB->begin(),
                       End,
                       [&](const Instruction &I) { return isPlain(I, M); });
  };
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(At.getParent());
  for (BasicBlock *BB : Blocks) {
    if (!IsClearUpTo(BB, find_if(reverse(*BB), IsRead)->getIterator()))
      return false;
    if (BB == At.getParent())
      continue;
    if (!IsClearUpTo(At.getParent(), At.getParent()->end()))
      return false;
    for (BasicBlock *From : predecessors(BB))
      for (BasicBlock *Before : inverse_depth_first_ext(From, Seen))
        if (Before->hasAddressTaken() || !IsClearUpTo(Before, Before->end()))
          return false;
  }
  return true;
}

Instruction *xcrypt::findPlaceForCheck(Function &F,
                                       FunctionAnalysisManager &FAM,
                                       Filter IsRead) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  SmallVector<BasicBlock *> Blocks = findBlocksWith(F, IsRead);
  if (Blocks.empty())
    return nullptr;
  BasicBlock *Head = Blocks.front();
  for (BasicBlock *BB : Blocks)
    Head = DT.findNearestCommonDominator(Head, BB);
  for (Loop *L; (L = LI.getLoopFor(Head)) && isPlain(*L, M);)
    Head = DT.getNode(L->getHeader())->getIDom()->getBlock();

  // As early in its block as may be, so that a miss repeats little.
  auto First = find_if(*Head, IsRead);
  Instruction *At = First == Head->end() ? Head->getTerminator() : &*First;
  for (Instruction *Before;
       First != Head->end() && (Before = At->getPrevNode()) &&
       isPlain(*Before, M) && !isa<PHINode, AllocaInst>(Before);)
    At = Before;
  if (!M.ConstantTime && !countRepeated(*At))
    At = &*F.front().getFirstNonPHIOrDbgOrAlloca();
  if (!holdsTables(*At, Blocks, IsRead, M))
    return nullptr;
  if (M.ConstantTime)
    return At;

  // One long call is one miss, so its length has to be known.
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  return all_of(findLoops(Blocks, *At, LI),
                [&](Loop *L) {
                  return !isOverBlocks(*L) || getCountAt(*L, *At, SE);
                })
             ? At
             : nullptr;
}

/// All the static allocas must stay in the entry block.
static void hoistAllocas(Instruction *At) {
  if (At->getParent()->isEntryBlock())
    for (Instruction &I : make_early_inc_range(
             make_range(At->getIterator(), At->getParent()->end())))
      if (auto *Array = dyn_cast<AllocaInst>(&I);
          Array && Array->isStaticAlloca())
        Array->moveBefore(At);
}

/// The code from \p At to the last reads of the tables.
static VersionedRegion isolateReads(Instruction *At) {
  VersionedRegion Body;
  Body.Guard = At->getParent();
  Body.Blocks.insert(SplitBlock(Body.Guard, At));
  for (BasicBlock *BB : findBlocksWith(*At->getFunction(), isTableRead)) {
    // What follows the last read may be a call.
    SplitBlock(BB, find_if(reverse(*BB), isTableRead)->getNextNode());
    Body.Blocks.insert(BB);
  }
  for (unsigned Next = 1; Next != Body.Blocks.size(); ++Next)
    Body.Blocks.insert(pred_begin(Body.Blocks[Next]),
                       pred_end(Body.Blocks[Next]));
  return Body;
}

static ChipLayout describe(const ChipTables &Tables, ImageSet &Images) {
  ChipLayout Layout;
  for (auto [N, Table] : enumerate(Tables)) {
    if (!Table)
      continue;
    Image::Words Low, High;
    transform(*Table, Low.begin(), Lo_32);
    transform(*Table, High.begin(), Hi_32);
    Layout.hold(N, {Images.add(Low), Images.add(High)});
  }
  return Layout;
}

/// Has a call that goes straight to the return, round \p Check, start again in
/// \p Miss. The rounds then have the return to themselves, so that they alone
/// save registers.
static void divertEmptyCalls(BasicBlock *Check, BasicBlock *Miss) {
  for (BasicBlock *BB : to_vector(drop_begin(inverse_depth_first(Check))))
    for (unsigned N : seq(succ_size(BB)))
      if (BasicBlock *To = BB->getTerminator()->getSuccessor(N);
          To != Check && isa<ReturnInst>(To->getTerminator()) &&
          isa<BranchInst>(BB->getTerminator()) &&
          To->hasNPredecessorsOrMore(2) && none_of(*To, IsaPred<CallInst>)) {
        To->removePredecessor(BB, /*KeepOneInputPHIs=*/true);
        BB->getTerminator()->setSuccessor(N, Miss);
      }
}

std::string xcrypt::checkTables(Function &F, FunctionAnalysisManager &FAM,
                                const ChipTables &Tables, StandIns *Watched,
                                double Gain, double Share, Fallbacks &Slow) {
  const Machine M = FAM.getResult<MachineAnalysis>(F);
  Instruction *At = findPlaceForCheck(F, FAM, isTableRead);
  hoistAllocas(At);
  allowTableWrites(F);
  ImageSet Images;
  ChipState State(Watched ? Watched->restore(Tables, Images, M)
                          : describe(Tables, Images),
                  Images, M, /*MayWatch=*/true);
  if (M.ConstantTime) {
    VersionedRegion Body = isolateReads(At);
    StackStorage Stack(getChipSize(M), Align(M.XLen / 8), M);
    keepAlwaysResident(Body, State, Stack, /*TagsToKeep=*/std::nullopt, M);
    return "always";
  }

  // A miss counts for one block, so that the gain is not overstated.
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  CycleEstimator Estimator(F, FAM);
  auto Loops = findLoops(findBlocksWith(F, isTableRead), *At,
                         FAM.getResult<LoopAnalysis>(F));
  Loops.remove_if([&](Loop *L) { return SE.getSmallConstantTripCount(L); });
  double Checks = Estimator.getFrequency(At->getParent()), Trips = 0,
         Blocks = 0;
  for (Loop *L : Loops) {
    Trips += Estimator.getFrequency(L->getHeader());
    Blocks += isOverBlocks(*L) * Estimator.getFrequency(L->getHeader());
  }
  FillThreshold Wait(State, Gain / std::max(Blocks, Checks), Share, M);
  for (Loop *L : Loops)
    if (const SCEV *Count = getCountAt(*L, *At, SE))
      Wait.addLoop(Count, Gain / std::max(Trips, Checks), At, SE);

  CallInst *Call = addForwardingCall(F, *Slow.Original, "miss");
  Slow.Calls.emplace_back(Call);
  divertEmptyCalls(At->getParent(), Call->getParent());
  if (State.isWatched()) {
    VersionedRegion Body = isolateReads(At);
    for (Instruction *Exit : Body.isolateExits())
      State.emitLeave(Exit);
    At = Body.Guard->getTerminator();
  }
  Wait.emitCheckOrFill(State, At, Call->getParent(), M);
  return Wait.describe();
}
