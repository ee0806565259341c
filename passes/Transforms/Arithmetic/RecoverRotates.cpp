//===- RecoverRotates.cpp - Rotates that the optimiser hid ----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rotates whose halves the bit flow cannot pair: those by a variable count,
// those of a word held in 64 bits whose upper half is left dirty, and
// those whose left half was folded into a multiplication.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-rotate"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

namespace {

/// A shift count that is Sign * Variable + Constant, modulo the width.
struct Count {
  Value *Variable;
  int Sign = 1;
  uint64_t Constant = 0;
  /// If nothing was masked away, the equation holds in the count's own type.
  bool IsExact = true;
};

} // namespace

static Count decompose(Value *V, unsigned Width) {
  constexpr unsigned MaxDepth = 6;
  Count N{V};
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    Value *X;
    const APInt *C;
    if (match(N.Variable, m_Add(m_Value(X), m_APInt(C)))) {
      N.Constant += N.Sign * C->getSExtValue();
    } else if (match(N.Variable, m_Sub(m_APInt(C), m_Value(X)))) {
      N.Constant += N.Sign * C->getSExtValue();
      N.Sign = -N.Sign;
    } else if (match(N.Variable, m_Xor(m_Value(X), m_APInt(C))) &&
               C->countr_one() >= Log2_32(Width)) {
      N = {X, -N.Sign, N.Constant - N.Sign, false};
    } else if (match(N.Variable, m_And(m_Value(X), m_APInt(C))) &&
               C->countr_one() >= Log2_32(Width)) {
      N.IsExact = false;
    } else if (match(N.Variable, m_ZExt(m_Value(X))) &&
               X->getType()->getIntegerBitWidth() >= 8 &&
               X->getType()->getIntegerBitWidth() <= 64) {
      // Exact modulo 256, which is enough for counts below the width.
    } else {
      break;
    }
    N.Variable = X;
  }
  return N;
}

/// (x << m) op (x >> n), where m + n is 0 modulo the width.
///
/// Legality: a count of the width or more is poison. So either m + n is the
/// width, and the halves are disjoint, or both are 0. Then `or` gives x, as the
/// rotate does; + and ^ do not, and need m + n to be exactly the width.
static Value *recoverVariableRotate(Instruction &I, const Machine &M,
                                    OptimizationRemarkEmitter &ORE) {
  Value *X, *Left, *Right;
  if (!isJoin(&I) ||
      !match(&I, m_c_BinOp(m_Shl(m_Value(X), m_Value(Left)),
                           m_LShr(m_Deferred(X), m_Value(Right)))) ||
      isa<Constant>(Left))
    return nullptr;
  unsigned Width = I.getType()->getIntegerBitWidth();
  Count L = decompose(Left, Width), R = decompose(Right, Width);
  uint64_t Sum = L.Constant + R.Constant;
  if (L.Variable != R.Variable || L.Sign == R.Sign || Sum % Width)
    return nullptr;

  if (I.getOpcode() != Instruction::Or &&
      !(L.IsExact && R.IsExact && Sum == Width)) {
    ORE.emit([&] {
      return remarkMissed(
          DEBUG_TYPE, "RotateNotSelected", &I, "rotate",
          {"its halves overlap when the count is 0", "join them with |"});
    });
    return nullptr;
  }

  Emitter B(&I, M);
  if (L.Sign > 0)
    return B.rotateLeft(X, Left);
  return B.CreateIntrinsic(Intrinsic::fshr, {I.getType()}, {X, X, Right});
}

/// (x << m) op (x >> n) on a word that is held in 64 bits, where m + n is 32.
///
/// Legality: the low word is the rotate's if no bit above x's word is shifted
/// down into it. The upper word differs, so nothing may need that.
static Value *recoverWordRotate(Instruction &I, Function &F,
                                FunctionAnalysisManager &FAM,
                                SmallPtrSetImpl<Instruction *> &Cleared) {
  Value *X, *Word, *Left, *Right;
  if (!I.getType()->isIntegerTy(64) || !isJoin(&I) ||
      !match(&I, m_c_BinOp(m_OneUse(m_Shl(m_Value(X), m_Value(Left))),
                           m_OneUse(m_LShr(m_Value(Word), m_Value(Right))))) ||
      (Word != X &&
       !match(Word, m_And(m_Specific(X), m_SpecificInt(0xffffffff)))))
    return nullptr;
  auto FitsIn = [&](Value *V, unsigned Bits) {
    return computeKnownBits(V, F.getDataLayout()).countMaxActiveBits() <= Bits;
  };

  const APInt *M, *N;
  Count L = decompose(Left, 32), R = decompose(Right, 32);
  uint64_t Sum = L.Constant + R.Constant;
  bool AddsUp =
      match(Left, m_APInt(M)) && match(Right, m_APInt(N))
          ? *M + *N == 32
          : L.Variable == R.Variable && L.Sign != R.Sign &&
                (L.IsExact && R.IsExact
                     ? Sum == 32
                     : Sum % 32 == 0 && I.getOpcode() == Instruction::Or &&
                           FitsIn(Left, 5) && FitsIn(Right, 5));
  if (!AddsUp || !FitsIn(Word, 32))
    return nullptr;
  auto &DB = FAM.getResult<DemandedBitsAnalysis>(F);
  if (!DB.getDemandedBits(&I).isIntN(32))
    return nullptr;

  dropAssumptionsOfUsers(&I, DB, Cleared);
  Emitter B(&I, FAM.getResult<MachineAnalysis>(F));
  Value *Low = B.CreateTrunc(X, B.getInt32Ty());
  return B.CreateSExt(B.rotateLeft(Low, B.CreateTrunc(Left, B.getInt32Ty())),
                      I.getType());
}

/// For p >> (width - n) with p = x * c, turns x * (c << n) back into p << n.
/// The passes that follow then see both halves.
static void unfoldShift(Instruction &RightHalf, const Machine &M,
                        Replacements &Changes, SmallPtrSetImpl<Value *> &Done) {
  constexpr unsigned MaxUsers = 16;
  Instruction *Product;
  Value *X;
  const APInt *Factor, *N;
  if (!match(&RightHalf, m_LShr(m_Instruction(Product), m_APInt(N))) ||
      !match(Product, m_Mul(m_Value(X), m_APInt(Factor))) || N->isZero() ||
      N->uge(N->getBitWidth()) || isa<Constant>(X) ||
      X->hasNUsesOrMore(MaxUsers))
    return;

  unsigned Left = N->getBitWidth() - N->getZExtValue();
  for (User *U : X->users()) {
    auto *Folded = cast<Instruction>(U);
    if (Folded == Product || Done.contains(Folded) || Done.contains(Product) ||
        Folded->getParent() != Product->getParent() ||
        !match(Folded, m_Mul(m_Specific(X), m_SpecificInt(Factor->shl(Left)))))
      continue;
    Done.insert({Folded, Product});
    // The product may now be used where the folded one did not overflow.
    Product->dropPoisonGeneratingFlags();
    if (precedes(Folded, Product))
      Product->moveBefore(Folded);
    Changes.add(Folded, Emitter(Folded, M).CreateShl(Product, Left));
    return;
  }
}

PreservedAnalyses RecoverRotatesPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasRotate)
    return PreservedAnalyses::all();
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);

  SmallVector<Instruction *> Candidates;
  for (Instruction &I : instructions(F))
    if (isa<BinaryOperator>(I) && M.isNative(I.getType()))
      Candidates.push_back(&I);

  Replacements Changes;
  SmallPtrSet<Value *, 8> Products;
  SmallPtrSet<Instruction *, 16> Cleared;
  for (Instruction *I : Candidates) {
    unfoldShift(*I, M, Changes, Products);
    Value *Rotate = recoverVariableRotate(*I, M, ORE);
    if (!Rotate && !(Rotate = recoverWordRotate(*I, F, FAM, Cleared)))
      continue;
    Changes.add(I, Rotate);
    ORE.emit([&] {
      return remarkSelected(DEBUG_TYPE, "RotateSelected", I, "rotate", "rol");
    });
  }
  return Changes.apply();
}
