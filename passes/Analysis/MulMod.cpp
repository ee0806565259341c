//===- MulMod.cpp - Multiplications modulo 65537 --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// From each multiply, guesses the inputs behind it and the result after it, and
// leaves it to the prover to say whether the guess is right.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/MulMod.h"
#include "XCrypt/Analysis/MulModProver.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

AnalysisKey MulModAnalysis::Key;

static constexpr unsigned MaxResults = 24;
static constexpr unsigned MaxInputDepth = 8;

static bool holdsHalf(const Value *V) {
  return V->getType()->isIntegerTy() &&
         V->getType()->getIntegerBitWidth() >= 16 &&
         V->getType()->getIntegerBitWidth() <= 64;
}

/// Whether the product's upper half is split off, or it is divided by 65537.
static bool isReduced(Instruction &Product, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  return any_of(Product.users(), [&](User *U) {
    if (isa<CastInst>(U) || match(U, m_Add(m_Value(), m_Value())))
      return Depth < MaxDepth && isReduced(*cast<Instruction>(U), Depth + 1);
    return match(U, m_Shr(m_Value(), m_SpecificInt(16))) ||
           match(U, m_FShl(m_Value(), m_Value(), m_SpecificInt(16))) ||
           match(U, m_IRem(m_Value(), m_SpecificInt(65537))) ||
           match(U, m_IDiv(m_Value(), m_SpecificInt(65537)));
  });
}

/// What is computed from the product, nearest first.
static SmallSetVector<Instruction *, 32> guessResults(Instruction &Multiply) {
  SmallSetVector<Instruction *, 32> Results;
  Results.insert(&Multiply);
  for (unsigned Next = 0; Next != Results.size(); ++Next)
    for (User *U : Results[Next]->users())
      if ((isa<BinaryOperator, CastInst, ICmpInst, SelectInst, PHINode>(U) ||
           match(U, m_FShl(m_Value(), m_Value(), m_Value()))) &&
          Results.size() < MaxResults)
        Results.insert(cast<Instruction>(U));
  return Results;
}

/// The values of which a factor might be a masked or adjusted copy.
static SmallVector<Value *, 4> guessInputs(Value *V) {
  SmallVector<Value *, 4> Inputs;
  for (unsigned Depth = 0; Depth != MaxInputDepth; ++Depth) {
    Value *From = nullptr;
    const APInt *Mask;
    if ((match(V, m_ZExt(m_Value(From))) || match(V, m_Trunc(m_Value(From))) ||
         (match(V, m_And(m_Value(From), m_APInt(Mask))) &&
          Mask->countr_one() >= 16)) &&
        holdsHalf(From)) {
      V = From;
      continue;
    }
    Inputs.push_back(V);

    auto *Phi = dyn_cast<PHINode>(V);
    if (Phi && Phi->getNumIncomingValues() == 2) {
      unsigned Constant = isa<ConstantInt>(Phi->getIncomingValue(1));
      if (!isa<ConstantInt>(Phi->getIncomingValue(Constant)))
        break;
      From = Phi->getIncomingValue(1 - Constant);
    } else if (!match(V, m_AddLike(m_Value(From), m_ConstantInt())) &&
               !match(V, m_c_BinOp(m_Value(From),
                                   m_Select(m_Value(), m_ConstantInt(),
                                            m_ConstantInt()))) &&
               !match(V, m_Select(m_Value(), m_ConstantInt(), m_Value(From))) &&
               !match(V, m_Select(m_Value(), m_Value(From), m_ConstantInt()))) {
      break;
    }
    V = From;
  }
  return Inputs;
}

namespace {

class MulModFinder {
public:
  MulModFinder(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), DT(FAM.getResult<DominatorTreeAnalysis>(F)) {}

  MulMod analyze(Instruction &Multiply);

private:
  bool attempt(MulMod &Best, ArrayRef<Instruction *> Results,
               std::array<Value *, 2> Inputs, unsigned AssumedSet);

  Function &F;
  FunctionAnalysisManager &FAM;
  const DominatorTree &DT;
};

} // namespace

/// Bit I of \p AssumedSet says to take input I to be below 65536.
bool MulModFinder::attempt(MulMod &Best, ArrayRef<Instruction *> Results,
                           std::array<Value *, 2> Inputs, unsigned AssumedSet) {
  std::array<unsigned, 2> UpperBits;
  SmallVector<Value *, 2> Assumed;
  for (auto [I, Input] : enumerate(Inputs)) {
    KnownBits Known = computeKnownBits(Input, F.getDataLayout());
    UpperBits[I] = std::max(16u, Known.countMaxActiveBits()) - 16;
    if (!(AssumedSet >> I & 1))
      continue;
    if (!std::exchange(UpperBits[I], 0))
      return false;
    Assumed.push_back(Input);
  }

  MulModProver Prover(Inputs, UpperBits, DT);
  for (Instruction *Result : Results) {
    if (!holdsHalf(Result) ||
        !all_of(Inputs, [&](Value *V) { return DT.dominates(V, Result); }))
      continue;
    MulModProver::Verdict Verdict = Prover.prove(*Result);
    if (Verdict == MulModProver::Unproven) {
      Best.IsOverBudget |= Prover.isOverBudget();
      continue;
    }
    MulMod::Outcome Status = MulMod::Proven;
    if (Verdict == MulModProver::LowHalfEqual)
      Status =
          FAM.getResult<DemandedBitsAnalysis>(F).getDemandedBits(Result).isIntN(
              16)
              ? MulMod::ProvenInLowHalf
              : MulMod::UpperBitsUsed;
    Best = {Best.Multiply, Status, Result, Inputs, Assumed};
    if (Status != MulMod::UpperBitsUsed)
      return true;
  }
  return false;
}

MulMod MulModFinder::analyze(Instruction &Multiply) {
  MulMod Best{&Multiply, MulMod::Unproven, nullptr, {}, {}};
  SmallSetVector<Instruction *, 32> Results = guessResults(Multiply);
  SmallVector<Value *, 4> As = guessInputs(Multiply.getOperand(0));
  SmallVector<Value *, 4> Bs = guessInputs(Multiply.getOperand(1));
  for (unsigned AssumedSet = 0; AssumedSet != 4; ++AssumedSet)
    for (Value *A : As)
      for (Value *B : Bs)
        if (A != B && attempt(Best, Results.getArrayRef(), {A, B}, AssumedSet))
          return Best;
  return Best;
}

MulModAnalysis::Result MulModAnalysis::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  Result Found;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (I.getOpcode() == Instruction::Mul && holdsHalf(&I) &&
          !isa<Constant>(I.getOperand(1)) && isReduced(I))
        Found.push_back(MulModFinder(F, FAM).analyze(I));
  return Found;
}

PreservedAnalyses MulModPrinterPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  OS << "Modular multiplications in '" << F.getName() << "':\n";
  auto Print = [&](StringRef Before, const Value *V) {
    OS << Before;
    V->printAsOperand(OS, /*PrintType=*/false);
  };
  for (const MulMod &M : FAM.getResult<MulModAnalysis>(F)) {
    if (M.Status == MulMod::Unproven) {
      Print("  unproven: ", M.Multiply);
      OS << '\n';
      continue;
    }
    Print("  ", M.Result);
    Print(" = mulmod ", M.Inputs[0]);
    Print(", ", M.Inputs[1]);
    if (M.Status != MulMod::Proven)
      OS << " in the low half";
    if (M.Status == MulMod::UpperBitsUsed)
      OS << ", but the rest is used";
    for (const Value *V : M.Assumed)
      Print(", assuming 16 bits in ", V);
    OS << '\n';
  }
  return PreservedAnalyses::all();
}
