//===- Bilinear.cpp - Xors of conditional shifts --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The transfer functions. Where a value is poison its form may be anything, so
// a form refines the value that it describes.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Bilinear.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

Bilinear::Bilinear(const APInt &Constant) : Width(Constant.getBitWidth()) {
  add({}, Constant);
}

Bilinear::Bilinear(Input Source, unsigned Width) : Width(Width) {
  add({None, 0, Source, 0}, APInt::getAllOnes(Width));
}

void Bilinear::add(Term T, const APInt &Mask) {
  auto It = Masks.try_emplace(T, Width, 0).first;
  It->second ^= Mask;
  if (It->second.isZero())
    Masks.erase(It);
}

unsigned Bilinear::getNumConditional() const {
  return count_if(Masks, [](auto &T) { return T.first.Selector != None; });
}

std::optional<APInt> Bilinear::getConstant() const {
  if (any_of(Masks, [](auto &T) { return Term() < T.first; }))
    return std::nullopt;
  return getPossibleOnes();
}

APInt Bilinear::getPossibleOnes() const {
  APInt Ones(Width, 0);
  for (const auto &[T, Mask] : Masks)
    Ones |= Mask;
  return Ones;
}

Bilinear Bilinear::operator^(const Bilinear &O) const {
  Bilinear Result = *this;
  for (const auto &[T, Mask] : O.Masks)
    Result.add(T, Mask);
  return Result;
}

Bilinear Bilinear::operator&(const APInt &Kept) const {
  Bilinear Result(APInt(Width, 0));
  for (const auto &[T, Mask] : Masks)
    Result.add(T, Mask & Kept);
  return Result;
}

APInt Bilinear::shift(const APInt &Bits, int Amount, unsigned Width) {
  APInt Wide = Bits.zext(std::max(Bits.getBitWidth(), Width));
  unsigned Distance = std::min<unsigned>(std::abs(Amount), Wide.getBitWidth());
  return (Amount < 0 ? Wide.lshr(Distance) : Wide.shl(Distance)).trunc(Width);
}

Bilinear Bilinear::shift(int Amount, unsigned NewWidth) const {
  Bilinear Result(APInt(NewWidth, 0));
  for (const auto &[T, Mask] : Masks)
    Result.add({T.Selector, T.Bit, T.Source, T.Source ? T.Shift + Amount : 0},
               shift(Mask, Amount, NewWidth));
  return Result;
}

/// Copies of one bit, in the places that \p Places names.
std::optional<Bilinear> Bilinear::spread(unsigned Bit,
                                         const APInt &Places) const {
  Bilinear Result(APInt(Places.getBitWidth(), 0));
  for (const auto &[T, Mask] : Masks) {
    if (!Mask[Bit])
      continue;
    if (T.Selector && T.Source)
      return std::nullopt;
    Result.add(T.Source ? Term{T.Source, Bit - T.Shift} : T, Places);
  }
  return Result;
}

std::optional<Bilinear> Bilinear::shiftSigned(unsigned Right,
                                              unsigned NewWidth) const {
  std::optional<Bilinear> Sign =
      spread(Width - 1, APInt::getBitsSetFrom(NewWidth, Width - Right));
  if (!Sign)
    return std::nullopt;
  return shift(-int(Right), NewWidth) ^ *Sign;
}

/// Negating a lone bit copies it upwards.
std::optional<Bilinear> Bilinear::negate() const {
  if (std::optional<APInt> Constant = getConstant())
    return Bilinear(-*Constant);
  APInt Ones = getPossibleOnes();
  if (!Ones.isPowerOf2())
    return std::nullopt;
  return spread(Ones.logBase2(), -Ones);
}

/// The conjunction with a form whose terms have no source.
std::optional<Bilinear> Bilinear::mask(const Bilinear &Selectors) const {
  Bilinear Result(APInt(Width, 0));
  for (const auto &[S, Selected] : Selectors.Masks) {
    if (S.Source)
      return std::nullopt;
    for (const auto &[T, Mask] : Masks) {
      if (S.Selector && T.Selector)
        return std::nullopt;
      Result.add(S.Selector ? Term{S.Selector, S.Bit, T.Source, T.Shift} : T,
                 Mask & Selected);
    }
  }
  return Result;
}

std::optional<Bilinear> Bilinear::multiply(const Bilinear &OneBit) const {
  APInt Ones = OneBit.getPossibleOnes();
  if (Ones.isZero())
    return OneBit;
  if (!Ones.isPowerOf2())
    return std::nullopt;
  std::optional<Bilinear> Selector =
      OneBit.spread(Ones.logBase2(), APInt::getAllOnes(Width));
  return Selector ? shift(Ones.logBase2(), Width).mask(*Selector)
                  : std::nullopt;
}

bool Bilinear::hasHoles() const {
  APInt Ones = getPossibleOnes();
  return Ones.popcount() > 1 && !Ones.intersects(Ones.shl(1));
}

/// A product is the sum of the columns of a long multiplication. The carry into
/// a column only grows with the bits of the factors, so it is largest when all
/// that may be set are. If it is 0 even then, the product's bit is the parity
/// of that column, which is the carry-less product's bit.
std::optional<Bilinear> Bilinear::multiplyWithHoles(const Bilinear &L,
                                                    const Bilinear &R,
                                                    APInt &Exact) {
  if (!L.hasHoles() || !R.hasHoles() || L.getNumConditional() ||
      R.getNumConditional())
    return std::nullopt;
  // The same factor selects in each partial product, so that they add up.
  bool Swaps = R.Masks.rbegin()->first.Source < L.Masks.rbegin()->first.Source;
  const Bilinear &A = Swaps ? R : L, &B = Swaps ? L : R;
  unsigned Width = A.Width;
  APInt OnesOfA = A.getPossibleOnes(), OnesOfB = B.getPossibleOnes();

  Exact = APInt(Width, 0);
  APInt Mirrored = OnesOfB.reverseBits();
  for (unsigned Column = 0, Carry = 0; Column != Width; ++Column) {
    Exact.setBitVal(Column, Carry == 0);
    Carry += (OnesOfA & Mirrored.lshr(Width - 1 - Column)).popcount();
    Carry /= 2;
  }

  Bilinear Product(APInt(Width, 0));
  for (unsigned Bit = 0; Bit != Width; ++Bit) {
    if (!OnesOfB[Bit])
      continue;
    std::optional<Bilinear> Row =
        A.shift(Bit, Width).mask(*B.spread(Bit, Exact));
    for (const auto &[T, Mask] : Row->Masks)
      Product.add(T, Mask);
  }
  return Product;
}

std::optional<Bilinear> Bilinear::select(const Bilinear &Condition,
                                         const Bilinear &IfTrue,
                                         const Bilinear &IfFalse) {
  std::optional<Bilinear> Chosen =
      Condition.spread(0, APInt::getAllOnes(IfTrue.Width));
  if (!Chosen || !(Chosen = (IfTrue ^ IfFalse).mask(*Chosen)))
    return std::nullopt;
  return IfFalse ^ *Chosen;
}

std::optional<Bilinear> Bilinear::assumingZero(const Bilinear &Zero) const {
  Bilinear Result = *this;
  APInt Seen(Zero.Width, 0);
  for (const auto &[Z, Places] : Zero.Masks) {
    if (Z.Selector || !Z.Source || Seen.intersects(Places))
      return std::nullopt;
    Seen |= Places;
    APInt Bits = shift(Places, -Z.Shift, MaxWidth);
    for (const auto &[T, Mask] : std::exchange(Result.Masks, {})) {
      if (T.Selector == Z.Source && Bits[T.Bit])
        continue;
      Result.add(T, T.Source == Z.Source ? Mask & ~shift(Bits, T.Shift, Width)
                                         : Mask);
    }
  }
  return Result;
}

std::optional<ZeroTest> xcrypt::asZeroTest(ICmpInst::Predicate Predicate,
                                           const Bilinear &L,
                                           const Bilinear &R) {
  if (ICmpInst::isEquality(Predicate))
    return ZeroTest{L ^ R, Predicate == ICmpInst::ICMP_EQ};
  std::optional<APInt> C = R.getConstant();
  if (!C)
    return std::nullopt;
  APInt Sign = APInt::getSignMask(L.getWidth());
  if (Predicate == ICmpInst::ICMP_ULT && C->isPowerOf2())
    return ZeroTest{L & -*C, true};
  if (Predicate == ICmpInst::ICMP_UGT && C->isMask())
    return ZeroTest{L & ~*C, false};
  if (Predicate == ICmpInst::ICMP_SLT && C->isZero())
    return ZeroTest{L & Sign, false};
  if (Predicate == ICmpInst::ICMP_SGT && C->isAllOnes())
    return ZeroTest{L & Sign, true};
  return std::nullopt;
}

std::optional<Bilinear> Bilinear::combine(unsigned Opcode, const Bilinear &L,
                                          const Bilinear &R) {
  unsigned Width = L.Width;
  std::optional<APInt> C = R.getConstant();
  Bilinear Ones(APInt::getAllOnes(Width));
  std::optional<Bilinear> Result;
  if (Instruction::isShift(Opcode) && (!C || C->uge(Width)))
    return C ? std::optional(Bilinear(APInt(Width, 0))) : std::nullopt;

  switch (Opcode) {
  case Instruction::Shl:
    return L.shift(C->getZExtValue(), Width);
  case Instruction::LShr:
    return L.shift(-int(C->getZExtValue()), Width);
  case Instruction::AShr:
    return L.shiftSigned(C->getZExtValue(), Width);
  case Instruction::Xor:
    return L ^ R;
  case Instruction::And:
    return (Result = L.mask(R)) ? Result : R.mask(L);
  case Instruction::Mul:
    return (Result = L.multiply(R)) ? Result : R.multiply(L);
  case Instruction::Sub:
    return L.Masks.empty() ? R.negate() : std::nullopt;
  case Instruction::Add:
    // x - 1 is ~-x.
    if (R == Ones && (Result = L.negate()))
      return *Result ^ Ones;
    if (L == R)
      return L.shift(1, Width);
    [[fallthrough]];
  case Instruction::Or:
    if (!L.getPossibleOnes().intersects(R.getPossibleOnes()))
      return L ^ R;
    if (C && Opcode == Instruction::Or)
      return (L & ~*C) ^ R;
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

static std::optional<Bilinear> fold(Instruction &I,
                                    ArrayRef<const Bilinear *> Operands) {
  SmallVector<Constant *, 4> Constants;
  for (const Bilinear *Operand : Operands) {
    std::optional<APInt> C = Operand->getConstant();
    if (!C)
      return std::nullopt;
    Constants.push_back(ConstantInt::get(I.getContext(), *C));
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    Constants.push_back(Call->getCalledFunction());
  if (auto *C = dyn_cast_or_null<ConstantInt>(
          ConstantFoldInstOperands(&I, Constants, I.getDataLayout())))
    return Bilinear(C->getValue());
  return std::nullopt;
}

std::optional<Bilinear>
Bilinear::evaluate(Instruction &I,
                   function_ref<const Bilinear *(Value *)> GetOperand) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsFunnel = Call && (Call->getIntrinsicID() == Intrinsic::fshl ||
                           Call->getIntrinsicID() == Intrinsic::fshr);
  if (!I.getType()->isIntegerTy() ||
      I.getType()->getIntegerBitWidth() > MaxWidth ||
      !(IsFunnel || isa<BinaryOperator, TruncInst, ZExtInst, SExtInst, ICmpInst,
                        SelectInst>(I)))
    return std::nullopt;
  SmallVector<const Bilinear *, 3> Ops;
  for (Value *Operand : Call ? Call->args() : I.operands())
    if (!Ops.emplace_back(GetOperand(Operand)))
      return std::nullopt;
  if (std::optional<Bilinear> Constant = fold(I, Ops))
    return Constant;

  unsigned Width = I.getType()->getIntegerBitWidth();
  if (isa<SExtInst>(I))
    return Ops[0]->shiftSigned(0, Width);
  if (isa<CastInst>(I))
    return Ops[0]->shift(0, Width);
  if (isa<SelectInst>(I))
    return select(*Ops[0], *Ops[1], *Ops[2]);
  if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    std::optional<ZeroTest> Test =
        asZeroTest(Compare->getPredicate(), *Ops[0], *Ops[1]);
    if (!Test || Test->Bits.getPossibleOnes().popcount() > 1)
      return std::nullopt;
    return Test->Bits.shift(-int(Test->Bits.getPossibleOnes().countr_zero()),
                            1) ^
           Bilinear(APInt(1, Test->HoldsIfZero));
  }
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    return *Ops[0] ^ *Ops[1];
  if (!IsFunnel)
    return combine(I.getOpcode(), *Ops[0], *Ops[1]);

  std::optional<APInt> Amount = Ops[2]->getConstant();
  if (!Amount)
    return std::nullopt;
  int Left = Amount->urem(Width);
  if (Call->getIntrinsicID() == Intrinsic::fshr)
    Left = Width - Left;
  return Ops[0]->shift(Left, Width) ^ Ops[1]->shift(Left - Width, Width);
}
