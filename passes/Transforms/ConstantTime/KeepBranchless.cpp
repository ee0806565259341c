//===- KeepBranchless.cpp - Optimisations that would leak -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A few of the optimiser's passes make a branch from a select, which may be
// what it made of a mask. The vectorisers turn lookups into gathers, which can
// no longer be cured, and a loop may become a table or a call. A function in
// constant-time mode goes without them.
//
// This only spares the user warnings. The check of the machine code does not
// count on the list being complete.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;
using namespace llvm::xcrypt;

static const Function *getFunction(Any &IR) {
  if (const auto *F = any_cast<const Function *>(&IR))
    return *F;
  const auto *L = any_cast<const Loop *>(&IR);
  return L ? (*L)->getHeader()->getParent() : nullptr;
}

static bool hasDataInAddress(const Function &F) {
  DataSources Sources(const_cast<Function &>(F));
  return any_of(instructions(F), [&](const Instruction &I) {
    return isa<LoadInst>(I) && Sources.isData(getLoadStorePointerOperand(&I));
  });
}

void xcrypt::skipLeakingPasses(
    PassInstrumentationCallbacks &PIC,
    std::function<bool(const Function &)> IsConstantTime) {
  PIC.registerShouldRunOptionalPassCallback(
      [IsConstantTime = std::move(IsConstantTime)](StringRef Pass, Any IR) {
        // It would make a table of a CRC, or a call of a search for zero, whose
        // result then counts as public. Its other idioms write memory.
        if (const auto *L = any_cast<const Loop *>(&IR);
            L && Pass == "LoopIdiomRecognizePass")
          return !IsConstantTime(*getFunction(IR)) ||
                 any_of((*L)->blocks(), [](const BasicBlock *BB) {
                   return any_of(*BB,
                                 std::mem_fn(&Instruction::mayWriteToMemory));
                 });
        bool Branches = is_contained(
            {"JumpThreadingPass", "DFAJumpThreadingPass",
             "SimpleLoopUnswitchPass", "ControlHeightReductionPass"},
            Pass);
        bool Gathers =
            is_contained({"LoopVectorizePass", "SLPVectorizerPass"}, Pass);
        const Function *F = Branches || Gathers ? getFunction(IR) : nullptr;
        return !F || !IsConstantTime(*F) || (Gathers && !hasDataInAddress(*F));
      });
}
