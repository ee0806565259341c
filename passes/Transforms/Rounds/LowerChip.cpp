//===- LowerChip.cpp - Steps by the on-chip tables ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tables hold whatever they are filled with, so the steps are the
// function's own rounds. What a byte gives to a register is one table, and
// cx.ptlux reads a register's worth of those at once. A last round that only
// substitutes is read from a low byte of those tables, if one of them has its
// S-box there.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Layout.h"
#include "XCrypt/Transforms/Rounds/Lowering.h"
#include "XCrypt/Transforms/Rounds/Shuffle.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

/// Table[byte From of the state] goes to register To.
struct Read {
  unsigned From, To, Table;
};

/// A step, and how the tables make it.
struct Cover {
  Step S;
  const Round *Of;
  SmallVector<Read, 16> Reads = {};
  /// If set, each byte is the low byte of an entry of this table instead.
  std::optional<unsigned> Substitutes = std::nullopt;
};

class ChipLowering : public Lowering {
public:
  ChipLowering(const Machine &M, const Layout &Places);

  unsigned getStateBytes() const override { return Round::MaxBytes; }
  unsigned getRegisterBytes() const override { return Width; }
  SmallVector<const Step *, 6> getSteps() const override {
    return map_to_vector<6>(reverse(Covers),
                            [](const Cover &C) { return &C.S; });
  }
  StringRef getMnemonic(const Step &S) const override {
    return getCover(S).Substitutes ? "cx.ptlus"
           : HasXor                ? "cx.ptlux"
                                   : "cx.ptlu";
  }
  Registers lower(Recipe &R, const Step &S, const Registers &State,
                  const Registers &Key,
                  const Registers &InnerKey) const override;
  const ChipTables *getTables() const override { return &Tables; }

private:
  const Cover &getCover(const Step &S) const {
    return *find_if(Covers, [&](const Cover &C) { return &C.S == &S; });
  }
  bool coverBySubstitution(Cover &C);
  bool coverByReads(Cover &C);
  void foldConstant(const Layout &Places);
  Value *substitute(Recipe &R, const Cover &C, const Registers &State,
                    unsigned To) const;

  unsigned Width;
  bool HasXor;
  ChipTables Tables;
  std::deque<Cover> Covers;
};

} // namespace

static std::optional<Step> getStep(const Round &Of, const Layout &Places) {
  ArrayRef<std::optional<unsigned>> From = Places.getPlaces(Of.From),
                                    To = Places.getPlaces(Of.To);
  Step S(Round::MaxBytes);
  for (const Round::Equation &E : Of.Equations)
    for (Round::Term T : E.Terms) {
      const auto *Row = find(To, E.Byte), *Column = find(From, T.Byte);
      if (Row == To.end() || Column == From.end())
        return std::nullopt;
      S.setTable(Row - To.begin(), Column - From.begin(), T.Table);
    }
  return S;
}

/// The one byte that gives to \p To, if there is any.
static std::optional<unsigned> getOnlySource(const Step &S, unsigned To) {
  const auto *It = find_if(S.getRow(To), [](const ByteTable *T) { return T; });
  return It == S.getRow(To).end() ? std::nullopt
                                  : std::optional(It - S.getRow(To).begin());
}

/// The table of a step that puts each byte through the same one, and adds none.
static const ByteTable *getOnlyTable(const Step &S) {
  const ByteTable *Only = nullptr;
  for (unsigned To : seq(S.Bytes))
    if (std::optional<unsigned> From = getOnlySource(S, To)) {
      const ByteTable *Own = S.getTable(To, *From);
      if ((Only && Only != Own) || count(S.getRow(To), nullptr) != S.Bytes - 1)
        return nullptr;
      Only = Own;
    }
  return Only;
}

bool ChipLowering::coverBySubstitution(Cover &C) {
  const ByteTable *Box = getOnlyTable(C.S);
  if (!Box)
    return false;
  auto *It =
      find_if(Tables, [&](auto &T) { return T && toByteTable(*T) == *Box; });
  if (It == Tables.end()) {
    It = find(Tables, std::nullopt);
    if (It == Tables.end())
      return false;
    copy(*Box, It->emplace().begin());
  }
  C.Substitutes = It - Tables.begin();
  return true;
}

bool ChipLowering::coverByReads(Cover &C) {
  ChipTables Wanted = Tables;
  for (unsigned From : seq(C.S.Bytes))
    for (unsigned To : seq(C.S.Bytes / Width)) {
      Entries Image{};
      for (unsigned Byte : seq(Width))
        if (const ByteTable *Table = C.S.getTable(To * Width + Byte, From))
          for (auto [Entry, Value] : zip_equal(Image, *Table))
            Entry |= uint64_t(Value) << 8 * Byte;
      if (Image == Entries{})
        continue;
      // cx.ptlux reads table N for byte N.
      auto *It = &Wanted[From % Width];
      if (!HasXor || (*It && *It != Image))
        It = is_contained(Wanted, Image) ? find(Wanted, Image)
                                         : find(Wanted, std::nullopt);
      if (It == Wanted.end())
        return false;
      *It = Image;
      C.Reads.push_back({From, To, unsigned(It - Wanted.begin())});
    }
  Tables = Wanted;
  return true;
}

/// Entry 0 of every table is zero so far. One that each register of the first
/// step reads once can add that round's constant for nothing.
void ChipLowering::foldConstant(const Layout &Places) {
  const Cover &First = Covers.front();
  ArrayRef<std::optional<unsigned>> To = Places.getPlaces(First.Of->To);
  uint64_t Constant = 0;
  for (const Round::Equation &E : First.Of->Equations)
    if (size_t Place = find(To, E.Byte) - To.begin(); Place < Width)
      Constant |= uint64_t(E.Constant) << 8 * Place;

  // The last round most likely has the same constant.
  std::optional<unsigned> Table = Covers.back().Substitutes;
  if (!Table)
    Table = First.Reads.front().Table;
  for (uint64_t &Entry : *Tables[*Table])
    Entry ^= Constant;

  for (Cover &C : Covers)
    for (auto [Byte, AtZero] : enumerate(C.S.AtZero)) {
      AtZero = C.Substitutes && getOnlySource(C.S, Byte)
                   ? Tables[*C.Substitutes]->front()
                   : 0;
      for (Read Each : C.Reads)
        if (Each.To == Byte / Width)
          AtZero ^= Tables[Each.Table]->front() >> 8 * (Byte % Width);
    }
}

ChipLowering::ChipLowering(const Machine &M, const Layout &Places)
    : Width(M.XLen / 8), HasXor(M.HasPTLUX) {
  // There are only so many tables.
  constexpr unsigned MaxSteps = 8;
  std::vector<Cover> Wanted;
  for (const Round &Each : Places.getRounds().rounds())
    if (std::optional<Step> S = getStep(Each, Places);
        S && Wanted.size() != MaxSteps && none_of(Wanted, [&](const Cover &C) {
          return C.S.Tables == S->Tables;
        }))
      Wanted.push_back({std::move(*S), &Each});
  std::stable_partition(Wanted.begin(), Wanted.end(),
                        [](const Cover &C) { return !getOnlyTable(C.S); });
  for (Cover &C : Wanted)
    if (coverBySubstitution(C) || coverByReads(C))
      Covers.push_back(std::move(C));
  if (!Covers.empty())
    foldConstant(Places);
}

static Value *callRead(Recipe &R, Intrinsic::ID ID,
                       SmallVector<Value *, 5> Operands,
                       ArrayRef<unsigned> Immediates) {
  for (unsigned Immediate : Immediates)
    Operands.push_back(R.getInt(4, Immediate));
  return R.call(ID, Operands[0]->getType(), Operands);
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

/// Register \p To of a step that only substitutes.
Value *ChipLowering::substitute(Recipe &R, const Cover &C,
                                const Registers &State, unsigned To) const {
  constexpr unsigned Lanes = 4;
  // The indices are brought into one register: each in its own place, if the
  // instruction can take them from there, since that needs no shifts.
  SmallVector<Move, 8> Moves;
  SmallVector<std::optional<unsigned>, 8> Places(Width);
  unsigned Needed = 0, Made = 0;
  for (unsigned N : seq(Width))
    if (std::optional<unsigned> From = getOnlySource(C.S, To * Width + N)) {
      Moves.push_back({State[*From / Width], *From % Width, N});
      Places[N] = *From % Width;
      Needed |= 1 << *From % Width;
      Made |= 1 << N;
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
  Value *Indices = shuffle(R, Moves, Width, Stay ? Needed : Made);

  Moves.clear();
  for (unsigned Start = 0; Start != Width; Start += Lanes) {
    auto [Offset, Stride] =
        *findProgression(ArrayRef(Places).slice(Start, Lanes), Width);
    Value *Word = R.resize(callRead(R, Intrinsic::xcrypt_ptlus, {Indices},
                                    {1, *C.Substitutes, Offset, Stride}),
                           R.getType(Lanes));
    for (unsigned Lane : seq(Lanes))
      if (Places[Start + Lane])
        Moves.push_back({Word, Lane, Start + Lane});
  }
  return shuffle(R, Moves, Width, maskTrailingOnes<unsigned>(Width));
}

Registers ChipLowering::lower(Recipe &R, const Step &S, const Registers &State,
                              const Registers &Key, const Registers &) const {
  const Cover &C = getCover(S);
  Registers Result = Key;
  for (auto [To, Sum] : enumerate(Result)) {
    if (C.Substitutes)
      Sum = R.exclusiveOr(substitute(R, C, State, To), Sum);
    SmallVector<unsigned, 4> Masks(State.size());
    for (Read Each : C.Reads) {
      unsigned Byte = Each.From % Width;
      if (Each.To == To && HasXor && Each.Table == Byte)
        Masks[Each.From / Width] |= 1 << Byte;
      else if (Each.To == To)
        Sum = R.exclusiveOr(Sum, callRead(R, Intrinsic::xcrypt_ptlu,
                                          {State[Each.From / Width]},
                                          {1, Width, Byte, Each.Table}));
    }
    for (auto [Indices, Mask] : zip_equal(State, Masks))
      if (Mask)
        Sum = callRead(R, Intrinsic::xcrypt_ptlux, {Indices, Sum}, Mask);
  }
  return Result;
}

std::unique_ptr<Lowering> xcrypt::createChipLowering(const Machine &M,
                                                     const Layout &Places) {
  return std::make_unique<ChipLowering>(M, Places);
}
