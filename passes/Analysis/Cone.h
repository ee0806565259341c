//===- Cone.h - What a set of lookups feeds ---------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The cone of some terms is all that depends on them through xors, phis and
// selects. It is what a rewrite of those terms replaces, and its outputs are
// the values through which the rest of the function sees it.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_CONE_H
#define XCRYPT_ANALYSIS_CONE_H

#include "XCrypt/Analysis/XorSums.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class BasicBlock;
class LoopInfo;
class ScalarEvolution;
class Use;
} // namespace llvm

namespace llvm::xcrypt {

class Cone {
public:
  /// Says which terms a rewrite is after.
  using TermFilter = function_ref<bool(const XorSums::Source &)>;

  /// A value is carried if it also goes round the next lookups, as a half of a
  /// Feistel network does, or a key that is expanded on the fly.
  enum class Carried {
    Inside,
    Outside,
    /// Inside, but each is a value of its own and is not expanded. The outputs
    /// are then such words.
    Apart
  };

  struct Output {
    Instruction *V;
    /// For a Named value, its definition.
    XorSum Sum;
    /// Where code outside needs it.
    SmallVector<Instruction *, 2> Places = {};
  };

  /// A byte of an output that depends on the cone.
  struct Byte {
    unsigned Output, Number;
  };

  Cone(Function &F, XorSums &Sums, FunctionAnalysisManager &FAM,
       TermFilter IsWanted, Carried Where);

  bool contains(unsigned Source) const {
    return Source < Inside.size() && Inside[Source];
  }
  /// Only in a cone that keeps carried values apart.
  bool isCarried(unsigned Source) const {
    return Source < Apart.size() && Apart[Source];
  }
  bool hasCarried() const { return Apart.any(); }
  XorSum getCarried(const XorSum &Sum) const {
    return Sum.only([&](unsigned N) { return isCarried(N); });
  }
  XorSum getInside(const XorSum &Sum) const {
    return Sum.only([&](unsigned N) { return contains(N); });
  }
  /// \p Sum in the terms, choices and carried values of the cone, and in what
  /// is outside it.
  std::optional<XorSum> expand(const XorSum &Sum) const {
    return Sums.expand(
        Sum, [&](unsigned N) { return contains(N) && !isCarried(N); });
  }

  /// The source that \p Sum has in it unmoved, if that is its only carried one.
  std::optional<unsigned> findCarriedWord(const XorSum &Sum) const;

  ArrayRef<Output> outputs() const { return Outputs; }
  XorSum getSum(Byte B) const {
    return Outputs[B.Output].Sum.getByte(B.Number);
  }

  /// The outputs' bytes, in runs that are adjacent in memory or else in a
  /// value.
  ArrayRef<SmallVector<Byte, 16>> runs() const { return Runs; }

  /// The indices of the terms that reach an output.
  ArrayRef<unsigned> indices() const { return Indices; }

private:
  void findInside(const BitVector &Excluded);
  BitVector findCarried(Function &F);
  void keepApart(BitVector Found);
  const XorSum &getOwnSum(Instruction &I);
  bool isOutput(Instruction &I);
  void findOutputs(Function &F);
  void findRuns(ScalarEvolution &SE, const LoopInfo &LI);

  XorSums &Sums;
  BitVector Terms, Inside, Apart;
  std::vector<Output> Outputs;
  std::vector<SmallVector<Byte, 16>> Runs;
  std::vector<unsigned> Indices;
};

/// Choices that go together share this: their block, or their condition.
Value *getChooser(const XorSums::Source &Choice);

/// What \p Choices, which share a chooser, add up to if it picks \p Way: a
/// predecessor, or else whether the condition holds.
XorSum choose(const XorSum &Choices, BasicBlock *Way, XorSums &Sums);
XorSum choose(const XorSum &Choices, bool Way, XorSums &Sums);

/// Where the value of \p U must be ready.
Instruction *getPlaceOf(const Use &U);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_CONE_H
