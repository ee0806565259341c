//===- CarrylessForms.cpp - Which forms are products ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Groups the terms of a form by their factors, guesses a product for each
// group, and checks it row by row.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessForms.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::xcrypt;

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

bool Forms::hasUnnamedInput(const Bilinear &Form) const {
  return any_of(make_first_range(Form.terms()), [&](const Bilinear::Term &T) {
    return (T.Source && !Inputs[T.Source]) ||
           (T.Selector && !Inputs[T.Selector]);
  });
}

std::optional<Bilinear> Forms::evaluateProductWithHoles(Instruction &I) {
  if (I.getOpcode() != Instruction::Mul)
    return std::nullopt;
  const Bilinear *L = get(I.getOperand(0)), *R = get(I.getOperand(1));
  APInt Exact;
  std::optional<Bilinear> Product =
      L && R ? Bilinear::multiplyWithHoles(*L, *R, Exact) : std::nullopt;
  if (!Product)
    return std::nullopt;
  return *Product ^ (Bilinear(addUnnamedInput(), Product->getWidth()) & ~Exact);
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
  if (hasUnnamedInput(Form))
    return std::nullopt;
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

bool Forms::isPlain(const Bilinear &Form) {
  const Bilinear::Terms &Terms = Form.terms();
  return (Terms.size() == 1 && !Form.getNumConditional()) ||
         (Form.getWidth() == 1 && Terms.size() == 2 && Terms.count({})) ||
         (Terms.size() <= 2 &&
          none_of(Terms, [](auto &T) { return T.first.Source; }));
}
