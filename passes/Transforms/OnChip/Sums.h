//===- Sums.h - Lookups joined by xor ---------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the on-chip instructions compute is an xor of lookups, so that is how a
// region's lookups are described. Operations with a constant on a constant
// table's entry become part of its image:
//
//   k ^ T[a >> 24] ^ rotl(T[b & 255], 8) ^ (S[c & 255] << 16)
//
// is a sum of k and three terms, each with an image of its own.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_SUMS_H
#define XCRYPT_TRANSFORMS_ONCHIP_SUMS_H

#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Transforms/OnChip/ChipLayout.h"

namespace llvm::xcrypt {

/// Word >> Shift, whose bytes are indices.
using IndexWord = std::pair<Value *, unsigned>;

struct SumTerm {
  Lookup From;
  /// The load, or the last operation folded into the image.
  Instruction *Result;
  unsigned NumFolded;
  Contents Images;
  IndexWord Word;
  unsigned Byte;
  /// Otherwise the table is read at run time, into entries of its own. That
  /// can be so even if it is constant, as when it holds addresses.
  bool HasConstantImage;
};

struct Sum {
  Instruction *Root;
  SmallVector<SumTerm, 4> Terms;
  SmallVector<Value *, 2> Others;
};

enum class SumShape {
  /// As large as they come.
  Fused,
  /// Each lookup alone and where it stands, with its table's own image. This
  /// takes fewest tables, and keeps the order of lookups and stores.
  Bare
};

/// Whether bytes [Begin, End) of \p GV are integers known at compile time.
bool isPlainData(const GlobalVariable &GV, uint64_t Begin, uint64_t End);

/// Whether \p L can be looked up in an image known at compile time.
bool hasConstantImage(const Lookup &L, const Machine &M);

/// The sums that hold \p Lookups, in the order of their first lookups.
std::vector<Sum> findSums(ArrayRef<Lookup> Lookups, SumShape Shape,
                          ImageSet &Images, const Machine &M);

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_SUMS_H
