//===- LowerChip.cpp - Rounds by cx.ptlux, cx.ptlus and cx.ptlu -----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What a byte gives to a register is one table, and cx.ptlux reads a register's
// worth of those at once. Without it, cx.ptlus reads one table for both words
// of a register. A round that only substitutes may instead be read from the low
// byte of a table that has its S-box there.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/ChipLowering.h"
#include "XCrypt/Transforms/Rounds/Shuffle.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class ScalarChipLowering : public ChipLowering {
public:
  ScalarChipLowering(const Machine &M, ArrayRef<Step> Wanted,
                     unsigned StateBytes);

  unsigned getRegisterBytes() const override { return Width; }
  Registers lower(Recipe &R, const Step &S, const Registers &State,
                  const Registers &Key,
                  const Registers &InnerKey) const override;

private:
  bool coverInPlace(Cover &C);
  bool coverByBytes(Cover &C, bool MayCross);
  bool coverByWords(Cover &C);
  bool coverByRegisters(Cover &C);
  Value *substitute(Recipe &R, ArrayRef<Read> Reads,
                    const Registers &State) const;
  Value *addWords(Recipe &R, ArrayRef<Read> Reads, const Registers &State,
                  Value *Sum) const;
  Value *addRegisters(Recipe &R, ArrayRef<Read> Reads, const Registers &State,
                      Value *Sum) const;

  unsigned Width;
  bool HasXor;
};

} // namespace

/// One cx.ptlu substitutes all the bytes of a register, if it has all the
/// tables.
bool ScalarChipLowering::coverInPlace(Cover &C) {
  std::vector<Entries> Images;
  for (unsigned N : seq(C.S.Bytes)) {
    if (!C.S.getTable(N, N) || count(C.S.getRow(N), nullptr) != C.S.Bytes - 1)
      return false;
    Images.push_back(getImage(C.S, N, N, 1));
    C.Reads.push_back({N, N, 1, N});
  }
  C.Mnemonic = "cx.ptlu";
  return C.S.Bytes == Width && Width == Tables.size() && place(Images);
}

/// Unless \p MayCross, each register must take its bytes from one other.
bool ScalarChipLowering::coverByBytes(Cover &C, bool MayCross) {
  const ByteTable *Box = getOnlyTable(C.S);
  if (!Box)
    return false;
  auto *Held =
      find_if(Tables, [&](auto &T) { return T && toByteTable(*T) == *Box; });
  Entries Image;
  copy(*Box, Image.begin());
  std::optional<unsigned> Table =
      Held != Tables.end() ? Held - Tables.begin() : place(Image);
  if (!Table)
    return false;
  for (unsigned To : seq(C.S.Bytes))
    for (unsigned From : seq(C.S.Bytes)) {
      if (!C.S.getTable(To, From))
        continue;
      if (!MayCross && !C.Reads.empty() &&
          C.Reads.back().To / Width == To / Width &&
          C.Reads.back().From / Width != From / Width)
        return false;
      C.Reads.push_back({From, To, 1, *Table});
    }
  C.Mnemonic = "cx.ptlus";
  return true;
}

/// The reads come in pairs: one for each word of a register, from one table.
bool ScalarChipLowering::coverByWords(Cover &C) {
  if (HasXor || Width != 8)
    return false;
  for (unsigned To = 0; To != C.S.Bytes; To += Width) {
    std::vector<Entries> High;
    for (unsigned From : seq(C.S.Bytes))
      High.push_back(getImage(C.S, From, To + 4, 4));
    for (unsigned From : seq(C.S.Bytes)) {
      Entries Image = getImage(C.S, From, To, 4);
      if (Image == Entries{})
        continue;
      MutableArrayRef<Entries> Near =
          MutableArrayRef(High).slice(alignDown(From, Width), Width);
      Entries *Mate = find(Near, Image);
      std::optional<unsigned> Table = place(Image);
      if (Mate == Near.end() || !Table)
        return false;
      C.Reads.append({{From, To, 4, *Table},
                      {unsigned(Mate - High.data()), To + 4, 4, *Table}});
      *Mate = {};
    }
    if (count(High, Entries{}) != C.S.Bytes)
      return false;
  }
  C.Mnemonic = "cx.ptlus";
  return true;
}

bool ScalarChipLowering::coverByRegisters(Cover &C) {
  C.Mnemonic = "cx.ptlu";
  for (unsigned From : seq(C.S.Bytes))
    for (unsigned To = 0; To != C.S.Bytes; To += Width) {
      Entries Image = getImage(C.S, From, To, Width);
      if (Image == Entries{})
        continue;
      // cx.ptlux reads table N for byte N.
      std::optional<unsigned> Table = From % Width;
      if (HasXor && Tables[*Table].value_or(Image) == Image) {
        Tables[*Table] = Image;
        C.Mnemonic = "cx.ptlux";
      } else if (!(Table = place(Image))) {
        return false;
      }
      C.Reads.push_back({From, To, Width, *Table});
    }
  return true;
}

ScalarChipLowering::ScalarChipLowering(const Machine &M, ArrayRef<Step> Wanted,
                                       unsigned StateBytes)
    : ChipLowering(StateBytes), Width(M.XLen / 8), HasXor(M.HasPTLUX) {
  coverSteps(Wanted,
             {[&](Cover &C) { return coverInPlace(C); },
              [&](Cover &C) { return coverByBytes(C, /*MayCross=*/false); },
              [&](Cover &C) { return coverByWords(C); },
              [&](Cover &C) { return coverByRegisters(C); },
              [&](Cover &C) { return coverByBytes(C, /*MayCross=*/true); }});
}

/// The offset and the step with which cx.ptlus reads \p Bytes.
static std::optional<std::pair<unsigned, unsigned>>
findProgression(ArrayRef<std::optional<unsigned>> Bytes, unsigned Width) {
  for (unsigned Offset : seq(Width))
    for (unsigned Stride : seq(Width))
      if (all_of(enumerate(Bytes), [&](auto Lane) {
            return !Lane.value() ||
                   *Lane.value() == (Offset + Lane.index() * Stride) % Width;
          }))
        return std::pair(Offset, Stride);
  return std::nullopt;
}

/// Bytes of two registers, each in its own place. The other register of the
/// result mostly wants the opposite, and then shares the difference.
static Value *blend(Recipe &R, ArrayRef<Move> Moves, const Registers &State) {
  uint64_t Masks[2] = {};
  for (Move Each : Moves)
    Masks[Each.From == State[1]] |= uint64_t(0xff) << 8 * Each.FromByte;
  bool First = Masks[1] & 1;
  Value *Difference = R.binary(
      Instruction::And, R.exclusiveOr(State[0], State[1]), Masks[!First]);
  return R.exclusiveOr(State[First], Difference);
}

Value *ScalarChipLowering::substitute(Recipe &R, ArrayRef<Read> Reads,
                                      const Registers &State) const {
  if (Reads.front().Table != Reads.back().Table)
    return callRead(R, Intrinsic::xcrypt_ptlu, {State[0]}, {Width, 1, 0, 0});
  constexpr unsigned Lanes = 4;
  // The indices are brought into one register: each in its own place, if the
  // instruction can take them from there, since that needs no shifts.
  SmallVector<Move, 8> Moves;
  SmallVector<std::optional<unsigned>, 8> Places(Width);
  unsigned Needed = 0, Made = 0;
  for (Read Each : Reads) {
    Moves.push_back(
        {State[Each.From / Width], Each.From % Width, Each.To % Width});
    Places[Each.To % Width] = Each.From % Width;
    Needed |= 1 << Each.From % Width;
    Made |= 1 << Each.To % Width;
  }
  bool Stay =
      size_t(popcount(Needed)) == Moves.size() &&
      all_of(seq(Width / Lanes), [&](unsigned N) {
        return findProgression(ArrayRef(Places).slice(N * Lanes, Lanes), Width);
      });
  for (Move &Each : Moves)
    if (Stay)
      Each.ToByte = Each.FromByte;
    else
      Places[Each.ToByte] = Each.ToByte;
  bool Crosses =
      any_of(Moves, [&](Move Each) { return Each.From != Moves[0].From; });
  Value *Indices = Stay && Crosses && State.size() == 2
                       ? blend(R, Moves, State)
                       : shuffle(R, Moves, Width, Stay ? Needed : Made);

  Moves.clear();
  for (unsigned Start = 0; Start != Width; Start += Lanes) {
    auto [Offset, Stride] =
        *findProgression(ArrayRef(Places).slice(Start, Lanes), Width);
    Value *Word = R.resize(callRead(R, Intrinsic::xcrypt_ptlus, {Indices},
                                    {1, Reads[0].Table, Offset, Stride}),
                           R.getType(Lanes));
    for (unsigned Lane : seq(Lanes))
      if (Places[Start + Lane])
        Moves.push_back({Word, Lane, Start + Lane});
  }
  return shuffle(R, Moves, Width, maskTrailingOnes<unsigned>(Width));
}

Value *ScalarChipLowering::addWords(Recipe &R, ArrayRef<Read> Reads,
                                    const Registers &State, Value *Sum) const {
  for (; !Reads.empty(); Reads = Reads.drop_front(2)) {
    Read Low = Reads[0], High = Reads[1];
    Sum = R.exclusiveOr(Sum, callRead(R, Intrinsic::xcrypt_ptlus,
                                      {State[Low.From / Width]},
                                      {4, Low.Table, Low.From % Width,
                                       (High.From - Low.From) % Width}));
  }
  return Sum;
}

Value *ScalarChipLowering::addRegisters(Recipe &R, ArrayRef<Read> Reads,
                                        const Registers &State,
                                        Value *Sum) const {
  SmallVector<unsigned, 4> Masks(State.size());
  for (Read Each : Reads) {
    unsigned Byte = Each.From % Width;
    if (HasXor && Each.Table == Byte)
      Masks[Each.From / Width] |= 1 << Byte;
    else
      Sum = R.exclusiveOr(Sum, callRead(R, Intrinsic::xcrypt_ptlu,
                                        {State[Each.From / Width]},
                                        {1, Width, Byte, Each.Table}));
  }
  for (auto [Indices, Mask] : zip_equal(State, Masks))
    if (Mask)
      Sum = callRead(R, Intrinsic::xcrypt_ptlux, {Indices, Sum}, Mask);
  return Sum;
}

Registers ScalarChipLowering::lower(Recipe &R, const Step &S,
                                    const Registers &State,
                                    const Registers &Key,
                                    const Registers &) const {
  Registers Result = Key;
  for (auto [To, Sum] : enumerate(Result)) {
    auto Reads =
        to_vector(make_filter_range(getCover(S).Reads, [&, To = To](Read Each) {
          return Each.To / Width == To;
        }));
    if (Reads.empty())
      continue;
    Sum = Reads[0].Size == 1 ? R.exclusiveOr(substitute(R, Reads, State), Sum)
          : Reads[0].Size == Width ? addRegisters(R, Reads, State, Sum)
                                   : addWords(R, Reads, State, Sum);
  }
  return Result;
}

std::unique_ptr<Lowering> xcrypt::createChipLowering(const Machine &M,
                                                     ArrayRef<Step> Wanted,
                                                     unsigned StateBytes) {
  return std::make_unique<ScalarChipLowering>(M, Wanted, StateBytes);
}
