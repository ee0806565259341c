//===- CarrylessMultiply.cpp - Products over GF(2) ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The proof is a symbolic execution, on inputs of which nothing is assumed.
// Straight-line code is evaluated here, and loops in CarrylessLoops.cpp.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessMultiply.h"
#include "XCrypt/Analysis/CarrylessForms.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Printable.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Whether \p Form may be a factor with holes that is an xor of shifts of one
/// input, as in Karatsuba's method.
static bool isSumOfLanes(const Bilinear &Form) {
  constexpr unsigned MaxLanes = 4;
  const Bilinear::Terms &Terms = Form.terms();
  return Terms.size() <= MaxLanes && !Form.getNumConditional() &&
         Form.hasHoles() &&
         Terms.begin()->first.Source == Terms.rbegin()->first.Source;
}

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
  SmallVector<std::tuple<Instruction *, Bilinear, bool>, 0> Long;
  SmallPtrSet<Value *, 16> FromHoles;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    if (Doomed.contains(BB))
      continue;
    for (Instruction &I : *BB) {
      std::optional<Bilinear> Form =
          Bilinear::evaluate(I, [&](Value *V) { return Values.get(V); });
      bool HasHoles =
          Form ? any_of(I.operand_values(),
                        [&](Value *V) { return FromHoles.contains(V); })
               : (Form = Values.evaluateProductWithHoles(I)).has_value();
      if (!Form || Form->terms().size() > Forms::MaxTerms)
        continue;
      unsigned Shifts = Form->getNumConditional();
      if (Shifts >= Forms::MinShifts)
        Long.push_back({&I, *Form, HasHoles});
      if (!Forms::isPlain(*Form) && !isSumOfLanes(*Form) &&
          (!Shifts || I.hasNUsesOrMore(FactorUses)))
        continue;
      Values.set(&I, std::move(*Form));
      if (HasHoles)
        FromHoles.insert(&I);
    }
  }

  // The last value of a chain that is a product. Its users come first.
  SmallPtrSet<User *, 32> Covered;
  for (const auto &[I, Form, HasHoles] : reverse(Long)) {
    bool IsCovered =
        !I->hasNUsesOrMore(FactorUses) &&
        all_of(I->users(), [&](User *U) { return Covered.contains(U); });
    if (!IsCovered) {
      if (std::optional<CarrylessSum> Sum = Values.matchSum(I, Form)) {
        Found.push_back({I, nullptr, {std::move(*Sum)}, HasHoles});
        IsCovered = true;
      } else if (I->getOpcode() == Instruction::And && Form.hasHoles() &&
                 Values.hasUnnamedInput(Form)) {
        Found.push_back({I, nullptr, {}, HasHoles});
      }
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
  for (Loop *L : LI.getLoopsInPreorder())
    if (std::optional<CarrylessMultiply> Product =
            findCarrylessLoop(*L, LI, DT))
      Found.push_back(std::move(*Product));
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
