//===- Bilinear.h - Xors of conditional shifts ------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value, for all inputs, as an xor of terms of the form
//
//   (bit J of B) ? (A << Shift) & Mask : 0
//
// in which the condition, or A, may be absent. Every operation here is exact,
// so two values with equal forms are equal. The converse does not hold.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_BILINEAR_H
#define XCRYPT_ANALYSIS_BILINEAR_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Instructions.h"
#include <map>
#include <optional>

namespace llvm::xcrypt {

class Bilinear {
public:
  /// Inputs are numbered from 1 by the user of this class.
  using Input = unsigned;
  static constexpr Input None = 0;
  static constexpr unsigned MaxWidth = 128;

  struct Term {
    Input Selector = None;
    unsigned Bit = 0;
    /// None stands for all ones, and is never shifted.
    Input Source = None;
    int Shift = 0;

    auto key() const { return std::tie(Selector, Bit, Source, Shift); }
    bool operator<(const Term &O) const { return key() < O.key(); }
    bool operator==(const Term &O) const { return key() == O.key(); }
  };
  /// With their masks, none of which is zero.
  using Terms = std::map<Term, APInt>;

  explicit Bilinear(const APInt &Constant);
  Bilinear(Input Source, unsigned Width);

  /// The form of \p I, given those of its operands.
  static std::optional<Bilinear>
  evaluate(Instruction &I, function_ref<const Bilinear *(Value *)> GetOperand);

  /// Nothing unless \p Condition is a bit of an input, or its complement, and
  /// the arms differ only in terms that have no condition.
  static std::optional<Bilinear> select(const Bilinear &Condition,
                                        const Bilinear &IfTrue,
                                        const Bilinear &IfFalse);

  /// The integer product of \p L and \p R in the bits that no carry can reach,
  /// which are set in \p Exact, and zero in the others. Nothing unless both
  /// have holes, and no conditions.
  static std::optional<Bilinear>
  multiplyWithHoles(const Bilinear &L, const Bilinear &R, APInt &Exact);

  /// Whether several bits may be set, but no two neighbours.
  bool hasHoles() const;

  unsigned getWidth() const { return Width; }
  const Terms &terms() const { return Masks; }
  unsigned getNumConditional() const;
  std::optional<APInt> getConstant() const;
  bool operator==(const Bilinear &O) const { return Masks == O.Masks; }

  Bilinear operator^(const Bilinear &O) const;
  Bilinear operator&(const APInt &Mask) const;
  /// To the left, or to the right if \p Amount is negative.
  Bilinear shift(int Amount, unsigned NewWidth) const;

  /// This where \p Zero is zero. Nothing unless each bit of that is a bit of an
  /// input, or 0.
  std::optional<Bilinear> assumingZero(const Bilinear &Zero) const;

  /// \p Bits shifted left, or right if \p Amount is negative, in \p Width bits.
  static APInt shift(const APInt &Bits, int Amount, unsigned Width);

private:
  void add(Term T, const APInt &Mask);
  APInt getPossibleOnes() const;
  std::optional<Bilinear> shiftSigned(unsigned Right, unsigned NewWidth) const;
  std::optional<Bilinear> spread(unsigned Bit, const APInt &Mask) const;
  std::optional<Bilinear> negate() const;
  std::optional<Bilinear> mask(const Bilinear &Selectors) const;
  std::optional<Bilinear> multiply(const Bilinear &OneBit) const;
  static std::optional<Bilinear> combine(unsigned Opcode, const Bilinear &L,
                                         const Bilinear &R);

  unsigned Width;
  Terms Masks;
};

/// A comparison that holds if, or unless, Bits is zero.
struct ZeroTest {
  Bilinear Bits;
  bool HoldsIfZero;
};
std::optional<ZeroTest> asZeroTest(ICmpInst::Predicate Predicate,
                                   const Bilinear &L, const Bilinear &R);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_BILINEAR_H
