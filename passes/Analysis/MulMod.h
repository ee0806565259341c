//===- MulMod.h - Multiplications modulo 65537 ------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds values that are the product of two 16-bit numbers modulo 65537, with 0
// standing for 65536, however that is spelt:
//
//   p = a * b;                          (a ? a : 65536) *
//   if (!p) return 1 - a - b;           (u64)(b ? b : 65536) % 65537
//   lo = p & 0xffff;  hi = p >> 16;
//   return lo - hi + (lo < hi);
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_MULMOD_H
#define XCRYPT_ANALYSIS_MULMOD_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include <array>
#include <vector>

namespace llvm::xcrypt {

struct MulMod {
  enum Outcome {
    Proven,
    /// The result is right in its low 16 bits, and no user needs the rest.
    ProvenInLowHalf,
    /// It is right in its low 16 bits, but the others are used too.
    UpperBitsUsed,
    /// It takes the product's halves apart, but is not shown to be mulmod.
    Unproven,
  };

  Instruction *Multiply;
  Outcome Status;
  Instruction *Result = nullptr;
  std::array<Value *, 2> Inputs{};
  /// The inputs that the proof takes to be below 65536 without knowing it.
  SmallVector<Value *, 2> Assumed;
  /// If it is unproven, whether the prover gave up on some guess.
  bool IsOverBudget = false;
};

class MulModAnalysis : public AnalysisInfoMixin<MulModAnalysis> {
public:
  using Result = std::vector<MulMod>;
  Result run(Function &F, FunctionAnalysisManager &FAM);

private:
  friend AnalysisInfoMixin<MulModAnalysis>;
  static AnalysisKey Key;
};

class MulModPrinterPass : public PassInfoMixin<MulModPrinterPass> {
  raw_ostream &OS;

public:
  explicit MulModPrinterPass(raw_ostream &OS) : OS(OS) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_MULMOD_H
