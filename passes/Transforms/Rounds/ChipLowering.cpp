//===- ChipLowering.cpp - Rounds in the on-chip tables --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rounds that mix get their tables first, and the last rounds what is left.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/ChipLowering.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace llvm::xcrypt;

SmallVector<const Step *, 6> ChipLowering::getSteps() const {
  return map_to_vector<6>(reverse(Covers), [](const Cover &C) { return &C.S; });
}

Entries ChipLowering::getImage(const Step &S, unsigned From, unsigned To,
                               unsigned Size) {
  Entries Image{};
  for (unsigned Byte : seq(Size))
    if (const ByteTable *Table = S.getTable(To + Byte, From))
      for (auto [Entry, Value] : zip_equal(Image, *Table))
        Entry |= uint64_t(Value) << 8 * Byte;
  return Image;
}

const ByteTable *ChipLowering::getOnlyTable(const Step &S) {
  const ByteTable *Only = nullptr;
  for (unsigned To : seq(S.Bytes))
    for (const ByteTable *Own : S.getRow(To)) {
      if (!Own)
        continue;
      if ((Only && Only != Own) || count(S.getRow(To), nullptr) != S.Bytes - 1)
        return nullptr;
      Only = Own;
    }
  return Only;
}

std::optional<unsigned> ChipLowering::place(ArrayRef<Entries> Images) {
  for (bool MayFill : {false, true})
    for (unsigned First = 0; First + Images.size() <= Tables.size(); ++First)
      if (all_of(enumerate(Images), [&](auto Image) {
            const std::optional<Entries> &Held = Tables[First + Image.index()];
            return Held ? *Held == Image.value() : MayFill;
          })) {
        copy(Images, &Tables[First]);
        return First;
      }
  return std::nullopt;
}

Value *ChipLowering::callRead(Recipe &R, Intrinsic::ID ID,
                              SmallVector<Value *, 5> Operands,
                              ArrayRef<unsigned> Immediates) {
  for (unsigned Immediate : Immediates)
    Operands.push_back(R.getInt(4, Immediate));
  return R.call(ID, Operands[0]->getType(), Operands);
}

SmallVector<uint8_t, Round::MaxBytes>
ChipLowering::evaluateAtZero(const Cover &C) const {
  SmallVector<uint8_t, Round::MaxBytes> Result(StateBytes);
  for (Read Each : C.Reads)
    for (unsigned N : seq(Each.Size))
      Result[Each.To + N] ^= Tables[Each.Table]->front() >> 8 * N;
  return Result;
}

/// Entry 0 of every table is zero so far. A table that gives to a byte once can
/// add its constant for nothing.
void ChipLowering::foldConstants() {
  auto Reads = [](const Cover &C, unsigned Table) {
    return any_of(C.Reads, [=](Read Each) { return Each.Table == Table; });
  };
  std::array<bool, RISCVXCrypt::NumTables> IsFixed{};
  for (const Cover &C : Covers) {
    // The last round most likely has the same constant, so its table is first.
    auto Order = to_vector(seq<unsigned>(Tables.size()));
    std::stable_partition(Order.begin(), Order.end(),
                          [&](unsigned N) { return Reads(Covers.back(), N); });
    for (unsigned Table : Order) {
      const Read *First =
          find_if(C.Reads, [=](Read Each) { return Each.Table == Table; });
      if (IsFixed[Table] || First == C.Reads.end())
        continue;
      SmallVector<uint8_t, Round::MaxBytes> Now = evaluateAtZero(C);
      uint64_t Change = 0;
      for (unsigned N : seq(First->Size))
        Change |= uint64_t(Now[First->To + N] ^ C.S.AtZero[First->To + N])
                  << 8 * N;
      Entries Old = *Tables[Table];
      for (uint64_t &Entry : *Tables[Table])
        Entry ^= Change;
      // No byte may be left wrong among those that this changed.
      if (any_of(zip_equal(Now, evaluateAtZero(C), C.S.AtZero), [](auto Byte) {
            auto [Before, After, Wanted] = Byte;
            return After != Before && After != Wanted;
          }))
        Tables[Table] = Old;
    }
    for (Read Each : C.Reads)
      IsFixed[Each.Table] = true;
  }
  for (Cover &C : Covers)
    C.S.AtZero = evaluateAtZero(C);
}

void ChipLowering::coverSteps(ArrayRef<Step> Steps,
                              ArrayRef<function_ref<bool(Cover &)>> Ways) {
  // There are only so many tables, and the commonest steps get them.
  constexpr unsigned MaxSteps = 8;
  std::map<std::vector<const ByteTable *>, unsigned> Counts;
  std::vector<Cover> Wanted;
  for (const Step &S : Steps)
    if (!Counts[S.Tables]++)
      Wanted.push_back({S});
  stable_sort(Wanted, [&](const Cover &A, const Cover &B) {
    return Counts[A.S.Tables] > Counts[B.S.Tables];
  });
  if (Wanted.size() > MaxSteps)
    Wanted.erase(Wanted.begin() + MaxSteps, Wanted.end());
  std::stable_partition(Wanted.begin(), Wanted.end(),
                        [](const Cover &C) { return !getOnlyTable(C.S); });
  for (Cover &C : Wanted)
    for (function_ref<bool(Cover &)> Way : Ways) {
      ChipTables Before = Tables;
      if (Way(C)) {
        Covers.push_back(std::move(C));
        break;
      }
      Tables = Before;
      C.Reads.clear();
    }
  foldConstants();
}
