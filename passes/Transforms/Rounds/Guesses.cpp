//===- Guesses.cpp - Which tables are worth an analysis -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The guesses look only at a table's entries, or count its lookups.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Guesses.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include <bitset>

using namespace llvm;
using namespace llvm::xcrypt;

SmallMapVector<GlobalVariable *, Instruction *, 8>
xcrypt::findNamedConstants(Function &F) {
  SmallMapVector<GlobalVariable *, Instruction *, 8> Found;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operand_values())
      if (isa<Constant>(Operand) && !isa<LoadInst>(I))
        if (auto *GV =
                dyn_cast<GlobalVariable>(Operand->stripInBoundsOffsets());
            GV && GV->isConstant())
          Found.insert({GV, &I});
  return Found;
}

bool xcrypt::readsWordTables(const Function &F) {
  // With fewer indices than a register has bytes, ResidentTables does as well.
  constexpr int MinLookups = 8;
  return count_if(instructions(F), [](const Instruction &I) {
           return readsConstantTable(I) && !I.getType()->isIntegerTy(8);
         }) >= MinLookups;
}

static bool passesSamples(Box B, ArrayRef<uint8_t> Bytes) {
  constexpr unsigned MaxStride = 16, NumSamples = 6;
  // Where the box's outputs xor to zero, so do those of any image of it.
  ByteTable Input;
  for (auto [X, Y] : enumerate(getEntries(B)))
    Input[Y] = X;
  for (size_t Stride = 1; Stride <= MaxStride; ++Stride)
    for (size_t Start = 0; Start + 255 * Stride < Bytes.size(); ++Start) {
      auto At = [&](unsigned Y) { return Bytes[Start + Input[Y] * Stride]; };
      unsigned Misses = 0;
      for (unsigned Y = 0; Y != 4 * NumSamples && Misses < 2; Y += 4)
        Misses += (At(Y) ^ At(Y + 1)) != (At(Y + 2) ^ At(Y + 3)) ||
                  At(Y) == At(Y + 1);
      if (Misses < 2)
        return true;
    }
  return false;
}

bool TableGuesser::mayHoldImageOf(Box B, const GlobalVariable &GV) {
  auto [It, IsNew] = Images.try_emplace({&GV, B});
  if (IsNew)
    It->second = passesSamples(B, getConstantBytes(GV));
  return It->second;
}

static bool isArrayOfBytes(Type *Ty) {
  while (Ty->isAggregateType() && Ty->getNumContainedTypes())
    Ty = Ty->getContainedType(0);
  return Ty->isIntegerTy(8);
}

static bool isVaried(ArrayRef<uint8_t> Bytes) {
  constexpr unsigned MaxBoxes = 16;
  std::bitset<256> Values;
  for (uint8_t Byte : Bytes)
    Values.set(Byte);
  // A random box takes 63% of the values, and a permutation all.
  size_t Size = (Values >> 16).none() ? 16 : 256;
  return Bytes.size() >= Size && Bytes.size() <= Size * MaxBoxes &&
         Values.count() >= Size / 2;
}

bool TableGuesser::mayBeSmallBox(const GlobalVariable &GV) {
  auto [It, IsNew] = ByteBoxes.try_emplace(&GV);
  if (IsNew)
    It->second =
        isArrayOfBytes(GV.getValueType()) && isVaried(getConstantBytes(GV));
  return It->second;
}
