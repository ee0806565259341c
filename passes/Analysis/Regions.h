//===- Regions.h - Where table state can be held ----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any function may use the on-chip tables, so code can count on their contents
// only within a region that calls nothing. Alias analysis is no guide here: a
// callee that touches no memory may still refill them.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_REGIONS_H
#define XCRYPT_ANALYSIS_REGIONS_H

#include "XCrypt/Analysis/Machine.h"
#include "llvm/ADT/SetVector.h"
#include <optional>

namespace llvm::xcrypt {

/// Whether \p I is, or may become, a call, or else is inline assembly, an
/// atomic, a fence or a use of the tables.
bool isBarrier(const Instruction &I, const Machine &M);

/// Whether \p I is one of XCrypt's instructions that work on data, or of the
/// ratified ones for ciphers and hashes.
bool isCipherInstruction(const Instruction &I, const Machine &M);

/// Blocks that are entered only through the first.
using BlockSet = SmallSetVector<BasicBlock *, 8>;

/// \p Head and the blocks on the way from it to \p Targets, all of which it
/// dominates. Nothing if there are too many.
std::optional<BlockSet> getBlocksBetween(BasicBlock *Head,
                                         ArrayRef<BasicBlock *> Targets);

/// Whether control cannot get from \p Head out of \p Blocks without passing \p
/// BB.
bool isCertainToFollow(BasicBlock *BB, BasicBlock *Head,
                       const BlockSet &Blocks);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_REGIONS_H
