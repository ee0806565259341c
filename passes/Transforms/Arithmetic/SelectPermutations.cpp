//===- SelectPermutations.cpp - Cheaper ways to move bits -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Recomputes values that only move bits about: shift-and-mask trees, xor-swap
// networks, unrolled bit loops, and rotates that LLVM did not see, such as
//
//   (x << 1 | x >> 31 & 1) & 0xffffffff      on a 64-bit x
//
// The outputs of a network share its instructions, none of which dies unless
// all the outputs are replaced. So the gathers from the same sources are first
// weighed together, and what is left is then weighed value by value.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Arithmetic/GatherRecipes.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cmath>
#include <deque>

#define DEBUG_TYPE "xcrypt-permute"

using namespace llvm;
using namespace llvm::xcrypt;

/// Anything shorter is not worth a remark when it is left alone.
static constexpr unsigned MinCostToReport = 12;

namespace {

struct Output {
  Instruction *I;
  BitGather Bits;
};

using Network = SmallVector<Output, 2>;

class Selector {
public:
  Selector(Function &F, FunctionAnalysisManager &FAM)
      : F(F), M(FAM.getResult<MachineAnalysis>(F)),
        LI(FAM.getResult<LoopAnalysis>(F)),
        ORE(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)) {}

  PreservedAnalyses run();

private:
  struct Estimate {
    unsigned Cost = 0, Latency = 0;
  };
  /// A wide core gains about as much from a cycle less as from an instruction.
  unsigned getScore(unsigned Cost, unsigned Latency) const {
    return Cost + (M.waitsForResults() && !M.OptForSize ? Latency : 0);
  }

  void selectNetworks(BasicBlock &BB, BitFlow &Flows);
  void selectValues(BasicBlock &BB, BitFlow &Flows);
  Estimate estimateOriginal(ArrayRef<Output> Outputs, bool InLoop) const;
  bool replace(ArrayRef<Output> Outputs, BitFlow &Flows, bool ReportMiss);
  void reportBudget(Instruction &I);

  Function &F;
  const Machine &M;
  const LoopInfo &LI;
  OptimizationRemarkEmitter &ORE;
  Replacements Changes;
  /// In the current block. A mask is built once, however many networks use it.
  DenseMap<const ConstantInt *, unsigned> ConstantUses;
};

} // namespace

/// What would die in the outputs' own block.
Selector::Estimate Selector::estimateOriginal(ArrayRef<Output> Outputs,
                                              bool InLoop) const {
  SmallVector<Instruction *, 2> Roots;
  for (const Output &Out : Outputs)
    Roots.push_back(Out.I);

  Estimate Total;
  SmallDenseMap<Value *, unsigned, 16> ToOutput;
  double ForConstants = 0;
  for (Instruction *I : findDyingInstructions(Roots, Outputs[0].Bits.Sources)) {
    if (I->getParent() != Roots[0]->getParent())
      continue;
    Total.Cost += M.getCost(*I);
    unsigned Path = ToOutput.lookup(I) + M.getLatency(*I);
    Total.Latency = std::max(Total.Latency, Path);
    for (Value *Operand : I->operands()) {
      ToOutput[Operand] = std::max(ToOutput.lookup(Operand), Path);
      auto *C = dyn_cast<ConstantInt>(Operand);
      if (C && !InLoop && C->getBitWidth() <= 64)
        ForConstants += double(M.getConstantCost(C->getSExtValue())) /
                        std::max(ConstantUses.lookup(C), 1u);
    }
  }
  Total.Cost += std::lround(ForConstants);
  return Total;
}

bool Selector::replace(ArrayRef<Output> Outputs, BitFlow &Flows,
                       bool ReportMiss) {
  bool InLoop = LI.getLoopFor(Outputs[0].I->getParent()) && !M.OptForSize;
  Estimate Old = estimateOriginal(Outputs, InLoop), New;
  if (Old.Cost < 2)
    return false;

  SmallVector<GatherRecipe, 2> Chosen;
  unsigned Shared = 0;
  for (const Output &Out : Outputs) {
    SmallVector<GatherRecipe, 4> Recipes =
        findRecipes(Out.Bits, M, Flows, InLoop);
    if (Recipes.empty())
      break;
    GatherRecipe &Best = *min_element(Recipes, [&](auto &A, auto &B) {
      return getScore(A.Cost + A.SharedCost, A.Latency) <
             getScore(B.Cost + B.SharedCost, B.Latency);
    });
    New.Cost += Best.Cost;
    New.Latency = std::max(New.Latency, Best.Latency);
    Shared = std::max(Shared, Best.SharedCost);
    Chosen.push_back(std::move(Best));
  }
  New.Cost += Shared;

  if (Chosen.size() != Outputs.size() ||
      getScore(New.Cost, New.Latency) >= getScore(Old.Cost, Old.Latency) ||
      New.Cost == Old.Cost ||
      // What dies may all have been compressed instructions.
      (M.OptForSize && 2 * New.Cost > Old.Cost)) {
    if (ReportMiss && Old.Cost >= MinCostToReport &&
        any_of(Outputs, [](const Output &Out) { return Out.Bits.Depth > 4; }))
      ORE.emit([&] {
        return remarkMissed(
            DEBUG_TYPE, "PermutationNotSelected", Outputs[0].I,
            "bit permutation",
            M.HasXBox ? Refusal{"xbox, with its maps loaded, would not beat "
                                "the original",
                                "it takes three instructions for each byte of "
                                "the result (nibble on RV32)"}
                      : Refusal{"the xbox extension is not enabled",
                                "add xbox to -mcrypto-ext="});
      });
    return false;
  }

  for (auto [Out, Recipe] : zip_equal(Outputs, Chosen)) {
    Emitter B(Out.I, M);
    Changes.add(Out.I, Recipe.Emit(B));
    OptimizationRemark Remark =
        remarkSelected(DEBUG_TYPE, "PermutationSelected", Out.I, Recipe.Idiom,
                       Recipe.Instruction);
    ORE.emit(Remark);
  }
  return true;
}

void Selector::reportBudget(Instruction &I) {
  ORE.emit([&] {
    return remarkMissed(DEBUG_TYPE, "BitFlowBudget", &I, "bit permutation",
                        {"the analysis stops after " +
                             std::to_string(BitFlow::MaxSteps) + " operations",
                         "move bits in groups, not one by one"},
                        "followed only in part");
  });
}

void Selector::selectNetworks(BasicBlock &BB, BitFlow &Flows) {
  MapVector<std::pair<Value *, Value *>, Network> Networks;
  // The instructions on the way from some output to its sources.
  DenseMap<const Value *, const BitGather *> Inside;
  std::deque<BitGather> Gathers;

  for (Instruction &I : reverse(BB)) {
    if (!isa<BinaryOperator, CastInst, IntrinsicInst>(I) || I.use_empty())
      continue;
    const BitGather *Enclosing = nullptr;
    if (all_of(I.users(), [&](const User *U) {
          Enclosing = Inside.lookup(U);
          return Enclosing && !is_contained(Enclosing->Sources, &I);
        })) {
      Inside[&I] = Enclosing;
      continue;
    }

    std::optional<BitGather> G;
    if (!Flows.forEachGather(&I, /*MaxSources=*/2,
                             [&](const BitGather &Deeper) { G = Deeper; }))
      reportBudget(I);
    if (!G || !G->Depth)
      continue;
    // An extension is the same bits again; its operand is the output.
    if (isa<ZExtInst, SExtInst>(I))
      continue;
    Inside[&I] = &Gathers.emplace_back(*G);
    Networks[std::minmax(G->Sources.front(), G->Sources.back())].push_back(
        {&I, *G});
  }

  for (const Network &Outputs : make_second_range(Networks))
    replace(Outputs, Flows, /*ReportMiss=*/true);
}

void Selector::selectValues(BasicBlock &BB, BitFlow &Flows) {
  for (Instruction &I : BB) {
    // The inner joins of a tree are only part of what it computes.
    if (!isJoin(&I) || I.use_empty() ||
        (I.hasOneUse() && isJoin(I.user_back()) &&
         cast<Instruction>(I.user_back())->getOpcode() == I.getOpcode()))
      continue;
    SmallVector<BitGather, 4> Ways;
    Flows.forEachGather(&I, /*MaxSources=*/1, [&](const BitGather &G) {
      if (G.Depth)
        Ways.push_back(G);
    });
    if (!Ways.empty() && !replace({{&I, Ways.back()}}, Flows, false) &&
        Ways.size() > 1)
      replace({{&I, Ways.front()}}, Flows, false);
  }
}

PreservedAnalyses Selector::run() {
  PreservedAnalyses PA = PreservedAnalyses::all();
  for (auto Select : {&Selector::selectNetworks, &Selector::selectValues}) {
    BitFlow Flows(F);
    for (BasicBlock &BB : F) {
      ConstantUses.shrink_and_clear();
      for (Instruction &I : BB)
        for (Value *Operand : I.operand_values())
          if (auto *C = dyn_cast<ConstantInt>(Operand))
            ++ConstantUses[C];
      (this->*Select)(BB, Flows);
    }
    PA.intersect(Changes.apply());
  }
  return PA;
}

PreservedAnalyses SelectPermutationsPass::run(Function &F,
                                              FunctionAnalysisManager &FAM) {
  if (!FAM.getResult<MachineAnalysis>(F).Enabled)
    return PreservedAnalyses::all();
  return Selector(F, FAM).run();
}
