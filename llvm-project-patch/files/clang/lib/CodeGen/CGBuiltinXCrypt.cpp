//===- CGBuiltinXCrypt.cpp - XCrypt builtins ------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A builtin has the C types of what it computes; its intrinsic takes and
// returns whole registers.
//
//===----------------------------------------------------------------------===//

#include "CGBuiltinXCrypt.h"
#include "clang/Basic/TargetBuiltins.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;

static Intrinsic::ID getIntrinsic(unsigned BuiltinID, bool IsRV64) {
  switch (BuiltinID) {
#define BUILTIN(NAME, INTRINSIC)                                               \
  case clang::RISCV::BI__builtin_riscv_cx_##NAME:                              \
    return INTRINSIC;
#define SAME_NAME(NAME) BUILTIN(NAME, Intrinsic::xcrypt_##NAME)
    BUILTIN(rolx_32, IsRV64 ? Intrinsic::xcrypt_rolxw : Intrinsic::xcrypt_rolx)
    BUILTIN(xrol_32, IsRV64 ? Intrinsic::xcrypt_xrolw : Intrinsic::xcrypt_xrol)
    BUILTIN(rolx_64, Intrinsic::xcrypt_rolx)
    BUILTIN(xrol_64, Intrinsic::xcrypt_xrol)
    SAME_NAME(sbox)
    SAME_NAME(sboxa_b)
    SAME_NAME(sboxa_h)
    SAME_NAME(sboxa_w)
    SAME_NAME(sboxa_d)
    SAME_NAME(sboxsync)
    SAME_NAME(xbox)
    SAME_NAME(mulmod)
    SAME_NAME(ptlu)
    SAME_NAME(ptlus)
    SAME_NAME(ptlux)
    SAME_NAME(ptlw)
    SAME_NAME(ptlchk)
    SAME_NAME(ptltag)
    SAME_NAME(ptlclr)
    SAME_NAME(ptlwatch)
    SAME_NAME(ptlld)
    SAME_NAME(ptlpin)
    SAME_NAME(ptlunpin)
    SAME_NAME(vptlu)
    SAME_NAME(vptlux)
#undef SAME_NAME
#undef BUILTIN
  default:
    return Intrinsic::not_intrinsic;
  }
}

Value *clang::CodeGen::emitXCryptBuiltin(IRBuilderBase &Builder,
                                         unsigned BuiltinID,
                                         llvm::ArrayRef<Value *> Args,
                                         llvm::Type *ResultType,
                                         unsigned XLen) {
  Intrinsic::ID ID = getIntrinsic(BuiltinID, XLen == 64);
  if (ID == Intrinsic::not_intrinsic)
    return nullptr;

  llvm::Type *XLenTy = Builder.getIntNTy(XLen);
  llvm::SmallVector<Value *, 5> Ops(Args);
  if (ID == Intrinsic::xcrypt_ptlchk || ID == Intrinsic::xcrypt_ptltag ||
      ID == Intrinsic::xcrypt_ptlpin)
    Ops.push_back(XLen == 64 ? Builder.getInt64(0)
                             : Builder.CreateLShr(Ops[0], 32));

  Function *Callee = Intrinsic::getOrInsertDeclaration(
      Builder.GetInsertBlock()->getModule(), ID,
      Intrinsic::isOverloaded(ID) ? llvm::ArrayRef(XLenTy)
                                  : llvm::ArrayRef<llvm::Type *>());
  for (auto [Op, Param] : zip_equal(Ops, Callee->args())) {
    llvm::Type *Ty = Param.getType();
    if (Ty->isIntegerTy())
      Op = Builder.CreateSExtOrTrunc(Op, Ty);
    else if (Ty->isVectorTy())
      Op = Builder.CreateInsertVector(Ty, PoisonValue::get(Ty), Op,
                                      Builder.getInt64(0));
  }

  CallInst *Result = Builder.CreateCall(Callee, Ops);
  // An aliased lookup is an ordinary load.
  if (Callee->onlyReadsMemory() && Ops.front()->getType()->isPointerTy() &&
      cast<ConstantInt>(Ops.back())->isOne())
    Result->addParamAttr(0, Attribute::getWithCaptureInfo(Result->getContext(),
                                                          CaptureInfo::none()));
  if (ResultType->isVectorTy())
    return Builder.CreateExtractVector(ResultType, Result, Builder.getInt64(0));
  return Result->getType()->isVoidTy()
             ? Result
             : Builder.CreateTrunc(Result, ResultType);
}
