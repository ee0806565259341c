//===- Loads.h - Where a load can be made -----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load gives the same value, and is as safe, anywhere in a stretch of code
// that has no side effect and is certain to run to its end.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LOADS_H
#define XCRYPT_ANALYSIS_LOADS_H

#include "XCrypt/Analysis/Machine.h"

namespace llvm::xcrypt {

/// Whether \p Load comes soon after \p At, and can be made before it instead
/// once its address is known.
bool canLoadEarlier(const LoadInst &Load, const Instruction &At);

/// Whether one 64-bit load can stand for the 32-bit loads \p Low and \p High,
/// at the place of either.
bool isLoadPair(Value *Low, Value *High, const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LOADS_H
