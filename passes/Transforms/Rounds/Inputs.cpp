//===- Inputs.cpp - Bringing keys and data into registers -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: a wide load reads only bytes that the narrow ones read, with no
// effect between them. It stands at the first if they share a block, and else
// at the last, which they all dominate. Any other value is frozen, since it now
// shares a register with its neighbours.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Inputs.h"
#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Transforms/Rounds/MoveBits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::xcrypt;

std::optional<unsigned> xcrypt::findWholeByte(const XorSum &Byte,
                                              unsigned Source, XorSums &Sums) {
  auto IsOwn = [=](unsigned N) { return N == Source; };
  XorSum Own = Byte.only(IsOwn);
  if (Own.isConstant())
    return std::nullopt;
  unsigned Number = Own.wires()[0].Bit / 8;
  if (Sums.get(Sums.getSource(Source).V).getByte(Number).only(IsOwn) != Own)
    return std::nullopt;
  return Number;
}

bool xcrypt::movesWhole(const Bundle &Bytes, unsigned Source, XorSums &Sums) {
  return all_of(Bytes, [&](const std::optional<XorSum> &Byte) {
    return !Byte || findWholeByte(*Byte, Source, Sums) ||
           none_of(Byte->wires(), [=](auto &W) { return W.Source == Source; });
  });
}

unsigned xcrypt::getNeeded(ArrayRef<std::optional<XorSum>> Bytes) {
  unsigned Mask = 0;
  for (auto [N, Byte] : enumerate(Bytes))
    Mask |= unsigned(Byte.has_value()) << N;
  return Mask;
}

bool xcrypt::isCheapAccess(unsigned Bytes, Align Alignment, const Machine &M) {
  return Bytes == 16 ||
         (8 * Bytes <= M.XLen &&
          (M.HasMisalignedAccess || !M.OptForSize || Alignment >= Bytes));
}

namespace {

/// Loads from one base that can all be made at once.
struct LoadGroup {
  /// For each offset, a load that covers it, and where that load starts.
  std::map<int64_t, std::pair<LoadInst *, int64_t>> Bytes;
  SmallVector<std::pair<Move *, int64_t>, 16> Moves;

  void widen(Recipe &R, unsigned Width, XorSums &Sums);
};

} // namespace

void LoadGroup::widen(Recipe &R, unsigned Width, XorSums &Sums) {
  for (auto It = Bytes.begin(); It != Bytes.end();) {
    int64_t Start = It->first;
    // Only a load that is certain to run says anything of the alignment.
    Align Alignment;
    LoadInst *Lowest = It->second.first;
    for (auto [Load, Offset] : make_second_range(Bytes))
      if (Load->getParent() == Lowest->getParent())
        Alignment = std::max(Alignment,
                             commonAlignment(Load->getAlign(), Start - Offset));
    unsigned Size = Width;
    while (Size > 1 &&
           (!isCheapAccess(Size, Alignment, R.M) ||
            std::distance(It, Bytes.lower_bound(Start + Size)) != Size))
      Size /= 2;

    auto First = It->second, Last = First;
    SmallSetVector<LoadInst *, 16> Loads;
    Bundle Contents;
    for (; It != Bytes.end() && It->first < Start + Size; ++It) {
      auto [Load, Offset] = It->second;
      Loads.insert(Load);
      if (R.getPosition(Load) < R.getPosition(First.first))
        First = It->second;
      if (R.getPosition(Load) > R.getPosition(Last.first))
        Last = It->second;
      Contents.push_back(Sums.get(Load).getByte(It->first - Offset));
    }
    if (Loads.size() == 1 || !all_of(Loads, [&](LoadInst *Load) {
          return Load == Last.first || R.isReady(Load, Last.first);
        }))
      continue;
    auto [At, AtOffset] =
        First.first->getParent() == Last.first->getParent() ? First : Last;
    Value *Wide = R.addLoad(*At, Start - AtOffset, Contents, Alignment);
    for (auto [Each, Offset] : Moves)
      if (Offset >= Start && Offset < Start + Size &&
          Each->From == Bytes[Offset].first)
        *Each = {Wide, unsigned(Offset - Start), Each->ToByte};
  }
}

static void widenLoads(Recipe &R, MutableArrayRef<Move> Moves, unsigned Width,
                       XorSums &Sums) {
  MapVector<std::pair<const SCEV *, unsigned>, LoadGroup> Groups;
  for (Move &Each : Moves) {
    auto *Load = dyn_cast<LoadInst>(Each.From);
    // A lookup's address is data, which scalar evolution is slow to follow.
    if (!Load || !Load->isSimple() ||
        Load->getType()->getIntegerBitWidth() % 8 ||
        Load->getPointerAddressSpace() ||
        Sums.getSource(Sums.get(Load).wires()[0].Source).Kind !=
            XorSums::Source::Opaque)
      continue;
    auto [Base, Offset] = Address::of(*Load, R.SE, R.LI);
    LoadGroup &Group = Groups[{Base, R.getEpoch(*Load)}];
    for (unsigned N : seq(Load->getType()->getIntegerBitWidth() / 8))
      Group.Bytes.try_emplace(Offset + N, Load, Offset);
    Group.Moves.emplace_back(&Each, Offset + Each.FromByte);
  }
  for (LoadGroup &Group : make_second_range(Groups))
    Group.widen(R, Width, Sums);
}

static Value *freeze(Recipe &R, Value *V) {
  // An address as a constant must not be folded with its neighbours.
  return isa<LoadInst>(V) || (!isa<Constant>(V) && isGuaranteedNotToBePoison(V))
             ? V
             : R.add(new FreezeInst(V));
}

/// How far to the left the low word that \p From feed is rotated in the high
/// one.
static std::optional<unsigned> findRotatedCopy(ArrayRef<XorSum::Wire> From) {
  for (unsigned Left : seq(32u))
    if (all_of(From, [=](const XorSum::Wire &W) {
          return rotl(Lo_32(W.Feeds), Left) == Hi_32(W.Feeds);
        }))
      return Left;
  return std::nullopt;
}

/// Any affine map at all.
static Value *gatherBits(Recipe &R, XorSum Sum, unsigned Bytes, XorSums &Sums) {
  Value *Result = R.getInt(Bytes, Sum.getConstant());
  std::map<unsigned, std::set<unsigned>> Copied;
  Sum.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
    if (std::optional<unsigned> Left = findRotatedCopy(From))
      Copied[*Left].insert(N);
  });
  for (auto &[Left, Sources] : Copied) {
    XorSum Part =
        Sum.only([&Sources = Sources](unsigned N) { return Sources.count(N); });
    Sum ^= Part;
    Value *Low = gatherBits(R, Part & UINT32_MAX, 4, Sums);
    Value *High =
        R.call(Intrinsic::fshl, Low->getType(), {Low, Low, R.getInt(4, Left)});
    High = R.binary(Instruction::Shl, R.resize(High, Result->getType()), 32);
    Result = R.exclusiveOr(
        R.binary(Instruction::Or, R.resize(Low, Result->getType()), High),
        Result);
  }

  SmallVector<Move, 64> Origins;
  for (const XorSum::Wire &W : Sum.wires())
    Origins.push_back({freeze(R, Sums.getSource(W.Source).V), W.Bit / 8, 0});
  // A cx.xbox reads one register, so the fewer of those the better.
  std::set<std::pair<unsigned, int>> Shifts;
  for (const XorSum::Wire &W : Sum.wires())
    Shifts.insert({W.Source, countr_zero(W.Feeds) - int(W.Bit)});
  if (R.M.HasXBox && Shifts.size() > 8)
    widenLoads(R, Origins, R.M.XLen / 8, Sums);
  SmallMapVector<Value *, SmallVector<BitMove, 0>, 4> Moves;
  for (auto [Origin, W] : zip_equal(Origins, Sum.wires()))
    Moves[Origin.From].push_back({8 * Origin.FromByte + W.Bit % 8, W.Feeds});
  for (auto &[From, Own] : Moves)
    Result = R.exclusiveOr(Result, moveBits(R, From, Own, Bytes));
  return Result;
}

Registers xcrypt::gatherInputs(Recipe &R, const Bundle &Bytes, unsigned Width,
                               XorSums &Sums) {
  SmallVector<Move, 32> Moves;
  SmallVector<XorSum, 16> Rest(Bytes.size());
  for (unsigned To : seq<unsigned>(Bytes.size())) {
    if (!Bytes[To])
      continue;
    Rest[To] = *Bytes[To];
    Bytes[To]->forEachSource([&](unsigned N, auto) {
      if (std::optional<unsigned> From = findWholeByte(*Bytes[To], N, Sums)) {
        Value *V = Sums.getSource(N).V;
        Moves.push_back({freeze(R, V), *From, To});
        Rest[To] ^= Sums.get(V).getByte(*From);
      }
    });
  }
  widenLoads(R, Moves, Width, Sums);

  auto GatherRest = [&](unsigned Start, unsigned Size) {
    XorSum Sum;
    for (unsigned N = 0; N != Size; ++N)
      Sum ^= Rest[Start + N] << 8 * N;
    return gatherBits(R, Sum, Size, Sums);
  };
  Registers Result;
  for (unsigned Start = 0; Start != Bytes.size(); Start += Width) {
    SmallVector<Move, 16> Own;
    for (Move Each : Moves)
      if (Each.ToByte - Start < Width)
        Own.push_back({Each.From, Each.FromByte, Each.ToByte - Start});
    Value *Bits = Width == 16 ? R.getZero(16) : GatherRest(Start, Width);
    for (unsigned Lane = 0; Width == 16 && Lane != 4; ++Lane)
      Bits = R.add(InsertElementInst::Create(Bits, GatherRest(4 * Lane, 4),
                                             R.getInt(4, Lane)));
    Result.push_back(R.exclusiveOr(
        shuffle(R, Own, Width, getNeeded(ArrayRef(Bytes).slice(Start, Width))),
        Bits));
  }
  return Result;
}
