//===- SelectCarrylessMultiply.cpp - clmul and clmulh ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces each proven carry-less product with Zbkc's instructions, and deletes
// the loop that computed it, which is known to end and to have no other effect.
//
// In a product with holes, Bilinear knows only the bits that no carry can reach
// for any input, and a value that depends on another bit is no product.
//
// The source ignores one factor where the other is zero, so a factor may be
// poison, and is frozen.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Transforms/Arithmetic/EmitProducts.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-clmul"

using namespace llvm;
using namespace llvm::xcrypt;

static bool hasHoles(const CarrylessMultiply &Found) { return Found.HasHoles; }

/// Such as a constant under a condition that is the parity of many bits.
static bool isUnrolledByConstants(const CarrylessMultiply &Found) {
  return !Found.Rolled && !Found.HasHoles && !Found.Sums.empty() &&
         none_of(Found.Sums[0].Products,
                 [](const CarrylessProduct &P) { return P.A.V && P.B.V; });
}

/// Whether what dies with the sums of one kind weighs more than \p Price for
/// each product. The parts of a result share their products, so all are weighed
/// together.
static bool pays(ArrayRef<CarrylessMultiply> All,
                 function_ref<bool(const CarrylessMultiply &)> IsOfKind,
                 function_ref<unsigned(const Instruction &)> Weigh,
                 unsigned Price) {
  SmallVector<Instruction *> Results;
  SmallVector<Value *> Factors;
  DenseSet<std::tuple<Value *, Value *, APInt>> Products;
  for (const CarrylessMultiply &Found : All) {
    if (Found.Sums.empty() || !IsOfKind(Found))
      continue;
    Results.push_back(Found.Where);
    for (const CarrylessProduct &P : Found.Sums[0].Products) {
      Factors.append({P.A.V, P.B.V});
      if (P.B.V)
        Products.insert({P.A.V, P.B.V, P.A.V ? APInt() : P.B.Mask});
    }
  }
  unsigned Saved = 0;
  for (Instruction *I : findDyingInstructions(Results, Factors))
    Saved += Weigh(*I);
  return Saved > Price * Products.size();
}

static void reportMissed(OptimizationRemarkEmitter &ORE,
                         const CarrylessMultiply &Found, StringRef Reason,
                         StringRef Advice) {
  ORE.emit([&] {
    return remarkMissed(DEBUG_TYPE, "CarrylessMultiplyNotSelected", Found.Where,
                        "carry-less multiplication", {Reason.str(), Advice});
  });
}

PreservedAnalyses
SelectCarrylessMultiplyPass::run(Function &F, FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled)
    return PreservedAnalyses::all();
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  if (!M.HasCarrylessMultiply && !ORE.allowExtraAnalysis(DEBUG_TYPE))
    return PreservedAnalyses::all();

  Replacements Changes;
  SmallVector<Loop *> Loops;
  std::vector<CarrylessMultiply> All = findCarrylessMultiplies(F, FAM);
  // One integer product with holes is as good as a carry-less one. A product by
  // a constant takes that constant, two halves, two masks and a shift.
  bool SelectsHoles = pays(
      All, hasHoles,
      [](const Instruction &I) { return I.getOpcode() == Instruction::Mul; },
      1);
  bool SelectsConstants = pays(
      All, isUnrolledByConstants,
      [&](const Instruction &I) { return M.getCost(I); }, 7);
  for (const CarrylessMultiply &Found : All) {
    if (Found.HasHoles && Found.Sums.empty()) {
      reportMissed(ORE, Found, "a carry may cross a hole",
                   "leave more zeros between the bits of each factor");
      continue;
    }
    if ((Found.HasHoles && !SelectsHoles) ||
        (isUnrolledByConstants(Found) && !SelectsConstants))
      continue;
    if (Found.Sums.empty()) {
      reportMissed(ORE, Found, "it is not provably a product over GF(2)",
                   "keep the reduction out of the loop that multiplies");
      continue;
    }
    if (!M.HasCarrylessMultiply) {
      reportMissed(ORE, Found, "the Zbkc extension is not enabled",
                   "add _zbkc to -march=");
      continue;
    }
    ORE.emit([&] {
      return remarkSelected(DEBUG_TYPE, "CarrylessMultiplySelected",
                            Found.Where, "carry-less multiplication", "clmul");
    });

    LLVM_DEBUG(dbgs() << "Carry-less product: " << *Found.Where << '\n');

    Loop *L = Found.Rolled;
    Emitter B(L ? &*L->getHeader()->getFirstInsertionPt() : Found.Where, M);
    B.SetCurrentDebugLocation(Found.Where->getDebugLoc());
    for (const CarrylessSum &Sum : Found.Sums) {
      Value *Result = Constant::getNullValue(Sum.Result->getType());
      for (const CarrylessProduct &P : Sum.Products)
        Result = B.CreateXor(emitProduct(B, P), Result);
      Changes.add(Sum.Result, Result);
    }
    if (L)
      Loops.push_back(L);
  }
  return applyAndDeleteLoops(Changes, Loops);
}
