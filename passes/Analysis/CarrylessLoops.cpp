//===- CarrylessLoops.cpp - Loops that compute products -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop is run symbolically, trip by trip, until it must end.
//
// It may end early, once some bits of its inputs are zero. The result at each
// such exit has to equal the final one with those bits zero.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessForms.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxTrips = Bilinear::MaxWidth + 1;
static constexpr unsigned MaxLoopSize = 256, MaxDepth = 8;

namespace {

/// Runs one loop.
class LoopProver {
public:
  /// With \p SeesProducts, conditional shifts before the loop count as its own,
  /// as a peeled trip should; without, they are inputs.
  LoopProver(Loop &L, const LoopInfo &LI, const DominatorTree &DT,
             Forms &Values, bool SeesProducts,
             LoadEvaluator EvaluateLoad = nullptr)
      : L(L), LI(LI), DT(DT), Blocks(&L), SeesProducts(SeesProducts),
        Values(Values), EvaluateLoad(EvaluateLoad) {
    Blocks.perform(&LI);
  }

  /// Whether the loop ends. Its results then have their forms.
  bool run();
  bool mayEndEarly() const { return !EarlyExits.empty(); }
  ArrayRef<Instruction *> getResults() const { return Results; }

  std::optional<CarrylessMultiply> findProducts();

private:
  enum class Step { Repeat, Leave, Fail };

  const Bilinear *get(Value *V, unsigned Depth = 0);
  std::optional<Bilinear> evaluate(Instruction &I, unsigned Depth = 0) {
    auto Get = [&](Value *V) { return get(V, Depth); };
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && L.contains(Load))
      return EvaluateLoad(*Load, Get);
    return Bilinear::evaluate(I, Get);
  }
  std::optional<Bilinear> follow(PHINode &Phi, BasicBlock *From, BasicBlock *To,
                                 unsigned Depth);
  std::optional<Bilinear> arrive(PHINode &Phi, BasicBlock *From,
                                 unsigned Depth);
  Step testExit(BranchInst &Branch);
  Step runTrip(BasicBlock *From);

  Loop &L;
  const LoopInfo &LI;
  const DominatorTree &DT;
  LoopBlocksRPO Blocks;
  bool SeesProducts;
  Forms &Values;
  LoadEvaluator EvaluateLoad;
  SmallVector<Instruction *, 2> Results;

  struct EarlyExit {
    Bilinear Zero;
    Instruction *Result;
    Bilinear Form;
  };
  std::vector<EarlyExit> EarlyExits;
};

} // namespace

/// Null for a value of the loop that has no form in this trip.
const Bilinear *LoopProver::get(Value *V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (I && (L.contains(I) || Values.lookup(I)))
    return Values.lookup(I);
  // An earlier loop may be deleted, and then only its results keep their
  // values.
  const Loop *Home = I ? LI.getLoopFor(I->getParent()) : nullptr;
  if (I && Depth != MaxDepth && (!Home || Home->contains(&L)))
    if (std::optional<Bilinear> Form = evaluate(*I, Depth + 1))
      if (Forms::isPlain(*Form) || (SeesProducts && Form->getNumConditional()))
        Values.set(I, std::move(*Form));
  return Values.get(V);
}

/// The value that \p Phi gets if control takes the edge.
std::optional<Bilinear> LoopProver::follow(PHINode &Phi, BasicBlock *From,
                                           BasicBlock *To, unsigned Depth) {
  if (To == Phi.getParent()) {
    const Bilinear *Form = get(Phi.getIncomingValueForBlock(From));
    return Form ? std::optional(*Form) : std::nullopt;
  }
  if (To == L.getHeader() || !L.contains(To) || Depth == MaxDepth)
    return std::nullopt;
  return arrive(Phi, To, Depth + 1);
}

/// The value that \p Phi gets if control reaches the end of \p From.
std::optional<Bilinear> LoopProver::arrive(PHINode &Phi, BasicBlock *From,
                                           unsigned Depth) {
  auto *Branch = cast<BranchInst>(From->getTerminator());
  auto Take = [&](unsigned Successor) {
    return follow(Phi, From, Branch->getSuccessor(Successor), Depth);
  };
  if (Branch->isUnconditional())
    return Take(0);
  const Bilinear *Condition = get(Branch->getCondition());
  if (!Condition)
    return std::nullopt;
  if (std::optional<APInt> Constant = Condition->getConstant())
    return Take(Constant->isZero());
  std::optional<Bilinear> IfTrue = Take(0), IfFalse = Take(1);
  return IfTrue && IfFalse ? Bilinear::select(*Condition, *IfTrue, *IfFalse)
                           : std::nullopt;
}

LoopProver::Step LoopProver::testExit(BranchInst &Branch) {
  if (!all_of(Results, [&](Instruction *I) { return Values.lookup(I); }))
    return Step::Fail;
  bool LeavesIfTrue = !L.contains(Branch.getSuccessor(0));
  if (const Bilinear *Condition = get(Branch.getCondition()))
    if (std::optional<APInt> Constant = Condition->getConstant())
      return Constant->isOne() == LeavesIfTrue ? Step::Leave : Step::Repeat;

  auto *Compare = dyn_cast<ICmpInst>(Branch.getCondition());
  const Bilinear *Left = Compare ? get(Compare->getOperand(0)) : nullptr;
  const Bilinear *Right = Compare ? get(Compare->getOperand(1)) : nullptr;
  std::optional<ZeroTest> Test =
      Left && Right ? asZeroTest(Compare->getPredicate(), *Left, *Right)
                    : std::nullopt;
  if (!Test || Test->HoldsIfZero != LeavesIfTrue ||
      !Test->Bits.assumingZero(Test->Bits))
    return Step::Fail;
  for (Instruction *I : Results)
    EarlyExits.push_back({Test->Bits, I, *Values.lookup(I)});
  return Step::Repeat;
}

/// Evaluates every block, taken or not; phis choose among their values.
LoopProver::Step LoopProver::runTrip(BasicBlock *From) {
  SmallVector<std::pair<PHINode *, Bilinear>, 4> Carried;
  for (PHINode &Phi : L.getHeader()->phis()) {
    const Bilinear *Form = get(Phi.getIncomingValueForBlock(From));
    if (!Form || Form->terms().size() > Forms::MaxTerms)
      return Step::Fail;
    Carried.emplace_back(&Phi, *Form);
  }
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      Values.forget(&I);
  for (auto &[Phi, Form] : Carried)
    Values.set(Phi, std::move(Form));

  for (BasicBlock *BB : Blocks) {
    for (Instruction &I : *BB) {
      auto *Phi = dyn_cast<PHINode>(&I);
      if (Phi && BB == L.getHeader())
        continue;
      std::optional<Bilinear> Form =
          Phi ? arrive(*Phi, DT.getNode(BB)->getIDom()->getBlock(), 0)
              : evaluate(I);
      if (Form && Form->terms().size() <= Forms::MaxTerms)
        Values.set(&I, std::move(*Form));
    }
    if (L.isLoopExiting(BB))
      if (Step S = testExit(*cast<BranchInst>(BB->getTerminator()));
          S != Step::Repeat)
        return S;
  }
  return Step::Repeat;
}

bool LoopProver::run() {
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      if (any_of(I.users(),
                 [&](User *U) { return !L.contains(cast<Instruction>(U)); }))
        Results.push_back(&I);

  Step S = runTrip(L.getLoopPredecessor());
  for (unsigned Trips = 1; S == Step::Repeat && Trips != MaxTrips; ++Trips)
    S = runTrip(L.getLoopLatch());
  return S == Step::Leave;
}

std::optional<CarrylessMultiply> LoopProver::findProducts() {
  if (!run())
    return std::nullopt;
  Instruction **Product = find_if(Results, [&](Instruction *I) {
    return Values.lookup(I)->getNumConditional() >= Forms::MinShifts;
  });
  if (Product == Results.end())
    return std::nullopt;

  CarrylessMultiply Found{*Product, &L, {}};
  for (const EarlyExit &E : EarlyExits)
    if (!(E.Form.assumingZero(E.Zero) ==
          Values.lookup(E.Result)->assumingZero(E.Zero)))
      return Found;
  SmallVector<CarrylessSum, 2> Sums;
  for (Instruction *I : Results) {
    std::optional<CarrylessSum> Sum = Values.matchSum(I, *Values.lookup(I));
    if (!Sum)
      return Found;
    Sums.push_back(std::move(*Sum));
  }
  Found.Sums = std::move(Sums);
  return Found;
}

/// Whether \p L is small, only computes, and tests for its end once a trip.
static bool canRun(Loop &L, const LoopInfo &LI, const DominatorTree &DT,
                   bool MayLoad) {
  BasicBlock *Exiting = L.getExitingBlock(), *Latch = L.getLoopLatch();
  if (!L.isInnermost() || !Exiting || !Latch || !L.getLoopPredecessor() ||
      !DT.dominates(Exiting, Latch))
    return false;
  unsigned Size = 0;
  for (BasicBlock *BB : L.blocks())
    if ((Size += BB->sizeWithoutDebug()) > MaxLoopSize ||
        !isa<BranchInst>(BB->getTerminator()) || BB->hasAddressTaken() ||
        any_of(*BB, [=](Instruction &I) {
          return I.mayHaveSideEffects() ||
                 (I.mayReadFromMemory() && !(MayLoad && isa<LoadInst>(I)));
        }))
      return false;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  return !containsIrreducibleCFG<BasicBlock *>(Blocks, LI);
}

std::optional<CarrylessMultiply>
xcrypt::findCarrylessLoop(Loop &L, const LoopInfo &LI,
                          const DominatorTree &DT) {
  if (!canRun(L, LI, DT, /*MayLoad=*/false))
    return std::nullopt;
  auto Find = [&](bool SeesProducts) {
    Forms Values;
    return LoopProver(L, LI, DT, Values, SeesProducts).findProducts();
  };
  std::optional<CarrylessMultiply> Product = Find(/*SeesProducts=*/true);
  return Product && !Product->Sums.empty() ? Product
                                           : Find(/*SeesProducts=*/false);
}

std::optional<SmallVector<Instruction *, 2>>
xcrypt::runLoop(Loop &L, const LoopInfo &LI, const DominatorTree &DT,
                Forms &Values, LoadEvaluator EvaluateLoad) {
  if (!canRun(L, LI, DT, /*MayLoad=*/bool(EvaluateLoad)))
    return std::nullopt;
  LoopProver Prover(L, LI, DT, Values, /*SeesProducts=*/false, EvaluateLoad);
  if (!Prover.run() || Prover.mayEndEarly())
    return std::nullopt;
  return SmallVector<Instruction *, 2>(Prover.getResults());
}
