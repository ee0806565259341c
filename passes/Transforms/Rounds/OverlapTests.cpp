//===- OverlapTests.cpp - Run-time tests that bytes are apart -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A test is one unsigned comparison of a difference, so it holds even where an
// address wraps around.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/OverlapTests.h"
#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Analysis/LoopRanges.h"
#include "XCrypt/Transforms/Rounds/Stretch.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#define DEBUG_TYPE "xcrypt-normalize"

using namespace llvm;
using namespace llvm::xcrypt;

OverlapTester::OverlapTester(const BlockSet &Blocks, Function &F,
                             FunctionAnalysisManager &FAM)
    : Blocks(Blocks), F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)),
      SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
      DT(FAM.getResult<DominatorTreeAnalysis>(F)) {}

/// The first place in the stretch, on every way to \p Latest, at which \p
/// Needed are known. Null if they are not known even there.
Instruction *OverlapTester::findEarliest(ArrayRef<const SCEV *> Needed,
                                         Instruction *Latest) {
  Instruction *At = &Blocks.front()->front();
  auto Follow = [&](Instruction *Place) {
    if (DT.dominates(At, Place))
      At = Place;
  };
  for (const SCEV *Part : Needed) {
    if (!isAvailableAt(Part, Latest, SE, DT))
      return nullptr;
    SCEVExprContains(Part, [&](const SCEV *Leaf) {
      if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(Leaf))
        Follow(&*Walk->getLoop()->getHeader()->getFirstNonPHIIt());
      else if (const auto *Unknown = dyn_cast<SCEVUnknown>(Leaf))
        if (auto *I = dyn_cast<Instruction>(Unknown->getValue());
            I && Blocks.contains(I->getParent()))
          Follow(&**I->getInsertionPointAfterDef());
      return false;
    });
  }
  return At;
}

/// One test serves a whole loop if its range is known beforehand.
OverlapTester::Test OverlapTester::getTest(LoadInst &Load,
                                           const Span &Written) {
  int64_t Size = F.getDataLayout().getTypeStoreSize(Load.getType());
  Type *Int = IntegerType::get(F.getContext(), M.XLen);
  auto Plus = [&](const SCEV *Pointer, int64_t N) {
    return SE.getAddExpr(Pointer, SE.getConstant(Int, N, /*isSigned=*/true));
  };
  const SCEV *Base = SE.getPtrToIntExpr(SE.getSCEV(Written.Base), Int);
  auto Compare = [&](const AddressRange &R, Instruction *Latest) {
    Test T{SE.getMinusSCEV(SE.getPtrToIntExpr(R.Begin, Int),
                           Plus(Base, Written.End - 1)),
           SE.getMinusSCEV(SE.getPtrToIntExpr(R.End, Int),
                           Plus(Base, Written.Begin + 1)),
           nullptr, R.Limits};
    SmallVector<const SCEV *, 4> Needed{T.Low, T.High};
    append_range(Needed, make_first_range(R.Limits));
    T.Before = findEarliest(Needed, Latest);
    return T;
  };

  Value *Pointer = Load.getPointerOperand();
  Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Load.getParent());
  SmallVector<AddressRange, 1> Ranges;
  // In constant-time mode a branch must not depend on a loop's length.
  if (L && Blocks.contains(L->getHeader()) && L->getLoopPreheader() &&
      (!M.ConstantTime || SE.getSmallConstantTripCount(L)) &&
      LoopRanges(*L, F, FAM).addRange(Load, Ranges)) {
    // The last trip does not get past the exit, and a buffer may lie just where
    // it would have read.
    AddressRange &R = Ranges.front();
    const auto *Walk = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Pointer));
    if (Walk && Walk->getLoop() == L && L->getExitingBlock() &&
        DT.properlyDominates(L->getExitingBlock(), Load.getParent())) {
      const SCEV *Step = Walk->getStepRecurrence(SE);
      const SCEV *&Far = SE.isKnownNegative(Step) ? R.Begin : R.End;
      Far = SE.getMinusSCEV(Far, Step);
    }
    if (Test T = Compare(R, L->getLoopPreheader()->getTerminator()); T.Before)
      return T;
  }
  auto [Rest, Offset] = Address::of(Load, SE, FAM.getResult<LoopAnalysis>(F));
  const SCEV *Address = Plus(Rest, Offset);
  if (Test T = Compare({Address, Plus(Address, Size)}, &Load); T.Before)
    return T;
  Address = SE.getUnknown(Pointer);
  Base = SE.getPtrToIntExpr(SE.getUnknown(Written.Base), Int);
  return Compare({Address, Plus(Address, Size)}, &Load);
}

/// Makes \p Into cover \p Other as well, if that leaves no gap between them.
bool OverlapTester::merge(Test &Into, const Test &Other) {
  auto Difference = [&](const SCEV *A,
                        const SCEV *B) -> std::optional<int64_t> {
    const auto *C = dyn_cast<SCEVConstant>(SE.getMinusSCEV(A, B));
    if (C && C->getAPInt().isSignedIntN(16))
      return C->getAPInt().getSExtValue();
    return std::nullopt;
  };
  if (Into.Before != Other.Before)
    return false;
  std::optional<int64_t> Lower = Difference(Other.Low, Into.Low),
                         Higher = Difference(Other.High, Into.High);
  if (!Lower || !Higher || Difference(Other.Low, Into.High).value_or(0) > 1 ||
      Difference(Into.Low, Other.High).value_or(0) > 1)
    return false;
  Into.Low = *Lower < 0 ? Other.Low : Into.Low;
  Into.High = *Higher > 0 ? Other.High : Into.High;
  Into.Limits.insert(Other.Limits.begin(), Other.Limits.end());
  return true;
}

void OverlapTester::add(Test T) {
  // Only the latest few are tried, so that time stays linear.
  constexpr size_t Window = 32;
  for (size_t N = Tests.size(), Last = N - std::min(N, Window); N-- != Last;)
    if (merge(T, Tests[N]))
      Tests.erase(Tests.begin() + N);
  Tests.push_back(std::move(T));
}

void OverlapTester::add(const Span &A, const Span &B) {
  Type *Int = IntegerType::get(F.getContext(), M.XLen);
  const SCEV *Distance =
      SE.getMinusSCEV(SE.getPtrToIntExpr(SE.getUnknown(A.Base), Int),
                      SE.getPtrToIntExpr(SE.getUnknown(B.Base), Int));
  auto Plus = [&](int64_t N) {
    return SE.getAddExpr(Distance, SE.getConstant(Int, N, /*isSigned=*/true));
  };
  add({Plus(A.Begin - B.End + 1), Plus(A.End - 1 - B.Begin),
       &Blocks.front()->front()});
}

void OverlapTester::add(LoadInst &Load, const Span &Written) {
  add(getTest(Load, Written));
}

void OverlapTester::emit(BasicBlock *Other) {
  SmallVector<std::pair<Value *, Instruction *>, 4> Branches;
  SCEVExpander Expander(SE, "overlap",
                        /*PreserveLCSSA=*/false);
  for (const Test &T : Tests) {
    LLVM_DEBUG(dbgs() << "Testing " << *T.Low << " to " << *T.High << '\n');
    IRBuilder<> B(T.Before);
    auto Expand = [&](const SCEV *V) {
      return Expander.expandCodeFor(V, V->getType(), T.Before);
    };
    Value *High = Expand(T.High);
    Value *IsApart =
        B.CreateICmpUGT(High, Expand(SE.getMinusSCEV(T.High, T.Low)));
    for (auto [BackedgeTakenCount, Most] : T.Limits)
      IsApart = B.CreateAnd(
          IsApart, B.CreateICmpULE(
                       Expand(BackedgeTakenCount),
                       ConstantInt::get(BackedgeTakenCount->getType(), Most)));
    // The range of a load that will not run may be poison.
    Branches.emplace_back(B.CreateFreeze(IsApart), T.Before);
  }
  Expander.clear();
  for (auto [IsApart, Before] : Branches)
    branchUnless(IsApart, Before, Other,
                 MDBuilder(F.getContext()).createLikelyBranchWeights());
}
