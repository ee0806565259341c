//===- BitFlow.h - Where a value's bits come from ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expresses each bit of a value as an xor of source bits and a constant, by
// substituting definitions backwards, the latest first. Along the way the xors
// may cancel, as they do in
//
//   t = (a >> 4 ^ b) & m;  b ^= t;  a ^= t << 4;
//
// leaving each bit a copy of one source bit: a gather. Byte indices, rotates
// and permutations are all gathers.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_BITFLOW_H
#define XCRYPT_ANALYSIS_BITFLOW_H

#include "XCrypt/Analysis/Wiring.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/KnownBits.h"
#include <optional>

namespace llvm::xcrypt {

/// A value whose every bit is a source bit or zero, xored with a constant.
struct BitGather {
  struct Origin {
    int16_t Source = -1; ///< Index into Sources; negative for a zero.
    int16_t Bit = Wiring::NoBit;

    explicit operator bool() const { return Source >= 0; }
  };

  SmallVector<Value *, 2> Sources;
  SmallVector<Origin, Wiring::MaxWidth> Bits;
  uint64_t Constant = 0;
  /// How many instructions were seen through.
  unsigned Depth = 0;

  /// The result bits that come from a source.
  uint64_t getVariableBits() const;
  void print(raw_ostream &OS) const;
};

/// Whether \p V is an or, an xor or an addition, any of which can join parts
/// that have no bit in common.
bool isJoin(const Value *V);

/// Answers bit-flow queries about a function that does not change meanwhile.
class BitFlow {
public:
  explicit BitFlow(Function &F);

  /// The budget of one query: how many instructions it sees through. Enough for
  /// a 64-bit permutation that moves one bit at a time.
  static constexpr unsigned MaxSteps = 400;

  /// Whether \p V is an integer that fits the domain.
  static bool isTracked(const Value *V);

  /// Calls \p Visit with each way found to see \p Root as a gather from at most
  /// \p MaxSources values, nearest first. Returns false if it gave up at
  /// MaxSteps.
  bool forEachGather(Value *Root, unsigned MaxSources,
                     function_ref<void(const BitGather &)> Visit);

  /// The gather that sees through most.
  std::optional<BitGather> findDeepestGather(Value *Root, unsigned MaxSources);

  /// Calls \p Visit with each value that is met in \p Steps substitutions, and
  /// the way in which its bits reach \p Root.
  void forEachSource(Value *Root, unsigned Steps,
                     function_ref<void(Value *, const Wiring &)> Visit);

  /// The xor of the wired \p Terms, if \p Steps substitutions show it to be a
  /// constant.
  std::optional<uint64_t>
  findConstantSum(ArrayRef<std::pair<Value *, Wiring>> Terms, unsigned Steps);

  struct Known {
    uint64_t Zero = 0; ///< Includes the bits beyond the value's width.
    uint64_t One = 0;
  };
  Known getKnown(Value *V);

private:
  class Flow;

  KnownBits computeKnown(Value *V, unsigned Depth);

  const DataLayout &DL;
  /// Positions in reverse post-order; unreachable code has none.
  DenseMap<const Value *, unsigned> Order;
  DenseMap<const Value *, KnownBits> KnownCache;
};

/// Prints the deepest gather of each instruction.
class BitFlowPrinterPass : public PassInfoMixin<BitFlowPrinterPass> {
  raw_ostream &OS;

public:
  explicit BitFlowPrinterPass(raw_ostream &OS) : OS(OS) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_BITFLOW_H
