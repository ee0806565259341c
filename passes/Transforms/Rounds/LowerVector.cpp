//===- LowerVector.cpp - Steps by Zvkned ----------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The state is the first element group of one vector register. Each instruction
// adds a key; vaesdm adds it before InvMixColumns.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Lowering.h"
#include "llvm/IR/IntrinsicsRISCV.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class VectorLowering : public Lowering {
public:
  explicit VectorLowering(const Machine &M) : M(M) {}

  unsigned getStateBytes() const override { return 16; }
  unsigned getRegisterBytes() const override { return 16; }
  StringRef getMnemonic(const Step &S) const override {
    return M.HasZvkned ? getOpcode(S).second : "";
  }
  Registers lower(Recipe &R, const Step &S, const Registers &State,
                  const Registers &Key,
                  const Registers &InnerKey) const override;
  Value *unmix(Recipe &R, Value *Columns, Value *Key) const override;
  bool canUnmix() const override { return true; }

private:
  static std::pair<Intrinsic::ID, StringRef> getOpcode(const Step &S);

  const Machine M;
};

} // namespace

std::pair<Intrinsic::ID, StringRef> VectorLowering::getOpcode(const Step &S) {
  switch (*S.Kind) {
  case Step::Encrypt:
    return {Intrinsic::riscv_vaesef_vv, "vaesef.vv"};
  case Step::EncryptMix:
    return {Intrinsic::riscv_vaesem_vv, "vaesem.vv"};
  case Step::Decrypt:
    return {Intrinsic::riscv_vaesdf_vv, "vaesdf.vv"};
  case Step::DecryptMix:
    return {Intrinsic::riscv_vaesdm_vv, "vaesdm.vv"};
  default:
    return {Intrinsic::not_intrinsic, ""};
  }
}

static Value *callRound(Recipe &R, Intrinsic::ID ID, Value *State, Value *Key) {
  constexpr unsigned TailAndMaskAgnostic = 3;
  Type *XLenTy = R.getType(R.M.XLen / 8);
  return R.callOnVectors(ID, {State, Key},
                         {ConstantInt::get(XLenTy, 4),
                          ConstantInt::get(XLenTy, TailAndMaskAgnostic)},
                         XLenTy);
}

Registers VectorLowering::lower(Recipe &R, const Step &S,
                                const Registers &State, const Registers &Key,
                                const Registers &InnerKey) const {
  Value *Operand = Key[0], *After = R.getZero(16);
  if (S.Kind == Step::DecryptMix)
    After = std::exchange(Operand, InnerKey.empty() ? After : InnerKey[0]);
  return {R.exclusiveOr(callRound(R, getOpcode(S).first, State[0], Operand),
                        After)};
}

/// The first instruction does what the second will undo.
Value *VectorLowering::unmix(Recipe &R, Value *Columns, Value *Key) const {
  Value *Zero = R.getZero(16);
  Value *Boxed = callRound(R, Intrinsic::riscv_vaesef_vv, Columns, Zero);
  return R.exclusiveOr(callRound(R, Intrinsic::riscv_vaesdm_vv, Boxed, Zero),
                       Key);
}

std::unique_ptr<Lowering> xcrypt::createVectorLowering(const Machine &M) {
  return std::make_unique<VectorLowering>(M);
}
