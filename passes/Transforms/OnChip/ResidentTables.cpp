//===- ResidentTables.cpp - Constant tables that stay on chip -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A library's block function sees one block per call, and a fill costs many
// blocks. So constant tables stay on chip between calls, under a tag:
//
//   misses = ptlchk(tag);
//   if (misses > 0 && (misses or trips have cost as much as a fill)) fill, tag;
//   if the tables are there, the region with on-chip lookups; else as it was.
//
// AlwaysResident.h has what happens in constant-time mode.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/OnChip/AlwaysResident.h"
#include "XCrypt/Transforms/OnChip/ChipRegions.h"
#include "XCrypt/Transforms/OnChip/ChipRemarks.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Instructions that a check which hits should save at least. One that misses
/// costs about half as many.
static constexpr double MinSaving = 16;
static constexpr double MinGainPerTrip = 2;

namespace {

struct Resident {
  const ChipPlan *Plan;
  VersionedRegion Body;
  /// So many misses, or trips, cost as much as a fill.
  uint64_t FillThreshold = 0;
  /// For a loop: whether it is worth a check, and worth a fill by itself.
  Value *IsWorthCheck = nullptr, *IsWorthFill = nullptr;
  /// Set if the tables have to be kept even though they may not be owned.
  std::optional<SmallVector<TagOperands, 2>> TagsToKeep = std::nullopt;
};

} // namespace

static void enterOrFallBack(Resident &R, const ChipState &State) {
  R.Body.version([&](BasicBlock *Other) {
    Instruction *Enter = R.Body.Guard->getTerminator();
    if (R.IsWorthCheck)
      branchUnless(R.IsWorthCheck, Enter, Other);
    State.emitCheckOrFill(Enter, R.FillThreshold, R.IsWorthFill, Other);
  });
}

/// The tags that the program may have left on the tables by \p At.
static SmallVector<TagOperands, 2>
findLikelyTags(const TableUse &Use, Instruction *At, const DominatorTree &DT) {
  // Each costs a check; a function rarely names more than one.
  constexpr unsigned MaxTags = 4;
  SmallVector<TagOperands, 2> Tags;
  for (CallBase *Call : Use.getTaggingCalls()) {
    TagOperands Tag{Call->getArgOperand(0), Call->getArgOperand(1)};
    // A tag that is not yet in use may still be poison.
    auto IsKnown = [&](Value *V) {
      return isa<ConstantInt>(V) || DT.dominates(Call, At);
    };
    if (all_of(Tag, IsKnown) && !is_contained(Tags, Tag))
      Tags.push_back(Tag);
    if (Tags.size() == MaxTags)
      break;
  }
  return Tags;
}

/// Decides whether \p Found pays and, if so, gives it a guard block.
static std::optional<Resident> prepare(ChipRegion &Found,
                                       std::optional<StringRef> ReasonToKeep,
                                       const ImageSet &Images, Function &F,
                                       FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  Resident R{&Found.Plan, {}};
  double Gain = Found.Plan.Gain,
         MinGain = MinSaving / std::min(M.IssueWidth, 4u);
  if (!M.ConstantTime && ReasonToKeep) {
    reportNotOnChip(ORE, Found.Lookups.front(), *ReasonToKeep,
                    TableUse::Advice);
    return std::nullopt;
  }
  if (!M.ConstantTime &&
      Gain < (Found.BackedgeTakenCount ? MinGainPerTrip : MinGain)) {
    reportNotOnChip(
        ORE, Found.Lookups.front(),
        "it would save too little to pay for a tag check",
        "the gain is largest for many lookups joined by xor, with no "
        "call between them");
    return std::nullopt;
  }
  if (M.ConstantTime) {
    reportOnChip(ORE, Found.Plan, "always");
  } else {
    R.FillThreshold =
        ChipState(Found.Plan.Layout, Images, M).getFillCost() / Gain + 1;
    reportOnChip(ORE, Found.Plan,
                 "once it has been used " + Twine(R.FillThreshold) +
                     " times running");
  }

  BasicBlock *Head = R.Body.Guard = Found.Blocks.front();
  R.Body.Blocks.insert(SplitBlock(Head, Found.getStart(),
                                  &FAM.getResult<DominatorTreeAnalysis>(F),
                                  &FAM.getResult<LoopAnalysis>(F)));
  R.Body.Blocks.insert(std::next(Found.Blocks.begin()), Found.Blocks.end());
  if (Found.BackedgeTakenCount) {
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    Instruction *At = Head->getTerminator();
    if (Gain < MinGain)
      R.IsWorthCheck =
          emitIsLong(Found.BackedgeTakenCount, MinGain / Gain + 1, At, SE);
    R.IsWorthFill =
        emitIsLong(Found.BackedgeTakenCount, R.FillThreshold, At, SE);
  }
  return R;
}

PreservedAnalyses ResidentTablesPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasPTLU || (M.OptForSize && !M.ConstantTime) ||
      F.hasFnAttribute(OffChipAttribute))
    return PreservedAnalyses::all();

  if (auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
      !M.ConstantTime && ORE.enabled())
    reportUnknownTables(ORE, FAM.getResult<LookupAnalysis>(F).Lookups);
  ImageSet Images;
  size_t NumBlocks = F.size();
  std::deque<ChipRegion> Regions = findChipRegions(F, FAM, Images);
  TableUse Use(F);
  auto ReasonsToKeep = map_to_vector(Regions, [&](const ChipRegion &Found) {
    return Use.getReasonToKeep(*Found.getStart());
  });
  SmallVector<Resident, 0> Residents;
  for (auto [Found, Reason] : zip_equal(Regions, ReasonsToKeep)) {
    std::optional<Resident> R = prepare(Found, Reason, Images, F, FAM);
    if (!R)
      continue;
    if (Reason)
      R->TagsToKeep = findLikelyTags(Use, R->Body.Guard->getTerminator(),
                                     FAM.getResult<DominatorTreeAnalysis>(F));
    Residents.push_back(std::move(*R));
  }
  if (F.size() == NumBlocks)
    return PreservedAnalyses::all();

  // Later regions first: versioning an earlier one then sees all uses of its
  // values. Nothing is deleted while a plan may still name it.
  Replacements Changes;
  StackStorage Stack(getChipSize(M), Align(M.XLen / 8), M);
  for (Resident &R : reverse(Residents)) {
    ChipState State(R.Plan->Layout, Images, M);
    if (M.ConstantTime)
      keepAlwaysResident(R.Body, State, Stack, R.TagsToKeep, M);
    else
      enterOrFallBack(R, State);
    emitChipPlan(*R.Plan, M, Changes);
  }
  Changes.apply();

  // Undo the splits that served no region.
  for (BasicBlock &BB : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&BB);
  assertWellFormed(F);
  return PreservedAnalyses::none();
}
