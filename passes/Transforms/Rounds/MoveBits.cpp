//===- MoveBits.cpp - Linear maps of one value ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each way is built from the origin of every bit of the result.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/MoveBits.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// For each distance to the left, the bits of the result that travel so far.
using Distances = std::map<int, uint64_t>;

/// A word that is rotated, and lands in one word of the result.
static Value *byRotate(Recipe &R, Value *From, const Distances &Masks,
                       unsigned Bytes) {
  auto [Right, Low] = *Masks.begin();
  auto [Left, High] = *Masks.rbegin();
  unsigned Start = alignDown(countr_zero(Low), 32);
  if (!R.M.HasRotate || !From->getType()->isIntegerTy(32) || Bytes < 4 ||
      Masks.size() != 2 || Left - Right != 32 || Left <= int(Start) ||
      Left >= int(Start + 32) || (Low | High) >> Start != UINT32_MAX)
    return nullptr;
  Value *Rotated = R.call(Intrinsic::fshl, From->getType(),
                          {From, From, R.getInt(4, Left - Start)});
  return R.binary(Instruction::Shl, R.resize(Rotated, R.getType(Bytes)), Start);
}

/// One cx.xbox for each byte of the result, or each nibble on RV32.
static Value *byXBox(Recipe &R, Value *From, const Distances &Masks,
                     unsigned Bytes) {
  unsigned XLen = R.M.XLen, Unit = XLen / 8;
  if (!R.M.HasXBox || 8 * Bytes > XLen ||
      From->getType()->getIntegerBitWidth() > XLen)
    return nullptr;
  std::map<unsigned, uint64_t> Maps;
  uint64_t Fed = 0, Filled = 0;
  for (auto [Distance, Mask] : Masks) {
    if (Fed & Mask)
      return nullptr;
    Fed |= Mask;
    for (; Mask; Mask &= Mask - 1) {
      unsigned To = countr_zero(Mask);
      Maps[To / Unit] |= uint64_t(To - Distance) << To % Unit * Log2_32(XLen);
      Filled |= maskTrailingOnes<uint64_t>(Unit) << alignDown(To, Unit);
    }
  }
  // Either way takes three instructions for each.
  if (Maps.size() >= Masks.size())
    return nullptr;

  Type *Ty = R.getType(Unit);
  SmallVector<Value *, 16> Parts;
  for (auto [Position, Map] : Maps)
    Parts.push_back(R.call(Intrinsic::xcrypt_xbox, Ty,
                           {R.resize(From, Ty, /*IsSigned=*/true),
                            R.getInt(Unit, Map), R.getInt(4, Position)}));
  for (size_t N = 0; N + 1 != Parts.size(); N += 2)
    Parts.push_back(R.binary(Instruction::Or, Parts[N], Parts[N + 1]));
  Value *Result = R.resize(Parts.back(), R.getType(Bytes));
  return Fed == Filled ? Result : R.binary(Instruction::And, Result, Fed);
}

static Value *byShifts(Recipe &R, Value *From, const Distances &Masks,
                       unsigned Bytes) {
  Type *Ty = R.getType(Bytes);
  if (From->getType()->getIntegerBitWidth() < 8 * Bytes)
    From = R.resize(From, Ty);
  Value *Result = R.getZero(Bytes);
  for (auto [Distance, Mask] : Masks) {
    Value *Moved = R.binary(Distance < 0 ? Instruction::LShr : Instruction::Shl,
                            From, std::abs(Distance));
    Result = R.exclusiveOr(
        Result, R.binary(Instruction::And, R.resize(Moved, Ty), Mask));
  }
  return Result;
}

Value *xcrypt::moveBits(Recipe &R, Value *From, ArrayRef<BitMove> Moves,
                        unsigned Bytes) {
  Distances Masks;
  for (BitMove Each : Moves)
    for (uint64_t To = Each.Feeds; To; To &= To - 1)
      Masks[countr_zero(To) - int(Each.Bit)] ^= To & -To;
  if (Masks.size() > 1)
    for (auto *Way : {byRotate, byXBox})
      if (Value *Result = Way(R, From, Masks, Bytes))
        return Result;
  return byShifts(R, From, Masks, Bytes);
}
