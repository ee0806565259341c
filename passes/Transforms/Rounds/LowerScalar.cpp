//===- LowerScalar.cpp - Steps by Zkne, Zknd and Zksed --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// RV32's instructions, and SM4's on both widths, add one byte's term to a
// column. RV64's make two columns of a whole step.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Lowering.h"
#include "llvm/IR/IntrinsicsRISCV.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

struct Opcode {
  Intrinsic::ID ID = Intrinsic::not_intrinsic;
  StringRef Mnemonic;
};

class ScalarLowering : public Lowering {
public:
  ScalarLowering(const Machine &M, unsigned StateBytes)
      : M(M), StateBytes(StateBytes) {}

  unsigned getStateBytes() const override { return StateBytes; }
  unsigned getRegisterBytes() const override {
    return std::min(StateBytes, M.XLen / 8);
  }
  StringRef getMnemonic(const Step &S) const override {
    return getOpcode(S).Mnemonic;
  }
  Registers lower(Recipe &R, const Step &S, const Registers &State,
                  const Registers &Key,
                  const Registers &InnerKey) const override;
  Value *unmix(Recipe &R, Value *Columns, Value *Key) const override;
  bool canUnmix() const override {
    return M.HasZknd && (M.XLen == 64 || M.HasZkne);
  }

private:
  Opcode getOpcode(const Step &S) const;

  const Machine M;
  unsigned StateBytes;
};

} // namespace

Opcode ScalarLowering::getOpcode(const Step &S) const {
#define OPCODE(NAME) Opcode{Intrinsic::riscv_##NAME, #NAME}
#define AES(HAS, NAME)                                                         \
  (!(HAS)         ? Opcode()                                                   \
   : M.XLen == 64 ? OPCODE(aes64##NAME)                                        \
                  : OPCODE(aes32##NAME##i))
  switch (*S.Kind) {
  case Step::Encrypt:
    // Decryption needs the S-box too, to expand its key.
    if (!M.HasZkne && M.HasZknd && M.XLen == 64 && S.Bytes == 4)
      return OPCODE(aes64ks1i);
    return AES(M.HasZkne, es);
  case Step::EncryptMix:
    return AES(M.HasZkne, esm);
  case Step::Decrypt:
    return AES(M.HasZknd, ds);
  case Step::DecryptMix:
    return AES(M.HasZknd, dsm);
  case Step::SM4Round:
    return M.HasZksed ? OPCODE(sm4ed) : Opcode();
  case Step::SM4Key:
    return M.HasZksed ? OPCODE(sm4ks) : Opcode();
  }
#undef AES
#undef OPCODE
  llvm_unreachable("a step of no kind");
}

/// Adds to \p Sum a term for each row, from the column that \p GetColumn gives.
static Value *addTerms(Recipe &R, Intrinsic::ID ID, Value *Sum,
                       function_ref<Value *(unsigned Row)> GetColumn) {
  for (unsigned Row = 0; Row != 4; ++Row)
    Sum = R.call(ID, {}, {Sum, GetColumn(Row), R.getInt(4, Row)});
  return Sum;
}

Value *ScalarLowering::unmix(Recipe &R, Value *Columns, Value *Key) const {
  if (M.XLen == 64) {
    Value *Unmixed = R.call(Intrinsic::riscv_aes64im, {},
                            R.resize(Columns, R.getType(8), /*IsSigned=*/true));
    return R.exclusiveOr(R.resize(Unmixed, Key->getType()), Key);
  }
  // RV32 has it only after the inverse S-box, so the S-box goes first.
  Value *Boxed = addTerms(R, Intrinsic::riscv_aes32esi, R.getZero(4),
                          [&](unsigned) { return Columns; });
  return addTerms(R, Intrinsic::riscv_aes32dsmi, Key,
                  [&](unsigned) { return Boxed; });
}

Registers ScalarLowering::lower(Recipe &R, const Step &S,
                                const Registers &State, const Registers &Key,
                                const Registers &InnerKey) const {
  Intrinsic::ID ID = getOpcode(S).ID;
  Registers Result;
  for (unsigned N : seq<unsigned>(State.size())) {
    Value *Sum = InnerKey.empty() ? Key[N] : unmix(R, InnerKey[N], Key[N]);
    if (M.XLen == 32 || S.getBox() == Box::SM4) {
      Result.push_back(addTerms(R, ID, Sum, [&](unsigned Row) {
        return State[(N + (4 - S.getShift()) * Row) % State.size()];
      }));
      continue;
    }
    Value *Columns;
    if (S.Bytes == 16) {
      Columns = R.call(ID, {}, {State[N], State[1 - N]});
    } else {
      // ShiftRows leaves a state of four equal columns as it is.
      Value *Low = R.resize(State[0], R.getType(8));
      Value *High = R.binary(Instruction::Shl, Low, 32);
      Value *Both = R.binary(Instruction::Or, Low, High);
      Columns = R.resize(ID == Intrinsic::riscv_aes64ks1i
                             ? R.call(ID, {}, {High, R.getInt(4, 10)})
                             : R.call(ID, {}, {Both, Both}),
                         R.getType(4));
    }
    Result.push_back(R.exclusiveOr(Columns, Sum));
  }
  return Result;
}

std::unique_ptr<Lowering> xcrypt::createScalarLowering(const Machine &M,
                                                       unsigned StateBytes) {
  return std::make_unique<ScalarLowering>(M, StateBytes);
}
