//===- EmitChipPlan.cpp - Sums become table instructions ------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each sum is computed where its last xor was, by when all its words and other
// operands exist. The tables do not change in between: a region that writes
// them has only sums of one lookup.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

static Value *addTo(Emitter &B, Value *Sum, Value *V) {
  return Sum ? B.CreateXor(Sum, V) : V;
}

static Value *emitIndices(Emitter &B, const IndexRegister &R) {
  auto Shift = [&](IndexWord Word) {
    return Word.second ? B.CreateLShr(Word.first, Word.second) : Word.first;
  };
  auto EmitHalf = [&](IndexRegister::Half H) {
    return B.rotateLeft(B.CreateZExtOrTrunc(Shift(H.Word), B.getInt32Ty()),
                        8 * H.Left);
  };
  if (!R.High.Word.first)
    return R.Low.Left ? EmitHalf(R.Low) : Shift(R.Low.Word);
  if (!R.Low.Word.first)
    return B.CreateShl(B.toRegister(EmitHalf(R.High)), 32);
  Value *Low = B.CreateZExt(EmitHalf(R.Low), B.XLenTy);
  return B.CreateOr(B.CreateShl(B.CreateZExt(EmitHalf(R.High), B.XLenTy), 32),
                    Low);
}

/// The xor of everything that is not looked up on chip; null if there is none.
static Value *emitOthers(Emitter &B, const ChipTarget &Target) {
  Value *Sum = nullptr;
  for (Value *V : Target.Of->Others)
    Sum = addTo(B, Sum, V);
  for (const SumTerm *T : Target.InMemory)
    Sum = addTo(B, Sum, T->Result);
  return Sum ? B.toRegister(Sum) : nullptr;
}

static Value *adjust(Emitter &B, Value *Entry,
                     const ChipLayout::Derivation &D) {
  if (D.FromHigh)
    Entry = B.CreateLShr(Entry, 32);
  Entry = B.rotateLeft(B.CreateTrunc(Entry, B.getInt32Ty()), D.Left);
  return B.toRegister(D.Mask == ~0u ? Entry : B.CreateAnd(Entry, D.Mask));
}

static Value *emitSum(Emitter &B, const ChipTarget &Target) {
  Value *Sum = emitOthers(B, Target), *Lanes = nullptr;
  for (const ChipStep &Step : Target.Steps) {
    Value *Indices = emitIndices(B, Step.Indices);
    if (Step.ID == Intrinsic::xcrypt_ptlux) {
      Sum =
          B.call(Step.ID, {Indices, Sum ? Sum : ConstantInt::get(B.XLenTy, 0)},
                 Step.Imms);
      continue;
    }
    Value *Entry = B.call(Step.ID, {Indices}, Step.Imms);
    if (Step.IsFolded)
      Lanes = addTo(B, Lanes, Entry);
    else
      Sum = addTo(B, Sum, Step.Adjust ? adjust(B, Entry, *Step.Adjust) : Entry);
  }
  return Lanes ? B.CreateXor(addTo(B, Sum, Lanes), B.CreateLShr(Lanes, 32))
               : Sum;
}

void xcrypt::emitChipPlan(const ChipPlan &Plan, const Machine &M,
                          Replacements &Changes) {
  for (const ChipTarget &Target : Plan.Targets) {
    Instruction *Root = Target.Of->Root;
    Emitter B(Root, M);
    Changes.add(Root, B.CreateTrunc(emitSum(B, Target), Root->getType()));
  }
}
