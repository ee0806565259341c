//===- SplitXors.cpp - Xors of pairs of words on RV32 ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A bit-interleaved permutation keeps two words in a 64-bit variable, and
// rotates each. The code generator splits the xors that follow, but too late
// for RebuildXorTrees to see a rotate in them:
//
//   v ^ join(ror(hi, 5), ror(lo, 5))   =>   join(v.hi ^ ror(hi, 5), ...)
//
// Legality: xor works on each bit alone. If either word is poison, so is the
// pair.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-rotate"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// The low word and the high one.
using Words = std::array<Value *, 2>;

static std::optional<Words> matchRotatedPair(Value *V, const Machine &M) {
  Words Pair;
  auto IsRotate = [&](Value *Word) {
    return isa<Instruction>(Word) &&
           M.classify(*cast<Instruction>(Word)) == Op::Rotate;
  };
  if (match(V, m_c_Or(m_ZExt(m_Value(Pair[0])),
                      m_Shl(m_ZExt(m_Value(Pair[1])), m_SpecificInt(32)))) &&
      all_of(Pair,
             [](Value *Word) { return Word->getType()->isIntegerTy(32); }) &&
      any_of(Pair, IsRotate))
    return Pair;
  return std::nullopt;
}

PreservedAnalyses SplitXorsPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasRotateXor || M.XLen != 32)
    return PreservedAnalyses::all();

  DenseMap<Value *, Words> Split;
  auto Find = [&](Value *V) {
    return Split.contains(V) ? Split[V] : matchRotatedPair(V, M);
  };
  Replacements Changes;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      if (I.getOpcode() != Instruction::Xor || !I.getType()->isIntegerTy(64) ||
          none_of(I.operand_values(),
                  [&](Value *V) { return Find(V).has_value(); }))
        continue;
      Emitter B(&I, M);
      auto Get = [&](Value *V) {
        std::optional<Words> Known = Find(V);
        return Known ? *Known
                     : Words{B.CreateTrunc(V, B.XLenTy),
                             B.CreateTrunc(B.CreateLShr(V, 32), B.XLenTy)};
      };
      Words L = Get(I.getOperand(0)), R = Get(I.getOperand(1));
      Words Sum{B.CreateXor(L[0], R[0]), B.CreateXor(L[1], R[1])};
      Split[&I] = Sum;
      Value *High = B.CreateShl(B.CreateZExt(Sum[1], I.getType()), 32);
      Changes.add(&I, B.CreateOr(High, B.CreateZExt(Sum[0], I.getType())));
      FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
        return remarkRewritten(DEBUG_TYPE, "XorSplit", &I,
                               "xor of rotated halves", "split into words");
      });
    }
  return Changes.apply();
}
