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

/// The tables that can be read whole after one instruction. One lookup that
/// shows a table to exist does so for all.
class ExistingTables {
public:
  /// \p TrustBounds says that the bounds which Clang recorded on loads hold.
  ExistingTables(Instruction &At, bool TrustBounds, const DominatorTree &DT)
      : At(At), TrustBounds(TrustBounds), DT(DT) {}

  /// Adds what \p L shows, and returns whether that is new. \p WillExecute says
  /// that \p L is certain to follow, with no call in between.
  bool add(const Lookup &L, function_ref<bool()> WillExecute);

  /// Whether every entry that \p L's index could select is known to exist.
  bool covers(const Lookup &L) const {
    return IndexBits.lookup(L.From.key()) >= L.Index.Bits;
  }
  bool contains(const Table &T) const { return IndexBits.contains(T.key()); }
  unsigned size() const { return IndexBits.size(); }

private:
  bool exists(const Lookup &L, function_ref<bool()> WillExecute) const;

  Instruction &At;
  bool TrustBounds;
  const DominatorTree &DT;
  DenseMap<decltype(Table().key()), unsigned> IndexBits;
};

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_ANALYSIS_EXTENT_H
