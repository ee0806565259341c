//===- SelectRounds.cpp - Rounds as instructions --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the functions that read a table made from an instruction's S-box, or
// with on-chip tables any S-box of bytes, and those that call them for a step.
// Each is copied, normalised and lowered, and the copy takes its place if it is
// faster than the other passes would make it:
//
//   t0 = T0[s0 >> 24] ^ T1[s1 >> 16 & 255] ^ ... ^ k[0];  t1 = ...
//     =>  t = aes64esm(s, s') ^ k
//
// Legality: each part argues its own, in Normalize.cpp, DeferStores.cpp,
// Planner.cpp, Inputs.cpp and Outputs.cpp. No function changes until all have
// been tried, so that a caller sees its steps as they were written.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Transforms/OnChip/ChipState.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Rounds/Candidates.h"
#include "XCrypt/Transforms/Rounds/ChipEntry.h"
#include "XCrypt/Transforms/Rounds/Guesses.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "XCrypt/Transforms/Utils/ScratchCopy.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#define DEBUG_TYPE "xcrypt-rounds"

using namespace llvm;
using namespace llvm::xcrypt;

STATISTIC(NumSelected, "Functions whose rounds were selected");

/// The second is room for one round by bytes, unrolled, in a fallback.
static constexpr unsigned MaxGrowthFactor = 3, MaxFreeGrowth = 2048;

static constexpr StringLiteral Idiom = "round";
/// Marks a function that holds a fallback, which a later run must leave alone.
static constexpr StringLiteral FallbackAttribute = "xcrypt-fallback";

namespace {

class RoundSelector {
public:
  RoundSelector(Module &M, FunctionAnalysisManager &FAM, bool IsEarly)
      : M(M), FAM(FAM), IsEarly(IsEarly) {}
  bool run();

private:
  struct Winner {
    std::unique_ptr<ScratchCopy> Scratch;
    Selection Found;
    Fallbacks Slow;
    double Gain;
  };

  bool isOpen(Function &F);
  bool hasChip(Function &F);
  void findReaders();
  bool callsStep(Function &F) const;
  void select(Function &F);
  void explain(Function &F, const Refusal &Why);
  void explainUnknownTables(Function &F);
  void deleteUnused();

  Module &M;
  FunctionAnalysisManager &FAM;
  bool IsEarly;
  SmallSetVector<GlobalVariable *, 8> Tables;
  /// For each function that reads one of those, where it first does.
  DenseMap<Function *, Instruction *> Readers;
  /// Those that read any other S-box of bytes, and have tables on chip.
  SmallPtrSet<const Function *, 8> ChipReaders;
  /// The functions that hold a part of a round, and those that hold several.
  SmallPtrSet<const Function *, 8> Steps, Ciphers;
  SmallPtrSet<Function *, 8> Inlined;
  SmallVector<Function *, 0> Outlined;
  std::vector<Winner> Winners;
};

} // namespace

bool RoundSelector::isOpen(Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(FallbackAttribute) &&
         FAM.getResult<MachineAnalysis>(F).Enabled &&
         (!IsEarly ||
          FAM.getResult<TargetIRAnalysis>(F)
              .getRegisterBitWidth(TargetTransformInfo::RGK_ScalableVector)
              .isNonZero());
}

/// Whether \p F's rounds may get on-chip tables of their own.
bool RoundSelector::hasChip(Function &F) {
  const Machine &Target = FAM.getResult<MachineAnalysis>(F);
  return !IsEarly && Target.HasPTLU && !Target.OptForSize &&
         !Target.ConstantTime;
}

void RoundSelector::findReaders() {
  TableGuesser Guesses;
  for (Function &F : M) {
    if (!isOpen(F))
      continue;
    SmallVector<Box, 3> Boxes = getBoxes(FAM.getResult<MachineAnalysis>(F));
    bool HasChip = hasChip(F);
    if (Boxes.empty() && !HasChip)
      continue;
    for (auto [Table, Reader] : findNamedConstants(F))
      if (any_of(Boxes, [&, GV = Table](Box B) {
            return Guesses.mayHoldImageOf(B, *GV);
          })) {
        Tables.insert(Table);
        Readers.try_emplace(&F, Reader);
      } else if (HasChip && Guesses.mayBeByteBox(*Table)) {
        ChipReaders.insert(&F);
      }
    if (!IsEarly && !Boxes.empty() && !Readers.contains(&F))
      explainUnknownTables(F);
  }
}

void RoundSelector::explain(Function &F, const Refusal &Why) {
  LLVM_DEBUG(dbgs() << "Left alone: " << Why.Reason << '\n');
  if (Instruction *At = Readers.lookup(&F); At && !IsEarly)
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkMissed(DEBUG_TYPE, "RoundMissed", At, Idiom, Why);
    });
}

void RoundSelector::explainUnknownTables(Function &F) {
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  if (!ORE.allowExtraAnalysis(DEBUG_TYPE))
    return;
  // With fewer than a column's worth, it is hardly a round.
  const std::vector<Lookup> &Lookups = FAM.getResult<LookupAnalysis>(F).Lookups;
  if (Lookups.size() < 4)
    return;
  for (const Lookup &L : Lookups) {
    const GlobalVariable *GV = L.From.getGlobal();
    if (!GV || L.Index.Bits != 8 ||
        (GV->isConstant() && GV->hasDefinitiveInitializer()))
      continue;
    ORE.emit([&] {
      return remarkMissed(
          DEBUG_TYPE, "RoundMissed", L.Load, Idiom,
          {"the entries of " + L.From.getName() +
               " are not known at compile time",
           GV->isConstant()
               ? "if it holds the S-box of AES or SM4, define it in this file, "
                 "or use -flto"
               : "if it holds the S-box of AES or SM4, make it const"});
    });
    return;
  }
}

bool RoundSelector::callsStep(Function &F) const {
  return any_of(instructions(F), [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    return Call && Steps.contains(Call->getCalledFunction());
  });
}

/// A round is now a few instructions, of which the loop's own would be a third.
static void unrollShortRounds(Function &F, FunctionAnalysisManager &FAM) {
  constexpr unsigned MaxInstructions = 512;
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (M.OptForSize)
    return;
  unrollLoops(F, FAM, [&](const Loop &L, unsigned Trips) {
    unsigned Size = 0;
    bool HasSteps = false;
    for (BasicBlock *BB : L.blocks())
      for (Instruction &I : *BB) {
        Size += M.getCost(I);
        HasSteps |= isTableRead(I) ||
                    is_contained({Op::Cipher, Op::VectorCipher}, M.classify(I));
        if (isa<StoreInst>(I))
          return false;
      }
    return HasSteps && L.isInnermost() && Trips * Size <= MaxInstructions &&
           FAM.getResult<ScalarEvolutionAnalysis>(F).getSmallConstantTripCount(
               &L) &&
           !(hasUnrollTransformation(&L) & TM_Disable);
  });
}

static void markAsFallback(Function &Fallback, Function &Of, bool IsOffChip) {
  if (IsOffChip)
    Fallback.addFnAttr(OffChipAttribute);
  Fallback.setSection(Of.getSection());
  // A caller may yet inline the function, and outlive its comdat.
  Fallback.setComdat(nullptr);
  Fallback.setName(Of.getName() + (IsOffChip ? ".memory" : ".overlap"));
  Fallback.addFnAttr(FallbackAttribute);
  Fallback.removeFnAttr(Attribute::AlwaysInline);
  Fallback.addFnAttr(Attribute::NoInline);
}

/// Has \p Calls of \p F go to a copy of it as it is now. Null if there are
/// none.
static Function *keepOriginal(Function &F, ArrayRef<WeakVH> Calls) {
  Function *Kept = nullptr;
  for (Value *Call : Calls) {
    if (!Call)
      continue;
    if (!Kept)
      Kept = &cloneForForwarding(F, ".old");
    cast<CallInst>(Call)->setCalledFunction(Kept);
  }
  return Kept;
}

static bool readsWordTables(const Function &F) {
  return count_if(instructions(F), [](const Instruction &I) {
           return readsConstantTable(I) && !I.getType()->isIntegerTy(8);
         }) >= 4;
}

void RoundSelector::select(Function &F) {
  LLVM_DEBUG(dbgs() << "Rounds in " << F.getName() << ":\n");
  if (!ScratchCopy::canCopy(F))
    return explain(F, {"the function takes the address of a label",
                       "move the rounds to a function of their own"});
  // ResidentTables serves code that has word tables already.
  bool MayUseChip = hasChip(F) && !readsWordTables(F) && mayFillOnEntry(F);
  if (!MayUseChip && getBoxes(FAM.getResult<MachineAnalysis>(F)).empty())
    return;
  auto Scratch = std::make_unique<ScratchCopy>(F, FAM);
  Function &Copy = Scratch->get();
  SmallPtrSet<Function *, 8> Callees;
  inlineSteps(
      Copy, FAM,
      [&](const Function &Callee) {
        return &Callee == &F || Ciphers.contains(&Callee);
      },
      Callees);
  double Otherwise = estimateWithTables(Copy, FAM);

  Fallbacks Slow{canForwardCalls(F) ? &F : nullptr};
  normalize(Copy, FAM, Slow);
  SmallPtrSet<const Value *, 32> Ignored(Slow.Lookups.begin(),
                                         Slow.Lookups.end());
  append_range(Outlined, Slow.Outlined);
  LLVM_DEBUG(dbgs() << "Normalised:\n" << Copy);
  Selection Found = lowerRounds(Copy, FAM, Ignored, MayUseChip);
  if (Found.HasChain)
    Ciphers.insert(&F);
  else if (Readers.contains(&F) || ChipReaders.contains(&F) ||
           Found.Progress != Selection::NoBox)
    Steps.insert(&F);

  // Normalising makes code longer, and its own gain is no reason to.
  constexpr double MostRemaining = 0.95;
  if (Found.Progress == Selection::Selected &&
      Found.Remaining > MostRemaining &&
      Copy.getInstructionCount() > F.getInstructionCount())
    Found.Progress = Selection::NoGain;

  switch (Found.Progress) {
  case Selection::NoBox:
    return explain(F, {"its table is not an affine image of an instruction's "
                       "S-box in all 256 entries, or its index is not a byte",
                       "check the table's entries"});
  case Selection::NoStep:
    return explain(F, {"no instruction mixes the S-box's outputs as this does",
                       "keep the steps of a round in one file, and free of "
                       "volatile and noinline"});
  case Selection::NoGain:
    return explain(F, {"moving its bytes into place would cost more than the "
                       "instructions save",
                       "keep the steps of a round in one file, and free of "
                       "volatile and noinline"});
  case Selection::Selected:
    break;
  }
  const Machine Target = FAM.getResult<MachineAnalysis>(F);
  if (Found.Tables && !holdsTables(Copy, Target)) {
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkMissed(DEBUG_TYPE, "RoundMissed", &F.front().front(), Idiom,
                          {"a call before it may replace the on-chip tables",
                           "move the rounds to a function of their own"});
    });
    return;
  }
  simplify(Copy, FAM);
  unrollShortRounds(Copy, FAM);
  size_t Before = F.getInstructionCount(), After = Copy.getInstructionCount();
  for (const Function *Callee : Callees)
    Before += Callee->getInstructionCount();
  for (const Function *Part : Slow.Outlined)
    After += Part->getInstructionCount();
  if (After > MaxGrowthFactor * Before + MaxFreeGrowth)
    return explain(F, {"the function would grow too much",
                       "move the rounds to a function of their own"});
  double Cycles = CycleEstimator(Copy, FAM).estimate();
  LLVM_DEBUG(
      dbgs() << format("%.1f cycles, against %.1f\n", Cycles, Otherwise));
  // The tag must be checked too, and the tables filled now and then.
  constexpr double MinGainOnChip = 16;
  if (Cycles + (Found.Tables ? MinGainOnChip : 0) >= Otherwise)
    return explain(
        F,
        {"its lookups are faster on this core than the ratified instructions",
         "nothing to do"});
  Inlined.insert(Callees.begin(), Callees.end());
  Winners.push_back({std::move(Scratch), std::move(Found), std::move(Slow),
                     Otherwise - Cycles});
}

/// Nothing later in the pipeline would.
void RoundSelector::deleteUnused() {
  auto IsUnused = [](GlobalObject &GO) {
    GO.removeDeadConstantUsers();
    return GO.hasLocalLinkage() && GO.use_empty() && !GO.hasComdat();
  };
  for (Function *F : Outlined)
    if (F->use_empty())
      F->eraseFromParent();
  if (Winners.empty())
    return;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : make_early_inc_range(M))
      if (Inlined.contains(&F) && IsUnused(F)) {
        FAM.clear(F, F.getName());
        Inlined.erase(&F);
        F.eraseFromParent();
        Changed = true;
      }
  for (GlobalVariable *GV : Tables)
    if (IsUnused(*GV))
      GV->eraseFromParent();
}

bool RoundSelector::run() {
  findReaders();
  if (Readers.empty() && ChipReaders.empty())
    return false;

  SmallVector<Function *> Order;
  {
    CallGraph Calls(M);
    for (auto It = scc_begin(&Calls); !It.isAtEnd(); ++It)
      for (CallGraphNode *Node : *It)
        if (Function *F = Node->getFunction(); F && !F->isDeclaration())
          Order.push_back(F);
  }
  for (Function *F : Order)
    if (isOpen(*F) && (Readers.contains(F) || ChipReaders.contains(F) ||
                       (!Steps.empty() && callsStep(*F))))
      select(*F);

  for (auto &[Scratch, Found, Slow, Gain] : Winners) {
    Function &F = Scratch->getOriginal();
    if (Found.Tables)
      checkTablesOnEntry(Scratch->get(), *Found.Tables, Gain,
                         FAM.getResult<MachineAnalysis>(F), Slow);
    if (Function *Kept = keepOriginal(F, Slow.Calls))
      Slow.Outlined.push_back(Kept);
    for (Function *Part : Slow.Outlined)
      markAsFallback(*Part, F, /*IsOffChip=*/bool(Found.Tables));
    Scratch->commit();
    Scratch.reset();
    if (IsEarly && !Slow.Lookups.empty())
      F.addFnAttr(FallbackAttribute);
    ++NumSelected;
    for (const Selection::Choice &Choice : Found.Choices)
      FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
        return OptimizationRemark(DEBUG_TYPE, "Round", Choice.Location,
                                  &F.front())
               << ore::NV("Idiom", Idiom) << " selected as "
               << ore::NV("Instruction", Choice.Mnemonic);
      });
  }
  deleteUnused();
  return !Winners.empty();
}

PreservedAnalyses SelectRoundsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  return RoundSelector(M, FAM, IsEarly).run() ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
}

PreservedAnalyses NormalizeRoundsPass::run(Module &M,
                                           ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // Each caller sees its steps as they were written.
  SmallPtrSet<Function *, 8> Inlined;
  for (Function &F : M)
    if (!F.isDeclaration())
      inlineSteps(
          F, FAM, [&](const Function &Callee) { return &Callee == &F; },
          Inlined);
  for (Function &F : M)
    if (Fallbacks Slow; !F.isDeclaration())
      normalize(F, FAM, Slow);
  return PreservedAnalyses::none();
}
