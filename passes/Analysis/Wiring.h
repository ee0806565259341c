//===- Wiring.h - The bit-flow domain ---------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shifts, masks, rotates, extensions and xor are linear over GF(2): each bit of
// their result is an xor of source bits and a constant. A Wiring is one
// source's part of that map. It knows nothing of any IR.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_WIRING_H
#define XCRYPT_ANALYSIS_WIRING_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include <array>
#include <cstdint>

namespace llvm::xcrypt {

/// For each bit of a source, the set of result bits into which it is xored.
class Wiring {
public:
  static constexpr unsigned MaxWidth = 64;
  /// Stands for a bit that is zero and comes from no source bit.
  static constexpr int NoBit = -1;

  static Wiring identity(unsigned Width) {
    Wiring W;
    for (unsigned Bit = 0; Bit != Width; ++Bit)
      W.Feeds[Bit] = uint64_t(1) << Bit;
    return W;
  }

  uint64_t operator[](unsigned Bit) const { return Feeds[Bit]; }

  /// The wiring of an operand, given that bit B of this source is bit From(B)
  /// of the operand, or NoBit.
  template <typename Fn> Wiring through(Fn From) const {
    Wiring W;
    for (unsigned Bit = 0; Bit != MaxWidth; ++Bit)
      if (Feeds[Bit])
        if (int OperandBit = From(int(Bit)); OperandBit != NoBit)
          W.Feeds[OperandBit] ^= Feeds[Bit];
    return W;
  }

  /// Only the source bits in \p Mask.
  Wiring masked(uint64_t Mask) const {
    return through([=](int Bit) { return Mask >> Bit & 1 ? Bit : NoBit; });
  }

  /// What the source contributes to the result when it holds \p Value.
  uint64_t apply(uint64_t Value) const {
    uint64_t Result = 0;
    for (; Value; Value &= Value - 1)
      Result ^= Feeds[countr_zero(Value)];
    return Result;
  }

  /// A bit that arrives by two routes cancels.
  Wiring &operator^=(const Wiring &Other) {
    for (auto [Mine, Theirs] : zip_equal(Feeds, Other.Feeds))
      Mine ^= Theirs;
    return *this;
  }

  /// The source bits that reach the result.
  uint64_t getUsedBits() const {
    uint64_t Used = 0;
    for (unsigned Bit = 0; Bit != MaxWidth; ++Bit)
      Used |= uint64_t(Feeds[Bit] != 0) << Bit;
    return Used;
  }

  unsigned getNumWires() const {
    unsigned Count = 0;
    for (uint64_t Bits : Feeds)
      Count += Bits ? popcount(Bits) : 0;
    return Count;
  }

private:
  std::array<uint64_t, MaxWidth> Feeds{};
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_WIRING_H
