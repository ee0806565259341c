//===- GatherRecipes.cpp - Ways to compute a gather -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each recipe is checked against, or built from, the origin of every bit of the
// result, which is what makes it legal.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Arithmetic/GatherRecipes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class RecipeBuilder {
public:
  RecipeBuilder(const BitGather &G, const Machine &M, BitFlow &Flows,
                bool InLoop)
      : G(G), M(M), Flows(Flows), InLoop(InLoop), Width(G.Bits.size()),
        Variable(G.getVariableBits()) {}

  std::optional<GatherRecipe> byRotate(unsigned W, bool SwapBytes) const;
  std::optional<GatherRecipe> byNarrowRotate() const;
  std::optional<GatherRecipe> byShifts() const;
  std::optional<GatherRecipe> byXBox() const;
  std::optional<GatherRecipe> byCrossbar(unsigned LaneBits) const;

private:
  /// The bits of source \p Index that are used.
  uint64_t getUsedBits(int Index) const;
  /// The amount by which all the bits are rotated left within \p W, if any.
  std::optional<unsigned> getRotation(unsigned W, bool SwapBytes) const;
  /// The cost of an operation on \p W bits with a constant.
  unsigned getMaskCost(uint64_t Mask, unsigned W) const {
    return 1 + (InLoop ? 0 : M.getConstantCost(SignExtend64(Mask, W)));
  }
  /// Adds the steps that give the result its type and its constant.
  GatherRecipe finish(GatherRecipe R, uint64_t Constant) const;

  const BitGather &G;
  const Machine &M;
  BitFlow &Flows;
  bool InLoop;
  unsigned Width;
  uint64_t Variable;
};

} // namespace

static uint64_t lowBits(unsigned N) { return maskTrailingOnes<uint64_t>(N); }

uint64_t RecipeBuilder::getUsedBits(int Index) const {
  uint64_t Used = 0;
  for (BitGather::Origin From : G.Bits)
    if (From.Source == Index)
      Used |= uint64_t(1) << From.Bit;
  return Used;
}

GatherRecipe RecipeBuilder::finish(GatherRecipe R, uint64_t Constant) const {
  if (Constant) {
    R.Cost += getMaskCost(Constant, Width);
    ++R.Latency;
  }
  R.Emit = [Emit = std::move(R.Emit), Width = Width, Constant](Emitter &B) {
    Value *V = B.CreateZExtOrTrunc(Emit(B), B.getIntNTy(Width));
    return Constant ? B.CreateXor(V, Constant) : V;
  };
  return R;
}

std::optional<unsigned> RecipeBuilder::getRotation(unsigned W,
                                                   bool SwapBytes) const {
  if (!isUIntN(W, Variable | getUsedBits(0)))
    return std::nullopt;
  std::optional<unsigned> Amount;
  for (auto [To, From] : enumerate(G.Bits)) {
    if (!From)
      continue;
    unsigned Left = (To - (SwapBytes ? From.Bit ^ (W - 8) : From.Bit)) % W;
    if (Amount.value_or(Left) != Left)
      return std::nullopt;
    Amount = Left;
  }
  return Amount;
}

/// A byte swap, a rotate and a mask, as far as each is needed.
std::optional<GatherRecipe> RecipeBuilder::byRotate(unsigned W,
                                                    bool SwapBytes) const {
  std::optional<unsigned> Left = getRotation(W, SwapBytes);
  if (!Left || !M.HasRotate)
    return std::nullopt;
  Value *Source = G.Sources[0];
  unsigned SourceWidth = Source->getType()->getIntegerBitWidth();
  auto Move = [&](uint64_t Bits) {
    APInt V(W, Bits & lowBits(W));
    return (SwapBytes ? V.byteSwap() : V).rotl(*Left).getZExtValue();
  };

  // The constant bits of the result that do not come out right by themselves.
  BitFlow::Known K = Flows.getKnown(Source);
  uint64_t Fixed = ~Variable & lowBits(std::min(W, Width));
  uint64_t Set = Fixed & G.Constant & ~Move(K.One);
  uint64_t Clear = Fixed & ~G.Constant & ~Move(K.Zero & lowBits(SourceWidth));
  uint64_t EarlySet = APInt(W, Set).rotr(*Left).getZExtValue();
  bool SetEarly = getMaskCost(EarlySet, W) < getMaskCost(Set, W);

  GatherRecipe R;
  R.Idiom = SwapBytes ? "byte swap" : "rotate";
  R.Instruction = SwapBytes ? "rev8" : "rol";
  R.Cost = (*Left != 0) + (SwapBytes ? 1 + (W < M.XLen) : 0) + (Width > W);
  R.Latency = R.Cost + (Set != 0) + (Clear != 0);
  R.Cost += (Set ? getMaskCost(SetEarly ? EarlySet : Set, W) : 0) +
            (Clear ? getMaskCost(~Clear, W) : 0);
  R.Emit = [=](Emitter &B) {
    Value *V = B.CreateZExtOrTrunc(Source, B.getIntNTy(W));
    if (SwapBytes)
      V = B.CreateUnaryIntrinsic(Intrinsic::bswap, V);
    if (SetEarly)
      V = B.CreateOr(V, EarlySet);
    V = B.rotateLeft(V, *Left);
    if (Set && !SetEarly)
      V = B.CreateOr(V, Set);
    return Clear ? B.CreateAnd(V, ~Clear & lowBits(W)) : V;
  };
  return finish(std::move(R), G.Constant & ~Fixed);
}

/// A 16-bit rotate is a shift of two copies, which one pack makes.
std::optional<GatherRecipe> RecipeBuilder::byNarrowRotate() const {
  std::optional<unsigned> Left = getRotation(16, /*SwapBytes=*/false);
  if (!Left || !*Left || !M.HasPack || Variable != 0xffff)
    return std::nullopt;
  return finish({"16-bit rotate", "pack", 3, 3, 0,
                 [Source = G.Sources[0], Left](Emitter &B) {
                   Value *V = B.CreateZExtOrTrunc(Source, B.getInt32Ty());
                   V = B.CreateOr(B.CreateShl(V, 16), B.CreateAnd(V, 0xffff));
                   return B.CreateAnd(B.CreateLShr(V, 16 - *Left), 0xffff);
                 }},
                G.Constant);
}

/// One shift and mask for each distance that bits travel.
std::optional<GatherRecipe> RecipeBuilder::byShifts() const {
  constexpr unsigned MaxMoves = 4;
  unsigned W = Width;
  for (Value *Source : G.Sources)
    W = std::max(W, Source->getType()->getIntegerBitWidth());
  SmallMapVector<std::pair<Value *, int>, uint64_t, MaxMoves> Moves;
  for (auto [To, From] : enumerate(G.Bits))
    if (From)
      Moves[{G.Sources[From.Source], int(To) - From.Bit}] |= uint64_t(1) << To;
  bool StaysPut = Moves.size() == 1 && Moves.front().first.second == 0;
  if (Moves.size() > MaxMoves || (W > M.XLen && !StaysPut))
    return std::nullopt;

  GatherRecipe R{
      "bit permutation", "shifts", unsigned(Moves.size() - 1), 0, 0, {}};
  for (auto &[Move, Mask] : Moves) {
    auto [Source, Left] = Move;
    // Above a narrow value its register holds anything, unless it was loaded.
    unsigned SourceWidth = Source->getType()->getIntegerBitWidth();
    uint64_t MayBeSet = ~Flows.getKnown(Source).Zero;
    if (!isa<LoadInst>(Source) && (SourceWidth < 32 || SourceWidth < W))
      MayBeSet |= ~lowBits(SourceWidth);
    uint64_t Moved = Left >= 0 ? MayBeSet << Left : MayBeSet >> -Left;
    if (!(Moved & ~Mask & lowBits(Width)))
      Mask = lowBits(W);
    else
      R.Cost += getMaskCost(Mask, W);
    R.Cost += Left != 0;
  }
  R.Cost *= divideCeil(W, M.XLen);
  R.Latency = std::min<unsigned>(R.Cost, Moves.size() + 1);
  // CodeGenPrepare would make a bit reversal of these again, if ors joined
  // them.
  bool IsMirror = all_of(enumerate(G.Bits), [&](auto Bit) {
    return !Bit.value() || Bit.index() + Bit.value().Bit == W - 1;
  });
  R.Emit = [=](Emitter &B) {
    Value *Result = nullptr;
    for (auto [Move, Mask] : Moves) {
      auto [Source, Left] = Move;
      Value *V = B.CreateZExt(Source, B.getIntNTy(W));
      if (Left)
        V = Left > 0 ? B.CreateShl(V, Left) : B.CreateLShr(V, -Left);
      if (Mask != lowBits(W))
        V = B.CreateAnd(V, Mask);
      Result = !Result    ? V
               : IsMirror ? B.CreateXor(Result, V)
                          : B.CreateOr(Result, V);
    }
    return Result;
  };
  return finish(std::move(R), G.Constant);
}

namespace {

/// The xboxes that read one register.
struct XBoxInput {
  Value *Low;
  Value *High = nullptr; ///< Packed above Low.
  bool ZeroExtend = false;
  SmallVector<std::pair<unsigned, uint64_t>, 8> Maps; ///< With their positions.
  uint64_t Mask = 0; ///< If not 0, what to keep of the result.
};

} // namespace

/// Maps have up to 48 bits; one load is the cheapest way to each.
static GlobalVariable *createMaps(Emitter &B, ArrayRef<Constant *> Maps) {
  auto *Ty = ArrayType::get(B.XLenTy, Maps.size());
  auto *GV =
      new GlobalVariable(*B.GetInsertBlock()->getModule(), Ty,
                         /*isConstant=*/true, GlobalValue::PrivateLinkage,
                         ConstantArray::get(Ty, Maps), "xbox.maps");
  GV->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  GV->setAlignment(Align(B.XLenTy->getBitWidth() / 8));
  return GV;
}

static Value *loadMap(Emitter &B, GlobalVariable *Maps, unsigned N) {
  return B.CreateLoad(B.XLenTy, B.CreateConstGEP1_32(B.XLenTy, Maps, N));
}

void xcrypt::loadXBoxMaps(Function &F, const Machine &M) {
  SmallVector<Instruction *> Calls;
  SmallMapVector<Constant *, unsigned, 16> Numbers;
  for (Instruction &I : instructions(F))
    if (M.classify(I) == Op::XBox && isa<ConstantInt>(I.getOperand(1))) {
      Calls.push_back(&I);
      Numbers.insert({cast<Constant>(I.getOperand(1)), Numbers.size()});
    }
  GlobalVariable *Maps = nullptr;
  for (Instruction *Call : Calls) {
    Emitter B(Call, M);
    if (!Maps)
      Maps = createMaps(B, to_vector(make_first_range(Numbers)));
    Call->setOperand(
        1, loadMap(B, Maps, Numbers[cast<Constant>(Call->getOperand(1))]));
  }
}

static SmallVector<Value *, 8> loadMaps(Emitter &B, const XBoxInput &Input) {
  SmallVector<Constant *, 8> Maps;
  for (uint64_t Map : make_second_range(Input.Maps))
    Maps.push_back(ConstantInt::get(B.XLenTy, Map));
  GlobalVariable *GV = createMaps(B, Maps);
  SmallVector<Value *, 8> Loads;
  for (unsigned N : seq<unsigned>(Maps.size()))
    Loads.push_back(loadMap(B, GV, N));
  return Loads;
}

static Value *emitXBoxes(Emitter &B, const XBoxInput &Input) {
  Value *X = Input.Low;
  if (Input.ZeroExtend)
    X = B.CreateZExt(X, B.XLenTy);
  if (Input.High)
    X = B.CreateOr(
        B.CreateZExt(B.CreateZExtOrTrunc(X, B.getInt32Ty()), B.XLenTy),
        B.CreateShl(B.CreateZExt(Input.High, B.XLenTy), 32));

  SmallVector<Value *, 16> Parts;
  for (auto [Position, Map] :
       zip_equal(make_first_range(Input.Maps), loadMaps(B, Input)))
    Parts.push_back(B.call(Intrinsic::xcrypt_xbox, {X, Map}, {Position}));
  for (unsigned I = 0; I + 1 != Parts.size(); I += 2)
    Parts.push_back(B.CreateOr(Parts[I], Parts[I + 1]));
  return Input.Mask ? B.CreateAnd(Parts.back(), Input.Mask) : Parts.back();
}

/// One xbox for each byte of the result (each nibble on RV32).
std::optional<GatherRecipe> RecipeBuilder::byXBox() const {
  if (!M.HasXBox || Width > M.XLen || any_of(G.Sources, [&](Value *V) {
        return V->getType()->getIntegerBitWidth() > M.XLen;
      }))
    return std::nullopt;
  unsigned Unit = M.XLen / 8, FieldBits = Log2_32(M.XLen);
  bool Pack = M.XLen == 64 && G.Sources.size() == 2 &&
              isUInt<32>(getUsedBits(0) | getUsedBits(1));

  GatherRecipe R{"bit permutation", "cx.xbox", 0, 0, 0, {}};
  SmallVector<XBoxInput, 2> Inputs;
  unsigned NumXBoxes = 0;
  for (int Index = 0; Index != (Pack ? 1 : int(G.Sources.size())); ++Index) {
    XBoxInput &Input = Inputs.emplace_back();
    Input.Low = G.Sources[Index];
    Input.High = Pack ? G.Sources[1] : nullptr;
    uint64_t Mine = 0, Holes = 0;
    for (auto [To, From] : enumerate(G.Bits))
      Mine |= uint64_t(From && (Pack || From.Source == Index)) << To;

    // A bit that should be zero is taken from one that is, or else masked.
    uint64_t Zeros =
        Flows.getKnown(Input.Low).Zero & lowBits(Pack ? 32 : M.XLen);
    if (Pack || Input.Low->getType()->getIntegerBitWidth() == M.XLen)
      Zeros &= lowBits(Input.Low->getType()->getIntegerBitWidth());
    unsigned ZeroBit = Zeros ? countr_zero(Zeros) : 0;

    for (unsigned First = 0; First < Width; First += Unit) {
      if (!(Mine >> First & lowBits(Unit)))
        continue;
      uint64_t Map = 0;
      for (unsigned To = First; To != std::min(First + Unit, Width); ++To) {
        bool IsMine = Mine >> To & 1;
        Holes |= uint64_t(!IsMine) << To;
        uint64_t Bit =
            !IsMine ? ZeroBit
                    : G.Bits[To].Bit + (Pack ? 32 * G.Bits[To].Source : 0);
        Map |= Bit << (To - First) * FieldBits;
      }
      Input.Maps.emplace_back(First / Unit, Map);
    }
    NumXBoxes += Input.Maps.size();

    if (Holes && !Zeros) {
      Input.Mask = Mine;
      R.Cost += getMaskCost(Mine, M.XLen);
      R.Latency = 1;
    }
    Input.ZeroExtend =
        Holes && ZeroBit >= Input.Low->getType()->getIntegerBitWidth();
    R.SharedCost += Input.ZeroExtend + (Pack ? M.HasPack ? 1 : 4 : 0);
    R.Cost += InLoop ? 0 : 2; // The address of the maps.
  }

  // A load, an xbox and an or for each; a word may then need extending.
  R.Cost += 3 * NumXBoxes - 1 + (Width == 32 && M.XLen == 64);
  if (M.OptForSize)
    R.Cost += 2 * NumXBoxes;
  R.Latency += (R.SharedCost != 0) + Log2_32_Ceil(NumXBoxes) +
               M.getLatency(Op::XBox) +
               (NumXBoxes - 1) / M.Timings[Op::XBox].PerCycle;
  R.Emit = [Inputs](Emitter &B) {
    Value *V = emitXBoxes(B, Inputs.front());
    return Inputs.size() == 1 ? V : B.CreateOr(V, emitXBoxes(B, Inputs.back()));
  };
  return finish(std::move(R), G.Constant);
}

namespace {

/// What one register of a source gives to one register of the result.
struct Crossing {
  /// The source's lane for each lane of the result.
  uint64_t Picks = 0;
  /// The bits of the result that it gives, and the whole of their lanes.
  uint64_t Mine = 0, Lanes = 0;
  bool NeedsMask = false;
};

} // namespace

/// One xperm8 or xperm4 for each pair of registers between which lanes move.
std::optional<GatherRecipe> RecipeBuilder::byCrossbar(unsigned LaneBits) const {
  if (!M.HasZbkx)
    return std::nullopt;
  // By the source, its register's first bit, and that of the result's.
  SmallMapVector<std::tuple<int, unsigned, unsigned>, Crossing, 2> Crossings;
  SmallSet<int, 4> Distances;
  for (auto [Bit, From] : enumerate(G.Bits)) {
    if (!From)
      continue;
    unsigned To = Bit % M.XLen, Lane = alignDown(To, LaneBits);
    uint64_t Pick = From.Bit % M.XLen / LaneBits;
    Crossing &C =
        Crossings[{From.Source, alignDown(From.Bit, M.XLen), Bit - To}];
    bool IsTaken = C.Lanes >> To & 1;
    if (From.Bit % LaneBits != To % LaneBits ||
        (IsTaken && (C.Picks >> Lane & lowBits(LaneBits)) != Pick))
      return std::nullopt;
    C.Picks |= Pick << Lane;
    C.Mine |= uint64_t(1) << To;
    C.Lanes |= lowBits(LaneBits) << Lane;
    Distances.insert(int(Bit) - From.Bit);
  }
  // A field or two is no wiring, and may be the index of a lookup.
  if (Distances.size() < 3)
    return std::nullopt;

  // A pick beyond the register gives zero, but on RV64 no nibble is that large.
  bool CanClear = lowBits(LaneBits) >= M.XLen / LaneBits;
  GatherRecipe R{
      "bit permutation", LaneBits == 8 ? "xperm8" : "xperm4", 0, 0, 0, {}};
  for (auto &[Where, C] : Crossings) {
    uint64_t Needed = lowBits(std::min(M.XLen, Width - std::get<2>(Where)));
    C.Picks |= ~C.Lanes & Needed;
    C.NeedsMask = C.Mine != (CanClear ? C.Lanes & Needed : Needed);
    // In a loop the picks hold a register, and outside one they are built.
    R.Cost +=
        2 + (InLoop ? 1 : 2) + (C.NeedsMask ? getMaskCost(C.Mine, M.XLen) : 0);
    R.Latency |= C.NeedsMask;
  }
  // Each register's first takes no or. A word may then need extending.
  unsigned Registers = divideCeil(Width, M.XLen);
  R.Cost = R.Cost + (Width == 32 && M.XLen == 64) - Registers;
  R.Latency += M.getLatency(Op::Crossbar) +
               Log2_32_Ceil(divideCeil(Crossings.size(), Registers));
  R.Emit = [Crossings, Sources = G.Sources, LaneBits, Registers](Emitter &B) {
    Type *Ty = B.getIntNTy(Registers * B.XLenTy->getBitWidth());
    Value *Result = Constant::getNullValue(Ty);
    for (const auto &[Where, C] : Crossings) {
      auto [Source, From, To] = Where;
      Value *V = From ? B.CreateLShr(Sources[Source], From) : Sources[Source];
      V = B.call(LaneBits == 8 ? Intrinsic::riscv_xperm8
                               : Intrinsic::riscv_xperm4,
                 {V, ConstantInt::get(B.XLenTy, C.Picks)});
      V = B.CreateZExt(C.NeedsMask ? B.CreateAnd(V, C.Mine) : V, Ty);
      Result = B.CreateOr(To ? B.CreateShl(V, To) : V, Result);
    }
    return Result;
  };
  return finish(std::move(R), G.Constant);
}

SmallVector<GatherRecipe, 4> xcrypt::findRecipes(const BitGather &G,
                                                 const Machine &M,
                                                 BitFlow &Flows, bool InLoop) {
  RecipeBuilder Ways(G, M, Flows, InLoop);
  SmallVector<GatherRecipe, 4> Recipes;
  auto Add = [&](std::optional<GatherRecipe> R) {
    if (R)
      Recipes.push_back(std::move(*R));
  };
  Add(Ways.byShifts());
  if (G.Sources.size() == 1) {
    for (unsigned W = 32; W <= M.XLen; W *= 2)
      for (bool SwapBytes : {false, true})
        Add(Ways.byRotate(W, SwapBytes));
    Add(Ways.byNarrowRotate());
  }
  Add(Ways.byXBox());
  for (unsigned LaneBits : {8, 4})
    Add(Ways.byCrossbar(LaneBits));
  return Recipes;
}
