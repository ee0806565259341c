//===- LinearForm.cpp - Arithmetic on one case of a product ---------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Exact integer arithmetic on linear forms over a convex cell.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/LinearForm.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::xcrypt;

Form Form::of(Variable V, int64_t Coefficient) {
  Form F;
  F[V] = Coefficient;
  return F;
}

bool Form::dependsOnlyOn(Variable V) const {
  for (unsigned Other = A; Other != NumVariables; ++Other)
    if (Other != V && Coefficients[Other] != 0)
      return false;
  return true;
}

Form Form::operator+(const Form &Other) const {
  Form Sum = *this;
  for (unsigned V = 0; V != NumVariables; ++V)
    Sum[V] += Other[V];
  return Sum;
}

Form Form::operator*(const DynamicAPInt &Factor) const {
  Form Product = *this;
  for (DynamicAPInt &Coefficient : Product.Coefficients)
    Coefficient *= Factor;
  return Product;
}

DynamicAPInt xcrypt::getPowerOfTwo(unsigned Exponent) {
  DynamicAPInt Power(int64_t(1) << Exponent % 32);
  for (; Exponent >= 32; Exponent -= 32)
    Power *= int64_t(1) << 32;
  return Power;
}

SmallVector<Cell, 0> Cell::coverAll(std::array<unsigned, 2> UpperBits) {
  Form A = Form::of(Form::A), B = Form::of(Form::B);
  Form Hi = Form::of(Form::Hi), Lo = Form::of(Form::Lo);
  Form High = Form::of(Form::Hi, 65536);

  // 65536 is -1 modulo 65537, so the product is lo - hi. That is never 0 for
  // nonzero inputs, as 65537 is prime; and 65535 * 65535 has hi = 65534. An
  // input or an answer of 65536 is written 0.
  SmallVector<Cell, 0> Cells{
      {A, B, High + Lo, Lo - Hi, 1, {{0, 1}, {0, 65535}, {65534, 65535}}},
      {A, B, High + Hi - 1, 0, 1, {{2, 0}, {65534, 0}}},
      {A,
       B,
       High + Lo,
       Lo - Hi + 65537,
       1,
       {{3, 1}, {65534, 1}, {65534, 65532}}},
      // With lo = 0 apart, the product less one can be split in halves too.
      {A, B, 65536, 0},
      {A, B, High, Form(65537) - Hi, 1, {{2, 0}, {65534, 0}}},
      {0, 0, 0, 1},
      {0, 1, 0, 0},
      {1, 0, 0, 0},
      {0, B, 0, Form(65537) - B, 2},
      {A, 0, 0, Form(65537) - A, 2},
  };
  for (Cell &C : Cells)
    C.UpperBits = UpperBits;
  return Cells;
}

std::pair<DynamicAPInt, DynamicAPInt> Cell::getRange(const Form &F) const {
  auto AtCorner = [&](std::pair<int64_t, int64_t> Corner) {
    return F[Form::One] + F[Form::Hi] * Corner.first +
           F[Form::Lo] * Corner.second;
  };
  DynamicAPInt Min = AtCorner(Corners.front()), Max = Min;
  for (std::pair<int64_t, int64_t> Corner : drop_begin(Corners)) {
    Min = std::min(Min, AtCorner(Corner));
    Max = std::max(Max, AtCorner(Corner));
  }

  auto Widen = [&](Form::Variable V, int64_t From, int64_t To) {
    DynamicAPInt X = F[V] * From, Y = F[V] * To;
    Min += std::min(X, Y);
    Max += std::max(X, Y);
  };
  Widen(Form::A, Least, 65535);
  Widen(Form::B, Least, 65535);
  Widen(Form::UpperA, 0, (int64_t(1) << UpperBits[0]) - 1);
  Widen(Form::UpperB, 0, (int64_t(1) << UpperBits[1]) - 1);
  return {Min, Max};
}

std::optional<Cell::Division> Cell::divide(const Form &F,
                                           const DynamicAPInt &Divisor) const {
  assert(Divisor > 0 && "the remainder's range is that of a positive divisor");
  // Take the nearest multiple of the divisor out of each coefficient. What is
  // left must stay between two multiples.
  Form Quotient;
  for (unsigned V = Form::A; V != Form::NumVariables; ++V)
    Quotient[V] = floorDiv(F[V] + (Divisor - 1) / 2, Divisor);
  auto [Min, Max] = getRange(F - Quotient * Divisor);
  Quotient[Form::One] = floorDiv(Min, Divisor);
  if (Quotient[Form::One] != floorDiv(Max, Divisor))
    return std::nullopt;
  return Division{Quotient, F - Quotient * Divisor};
}

std::optional<Form> Cell::multiply(const Form &X, const Form &Y) const {
  if (X.isConstant())
    return Y * X[Form::One];
  if (Y.isConstant())
    return X * Y[Form::One];
  if (X.dependsOnlyOn(Form::B) && Y.dependsOnlyOn(Form::A))
    return multiply(Y, X);
  if (!X.dependsOnlyOn(Form::A) || !Y.dependsOnlyOn(Form::B))
    return std::nullopt;
  return Product * (X[Form::A] * Y[Form::B]) + X * Y[Form::One] +
         (Y - Y[Form::One]) * X[Form::One];
}
