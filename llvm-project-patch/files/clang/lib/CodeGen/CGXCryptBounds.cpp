//===- CGXCryptBounds.cpp - Declared bounds of tables ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads the GEPs as they were emitted, whose types are still the source's.
//
//===----------------------------------------------------------------------===//

#include "CGXCryptBounds.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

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

static Metadata *getNumber(LLVMContext &Ctx, uint64_t N) {
  return ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(Ctx), N));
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
  LLVMContext &Ctx = Load.getContext();
  uint64_t Size = DL.getTypeAllocSize(Subscript->getSourceElementType());
  Load.setMetadata("xcrypt.bounds",
                   MDNode::get(Ctx, {getNumber(Ctx, Offset.getSExtValue()),
                                     getNumber(Ctx, Size)}));
}

static bool holdsOnlyParameters(const Instruction &I) {
  return isa<AllocaInst>(I) && all_of(I.users(), [](const User *U) {
           const auto *Store = dyn_cast<StoreInst>(U);
           return Store ? isa<Argument>(Store->getValueOperand())
                        : isa<LoadInst>(U);
         });
}

void clang::CodeGen::recordXCryptRows(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  LLVMContext &Ctx = F.getContext();
  SmallPtrSet<const Value *, 8> Parameters;
  for (const Instruction &I : F.getEntryBlock())
    if (holdsOnlyParameters(I))
      Parameters.insert(&I);

  for (Instruction &I : instructions(F)) {
    GetElementPtrInst *Subscript =
        isa<LoadInst>(I) && I.getType()->isIntegerTy()
            ? getSelection<ArrayType>(I.getOperand(0))
            : nullptr;
    if (!Subscript || Subscript->hasAllConstantIndices())
      continue;
    // An array of one element may stand for a flexible one.
    Type *Row = Subscript->getSourceElementType();
    if (Row->getArrayNumElements() <= 1)
      continue;

    // Go back through the subscripts that step over at least a row.
    uint64_t Size = DL.getTypeAllocSize(Row);
    Value *Root = Subscript->getPointerOperand();
    while (auto *Step = dyn_cast<GEPOperator>(Root)) {
      if (!Step->hasAllConstantIndices() &&
          DL.getTypeAllocSize(Step->getResultElementType()) < Size)
        break;
      Root = Step->getPointerOperand();
    }
    bool IsGlobal = isa<GlobalVariable>(Root);
    if (IsGlobal || Parameters.contains(getLoadStorePointerOperand(Root)))
      I.setMetadata(
          "xcrypt.row",
          MDNode::get(Ctx, {getNumber(Ctx, Size),
                            MDString::get(Ctx, IsGlobal ? "" : F.getName())}));
  }
}
