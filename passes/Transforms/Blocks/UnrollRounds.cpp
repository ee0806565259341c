//===- UnrollRounds.cpp - Rounds in a loop over blocks --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: LLVM's utilities unroll and peel. The peeled trips lose their
// tests, and the inner loop its guard, because the tests before the outer loop
// have shown which way each of those goes. Two loads are merged only if nothing
// between them writes.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Blocks/UnrollRounds.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Trips.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopPeel.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// What the outer loop may grow to: 4 KiB, an eighth of a usual cache.
static constexpr unsigned MaxInstructions = 1024;
/// Each takes a fresh analysis of the function.
static constexpr unsigned MaxLoops = 6;

static unsigned getSize(const Loop &L, const Machine &M) {
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB)
      Size += M.getCost(I);
  return Size;
}

static bool mayCopy(const Loop &Inner, unsigned Copies, const Loop &Outer,
                    const Machine &M) {
  return Inner.isInnermost() && Inner.getLoopLatch() &&
         Inner.getExitingBlock() == Inner.getLoopLatch() &&
         !(hasUnrollTransformation(&Inner) & TM_Disable) &&
         getSize(Outer, M) + uint64_t(Copies) * getSize(Inner, M) <=
             MaxInstructions;
}

static void prepare(Loop &Inner, Function &F, FunctionAnalysisManager &FAM) {
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  if (!Inner.getLoopPreheader())
    InsertPreheaderForLoop(&Inner, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&Inner, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
  formLCSSA(Inner, DT, &LI, &SE);
}

static bool unrollOne(Loop &Outer, Function &F, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<Loop *, 4> Loops = Outer.getLoopsInPreorder();
  for (Loop *Inner : drop_begin(Loops)) {
    UnrollLoopOptions Options{};
    Options.Count = SE.getSmallConstantTripCount(Inner);
    if (!Options.Count || !mayCopy(*Inner, Options.Count - 1, Outer, M))
      continue;
    prepare(*Inner, F, FAM);
    UnrollLoop(Inner, Options, &FAM.getResult<LoopAnalysis>(F), &SE,
               &FAM.getResult<DominatorTreeAnalysis>(F),
               &FAM.getResult<AssumptionAnalysis>(F),
               &FAM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
               /*PreserveLCSSA=*/false, /*RemainderLoop=*/nullptr,
               &FAM.getResult<AAManager>(F));
    return true;
  }
  return false;
}

/// The trips that \p Inner most likely makes. Where the number of rounds varies
/// with the key, the block has 16 bytes and the least is ten rounds, of which
/// the last is outside the loop. A wrong guess costs only the gain.
static unsigned guessTrips(const Loop &Inner) {
  constexpr uint64_t BlockBytes = 16, Rounds = 9;
  uint64_t Bytes = 0;
  for (BasicBlock *BB : Inner.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst>(I) && !pointsToConstant(I.getOperand(0)))
        Bytes +=
            I.getDataLayout().getTypeStoreSize(I.getType()).getKnownMinValue();
  return Bytes < BlockBytes ? 0 : Rounds * BlockBytes / Bytes;
}

bool xcrypt::mayUnroll(const Loop &Inner, const Loop &Outer,
                       ScalarEvolution &SE, const Machine &M) {
  unsigned Trips = SE.getSmallConstantTripCount(&Inner);
  if (Trips)
    return mayCopy(Inner, Trips - 1, Outer, M);
  Trips = guessTrips(Inner);
  return Trips >= 2 && mayCopy(Inner, Trips, Outer, M);
}

/// Has \p Branch always go to its successor \p Way.
static void fold(BranchInst &Branch, unsigned Way) {
  Value *Old = Branch.getCondition();
  Branch.setCondition(ConstantInt::getBool(Branch.getContext(), !Way));
  RecursivelyDeleteTriviallyDeadInstructions(Old);
  ConstantFoldTerminator(Branch.getParent());
}

static bool peel(KeyMover &Mover, Loop &Inner, unsigned Trips, Length Served,
                 Function &F, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  Loop &Outer = Mover.getLoop();
  if (Trips < 2 || !mayCopy(Inner, Trips, Outer, M) ||
      isa<SCEVCouldNotCompute>(SE.getBackedgeTakenCount(&Inner)) ||
      !canRunFor(SE.getBackedgeTakenCount(&Inner), Trips - 1, SE))
    return false;
  prepare(Inner, F, FAM);
  BasicBlock *Preheader = Inner.getLoopPreheader();
  auto *Latch = dyn_cast<BranchInst>(Inner.getLoopLatch()->getTerminator());
  if (!Latch || !isa<ICmpInst>(Latch->getCondition()))
    return false;

  // What decides whether the loop runs, and for how long.
  LoopKeys Keys(Outer, F, FAM);
  LoopRanges Ranges(Outer, F, FAM);
  SmallVector<Value *, 8> Bounds(
      cast<User>(Latch->getCondition())->operand_values());
  for (PHINode &Phi : Inner.getHeader()->phis())
    if (SE.isSCEVable(Phi.getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(&Phi)))
      Bounds.push_back(Phi.getIncomingValueForBlock(Preheader));
  BranchInst *Guard = nullptr;
  if (!Ranges.runsEveryIteration(Preheader)) {
    BasicBlock *Before = Preheader->getSinglePredecessor();
    Guard = Before ? dyn_cast<BranchInst>(Before->getTerminator()) : nullptr;
    if (!Guard || !Guard->isConditional() || !Ranges.runsEveryIteration(Before))
      return false;
    Bounds.push_back(Guard->getCondition());
  }
  erase_if(Bounds, [&](Value *V) { return !Keys.contains(V); });
  Mover.hoist(Bounds);
  const SCEV *Count = SE.getBackedgeTakenCount(&Inner);
  if (!canExpandBefore(Count, Outer, SE) ||
      (Guard && !Outer.isLoopInvariant(Guard->getCondition())))
    return false;

  IRBuilder<> B(Mover.getEnd());
  unsigned Way = Guard && Guard->getSuccessor(1) == Preheader;
  if (Guard)
    Mover.require(Way ? B.CreateNot(Guard->getCondition())
                      : Guard->getCondition());
  Mover.require(B.CreateICmp(Served == Length::Usual ? CmpInst::ICMP_EQ
                                                     : CmpInst::ICMP_UGT,
                             expandFrozen(Count, B, SE),
                             ConstantInt::get(Count->getType(), Trips - 1)));

  BasicBlock *Exit = Inner.getExitBlock();
  ValueToValueMapTy Copies;
  peelLoop(&Inner, Trips, /*PeelLast=*/false, &FAM.getResult<LoopAnalysis>(F),
           &SE, FAM.getResult<DominatorTreeAnalysis>(F),
           &FAM.getResult<AssumptionAnalysis>(F), /*PreserveLCSSA=*/false,
           Copies);
  Value *Last = Copies[Latch];
  for (BasicBlock *From : to_vector(predecessors(Exit)))
    if (auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
        Branch && Branch->isConditional() && !Inner.contains(From))
      fold(*Branch, (Branch->getSuccessor(1) == Exit) ==
                        (Served == Length::Usual && Branch == Last));
  if (Guard)
    fold(*Guard, Way);
  EliminateUnreachableBlocks(F);
  return true;
}

/// Several rounds may use one key, which should get one register.
static void mergeLoads(const Loop &L) {
  for (BasicBlock *BB : L.blocks()) {
    DenseMap<std::tuple<Value *, int64_t, Type *>, LoadInst *> Available;
    for (Instruction &I : make_early_inc_range(*BB)) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (I.mayWriteToMemory()) {
        Available.clear();
      } else if (Load && Load->isSimple()) {
        int64_t Offset = 0;
        Value *Base = GetPointerBaseWithConstantOffset(
            Load->getPointerOperand(), Offset, I.getDataLayout());
        if (auto [It, IsNew] =
                Available.try_emplace({Base, Offset, I.getType()}, Load);
            !IsNew) {
          combineMetadataForCSE(It->second, Load, /*DoesKMove=*/false);
          Load->replaceAllUsesWith(It->second);
          Load->eraseFromParent();
        }
      }
    }
  }
}

bool xcrypt::unrollRounds(KeyMover &Mover, Length Served, Function &F,
                          FunctionAnalysisManager &FAM) {
  std::optional<LoopMark> Mark =
      LoopMark::of(Mover.getLoop(), FAM.getResult<LoopAnalysis>(F));
  for (unsigned N = 0; N != MaxLoops && unrollOne(Mover.getLoop(), F, FAM); ++N)
    FAM.invalidate(F, PreservedAnalyses::none());
  mergeLoads(Mover.getLoop());
  ArrayRef<Loop *> Inner = Mover.getLoop().getSubLoops();
  bool IsPeeled = false;
  if (Inner.size() == 1) {
    unsigned Trips = guessTrips(*Inner.front());
    std::optional<LoopMark> Rounds =
        LoopMark::of(*Inner.front(), FAM.getResult<LoopAnalysis>(F));
    IsPeeled = peel(Mover, *Inner.front(), Trips, Served, F, FAM);
    if (IsPeeled && Served == Length::Usual && Mark && Rounds &&
        !Rounds->Strides.empty()) {
      Mark->InnerLine = Rounds->Line;
      Mark->InnerStride = Rounds->Strides.back();
      Mark->InnerTripCount = Trips + Rounds->ExitsEarly;
    }
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  // The copies have the marks of the loops that they came from.
  if (Mark)
    Mark->attachTo(Mover.getLoop(), FAM.getResult<LoopAnalysis>(F));
  return IsPeeled;
}
