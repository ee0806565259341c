//===- Vectors.h - Building vectors of four words ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The operations take words or bytes, and return bytes. A load of unknown
// alignment works on those, and each change of element size costs a vsetvli.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_ONCHIP_VECTORS_H
#define XCRYPT_TRANSFORMS_ONCHIP_VECTORS_H

#include "llvm/ADT/Sequence.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include <array>

namespace llvm::xcrypt {

using Quad = std::array<Value *, 4>;

inline Type *getBytesType(IRBuilderBase &B) {
  return FixedVectorType::get(B.getInt8Ty(), 16);
}

inline Value *asBytes(IRBuilderBase &B, Value *V) {
  return B.CreateBitCast(V, getBytesType(B));
}

inline Value *asWords(IRBuilderBase &B, Value *V) {
  return B.CreateBitCast(V, FixedVectorType::get(B.getInt32Ty(), 4));
}

inline Value *buildVector(IRBuilderBase &B, const Quad &Words) {
  Value *Vector = PoisonValue::get(FixedVectorType::get(B.getInt32Ty(), 4));
  for (auto [Lane, Word] : enumerate(Words))
    Vector = B.CreateInsertElement(Vector, Word, Lane);
  return Vector;
}

inline Value *xorVectors(IRBuilderBase &B, Value *L, Value *R) {
  L = asBytes(B, L);
  return B.CreateXor(L, asBytes(B, R));
}

/// Calls an intrinsic that takes and returns whole registers, on fixed vectors.
inline Value *callOnVectors(IRBuilderBase &B, Intrinsic::ID ID,
                            ArrayRef<Value *> Vectors, ArrayRef<Value *> Rest) {
  auto *Fixed = cast<FixedVectorType>(Vectors[0]->getType());
  // A unit of vscale is 64 bits.
  Type *Register = ScalableVectorType::get(Fixed->getElementType(),
                                           Fixed->getNumElements() / 2);
  SmallVector<Value *, 6> Operands;
  for (Value *V : Vectors)
    Operands.push_back(B.CreateInsertVector(
        Register, PoisonValue::get(Register), V, B.getInt64(0)));
  append_range(Operands, Rest);
  return B.CreateExtractVector(Fixed, B.CreateIntrinsic(Register, ID, Operands),
                               B.getInt64(0));
}

/// Lane I of the result is lane \p From[I] of \p V, byte-swapped if \p Swap.
/// A shufflevector that rotates would become two slides and their vsetvlis.
inline Value *shuffleWords(IRBuilderBase &B, Value *V,
                           const std::array<unsigned, 4> &From,
                           bool Swap = false) {
  SmallVector<uint8_t, 16> Mask;
  for (unsigned Byte = 0; Byte != 16; ++Byte)
    Mask.push_back(4 * From[Byte / 4] + (Swap ? 3 - Byte % 4 : Byte % 4));
  V = asBytes(B, V);
  if (equal(Mask, seq(16)))
    return V;
  Type *XLenTy = B.getIntPtrTy(B.GetInsertBlock()->getDataLayout());
  return callOnVectors(B, Intrinsic::riscv_vrgather_vv,
                       {PoisonValue::get(V->getType()), V,
                        ConstantDataVector::get(B.getContext(), Mask)},
                       ConstantInt::get(XLenTy, Mask.size()));
}

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_ONCHIP_VECTORS_H
