//===- LoopKeys.h - Keys that a loop can load once --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load from a fixed address can move out of a loop if it runs in every
// iteration and no store reaches it. What alias analysis cannot rule out is
// checked at run time.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LOOPKEYS_H
#define XCRYPT_ANALYSIS_LOOPKEYS_H

#include "XCrypt/Analysis/LoopRanges.h"

namespace llvm {
class LoadInst;
} // namespace llvm

namespace llvm::xcrypt {

/// Loads that are the same in every iteration unless a store reaches them.
struct LoopKeys {
  SmallVector<LoadInst *, 0> Loads;
  /// The loads, and what must not overlap them.
  AddressRange Span{};
  SmallVector<AddressRange, 2> Others;
};

/// As many of \p L's keys as there may be registers for. \p L has no barrier.
LoopKeys findLoopKeys(Loop &L, Function &F, FunctionAnalysisManager &FAM);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LOOPKEYS_H
