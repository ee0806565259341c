//===- CountingIndices.h - Indices that count -------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An unrolled stream cipher steps one of its indices by one, and takes an
// addition for each. A table instruction can take its index from any byte of a
// register, so one more table gives a register's worth of them at once:
//
//   S[i + 1], S[i + 2], ...   =>   n = Counting[i];  S[n.0], S[n.1], ...
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_COUNTINGINDICES_H
#define XCRYPT_TRANSFORMS_ONCHIP_COUNTINGINDICES_H

#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Transforms/OnChip/ChipLayout.h"

namespace llvm::xcrypt {

class Replacements;

class CountingIndices {
public:
  CountingIndices() = default;
  /// Finds them in a loop whose table accesses all move on chip, and adds the
  /// table to \p Layout if that pays.
  CountingIndices(const LoopTables &Found, ChipLayout &Layout, ImageSet &Images,
                  const Machine &M);

  /// Changes the table instructions of \p Body, once they are there.
  void apply(BasicBlock &Body, const Machine &M, Replacements &Changes) const;

private:
  /// For each word whose low byte counts, the word from which it does, and how
  /// far it has come.
  SmallDenseMap<Value *, std::pair<Value *, unsigned>, 16> Counts;
  unsigned Table = 0;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_COUNTINGINDICES_H
