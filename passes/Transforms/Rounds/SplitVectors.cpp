//===- SplitVectors.cpp - Undoing the vectorisers -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With vectors in -march, some steps of a round arrive vectorised and others do
// not. LLVM's scalarizer splits arithmetic, loads and stores; this adds what it
// leaves whole. Each replacement is the instruction's definition, lane by lane.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/Scalarizer.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// What \p I computes, without an operation on whole vectors. Null if it has
/// none, or one that is not known here.
static Value *splitLanes(Instruction &I) {
  if (!I.getNumOperands())
    return nullptr;
  IRBuilder<> B(&I);
  Value *Operand = I.getOperand(0), *Base;
  auto *From = dyn_cast<FixedVectorType>(Operand->getType());
  auto *To = dyn_cast<FixedVectorType>(I.getType());
  auto Build = [&](auto GetLane) {
    Value *Vector = PoisonValue::get(To);
    for (unsigned Lane : seq(To->getNumElements()))
      Vector = B.CreateInsertElement(Vector, GetLane(Lane), Lane);
    return Vector;
  };
  auto Join = [&](auto GetLane) {
    Value *Sum = GetLane(0);
    for (unsigned Lane : seq(1u, From->getNumElements()))
      Sum = B.CreateXor(Sum, GetLane(Lane));
    return Sum;
  };
  auto Extract = [&](unsigned Lane) {
    return B.CreateExtractElement(Operand, Lane);
  };

  uint64_t Stride;
  if (To && match(&I, m_MaskedGather(m_Value(), m_AllOnes(), m_Value())))
    return Build([&](unsigned Lane) {
      return B.CreateAlignedLoad(
          To->getElementType(), Extract(Lane),
          cast<CallInst>(I).getParamAlign(0).valueOrOne());
    });
  if (To && match(&I, m_Intrinsic<Intrinsic::experimental_vp_strided_load>(
                          m_Value(Base), m_ConstantInt(Stride), m_AllOnes(),
                          m_SpecificInt(To->getNumElements()))))
    return Build([&](unsigned Lane) {
      Type *StrideTy = I.getOperand(1)->getType();
      return B.CreateAlignedLoad(
          To->getElementType(),
          B.CreatePtrAdd(Base, B.CreateMul(I.getOperand(1),
                                           ConstantInt::get(StrideTy, Lane))),
          Align(1));
    });
  if (From && match(&I, m_Intrinsic<Intrinsic::vector_reduce_xor>()))
    return Join(Extract);
  if (!isa<BitCastInst>(I) || !I.getType()->isIntOrIntVectorTy() ||
      !Operand->getType()->isIntOrIntVectorTy() || !From == !To)
    return nullptr;
  if (From)
    return Join([&](unsigned Lane) {
      return B.CreateShl(B.CreateZExt(Extract(Lane), I.getType()),
                         Lane * From->getScalarSizeInBits());
    });
  return Build([&](unsigned Lane) {
    return B.CreateTrunc(
        B.CreateLShr(Operand, Lane * To->getScalarSizeInBits()),
        To->getElementType());
  });
}

void xcrypt::splitVectors(Function &F, FunctionAnalysisManager &FAM) {
  if (none_of(instructions(F), [](const Instruction &I) {
        return isa<FixedVectorType>(I.getType());
      }))
    return;
  auto Split = [&] {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (Value *Lanes = splitLanes(I)) {
        I.replaceAllUsesWith(Lanes);
        I.eraseFromParent();
      }
    FAM.invalidate(F, PreservedAnalyses::none());
  };
  Split();
  ScalarizerPass Scalarizer;
  Scalarizer.setScalarizeLoadStore(true);
  Scalarizer.run(F, FAM);
  // It leaves a cast between lanes of two sizes as one to or from an integer.
  Split();
  simplify(F, FAM);
}
