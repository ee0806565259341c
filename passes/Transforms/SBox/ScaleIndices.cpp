//===- ScaleIndices.cpp - Wide indices ------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An index too wide for sbox, and for andi, is masked by two shifts. The second
// can also scale it:
//
//   T[x & 0xfff]   =>   *(T + (x << 2 & 0x3ffc))   =>   slli, srli, add, lw
//
// Legality: the address is the same.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "xcrypt-scale"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

PreservedAnalyses ScaleIndicesPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || M.HasShiftAdd)
    return PreservedAnalyses::all();

  Replacements Changes;
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(F).Lookups) {
    const Field &Index = L.Index;
    uint64_t Mask = maskTrailingOnes<uint64_t>(Index.Bits);
    auto *Address = dyn_cast<GetElementPtrInst>(L.Load->getPointerOperand());
    // In a loop the mask stays in a register.
    if (Index.Shift || !M.getConstantCost(Mask) || L.From.Row ||
        L.From.Stride == 1 || !isPowerOf2_64(L.From.Stride) || !Address ||
        !Address->hasOneUse() || Address->getNumIndices() > 2 ||
        !match(Address->getOperand(Address->getNumIndices()),
               m_OneUse(m_ZExtOrSelf(m_OneUse(
                   m_And(m_Specific(Index.Word), m_SpecificInt(Mask)))))) ||
        FAM.getResult<LoopAnalysis>(F).getLoopFor(L.Load->getParent()))
      continue;

    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkRewritten(DEBUG_TYPE, "IndexScaled", L.Load, "index",
                             "scaled by its mask");
    });
    Emitter B(L.Load, M);
    unsigned Scale = Log2_64(L.From.Stride);
    Value *Offset = B.CreateAnd(B.CreateShl(B.toRegister(Index.Word), Scale),
                                Mask << Scale);
    Changes.add(Address, B.CreatePtrAdd(
                             B.CreatePtrAdd(L.From.Base, Offset),
                             ConstantInt::getSigned(B.XLenTy, L.From.Offset)));
  }
  return Changes.apply();
}
