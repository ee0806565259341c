//===- CarryKeys.cpp - A round key, a round early -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Between two rounds of a Feistel cipher, the key's xor is on the critical
// path:
//
//   x = l ^ lookups;   u = x ^ k;   ... T[u], and x again later
//
// The key is ready early, so it can join the first tree at no cost in time, and
// x can be recovered while u's lookups have the memory ports:
//
//   u = k ^ l ^ lookups;   x = u ^ k;
//
// This trades an instruction for a cycle, so it is for wide cores. Legality:
// the xors cancel. The key is frozen, so x is poison only where it was.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-carry-keys"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

ALWAYS_ENABLED_STATISTIC(NumKeysCarried,
                         "Round keys moved into the previous round");

/// How many lookups take their index from \p V.
static unsigned countLookups(const Value *V, const Machine &M) {
  unsigned Count = 0;
  for (const User *U : V->users())
    Count += isa<CastInst>(U) || match(U, m_And(m_Value(), m_Constant()))
                 ? countLookups(U, M)
                 : M.isSBox(*U);
  return Count;
}

PreservedAnalyses CarryKeysPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasSBox || M.IssueWidth < 4 || M.OptForSize)
    return PreservedAnalyses::all();

  SmallVector<std::tuple<Instruction *, Instruction *, LoadInst *>> Found;
  for (BasicBlock &BB : F) {
    for (Instruction &U : BB) {
      Instruction *X, *Key;
      // Recovering x takes a cycle, which u's lookups have to cover.
      if (match(&U, m_c_Xor(m_CombineAnd(m_Xor(m_Value(), m_Value()),
                                         m_Instruction(X)),
                            m_CombineAnd(m_OneUse(m_Load(m_Value())),
                                         m_Instruction(Key)))) &&
          X->getParent() == &BB && !X->hasOneUse() && !countLookups(X, M) &&
          countLookups(&U, M) >= 2 * M.Timings[Op::SBox].PerCycle &&
          canLoadEarlier(*cast<LoadInst>(Key), *X) &&
          FAM.getResult<DominatorTreeAnalysis>(F).dominates(
              getBaseAndOffset(*Key).first, X))
        Found.emplace_back(&U, X, cast<LoadInst>(Key));
    }
  }

  Replacements Changes;
  SmallPtrSet<Value *, 16> Done;
  for (auto [U, X, Key] : Found) {
    if (Done.contains(X) || Done.contains(U))
      continue;
    Done.insert({X, U});
    ++NumKeysCarried;
    auto [Base, Offset] = getBaseAndOffset(*Key);
    Emitter B(X, M);
    Value *Early = B.CreateFreeze(B.CreateAlignedLoad(
        Key->getType(), B.offset(Base, Offset), Key->getAlign()));
    Value *Keyed =
        B.CreateXor(B.CreateXor(X->getOperand(0), X->getOperand(1)), Early);
    Changes.add(U, Keyed);
    Changes.add(X, B.CreateXor(Keyed, Early));
  }
  return Changes.apply();
}
