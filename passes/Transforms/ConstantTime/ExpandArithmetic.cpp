//===- ExpandArithmetic.cpp - Arithmetic in fixed time --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code generator turns some arithmetic into a table, a division or a call
// of a routine with branches. In constant-time mode this pass first rewrites
//
//   cttz(x), ctlz(x)                as a population count
//   x / C, x % C, past a register   as a multiplication
//   x << n, past two registers      as a constant shift for each bit of n
//   c ? *p : *q                     so that it cannot become *(c ? p : q)
//
// and takes away the options under which the code generator prefers a branch or
// a call. It lowers the selects without a branch by itself.
//
// Legality: each is an identity wherever the original is not poison.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static Value *countOnes(Emitter &B, Value *V) {
  return B.CreateUnaryIntrinsic(Intrinsic::ctpop, V);
}

static Value *countTrailingZeros(Emitter &B, Value *X) {
  Value *Less = B.CreateSub(X, ConstantInt::get(X->getType(), 1));
  return countOnes(B, B.CreateAnd(B.CreateNot(X), Less));
}

static Value *countLeadingZeros(Emitter &B, Value *X) {
  for (unsigned By = 1; By < X->getType()->getIntegerBitWidth(); By *= 2)
    X = B.CreateOr(X, B.CreateLShr(X, By));
  return countOnes(B, B.CreateNot(X));
}

/// The low and the high half of \p X * \p Factor, from products of registers,
/// which never become a call.
static std::pair<Value *, Value *> multiply(Emitter &B, Value *X,
                                            const APInt &Factor) {
  unsigned XLen = B.XLenTy->getBitWidth(), Limbs = Factor.getBitWidth() / XLen;
  auto Widen = [&](Value *V) { return B.CreateZExt(V, B.getIntNTy(2 * XLen)); };
  Value *Zero = ConstantInt::get(B.XLenTy, 0);
  SmallVector<Value *, 8> Product(2 * Limbs, Zero);
  for (unsigned I = 0; I != Limbs; ++I) {
    Value *Limb = Widen(B.CreateTrunc(B.CreateLShr(X, I * XLen), B.XLenTy));
    Value *Carry = Zero;
    for (unsigned J = 0; J != Limbs; ++J) {
      Value *Sum = B.CreateAdd(
          B.CreateMul(Limb,
                      Widen(B.getInt(Factor.extractBits(XLen, J * XLen)))),
          B.CreateAdd(Widen(Product[I + J]), Widen(Carry)));
      Product[I + J] = B.CreateTrunc(Sum, B.XLenTy);
      Carry = B.CreateTrunc(B.CreateLShr(Sum, XLen), B.XLenTy);
    }
    Product[I + Limbs] = Carry;
  }

  auto Join = [&](unsigned First) {
    Value *Whole = Constant::getNullValue(X->getType());
    for (unsigned I = 0; I != Limbs; ++I)
      Whole = B.CreateOr(
          B.CreateShl(B.CreateZExt(Product[First + I], X->getType()), I * XLen),
          Whole);
    return Whole;
  };
  Value *Low = Join(0);
  return {Low, Join(Limbs)};
}

/// As TargetLowering::BuildUDIV does for the types that it takes.
static Value *divideUnsigned(Emitter &B, Value *X, const APInt &Divisor) {
  if (Divisor.isPowerOf2())
    return B.CreateLShr(X, Divisor.logBase2());
  auto Magic = UnsignedDivisionByConstantInfo::get(Divisor);
  Value *Q = multiply(B, B.CreateLShr(X, Magic.PreShift), Magic.Magic).second;
  if (Magic.IsAdd)
    Q = B.CreateAdd(B.CreateLShr(B.CreateSub(X, Q), 1), Q);
  return B.CreateLShr(Q, Magic.PostShift);
}

/// A signed operation is done on the magnitudes.
static Value *divide(Emitter &B, Instruction &I, APInt Divisor) {
  unsigned Opcode = I.getOpcode();
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool Negates = Opcode == Instruction::SDiv && Divisor.isNegative();
  unsigned Width = alignTo(Divisor.getBitWidth(), B.XLenTy->getBitWidth());
  Divisor = (IsSigned ? Divisor.abs() : Divisor).zext(Width);
  Value *X = B.CreateIntCast(B.CreateFreeze(I.getOperand(0)),
                             B.getIntNTy(Width), IsSigned);
  Value *Sign = IsSigned ? B.CreateAShr(X, Width - 1) : nullptr;
  auto ApplySign = [&](Value *V) {
    return Sign ? B.CreateSub(B.CreateXor(V, Sign), Sign) : V;
  };

  X = ApplySign(X);
  Value *Result = divideUnsigned(B, X, Divisor);
  if (Opcode == Instruction::URem || Opcode == Instruction::SRem)
    Result = B.CreateSub(X, multiply(B, Result, Divisor).first);
  Result = ApplySign(Result);
  return B.CreateTrunc(Negates ? B.CreateNeg(Result) : Result, I.getType());
}

/// \p Shift gives \p X moved by a constant. A select of each step would be
/// folded back into a shift by a variable.
static Value *shiftInSteps(Emitter &B, Value *X, Value *Amount,
                           function_ref<Value *(Value *, Value *)> Shift) {
  Type *Ty = X->getType();
  X = B.CreateFreeze(X);
  Amount = B.CreateTrunc(B.CreateFreeze(Amount), B.XLenTy);
  for (unsigned Bit = 0; 1u << Bit < Ty->getIntegerBitWidth(); ++Bit) {
    Value *Mask = B.CreateSExt(
        B.CreateNeg(B.CreateAnd(B.CreateLShr(Amount, Bit), 1)), Ty);
    Value *Change = B.CreateXor(X, Shift(X, ConstantInt::get(Ty, 1u << Bit)));
    X = B.CreateXor(X, B.CreateAnd(Change, Mask));
  }
  return X;
}

static Value *expand(Instruction &I, const Machine &M) {
  if (!I.getType()->isIntegerTy())
    return nullptr;
  Emitter B(&I, M);
  unsigned Width = I.getType()->getIntegerBitWidth();
  Value *X, *Y, *Amount;
  const APInt *Divisor;
  if (!M.HasCountZeros && match(&I, m_Intrinsic<Intrinsic::cttz>(m_Value(X))))
    return countTrailingZeros(B, B.CreateFreeze(X));
  if (!M.HasCountZeros && match(&I, m_Intrinsic<Intrinsic::ctlz>(m_Value(X))))
    return countLeadingZeros(B, B.CreateFreeze(X));
  if (I.isIntDivRem() && Width > M.XLen &&
      match(I.getOperand(1), m_APInt(Divisor)) && !Divisor->isZero())
    return divide(B, I, *Divisor);

  // The code generator would store these, and load them at an offset.
  if (Width <= 2 * M.XLen)
    return nullptr;
  if (I.isShift() && !isa<Constant>(I.getOperand(1)))
    return shiftInSteps(
        B, I.getOperand(0), I.getOperand(1), [&](Value *V, Value *By) {
          return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), V, By);
        });
  if ((match(&I, m_FShl(m_Value(X), m_Value(Y), m_Value(Amount))) ||
       match(&I, m_FShr(m_Value(X), m_Value(Y), m_Value(Amount)))) &&
      X == Y && !isa<Constant>(Amount) && isPowerOf2_32(Width))
    return shiftInSteps(B, X, Amount, [&](Value *V, Value *By) {
      return B.CreateIntrinsic(cast<CallInst>(I).getIntrinsicID(), I.getType(),
                               {V, V, By});
    });
  return nullptr;
}

static void preferStraightCode(Function &F) {
  // For size, it would divide, call a routine to shift, and outline code.
  if (F.hasMinSize()) {
    F.removeFnAttr(Attribute::MinSize);
    F.addFnAttr(Attribute::OptimizeForSize);
  }
  F.addFnAttr("nooutline");
  // These cores run a short branch as a select, if all goes well.
  if (Attribute Features = F.getFnAttribute("target-features");
      Features.isValid())
    F.addFnAttr("target-features",
                (Features.getValueAsString() +
                 ",-short-forward-branch-ialu,-conditional-cmv-fusion"
                 ",-predictable-select-expensive")
                    .str());
}

PreservedAnalyses ExpandArithmeticPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.ConstantTime)
    return PreservedAnalyses::all();
  preferStraightCode(F);

  Replacements Changes;
  for (Instruction &I : instructions(F)) {
    if (Value *V = expand(I, M))
      Changes.add(&I, V);
    else if (isa<SelectInst>(I) && isa<Instruction>(I.getOperand(1)) &&
             isa<Instruction>(I.getOperand(2)))
      I.setOperand(1, Emitter(&I, M).CreateFreeze(I.getOperand(1)));
  }
  Changes.apply();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
