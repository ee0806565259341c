//===- Regions.cpp - Where table state can be held ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only what is known to stay inline is allowed in a region.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Regions.h"
#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Analysis/DataSources.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxBlocks = 512;

static bool staysInline(const IntrinsicInst &I) {
  switch (I.getIntrinsicID()) {
  case Intrinsic::abs:
  case Intrinsic::bitreverse:
  case Intrinsic::bswap:
  case Intrinsic::fshl:
  case Intrinsic::fshr:
  case Intrinsic::ptrmask:
  case Intrinsic::riscv_vrgather_vv:
  case Intrinsic::smax:
  case Intrinsic::smin:
  case Intrinsic::umax:
  case Intrinsic::umin:
  case Intrinsic::vector_extract:
  case Intrinsic::vector_insert:
  case Intrinsic::xcrypt_mulmod:
  case Intrinsic::xcrypt_rolx:
  case Intrinsic::xcrypt_rolxw:
  case Intrinsic::xcrypt_xbox:
  case Intrinsic::xcrypt_xrol:
  case Intrinsic::xcrypt_xrolw:
    return true;
  default:
    return I.isAssumeLikeIntrinsic();
  }
}

/// Its address may come from __tls_get_addr.
static bool isThreadLocal(const Value *V) {
  const auto *Global = isa<Constant>(V) && V->getType()->isPointerTy()
                           ? dyn_cast<GlobalValue>(getUnderlyingObject(V))
                           : nullptr;
  return Global && Global->isThreadLocal();
}

bool xcrypt::isBarrier(const Instruction &I, const Machine &M) {
  if (I.isAtomic() || I.isEHPad() || I.getType()->isTokenTy() ||
      any_of(I.operand_values(), isThreadLocal))
    return true;
  if (isPublicMarker(I))
    return false;
  if (const auto *II = dyn_cast<IntrinsicInst>(&I))
    return !staysInline(*II) &&
           !is_contained({Op::CarrylessMul, Op::Crossbar, Op::Cipher, Op::Hash},
                         M.classify(I));
  if (I.isTerminator())
    return !isa<BranchInst, SwitchInst, ReturnInst, UnreachableInst>(I);
  if (isa<LoadInst, StoreInst, PHINode, SelectInst, GetElementPtrInst,
          FreezeInst, ICmpInst, TruncInst, ZExtInst, SExtInst, PtrToIntInst,
          IntToPtrInst, BitCastInst, ExtractElementInst, InsertElementInst,
          ShuffleVectorInst, ExtractValueInst, InsertValueInst>(I))
    return false;
  if (!isa<BinaryOperator>(I) || !I.getType()->isIntOrIntVectorTy())
    return true;

  unsigned Width = I.getType()->getScalarSizeInBits();
  if (I.isIntDivRem())
    return !M.HasMultiply || Width > M.XLen;
  if (I.getOpcode() == Instruction::Mul)
    return !M.HasMultiply || Width > 2 * M.XLen;
  return I.isShift() && Width > M.XLen && !isa<Constant>(I.getOperand(1)) &&
         M.OptForSize;
}

bool xcrypt::isCipherInstruction(const Instruction &I, const Machine &M) {
  return isTableRead(I) ||
         is_contained({Op::RotateXor, Op::XBox, Op::SBox, Op::SBoxA, Op::MulMod,
                       Op::CarrylessMul, Op::Cipher, Op::Hash,
                       Op::VectorCipher},
                      M.classify(I));
}

std::optional<BlockSet>
xcrypt::getBlocksBetween(BasicBlock *Head, ArrayRef<BasicBlock *> Targets) {
  BlockSet Blocks;
  Blocks.insert(Head);
  Blocks.insert(Targets.begin(), Targets.end());
  for (unsigned Next = 1; Next != Blocks.size(); ++Next) {
    Blocks.insert(pred_begin(Blocks[Next]), pred_end(Blocks[Next]));
    if (Blocks.size() > MaxBlocks)
      return std::nullopt;
  }
  return Blocks;
}

bool xcrypt::isCertainToFollow(BasicBlock *BB, BasicBlock *Head,
                               const BlockSet &Blocks) {
  BlockSet Before;
  Before.insert(Head);
  for (unsigned Next = 0; Next != Before.size(); ++Next) {
    BasicBlock *From = Before[Next];
    if (From == BB)
      continue;
    if (!Blocks.contains(From) || succ_empty(From) ||
        is_contained(successors(From), Head))
      return false;
    Before.insert(succ_begin(From), succ_end(From));
  }
  return true;
}
