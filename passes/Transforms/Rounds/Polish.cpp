//===- Polish.cpp - Peepholes around selected rounds ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A lowering sees only its own step, and not what uses it:
//
//   ptlux(w, 0) ^ y  =>  ptlux(w, y)
//
// Legality: the instruction xors its second operand into its result, bit by
// bit, so the bits that a truncation drops do not matter. The read stays where
// it is.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// The code generator would keep the mask of a low word in a register, and then
/// miss that `pack` needs none.
static void exposePacks(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Pair;
        I.getType()->isIntegerTy(64) &&
        match(&I, m_OneUse(m_And(m_Value(Pair), m_SpecificInt(UINT32_MAX)))) &&
        match(I.user_back(),
              m_c_Or(m_Specific(&I), m_Shl(m_Value(), m_SpecificInt(32))))) {
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(
          B.CreateZExt(B.CreateTrunc(Pair, B.getInt32Ty()), I.getType()));
      I.eraseFromParent();
    }
}

static void foldXor(Instruction &Read, const DominatorTree &DT) {
  if (!match(&Read, m_OneUse(m_Intrinsic<Intrinsic::xcrypt_ptlux>(m_Value(),
                                                                  m_Zero()))))
    return;
  Instruction *Result = &Read;
  if (match(Read.user_back(), m_OneUse(m_Trunc(m_Value()))))
    Result = Read.user_back();
  Instruction *Xor = Result->user_back();
  Value *Other;
  if (!match(Xor, m_c_Xor(m_Specific(Result), m_Value(Other))) ||
      Xor->getType()->getIntegerBitWidth() < 32 || isa<Constant>(Other) ||
      Xor->getParent() != Read.getParent() || !DT.dominates(Other, &Read))
    return;
  Read.setOperand(1, IRBuilder<>(&Read).CreateSExt(Other, Read.getType()));
  Result->dropPoisonGeneratingAnnotations();
  Xor->replaceAllUsesWith(Result);
  Xor->eraseFromParent();
}

void xcrypt::polishTableReads(Function &F, FunctionAnalysisManager &FAM) {
  exposePacks(F);
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (Instruction &I : instructions(F))
    foldXor(I, DT);
  FAM.invalidate(F, PreservedAnalyses::none());
}
