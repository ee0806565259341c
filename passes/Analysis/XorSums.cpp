//===- XorSums.cpp - Every value as an xor of bits and tables -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The walk over a function, the operations that are linear, and the printer.
// Tabulate.cpp has the rest.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/XorSums.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Bounds the time that one instruction takes.
static constexpr unsigned MaxWires = 1024;

static unsigned getWidth(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

static uint64_t getMask(const Value *V) {
  return maskTrailingOnes<uint64_t>(getWidth(V));
}

bool XorSums::isTracked(const Value *V) {
  return V->getType()->isIntegerTy() && getWidth(V) <= 64;
}

XorSums::XorSums(Function &F) : DL(F.getDataLayout()) {
  // One refuted assumption may refute others, but not for ever.
  for (unsigned Attempt = 1; !run(F); ++Attempt)
    MayAssume = Attempt < 3;
}

/// Returns whether all that was assumed holds, by induction over the trips.
bool XorSums::run(Function &F) {
  Storage.clear();
  Sums.clear();
  Sources.clear();
  Indices.clear();
  IndexNumbers.clear();
  Assumed.clear();
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (isTracked(&I)) {
        const XorSum &Sum = Storage.emplace_back(describe(I));
        Sums[&I] = &Sum;
      }

  unsigned NumRefuted = Refuted.size();
  for (PHINode *Phi : Assumed)
    for (Value *In : Phi->incoming_values())
      if (isa<UndefValue>(In) ||
          get(In).getPossibleBits() & ~get(Phi).getVariableBits())
        Refuted.insert(Phi);
  return Refuted.size() == NumRefuted;
}

const XorSum &XorSums::get(Value *V) {
  assert(isTracked(V) && "only integers have sums");
  const XorSum *&Sum = Sums[V];
  if (!Sum) {
    auto *C = dyn_cast<ConstantInt>(V);
    Sum = &Storage.emplace_back(C                    ? XorSum(C->getZExtValue())
                                : isa<UndefValue>(V) ? XorSum()
                                                     : addOpaque(V));
  }
  return *Sum;
}

XorSum XorSums::addSource(Source S, uint64_t Variable, uint64_t Fixed) {
  Sources.push_back(std::move(S));
  return XorSum::of(Sources.size() - 1, Variable) ^ XorSum(Fixed & ~Variable);
}

XorSum XorSums::addOpaque(Value *V) {
  KnownBits K = computeKnownBits(V, DL);
  if (K.hasConflict())
    K.resetAll();
  return addSource({V, Source::Opaque}, (~(K.Zero | K.One)).getZExtValue(),
                   K.One.getZExtValue());
}

unsigned XorSums::getDepth(const XorSum &Sum) const {
  unsigned Depth = 0;
  for (const XorSum::Wire &W : Sum.wires())
    Depth = std::max(Depth, getDepth(W));
  return Depth;
}

void XorSums::raiseDepths(Source &S, const XorSum &Sum) const {
  for (const XorSum::Wire &W : Sum.wires())
    for (auto [Byte, Depth] : enumerate(S.Depths))
      if (W.Feeds >> 8 * Byte & 0xff)
        Depth = std::max(Depth, getDepth(W));
}

SmallVector<Value *, 2> XorSums::getChoices(const Source &S) {
  auto *I = cast<Instruction>(S.V);
  return SmallVector<Value *, 2>(
      drop_begin(I->operand_values(), isa<SelectInst>(I)));
}

XorSum XorSums::describeChoice(Instruction &I) {
  Source S{&I, Source::Choice};
  uint64_t Possible = 0;
  bool HasBackEdge = false, IsCounter = true;
  for (Value *In : getChoices(S)) {
    if (isa<Instruction>(In) && !Sums.contains(In)) {
      HasBackEdge = true;
      continue;
    }
    // The choice itself may stay in the code, and then has any bits at all.
    Possible |= isa<UndefValue>(In) ? getMask(&I) : get(In).getPossibleBits();
    IsCounter &= get(In).isConstant();
    raiseDepths(S, get(In));
  }
  if (HasBackEdge) {
    // A byte that enters a loop in a wider variable is likely to stay one.
    auto *Phi = dyn_cast<PHINode>(&I);
    Possible = getMask(&I) &
               maskTrailingOnes<uint64_t>(alignTo(bit_width(Possible), 8));
    if (!Phi || !MayAssume || IsCounter || Refuted.contains(Phi))
      Possible = getMask(&I);
    if (Possible != getMask(&I))
      Assumed.push_back(Phi);
  }
  return addSource(S, Possible, 0);
}

/// The image of \p Sum under an operation on integers of \p Width bits.
template <typename Fn>
static XorSum mapBits(const XorSum &Sum, unsigned Width, Fn Linear) {
  return Sum.map(
      [&](uint64_t V) { return Linear(APInt(Width, V)).getZExtValue(); });
}

/// Whether \p V is made of loads and constants, by steps that make no poison.
static bool isAsDefinedAsMemory(Value *V) {
  constexpr unsigned MaxValues = 64;
  SmallSetVector<Value *, 16> Values;
  Values.insert(V);
  for (unsigned Next = 0; Next != Values.size(); ++Next) {
    if (isa<LoadInst, ConstantInt, Function>(Values[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (!I || canCreateUndefOrPoison(cast<Operator>(I)) ||
        Values.size() > MaxValues)
      return false;
    Values.insert(I->value_op_begin(), I->value_op_end());
  }
  return true;
}

std::optional<XorSum> XorSums::describeLinear(Instruction &I) {
  // With one user, a freeze of poison may stand for whatever suits.
  if (isa<FreezeInst>(I) &&
      (I.hasOneUse() || isAsDefinedAsMemory(I.getOperand(0))))
    return get(I.getOperand(0));
  auto *II = dyn_cast<IntrinsicInst>(&I);
  if ((!II && !isa<BinaryOperator, CastInst>(I)) || !isTracked(I.getOperand(0)))
    return std::nullopt;
  const XorSum &L = get(I.getOperand(0));
  unsigned From = getWidth(I.getOperand(0)), To = getWidth(&I);
  auto Map = [&](auto Linear) { return mapBits(L, From, Linear); };

  if (isa<TruncInst, ZExtInst>(I))
    return L & getMask(&I);
  if (isa<SExtInst>(I))
    return Map([&](const APInt &V) { return V.sext(To); });
  switch (II ? II->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::bswap:
    return Map([](const APInt &V) { return V.byteSwap(); });
  case Intrinsic::bitreverse:
    return Map([](const APInt &V) { return V.reverseBits(); });
  case Intrinsic::xcrypt_xbox: {
    auto *Fields = dyn_cast<ConstantInt>(I.getOperand(1));
    unsigned Count = To / 8, Width = Log2_32(To);
    uint64_t First = Count * cast<ConstantInt>(I.getOperand(2))->getZExtValue();
    if (!Fields || (To != 32 && To != 64) || First >= To)
      return std::nullopt;
    return Map([&](const APInt &V) {
      APInt Bits(To, 0);
      for (unsigned N : seq(Count))
        Bits.setBitVal(
            First + N,
            V[Fields->getValue().extractBitsAsZExtValue(Width, N * Width)]);
      return Bits;
    });
  }
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    const XorSum &Amount = get(I.getOperand(2));
    if (!Amount.isConstant())
      return std::nullopt;
    unsigned N = Amount.getConstant() % To;
    if (II->getIntrinsicID() == Intrinsic::fshr)
      N = To - N;
    return Map([&](const APInt &V) { return V.shl(N); }) ^
           mapBits(get(I.getOperand(1)), To,
                   [&](const APInt &V) { return V.lshr(To - N); });
  }
  default:
    if (!isa<BinaryOperator>(I))
      return std::nullopt;
  }

  const XorSum &R = get(I.getOperand(1));
  uint64_t VaryL = L.getVariableBits(), VaryR = R.getVariableBits();
  uint64_t N = R.getConstant();
  auto And = [&] {
    return (L & (N & ~VaryR)) ^ (R & (L.getConstant() & VaryR));
  };
  switch (I.getOpcode()) {
  case Instruction::Xor:
    return L ^ R;
  case Instruction::And:
    return VaryL & VaryR ? std::nullopt : std::optional(And());
  case Instruction::Or:
    if (!(VaryL & VaryR))
      return L ^ R ^ And();
    return cast<PossiblyDisjointInst>(I).isDisjoint() ? std::optional(L ^ R)
                                                      : std::nullopt;
  case Instruction::Add:
    // Nothing carries out of the top bit.
    if (L.getPossibleBits() & R.getPossibleBits() & getMask(&I) >> 1)
      return std::nullopt;
    return L ^ R;
  case Instruction::Mul: {
    if (VaryR)
      return std::nullopt;
    // The shifted copies must not overlap.
    XorSum Product;
    for (; N; N &= N - 1) {
      XorSum Copy = (L << countr_zero(N)) & getMask(&I);
      if (Copy.getPossibleBits() & Product.getPossibleBits())
        return std::nullopt;
      Product ^= Copy;
    }
    return Product;
  }
  default:
    if (!I.isShift() || VaryR || N >= To)
      return std::nullopt;
    return Map([&](const APInt &V) {
      return I.getOpcode() == Instruction::Shl    ? V.shl(N)
             : I.getOpcode() == Instruction::LShr ? V.lshr(N)
                                                  : V.ashr(N);
    });
  }
}

XorSum XorSums::describe(Instruction &I) {
  std::optional<XorSum> Sum = describeLinear(I);
  if (!Sum)
    Sum = describeSmall(I);
  if (!Sum)
    return isa<PHINode, SelectInst>(I) ? describeChoice(I) : addOpaque(&I);

  unsigned Depth = getDepth(*Sum);
  auto IsLatestTerm = [&](const XorSum::Wire &W) {
    return Sources[W.Source].Kind == Source::Term && getDepth(W) == Depth;
  };
  size_t NumWires = Sum->wires().size(),
         NumLatest = count_if(Sum->wires(), IsLatestTerm);
  if (NumWires > MaxWires)
    return addOpaque(&I);
  if (!NumLatest || NumLatest == NumWires || !I.hasNUsesOrMore(2))
    return std::move(*Sum);
  Source Name{&I, Source::Named};
  raiseDepths(Name, *Sum);
  Name.Definition = *Sum;
  return addSource(std::move(Name), Sum->getVariableBits(), Sum->getConstant());
}

std::optional<XorSum>
XorSums::expand(XorSum Sum, function_ref<bool(unsigned)> Expands) const {
  constexpr unsigned MaxLevels = 16;
  for (unsigned Level = 0; Level != MaxLevels; ++Level) {
    XorSum Names = Sum.only([&](unsigned N) {
      return Sources[N].Kind == Source::Named && Expands(N);
    });
    if (Names.isConstant())
      return Sum;
    Sum ^= Names;
    Names.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
      Sum ^= XorSum::apply(From, Sources[N].Definition);
    });
    if (Sum.wires().size() > MaxWires)
      break;
  }
  return std::nullopt;
}

std::map<unsigned, Entries> XorSums::getTables(const XorSum &Sum) const {
  std::map<unsigned, Entries> Result;
  Sum.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
    const Source &S = Sources[N];
    if (S.Kind != Source::Term)
      return;
    Entries &Table = Result[S.Index];
    for (const XorSum::Wire W : From)
      for (unsigned I = 0; I != Table.size(); ++I)
        Table[I] ^= -((*S.Table)[I] >> W.Bit & 1) & W.Feeds;
  });
  return Result;
}

std::map<unsigned, Entries> XorSums::getTablesByByte(const XorSum &Sum) const {
  std::map<unsigned, Entries> Result = getTables(Sum);
  for (auto &[Number, Table] : Result)
    if (const Index &Of = Indices[Number]; Of.Width != MaxIndexBits) {
      Entries Short = Table;
      for (auto [Byte, Entry] : enumerate(Table))
        Entry = Short[Byte >> Of.Shift & maskTrailingOnes<size_t>(Of.Width)];
    }
  return Result;
}

void XorSums::print(const XorSum &Sum, raw_ostream &OS) const {
  ListSeparator Xor(" ^ ");
  Sum.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
    OS << Xor;
    Sources[N].V->printAsOperand(OS, /*PrintType=*/false);
    ListSeparator Space(" ");
    OS << '[';
    for (const XorSum::Wire &W : From)
      OS << Space << W.Bit << ':' << utohexstr(W.Feeds, /*LowerCase=*/true);
    OS << ']';
  });
  if (Sum.getConstant() || Sum.isConstant())
    OS << Xor << "0x" << utohexstr(Sum.getConstant(), /*LowerCase=*/true);
}

PreservedAnalyses XorSumPrinterPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  OS << "Sums in '" << F.getName() << "':\n";
  XorSums Sums(F);
  for (Instruction &I : instructions(F)) {
    if (!XorSums::isTracked(&I))
      continue;
    const XorSum &Sum = Sums.get(&I);
    OS << "  ";
    I.printAsOperand(OS, /*PrintType=*/false);
    OS << " = ";
    const XorSums::Source *Own = nullptr;
    if (!Sum.isConstant() && Sums.getSource(Sum.wires()[0].Source).V == &I)
      Own = &Sums.getSource(Sum.wires()[0].Source);
    if (Own && Own->Kind == XorSums::Source::Term) {
      const XorSums::Index &Index = Sums.getIndex(Own->Index);
      ListSeparator Space(" ");
      OS << '{';
      for (uint64_t Entry : ArrayRef(*Own->Table).take_front(1 << Index.Width))
        OS << Space << utohexstr(Entry, /*LowerCase=*/true);
      OS << "} at ";
      Sums.print(Index.Bits, OS);
    } else {
      Sums.print(Own && Own->Kind == XorSums::Source::Named ? Own->Definition
                                                            : Sum,
                 OS);
    }
    OS << '\n';
  }
  return PreservedAnalyses::all();
}
