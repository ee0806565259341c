//===- ChipPlan.h - How a region uses the on-chip tables --------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plan assigns images to tables and covers each sum with table instructions.
// Making one changes nothing, so several can be compared.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_CHIPPLAN_H
#define XCRYPT_TRANSFORMS_ONCHIP_CHIPPLAN_H

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/OnChip/Sums.h"
#include "llvm/IR/Intrinsics.h"

namespace llvm::xcrypt {

/// A register of indices: Low as it is, or else one or two 32-bit words, each
/// rotated left by some bytes, in its two halves.
struct IndexRegister {
  struct Half {
    IndexWord Word{nullptr, 0};
    unsigned Left = 0;
  };
  Half Low, High;
};

/// One table instruction.
struct ChipStep {
  Intrinsic::ID ID;
  IndexRegister Indices;
  SmallVector<unsigned, 4> Imms;
  /// How many terms it covers.
  unsigned NumTerms = 1;
  /// Its two lanes are both terms of one sum.
  bool IsFolded = false;
  /// What turns the entry into the term's image, if they differ.
  std::optional<ChipLayout::Derivation> Adjust = std::nullopt;
};

/// A sum, or two 32-bit sums in the halves of one register.
struct ChipTarget {
  const Sum *Low;
  const Sum *High = nullptr;
  SmallVector<ChipStep, 4> Steps = {};
  SmallVector<const SumTerm *, 2> InMemory = {};
};

/// Four sums in the lanes of a vector, indexed by four words in another.
struct VectorTarget {
  std::array<const Sum *, 4> Sums;
  std::array<Value *, 4> Words;

  /// Byte I of one word indexes table Table + I, for the sum in Lanes[I].
  struct Step {
    unsigned Table;
    std::array<unsigned, 4> Lanes;
    /// It is a cx.vptlux, rather than a cx.vptlu, a shuffle and an xor.
    bool IsFused;

    unsigned getLaneStep() const { return (Lanes[1] - Lanes[0]) % 4; }
  };
  std::array<Step, 4> Steps;
  /// No sum is needed before the last is complete.
  bool IsTogether;
  /// Instructions saved each time.
  double Gain;
};

struct ChipPlan {
  std::vector<Sum> Sums;
  std::vector<ChipTarget> Targets;
  std::vector<VectorTarget> Vectors;
  ChipLayout Layout;
  /// Cycles saved, by the frequencies that the planner was given.
  double Gain = 0;
  unsigned NumInMemory = 0;
};

struct ChipProblem {
  ArrayRef<Lookup> Lookups;
  /// The region also stores to its tables, so each lookup has to move on chip
  /// and keep its place.
  bool IsWritten;
  function_ref<double(const BasicBlock *)> GetFrequency;
  ImageSet &Images;
  const Machine &M;
};

ChipPlan planChip(const ChipProblem &Problem);

/// Adds a target for each pair of sums that is better computed packed.
void packRounds(ChipPlan &Plan, const Machine &M);

/// Adds a vector target for each round that is better computed in one.
void packVectors(ChipPlan &Plan, const Machine &M);

/// About how many instructions \p T and its xor take if it stays in memory.
double getCostInMemory(const SumTerm &T, const Machine &M);

/// Replaces the planned sums. \p Contains says which blocks are in the region.
void emitChipPlan(const ChipPlan &Plan,
                  function_ref<bool(BasicBlock *)> Contains, const Machine &M,
                  class Replacements &Changes);

/// Replaces the sums of \p Target, moving words in and out of lanes one by one.
void emitVectorTarget(const VectorTarget &Target, const Machine &M,
                      class Replacements &Changes);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_CHIPPLAN_H
