//===- CarrylessMultiply.cpp - Products over GF(2) ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The proof is a symbolic execution, on inputs of which nothing is assumed. A
// loop is run trip by trip until it must end. Each result is then an xor of
// conditional shifts, and is a product if those are exactly a product's:
//
//   clmul(A, B) = xor over J of  (bit J of B) ? A << J : 0
//
// A loop may end early, once some bits of its inputs are zero. The result at
// each such exit has to equal the final one with those bits zero.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Analysis/Bilinear.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Printable.h"
#include <unordered_map>

using namespace llvm;
using namespace llvm::xcrypt;

/// Fewer conditional shifts are not worth a multiplication.
static constexpr unsigned MinShifts = 7, MinShiftsPerProduct = 4;
static constexpr unsigned MaxProducts = 4;
/// The budget, which keeps the time linear in the size of the function.
static constexpr unsigned MaxTerms = MaxProducts * Bilinear::MaxWidth;
static constexpr unsigned MaxTrips = Bilinear::MaxWidth + 1;
static constexpr unsigned MaxLoopSize = 256, MaxDepth = 8;

namespace {

/// The forms of values, and the inputs that those name.
class Forms {
public:
  /// Null if \p V is not an integer of a width that forms can have. A value
  /// that has no form yet becomes an input.
  const Bilinear *get(Value *V);
  const Bilinear *lookup(Value *V) const {
    auto It = Known.find(V);
    return It == Known.end() ? nullptr : &It->second;
  }
  void set(Value *V, Bilinear Form) {
    Known.insert_or_assign(V, std::move(Form));
  }
  void forget(Value *V) { Known.erase(V); }

  std::optional<CarrylessSum> matchSum(Instruction *Result,
                                       const Bilinear &Form) const;

private:
  std::unordered_map<Value *, Bilinear> Known;
  std::vector<Value *> Inputs{nullptr};
};

/// Runs one loop.
class LoopProver {
public:
  /// With \p SeesProducts, conditional shifts before the loop count as its own,
  /// as a peeled trip should; without, they are inputs.
  LoopProver(Loop &L, const LoopInfo &LI, const DominatorTree &DT,
             bool SeesProducts)
      : L(L), LI(LI), DT(DT), Blocks(&L), SeesProducts(SeesProducts) {
    Blocks.perform(&LI);
  }

  std::optional<CarrylessMultiply> run();

private:
  enum class Step { Repeat, Leave, Fail };

  const Bilinear *get(Value *V, unsigned Depth = 0);
  std::optional<Bilinear> evaluate(Instruction &I, unsigned Depth = 0) {
    return Bilinear::evaluate(I, [&](Value *V) { return get(V, Depth); });
  }
  std::optional<Bilinear> follow(PHINode &Phi, BasicBlock *From, BasicBlock *To,
                                 unsigned Depth);
  std::optional<Bilinear> arrive(PHINode &Phi, BasicBlock *From,
                                 unsigned Depth);
  Step testExit(BranchInst &Branch);
  Step runTrip(BasicBlock *From);

  Loop &L;
  const LoopInfo &LI;
  const DominatorTree &DT;
  LoopBlocksRPO Blocks;
  bool SeesProducts;
  Forms Values;
  SmallVector<Instruction *, 2> Results;

  struct EarlyExit {
    Bilinear Zero;
    Instruction *Result;
    Bilinear Form;
  };
  std::vector<EarlyExit> EarlyExits;
};

} // namespace

const Bilinear *Forms::get(Value *V) {
  if (const Bilinear *Form = lookup(V))
    return Form;
  auto *Ty = dyn_cast<IntegerType>(V->getType());
  if (!Ty || Ty->getBitWidth() > Bilinear::MaxWidth)
    return nullptr;
  if (auto *C = dyn_cast<ConstantInt>(V)) {
    set(V, Bilinear(C->getValue()));
  } else {
    set(V, Bilinear(Inputs.size(), Ty->getBitWidth()));
    Inputs.push_back(V);
  }
  return lookup(V);
}

/// The mask of the conditional shift for each bit of the selector.
using Rows = SmallDenseMap<unsigned, APInt, 4>;

static bool hasRows(const CarrylessProduct &P, const Rows &Wanted) {
  unsigned Width = P.Mask.getBitWidth();
  return all_of(seq(P.B.Mask.getBitWidth()), [&](unsigned J) {
    auto It = Wanted.find(J);
    return !P.B.Mask[J] ||
           (Bilinear::shift(P.A.Mask, int(J) - P.Shift, Width) & P.Mask) ==
               (It == Wanted.end() ? APInt(Width, 0) : It->second);
  });
}

/// All of each 32-bit word that \p Mask has a bit in.
static APInt fillWords(const APInt &Mask) {
  APInt Filled = Mask;
  for (unsigned Low = 0; Low < Mask.getBitWidth(); Low += 32) {
    unsigned Size = std::min(32u, Mask.getBitWidth() - Low);
    if (!Mask.extractBits(Size, Low).isZero())
      Filled.setBits(Low, Low + Size);
  }
  return Filled;
}

static std::optional<CarrylessProduct> matchProduct(Value *A, Value *B,
                                                    int Shift, const Rows &R) {
  auto Empty = [](Value *V, unsigned Otherwise) {
    return APInt(V ? V->getType()->getIntegerBitWidth() : Otherwise, 0);
  };
  CarrylessProduct P{{A, Empty(A, Bilinear::MaxWidth)},
                     {B, Empty(B, 1)},
                     Shift,
                     APInt(R.begin()->second.getBitWidth(), 0)};
  for (const auto &[J, Mask] : R) {
    P.A.Mask |= Bilinear::shift(Mask, Shift - int(J), P.A.Mask.getBitWidth());
    P.B.Mask.setBit(J);
    P.Mask |= Mask;
  }
  if (!hasRows(P, R))
    return std::nullopt;

  // Drop the masks that make no difference.
  for (APInt *Mask : {&P.A.Mask, &P.B.Mask, &P.Mask}) {
    APInt Least = *Mask;
    *Mask = Mask == &P.Mask ? Least | ~Least : fillWords(Least);
    if (!hasRows(P, R))
      *Mask = Least;
  }
  return P;
}

std::optional<CarrylessSum> Forms::matchSum(Instruction *Result,
                                            const Bilinear &Form) const {
  std::map<std::tuple<Bilinear::Input, Bilinear::Input, int>, Rows> Groups;
  for (const auto &[T, Mask] : Form.terms())
    Groups[{T.Source, T.Selector, T.Source ? int(T.Bit) - T.Shift : 0}]
        .try_emplace(T.Bit, Mask);
  if (Groups.size() > 2 * MaxProducts)
    return std::nullopt;

  CarrylessSum Sum{Result, {}};
  unsigned NumProducts = 0;
  for (const auto &[Key, R] : Groups) {
    auto [Source, Selector, Shift] = Key;
    Value *A = Inputs[Source], *B = Inputs[Selector];
    std::optional<CarrylessProduct> P = matchProduct(A, B, Shift, R);
    // A constant does not tell how far it was shifted; try the high half too.
    if (!P && !A)
      P = matchProduct(A, B, Form.getWidth(), R);
    if (!P)
      return std::nullopt;
    NumProducts += B != nullptr;
    Sum.Products.push_back(std::move(*P));
  }
  if (NumProducts > MaxProducts ||
      Form.getNumConditional() < MinShiftsPerProduct * NumProducts)
    return std::nullopt;
  return Sum;
}

/// Whether \p Form is one shift of an input, or a mask made from one bit. Any
/// other that is to be multiplied has to be an input itself.
static bool isPlain(const Bilinear &Form) {
  const Bilinear::Terms &Terms = Form.terms();
  return (Terms.size() == 1 && !Form.getNumConditional()) ||
         (Form.getWidth() == 1 && Terms.size() == 2 && Terms.count({})) ||
         (Terms.size() <= 2 &&
          none_of(Terms, [](auto &T) { return T.first.Source; }));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Null for a value of the loop that has no form in this trip.
const Bilinear *LoopProver::get(Value *V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (I && (L.contains(I) || Values.lookup(I)))
    return Values.lookup(I);
  // An earlier loop may be deleted, and then only its results keep their
  // values.
  const Loop *Home = I ? LI.getLoopFor(I->getParent()) : nullptr;
  if (I && Depth != MaxDepth && (!Home || Home->contains(&L)))
    if (std::optional<Bilinear> Form = evaluate(*I, Depth + 1))
      if (isPlain(*Form) || (SeesProducts && Form->getNumConditional()))
        Values.set(I, std::move(*Form));
  return Values.get(V);
}

/// The value that \p Phi gets if control takes the edge.
std::optional<Bilinear> LoopProver::follow(PHINode &Phi, BasicBlock *From,
                                           BasicBlock *To, unsigned Depth) {
  if (To == Phi.getParent()) {
    const Bilinear *Form = get(Phi.getIncomingValueForBlock(From));
    return Form ? std::optional(*Form) : std::nullopt;
  }
  if (To == L.getHeader() || !L.contains(To) || Depth == MaxDepth)
    return std::nullopt;
  return arrive(Phi, To, Depth + 1);
}

/// The value that \p Phi gets if control reaches the end of \p From.
std::optional<Bilinear> LoopProver::arrive(PHINode &Phi, BasicBlock *From,
                                           unsigned Depth) {
  auto *Branch = cast<BranchInst>(From->getTerminator());
  auto Take = [&](unsigned Successor) {
    return follow(Phi, From, Branch->getSuccessor(Successor), Depth);
  };
  if (Branch->isUnconditional())
    return Take(0);
  const Bilinear *Condition = get(Branch->getCondition());
  if (!Condition)
    return std::nullopt;
  if (std::optional<APInt> Constant = Condition->getConstant())
    return Take(Constant->isZero());
  std::optional<Bilinear> IfTrue = Take(0), IfFalse = Take(1);
  return IfTrue && IfFalse ? Bilinear::select(*Condition, *IfTrue, *IfFalse)
                           : std::nullopt;
}

LoopProver::Step LoopProver::testExit(BranchInst &Branch) {
  if (!all_of(Results, [&](Instruction *I) { return Values.lookup(I); }))
    return Step::Fail;
  bool LeavesIfTrue = !L.contains(Branch.getSuccessor(0));
  if (const Bilinear *Condition = get(Branch.getCondition()))
    if (std::optional<APInt> Constant = Condition->getConstant())
      return Constant->isOne() == LeavesIfTrue ? Step::Leave : Step::Repeat;

  auto *Compare = dyn_cast<ICmpInst>(Branch.getCondition());
  const Bilinear *Left = Compare ? get(Compare->getOperand(0)) : nullptr;
  const Bilinear *Right = Compare ? get(Compare->getOperand(1)) : nullptr;
  std::optional<ZeroTest> Test =
      Left && Right ? asZeroTest(Compare->getPredicate(), *Left, *Right)
                    : std::nullopt;
  if (!Test || Test->HoldsIfZero != LeavesIfTrue ||
      !Test->Bits.assumingZero(Test->Bits))
    return Step::Fail;
  for (Instruction *I : Results)
    EarlyExits.push_back({Test->Bits, I, *Values.lookup(I)});
  return Step::Repeat;
}

/// Evaluates every block, taken or not; phis choose among their values.
LoopProver::Step LoopProver::runTrip(BasicBlock *From) {
  SmallVector<std::pair<PHINode *, Bilinear>, 4> Carried;
  for (PHINode &Phi : L.getHeader()->phis()) {
    const Bilinear *Form = get(Phi.getIncomingValueForBlock(From));
    if (!Form || Form->terms().size() > MaxTerms)
      return Step::Fail;
    Carried.emplace_back(&Phi, *Form);
  }
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      Values.forget(&I);
  for (auto &[Phi, Form] : Carried)
    Values.set(Phi, std::move(Form));

  for (BasicBlock *BB : Blocks) {
    for (Instruction &I : *BB) {
      auto *Phi = dyn_cast<PHINode>(&I);
      if (Phi && BB == L.getHeader())
        continue;
      std::optional<Bilinear> Form =
          Phi ? arrive(*Phi, DT.getNode(BB)->getIDom()->getBlock(), 0)
              : evaluate(I);
      if (Form && Form->terms().size() <= MaxTerms)
        Values.set(&I, std::move(*Form));
    }
    if (L.isLoopExiting(BB))
      if (Step S = testExit(*cast<BranchInst>(BB->getTerminator()));
          S != Step::Repeat)
        return S;
  }
  return Step::Repeat;
}

std::optional<CarrylessMultiply> LoopProver::run() {
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      if (any_of(I.users(),
                 [&](User *U) { return !L.contains(cast<Instruction>(U)); }))
        Results.push_back(&I);

  Step S = runTrip(L.getLoopPredecessor());
  for (unsigned Trips = 1; S == Step::Repeat && Trips != MaxTrips; ++Trips)
    S = runTrip(L.getLoopLatch());
  if (S != Step::Leave)
    return std::nullopt;
  Instruction **Product = find_if(Results, [&](Instruction *I) {
    return Values.lookup(I)->getNumConditional() >= MinShifts;
  });
  if (Product == Results.end())
    return std::nullopt;

  CarrylessMultiply Found{*Product, &L, {}};
  for (const EarlyExit &E : EarlyExits)
    if (!(E.Form.assumingZero(E.Zero) ==
          Values.lookup(E.Result)->assumingZero(E.Zero)))
      return Found;
  SmallVector<CarrylessSum, 2> Sums;
  for (Instruction *I : Results) {
    std::optional<CarrylessSum> Sum = Values.matchSum(I, *Values.lookup(I));
    if (!Sum)
      return Found;
    Sums.push_back(std::move(*Sum));
  }
  Found.Sums = std::move(Sums);
  return Found;
}

/// Whether \p L is small, only computes, and tests for its end once a trip.
static bool canRun(Loop &L, const LoopInfo &LI, const DominatorTree &DT) {
  BasicBlock *Exiting = L.getExitingBlock(), *Latch = L.getLoopLatch();
  if (!L.isInnermost() || !Exiting || !Latch || !L.getLoopPredecessor() ||
      !DT.dominates(Exiting, Latch))
    return false;
  unsigned Size = 0;
  for (BasicBlock *BB : L.blocks())
    if ((Size += BB->sizeWithoutDebug()) > MaxLoopSize ||
        !isa<BranchInst>(BB->getTerminator()) || BB->hasAddressTaken() ||
        any_of(*BB, [](Instruction &I) {
          return I.mayHaveSideEffects() || I.mayReadFromMemory();
        }))
      return false;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  return !containsIrreducibleCFG<BasicBlock *>(Blocks, LI);
}

//===----------------------------------------------------------------------===//
// Straight-line code
//===----------------------------------------------------------------------===//

/// Does not look into the loops in \p Found: once one is deleted, only its
/// results keep their values.
static void findUnrolled(Function &F, std::vector<CarrylessMultiply> &Found) {
  SmallPtrSet<BasicBlock *, 8> Doomed;
  for (const CarrylessMultiply &Product : Found)
    if (!Product.Sums.empty())
      Doomed.insert(Product.Rolled->block_begin(), Product.Rolled->block_end());

  // A sum has a use or two in the next step; a factor has one in every step.
  constexpr unsigned FactorUses = 4;
  Forms Values;
  SmallVector<std::pair<Instruction *, Bilinear>, 0> Long;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    if (Doomed.contains(BB))
      continue;
    for (Instruction &I : *BB) {
      std::optional<Bilinear> Form =
          Bilinear::evaluate(I, [&](Value *V) { return Values.get(V); });
      if (!Form || Form->terms().size() > MaxTerms)
        continue;
      unsigned Shifts = Form->getNumConditional();
      if (Shifts >= MinShifts)
        Long.emplace_back(&I, *Form);
      if (isPlain(*Form) || (Shifts && !I.hasNUsesOrMore(FactorUses)))
        Values.set(&I, std::move(*Form));
    }
  }

  // The last value of a chain that is a product. Its users come first.
  SmallPtrSet<User *, 32> Covered;
  for (const auto &[I, Form] : reverse(Long)) {
    bool IsCovered =
        !I->hasNUsesOrMore(FactorUses) &&
        all_of(I->users(), [&](User *U) { return Covered.contains(U); });
    if (!IsCovered)
      if (std::optional<CarrylessSum> Sum = Values.matchSum(I, Form)) {
        Found.push_back({I, nullptr, {std::move(*Sum)}});
        IsCovered = true;
      }
    if (IsCovered)
      Covered.insert(I);
  }
}

std::vector<CarrylessMultiply>
xcrypt::findCarrylessMultiplies(Function &F, FunctionAnalysisManager &FAM) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  const DominatorTree &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  std::vector<CarrylessMultiply> Found;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!canRun(*L, LI, DT))
      continue;
    std::optional<CarrylessMultiply> Product =
        LoopProver(*L, LI, DT, /*SeesProducts=*/true).run();
    if (!Product || Product->Sums.empty())
      Product = LoopProver(*L, LI, DT, /*SeesProducts=*/false).run();
    if (Product)
      Found.push_back(std::move(*Product));
  }
  findUnrolled(F, Found);
  return Found;
}

static Printable print(const CarrylessProduct::Factor &F) {
  return Printable([&F](raw_ostream &OS) {
    if (F.V)
      F.V->printAsOperand(OS, /*PrintType=*/false);
    if (!F.V || !F.Mask.isAllOnes())
      OS << (F.V ? " & " : "") << toString(F.Mask, 16, false, true);
  });
}

PreservedAnalyses
CarrylessMultiplyPrinterPass::run(Function &F, FunctionAnalysisManager &FAM) {
  OS << "Carry-less multiplications in '" << F.getName() << "':\n";
  for (const CarrylessMultiply &Found : findCarrylessMultiplies(F, FAM)) {
    if (Found.Sums.empty())
      OS << "  %" << Found.Where->getName() << " is not a product\n";
    for (const CarrylessSum &Sum : Found.Sums) {
      OS << "  %" << Sum.Result->getName() << " = ";
      ListSeparator Xor(" ^ ");
      for (const CarrylessProduct &P : Sum.Products) {
        OS << Xor << "clmul(" << print(P.A) << ", " << print(P.B) << ")";
        if (P.Shift)
          OS << (P.Shift < 0 ? " << " : " >> ") << std::abs(P.Shift);
        if (!P.Mask.isAllOnes())
          OS << " & " << toString(P.Mask, 16, false, true);
      }
      OS << "\n";
    }
  }
  return PreservedAnalyses::all();
}
