//===- Machine.cpp - The cost model ---------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Estimates what the RISC-V code generator makes of IR.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Machine.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

AnalysisKey MachineAnalysis::Key;

bool Machine::waitsForResults() const {
  auto IsLate = [&](Op Kind) {
    return Timings[Kind].Latency > Timings[Kind].Slots;
  };
  return IssueWidth > 1 || IsLate(Op::Load) || (HasPTLU && IsLate(Op::Table)) ||
         (HasSBox && IsLate(Op::SBox)) || (HasXBox && IsLate(Op::XBox));
}

bool Machine::isNative(const Type *Ty) const {
  return Ty->isIntegerTy(32) || Ty->isIntegerTy(XLen);
}

static bool isRotate(const IntrinsicInst &I) {
  return I.getArgOperand(0) == I.getArgOperand(1);
}

Op Machine::classify(const Instruction &I) const {
  if (isa<LoadInst, StoreInst>(I))
    return Op::Load;
  if (I.getOpcode() == Instruction::Mul)
    return I.getType()->getScalarSizeInBits() <= 32 ? Op::Mul32 : Op::Mul;
  if (HasPack && match(&I, m_c_Or(m_Shl(m_Value(), m_SpecificInt(XLen / 2)),
                                  m_ZExt(m_Value()))))
    return Op::Pack;
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  switch (II ? II->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return HasRotate && isRotate(*II) ? Op::Rotate : Op::ALU;
  case Intrinsic::xcrypt_rolx:
  case Intrinsic::xcrypt_rolxw:
  case Intrinsic::xcrypt_xrol:
  case Intrinsic::xcrypt_xrolw:
    return Op::RotateXor;
  case Intrinsic::xcrypt_xbox:
    return Op::XBox;
  case Intrinsic::xcrypt_sbox:
    return Op::SBox;
  case Intrinsic::xcrypt_sboxa_b:
  case Intrinsic::xcrypt_sboxa_h:
  case Intrinsic::xcrypt_sboxa_w:
  case Intrinsic::xcrypt_sboxa_d:
    return Op::SBoxA;
  case Intrinsic::xcrypt_mulmod:
    return Op::MulMod;
  case Intrinsic::riscv_clmul:
  case Intrinsic::riscv_clmulh:
  case Intrinsic::riscv_clmulr:
    return Op::CarrylessMul;
  case Intrinsic::riscv_xperm4:
  case Intrinsic::riscv_xperm8:
    return Op::Crossbar;
  case Intrinsic::riscv_aes32dsi:
  case Intrinsic::riscv_aes32dsmi:
  case Intrinsic::riscv_aes32esi:
  case Intrinsic::riscv_aes32esmi:
  case Intrinsic::riscv_aes64ds:
  case Intrinsic::riscv_aes64dsm:
  case Intrinsic::riscv_aes64es:
  case Intrinsic::riscv_aes64esm:
  case Intrinsic::riscv_aes64im:
  case Intrinsic::riscv_aes64ks1i:
  case Intrinsic::riscv_aes64ks2:
  case Intrinsic::riscv_sm4ed:
  case Intrinsic::riscv_sm4ks:
    return Op::Cipher;
  case Intrinsic::riscv_sha256sig0:
  case Intrinsic::riscv_sha256sig1:
  case Intrinsic::riscv_sha256sum0:
  case Intrinsic::riscv_sha256sum1:
  case Intrinsic::riscv_sha512sig0:
  case Intrinsic::riscv_sha512sig0h:
  case Intrinsic::riscv_sha512sig0l:
  case Intrinsic::riscv_sha512sig1:
  case Intrinsic::riscv_sha512sig1h:
  case Intrinsic::riscv_sha512sig1l:
  case Intrinsic::riscv_sha512sum0:
  case Intrinsic::riscv_sha512sum0r:
  case Intrinsic::riscv_sha512sum1:
  case Intrinsic::riscv_sha512sum1r:
  case Intrinsic::riscv_sm3p0:
  case Intrinsic::riscv_sm3p1:
    return Op::Hash;
  case Intrinsic::riscv_vaesdf_vv:
  case Intrinsic::riscv_vaesdm_vv:
  case Intrinsic::riscv_vaesef_vv:
  case Intrinsic::riscv_vaesem_vv:
    return Op::VectorCipher;
  default:
    return Op::ALU;
  }
}

bool Machine::isSBox(const Value &V) const {
  const auto *I = dyn_cast<Instruction>(&V);
  return I && is_contained({Op::SBox, Op::SBoxA}, classify(*I));
}

static unsigned getAddressCost(const GetElementPtrInst &GEP, const Machine &M) {
  unsigned Cost = 0;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    Value *Index = It.getOperand();
    if (isa<Constant>(Index))
      continue;
    // The scaling merges with a shift of the index.
    match(Index, m_ZExt(m_Value(Index)));
    bool IsShifted =
        match(Index, m_And(m_LShr(m_Value(), m_Constant()), m_Constant()));
    uint64_t Stride =
        It.getSequentialElementStride(GEP.getDataLayout()).getKnownMinValue();
    Cost += Stride == 1 || IsShifted || M.HasShiftAdd ? 1 : 2;
  }
  return Cost;
}

unsigned Machine::getCost(const Instruction &I) const {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return getAddressCost(*GEP, *this);
  // Extending anything narrower than a word takes a mask, unless it is loaded.
  if (isa<ZExtInst, SExtInst>(I))
    return I.getOperand(0)->getType()->getScalarSizeInBits() < 32 &&
           !isa<LoadInst>(I.getOperand(0));
  if (isa<CastInst, PHINode, FreezeInst>(I) || I.isDebugOrPseudoInst())
    return 0;

  // A shift and an addition.
  if (const APInt *Factor;
      match(&I, m_Mul(m_Value(), m_APInt(Factor))) && Factor->popcount() == 2)
    return 2;

  unsigned Width = I.getType()->getScalarSizeInBits();
  unsigned Registers = std::max(1u, Width / XLen);
  const auto *II = dyn_cast<IntrinsicInst>(&I);
  switch (II ? II->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    if (HasRotate && isRotate(*II) && isNative(I.getType()))
      return 1;
    return Registers * (Width < 32 ? 4 : 3);
  case Intrinsic::bswap:
    return HasRotate ? Registers + (Width < XLen) : Width / 4 + 1;
  case Intrinsic::bitreverse:
    return HasPack ? 2 * Registers + (Width < XLen) : Width / 2 + 4;
  default:
    return Registers;
  }
}

unsigned Machine::getConstantCost(int64_t Value) const {
  if (isInt<12>(Value) || (HasPack && (Value == 0xffff || Value == 0xffffffff)))
    return 0;
  return isShiftedInt<20, 12>(Value) || isMask_64(Value) ? 1 : 2;
}

unsigned Machine::getLatency(const Instruction &I) const {
  unsigned Cost = getCost(I);
  return Cost ? getLatency(classify(I)) + Cost / 2 : 0;
}

SmallSetVector<Instruction *, 16>
xcrypt::findDyingInstructions(ArrayRef<Instruction *> Replaced,
                              ArrayRef<Value *> Kept) {
  SmallSetVector<Instruction *, 16> Dying(Replaced.begin(), Replaced.end());
  SmallPtrSet<Value *, 16> Needed(Kept.begin(), Kept.end());
  // A cursor takes one step for each use that dies, so the uses of a value are
  // never counted beyond those.
  SmallDenseMap<Instruction *, Value::use_iterator, 16> Cursors;
  for (unsigned Next = 0; Next != Dying.size(); ++Next)
    for (Value *Operand : Dying[Next]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand))
        if (++Cursors.try_emplace(I, I->use_begin()).first->second ==
                I->use_end() &&
            !Needed.contains(I) && !isa<PHINode>(I) && !I->mayHaveSideEffects())
          Dying.insert(I);
  return Dying;
}
