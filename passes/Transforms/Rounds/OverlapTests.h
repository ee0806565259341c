//===- OverlapTests.h - Run-time tests that bytes are apart -----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each test is made as early in a Stretch as its addresses are known, and
// always before the load that it guards. Tests of neighbouring bytes are
// merged.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_OVERLAPTESTS_H
#define XCRYPT_TRANSFORMS_ROUNDS_OVERLAPTESTS_H

#include "XCrypt/Analysis/Regions.h"

namespace llvm {
class DominatorTree;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace llvm::xcrypt {

/// The bytes at offsets [Begin, End) from Base.
struct Span {
  Value *Base;
  int64_t Begin, End;
};

class OverlapTester {
public:
  /// \p Blocks are the stretch's. The CFG must not change until emit().
  OverlapTester(const BlockSet &Blocks, Function &F,
                FunctionAnalysisManager &FAM);

  /// These are to be apart.
  void add(const Span &A, const Span &B);
  void add(LoadInst &Load, const Span &Written);

  /// Where they are not, control goes to \p Other.
  void emit(BasicBlock *Other);

private:
  /// Two ranges overlap if the interval from Low to High holds zero.
  struct Test {
    const SCEV *Low, *High;
    Instruction *Before;
    SmallSetVector<std::pair<const SCEV *, uint64_t>, 2> Limits = {};
  };

  Instruction *findEarliest(ArrayRef<const SCEV *> Needed, Instruction *Latest);
  Test getTest(LoadInst &Load, const Span &Written);
  bool merge(Test &Into, const Test &Other);
  void add(Test T);

  const BlockSet &Blocks;
  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &M;
  ScalarEvolution &SE;
  DominatorTree &DT;
  SmallVector<Test, 4> Tests;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_OVERLAPTESTS_H
