//===- Accesses.h - Where a load or store can be made -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A load gives the same value, and is as safe, anywhere in a stretch of code
// that cannot write its bytes and is certain to run to its end. A store can
// move along one that cannot read them either.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_ACCESSES_H
#define XCRYPT_ANALYSIS_ACCESSES_H

#include "XCrypt/Analysis/Machine.h"

namespace llvm {
class AAResults;
} // namespace llvm

namespace llvm::xcrypt {

/// The address of a load or store, as a pointer plus a constant.
std::pair<Value *, int64_t> getBaseAndOffset(Instruction &Access);

/// Whether \p Load comes soon after \p At, and can be made before it instead
/// once its address is known.
bool canLoadEarlier(const LoadInst &Load, const Instruction &At);

/// Whether one 64-bit load can stand for the 32-bit loads \p Low and \p High,
/// at the place of either.
bool isLoadPair(Value *Low, Value *High, const Machine &M);

enum class Sinking { Legal, Illegal, TooFar };

/// Whether the simple \p Accesses can all happen at \p Last, the loads first.
/// Their stores do not overlap. Looks back over \p Limit instructions at most.
Sinking canSink(ArrayRef<Instruction *> Accesses, Instruction *Last,
                AAResults &AA, unsigned Limit);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_ACCESSES_H
