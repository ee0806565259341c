//===- CheckConstantTime.cpp - What is left in memory ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In constant-time mode, warns of each access that still has data in its
// address once the other passes have moved all that they can.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include <set>

using namespace llvm;
using namespace llvm::xcrypt;

static StringRef explain(const Lookup &L, const Machine &M) {
  if (L.Index.Bits > 8)
    return "its index has more than eight bits";
  if (L.From.Row)
    return "a variable picks the table";
  if (!isPlainAccess(L.From, L.Index, *L.Load, M))
    return "it is not a plain load of a whole entry";
  return "the table's size is not known";
}

/// Whether \p Index is computed from something loaded, within a few steps.
static bool comesFromMemory(const Value *Index, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  if (isa<LoadInst, CallBase, Argument>(Index))
    return true;
  const auto *I = dyn_cast<Instruction>(Index);
  return I && (Depth == MaxDepth || any_of(I->operands(), [=](const Value *V) {
                 return comesFromMemory(V, Depth + 1);
               }));
}

/// An index of unknown range is no lookup to the other passes. Into a global
/// array, and unless it is a loop's counter, it still deserves a warning.
static const GlobalVariable *getIndexedGlobal(LoadInst &Load, Function &F,
                                              FunctionAnalysisManager &FAM) {
  auto *GEP = dyn_cast<GetElementPtrInst>(
      Load.getPointerOperand()->stripInBoundsConstantOffsets());
  auto *GV = GEP ? dyn_cast<GlobalVariable>(getUnderlyingObject(GEP)) : nullptr;
  if (!GV || !Load.getType()->isIntegerTy() ||
      none_of(GEP->indices(), [](Value *V) { return comesFromMemory(V); }))
    return nullptr;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  return SE.containsAddRecurrence(SE.getSCEV(GEP)) ? nullptr : GV;
}

PreservedAnalyses CheckConstantTimePass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.ConstantTime)
    return PreservedAnalyses::all();

  // Unrolled and versioned code repeats itself.
  std::set<std::tuple<unsigned, unsigned, std::string>> Said;
  SmallPtrSet<Instruction *, 16> Known;
  auto Warn = [&](Instruction *I, const Twine &What) {
    const DebugLoc &Where = I->getDebugLoc();
    std::string Message = ("not constant-time: " + What).str();
    Known.insert(I);
    if (Said.emplace(Where ? Where.getLine() : 0, Where ? Where.getCol() : 0,
                     Message)
            .second)
      F.getContext().diagnose(
          DiagnosticInfoUnsupported(F, Message, Where, DS_Warning));
  };

  const TableAccesses &Left = FAM.getResult<LookupAnalysis>(F);
  for (const Lookup &L : Left.Lookups)
    Warn(L.Load, "lookup in " + L.From.getName() + " stays in memory, as " +
                     explain(L, M));
  for (const TableStore &S : Left.Stores)
    Warn(S.Store, "store to " + S.To.getName() + " has data in its address");
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && !Known.contains(Load))
      if (const GlobalVariable *GV = getIndexedGlobal(*Load, F, FAM))
        Warn(Load,
             "load from " + GV->getName() +
                 " stays in memory, as its index is not known to be a byte");
  return PreservedAnalyses::all();
}
