//===- Extent.h - How much of a table exists --------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Copying a table reads entries that the program might never have read, so they
// have to be known to exist. A bare pointer gives no such knowledge.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_EXTENT_H
#define XCRYPT_ANALYSIS_EXTENT_H

#include "XCrypt/Analysis/Lookups.h"

namespace llvm {
class DominatorTree;

namespace xcrypt {

/// Whether every entry that \p L's index could select can be read at the end of
/// \p At. \p WillExecute says that \p L is certain to follow, with no call in
/// between; \p TrustBounds, that the bounds which Clang recorded on it hold.
bool wholeTableExists(const Lookup &L, const BasicBlock &At, bool WillExecute,
                      bool TrustBounds, const DominatorTree &DT);

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_ANALYSIS_EXTENT_H
