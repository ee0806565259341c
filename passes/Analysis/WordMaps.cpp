//===- WordMaps.cpp - Functions of the bytes of one word ------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The funnels are the dominator tree of the flow of data, and only say where to
// look. The sums then have to show that the result's linear part, and the index
// of each of its terms, are linear maps of the word.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/WordMaps.h"
#include "XCrypt/Analysis/DataSources.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Keeps the search linear. A CRC takes one funnel for each bit.
static constexpr unsigned MaxChain = 80;
/// Anything shorter cannot repay the check of a tag, even twice over.
static constexpr unsigned MinLength = 10;

static bool mayBeStep(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return Load->isSimple() && pointsToConstant(Load->getPointerOperand());
  if (const auto *II = dyn_cast<IntrinsicInst>(&I))
    return is_contained({Intrinsic::fshl, Intrinsic::fshr, Intrinsic::bswap,
                         Intrinsic::bitreverse},
                        II->getIntrinsicID());
  return I.isBitwiseLogicOp() || I.isShift() ||
         isa<GetElementPtrInst, TruncInst, ZExtInst, SExtInst, ICmpInst,
             SelectInst>(I) ||
         (isa<BinaryOperator>(I) &&
          any_of(I.operand_values(), IsaPred<ConstantInt>));
}

Value *Funnels::findCommon(Value *A, Value *B) const {
  for (unsigned Steps = 0; A && B && A != B && Steps != MaxChain; ++Steps) {
    if (Nodes.lookup(A).Depth < Nodes.lookup(B).Depth)
      std::swap(A, B);
    A = Nodes.lookup(A).Funnel;
  }
  return A == B ? A : nullptr;
}

Funnels::Funnels(Function &F) {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB) {
      if (!mayBeStep(I))
        continue;
      std::optional<Value *> Common;
      unsigned Length = 0;
      for (Value *V : I.operand_values())
        if (!isa<Constant>(V)) {
          Common = Common ? findCommon(*Common, V) : V;
          Length = std::max(Length, Nodes.lookup(V).Length) + 1;
        }
      if (!Common || !*Common)
        continue;
      Nodes[&I] = {*Common, Nodes.lookup(*Common).Depth + 1, Length};
      if (Length >= MinLength && XorSums::isTracked(&I) &&
          !I.getType()->isIntegerTy(1))
        Candidates.push_back(&I);
    }
}

SmallVector<Value *, 8> Funnels::getChain(Value *V) const {
  SmallVector<Value *, 8> Chain;
  while (Chain.size() != MaxChain && (V = Nodes.lookup(V).Funnel))
    Chain.push_back(V);
  return Chain;
}

/// What each bit of a word feeds in a linear map of it.
using Columns = std::array<uint64_t, 64>;

/// Finds \p Image, but for its constant, as a linear map of \p Word.
static std::optional<Columns> solve(const XorSum &Word, const XorSum &Image) {
  std::map<std::pair<uint32_t, uint32_t>, std::pair<uint64_t, uint64_t>> Atoms;
  for (const XorSum::Wire &W : Word.wires())
    Atoms[W.atom()].first = W.Feeds;
  for (const XorSum::Wire &W : Image.wires())
    Atoms[W.atom()].second = W.Feeds;

  // Row N has no bit of the word below N.
  std::array<std::pair<uint64_t, uint64_t>, 64> Rows{};
  for (auto [From, To] : make_second_range(Atoms)) {
    for (; From && Rows[countr_zero(From)].first;) {
      auto [Bits, Feeds] = Rows[countr_zero(From)];
      From ^= Bits;
      To ^= Feeds;
    }
    if (From)
      Rows[countr_zero(From)] = {From, To};
    else if (To)
      return std::nullopt;
  }
  Columns Map{};
  for (unsigned N : reverse(seq(64u))) {
    uint64_t Feeds = Rows[N].second;
    for (uint64_t Bits = Rows[N].first; Bits; Bits &= Bits - 1)
      Feeds ^= Map[countr_zero(Bits)];
    Map[N] = Feeds;
  }
  return Map;
}

static uint64_t applyColumns(const Columns &Map, uint64_t Word) {
  uint64_t Image = 0;
  for (; Word; Word &= Word - 1)
    Image ^= Map[countr_zero(Word)];
  return Image;
}

std::optional<WordMap> xcrypt::describeWordMap(Instruction &Result, Value &Word,
                                               XorSums &Sums) {
  if (!XorSums::isTracked(&Word))
    return std::nullopt;
  const XorSum &Input = Sums.get(&Word);
  if (Input.isConstant())
    return std::nullopt;
  // Sources are numbered in order, so these are the ones that follow the word.
  auto IsLater = [Last = Input.wires().back().Source](unsigned N) {
    return N > Last;
  };
  std::optional<XorSum> Sum = Sums.expand(Sums.get(&Result), IsLater);
  if (!Sum)
    return std::nullopt;
  XorSum Terms = Sum->only([&](unsigned N) {
    const XorSums::Source &S = Sums.getSource(N);
    return S.Kind == XorSums::Source::Term && IsLater(N);
  });
  std::optional<Columns> Linear = solve(Input, *Sum ^ Terms);
  if (!Linear)
    return std::nullopt;

  WordMap Map{
      &Result, &Word,
      std::vector<Entries>(divideCeil(bit_width(Input.getPossibleBits()), 8))};
  uint64_t Fed = 0;
  for (uint64_t Feeds : *Linear) {
    Map.IsWiring &= !(Fed & Feeds);
    Fed |= Feeds;
  }
  for (auto [Byte, Table] : enumerate(Map.Tables))
    for (auto [X, Entry] : enumerate(Table))
      Entry = applyColumns(*Linear, uint64_t(X) << 8 * Byte);
  uint64_t Constant =
      Sum->getConstant() ^ applyColumns(*Linear, Input.getConstant());

  for (const auto &[Number, Own] : Sums.getTables(Terms)) {
    const XorSum &Bits = Sums.getIndex(Number).Bits;
    std::optional<Columns> Index = solve(Input, Bits);
    if (!Index)
      return std::nullopt;
    auto IsUsed = [](uint64_t Feeds) { return Feeds != 0; };
    size_t Byte = (find_if(*Index, IsUsed) - Index->begin()) / 8;
    if (any_of(ArrayRef(*Index).drop_front(8 * Byte + 8), IsUsed))
      return std::nullopt;
    uint64_t AtZero =
        Bits.getConstant() ^ applyColumns(*Index, Input.getConstant());
    for (auto [X, Entry] : enumerate(Map.Tables[Byte]))
      Entry ^= Own[AtZero ^ applyColumns(*Index, uint64_t(X) << 8 * Byte)] ^
               Own[AtZero];
    Constant ^= Own[AtZero];
    Map.IsLinear = Map.IsWiring = false;
  }
  for (uint64_t &Entry : Map.Tables.front())
    Entry ^= Constant;
  return Map;
}
