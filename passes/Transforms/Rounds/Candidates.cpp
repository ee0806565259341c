//===- Candidates.cpp - The best recipe for a function's rounds -----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Whole states go first, and then single columns among the lookups that are
// left, such as a key schedule's.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Candidates.h"
#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "XCrypt/Transforms/Rounds/Outputs.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/ScratchCopy.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-rounds"

using namespace llvm;
using namespace llvm::xcrypt;

using Lowerings = SmallVector<std::unique_ptr<Lowering>, 3>;

/// Every family of instructions. Of two that cost the same, the first is used.
static Lowerings getLowerings(const Machine &M) {
  Lowerings All;
  All.push_back(createScalarLowering(M, /*StateBytes=*/16));
  All.push_back(createVectorLowering(M));
  All.push_back(createScalarLowering(M, /*StateBytes=*/4));
  return All;
}

SmallVector<Box, 3> xcrypt::getBoxes(const Machine &M) {
  SmallVector<Box, 3> Boxes;
  // Spares other targets the computing of the tables.
  if (!M.HasZkne && !M.HasZknd && !M.HasZksed && !M.HasZvkned)
    return Boxes;
  for (const std::unique_ptr<Lowering> &Target : getLowerings(M))
    for (const Step *S : Target->getSteps())
      if (!is_contained(Boxes, S->Through))
        Boxes.push_back(S->Through);
  return Boxes;
}

namespace {

struct Candidate {
  const Lowering *Target;
  const Layout *Places;
  std::vector<OutputState> States;
};

class Selector {
public:
  Selector(Function &F, FunctionAnalysisManager &FAM,
           const SmallPtrSetImpl<const Value *> &Ignored)
      : F(F), FAM(FAM), Ignored(Ignored),
        Targets(getLowerings(FAM.getResult<MachineAnalysis>(F))) {}

  void run(unsigned StateBytes);

  Selection Result;

private:
  void choose(ArrayRef<Candidate> Candidates, const Cone &C, XorSums &Sums);
  void reach(Selection::ProgressTy Progress) {
    Result.Progress = std::max(Result.Progress, Progress);
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  const SmallPtrSetImpl<const Value *> &Ignored;
  Lowerings Targets;
};

} // namespace

void Selector::choose(ArrayRef<Candidate> Candidates, const Cone &C,
                      XorSums &Sums) {
  CycleEstimator Estimator(F, FAM);
  double Least = Estimator.estimate();
  LLVM_DEBUG(dbgs() << "As it is: " << Least << " cycles\n");
  auto Try = [&](const Candidate &Each, bool MayKeep) {
    Recipe R(F, FAM);
    Planner P(R, *Each.Target, Each.Places, C, Sums);
    planOutputs(Each.States, P, R, C, Sums, F, FAM);
    if (P.getUsage().empty())
      return false;
    reach(Selection::NoGain);
    bool IsRight = !MayKeep || R.check(Sums);
    assert(IsRight && "a recipe differs from its round");
    if (!IsRight || !R.apply())
      return false;
    double Cycles = Estimator.estimate(R.getDropped());
    LLVM_DEBUG(dbgs() << "With "
                      << Each.Target->getMnemonic(*P.getUsage().front().first)
                      << ": " << Cycles << " cycles\n");
    if (Cycles >= Least)
      return false;
    if (!MayKeep) {
      Least = Cycles;
      return true;
    }
    R.keep();
    Result.Remaining *= Cycles / Least;
    reach(Selection::Selected);
    for (const auto &[S, Use] : P.getUsage())
      Result.Choices.push_back({Each.Target->getMnemonic(*S), Use.Location});
    return true;
  };

  const Candidate *Best = Candidates.size() == 1 ? Candidates.data() : nullptr;
  if (!Best) {
    double Unchanged = Least;
    for (const Candidate &Each : Candidates)
      if (Try(Each, /*MayKeep=*/false))
        Best = &Each;
    Least = Unchanged;
  }
  if (Best && Try(*Best, /*MayKeep=*/true)) {
    FAM.invalidate(F, PreservedAnalyses::none());
    assertWellFormed(F);
  }
}

void Selector::run(unsigned StateBytes) {
  SmallVector<const Lowering *, 2> Own;
  std::set<Box> Boxes;
  for (const std::unique_ptr<Lowering> &Target : Targets)
    if (Target->getStateBytes() == StateBytes && !Target->getSteps().empty()) {
      Own.push_back(Target.get());
      for (const Step *S : Target->getSteps())
        Boxes.insert(S->Through);
    }
  if (Own.empty())
    return;

  XorSums Sums(F);
  DenseMap<const Entries *, bool> Images;
  auto IsWanted = [&](const XorSums::Source &Term) {
    auto [It, IsNew] = Images.try_emplace(Term.Table);
    if (IsNew)
      It->second =
          any_of(Boxes, [&](Box B) { return isImageOf(B, *Term.Table); });
    return It->second && !Ignored.contains(Term.V);
  };
  bool IsWide = StateBytes == Round::MaxBytes;
  Cone C(F, Sums, FAM, IsWanted,
         IsWide ? Cone::Carried::Outside : Cone::Carried::Inside);
  if (C.indices().empty())
    return;
  reach(Selection::NoStep);

  std::optional<Rounds> R;
  std::deque<Layout> Layouts;
  std::vector<Candidate> Candidates;
  if (IsWide) {
    R.emplace(C, Sums);
    LLVM_DEBUG(R->print(dbgs()));
  }
  for (unsigned Index : C.indices()) {
    const XorSum &Bits = Sums.getIndex(Index).Bits;
    Result.HasChain |= !C.getInside(Bits).isConstant();
  }
  for (const Lowering *Target : Own) {
    if (!R) {
      for (bool IsReversed : {false, true})
        Candidates.push_back(
            {Target, nullptr, getOutputColumns(C, IsReversed)});
      continue;
    }
    for (Layout &Places : Layout::derive(*R, Target->getSteps())) {
      Layouts.push_back(std::move(Places));
      Candidates.push_back(
          {Target, &Layouts.back(), getOutputStates(Layouts.back())});
    }
  }
  choose(Candidates, C, Sums);
}

Selection xcrypt::lowerRounds(Function &F, FunctionAnalysisManager &FAM,
                              const SmallPtrSetImpl<const Value *> &Ignored) {
  Selector S(F, FAM, Ignored);
  S.run(Round::MaxBytes);
  S.run(4);
  return S.Result;
}

double xcrypt::estimateWithTables(Function &F, FunctionAnalysisManager &FAM) {
  double InMemory = CycleEstimator(F, FAM).estimate();
  const Machine M = FAM.getResult<MachineAnalysis>(F);
  if (!M.HasPTLU)
    return InMemory;

  // A call also compares the tag, and marks the tables as in use.
  constexpr double EntryCycles = 4;
  ScratchCopy Scratch(F, FAM);
  Function &Copy = Scratch.get();
  std::vector<Lookup> Lookups;
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(Copy).Lookups)
    if (hasConstantImage(L, M))
      Lookups.push_back(L);
  if (Lookups.empty())
    return InMemory;
  CycleEstimator Estimator(Copy, FAM);
  ImageSet Images;
  auto GetFrequency = [&](const BasicBlock *BB) {
    return Estimator.getFrequency(BB);
  };
  Replacements Changes;
  emitChipPlan(
      planChip({Lookups, /*IsWritten=*/false, GetFrequency, Images, M}),
      [](BasicBlock *) { return true; }, M, Changes);
  Changes.apply();
  return std::min(InMemory, Estimator.estimate() + EntryCycles);
}
