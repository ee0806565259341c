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
// The lookups may also be a cx.ptlux, whose operand l then has the last key but
// one in it already. That and k make one value, which HoistKeys computes once.
//
// This trades an instruction for a cycle, so it is for wide cores. Legality:
// the xors cancel. The key is frozen, so x is poison only where it was.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-carry-keys"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// How many lookups take their index from \p V.
static unsigned countLookups(const Value *V, const Machine &M) {
  unsigned Count = 0;
  for (const User *U : V->users())
    Count += isa<CastInst>(U) || match(U, m_And(m_Value(), m_Constant()))
                 ? countLookups(U, M)
                 : M.isSBox(*U);
  return Count;
}

static void report(Instruction *At, FunctionAnalysisManager &FAM) {
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(*At->getFunction())
      .emit([&] {
        return remarkRewritten(DEBUG_TYPE, "KeyCarried", At, "key",
                               "added a round early");
      });
}

static void carryIntoXors(Function &F, FunctionAnalysisManager &FAM,
                          Replacements &Changes) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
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

  SmallPtrSet<Value *, 16> Done;
  for (auto [U, X, Key] : Found) {
    if (Done.contains(X) || Done.contains(U))
      continue;
    Done.insert({X, U});
    report(U, FAM);
    auto [Base, Offset] = getBaseAndOffset(*Key);
    Emitter B(X, M);
    Value *Early = B.CreateFreeze(B.CreateAlignedLoad(
        Key->getType(), B.offset(Base, Offset), Key->getAlign()));
    Value *Keyed =
        B.CreateXor(B.CreateXor(X->getOperand(0), X->getOperand(1)), Early);
    Changes.add(U, Keyed);
    Changes.add(X, B.CreateXor(Keyed, Early));
  }
}

/// Whether \p V is made of a few loads, and so need not wait for a round.
static bool isKey(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<LoadInst>(I))
    return true;
  return Depth != MaxDepth &&
         (isa<BinaryOperator, CastInst>(I) ||
          match(I, m_FShl(m_Value(), m_Value(), m_Value()))) &&
         all_of(I->operand_values(), [=](const Value *Operand) {
           return isKey(Operand, Depth + 1);
         });
}

static bool isIndex(const Value *V) {
  return any_of(V->users(), [=](const User *U) {
    return match(U, m_Intrinsic<Intrinsic::xcrypt_ptlux>(m_Specific(V)));
  });
}

static void carryIntoReads(BasicBlock &BB, FunctionAnalysisManager &FAM,
                           Replacements &Changes) {
  const Machine &M = FAM.getResult<MachineAnalysis>(*BB.getParent());
  SmallVector<std::tuple<Instruction *, Instruction *, Value *>> Found;
  for (Instruction &U : BB) {
    Instruction *X;
    Value *Key;
    // The read moves down to the xor, past no other user and no effect.
    if (match(&U, m_c_Xor(m_CombineAnd(m_Intrinsic<Intrinsic::xcrypt_ptlux>(),
                                       m_Instruction(X)),
                          m_Value(Key))) &&
        X->getParent() == &BB && X->hasNUsesOrMore(2) && isIndex(&U) &&
        !isIndex(X) && isKey(Key) &&
        all_of(X->users(),
               [&](const User *Other) {
                 const auto *I = cast<Instruction>(Other);
                 return I->getParent() != &BB || isa<PHINode>(I) ||
                        !I->comesBefore(&U);
               }) &&
        std::none_of(
            X->getIterator(), U.getIterator(),
            [](const Instruction &I) { return I.mayHaveSideEffects(); }))
      Found.emplace_back(&U, X, Key);
  }

  // For each old read, the new one and the key that is in it.
  DenseMap<Value *, std::pair<Value *, Value *>> Keyed;
  for (auto [U, X, Key] : Found) {
    report(U, FAM);
    Emitter B(U, M);
    Value *Sum = X->getOperand(1), *Early = B.CreateFreeze(Key), *Both = Early;
    if (auto [Earlier, Held] = Keyed.lookup(Sum); Earlier) {
      Sum = Earlier;
      Both = B.CreateXor(Held, Early);
    }
    Instruction *New = X->clone();
    New->setOperand(1, B.CreateXor(Sum, Both));
    B.Insert(New);
    Keyed[X] = {New, Early};
    Changes.add(U, New);
    Changes.add(X, B.CreateXor(New, Early));
  }
}

PreservedAnalyses CarryKeysPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || M.IssueWidth < 4 || M.OptForSize)
    return PreservedAnalyses::all();
  Replacements Changes;
  if (M.HasSBox)
    carryIntoXors(F, FAM, Changes);
  if (M.HasPTLUX)
    for (BasicBlock &BB : F)
      carryIntoReads(BB, FAM, Changes);
  return Changes.apply();
}
