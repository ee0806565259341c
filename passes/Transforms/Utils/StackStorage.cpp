//===- StackStorage.cpp - Stack that is held while it is used -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The old stack pointer is kept in a word just after the storage.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Utils/StackStorage.h"
#include "XCrypt/Transforms/Utils/Emit.h"

using namespace llvm;
using namespace llvm::xcrypt;

Value *StackStorage::reserve(Instruction *Before) {
  Emitter B(Before, M);
  // An alloca that is aligned beyond the stack would realign the whole frame.
  Align Word(M.XLen / 8);
  uint64_t Slack = Alignment > Word ? Alignment.value() - 1 : 0;
  Constant *Words =
      ConstantInt::get(B.XLenTy, divideCeil(Size + Slack, Word.value()) + 1);

  Value *Storage, *OldStack = nullptr;
  if (M.MayUseFramePointer) {
    OldStack = B.CreateStackSave();
    // A constant size would join the frame if this block joined the entry.
    Storage = B.CreateAlloca(B.XLenTy, B.CreateFreeze(Words), "tables");
  } else {
    if (!InFrame)
      InFrame = Emitter(&Before->getFunction()->front().front(), M)
                    .CreateAlloca(B.XLenTy, Words, "tables");
    Storage = InFrame;
  }
  if (Slack)
    Storage = B.CreateIntrinsic(
        Intrinsic::ptrmask, {Storage->getType(), B.XLenTy},
        {B.offset(Storage, Slack), ConstantInt::getSigned(B.XLenTy, ~Slack)});
  if (OldStack)
    B.CreateStore(OldStack, B.offset(Storage, Size));
  return Storage;
}

void StackStorage::release(Instruction *Before, Value *Storage) const {
  Emitter B(Before, M);
  if (M.MayUseFramePointer)
    B.CreateStackRestore(B.CreateLoad(B.getPtrTy(), B.offset(Storage, Size)));
}
