//===- Remainders.h - Remainders modulo a polynomial ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds values that a shift register with feedback computes, as a CRC does:
//
//   for (i = 0; i < 8; i++)            for (i = 7; i >= 0; i--)
//     c = c >> 1 ^ (c & 1 ? P : 0);      c = c << 1 ^ (c >> 15 ^ d[i]) * P;
//
// Such a value is affine over GF(2), and only its matrix is looked at.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_REMAINDERS_H
#define XCRYPT_ANALYSIS_REMAINDERS_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace llvm {
class Loop;
} // namespace llvm

namespace llvm::xcrypt {

/// In its Valid bits, Result is the xor of Constant and the columns of the bits
/// that are set.
struct Remainder {
  static constexpr unsigned MinSteps = 4, MaxSteps = 128;

  struct Bit {
    Value *V;
    unsigned Position;
    uint64_t Column;
    /// The column is the register after so many steps, the first of which feeds
    /// back, xored with Passes. That has one bit at most.
    unsigned Steps = 0;
    uint64_t Passes = 0;
  };

  Instruction *Result;
  /// All of the result's bits, or else those that are demanded.
  uint64_t Valid;
  uint64_t Constant = 0;
  /// Those of one value are together. None has a zero column.
  std::vector<Bit> Bits = {};

  /// A step shifts the register, right if it is reflected and otherwise left,
  /// and xors in Polynomial if the bit that left it, from Tap, was set.
  uint64_t Polynomial = 0;
  unsigned Tap = 0;
  bool IsReflected = false;
  /// Whether the bits that leave the register stay in a wider variable.
  bool KeepsShiftedOut = false;
  /// The most that any bit has.
  unsigned Steps = 0;

  /// The result's bits that a step keeps.
  uint64_t getRegisterBits() const;
  uint64_t step(uint64_t Register) const;
  void print(raw_ostream &OS) const;
};

/// A loop that ends, does nothing but compute Results, and leaves through one
/// branch. Some of those may have no steps.
struct RemainderLoop {
  Loop *L;
  SmallVector<Remainder, 1> Results;
};

std::vector<RemainderLoop> findRemainderLoops(Function &F,
                                              FunctionAnalysisManager &FAM);

/// Those in straight-line code. A long chain of steps is taken in parts of
/// about the machine's word size.
std::vector<Remainder> findUnrolledRemainders(Function &F,
                                              FunctionAnalysisManager &FAM);

class RemainderPrinterPass : public PassInfoMixin<RemainderPrinterPass> {
  raw_ostream &OS;

public:
  explicit RemainderPrinterPass(raw_ostream &OS) : OS(OS) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_REMAINDERS_H
