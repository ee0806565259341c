//===- XorSum.h - An affine map over GF(2) ----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A word of up to 64 bits, as the xor of a constant and of atoms: single bits
// whose values are not known. It knows nothing of any IR.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_XORSUM_H
#define XCRYPT_ANALYSIS_XORSUM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <tuple>
#include <vector>

namespace llvm::xcrypt {

class XorSum {
public:
  /// An atom, which is a bit of a numbered source, and the bits of the word
  /// into which it is xored.
  struct Wire {
    uint32_t Source, Bit;
    uint64_t Feeds;

    auto atom() const { return std::pair(Source, Bit); }
    auto key() const { return std::tuple(Source, Bit, Feeds); }
    bool operator==(const Wire &Other) const { return key() == Other.key(); }
    bool operator<(const Wire &Other) const { return key() < Other.key(); }
  };

  XorSum() = default;
  explicit XorSum(uint64_t Constant) : Constant(Constant) {}

  /// The bits of \p Source that are in \p Mask, each in its own place.
  static XorSum of(unsigned Source, uint64_t Mask) {
    XorSum Sum;
    for (; Mask; Mask &= Mask - 1)
      Sum.Wires.push_back({Source, uint32_t(countr_zero(Mask)), Mask & -Mask});
    return Sum;
  }

  /// In the order of their atoms. None feeds nothing.
  ArrayRef<Wire> wires() const { return Wires; }
  uint64_t getConstant() const { return Constant; }
  bool isConstant() const { return Wires.empty(); }
  bool isZero() const { return isConstant() && !Constant; }

  uint64_t getVariableBits() const {
    uint64_t Bits = 0;
    for (const Wire &W : Wires)
      Bits |= W.Feeds;
    return Bits;
  }
  uint64_t getPossibleBits() const { return getVariableBits() | Constant; }

  /// The image under \p Linear, which must distribute over xor.
  template <typename Fn> XorSum map(Fn Linear) const {
    XorSum Image(Linear(Constant));
    for (const Wire &W : Wires)
      if (uint64_t Feeds = Linear(W.Feeds))
        Image.Wires.push_back({W.Source, W.Bit, Feeds});
    return Image;
  }
  XorSum operator&(uint64_t Mask) const {
    return map([=](uint64_t V) { return V & Mask; });
  }
  XorSum operator<<(unsigned N) const {
    return map([=](uint64_t V) { return V << N; });
  }
  XorSum getByte(unsigned N) const {
    return map([=](uint64_t V) { return V >> 8 * N & 0xff; });
  }

  XorSum operator^(const XorSum &Other) const {
    XorSum Sum(Constant ^ Other.Constant);
    Sum.Wires.reserve(Wires.size() + Other.Wires.size());
    ArrayRef<Wire> Rest = Other.Wires;
    for (Wire W : Wires) {
      for (; !Rest.empty() && Rest[0].atom() <= W.atom();
           Rest = Rest.drop_front()) {
        if (Rest[0].atom() == W.atom())
          W.Feeds ^= Rest[0].Feeds;
        else
          Sum.Wires.push_back(Rest[0]);
      }
      if (W.Feeds)
        Sum.Wires.push_back(W);
    }
    append_range(Sum.Wires, Rest);
    return Sum;
  }
  XorSum &operator^=(const XorSum &Other) { return *this = *this ^ Other; }

  /// The part that comes from the sources that \p Keep accepts.
  template <typename Fn> XorSum only(Fn Keep) const {
    XorSum Part;
    forEachSource([&](unsigned Source, ArrayRef<Wire> From) {
      if (Keep(Source))
        append_range(Part.Wires, From);
    });
    return Part;
  }

  /// Calls \p Visit with each source and its wires.
  template <typename Fn> void forEachSource(Fn Visit) const {
    for (ArrayRef<Wire> Rest = Wires; !Rest.empty();) {
      ArrayRef<Wire> From = Rest.take_while(
          [&](const Wire &W) { return W.Source == Rest[0].Source; });
      Visit(From[0].Source, From);
      Rest = Rest.drop_front(From.size());
    }
  }

  /// What the wires \p From of one source feed if it holds \p Value.
  static uint64_t apply(ArrayRef<Wire> From, uint64_t Value) {
    uint64_t Result = 0;
    for (const Wire &W : From)
      Result ^= -(Value >> W.Bit & 1) & W.Feeds;
    return Result;
  }
  static XorSum apply(ArrayRef<Wire> From, const XorSum &Value) {
    return Value.map([=](uint64_t V) { return apply(From, V); });
  }

  /// The word, given the value of each source.
  template <typename Fn> uint64_t evaluate(Fn GetSource) const {
    uint64_t Result = Constant;
    forEachSource([&](unsigned Source, ArrayRef<Wire> From) {
      Result ^= apply(From, GetSource(Source));
    });
    return Result;
  }

  bool operator==(const XorSum &Other) const {
    return Constant == Other.Constant && Wires == Other.Wires;
  }
  bool operator!=(const XorSum &Other) const { return !(*this == Other); }
  bool operator<(const XorSum &Other) const {
    return std::tie(Constant, Wires) < std::tie(Other.Constant, Other.Wires);
  }

private:
  uint64_t Constant = 0;
  std::vector<Wire> Wires;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_XORSUM_H
