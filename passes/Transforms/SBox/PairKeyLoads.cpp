//===- PairKeyLoads.cpp - Two key words to a load -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On RV64 one load can fetch two adjacent 32-bit words, since cx.rolx brings
// the upper one down in the xor that uses it:
//
//   a ^ k[0], b ^ k[1]   =>   p = ld k;  a ^ p,  cx.rolx p, b, 32
//
// That spares an instruction, and a memory port for the lookups. Legality: the
// low word of each result is what it was; isLoadPair answers for the load.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"

#define DEBUG_TYPE "xcrypt-pair-keys"

using namespace llvm;
using namespace llvm::xcrypt;

/// Whether \p V goes only where the bits above its 32 are ignored. Anywhere
/// else it would need the sign extension that a 32-bit load gives for free.
static bool isOnlyUsedAsWord(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  return all_of(V->users(), [=](const User *U) {
    const auto *I = cast<Instruction>(U);
    if (I->getOpcode() == Instruction::Xor || isa<PHINode>(I))
      return Depth == MaxDepth || isOnlyUsedAsWord(I, Depth + 1);
    if (isa<SExtInst>(I))
      return all_of(I->users(), IsaPred<IntrinsicInst>);
    return isa<StoreInst, IntrinsicInst, BinaryOperator, TruncInst>(I);
  });
}

PreservedAnalyses PairKeyLoadsPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasRotateXor || M.XLen != 64 || M.OptForSize)
    return PreservedAnalyses::all();

  Replacements Changes;
  for (BasicBlock &BB : F) {
    if (none_of(BB, [&](Instruction &I) { return M.isSBox(I); }))
      continue;
    MapVector<std::pair<Value *, int64_t>, LoadInst *> Keys;
    for (Instruction &I : BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !Load->getType()->isIntegerTy(32) || !Load->hasOneUse() ||
          !isOnlyUsedAsWord(Load))
        continue;
      Keys.insert({getBaseAndOffset(*Load), Load});
    }

    // The wide load takes the place of the earlier, so that it is in time.
    SmallPtrSet<Value *, 16> Taken;
    SmallVector<std::pair<std::pair<Value *, int64_t>, LoadInst *>> Rising(
        Keys.begin(), Keys.end());
    stable_sort(Rising, [](auto &A, auto &B) {
      return A.first.second < B.first.second;
    });
    for (auto [Address, Low] : Rising) {
      LoadInst *High = Keys.lookup({Address.first, Address.second + 4});
      if (!High || Taken.contains(Low) || Taken.contains(High) ||
          !isLoadPair(Low, High, M))
        continue;
      Instruction *Xor = High->user_back();
      if (Xor->getOpcode() != Instruction::Xor || Xor->getParent() != &BB ||
          Taken.contains(Xor))
        continue;
      Taken.insert({Low, High, Xor});
      FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
        return remarkRewritten(DEBUG_TYPE, "KeysPaired", Xor, "two keys",
                               "read by one load");
      });

      bool LowFirst = precedes(Low, High);
      Emitter B(LowFirst ? Low : High, M);
      Value *Both = B.CreateAlignedLoad(
          B.XLenTy,
          LowFirst ? Low->getPointerOperand()
                   : B.offset(High->getPointerOperand(), -4),
          Low->getAlign());
      Changes.add(Low, B.CreateTrunc(Both, Low->getType()));
      B.SetInsertPoint(Xor);
      Value *Other = Xor->getOperand(Xor->getOperand(0) == High);
      Changes.add(Xor, B.CreateTrunc(
                           B.call(Intrinsic::xcrypt_rolx, {Both, Other}, {32}),
                           Xor->getType()));
    }
  }
  return Changes.apply();
}
