//===- LinearForm.h - Arithmetic on one case of a product -------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The domain of the mulmod prover. Let a and b be 16-bit numbers and
// a * b = 65536 * hi + lo. A Form is an integer linear combination of those and
// of the inputs' upper bits; a Cell is a convex set of their values. A linear
// function takes its extremes at the corners, so a Cell can bound any Form, and
// so divide it exactly whenever the quotient is linear too.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LINEARFORM_H
#define XCRYPT_ANALYSIS_LINEARFORM_H

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <optional>

namespace llvm::xcrypt {

class Form {
public:
  enum Variable { One, A, B, UpperA, UpperB, Hi, Lo, NumVariables };

  Form(int64_t Constant = 0) { Coefficients[One] = Constant; }
  Form(const DynamicAPInt &Constant) { Coefficients[One] = Constant; }
  static Form of(Variable V, int64_t Coefficient = 1);

  const DynamicAPInt &operator[](unsigned V) const { return Coefficients[V]; }
  DynamicAPInt &operator[](unsigned V) { return Coefficients[V]; }

  /// Whether no variable but \p V occurs.
  bool dependsOnlyOn(Variable V) const;
  bool isConstant() const { return dependsOnlyOn(One); }

  Form operator+(const Form &Other) const;
  Form operator*(const DynamicAPInt &Factor) const;
  Form operator-(const Form &Other) const {
    return *this + Other * DynamicAPInt(-1);
  }
  bool operator==(const Form &Other) const {
    return Coefficients == Other.Coefficients;
  }

private:
  std::array<DynamicAPInt, NumVariables> Coefficients;
};

DynamicAPInt getPowerOfTwo(unsigned Exponent);

struct Cell {
  /// What the low halves of the inputs, their product and the right answer are.
  Form A, B, Product, Expected;
  /// Variables A and B range from here to 65535.
  int64_t Least = 1;
  /// The corners of the polygon of (Hi, Lo).
  SmallVector<std::pair<int64_t, int64_t>, 3> Corners{{0, 0}};
  /// UpperA and UpperB are below these powers of two.
  std::array<unsigned, 2> UpperBits{};

  /// Cells that together hold every pair of inputs.
  static SmallVector<Cell, 0> coverAll(std::array<unsigned, 2> UpperBits);

  std::pair<DynamicAPInt, DynamicAPInt> getRange(const Form &F) const;

  struct Division {
    Form Quotient, Remainder;
  };
  /// Floor division, if it is linear throughout the cell.
  std::optional<Division> divide(const Form &F,
                                 const DynamicAPInt &Divisor) const;

  /// The product, if it is linear.
  std::optional<Form> multiply(const Form &X, const Form &Y) const;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LINEARFORM_H
