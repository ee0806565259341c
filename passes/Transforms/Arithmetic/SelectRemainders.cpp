//===- SelectRemainders.cpp - CRCs by Barrett's reduction -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Replaces the steps of a shift register with feedback by two products with
// constants. The first gives the bits that are fed back, which are the quotient
// of a division by the polynomial, and the second what they leave in the
// register. For eight reflected steps on RV64:
//
//   q = clmul(c ^ d, Reciprocal << 56);  c = c >> 8 ^ clmulh(q, P << 1);
//
// Legality: the value is an affine function of its inputs, whose matrix the
// analysis has exactly, and so is the new code. That code is first built on
// constants, with all inputs zero and with each of their bits set alone, and
// must give the matrix. A loop that is deleted is known to end and to have no
// effect.
//
// The value depends on each input that is read, whatever the others hold, so it
// was poison if that input is.
//
// A matrix may hold only for the demanded bits. The flags that may rest on the
// others are dropped, and no demanded bit of a remainder reads an undemanded
// bit of an input, so such rewrites do not disturb each other.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessForms.h"
#include "XCrypt/Analysis/Remainders.h"
#include "XCrypt/Transforms/Arithmetic/EmitProducts.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/Debug.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-remainders"

using namespace llvm;
using namespace llvm::xcrypt;

/// A step in a loop: a test, a mask, a shift, an xor, a count and a branch.
static constexpr unsigned StepCost = 6;

/// A chain is followed from its start, so one that comes after a chain with
/// another polynomial is seen only once that has been replaced.
static constexpr unsigned MaxRounds = 4;

namespace {

/// (V << Left) & Mask, in the mask's width, with V's bits reversed first or
/// not.
struct Move {
  Value *V;
  bool Reverses;
  int Left;
  APInt Mask;
  /// Whether the bits above V's may be copies of its sign.
  bool IsSigned;
};

using Inputs = function_ref<Value *(Value *)>;

class Recipe {
public:
  Recipe(const Remainder &R, const Machine &M);

  /// Such a value is the carry-less multiplier's to replace.
  bool isPlainProduct() const {
    return Reciprocal.isPowerOf2() && !R.IsReflected && Passing.empty() &&
           Dividend.size() == 1 && !Dividend[0].Reverses;
  }
  unsigned getCost(bool InLoop) const;
  Value *emit(Emitter &B, Inputs Get) const;
  bool givesMatrix() const;

private:
  unsigned getReversalCost() const { return M.HasPack ? 3 : 20; }
  SmallVector<Move, 2> findMoves(
      const APInt &Ignored,
      function_ref<std::optional<int>(const Remainder::Bit &)> Place) const;

  const Remainder &R;
  const Machine &M;
  /// The bits that are fed back are xored into the dividend, and the others
  /// into the result.
  SmallVector<Move, 2> Dividend, Passing;
  unsigned Width, DividendWidth;
  APInt Reciprocal;
};

class Selector {
public:
  Selector(Function &F, FunctionAnalysisManager &FAM) : F(F), FAM(FAM) {}

  PreservedAnalyses selectLoops();
  PreservedAnalyses selectUnrolled(bool ReportsMisses);

private:
  bool replace(ArrayRef<Remainder> Results, Instruction *Before,
               unsigned OldCost, bool InLoop, bool ReportsMiss);

  Function &F;
  FunctionAnalysisManager &FAM;
  Replacements Changes;
  SmallPtrSet<Instruction *, 16> Cleared;
};

} // namespace

static int getWidth(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

/// The fewest moves that take each bit to its place, if it has one.
SmallVector<Move, 2> Recipe::findMoves(
    const APInt &Ignored,
    function_ref<std::optional<int>(const Remainder::Bit &)> Place) const {
  SmallVector<Move, 2> Moves;
  for (ArrayRef<Remainder::Bit> Rest = R.Bits; !Rest.empty();) {
    Value *V = Rest[0].V;
    std::array<SmallMapVector<int, APInt, 2>, 2> Ways;
    for (; !Rest.empty() && Rest[0].V == V; Rest = Rest.drop_front()) {
      std::optional<int> To = Place(Rest[0]);
      int From = Rest[0].Position;
      for (int Way = 0; To && Way != 2; ++Way)
        Ways[Way]
            .insert({*To - (Way ? getWidth(V) - 1 - From : From), Ignored})
            .first->second.setBit(*To);
    }
    bool Reverses = 3 * Ways[1].size() + getReversalCost() < 3 * Ways[0].size();
    // A word is held sign-extended, so that is free where it does no harm.
    int FirstIgnored = Ignored.getBitWidth() - Ignored.countl_one();
    for (const auto &[Left, Mask] : Ways[Reverses])
      Moves.push_back(
          {V, Reverses, Left, Mask,
           getWidth(V) == 32 && Left >= 0 && Left + 32 >= FirstIgnored});
  }
  return Moves;
}

/// The dividend lies against the end of its word from which the register
/// shifts out. What is beside it there has no effect on the quotient.
Recipe::Recipe(const Remainder &R, const Machine &M)
    : R(R), M(M), Width(getWidth(R.Result)),
      DividendWidth(alignTo(std::max(R.Steps, 1u), M.XLen)),
      Reciprocal(DividendWidth + 1, 0) {
  unsigned Spare = DividendWidth - R.Steps;
  Dividend = findMoves(
      R.IsReflected ? APInt::getHighBitsSet(DividendWidth, Spare)
                    : APInt::getLowBitsSet(DividendWidth, Spare),
      [&](const Remainder::Bit &B) -> std::optional<int> {
        if (!B.Steps)
          return std::nullopt;
        return R.IsReflected ? R.Steps - B.Steps : Spare + B.Steps - 1;
      });
  Passing = findMoves(~APInt(Width, R.Valid),
                      [](const Remainder::Bit &B) -> std::optional<int> {
                        if (!B.Passes)
                          return std::nullopt;
                        return countr_zero(B.Passes);
                      });

  // The bits that one bit of the dividend causes to be fed back.
  uint64_t Register = uint64_t(1) << R.Tap;
  for (unsigned Step = 0; Step != R.Steps; ++Step, Register = R.step(Register))
    Reciprocal.setBitVal(R.IsReflected ? Spare + Step : R.Steps - Step,
                         Register >> R.Tap & 1);
}

unsigned Recipe::getCost(bool InLoop) const {
  unsigned Limbs = DividendWidth / M.XLen, Words = divideCeil(Width, M.XLen);
  unsigned Cost = 0;
  for (const Move &Each : concat<const Move>(Dividend, Passing))
    Cost += 2 * divideCeil(Each.Mask.getBitWidth(), M.XLen) +
            (Each.Reverses ? getReversalCost() : 0);
  if (!R.Steps)
    return Cost;
  Cost += Limbs * Limbs + Limbs * (2 * Words - 1);
  if (!M.OptForSize)
    Cost += 2 * (M.getLatency(Op::CarrylessMul) - 1);
  return Cost + (InLoop ? 0 : 2 * (Limbs + Words));
}

static Value *emitMoves(Emitter &B, ArrayRef<Move> Moves, Value *Sum,
                        Inputs Get) {
  for (const auto &[Input, Reverses, Left, Mask, IsSigned] : Moves) {
    Value *V = Get(Input);
    if (auto *C = dyn_cast<ConstantInt>(V); C && Reverses)
      V = B.getInt(C->getValue().reverseBits());
    else if (Reverses)
      V = B.CreateUnaryIntrinsic(Intrinsic::bitreverse, V);

    int Width = Mask.getBitWidth(), End = getWidth(V) + Left;
    if (Left < 0)
      V = B.CreateLShr(V, -Left);
    V = B.CreateIntCast(V, Sum->getType(), IsSigned);
    if (Left > 0)
      V = B.CreateShl(V, Left);
    if (!APInt::getBitsSet(Width, std::max(Left, 0), std::min(End, Width))
             .isSubsetOf(Mask))
      V = B.CreateAnd(V, Mask);
    Sum = B.CreateXor(V, Sum);
  }
  return Sum;
}

Value *Recipe::emit(Emitter &B, Inputs Get) const {
  Value *Result = emitMoves(B, Passing, B.getIntN(Width, R.Constant), Get);
  if (!R.Steps)
    return Result;
  APInt Whole = APInt::getAllOnes(DividendWidth);
  int Shift = DividendWidth;
  Value *Bits = emitMoves(B, Dividend, B.getIntN(DividendWidth, 0), Get);
  Value *Quotient = emitProduct(
      B,
      {{nullptr, Reciprocal}, {Bits, Whole}, R.IsReflected ? 0 : Shift, Whole});
  APInt Polynomial = APInt(65, R.Polynomial) << R.IsReflected;
  APInt Kept = APInt(64, R.getRegisterBits() | ~R.Valid).trunc(Width);
  return B.CreateXor(emitProduct(B, {{nullptr, Polynomial},
                                     {Quotient, Whole},
                                     R.IsReflected ? Shift : 0,
                                     Kept}),
                     Result);
}

bool Recipe::givesMatrix() const {
  Emitter B(R.Result, M);
  auto Evaluate = [&](const Value *Input, unsigned Position) {
    Value *Result = emit(B, [&](Value *V) {
      APInt Bits(getWidth(V), 0);
      if (V == Input)
        Bits.setBit(Position);
      return B.getInt(Bits);
    });
    return (cast<ConstantInt>(Result)->getZExtValue() & R.Valid) ^ R.Constant;
  };
  for (ArrayRef<Remainder::Bit> Rest = R.Bits; !Rest.empty();) {
    const Value *V = Rest[0].V;
    for (unsigned Position = 0; int(Position) != getWidth(V); ++Position) {
      bool IsUsed =
          !Rest.empty() && Rest[0].V == V && Rest[0].Position == Position;
      if (Evaluate(V, Position) != (IsUsed ? Rest[0].Column : 0))
        return false;
      Rest = Rest.drop_front(IsUsed);
    }
  }
  return Evaluate(nullptr, 0) == 0;
}

bool Selector::replace(ArrayRef<Remainder> Results, Instruction *Before,
                       unsigned OldCost, bool InLoop, bool ReportsMiss) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  Instruction *Where = Results[0].Result;
  SmallVector<Recipe, 1> Recipes;
  unsigned NewCost = 0;
  for (const Remainder &R : Results) {
    LLVM_DEBUG(R.print(dbgs()));
    NewCost += Recipes.emplace_back(R, M).getCost(InLoop);
    if (R.Steps >= Forms::MinShifts && Recipes.back().isPlainProduct())
      return false;
  }
  LLVM_DEBUG(dbgs() << "  costs " << NewCost << " for " << OldCost << '\n');

  std::optional<Refusal> Why;
  if (NewCost >= OldCost)
    Why = {"two products would not beat its steps", "take more bits at a time"};
  else if (!M.HasCarrylessMultiply)
    Why = {"the Zbkc extension is not enabled", "add _zbkc to -march="};
  else if (!all_of(Recipes, [](const Recipe &R) { return R.givesMatrix(); }))
    Why = {"the products failed their check", "report this as a bug"};
  if (Why) {
    if (ReportsMiss)
      ORE.emit([&] {
        return remarkMissed(DEBUG_TYPE, "RemainderNotSelected", Where,
                            "polynomial remainder", *Why);
      });
    return false;
  }

  ORE.emit([&] {
    return remarkSelected(DEBUG_TYPE, "RemainderSelected", Where,
                          "polynomial remainder", "clmul");
  });
  Emitter B(Before, M);
  B.SetCurrentDebugLocation(Where->getDebugLoc());
  for (auto [R, Way] : zip_equal(Results, Recipes)) {
    auto &DB = FAM.getResult<DemandedBitsAnalysis>(F);
    if (!DB.getDemandedBits(R.Result).isAllOnes())
      dropAssumptionsOfUsers(R.Result, DB, Cleared);
    // A bit that is both fed back and passed on has to be the same each time.
    SmallDenseMap<Value *, Value *> Frozen;
    for (const Remainder::Bit &Each : R.Bits)
      if (Each.Steps && Each.Passes && !Frozen.contains(Each.V))
        Frozen[Each.V] = B.CreateFreeze(Each.V);
    Changes.add(R.Result, Way.emit(B, [&](Value *V) {
      return Frozen.contains(V) ? Frozen[V] : V;
    }));
  }
  return true;
}

PreservedAnalyses Selector::selectLoops() {
  SmallVector<Loop *> Loops;
  for (const auto &[L, Results] : findRemainderLoops(F, FAM)) {
    unsigned OldCost = 0;
    for (const Remainder &R : Results)
      OldCost += StepCost * R.Steps;
    if (replace(Results, &*L->getHeader()->getFirstInsertionPt(), OldCost,
                L->getParentLoop(), /*ReportsMiss=*/true))
      Loops.push_back(L);
  }
  return applyAndDeleteLoops(Changes, Loops);
}

PreservedAnalyses Selector::selectUnrolled(bool ReportsMisses) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  std::vector<Remainder> Found = findUnrolledRemainders(F, FAM);
  // New code is a use of its inputs, so all are weighed first.
  SmallVector<unsigned> OldCosts;
  for (const Remainder &R : Found) {
    SmallVector<Value *> Kept;
    for (const Remainder::Bit &B : R.Bits)
      Kept.push_back(B.V);
    unsigned &Cost = OldCosts.emplace_back(0);
    for (Instruction *I : findDyingInstructions(R.Result, Kept))
      Cost += M.getCost(*I);
  }
  SmallSetVector<BasicBlock *, 4> Blocks;
  for (auto [R, OldCost] : zip_equal(Found, OldCosts)) {
    BasicBlock *BB = R.Result->getParent();
    if (replace(R, R.Result, OldCost,
                FAM.getResult<LoopAnalysis>(F).getLoopFor(BB), ReportsMisses))
      Blocks.insert(BB);
  }
  PreservedAnalyses Preserved = Changes.apply();
  // Later passes would count shifts by zero and unused halves of products.
  for (BasicBlock *BB : Blocks)
    SimplifyInstructionsInBlock(BB);
  return Preserved;
}

PreservedAnalyses SelectRemaindersPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled ||
      !(M.HasCarrylessMultiply ||
        FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).allowExtraAnalysis(
            DEBUG_TYPE)))
    return PreservedAnalyses::all();

  PreservedAnalyses Preserved = Selector(F, FAM).selectLoops();
  FAM.invalidate(F, Preserved);
  for (unsigned Round = 0; Round != MaxRounds; ++Round) {
    PreservedAnalyses PA = Selector(F, FAM).selectUnrolled(Round == 0);
    if (PA.areAllPreserved())
      break;
    FAM.invalidate(F, PA);
    Preserved.intersect(PA);
  }
  return Preserved;
}
