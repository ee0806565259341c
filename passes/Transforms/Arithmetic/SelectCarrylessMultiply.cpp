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

/// One integer product with holes is as good as a carry-less one.
static bool savesMultiplications(const CarrylessSum &Sum) {
  SmallVector<Value *, 4> Factors;
  int NumProducts = 0;
  for (const CarrylessProduct &P : Sum.Products) {
    Factors.append({P.A.V, P.B.V});
    NumProducts += P.B.V != nullptr;
  }
  return count_if(findDyingInstructions(Sum.Result, Factors),
                  [](Instruction *I) {
                    return I->getOpcode() == Instruction::Mul;
                  }) > NumProducts;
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
  for (const CarrylessMultiply &Found : findCarrylessMultiplies(F, FAM)) {
    if (Found.HasHoles && Found.Sums.empty()) {
      reportMissed(ORE, Found, "a carry may cross a hole",
                   "leave more zeros between the bits of each factor");
      continue;
    }
    if (Found.HasHoles && !savesMultiplications(Found.Sums[0]))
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
