//===- Addresses.h - Addresses that differ by a constant --------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After unrolling, key[16 * round + 5] is a sum of extensions, ors and GEPs,
// which only scalar evolution sees to be next to key[16 * round + 4].
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_ADDRESSES_H
#define XCRYPT_ANALYSIS_ADDRESSES_H

#include <cstdint>

namespace llvm {
class Instruction;
class LoopInfo;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace llvm::xcrypt {

struct Address {
  /// Equal for any two addresses that are found to differ by a constant.
  const SCEV *Base;
  int64_t Offset;

  /// That of a load or a store.
  static Address of(Instruction &Access, ScalarEvolution &SE,
                    const LoopInfo &LI);
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_ADDRESSES_H
