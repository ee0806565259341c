//===- LowerChipVector.cpp - Rounds by cx.vptlux and cx.vptlu -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The state is one vector of four words. The bytes of each word index four
// adjacent tables, and each entry goes to one word of the result. That is a
// cx.vptlux if those words are evenly spaced, and otherwise Fiskiran and Lee's
// cx.vptlu, shuffle and xor.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/ChipLowering.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class VectorChipLowering : public ChipLowering {
public:
  VectorChipLowering(const Machine &M, ArrayRef<Step> Wanted)
      : ChipLowering(Round::MaxBytes), HasXor(M.HasPTLUX) {
    coverSteps(Wanted, {[&](Cover &C) { return cover(C); }});
  }

  unsigned getRegisterBytes() const override { return Round::MaxBytes; }
  Registers lower(Recipe &R, const Step &S, const Registers &State,
                  const Registers &Key,
                  const Registers &InnerKey) const override;

private:
  bool cover(Cover &C);
  /// How many words apart the four \p Reads land, if cx.vptlux can do that.
  std::optional<unsigned> getStride(ArrayRef<Read> Reads) const;

  bool HasXor;
};

} // namespace

std::optional<unsigned>
VectorChipLowering::getStride(ArrayRef<Read> Reads) const {
  unsigned Stride = (Reads[1].To - Reads[0].To) % 16;
  if (!HasXor || !all_of(seq(4u), [&](unsigned N) {
        return Reads[N].To == (Reads[0].To + N * Stride) % 16;
      }))
    return std::nullopt;
  return Stride / 4;
}

bool VectorChipLowering::cover(Cover &C) {
  C.Mnemonic = "cx.vptlu";
  for (unsigned Word = 0; Word != 16; Word += 4) {
    SmallVector<Entries, 0> Images;
    SmallVector<Read, 4> Reads;
    unsigned Fed = 0;
    for (unsigned From : seq(Word, Word + 4)) {
      for (unsigned To = 0; To != 16; To += 4)
        if (Entries Image = getImage(C.S, From, To, 4); Image != Entries{}) {
          Images.push_back(Image);
          Reads.push_back({From, To, 4, From - Word});
          Fed |= 1 << To / 4;
        }
      if (Reads.size() != From - Word + 1)
        return false;
    }
    std::optional<unsigned> First = place(Images);
    if (!First || (Fed != 0xf && !getStride(Reads)))
      return false;
    if (getStride(Reads))
      C.Mnemonic = "cx.vptlux";
    for (Read Each : Reads)
      C.Reads.push_back({Each.From, Each.To, 4, *First + Each.Table});
  }
  return true;
}

/// A shufflevector that rotates would become two slides and their vsetvlis.
static Value *gather(Recipe &R, Value *From, ArrayRef<uint8_t> Picks) {
  if (is_sorted(Picks))
    return From;
  Constant *Indices = ConstantDataVector::get(From->getContext(), Picks);
  Type *Bytes = Indices->getType(), *XLenTy = R.getType(R.M.XLen / 8);
  return R.resize(
      R.callOnVectors(Intrinsic::riscv_vrgather_vv,
                      {PoisonValue::get(Bytes), R.resize(From, Bytes), Indices},
                      ConstantInt::get(XLenTy, Picks.size()), XLenTy),
      From->getType());
}

Registers VectorChipLowering::lower(Recipe &R, const Step &S,
                                    const Registers &State,
                                    const Registers &Key,
                                    const Registers &) const {
  auto Call = [&](Intrinsic::ID ID, ArrayRef<Value *> Vectors,
                  ArrayRef<unsigned> Immediates) {
    SmallVector<Value *, 4> Rest;
    for (unsigned Immediate : Immediates)
      Rest.push_back(R.getInt(4, Immediate));
    return R.callOnVectors(ID, Vectors, Rest);
  };
  Value *Sum = Key[0];
  for (size_t Word : seq(4)) {
    ArrayRef<Read> Reads = ArrayRef(getCover(S).Reads).slice(4 * Word, 4);
    auto [From, To, Size, Table] = Reads[0];
    if (std::optional<unsigned> Stride = getStride(Reads)) {
      Sum = Call(Intrinsic::xcrypt_vptlux, {State[0], Sum},
                 {From / 4, Table, To / 4, *Stride});
      continue;
    }
    std::array<uint8_t, 16> Picks;
    for (unsigned Byte : seq(16))
      Picks[Reads[Byte / 4].To + Byte % 4] = Byte;
    Sum = R.exclusiveOr(Sum, gather(R,
                                    Call(Intrinsic::xcrypt_vptlu, State[0],
                                         {4, Size, From, Table}),
                                    Picks));
  }
  return {Sum};
}

std::unique_ptr<Lowering>
xcrypt::createVectorChipLowering(const Machine &M, ArrayRef<Step> Wanted) {
  return std::make_unique<VectorChipLowering>(M, Wanted);
}
