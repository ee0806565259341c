//===- ChipEntry.h - Having the tables in place for a round -----*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function whose rounds read new on-chip tables tests their tag on entry, as
// a region of ResidentTables does. Until misses have paid for a fill, the call
// starts again in the old code; the new tables are never indexed in memory.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ROUNDS_CHIPENTRY_H
#define XCRYPT_TRANSFORMS_ROUNDS_CHIPENTRY_H

#include "XCrypt/Transforms/Rounds/Lowering.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"

namespace llvm::xcrypt {

/// Whether \p F may replace the tables on entry.
bool mayFillOnEntry(Function &F);

/// Whether nothing can replace them between there and a read.
bool holdsTables(const Function &F, const Machine &M);

/// \p Gain is the number of cycles that the tables save in a call.
void checkTablesOnEntry(Function &F, const ChipTables &Tables, double Gain,
                        const Machine &M, Fallbacks &Slow);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ROUNDS_CHIPENTRY_H
