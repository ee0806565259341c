//===- Cycles.cpp - How long a function takes -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Block frequencies are LLVM's, with each loop's length corrected.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Pressure.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// About as many trips as a cipher's loop makes.
static constexpr unsigned AssumedTrips = 8;

bool xcrypt::isTableRead(const Instruction &I) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  return II && is_contained({Intrinsic::xcrypt_ptlu, Intrinsic::xcrypt_ptlus,
                             Intrinsic::xcrypt_ptlux, Intrinsic::xcrypt_vptlu,
                             Intrinsic::xcrypt_vptlux},
                            II->getIntrinsicID());
}

SmallPtrSet<const Instruction *, 32>
xcrypt::findLiveInstructions(const Function &F,
                             ArrayRef<Instruction *> Dropped) {
  SmallPtrSet<const Instruction *, 32> Live,
      Skipped(Dropped.begin(), Dropped.end());
  SmallVector<const Instruction *> Worklist;
  for (const Instruction &I : instructions(F))
    if ((I.isTerminator() || I.isEHPad() || I.isDebugOrPseudoInst() ||
         I.mayHaveSideEffects()) &&
        !Skipped.contains(&I))
      Worklist.push_back(&I);
  while (!Worklist.empty())
    if (const Instruction *I = Worklist.pop_back_val(); Live.insert(I).second)
      for (const Value *V : I->operand_values())
        if (const auto *Operand = dyn_cast<Instruction>(V))
          Worklist.push_back(Operand);
  return Live;
}

CycleEstimator::CycleEstimator(Function &F, FunctionAnalysisManager &FAM)
    : F(F), M(FAM.getResult<MachineAnalysis>(F)) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  auto GetGuess = [&](const BasicBlock *BB) {
    return double(BFI.getBlockFreq(BB).getFrequency()) /
           double(BFI.getEntryFreq().getFrequency());
  };
  DenseMap<const Loop *, double> Corrections{{nullptr, 1}};
  for (const Loop *L : LI.getLoopsInPreorder()) {
    const BasicBlock *Header = L->getHeader();
    double Entries = 0;
    for (const BasicBlock *From : predecessors(Header))
      if (!L->contains(From)) {
        BranchProbability P = BFI.getBPI()->getEdgeProbability(From, Header);
        Entries += GetGuess(From) * P.getNumerator() / P.getDenominator();
      }
    unsigned Trips = SE.getSmallConstantTripCount(L);
    if (!Trips)
      Trips =
          std::min(SE.getSmallConstantMaxTripCount(L) - 1, AssumedTrips - 1) +
          1;
    Corrections[L] = Corrections.lookup(L->getParentLoop()) * Trips * Entries /
                     std::max(GetGuess(Header), 1e-30);
  }
  for (const BasicBlock &BB : F)
    Frequencies[&BB] = GetGuess(&BB) * Corrections.lookup(LI.getLoopFor(&BB));
}

namespace {

struct Price {
  Op Kind;
  double Count;
};

} // namespace

/// Whether \p I only finds the address of a lookup that cx.sbox would replace.
static bool isPartOfSBox(const Instruction &I, unsigned Steps = 5) {
  if (!I.hasOneUse() || !Steps)
    return false;
  const Instruction *User = I.user_back();
  if (isa<GetElementPtrInst>(I))
    return isa<LoadInst>(User)
               ? pointsToConstant(&I)
               : isa<GetElementPtrInst>(User) && isPartOfSBox(*User, Steps);
  return (isa<CastInst>(I) || match(&I, m_And(m_Value(), m_Constant())) ||
          match(&I, m_Shift(m_Value(), m_Constant())) ||
          match(&I, m_AddLike(m_Value(), m_Constant()))) &&
         isPartOfSBox(*User, Steps - 1);
}

/// Whether \p V is a byte that is loaded only to be joined into a word.
static bool isJoinedByte(const Value *V) {
  if (const Value *Shifted; match(V, m_Shl(m_Value(Shifted), m_Constant())))
    V = Shifted;
  const auto *Load = isa<ZExtInst>(V)
                         ? dyn_cast<LoadInst>(cast<ZExtInst>(V)->getOperand(0))
                         : nullptr;
  return Load && Load->hasOneUse() && Load->getType()->isIntegerTy(8) &&
         !pointsToConstant(Load->getPointerOperand());
}

/// What \p I costs once bytes that make up a word are moved together.
static std::optional<Price> getMergedPrice(const Instruction &I) {
  auto IsStored = [](const User *U) {
    return isa<TruncInst>(U) && U->getType()->isIntegerTy(8) &&
           U->hasOneUse() && isa<StoreInst>(U->user_back());
  };
  if ((isa<LoadInst>(I) && I.hasOneUse() && isJoinedByte(I.user_back())) ||
      (isa<StoreInst>(I) && isa<User>(I.getOperand(0)) &&
       IsStored(cast<User>(I.getOperand(0)))))
    return Price{Op::Load, 0.5};
  if (isJoinedByte(&I) ||
      (I.getOpcode() == Instruction::Or &&
       any_of(I.operand_values(), isJoinedByte)) ||
      (I.getOpcode() == Instruction::LShr && I.hasOneUse() &&
       IsStored(I.user_back())))
    return Price{Op::ALU, 0};
  return std::nullopt;
}

/// Whether \p I is part of an address that will be an offset from another.
static bool isOffset(const Instruction &I) {
  auto IsSum = [](const Value *V) {
    return match(V, m_AddLike(m_Value(), m_ConstantInt()));
  };
  if (isa<GetElementPtrInst>(I))
    return IsSum(I.getOperand(I.getNumOperands() - 1)) && !pointsToConstant(&I);
  return IsSum(&I) && I.hasOneUse() && isa<GetElementPtrInst>(I.user_back()) &&
         isOffset(*I.user_back());
}

static Price getPrice(const Instruction &I, const Machine &M) {
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  const auto *Branch = dyn_cast<BranchInst>(&I);
  if (isa<AllocaInst>(I) || isOffset(I) ||
      (Branch && Branch->isUnconditional()) ||
      (isa<ICmpInst>(I) && I.hasOneUse() && isa<BranchInst>(I.user_back())) ||
      (II && (II->isAssumeLikeIntrinsic() ||
              II->getIntrinsicID() == Intrinsic::vector_insert ||
              II->getIntrinsicID() == Intrinsic::vector_extract)))
    return {Op::ALU, 0};
  if (isTableRead(I))
    return {Op::Table, 1};
  bool IsLookup = isa<LoadInst>(I) && isa<GetElementPtrInst>(I.getOperand(0)) &&
                  pointsToConstant(I.getOperand(0));
  // In constant-time mode a lookup goes on chip, or else scans its table.
  if (M.ConstantTime && IsLookup)
    return M.HasPTLU ? Price{Op::Table, 1} : Price{Op::ALU, 256};
  if (M.HasSBox && (IsLookup || isPartOfSBox(I)))
    return {Op::SBox, double(IsLookup)};
  if (std::optional<Price> Merged = M.HasMisalignedAccess || !M.OptForSize
                                        ? getMergedPrice(I)
                                        : std::nullopt)
    return *Merged;
  // Its map is loaded.
  if (M.classify(I) == Op::XBox && isa<Constant>(I.getOperand(1)))
    return {Op::XBox, 2};
  if (M.HasRotateXor && M.classify(I) == Op::Rotate && I.hasOneUse() &&
      I.user_back()->getOpcode() == Instruction::Xor)
    return {Op::RotateXor, 0};
  // A lane moves through a slide. All but arithmetic may need a new vtype.
  if (isa<InsertElementInst, ExtractElementInst, ShuffleVectorInst>(I))
    return {Op::ALU, 3};
  if (isa<LoadInst, StoreInst>(I))
    if (Type *Ty = getLoadStoreType(const_cast<Instruction *>(&I));
        Ty->isVectorTy())
      return {Op::Load, M.HasZvkned ? 3.0 : 2.0 - Ty->isIntOrIntVectorTy(32)};
  return {M.classify(I), double(M.getCost(I))};
}

double CycleEstimator::estimate(ArrayRef<Instruction *> Dropped) const {
  SmallPtrSet<const Instruction *, 32> Live = findLiveInstructions(F, Dropped);
  double Total = 0;
  for (const BasicBlock &BB : F) {
    DenseMap<const Value *, unsigned> Ready;
    SmallDenseMap<unsigned, double> Busy;
    double Issued = 0, Cycles = 0;
    SmallVector<const Instruction *> Code;
    for (const Instruction &I : BB) {
      if (!Live.contains(&I) || isa<PHINode>(I))
        continue;
      Code.push_back(&I);
      auto [Kind, Count] = getPrice(I, M);
      unsigned Time = 0;
      for (const Value *V : I.operand_values())
        Time = std::max(Time, Ready.lookup(V));
      if (Count) {
        const Timing &T = M.Timings[Kind];
        // A load that waits for nothing in the block is made ahead of time.
        Time +=
            isa<LoadInst>(I) && Time < 2 ? 0 : T.Latency + unsigned(Count / 2);
        Issued += Count * T.Slots;
        if (T.Unit)
          Cycles = std::max(Cycles, Busy[T.Unit] += 1.0 / T.PerCycle);
      }
      Ready[&I] = Time;
      Cycles = std::max<double>(Cycles, Time);
    }
    // Each value too many is stored and loaded once, at the least.
    if (Code.size() > NumScalarRegisters) {
      unsigned Pressure =
          getPressure(Code, /*Repeats=*/false, /*OfVectors=*/false, M,
                      [](const Value *) { return false; });
      double Spills =
          2.0 * (std::max(Pressure, NumScalarRegisters) - NumScalarRegisters);
      const Timing &Port = M.Timings[Op::Load];
      Issued += Spills * Port.Slots;
      Cycles = std::max(Cycles, Busy[Port.Unit] + Spills / Port.PerCycle);
    }
    Cycles = std::max(Cycles, Issued / M.IssueWidth);
    // A loop's branch is mostly taken, and any other half of the time.
    if (succ_size(&BB) > 1)
      Cycles +=
          M.BranchPenalty * (is_contained(successors(&BB), &BB) ? 1 : 0.5);
    Total += Frequencies.lookup(&BB) * Cycles;
  }
  return Total;
}
