//===- Normalize.cpp - Bringing a round into one piece --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Decides what to inline, unroll and speculate; LLVM's own utilities do it.
//
// Legality: the one thing added is a lookup that runs where the source skipped
// it. Its offset is frozen and clamped to the table, which changes no offset
// that was valid, and its result is not selected.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "XCrypt/Analysis/Regions.h"
#include "XCrypt/Transforms/Utils/IfConversion.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

#define DEBUG_TYPE "xcrypt-normalize"

using namespace llvm;
using namespace llvm::xcrypt;

/// How many instructions inlining, and unrolling, may add to a function: enough
/// for fourteen rounds by bytes.
static constexpr int MaxGrowth = 1 << 15;
static constexpr unsigned MaxStepSize = 2048, MaxTrips = 64, MaxNesting = 8;

template <typename Pass>
static void runPass(Pass P, Function &F, FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, P.run(F, FAM));
}

void xcrypt::simplify(Function &F, FunctionAnalysisManager &FAM) {
  FAM.invalidate(F, PreservedAnalyses::none());
  runPass(InstSimplifyPass(), F, FAM);
  runPass(SimplifyCFGPass(), F, FAM);
  runPass(SROAPass(SROAOptions::PreserveCFG), F, FAM);
  runPass(EarlyCSEPass(), F, FAM);
}

/// Whether \p I does nothing but compute and move bytes.
static bool isPlain(const Instruction &I, const Machine &M) {
  return !I.isVolatile() &&
         (!isBarrier(I, M) || isa<MemIntrinsic>(I) ||
          (isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca()));
}

void xcrypt::inlineSteps(Function &F, FunctionAnalysisManager &FAM,
                         function_ref<bool(const Function &)> StaysCall,
                         SmallPtrSetImpl<Function *> &Inlined) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto GetStep = [&](CallBase &Call) -> Function * {
    Function *Callee = Call.getCalledFunction();
    if (!isa<CallInst>(Call) || !Callee || Callee->isDeclaration() ||
        StaysCall(*Callee))
      return nullptr;
    std::optional<InlineResult> Decision = getAttributeBasedInliningDecision(
        Call, Callee, FAM.getResult<TargetIRAnalysis>(*Callee),
        [&](Function &Of) -> const TargetLibraryInfo & {
          return FAM.getResult<TargetLibraryAnalysis>(Of);
        });
    return !Decision || Decision->isSuccess() ? Callee : nullptr;
  };
  DenseMap<Function *, bool> Steps;
  auto IsStep = [&](Function &Callee, unsigned Level, auto &Recurse) -> bool {
    // A function that calls itself finds this entry, and so is no step.
    if (auto [It, IsNew] = Steps.try_emplace(&Callee); !IsNew)
      return It->second;
    bool Result = Level != MaxNesting &&
                  Callee.getInstructionCount() <= MaxStepSize &&
                  isInlineViable(Callee).isSuccess() &&
                  FAM.getResult<MachineAnalysis>(Callee).Enabled &&
                  all_of(instructions(Callee), [&](Instruction &I) {
                    auto *Call = dyn_cast<CallBase>(&I);
                    Function *Inner = Call ? GetStep(*Call) : nullptr;
                    return Inner ? Recurse(*Inner, Level + 1, Recurse)
                                 : isPlain(I, M) || I.getType()->isVectorTy();
                  });
    return Steps[&Callee] = Result;
  };

  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  int Budget = MaxGrowth;
  while (!Calls.empty() && Budget > 0) {
    CallBase *Call = Calls.pop_back_val();
    Function *Callee = GetStep(*Call);
    InlineFunctionInfo Info;
    if (!Callee || !IsStep(*Callee, 0, IsStep) ||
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

static unsigned getSize(const Loop &L) {
  unsigned Size = 0;
  for (const BasicBlock *BB : L.blocks())
    Size += BB->sizeWithoutDebug();
  return Size;
}

bool xcrypt::unrollLoops(Function &F, FunctionAnalysisManager &FAM,
                         function_ref<bool(const Loop &, unsigned)> IsWanted) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  int Budget = MaxGrowth;
  // Unrolling an outer loop may fix the length of an inner one.
  for (unsigned Level = 0; Level != MaxNesting; ++Level) {
    auto &LI = FAM.getResult<LoopAnalysis>(F);
    auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
    auto &AC = FAM.getResult<AssumptionAnalysis>(F);
    SmallPtrSet<const Loop *, 8> Changed;
    SmallVector<Loop *, 4> Loops = LI.getLoopsInPreorder();
    for (Loop *L : reverse(Loops)) {
      if (Changed.contains(L) || !all_of(L->blocks(), [&](BasicBlock *BB) {
            return all_of(*BB, [&](Instruction &I) { return isPlain(I, M); });
          }))
        continue;
      unsigned Trips = SE.getSmallConstantMaxTripCount(L);
      if (!Trips || Trips > MaxTrips || int(Trips * getSize(*L)) > Budget ||
          !IsWanted(*L, Trips))
        continue;
      LLVM_DEBUG(dbgs() << "Unrolling " << Trips << " trips of " << *L);
      Budget -= Trips * getSize(*L);
      simplifyLoop(L, &DT, &LI, &SE, &AC, nullptr, /*PreserveLCSSA=*/false);
      formLCSSARecursively(*L, DT, &LI, &SE);
      for (Loop *Outer = L; Outer; Outer = Outer->getParentLoop())
        Changed.insert(Outer);
      UnrollLoopOptions Options{};
      Options.Count = SE.getSmallConstantMaxTripCount(L);
      if (Options.Count && Options.Count <= Trips)
        UnrollLoop(L, Options, &LI, &SE, &DT, &AC,
                   &FAM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                   /*PreserveLCSSA=*/false);
    }
    if (Changed.empty())
      break;
    simplify(F, FAM);
  }
  return Budget != MaxGrowth;
}

bool xcrypt::readsConstantTable(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *GV = Load && !isa<Constant>(Load->getPointerOperand())
                       ? dyn_cast<GlobalVariable>(
                             getUnderlyingObject(Load->getPointerOperand()))
                       : nullptr;
  return GV && GV->isConstant();
}

SmallPtrSet<const Instruction *, 32> xcrypt::findTableUsers(const Function &F) {
  SmallPtrSet<const Instruction *, 32> Users;
  SmallVector<const Instruction *> Worklist(make_pointer_range(
      make_filter_range(instructions(F), readsConstantTable)));
  while (!Worklist.empty())
    if (const Instruction *I = Worklist.pop_back_val(); Users.insert(I).second)
      for (const User *U : I->users())
        Worklist.push_back(cast<Instruction>(U));
  return Users;
}

static uint64_t getTableSize(const Instruction &Lookup) {
  return Lookup.getDataLayout().getTypeAllocSize(
      cast<GlobalVariable>(getUnderlyingObject(Lookup.getOperand(0)))
          ->getValueType());
}

/// Whether \p L goes over the parts of a state, or the bits of a byte, rather
/// than over rounds, keys or blocks.
static bool isPartOfRound(const Loop &L, unsigned Trips, ScalarEvolution &SE) {
  constexpr unsigned MaxStateBytes = 64, MaxArrayBytes = 512, MinLookups = 4;
  // A smaller table is likely a list of shifts or coefficients.
  constexpr uint64_t MinTableBytes = 256;
  unsigned NumLookups = 0;
  uint64_t InState = 0, InArrays = 0;
  bool Stores = false;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      NumLookups += readsConstantTable(I) && getTableSize(I) >= MinTableBytes;
      Stores |= I.mayWriteToMemory();
      auto *Store = dyn_cast<StoreInst>(&I);
      if (!Store ||
          SE.isLoopInvariant(SE.getSCEV(Store->getPointerOperand()), &L))
        continue;
      bool IsLocal =
          isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
      (IsLocal ? InArrays : InState) +=
          Trips * I.getDataLayout()
                      .getTypeStoreSize(getLoadStoreType(Store))
                      .getKnownMinValue();
    }
  if (InState > MaxStateBytes || InArrays > MaxArrayBytes ||
      (Stores && !SE.getSmallConstantTripCount(&L)))
    return false;
  if (!L.isInnermost())
    return (InState || InArrays || !NumLookups) &&
           Trips * getSize(L) <= 2 * MaxStepSize;
  return Trips * getSize(L) <= 2 * MaxStepSize &&
         (InState || InArrays || NumLookups < MinLookups);
}

/// Makes \p Load safe wherever it is, if it reads a table of bytes.
static bool clampToTable(LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  auto *GEP = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
  auto *GV = GEP ? dyn_cast<GlobalVariable>(GEP->getPointerOperand()) : nullptr;
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer() ||
      !Load.isSimple() || !Load.getType()->isIntegerTy(8))
    return false;
  uint64_t Size = DL.getTypeAllocSize(GV->getValueType());
  if (!Size)
    return false;
  IRBuilder<> B(&Load);
  Value *Offset = B.CreateFreeze(emitGEPOffset(&B, DL, GEP));
  Offset = B.CreateBinaryIntrinsic(
      Intrinsic::umin, Offset, ConstantInt::get(Offset->getType(), Size - 1));
  Load.setOperand(0, B.CreatePtrAdd(GV, Offset));
  Load.setAlignment(Align(1));
  return true;
}

/// Turns `x ? exp[log[x] + 25] : 0` and its like into selects.
static void removeBranchesOnState(Function &F, FunctionAnalysisManager &FAM) {
  SmallPtrSet<const Instruction *, 32> State = findTableUsers(F), Clamped;
  SmallVector<BranchInst *> Branches;
  for (BasicBlock *BB : post_order(&F))
    if (auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        Branch && State.contains(Branch))
      Branches.push_back(Branch);
  for (BranchInst *Branch : Branches) {
    for (BasicBlock *Arm : Branch->successors())
      if (Arm->getSinglePredecessor() && Arm->getSingleSuccessor())
        for (Instruction &I : *Arm)
          if (auto *Load = dyn_cast<LoadInst>(&I);
              Load && !Clamped.contains(Load) && clampToTable(*Load))
            Clamped.insert(Load);
    convertToSelects(*Branch, [&](const Instruction &I) {
      return Clamped.contains(&I) || isSafeToSpeculativelyExecute(&I);
    });
  }
  if (!Branches.empty())
    simplify(F, FAM);
}

void xcrypt::normalize(Function &F, FunctionAnalysisManager &FAM,
                       Fallbacks &Slow) {
  splitVectors(F, FAM);
  // A loop over the bits of a factor may get an exact length from those around
  // it. Only if it does not is it unrolled to its longest.
  for (bool MayEndEarly : {false, true})
    unrollLoops(F, FAM, [&](const Loop &L, unsigned Trips) {
      auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
      return (MayEndEarly || SE.getSmallConstantTripCount(&L)) &&
             isPartOfRound(L, Trips, SE);
    });
  deferStores(F, FAM, Slow);
  simplify(F, FAM);
  runPass(DSEPass(), F, FAM);
  removeBranchesOnState(F, FAM);
}
