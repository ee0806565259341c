//===- ChipRegions.cpp - Regions for resident tables ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Barriers are first split off into blocks of their own. A region then grows
// block by block until it would take in a barrier. In constant-time mode, one
// whose lookups do not all fit on chip is divided until they do.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipRegions.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Extent.h"
#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Analysis/Trips.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Blocks with lookups in one region; this keeps the search linear.
static constexpr unsigned MaxTargets = 64;

namespace {

class RegionFinder {
public:
  RegionFinder(Function &F, FunctionAnalysisManager &FAM, ImageSet &Images)
      : F(F), FAM(FAM), Images(Images), M(FAM.getResult<MachineAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        LI(FAM.getResult<LoopAnalysis>(F)) {}

  std::deque<ChipRegion> run(ArrayRef<Lookup> Lookups);

private:
  struct Shape {
    BlockSet Blocks;
    Loop *Outer = nullptr;
  };

  bool endsRegion(Instruction &I);
  bool isClear(BasicBlock *BB);
  void splitBlocks(ArrayRef<Lookup> Lookups);
  std::optional<Shape> findShape(ArrayRef<BasicBlock *> Targets);
  bool tablesExist(const ChipRegion &R);
  bool tryRegion(const Shape &S, std::vector<Lookup> Lookups);
  void addBlockInParts(ArrayRef<Lookup> Lookups);
  void add(const Shape &S);

  Function &F;
  FunctionAnalysisManager &FAM;
  ImageSet &Images;
  const Machine &M;
  DominatorTree &DT;
  LoopInfo &LI;
  /// The objects that hold the writable tables.
  SmallSetVector<Value *, 4> Writable;
  MapVector<BasicBlock *, std::vector<Lookup>> ByBlock;
  DenseMap<BasicBlock *, bool> Clear;
  SmallPtrSet<BasicBlock *, 16> Taken;
  std::deque<ChipRegion> Regions;
};

} // namespace

/// A store that may reach a writable table would make its on-chip copy stale.
bool RegionFinder::endsRegion(Instruction &I) {
  return isBarrier(I, M) ||
         (isa<StoreInst>(I) && any_of(Writable, [&](Value *Base) {
            return !FAM.getResult<AAManager>(F).isNoAlias(
                MemoryLocation::get(&I),
                MemoryLocation::getBeforeOrAfter(Base));
          }));
}

bool RegionFinder::isClear(BasicBlock *BB) {
  auto [It, IsNew] = Clear.try_emplace(BB);
  if (IsNew)
    It->second = !BB->hasAddressTaken() &&
                 none_of(*BB, [&](Instruction &I) { return endsRegion(I); });
  return It->second && !Taken.contains(BB);
}

/// Leaves each run of lookups in a block without barriers. The code generator
/// joins again those that are not needed apart.
void RegionFinder::splitBlocks(ArrayRef<Lookup> Lookups) {
  DenseMap<Instruction *, bool> IsWritable;
  BlockSet Blocks;
  for (const Lookup &L : Lookups) {
    IsWritable[L.Load] = !hasConstantImage(L, M);
    Blocks.insert(L.Load->getParent());
  }

  for (BasicBlock *BB : Blocks) {
    SmallVector<Instruction *> Cuts;
    // The first instruction after the latest barrier, until a lookup follows.
    Instruction *Start = BB->isEntryBlock() || BB->hasAddressTaken()
                             ? &*BB->getFirstNonPHIOrDbgOrAlloca()
                             : nullptr;
    bool InRun = false;
    for (Instruction &I : *BB) {
      if (endsRegion(I)) {
        if (std::exchange(InRun, false))
          Cuts.push_back(&I);
        Start = I.getNextNode();
      } else if (IsWritable.contains(&I) && !std::exchange(InRun, true)) {
        // A table is read at the start, by when its address has to be known.
        if (Instruction *Cut = IsWritable[&I] ? &I : Start)
          Cuts.push_back(Cut);
      }
    }
    // From the end, so that each instruction moves once.
    for (Instruction *Cut : reverse(Cuts))
      SplitBlock(BB, Cut, &DT, &LI);
  }
}

std::optional<RegionFinder::Shape>
RegionFinder::findShape(ArrayRef<BasicBlock *> Targets) {
  BasicBlock *Head = Targets.front();
  for (BasicBlock *BB : Targets)
    Head = DT.findNearestCommonDominator(Head, BB);

  // A loop is taken whole if a lookup follows it, or if its length tells when
  // to fill. Otherwise each iteration checks the tag, and so counts as a miss.
  Loop *Outer = nullptr;
  while (Loop *L = LI.getLoopFor(Head)) {
    BasicBlock *Above = DT.getNode(L->getHeader())->getIDom()->getBlock();
    bool HoldsAll = all_of(Targets, [=](auto *BB) { return L->contains(BB); });
    if (HoldsAll &&
        (Taken.contains(Above) || !isa<BranchInst>(Above->getTerminator()) ||
         !all_of(L->blocks(), [&](BasicBlock *BB) { return isClear(BB); }) ||
         (!M.ConstantTime &&
          !getBackedgeTakenCount(*L,
                                 FAM.getResult<ScalarEvolutionAnalysis>(F)))))
      break;
    Outer = HoldsAll ? L : nullptr;
    Head = Above;
  }

  std::optional<BlockSet> Blocks = getBlocksBetween(Head, Targets);
  if (!Blocks || Taken.contains(Head) || isBarrier(*Head->getTerminator(), M) ||
      !all_of(drop_begin(*Blocks), [&](BasicBlock *BB) {
        return DT.isReachableFromEntry(BB) && isClear(BB);
      }))
    return std::nullopt;
  return Shape{std::move(*Blocks), Outer};
}

bool RegionFinder::tablesExist(const ChipRegion &R) {
  BasicBlock *Head = R.Blocks.front();
  ExistingTables Existing(*R.getStart(), M, DT);
  auto ReadAtRunTime = make_filter_range(
      R.Lookups, [&](const Lookup &L) { return !hasConstantImage(L, M); });
  for (const Lookup &L : ReadAtRunTime)
    Existing.add(L, [&] {
      return isCertainToFollow(L.Load->getParent(), Head, R.Blocks);
    });
  return all_of(ReadAtRunTime,
                [&](const Lookup &L) { return Existing.covers(L); });
}

bool RegionFinder::tryRegion(const Shape &S, std::vector<Lookup> Lookups) {
  ChipRegion R{S.Blocks, std::move(Lookups), nullptr, {}};
  if (!tablesExist(R))
    return false;

  const BasicBlock *Top = S.Blocks.front();
  if (S.Outer && !M.ConstantTime) {
    const SCEV *BackedgeTakenCount = getBackedgeTakenCount(
        *S.Outer, FAM.getResult<ScalarEvolutionAnalysis>(F));
    if (!isa<SCEVConstant>(BackedgeTakenCount) &&
        S.Outer->getLoopPredecessor() == Top) {
      R.BackedgeTakenCount = BackedgeTakenCount;
      Top = S.Outer->getHeader();
    }
  }
  auto GetFrequency = [&](const BasicBlock *BB) {
    return getFrequency(BB, Top, F, FAM);
  };
  R.Plan = planChip({R.Lookups, /*IsWritten=*/false, GetFrequency, Images, M});
  if (M.ConstantTime && R.Plan.NumInMemory)
    return false;
  Taken.insert(S.Blocks.begin(), S.Blocks.end());
  Regions.push_back(std::move(R));
  return true;
}

/// \p Lookups are all those of one block.
void RegionFinder::addBlockInParts(ArrayRef<Lookup> Lookups) {
  BasicBlock *BB = Lookups.front().Load->getParent();
  Shape Alone;
  Alone.Blocks.insert(BB);
  if (tryRegion(Alone, Lookups.vec()) || Lookups.size() == 1)
    return;
  size_t Half = Lookups.size() / 2;
  SplitBlock(BB, Lookups[Half].Load, &DT, &LI);
  addBlockInParts(Lookups.take_front(Half));
  addBlockInParts(Lookups.drop_front(Half));
}

void RegionFinder::add(const Shape &S) {
  SmallVector<BasicBlock *> Own;
  for (BasicBlock *BB : S.Blocks)
    if (ByBlock.contains(BB))
      Own.push_back(BB);
  sort(Own,
       [&](auto *A, auto *B) { return ByBlock.find(A) < ByBlock.find(B); });
  std::vector<Lookup> Lookups;
  for (BasicBlock *BB : Own)
    append_range(Lookups, ByBlock[BB]);
  if (tryRegion(S, std::move(Lookups)))
    return;
  for (BasicBlock *BB : Own) {
    addBlockInParts(ByBlock[BB]);
    Taken.insert(BB);
  }
}

std::deque<ChipRegion> RegionFinder::run(ArrayRef<Lookup> Lookups) {
  for (const Lookup &L : Lookups)
    if (!L.From.isConstant())
      Writable.insert(L.From.Base);
  splitBlocks(Lookups);
  for (const Lookup &L : Lookups)
    ByBlock[L.Load->getParent()].push_back(L);

  SmallVector<BasicBlock *> All(make_first_range(ByBlock));
  for (ArrayRef<BasicBlock *> Rest = All; !Rest.empty();) {
    if (Taken.contains(Rest.front())) {
      Rest = Rest.drop_front();
      continue;
    }
    Shape Best;
    Best.Blocks.insert(Rest.front());
    for (unsigned N = 1; N <= std::min<size_t>(Rest.size(), MaxTargets); ++N) {
      std::optional<Shape> Larger = findShape(Rest.take_front(N));
      if (!Larger)
        break;
      Best = std::move(*Larger);
    }
    add(Best);
  }

  // So far they are in the order of their lookups, but a loop's exit may come
  // before its body.
  DenseMap<BasicBlock *, unsigned> Position;
  for (auto [N, BB] : enumerate(ReversePostOrderTraversal<Function *>(&F)))
    Position[BB] = N;
  sort(Regions, [&](const ChipRegion &A, const ChipRegion &B) {
    return Position[A.Blocks.front()] < Position[B.Blocks.front()];
  });
  return std::move(Regions);
}

std::deque<ChipRegion> xcrypt::findChipRegions(Function &F,
                                               FunctionAnalysisManager &FAM,
                                               ImageSet &Images) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  std::vector<Lookup> Lookups;
  std::optional<DataSources> Sources;
  if (M.ConstantTime)
    Sources.emplace(F);
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(F).Lookups)
    if ((hasConstantImage(L, M) &&
         !(M.ConstantTime && L.From.Stride > MaxChipStride)) ||
        (Sources && Sources->isData(L.Load->getPointerOperand()) &&
         !Sources->isData(L.From.Base) && !L.From.Row &&
         isPlainAccess(L.From, L.Index, *L.Load, M)))
      Lookups.push_back(L);
  if (Lookups.empty())
    return {};
  return RegionFinder(F, FAM, Images).run(Lookups);
}
