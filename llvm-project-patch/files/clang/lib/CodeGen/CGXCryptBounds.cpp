//===- CGXCryptBounds.cpp - Declared bounds of tables ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the GEPs that were just emitted, whose types are still the source's.
//
//===----------------------------------------------------------------------===//

#include "CGXCryptBounds.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// \p V if it selects an element of an array or a member of a struct.
template <typename AggregateType>
static GetElementPtrInst *getSelection(Value *V) {
  auto *GEP = dyn_cast<GetElementPtrInst>(V);
  if (!GEP || GEP->getNumIndices() != 2 ||
      !isa<AggregateType>(GEP->getSourceElementType()))
    return nullptr;
  auto *First = dyn_cast<ConstantInt>(GEP->getOperand(1));
  return First && First->isZero() ? GEP : nullptr;
}

/// Whether only what may be padding follows the member that \p GEP selects.
static bool isTrailing(const GetElementPtrInst &GEP) {
  uint64_t Index = cast<ConstantInt>(GEP.getOperand(2))->getZExtValue();
  return all_of(GEP.getSourceElementType()->subtypes().drop_front(Index + 1),
                [](Type *Ty) {
                  return Ty->isArrayTy() &&
                         (Ty->getArrayElementType()->isIntegerTy(8) ||
                          Ty->getArrayNumElements() == 0);
                });
}

void clang::CodeGen::recordXCryptBounds(LoadInst &Load) {
  GetElementPtrInst *Subscript =
      getSelection<ArrayType>(Load.getPointerOperand());
  if (!Subscript || Subscript->hasAllConstantIndices() ||
      !Load.getType()->isIntegerTy())
    return;

  const DataLayout &DL = Load.getDataLayout();
  auto Number = [&](uint64_t N) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt64Ty(Load.getContext()), N));
  };
  // An array of one element may stand for a flexible one.
  if (Type *Row = Subscript->getSourceElementType();
      Row->getArrayNumElements() > 1)
    Load.setMetadata(
        "xcrypt.row",
        MDNode::get(Load.getContext(), Number(DL.getTypeAllocSize(Row))));

  // Widen to the outermost dimension that has a variable subscript.
  GetElementPtrInst *Outer = Subscript;
  while (auto *Row = getSelection<ArrayType>(Outer->getPointerOperand())) {
    Outer = Row;
    if (!Row->hasAllConstantIndices())
      Subscript = Row;
  }
  auto *Member = getSelection<StructType>(Outer->getPointerOperand());
  if (!Member || (Outer == Subscript && isTrailing(*Member)))
    return;

  APInt Offset(DL.getIndexTypeSizeInBits(Subscript->getType()), 0);
  Subscript->getPointerOperand()->stripAndAccumulateConstantOffsets(
      DL, Offset, /*AllowNonInbounds=*/true);
  Load.setMetadata("xcrypt.bounds",
                   MDNode::get(Load.getContext(),
                               {Number(Offset.getSExtValue()),
                                Number(DL.getTypeAllocSize(
                                    Subscript->getSourceElementType()))}));
}
