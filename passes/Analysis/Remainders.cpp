//===- Remainders.cpp - Remainders modulo a polynomial --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bilinear gives a value's exact form, by running its loop or following its
// chain of steps. The polynomial is guessed from neighbouring columns of that
// form's matrix, and then has to account for every column.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Remainders.h"
#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Analysis/CarrylessForms.h"
#include "XCrypt/Analysis/Machine.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

uint64_t Remainder::getRegisterBits() const {
  if (KeepsShiftedOut)
    return ~uint64_t(0);
  return IsReflected ? maskTrailingZeros<uint64_t>(Tap)
                     : maskTrailingOnes<uint64_t>(Tap + 1);
}

uint64_t Remainder::step(uint64_t Register) const {
  uint64_t Shifted = IsReflected ? Register >> 1 : Register << 1;
  return (Shifted & getRegisterBits()) ^ (Register >> Tap & 1 ? Polynomial : 0);
}

/// A constant table that one bit indexes is a choice between two constants.
static std::optional<Bilinear>
evaluateLoad(LoadInst &Load, function_ref<const Bilinear *(Value *)> Get) {
  auto *GEP = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
  auto *Table = GEP ? dyn_cast<Constant>(GEP->getPointerOperand()) : nullptr;
  if (!Table || !Load.isSimple() || !BitFlow::isTracked(&Load))
    return std::nullopt;
  const DataLayout &DL = Load.getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
  SmallMapVector<Value *, APInt, 4> Indices;
  if (!GEP->collectOffset(DL, Offset.getBitWidth(), Indices, Offset) ||
      Indices.size() != 1)
    return std::nullopt;
  const Bilinear *Index = Get(Indices.front().first);
  if (!Index || Index->getWidth() == 1 ||
      !(*Index & ~APInt(Index->getWidth(), 1)).terms().empty())
    return std::nullopt;
  auto Read = [&](const APInt &At) {
    return dyn_cast_or_null<ConstantInt>(
        ConstantFoldLoadFromConstPtr(Table, Load.getType(), At, DL));
  };
  ConstantInt *IfClear = Read(Offset),
              *IfSet = Read(Offset + Indices.front().second);
  if (!IfClear || !IfSet)
    return std::nullopt;
  return Bilinear::select(*Index, Bilinear(IfSet->getValue()),
                          Bilinear(IfClear->getValue()));
}

/// Fails if \p Form is not affine.
static bool readMatrix(Remainder &R, const Bilinear &Form,
                       const Forms &Values) {
  std::map<std::pair<Bilinear::Input, unsigned>, uint64_t> Columns;
  for (const auto &[T, Mask] : Form.terms()) {
    uint64_t Bits = Mask.getZExtValue() & R.Valid;
    if (T.Selector && T.Source && Bits)
      return false;
    if (T.Selector)
      Columns[{T.Selector, T.Bit}] ^= Bits;
    else if (!T.Source)
      R.Constant = Bits;
    for (; T.Source && Bits; Bits &= Bits - 1)
      Columns[{T.Source, countr_zero(Bits) - T.Shift}] ^= Bits & -Bits;
  }
  for (auto [From, Column] : Columns)
    if (Column)
      R.Bits.push_back({Values.getValue(From.first), From.second, Column});
  return true;
}

/// Where a column has the tap set, the next one shows the polynomial. If none
/// has a next, the polynomial is itself the column farthest from the tap.
static SmallVector<uint64_t> guessPolynomials(Remainder Guess,
                                              ArrayRef<uint64_t> Columns) {
  constexpr unsigned MaxGuesses = 8;
  Guess.Polynomial = 0;
  std::map<uint64_t, unsigned> Votes;
  for (auto [A, B] : zip(Columns, drop_begin(Columns)))
    for (auto [Column, Next] : {std::pair(A, B), std::pair(B, A)})
      if (Column >> Guess.Tap & 1)
        ++Votes[Guess.step(Column) ^ Next];
  SmallVector<std::pair<uint64_t, unsigned>> Ranked(Votes.begin(), Votes.end());
  stable_sort(Ranked, [](auto &A, auto &B) { return A.second > B.second; });

  SmallVector<uint64_t> Guesses{*min_element(Columns, [&](auto A, auto B) {
    return Guess.IsReflected ? countr_zero(A) > countr_zero(B) : A < B;
  })};
  append_range(Guesses,
               make_first_range(ArrayRef(Ranked).take_front(MaxGuesses)));
  return Guesses;
}

/// Finds the register that gives, in the fewest steps, each column of \p R that
/// has several bits. Only those in \p Within count.
static bool findRegister(Remainder &R, uint64_t Within = ~uint64_t(0)) {
  SmallVector<uint64_t, 64> Columns;
  uint64_t Reached = 0;
  for (Remainder::Bit &B : R.Bits) {
    uint64_t Column = B.Column & Within;
    B.Passes = popcount(Column) > 1 ? 0 : Column;
    if (Column != B.Passes) {
      Columns.push_back(Column);
      Reached |= Column;
    }
  }
  if (Columns.empty())
    return true;
  SmallVector<uint64_t, 64> Distinct = Columns;
  sort(Distinct);
  Distinct.erase(unique(Distinct), Distinct.end());
  auto Find = [&](uint64_t Column) -> std::optional<unsigned> {
    const uint64_t *It = lower_bound(Distinct, Column);
    if (It == Distinct.end() || *It != Column)
      return std::nullopt;
    return It - Distinct.begin();
  };

  SmallVector<unsigned, 64> Best;
  for (bool IsReflected : {false, true}) {
    Remainder Guess{R.Result, R.Valid};
    Guess.IsReflected = IsReflected;
    Guess.Tap = IsReflected ? countr_zero(Reached) : Log2_64(Reached);
    for (uint64_t Polynomial : guessPolynomials(Guess, Columns)) {
      Guess.Polynomial = Polynomial;
      SmallVector<unsigned, 64> StepsOf(Distinct.size());
      unsigned Missing = Distinct.size(), Steps = 0;
      unsigned Limit = R.Steps ? R.Steps - 1 : Remainder::MaxSteps;
      for (uint64_t Register = Polynomial; Missing && Steps != Limit;
           Register = Guess.step(Register)) {
        ++Steps;
        if (std::optional<unsigned> N = Find(Register); N && !StepsOf[*N]) {
          StepsOf[*N] = Steps;
          --Missing;
        }
      }
      if (Missing)
        continue;
      std::tie(R.Polynomial, R.Tap, R.IsReflected, R.Steps) =
          std::tuple(Polynomial, Guess.Tap, IsReflected, Steps);
      Best = std::move(StepsOf);
    }
  }
  if (Best.empty())
    return false;
  for (Remainder::Bit &B : R.Bits)
    if (std::optional<unsigned> N = Find(B.Column & Within))
      B.Steps = Best[*N];
  return true;
}

/// Where a register that is narrower than its variable may end: at the highest
/// bit of an input that is tested, or just below where the lowest comes to lie.
static SmallSetVector<unsigned, 4> guessTaps(const Bilinear &Form) {
  SmallMapVector<Bilinear::Input, std::pair<unsigned, unsigned>, 4> Tested;
  for (const Bilinear::Term &T : make_first_range(Form.terms()))
    if (T.Selector)
      Tested.insert({T.Selector, {T.Bit, 0}}).first->second.second = T.Bit;
  constexpr unsigned MaxGuesses = 4;
  SmallSetVector<unsigned, 4> Taps;
  for (const Bilinear::Term &T : make_first_range(Form.terms())) {
    if (!Tested.contains(T.Source))
      continue;
    auto [Lowest, Highest] = Tested.lookup(T.Source);
    for (unsigned Tap : {Highest, Lowest + T.Shift - 1})
      if (Tap < Form.getWidth() - 1 && Taps.size() != MaxGuesses)
        Taps.insert(Tap);
  }
  return Taps;
}

/// Finds a register that ends at \p Tap, and leaves above that what it shifts
/// out.
static bool findNarrowRegister(Remainder &R, unsigned Tap) {
  if (!findRegister(R, maskTrailingOnes<uint64_t>(Tap + 1)) || !R.Steps ||
      R.IsReflected)
    return false;
  R.KeepsShiftedOut = true;
  SmallVector<uint64_t, 64> After{0, R.Polynomial};
  while (After.size() <= R.Steps)
    After.push_back(R.step(After.back()));
  return all_of(R.Bits, [&](Remainder::Bit &B) {
    B.Passes = (B.Column ^ After[B.Steps]) & R.Valid;
    return popcount(B.Passes) <= 1;
  });
}

static std::optional<Remainder> describe(Instruction *I, const Bilinear &Form,
                                         const Forms &Values,
                                         FunctionAnalysisManager &FAM) {
  if (Form.getWidth() > 64)
    return std::nullopt;
  Remainder Whole{I, maskTrailingOnes<uint64_t>(Form.getWidth())};
  if (!readMatrix(Whole, Form, Values))
    return std::nullopt;

  // Another rewrite may change the bits that nothing demands.
  auto &DB = FAM.getResult<DemandedBitsAnalysis>(*I->getFunction());
  Remainder Demanded{I, DB.getDemandedBits(I).getZExtValue()};
  readMatrix(Demanded, Form, Values);
  for (const Remainder::Bit &B : Demanded.Bits)
    if (auto *Input = dyn_cast<Instruction>(B.V);
        Input && !DB.getDemandedBits(Input)[B.Position])
      return std::nullopt;

  if (findRegister(Whole))
    return Whole;
  if (Remainder R = Demanded; R.Valid != Whole.Valid && findRegister(R))
    return R;
  for (unsigned Tap : guessTaps(Form))
    if (Remainder R = Whole; findNarrowRegister(R, Tap))
      return R;
  return std::nullopt;
}

std::vector<RemainderLoop>
xcrypt::findRemainderLoops(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  const DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  std::vector<RemainderLoop> Found;
  for (Loop *L : LI.getLoopsInPreorder()) {
    Forms Values;
    auto Results = runLoop(*L, LI, DT, Values, evaluateLoad);
    if (!Results)
      continue;
    RemainderLoop Whole{L, {}};
    for (Instruction *I : *Results)
      if (auto R = describe(I, *Values.lookup(I), Values, FAM))
        Whole.Results.push_back(std::move(*R));
    if (Whole.Results.size() == Results->size() &&
        any_of(Whole.Results, [](const Remainder &R) {
          return R.Steps >= Remainder::MinSteps;
        }))
      Found.push_back(std::move(Whole));
  }
  return Found;
}

namespace {

/// A chain starts where one bit is spread over several, and holds the values
/// that are affine in that.
class ChainFinder {
public:
  ChainFinder(Function &F, FunctionAnalysisManager &FAM) : F(F), FAM(FAM) {}

  std::vector<Remainder> run();

private:
  const Bilinear *get(Value *V, unsigned Depth);
  std::optional<Bilinear> evaluate(Instruction &I, unsigned Depth = 0) {
    auto Get = [&](Value *V) { return get(V, Depth); };
    auto *Load = dyn_cast<LoadInst>(&I);
    return Load ? evaluateLoad(*Load, Get) : Bilinear::evaluate(I, Get);
  }
  bool canStart(const Instruction &I, const Bilinear &Form) const;
  void follow(Instruction &I);

  Function &F;
  FunctionAnalysisManager &FAM;
  Forms Values;
  DenseMap<const Value *, unsigned> Position;
  /// Each value in a chain, with the last use of it or of one before it.
  MapVector<Value *, unsigned> LastUse;
  std::vector<Remainder> Found;
};

} // namespace

/// Before a chain, only a register and its data are told apart. Whatever mixes
/// more than that is an input.
const Bilinear *ChainFinder::get(Value *V, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth || Values.lookup(I))
    return Values.get(V);
  if (std::optional<Bilinear> Form = evaluate(*I, Depth + 1)) {
    SmallVector<Bilinear::Input> Sources;
    for (const Bilinear::Term &T : make_first_range(Form->terms()))
      if (T.Source)
        Sources.push_back(T.Source);
    if (!Form->getNumConditional() &&
        (Sources.size() < 2 ||
         (Sources.size() == 2 && Sources[0] != Sources[1])))
      Values.set(I, std::move(*Form));
  }
  return Values.get(V);
}

/// Neither a signed number nor a choice between constants is a register's step.
bool ChainFinder::canStart(const Instruction &I, const Bilinear &Form) const {
  bool IsSigned = isa<SExtInst>(I) || I.getOpcode() == Instruction::AShr;
  return Form.getNumConditional() && none_of(Form.terms(), [&](auto &Term) {
           Value *Selector = Values.getValue(Term.first.Selector);
           return isa_and_nonnull<CmpInst>(Selector) ||
                  (IsSigned && Term.first.Source && Term.second.popcount() > 1);
         });
}

static bool maySpread(Instruction &I) {
  return isa<SelectInst, SExtInst, LoadInst>(I) ||
         match(&I, m_Neg(m_Value())) ||
         match(&I, m_Add(m_Value(), m_AllOnes())) ||
         match(&I, m_Mul(m_Value(), m_Constant())) ||
         match(&I, m_AShr(m_Value(), m_Constant()));
}

void ChainFinder::follow(Instruction &I) {
  unsigned Last = 0;
  for (Value *Operand : I.operands())
    Last = std::max(Last, LastUse.lookup(Operand));
  if (!Last && !maySpread(I))
    return;
  std::optional<Bilinear> Form = evaluate(I);
  if (!Form || Form->terms().size() > Forms::MaxTerms ||
      any_of(make_first_range(Form->terms()),
             [](const Bilinear::Term &T) { return T.Selector && T.Source; }) ||
      (!Last && !canStart(I, *Form)))
    return;

  // A part ends where all that follows depends on it through one value.
  unsigned XLen = FAM.getResult<MachineAnalysis>(F).XLen;
  if (Last == Position.lookup(&I) && Form->getNumConditional() >= XLen) {
    std::optional<Remainder> R = describe(&I, *Form, Values, FAM);
    if (R && R->Steps >= XLen) {
      Found.push_back(std::move(*R));
      Values.get(&I);
      return;
    }
  }
  Values.set(&I, std::move(*Form));
  Last = std::max(Last, Position.lookup(&I));
  for (User *U : I.users())
    Last = std::max(Last, Position.lookup(U));
  LastUse[&I] = Last;
}

std::vector<Remainder> ChainFinder::run() {
  ReversePostOrderTraversal<Function *> Blocks(&F);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      Position.try_emplace(&I, Position.size() + 1);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      follow(I);

  // The last value of a chain that is a remainder. Its users come first.
  SmallPtrSet<User *, 32> Covered;
  for (const Remainder &R : Found)
    Covered.insert(R.Result);
  for (Value *V : reverse(make_first_range(LastUse))) {
    auto *I = cast<Instruction>(V);
    if (!all_of(I->users(), [&](User *U) { return Covered.contains(U); })) {
      const Bilinear &Form = *Values.lookup(I);
      if (Form.getNumConditional() < Remainder::MinSteps)
        continue;
      std::optional<Remainder> R = describe(I, Form, Values, FAM);
      if (!R || R->Steps < Remainder::MinSteps)
        continue;
      Found.push_back(std::move(*R));
    }
    Covered.insert(I);
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && Load->getPointerOperand()->hasOneUse())
      Covered.insert(cast<User>(Load->getPointerOperand()));
  }
  return std::move(Found);
}

std::vector<Remainder>
xcrypt::findUnrolledRemainders(Function &F, FunctionAnalysisManager &FAM) {
  return ChainFinder(F, FAM).run();
}

void Remainder::print(raw_ostream &OS) const {
  Result->printAsOperand(OS, /*PrintType=*/false);
  OS << " = " << Steps << " steps " << (IsReflected ? "right" : "left")
     << " by 0x" << utohexstr(Polynomial, /*LowerCase=*/true) << " from bit "
     << Tap << ", of";
  const Value *Previous = nullptr;
  for (const Bit &B : Bits)
    if (std::exchange(Previous, B.V) != B.V)
      B.V->printAsOperand(OS << ' ', /*PrintType=*/false);
  OS << '\n';
}

PreservedAnalyses RemainderPrinterPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  OS << "Remainders in '" << F.getName() << "':\n";
  for (const RemainderLoop &Found : findRemainderLoops(F, FAM))
    for (const Remainder &R : Found.Results)
      R.print(OS << "  ");
  for (const Remainder &R : findUnrolledRemainders(F, FAM))
    R.print(OS << "  ");
  return PreservedAnalyses::all();
}
