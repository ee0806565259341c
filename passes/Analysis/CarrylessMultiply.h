//===- CarrylessMultiply.h - Products over GF(2) ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds values that are carry-less products, however the shifts and xors are
// spelt, rolled or unrolled:
//
//   for (i = 0; i < 64; i++)            for (; b; b >>= 1, a <<= 1)
//     if (b >> i & 1) r ^= a << i;        r ^= a & -(b & 1);
//
// or as integer products of factors with holes, into which the carries fall:
//
//   ((a & 0x1111) * (b & 0x1111) ^ (a & 0x2222) * (b & 0x8888) ^ ...) & 0x1111
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_CARRYLESSMULTIPLY_H
#define XCRYPT_ANALYSIS_CARRYLESSMULTIPLY_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include <vector>

namespace llvm {
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace llvm::xcrypt {

/// (clmul(A, B) >> Shift) & Mask, in unbounded precision.
struct CarrylessProduct {
  /// V & Mask, or just Mask if V is null.
  struct Factor {
    Value *V;
    APInt Mask;
  };
  Factor A, B;
  int Shift;
  APInt Mask;
};

struct CarrylessSum {
  Instruction *Result;
  /// Their xor is the result. Those that are no real products have 1 for B.
  SmallVector<CarrylessProduct, 2> Products;
};

struct CarrylessMultiply {
  Instruction *Where;
  /// Null for straight-line code. Otherwise the loop ends, does nothing but
  /// compute the sums, and leaves through one branch.
  Loop *Rolled;
  /// Empty if conditional shifts are xored together, but not into a product.
  SmallVector<CarrylessSum, 2> Sums;
  /// Whether it is made of integer products. If there are no sums, a carry may
  /// then reach a bit that is kept.
  bool HasHoles = false;
};

/// Nothing unless \p L xors conditional shifts together.
std::optional<CarrylessMultiply> findCarrylessLoop(Loop &L, const LoopInfo &LI,
                                                   const DominatorTree &DT);

std::vector<CarrylessMultiply>
findCarrylessMultiplies(Function &F, FunctionAnalysisManager &FAM);

class CarrylessMultiplyPrinterPass
    : public PassInfoMixin<CarrylessMultiplyPrinterPass> {
  raw_ostream &OS;

public:
  explicit CarrylessMultiplyPrinterPass(raw_ostream &OS) : OS(OS) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_CARRYLESSMULTIPLY_H
