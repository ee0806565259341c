//===- OrderLookups.cpp - Lookups next to their uses ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round by bytes often makes all its lookups before it joins any. Their
// results do not fit in the registers, and the spills compete with cx.sbox for
// the memory ports. Such a block instead computes one result after another.
//
// Legality: an instruction still follows its operands. Those with an effect
// keep their order, as do calls, since even a pure one may fill the tables.
// Nothing that reads memory passes one of them. What may trap only moves later.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Pressure.h"
#include "XCrypt/Analysis/Regions.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"

#define DEBUG_TYPE "xcrypt-order-lookups"

using namespace llvm;
using namespace llvm::xcrypt;

using Order = SetVector<Instruction *>;

/// Adds \p Root, after all that it needs from its block.
static void append(Order &Done, Instruction &Root) {
  SmallVector<std::pair<Instruction *, unsigned>, 16> Stack{{&Root, 0}};
  while (!Stack.empty()) {
    auto &[I, Next] = Stack.back();
    if (isa<PHINode>(I) || Done.contains(I) || Next == I->getNumOperands()) {
      Done.insert(Stack.pop_back_val().first);
    } else if (auto *Operand = dyn_cast<Instruction>(I->getOperand(Next++));
               Operand && Operand->getParent() == Root.getParent()) {
      Stack.emplace_back(Operand, 0);
    }
  }
}

static Order orderByResults(BasicBlock &BB, const Machine &M) {
  Order Done;
  SmallVector<Instruction *, 0> Reads;
  for (Instruction &I : BB) {
    bool IsFixed = I.mayHaveSideEffects() || isa<PHINode, AllocaInst>(I) ||
                   (isBarrier(I, M) && !isCipherInstruction(I, M));
    if (IsFixed)
      for (Instruction *Read : std::exchange(Reads, {}))
        append(Done, *Read);
    if (IsFixed || none_of(I.users(), [&](User *U) {
          return !isa<PHINode>(U) && cast<Instruction>(U)->getParent() == &BB;
        }))
      append(Done, I);
    else if (I.mayReadFromMemory())
      Reads.push_back(&I);
  }
  return Done;
}

PreservedAnalyses OrderLookupsPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasSBox)
    return PreservedAnalyses::all();
  bool Changed = false;
  for (BasicBlock &BB : F) {
    auto First = find_if(BB, [&](Instruction &I) { return M.isSBox(I); });
    // In dead code an instruction may be its own operand.
    if (First == BB.end() || BB.isEHPad() ||
        !FAM.getResult<DominatorTreeAnalysis>(F).isReachableFromEntry(&BB))
      continue;
    auto Measure = [&](auto &&Code) {
      return getPressure(to_vector_of<const Instruction *>(Code),
                         is_contained(successors(&BB), &BB),
                         /*OfVectors=*/false, M,
                         [](const Value *) { return false; });
    };
    unsigned Before = Measure(make_pointer_range(BB));
    if (Before <= NumScalarRegisters)
      continue;
    Order New = orderByResults(BB, M);
    // A smaller gain is within what the scheduler finds by itself.
    constexpr unsigned MinSaving = 8;
    if (Measure(New) + MinSaving > Before)
      continue;
    for (Instruction *I : New)
      if (!isa<PHINode>(I) && !I->isTerminator())
        I->moveBeforePreserving(BB.getTerminator());
    Changed = true;
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkRewritten(DEBUG_TYPE, "LookupsOrdered", &*First, "lookups",
                             "moved next to their uses, to save registers");
    });
  }
  assertWellFormed(F);
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
