//===- Steps.cpp - What the cipher instructions compute -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both S-boxes are an inversion in GF(2^8) between affine maps.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Steps.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned AESPolynomial = 0x11b, SM4Polynomial = 0x1f5;

static uint8_t multiply(unsigned A, unsigned B, unsigned Polynomial) {
  uint8_t Product = 0;
  for (; B; B >>= 1, A = A << 1 ^ (A >> 7 ? Polynomial : 0))
    Product ^= B & 1 ? A : 0;
  return Product;
}

/// X^254, so that zero gives zero.
static uint8_t invert(uint8_t X, unsigned Polynomial) {
  uint8_t Power = 1;
  for (unsigned I = 0; I != 7; ++I) {
    X = multiply(X, X, Polynomial);
    Power = multiply(Power, X, Polynomial);
  }
  return Power;
}

/// Multiplies by the circulant matrix whose first row is \p Row.
static uint8_t applyAffine(uint8_t X, uint8_t Row, uint8_t Constant) {
  for (unsigned Bit = 0; Bit != 8; ++Bit)
    Constant ^= (popcount<uint8_t>(X & rotl(Row, Bit)) & 1) << Bit;
  return Constant;
}

const ByteTable &xcrypt::getEntries(Box B) {
  static const auto Boxes = [] {
    std::array<ByteTable, 3> All;
    auto &[Forward, Inverse, SM4] = All;
    for (unsigned X = 0; X != 256; ++X) {
      Forward[X] = applyAffine(invert(X, AESPolynomial), 0xf1, 0x63);
      Inverse[Forward[X]] = X;
      SM4[X] = applyAffine(invert(applyAffine(X, 0xa7, 0xd3), SM4Polynomial),
                           0xa7, 0xd3);
    }
    return All;
  }();
  return Boxes[unsigned(B)];
}

bool xcrypt::isImageOf(Box B, const Entries &Table) {
  Entries Image;
  for (auto [Output, Entry] : zip_equal(getEntries(B), Table))
    Image[Output] = Entry;
  return all_of(seq(1u, 256u), [&](unsigned Y) {
    return Image[Y] == (Image[Y & (Y - 1)] ^ Image[Y & -Y] ^ Image[0]);
  });
}

/// The products of \p X by the four bytes of \p Factors.
static uint32_t spread(uint8_t X, uint32_t Factors) {
  uint32_t Column = 0;
  for (unsigned Shift = 0; Shift != 32; Shift += 8)
    Column |= uint32_t(multiply(X, Factors >> Shift & 0xff, AESPolynomial))
              << Shift;
  return Column;
}

static constexpr uint32_t Mix = 0x03010102, InverseMix = 0x0b0d090e;

uint32_t xcrypt::mixColumn(uint32_t Column) {
  uint32_t Mixed = 0;
  for (int Shift = 0; Shift != 32; Shift += 8)
    Mixed ^= rotl(spread(Column >> Shift, Mix), Shift);
  return Mixed;
}

/// What an output of the S-box in row 0 gives to its column.
static uint32_t spread(uint8_t X, Step::KindTy Kind) {
  // SM4's words are big-endian, and the instructions' are not.
  uint32_t Word = uint32_t(X) << 24;
  switch (Kind) {
  case Step::Encrypt:
  case Step::Decrypt:
    return X;
  case Step::EncryptMix:
    return spread(X, Mix);
  case Step::DecryptMix:
    return spread(X, InverseMix);
  case Step::SM4Round:
    return byteswap(Word ^ rotl(Word, 2) ^ rotl(Word, 10) ^ rotl(Word, 18) ^
                    rotl(Word, 24));
  case Step::SM4Key:
    return byteswap(Word ^ rotl(Word, 13) ^ rotl(Word, 23));
  }
  llvm_unreachable("a step of no kind");
}

Box Step::getBox() const {
  assert(Kind && "only an instruction's step has a box");
  return Kind >= SM4Round  ? Box::SM4
         : Kind >= Decrypt ? Box::InverseAES
                           : Box::AES;
}

static Step makeStep(Step::KindTy Kind, unsigned Bytes,
                     std::set<ByteTable> &Tables) {
  Step S(Bytes);
  S.Kind = Kind;
  const ByteTable &Outputs = getEntries(S.getBox());
  // What a byte gives to the row that is Below rows under it, cyclically.
  for (unsigned Below = 0; Below != 4; ++Below) {
    ByteTable Table;
    for (auto [Y, Entry] : zip_equal(Outputs, Table))
      Entry = spread(Y ^ Outputs[0], Kind) >> 8 * Below;
    for (unsigned From = 0; From != Bytes && Table != ByteTable{}; ++From) {
      unsigned Row = From % 4,
               Column = (From / 4 + S.getShift() * Row) % (Bytes / 4);
      unsigned To = 4 * Column + (Row + Below) % 4;
      S.setTable(To, From, &*Tables.insert(Table).first);
      S.AtZero[To] ^= spread(Outputs[0], Kind) >> 8 * Below;
    }
  }
  return S;
}

ArrayRef<Step> xcrypt::getRatifiedSteps() {
  static std::set<ByteTable> Tables;
  static const std::vector<Step> Steps = [] {
    std::vector<Step> All;
    for (Step::KindTy Kind : {Step::SM4Round, Step::SM4Key})
      All.push_back(makeStep(Kind, 4, Tables));
    for (unsigned Bytes : {4, 16})
      for (Step::KindTy Kind :
           {Step::Encrypt, Step::EncryptMix, Step::Decrypt, Step::DecryptMix})
        All.push_back(makeStep(Kind, Bytes, Tables));
    return All;
  }();
  return Steps;
}
