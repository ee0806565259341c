//===- BitFlow.cpp - Where a value's bits come from -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every operation seen through here propagates poison, so a value rebuilt from
// the sources is poison only where the original was.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/BitFlow.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// Xors of more terms than this, on average, are not going to cancel.
static constexpr unsigned MaxTermsPerBit = 4;

static constexpr unsigned MaxKnownDepth = 128;

static int getWidth(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

bool xcrypt::isJoin(const Value *V) {
  const auto *I = dyn_cast<BinaryOperator>(V);
  return I &&
         is_contained({Instruction::Or, Instruction::Xor, Instruction::Add},
                      I->getOpcode());
}

/// One value, as the xor of a constant and the wired bits of its sources.
class BitFlow::Flow {
public:
  Flow(BitFlow &Parent, Value *Root) : Parent(Parent), Width(getWidth(Root)) {
    add(Root, Wiring::identity(Width));
  }

  Flow(BitFlow &Parent, ArrayRef<std::pair<Value *, Wiring>> Terms)
      : Parent(Parent), Width(Wiring::MaxWidth * Terms.size()) {
    for (const auto &[V, Wires] : Terms)
      add(V, Wires);
  }

  using Visitor = function_ref<void(Value *, const Wiring &)>;

  /// Substitutes the definition of the latest source that has a linear one, and
  /// shows it to \p Substituted. Fails once there can be no further gather from
  /// \p MaxSources.
  bool step(unsigned MaxSources, Visitor Substituted = nullptr);

  void forEachSource(Visitor Visit) const {
    for (const Source &S : Sources)
      Visit(S.V, S.Wires);
  }

  std::optional<uint64_t> asConstant() const {
    return Sources.empty() ? std::optional(Constant) : std::nullopt;
  }

  bool isOutOfSteps() const { return Steps == MaxSteps; }

  std::optional<BitGather> asGather(unsigned MaxSources) const;

private:
  struct Source {
    Value *V;
    unsigned Position;
    Wiring Wires;
    bool IsOpaque = false;
  };

  void add(Value *V, const Wiring &Wires);
  bool substitute(Instruction &I, const Wiring &Wires);
  bool substituteBitwise(Instruction &I, const Wiring &Wires);
  bool substituteIntrinsic(IntrinsicInst &I, const Wiring &Wires);

  BitFlow &Parent;
  /// Of the value, or of all the terms of a sum.
  unsigned Width;
  SmallVector<Source, 4> Sources;
  uint64_t Constant = 0;
  unsigned NumOpaque = 0, NumWires = 0, Steps = 0;
};

void BitFlow::Flow::add(Value *V, const Wiring &Wires) {
  Known K = Parent.getKnown(V);
  Constant ^= Wires.apply(K.One);
  Wiring Variable = Wires.masked(~(K.Zero | K.One));

  Source *It = find_if(Sources, [=](const Source &S) { return S.V == V; });
  if (It == Sources.end())
    It = &Sources.emplace_back(Source{V, Parent.Order.lookup(V), {}});
  assert(!It->IsOpaque && "a value is used before it is defined");
  NumWires -= It->Wires.getNumWires();
  It->Wires ^= Variable;
  unsigned Count = It->Wires.getNumWires();
  NumWires += Count;
  if (!Count)
    Sources.erase(It);
}

/// and, or and add are linear wherever one operand's bit is known.
bool BitFlow::Flow::substituteBitwise(Instruction &I, const Wiring &Wires) {
  Value *L = I.getOperand(0), *R = I.getOperand(1);
  Known KL = Parent.getKnown(L), KR = Parent.getKnown(R);
  uint64_t Used = Wires.getUsedBits();

  if (I.getOpcode() == Instruction::And) {
    if (Used & ~(KL.One | KR.One | KL.Zero | KR.Zero))
      return false;
    add(L, Wires.masked(KR.One));
    add(R, Wires.masked(KL.One & ~KR.One));
    return true;
  }

  uint64_t MayOverlap = ~(KL.Zero | KR.Zero), Ones = 0;
  if (I.getOpcode() == Instruction::Add) {
    // A carry could arise at any lower bit.
    if (MayOverlap & maskTrailingOnes<uint64_t>(Log2_64(Used)))
      return false;
  } else if (!cast<PossiblyDisjointInst>(I).isDisjoint()) {
    Ones = KL.One | KR.One;
    if (Used & MayOverlap & ~Ones)
      return false;
  }
  Constant ^= Wires.apply(Ones);
  add(L, Wires.masked(~Ones));
  add(R, Wires.masked(~Ones));
  return true;
}

bool BitFlow::Flow::substituteIntrinsic(IntrinsicInst &I, const Wiring &Wires) {
  int W = getWidth(&I);
  switch (I.getIntrinsicID()) {
  case Intrinsic::bswap:
    add(I.getArgOperand(0),
        Wires.through([=](int B) { return W - 8 - (B & ~7) + (B & 7); }));
    return true;
  case Intrinsic::bitreverse:
    add(I.getArgOperand(0), Wires.through([=](int B) { return W - 1 - B; }));
    return true;
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    const APInt *Amount;
    if (!match(I.getArgOperand(2), m_APInt(Amount)))
      return false;
    int N = Amount->urem(W);
    if (I.getIntrinsicID() == Intrinsic::fshr)
      N = W - N;
    add(I.getArgOperand(0),
        Wires.through([=](int B) { return B >= N ? B - N : Wiring::NoBit; }));
    add(I.getArgOperand(1), Wires.through([=](int B) {
      return B < N ? B - N + W : Wiring::NoBit;
    }));
    return true;
  }
  default:
    return false;
  }
}

bool BitFlow::Flow::substitute(Instruction &I, const Wiring &Wires) {
  if (auto *II = dyn_cast<IntrinsicInst>(&I))
    return substituteIntrinsic(*II, Wires);
  if (!isa<BinaryOperator, CastInst>(I) || !isTracked(I.getOperand(0)))
    return false;

  Value *Op = I.getOperand(0);
  int W = getWidth(Op);
  // Bit B of I is bit B + Offset of Op; above Op comes its sign or zero.
  auto Shift = [&](int Offset, bool IsSigned) {
    add(Op, Wires.through([=](int B) {
      B += Offset;
      return B < 0      ? Wiring::NoBit
             : B < W    ? B
             : IsSigned ? W - 1
                        : Wiring::NoBit;
    }));
    return true;
  };

  const APInt *N;
  switch (I.getOpcode()) {
  case Instruction::Xor:
    add(Op, Wires);
    add(I.getOperand(1), Wires);
    return true;
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Add:
    return substituteBitwise(I, Wires);
  case Instruction::Mul: {
    // t ^ t << n reaches us as a product if the two copies cannot overlap.
    if (!match(I.getOperand(1), m_APInt(N)) || N->popcount() > MaxTermsPerBit)
      return false;
    uint64_t MayBeSet = ~Parent.getKnown(Op).Zero, Covered = 0;
    for (uint64_t Rest = N->getZExtValue(); Rest; Rest &= Rest - 1) {
      uint64_t Copy =
          MayBeSet << countr_zero(Rest) & maskTrailingOnes<uint64_t>(W);
      if (Covered & Copy)
        return false;
      Covered |= Copy;
    }
    for (uint64_t Rest = N->getZExtValue(); Rest; Rest &= Rest - 1)
      Shift(-countr_zero(Rest), false);
    return true;
  }
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return Shift(0, isa<SExtInst>(I));
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (!match(I.getOperand(1), m_APInt(N)) || N->uge(W))
      return false;
    return I.getOpcode() == Instruction::Shl
               ? Shift(-int(N->getZExtValue()), false)
               : Shift(N->getZExtValue(), I.getOpcode() == Instruction::AShr);
  default:
    return false;
  }
}

bool BitFlow::Flow::step(unsigned MaxSources, Visitor Substituted) {
  // Nothing still to be substituted uses the latest source, so if it is opaque
  // it can no longer cancel.
  while (NumOpaque <= MaxSources && NumOpaque != Sources.size() &&
         !isOutOfSteps() && NumWires <= MaxTermsPerBit * Width) {
    Source *Latest = max_element(Sources, [](const Source &A, const Source &B) {
      return std::pair(!A.IsOpaque, A.Position) <
             std::pair(!B.IsOpaque, B.Position);
    });
    Source Old = *Latest;
    if (Old.Position && substitute(*cast<Instruction>(Old.V), Old.Wires)) {
      add(Old.V, Old.Wires);
      ++Steps;
      if (Substituted)
        Substituted(Old.V, Old.Wires);
      return true;
    }
    Latest->IsOpaque = true;
    ++NumOpaque;
  }
  return false;
}

std::optional<BitGather> BitFlow::Flow::asGather(unsigned MaxSources) const {
  if (Sources.empty() || Sources.size() > MaxSources || NumWires > Width)
    return std::nullopt;
  BitGather G;
  G.Bits.resize(Width);
  G.Constant = Constant;
  G.Depth = Steps;
  for (const Source &S : Sources) {
    for (int Bit = 0; Bit != getWidth(S.V); ++Bit) {
      for (uint64_t To = S.Wires[Bit]; To; To &= To - 1) {
        BitGather::Origin &O = G.Bits[countr_zero(To)];
        if (O)
          return std::nullopt;
        O = {int16_t(G.Sources.size()), int16_t(Bit)};
      }
    }
    G.Sources.push_back(S.V);
  }
  return G;
}

BitFlow::BitFlow(Function &F) : DL(F.getDataLayout()) {
  unsigned Position = 0;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (isTracked(&I))
        Order[&I] = ++Position;
}

bool BitFlow::isTracked(const Value *V) {
  return V->getType()->isIntegerTy() && getWidth(V) <= int(Wiring::MaxWidth);
}

/// computeKnownBits gives up after a few steps, but a word may be assembled in
/// dozens. With the answers kept, following those costs little.
KnownBits BitFlow::computeKnown(Value *V, unsigned Depth) {
  auto [It, IsNew] = KnownCache.try_emplace(V, getWidth(V));
  if (!IsNew)
    return It->second;

  auto *I = dyn_cast<Instruction>(V);
  auto Operand = [&](unsigned N) {
    return computeKnown(I->getOperand(N), Depth + 1);
  };
  auto Compute = [&] {
    switch (I && Depth < MaxKnownDepth ? I->getOpcode() : 0) {
    case Instruction::And:
      return Operand(0) & Operand(1);
    case Instruction::Or:
      return Operand(0) | Operand(1);
    case Instruction::Xor:
      return Operand(0) ^ Operand(1);
    case Instruction::Add: {
      KnownBits L = Operand(0), R = Operand(1);
      return KnownBits::haveNoCommonBitsSet(L, R)
                 ? L | R
                 : KnownBits::computeForAddSub(true, false,
                                               I->hasNoUnsignedWrap(), L, R);
    }
    case Instruction::Shl:
      return KnownBits::shl(Operand(0), Operand(1));
    case Instruction::LShr:
      return KnownBits::lshr(Operand(0), Operand(1));
    case Instruction::ZExt:
      return Operand(0).zext(getWidth(V));
    default:
      return computeKnownBits(V, DL);
    }
  };
  KnownBits K = Compute();
  if (K.hasConflict())
    K.resetAll();
  return KnownCache[V] = K;
}

BitFlow::Known BitFlow::getKnown(Value *V) {
  KnownBits K = computeKnown(V, 0);
  return {~(~K.Zero).getZExtValue(), K.One.getZExtValue()};
}

bool BitFlow::forEachGather(Value *Root, unsigned MaxSources,
                            function_ref<void(const BitGather &)> Visit) {
  if (!isTracked(Root))
    return true;
  Flow F(*this, Root);
  do {
    if (std::optional<BitGather> G = F.asGather(MaxSources))
      Visit(*G);
  } while (F.step(MaxSources));
  return !F.isOutOfSteps();
}

std::optional<BitGather> BitFlow::findDeepestGather(Value *Root,
                                                    unsigned MaxSources) {
  std::optional<BitGather> Deepest;
  forEachGather(Root, MaxSources, [&](const BitGather &G) { Deepest = G; });
  return Deepest;
}

void BitFlow::forEachSource(Value *Root, unsigned Steps, Flow::Visitor Visit) {
  Flow F(*this, Root);
  while (Steps && F.step(/*MaxSources=*/Steps, Visit))
    --Steps;
  F.forEachSource(Visit);
}

std::optional<uint64_t>
BitFlow::findConstantSum(ArrayRef<std::pair<Value *, Wiring>> Terms,
                         unsigned Steps) {
  Flow F(*this, Terms);
  while (Steps && F.step(/*MaxSources=*/0))
    --Steps;
  return F.asConstant();
}

uint64_t BitGather::getVariableBits() const {
  uint64_t Mask = 0;
  for (auto [Bit, From] : enumerate(Bits))
    Mask |= uint64_t(bool(From)) << Bit;
  return Mask;
}

/// Runs of bits, the highest first: "0*24 %x[15:8]".
void BitGather::print(raw_ostream &OS) const {
  ListSeparator Space(" ");
  for (int High = Bits.size() - 1, Low; High >= 0; High = Low - 1) {
    Origin From = Bits[High];
    for (Low = High; Low && Bits[Low - 1].Source == From.Source &&
                     (!From || Bits[Low - 1].Bit == Bits[Low].Bit - 1);)
      --Low;
    OS << Space;
    if (!From) {
      OS << "0*" << High - Low + 1;
      continue;
    }
    Sources[From.Source]->printAsOperand(OS, /*PrintType=*/false);
    OS << '[' << int(From.Bit) << ':' << int(Bits[Low].Bit) << ']';
  }
  if (Constant)
    OS << " ^ 0x" << utohexstr(Constant, /*LowerCase=*/true);
}

PreservedAnalyses BitFlowPrinterPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  OS << "Bit flow in '" << F.getName() << "':\n";
  BitFlow Flows(F);
  for (Instruction &I : instructions(F)) {
    std::optional<BitGather> G = Flows.findDeepestGather(&I, /*MaxSources=*/4);
    if (!G || !G->Depth)
      continue;
    OS << "  ";
    I.printAsOperand(OS, /*PrintType=*/false);
    OS << " = ";
    G->print(OS);
    OS << '\n';
  }
  return PreservedAnalyses::all();
}
