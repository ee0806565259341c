//===- EmitProducts.cpp - Code for what Bilinear proved -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A carry-less product of any width is the xor of those of its factors' limbs.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Arithmetic/EmitProducts.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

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
  if (!F.V)
    return B.getInt(F.Mask);
  return B.CreateAnd(isa<ConstantInt>(F.V) ? F.V : B.CreateFreeze(F.V), F.Mask);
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

static Value *emitHalf(Emitter &B, Value *X, Value *Y, bool IsHigh) {
  auto *CX = dyn_cast<ConstantInt>(X), *CY = dyn_cast<ConstantInt>(Y);
  if (!CX || !CY)
    return B.call(IsHigh ? Intrinsic::riscv_clmulh : Intrinsic::riscv_clmul,
                  {X, Y});
  unsigned XLen = CX->getBitWidth();
  APInt Product(2 * XLen, 0);
  for (uint64_t Rest = CY->getZExtValue(); Rest; Rest &= Rest - 1)
    Product ^= CX->getValue().zext(2 * XLen) << countr_zero(Rest);
  return B.getInt(Product.extractBits(XLen, IsHigh ? XLen : 0));
}

/// The code generator drops the halves that nothing needs.
Value *xcrypt::emitProduct(Emitter &B, const CarrylessProduct &P) {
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
      if (auto *C = dyn_cast<ConstantInt>(X.V);
          C && C->getValue().isPowerOf2()) {
        Add(Y.V, X.Position + Y.Position + C->getValue().logBase2());
        continue;
      }
      Add(emitHalf(B, X.V, Y.V, /*IsHigh=*/false), X.Position + Y.Position);
      if (X.Bits + Y.Bits - 1 > XLen)
        Add(emitHalf(B, X.V, Y.V, /*IsHigh=*/true),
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

PreservedAnalyses xcrypt::applyAndDeleteLoops(Replacements &Changes,
                                              ArrayRef<Loop *> Loops) {
  PreservedAnalyses Preserved = Changes.apply();
  if (Loops.empty())
    return Preserved;
  Function &F = *Loops[0]->getHeader()->getParent();
  SmallVector<std::array<BasicBlock *, 3>> Edges;
  for (Loop *L : Loops)
    Edges.push_back({L->getHeader(), L->getExitingBlock(), L->getExitBlock()});
  for (auto [Header, Exiting, Exit] : Edges)
    bypass(Header, Exiting, Exit);
  EliminateUnreachableBlocks(F);
  for (auto [Header, Exiting, Exit] : Edges)
    SimplifyInstructionsInBlock(Header);
  for (BasicBlock &BB : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&BB);
  return PreservedAnalyses::none();
}
