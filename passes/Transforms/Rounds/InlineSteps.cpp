//===- InlineSteps.cpp - Steps that are in other functions ----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A callee is a step if it only computes, and works on what the lookups do:
// their results, or the memory that those are stored in.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <map>

#define DEBUG_TYPE "xcrypt-normalize"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxStepSize = 2048, MaxNesting = 8;
/// One that is this short, such as the load of a key word, may work on
/// anything.
static constexpr unsigned TinySize = 32;

namespace {

/// What a function does, together with those that it calls.
struct Summary {
  bool IsStep = false, HasLookups = false;
  SmallSetVector<const Value *, 2> Variables = {};
};

class StepFinder {
public:
  StepFinder(FunctionAnalysisManager &FAM, const Machine &M,
             function_ref<bool(const Function &)> StaysCall)
      : FAM(FAM), M(M), StaysCall(StaysCall) {}

  /// Null unless \p I is a call that can be inlined.
  const Summary *summarize(Instruction &I, unsigned Level = 0);
  SmallVector<CallBase *> findCalls(Function &F);

private:
  FunctionAnalysisManager &FAM;
  const Machine &M;
  function_ref<bool(const Function &)> StaysCall;
  std::map<Function *, Summary> Summaries;
};

} // namespace

const Summary *StepFinder::summarize(Instruction &I, unsigned Level) {
  auto *Call = dyn_cast<CallInst>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isDeclaration() || StaysCall(*Callee))
    return nullptr;
  if (std::optional<InlineResult> Decision = getAttributeBasedInliningDecision(
          *Call, Callee, FAM.getResult<TargetIRAnalysis>(*Callee),
          [&](Function &Of) -> const TargetLibraryInfo & {
            return FAM.getResult<TargetLibraryAnalysis>(Of);
          });
      Decision && !Decision->isSuccess())
    return nullptr;

  // A function that calls itself finds this entry, and so is no step.
  auto [It, IsNew] = Summaries.try_emplace(Callee);
  Summary &S = It->second;
  if (IsNew)
    S.IsStep =
        Level != MaxNesting && Callee->getInstructionCount() <= MaxStepSize &&
        isInlineViable(*Callee).isSuccess() &&
        FAM.getResult<MachineAnalysis>(*Callee).Enabled &&
        all_of(instructions(*Callee), [&](Instruction &Inner) {
          for (Value *Operand : Inner.operand_values())
            if (auto *GV =
                    dyn_cast<GlobalVariable>(getUnderlyingObject(Operand))) {
              S.HasLookups |=
                  GV->isConstant() &&
                  isa<GetElementPtrInst, CallInst, SelectInst>(Inner);
              if (!GV->isConstant())
                S.Variables.insert(GV);
            }
          const Summary *Nested = summarize(Inner, Level + 1);
          if (!Nested)
            return (isPlain(Inner, M) || Inner.getType()->isVectorTy()) &&
                   !usesTables(Inner);
          S.HasLookups |= Nested->HasLookups;
          S.Variables.insert(Nested->Variables.begin(),
                             Nested->Variables.end());
          return true;
        });
  return S.IsStep ? &S : nullptr;
}

SmallVector<CallBase *> StepFinder::findCalls(Function &F) {
  // The state spreads from an instruction to its users and to the objects that
  // it may write, and from an object to the instructions that reach it.
  DenseMap<const Value *, SmallVector<const Value *, 2>> Spreads;
  SmallVector<const Value *> Worklist;
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F)) {
    auto Reach = [&](const Value *Pointer, bool MayWrite) {
      SmallVector<const Value *, 2> Objects;
      getUnderlyingObjects(Pointer, Objects);
      for (const Value *Object : Objects) {
        Spreads[Object].push_back(&I);
        if (MayWrite)
          Spreads[&I].push_back(Object);
      }
    };
    for (Value *Operand : I.operand_values())
      if (isa<Instruction>(Operand) && !Operand->getType()->isPointerTy())
        Spreads[Operand].push_back(&I);
    if (Value *Pointer = getLoadStorePointerOperand(&I))
      Reach(Pointer, isa<StoreInst>(I));
    const Summary *S = summarize(I);
    auto *Call = dyn_cast<CallBase>(&I);
    bool PassesTable = false;
    if (S || isa<MemIntrinsic>(I))
      for (Use &U : Call->args())
        if (U->getType()->isPointerTy()) {
          Reach(U, !Call->onlyReadsMemory(U.getOperandNo()));
          PassesTable |= S && pointsToConstant(U);
        }
    if (S) {
      Calls.push_back(Call);
      for (const Value *Variable : S->Variables)
        Reach(Variable, /*MayWrite=*/true);
    }
    if (readsConstantTable(I) || PassesTable || (S && S->HasLookups))
      Worklist.push_back(&I);
  }

  SmallPtrSet<const Value *, 32> State;
  while (!Worklist.empty())
    if (const Value *V = Worklist.pop_back_val(); State.insert(V).second)
      append_range(Worklist, Spreads.lookup(V));
  erase_if(Calls, [&](CallBase *Call) {
    Function &Callee = *Call->getCalledFunction();
    return !State.contains(Call) &&
           (Callee.size() > 1 || Callee.getInstructionCount() > TinySize);
  });
  return Calls;
}

void xcrypt::inlineSteps(Function &F, FunctionAnalysisManager &FAM,
                         function_ref<bool(const Function &)> StaysCall,
                         SmallPtrSetImpl<Function *> &Inlined) {
  StepFinder Steps(FAM, FAM.getResult<MachineAnalysis>(F), StaysCall);
  SmallVector<CallBase *> Calls = Steps.findCalls(F);
  int Budget = MaxGrowth;
  while (!Calls.empty() && Budget > 0) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    InlineFunctionInfo Info;
    if (!Steps.summarize(*Call) ||
        !InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess())
      continue;
    LLVM_DEBUG(dbgs() << "Inlined " << Callee->getName() << '\n');
    Budget -= Callee->getInstructionCount();
    Inlined.insert(Callee);
    append_range(Calls, Info.InlinedCallSites);
  }
  if (Budget != MaxGrowth)
    simplify(F, FAM);
}
