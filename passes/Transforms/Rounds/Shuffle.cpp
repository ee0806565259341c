//===- Shuffle.cpp - Moving bytes between registers -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The moves fall into layers, each of which takes at most one byte of one value
// to each place.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Shuffle.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicsRISCV.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

struct Layer {
  static constexpr int None = -1;
  Value *From;
  /// For each byte of the result, the one that goes there.
  SmallVector<int, 16> Picks;

  unsigned getPlaces() const {
    unsigned Mask = 0;
    for (auto [To, Pick] : enumerate(Picks))
      Mask |= unsigned(Pick != None) << To;
    return Mask;
  }
};

/// One way to compute a layer.
struct Way {
  bool Swaps = false, Rotates = false, UsesCrossbar = false;
  double Cost = 0;
  /// For each distance to the left, in bytes, the bits to keep afterwards.
  SmallMapVector<int, uint64_t, 4> Masks = {};
};

} // namespace

static unsigned getBytes(const Value *V) {
  return PowerOf2Ceil(divideCeil(V->getType()->getPrimitiveSizeInBits(), 8));
}

static uint64_t expandMask(unsigned Bytes) {
  uint64_t Bits = 0;
  for (unsigned N = 0; N != 8; ++N)
    Bits |= Bytes >> N & 1 ? uint64_t(0xff) << 8 * N : 0;
  return Bits;
}

/// The source has \p Size bytes, and is zero-extended to \p Width first.
static Way findWay(ArrayRef<int> Picks, unsigned Size, unsigned Width,
                   unsigned Needed, const Machine &M) {
  bool IsNative = Width == 4 || Width == M.XLen / 8;
  std::optional<Way> Best;
  for (bool Swaps : {false, true})
    for (bool Rotates : {false, true}) {
      if ((Swaps || Rotates) && (!M.HasRotate || !IsNative))
        continue;
      Way W{Swaps, Rotates};
      SmallMapVector<int, unsigned, 4> Places;
      for (auto [To, Pick] : enumerate(Picks))
        if (Pick != Layer::None) {
          int Distance = int(To) - (Swaps ? int(Width) - 1 - Pick : Pick);
          Places[Rotates ? (Distance + Width) % Width : Distance] |= 1 << To;
        }
      unsigned Present = maskTrailingOnes<unsigned>(Size)
                         << (Swaps ? Width - Size : 0);
      W.Cost = (Swaps ? 1 + (8 * Width < M.XLen) : 0) + Places.size() - 1;
      for (auto [Distance, Own] : Places) {
        unsigned Lands =
            Distance < 0 ? Present >> -Distance : Present << Distance;
        Lands |= Rotates ? Lands >> Width : 0;
        bool IsMasked = Lands & Needed & ~Own;
        W.Masks[Distance] =
            expandMask(IsMasked ? Own : maskTrailingOnes<unsigned>(Width));
        W.Cost += (Distance != 0) + 1.25 * IsMasked;
      }
      if (!Best || W.Cost < Best->Cost)
        Best = W;
    }
  // Its constant is shared, or else made outside the loop.
  constexpr double CrossbarCost = 1.5;
  if (M.HasZbkx && 8 * Width <= M.XLen && CrossbarCost < Best->Cost)
    return {false, false, true, CrossbarCost};
  return *Best;
}

static Way findWay(const Layer &L, unsigned Needed, const Machine &M) {
  unsigned Size = getBytes(L.From);
  return findWay(L.Picks, Size, std::max<unsigned>(Size, L.Picks.size()),
                 Needed, M);
}

static Value *emitLayer(Recipe &R, const Layer &L, unsigned Needed) {
  Type *Result = R.getType(L.Picks.size());
  Way W = findWay(L, Needed, R.M);
  if (W.UsesCrossbar) {
    // Where anything will do, the pattern repeats, so that the swap of a word
    // shares its constant with that of two.
    unsigned Bytes = R.M.XLen / 8;
    uint64_t Selector = 0;
    for (unsigned To = 0; To != Bytes; ++To) {
      int Pick = L.Picks[To % L.Picks.size()];
      if (Pick != Layer::None)
        Pick += To - To % L.Picks.size();
      Selector |= uint64_t(uint8_t(Pick)) << 8 * To;
    }
    Type *XLenTy = R.getType(Bytes);
    return R.resize(
        R.call(Intrinsic::riscv_xperm8, XLenTy,
               {R.resize(L.From, XLenTy,
                         /*IsSigned=*/L.From->getType()->isIntegerTy(32)),
                R.getInt(Bytes, Selector)}),
        Result);
  }

  unsigned Width = std::max<unsigned>(getBytes(L.From), L.Picks.size());
  Type *Ty = R.getType(Width);
  Value *V = R.resize(L.From, Ty), *Sum = R.getZero(Width);
  if (W.Swaps)
    V = R.call(Intrinsic::bswap, Ty, V);
  for (auto [Distance, Mask] : W.Masks) {
    Value *Moved =
        W.Rotates && Distance
            ? R.call(Intrinsic::fshl, Ty,
                     {V, V, R.getInt(Width, 8 * uint64_t(Distance))})
            : R.binary(Distance < 0 ? Instruction::LShr : Instruction::Shl, V,
                       8 * uint64_t(std::abs(Distance)));
    Sum =
        R.binary(Instruction::Or, Sum, R.binary(Instruction::And, Moved, Mask));
  }
  return R.resize(Sum, Result);
}

/// Two halves that each need shuffling are shuffled once, side by side.
static void packHalves(Recipe &R, SmallVectorImpl<Layer> &Layers,
                       unsigned Needed) {
  for (size_t N = 0; N + 1 < Layers.size(); ++N) {
    unsigned Bytes = Layers[N].Picks.size(), Half = Bytes / 2;
    const Layer *Low = &Layers[N], *High = &Layers[N + 1];
    if (getBytes(Low->From) != Half || getBytes(High->From) != Half ||
        (Low->getPlaces() & High->getPlaces()))
      continue;
    auto Pack = [&](const Layer *A, const Layer *B) {
      SmallVector<int, 16> Picks = A->Picks;
      for (auto [Pick, Other] : zip_equal(Picks, B->Picks))
        Pick = Other == Layer::None ? Pick : Other + Half;
      return Picks;
    };
    auto GetCost = [&](const Layer *A, const Layer *B) {
      return findWay(Pack(A, B), Bytes, Bytes, Needed, R.M).Cost;
    };
    if (GetCost(High, Low) < GetCost(Low, High))
      std::swap(Low, High);
    if (GetCost(Low, High) + 1 >=
        findWay(*Low, Needed, R.M).Cost + findWay(*High, Needed, R.M).Cost)
      continue;
    Type *Ty = R.getType(Bytes);
    Value *Upper = R.binary(Instruction::Shl, R.resize(High->From, Ty),
                            8 * uint64_t(Half));
    Layers[N] = {R.binary(Instruction::Or, R.resize(Low->From, Ty), Upper),
                 Pack(Low, High)};
    Layers.erase(Layers.begin() + N + 1);
  }
}

static SmallVector<Layer, 8> findLayers(ArrayRef<Move> Moves, unsigned Bytes) {
  SmallVector<Layer, 8> Layers;
  for (Move Each : Moves) {
    Layer *L = find_if(Layers, [&](const Layer &Other) {
      return Other.From == Each.From && Other.Picks[Each.ToByte] == Layer::None;
    });
    if (L == Layers.end())
      L = &Layers.emplace_back(
          Layer{Each.From, SmallVector<int, 16>(Bytes, Layer::None)});
    L->Picks[Each.ToByte] = Each.FromByte;
  }
  return Layers;
}

static Value *shuffleVector(Recipe &R, ArrayRef<Move> Moves, unsigned Needed) {
  Type *ByteTy = FixedVectorType::get(R.getType(1), 16), *Ty = R.getType(16);
  auto IsVector = [](Move Each) { return Each.From->getType()->isVectorTy(); };
  Value *Sum = R.getZero(16);
  for (unsigned Lane = 0; Lane != 4; ++Lane) {
    SmallVector<Move, 8> Own;
    for (Move Each : Moves)
      if (!IsVector(Each) && Each.ToByte / 4 == Lane)
        Own.push_back({Each.From, Each.FromByte, Each.ToByte % 4});
    if (!Own.empty())
      Sum = R.add(InsertElementInst::Create(
          Sum, shuffle(R, Own, 4, Needed >> 4 * Lane & 0xf),
          R.getInt(4, Lane)));
  }

  for (Layer &L :
       findLayers(to_vector(make_filter_range(Moves, IsVector)), 16)) {
    auto Is = [&](unsigned Flip) {
      return all_of(seq(16u), [&](unsigned To) {
        return !(Needed >> To & 1) || L.Picks[To] == int(To ^ Flip);
      });
    };
    Value *V = L.From;
    if (R.M.HasZvkb && Is(3) && !Is(0)) {
      V = R.call(Intrinsic::bswap, Ty, R.resize(V, Ty));
    } else if (!Is(0)) {
      std::replace(L.Picks.begin(), L.Picks.end(), Layer::None, 16);
      V = R.add(new ShuffleVectorInst(R.resize(V, ByteTy),
                                      Constant::getNullValue(ByteTy), L.Picks));
    }
    Sum = R.exclusiveOr(Sum, R.resize(V, Ty));
  }
  return Sum;
}

/// Takes \p Each from the part of its value that fits a register.
static Move fitRegister(Recipe &R, Move Each) {
  unsigned Size = R.M.XLen / 8;
  if (Each.From->getType()->isVectorTy()) {
    Size = 4;
    Each.From = R.add(ExtractElementInst::Create(
        R.resize(Each.From, R.getType(16)), R.getInt(4, Each.FromByte / Size)));
  } else if (getBytes(Each.From) > Size) {
    Each.From = R.resize(R.binary(Instruction::LShr, Each.From,
                                  8 * alignDown(Each.FromByte, Size)),
                         R.getType(Size));
  }
  Each.FromByte %= Size;
  return Each;
}

Value *xcrypt::shuffle(Recipe &R, ArrayRef<Move> Moves, unsigned Bytes,
                       unsigned Needed) {
  if (Bytes == 16)
    return shuffleVector(R, Moves, Needed);
  SmallVector<Move, 16> Fitted;
  for (Move Each : Moves)
    Fitted.push_back(fitRegister(R, Each));
  SmallVector<Layer, 8> Layers = findLayers(Fitted, Bytes);
  packHalves(R, Layers, Needed);

  // Layers that fill different places are joined in pairs, as pack can do.
  SmallVector<std::pair<unsigned, SmallVector<Value *, 8>>, 2> Groups;
  for (const Layer &L : Layers) {
    auto *Group =
        find_if(Groups, [&](auto &G) { return !(G.first & L.getPlaces()); });
    if (Group == Groups.end())
      Group = &Groups.emplace_back();
    Group->first |= L.getPlaces();
    Group->second.push_back(emitLayer(R, L, Needed));
  }
  Value *Sum = R.getZero(Bytes);
  for (SmallVectorImpl<Value *> &Parts : make_second_range(Groups)) {
    for (size_t Step = 1; Step < Parts.size(); Step *= 2)
      for (size_t N = 0; N + Step < Parts.size(); N += 2 * Step)
        Parts[N] = R.binary(Instruction::Or, Parts[N], Parts[N + Step]);
    Sum = R.exclusiveOr(Sum, Parts[0]);
  }
  return Sum;
}
