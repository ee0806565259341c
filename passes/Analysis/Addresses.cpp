//===- Addresses.cpp - Addresses that differ by a constant ----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The constant may be inside sums, products by constants, the starts of
// recurrences and extensions.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Addresses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Splits \p S into a constant and the rest.
static std::pair<const SCEV *, APInt> peel(const SCEV *S, ScalarEvolution &SE,
                                           unsigned Levels = 6) {
  unsigned Width = SE.getTypeSizeInBits(S->getType());
  APInt Constant(Width, 0);
  if (const auto *C = dyn_cast<SCEVConstant>(S))
    return {SE.getZero(S->getType()), C->getAPInt()};
  if (!Levels--)
    return {S, Constant};

  if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(S)) {
    // Only what fits below the rest's lowest bit cannot carry out.
    auto [Rest, Narrow] = peel(S->operands()[0], SE, Levels);
    APInt Low = Narrow.getLoBits(
        std::min(SE.getMinTrailingZeros(Rest), Narrow.getBitWidth() - 1));
    Rest = SE.getAddExpr(Rest, SE.getConstant(Narrow - Low));
    return {isa<SCEVZeroExtendExpr>(S)
                ? SE.getZeroExtendExpr(Rest, S->getType())
                : SE.getSignExtendExpr(Rest, S->getType()),
            Low.zext(Width)};
  }
  if (!isa<SCEVAddExpr, SCEVAddRecExpr, SCEVMulExpr>(S))
    return {S, Constant};

  SmallVector<const SCEV *, 4> Operands(S->operands());
  auto PeelOperand = [&](const SCEV *&Operand) {
    auto [Rest, Own] = peel(Operand, SE, Levels);
    Operand = Rest;
    Constant += Own;
  };
  if (const auto *Walk = dyn_cast<SCEVAddRecExpr>(S)) {
    PeelOperand(Operands[0]);
    return {SE.getAddRecExpr(Operands, Walk->getLoop(), SCEV::FlagAnyWrap),
            Constant};
  }
  if (isa<SCEVAddExpr>(S)) {
    for_each(Operands, PeelOperand);
    return {SE.getAddExpr(Operands), Constant};
  }
  const auto *Scale = dyn_cast<SCEVConstant>(Operands[0]);
  if (!Scale || Operands.size() != 2)
    return {S, Constant};
  PeelOperand(Operands[1]);
  return {SE.getMulExpr(Operands), Constant * Scale->getAPInt()};
}

Address Address::of(Instruction &Access, ScalarEvolution &SE,
                    const LoopInfo &LI) {
  // After a loop, some uses of its pointer have been given the final value.
  const SCEV *S = SE.getSCEVAtScope(getLoadStorePointerOperand(&Access),
                                    LI.getLoopFor(Access.getParent()));
  auto [Base, Offset] = peel(S, SE);
  // A small offset leaves room to add sizes to it.
  if (!Offset.isSignedIntN(30))
    return {S, 0};
  return {Base, Offset.getSExtValue()};
}
