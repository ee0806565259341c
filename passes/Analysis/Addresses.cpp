//===- Addresses.cpp - Addresses that differ by a constant ----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The constant is a term of a sum, or of a recurrence's start.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Addresses.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace llvm::xcrypt;

static int64_t getConstantTerm(const SCEV *S) {
  while (isa<SCEVAddRecExpr, SCEVAddExpr>(S))
    S = S->operands().front();
  const auto *C = dyn_cast<SCEVConstant>(S);
  // A small one leaves room to add sizes to it.
  return C && C->getAPInt().isSignedIntN(30) ? C->getAPInt().getSExtValue() : 0;
}

Address Address::of(Instruction &Access, ScalarEvolution &SE,
                    const LoopInfo &LI) {
  // After a loop, some uses of its pointer have been given the final value.
  const SCEV *S = SE.getSCEVAtScope(getLoadStorePointerOperand(&Access),
                                    LI.getLoopFor(Access.getParent()));
  int64_t Offset = getConstantTerm(S);
  return {SE.getAddExpr(S, SE.getConstant(SE.getEffectiveSCEVType(S->getType()),
                                          -Offset, /*isSigned=*/true)),
          Offset};
}
