//===- Reach.h - Every place that a read may reach --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A read whose address depends on data can be replaced if all the places that
// it may reach are known, and exist. They are described as a run of equally
// spaced entries in each object that the address may point into:
//
//   u8 grid[16][16];  grid[v >> 4][v & 15]     256 entries, 1 byte apart
//   Point t[16];      t[k & 15].y              16 entries, 96 bytes apart
//   (c ? A : B)[v]                             all of A, and all of B
//
// The read is defined, so it lies inside its object whatever its index is.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_REACH_H
#define XCRYPT_ANALYSIS_REACH_H

#include "XCrypt/Analysis/Machine.h"
#include <variant>

namespace llvm::xcrypt {

/// A scan takes time in proportion to this, for every lookup.
constexpr uint64_t MaxReachBytes = 64 * 1024;

/// Entry I, for I < Count, is at Object + First + I * Stride.
struct Entries {
  Value *Object;
  /// So many bytes of the object are known to exist.
  uint64_t Extent;
  uint64_t First, Stride, Count;

  uint64_t getLast() const { return First + (Count - 1) * Stride; }
};

using Reach = SmallVector<Entries, 1>;

/// Describes a read of \p Size bytes at \p Pointer by \p Read, or says why it
/// cannot.
std::variant<Reach, StringRef> findReach(Instruction &Read, Value *Pointer,
                                         uint64_t Size, Align Alignment,
                                         const Machine &M);

/// The same for a load, which has to be one that an integer load can replace.
std::variant<Reach, StringRef> findReach(LoadInst &Load, const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_REACH_H
