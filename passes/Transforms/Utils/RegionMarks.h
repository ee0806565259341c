//===- RegionMarks.h - What runs in steady state ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Metadata that tells a throughput analyser which blocks run in steady state,
// and how often. It is on terminators, which keep it when their block is split
// or cloned. Unlike branch weights, it has no effect on the generated code.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_UTILS_REGIONMARKS_H
#define XCRYPT_TRANSFORMS_UTILS_REGIONMARKS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace llvm::xcrypt {

/// Whether -xcrypt-mark-regions was given.
bool marksRegions();

/// A loop as it was before any rewrite.
struct LoopMark {
  StringRef File;
  uint64_t Line = 0, Column = 0, LastLine = 0;
  /// Zero if unknown.
  uint64_t TripCount = 0, MaxTripCount = 0;
  uint64_t NumInstructions = 0;
  /// Whether its last trip is only part of one.
  uint64_t ExitsEarly = 0;
  /// In a version for one length of an inner loop: that loop's line, its last
  /// stride and its trip count.
  uint64_t InnerLine = 0, InnerStride = 0, InnerTripCount = 0;
  /// The distinct steps of its addresses, or else of its counters, in
  /// increasing order. Unrolling multiplies them.
  SmallVector<uint64_t, 4> Strides;

  void attachTo(const Loop &L, const LoopInfo &LI) const;
  static std::optional<LoopMark> of(const Loop &L, const LoopInfo &LI);
};

/// Why the steady state does not take an edge.
enum class Avoided : uint8_t {
  /// The source has a choice, and another successor does more work.
  LighterPath,
  /// It skips a loop that has no trips to make.
  EmptyLoop,
  /// A run-time check chooses another version of the code.
  OtherVersion,
};

void avoidSuccessors(Instruction &Terminator, ArrayRef<unsigned> Successors,
                     Avoided Why);
std::optional<Avoided> getWhyAvoided(const Instruction &Terminator);

/// Notes that \p Condition holds if a loop makes \p MinTrips trips or more.
void markLengthCheck(Value &Condition, uint64_t MinTrips);
/// For a branch that goes to a fallback if its condition is false.
void markRuntimeCheck(BranchInst &Check);
/// Zero unless \p Terminator checks the length of a loop.
uint64_t getMinTrips(const Instruction &Terminator);

/// Whether the edge leads to an error or is weighted as unlikely. An edge that
/// a loop must take in order to end is not.
bool isRareEdge(const BasicBlock &From, unsigned Successor, const LoopInfo &LI);

/// The blocks that are reached without an avoided or a rare edge.
SmallPtrSet<const BasicBlock *, 32> findSteadyBlocks(const Function &F,
                                                     const LoopInfo &LI);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_UTILS_REGIONMARKS_H
