//===- ReplaceRead.h - A read, object by object -----------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the two cures of a read share. Objects do not overlap, so of the values
// read from each, the one to keep is known from the address.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRANSFORMS_CONSTANTTIME_REPLACEREAD_H
#define XCRYPT_TRANSFORMS_CONSTANTTIME_REPLACEREAD_H

#include "XCrypt/Analysis/Reach.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Operator.h"

namespace llvm::xcrypt {

constexpr char ConstantTimePassName[] = "xcrypt-constant-time";

/// \p Pointer minus \p Object.
inline Value *emitOffset(Emitter &B, Value *Pointer, Value *Object) {
  Value *Offset = nullptr;
  auto Add = [&](Value *V) { Offset = Offset ? B.CreateAdd(Offset, V) : V; };
  for (GEPOperator *GEP;
       Pointer != Object && (GEP = dyn_cast<GEPOperator>(Pointer));
       Pointer = GEP->getPointerOperand())
    Add(emitGEPOffset(&B, B.GetInsertBlock()->getDataLayout(), GEP,
                      /*NoAssumptions=*/true));
  if (Pointer != Object || !Offset)
    Add(B.CreateSub(B.CreatePtrToInt(Pointer, B.XLenTy),
                    B.CreatePtrToInt(Object, B.XLenTy)));
  return Offset;
}

/// Returns \p Load's value. \p ReadEntry gives the integer at an offset in one
/// object; for an offset outside it, any value but poison.
inline Value *
replaceRead(LoadInst &Load, const Reach &Places, const Machine &M,
            function_ref<Value *(const Entries &, Value *Offset)> ReadEntry) {
  Value *Result = nullptr;
  for (const Entries &E : Places) {
    Emitter B(&Load, M);
    Value *Offset = emitOffset(B, Load.getPointerOperand(), E.Object);
    Value *Entry = ReadEntry(E, Offset);
    B.SetInsertPoint(&Load);
    Result =
        Result
            ? B.CreateSelect(
                  B.CreateICmpULT(Offset, ConstantInt::get(B.XLenTy, E.Extent)),
                  Entry, Result)
            : Entry;
  }
  return Emitter(&Load, M).CreateBitCast(Result, Load.getType());
}

} // namespace llvm::xcrypt

#endif // XCRYPT_TRANSFORMS_CONSTANTTIME_REPLACEREAD_H
