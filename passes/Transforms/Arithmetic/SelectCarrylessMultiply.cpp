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
// The source ignores one factor where the other is zero, so a factor may be
// poison, and is frozen.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-clmul"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

/// A register's worth of a factor.
struct Limb {
  Value *V;
  unsigned Position, Bits;
};

} // namespace

static Value *emitFactor(Emitter &B, const CarrylessProduct::Factor &F) {
  return F.V ? B.CreateAnd(B.CreateFreeze(F.V), F.Mask) : B.getInt(F.Mask);
}

static SmallVector<Limb, 2> emitLimbs(Emitter &B,
                                      const CarrylessProduct::Factor &F) {
  unsigned XLen = B.XLenTy->getBitWidth();
  Value *Whole = emitFactor(B, F);
  SmallVector<Limb, 2> Limbs;
  for (unsigned Low = 0; Low < F.Mask.getActiveBits(); Low += XLen)
    if (unsigned Bits = F.Mask.lshr(Low).zextOrTrunc(XLen).getActiveBits())
      Limbs.push_back(
          {B.CreateZExtOrTrunc(B.CreateLShr(Whole, Low), B.XLenTy), Low, Bits});
  return Limbs;
}

/// The code generator drops the halves that nothing needs.
static Value *emitProduct(Emitter &B, const CarrylessProduct &P) {
  unsigned Width = P.Mask.getBitWidth(), XLen = B.XLenTy->getBitWidth();
  Value *Sum = B.getIntN(Width, 0);
  auto Add = [&](Value *Part, int Position) {
    int Left = Position - P.Shift;
    if (Left >= int(Width) ||
        -Left >= int(Part->getType()->getIntegerBitWidth()))
      return;
    Part = B.CreateZExtOrTrunc(B.CreateLShr(Part, std::max(-Left, 0)),
                               Sum->getType());
    Sum = B.CreateXor(B.CreateShl(Part, std::max(Left, 0)), Sum);
  };

  if (!P.B.V) {
    Add(emitFactor(B, P.A), 0);
    return B.CreateAnd(Sum, P.Mask);
  }
  SmallVector<Limb, 2> Multipliers = emitLimbs(B, P.B);
  for (const Limb &X : emitLimbs(B, P.A)) {
    for (const Limb &Y : Multipliers) {
      Add(B.call(Intrinsic::riscv_clmul, {X.V, Y.V}), X.Position + Y.Position);
      if (X.Bits + Y.Bits - 1 > XLen)
        Add(B.call(Intrinsic::riscv_clmulh, {X.V, Y.V}),
            X.Position + Y.Position + XLen);
    }
  }
  return B.CreateAnd(Sum, P.Mask);
}

/// Sends control from the header, where the results now are, to the exit.
static void bypass(BasicBlock *Header, BasicBlock *Exiting, BasicBlock *Exit) {
  if (Header != Exiting)
    for (PHINode &Phi : Exit->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Exiting), Header);
  for (BasicBlock *To : successors(Header))
    if (To != Exit)
      To->removePredecessor(Header, /*KeepOneInputPHIs=*/true);
  ReplaceInstWithInst(Header->getTerminator(), BranchInst::Create(Exit));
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
  SmallVector<std::array<BasicBlock *, 3>> Loops;
  for (const CarrylessMultiply &Found : findCarrylessMultiplies(F, FAM)) {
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
      Loops.push_back(
          {L->getHeader(), L->getExitingBlock(), L->getExitBlock()});
  }

  PreservedAnalyses Preserved = Changes.apply();
  if (Loops.empty())
    return Preserved;
  for (auto [Header, Exiting, Exit] : Loops)
    bypass(Header, Exiting, Exit);
  EliminateUnreachableBlocks(F);
  for (auto [Header, Exiting, Exit] : Loops)
    SimplifyInstructionsInBlock(Header);
  for (BasicBlock &BB : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&BB);
  return PreservedAnalyses::none();
}
