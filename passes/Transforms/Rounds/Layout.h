//===- Layout.h - Where a state's bytes live --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instruction wants each byte of its state in a certain row and column. The
// code says nothing of those, but its equations do: once one byte is placed,
// the coefficients place its neighbours, in the rounds before and after too.
// A layout is only advice, since each step is matched again when it is used.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_LAYOUT_H
#define XCRYPT_TRANSFORMS_ROUNDS_LAYOUT_H

#include "XCrypt/Transforms/Rounds/Steps.h"

namespace llvm::xcrypt {

class Layout {
public:
  /// Up to a few layouts, which differ in the symmetries of the round.
  static std::vector<Layout> derive(const Rounds &R,
                                    ArrayRef<const Step *> Steps);

  /// Any order will do; see KeyOrder.cpp.
  static Layout followKeys(const Rounds &R, XorSums &Sums, ScalarEvolution &SE,
                           const LoopInfo &LI);

  /// With columns 0 and 2 in one half of each state, and 1 and 3 in the other.
  Layout interleaveColumns() const;

  /// The rounds whose states have places among the first \p StateBytes.
  std::vector<Step> getSteps(unsigned StateBytes) const;

  /// For each place in a state, the number of its byte in the Rounds.
  using Places = std::array<std::optional<unsigned>, Round::MaxBytes>;

  const Rounds &getRounds() const { return *R; }
  /// Empty for a state that is in no chain of 16-byte steps.
  ArrayRef<std::optional<unsigned>> getPlaces(unsigned State) const;

  struct Place {
    unsigned State, Number;
  };
  std::optional<Place> findIndex(unsigned Index) const;

private:
  friend class LayoutSolver;
  void add(unsigned State, const Places &Order);

  const Rounds *R = nullptr;
  DenseMap<unsigned, Places> States;
  DenseMap<unsigned, Place> Indices;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_LAYOUT_H
