//===- Reach.cpp - Every place that a read may reach ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The offset is a constant plus scaled variables. Their ranges bound it, and
// their scales give its spacing. Without that form, only alignment is known.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Reach.h"
#include "XCrypt/Analysis/Extent.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include <numeric>

using namespace llvm;
using namespace llvm::xcrypt;

/// Each object is read whole.
static constexpr unsigned MaxObjects = 8;
static constexpr char UnknownSize[] = "the table's size is not known";

namespace {

/// The offset lies in Range, and is Residue modulo Stride.
struct Offsets {
  ConstantRange Range;
  uint64_t Stride, Residue;
};

} // namespace

/// computeConstantRange looks at one operation, and an index is often several.
static ConstantRange getRange(const Value *V, const DataLayout &DL,
                              unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  ConstantRange Range =
      ConstantRange::fromKnownBits(computeKnownBits(V, DL), /*IsSigned=*/true)
          .intersectWith(computeConstantRange(V, /*ForSigned=*/true));
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return Range;
  auto Operand = [&](unsigned N) {
    return getRange(I->getOperand(N), DL, Depth + 1);
  };
  if (isa<ZExtInst, SExtInst, TruncInst>(I))
    return Range.intersectWith(
        Operand(0).castOp(cast<CastInst>(I)->getOpcode(), Range.getBitWidth()));
  if (const auto *Op = dyn_cast<BinaryOperator>(I))
    return Range.intersectWith(
        Operand(0).binaryOp(Op->getOpcode(), Operand(1)));
  return Range;
}

/// Nothing unless \p Pointer is \p Object plus GEPs.
static std::optional<Offsets> decompose(Value *Pointer, Value *Object,
                                        const DataLayout &DL) {
  unsigned Width = DL.getIndexSizeInBits(0);
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Constant(Width, 0);
  bool MayWrap = false;
  while (Pointer != Object) {
    auto *GEP = dyn_cast<GEPOperator>(Pointer);
    if (!GEP || !GEP->collectOffset(DL, Width, Terms, Constant))
      return std::nullopt;
    MayWrap |= !GEP->isInBounds();
    Pointer = GEP->getPointerOperand();
  }

  ConstantRange Range(Constant);
  // Any divisor of the stride will do, and this one keeps it from overflowing.
  constexpr unsigned MaxShift = 16;
  uint64_t Stride = 0;
  for (auto &[Term, Scale] : Terms) {
    KnownBits Known = computeKnownBits(Term, DL);
    Range = Range.add(getRange(Term, DL).sextOrTrunc(Width).multiply(Scale));
    if (!Scale.abs().isIntN(32))
      return std::nullopt;
    Stride = std::gcd(Stride, Scale.abs().getZExtValue() << std::min(
                                  Known.countMinTrailingZeros(), MaxShift));
  }
  if (!Stride)
    Stride = 1;
  // Only powers of two divide the amount by which an address wraps.
  if (MayWrap)
    Stride &= -Stride;
  return Offsets{Range, Stride,
                 uint64_t(mod(Constant.getSExtValue(), int64_t(Stride)))};
}

static std::variant<Entries, StringRef>
findEntries(Instruction &Read, Value *Pointer, Value *Object, uint64_t Size,
            Align Alignment, const Machine &M) {
  const DataLayout &DL = Read.getDataLayout();
  std::optional<Offsets> Known = decompose(Pointer, Object, DL);
  uint64_t Aligned =
      std::min(Alignment, Object->getPointerAlignment(DL)).value();
  // Only the entry block is sure to come before a read through a phi.
  if (auto *I = dyn_cast<Instruction>(Object);
      !Known && I && !I->getParent()->isEntryBlock())
    return UnknownSize;
  if (!Known)
    Known = {ConstantRange::getFull(M.XLen), Aligned, 0};

  uint64_t Lowest = 0, Highest;
  uint64_t Extent = getObjectSize(*Object, M, DL);
  if (Extent >= Size && isUIntN(M.XLen - 1, Extent)) {
    ConstantRange Inside(APInt(M.XLen, 0), APInt(M.XLen, Extent - Size + 1));
    ConstantRange Both =
        Known->Range.intersectWith(Inside, ConstantRange::Unsigned);
    if (Both.isEmptySet())
      return UnknownSize;
    Lowest = Both.getUnsignedMin().getZExtValue();
    Highest = std::min(Both.getUnsignedMax().getZExtValue(), Extent - Size);
  } else {
    // More may follow a member, so its size does not limit the index.
    Extent = getDeclaredEnd(Read, *Object, M);
    if (Extent < Size || Known->Range.isEmptySet() ||
        Known->Range.getUnsignedMax().ugt(Extent - Size))
      return UnknownSize;
    Lowest = Known->Range.getUnsignedMin().getZExtValue();
    Highest = Known->Range.getUnsignedMax().getZExtValue();
  }

  uint64_t First =
      Lowest + mod(int64_t(Known->Residue - Lowest), int64_t(Known->Stride));
  if (First > Highest)
    return UnknownSize;
  return Entries{Object, Extent, First, Known->Stride,
                 (Highest - First) / Known->Stride + 1};
}

std::variant<Reach, StringRef> xcrypt::findReach(Instruction &Read,
                                                 Value *Pointer, uint64_t Size,
                                                 Align Alignment,
                                                 const Machine &M) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(Pointer, Objects);
  if (Objects.size() > MaxObjects)
    return "it may be in more than eight tables";

  Reach Found;
  uint64_t Bytes = 0;
  for (const Value *Object : Objects) {
    // Only the read shows that a local is alive, and only for the one it hits.
    if (Object->getType() != PointerType::get(Read.getContext(), 0) ||
        (Objects.size() > 1 && !isa<GlobalVariable>(Object)))
      return UnknownSize;
    auto Result = findEntries(Read, Pointer, const_cast<Value *>(Object), Size,
                              Alignment, M);
    if (const auto *Reason = std::get_if<StringRef>(&Result))
      return *Reason;
    Found.push_back(std::get<Entries>(Result));
    Bytes += Found.back().getLast() - Found.back().First + Size;
  }
  if (Bytes > MaxReachBytes)
    return "the table is larger than 64 KiB";
  return Found;
}

std::variant<Reach, StringRef> xcrypt::findReach(LoadInst &Load,
                                                 const Machine &M) {
  Type *Ty = Load.getType();
  TypeSize Bits = Ty->getPrimitiveSizeInBits();
  if (!Load.isSimple() || Bits.isScalable() || !Bits.getFixedValue() ||
      Bits.getFixedValue() % 8)
    return "it is not a plain load of a number";
  return findReach(Load, Load.getPointerOperand(), Bits.getFixedValue() / 8,
                   Load.getAlign(), M);
}
