//===- RISCVXCryptPack.cpp - Words from bytes -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a word cannot be loaded whole, packs assemble it from its bytes:
//
//   b0 | b1 << 8 | b2 << 16 | b3 << 24
//     =>   packw (packh b0, b1), (packh b2, b3)
//
// The generic combiner flattens that tree, so it is built last, from machine
// nodes. Legality: the bytes are disjoint, so or-ing them is concatenating
// them. Only the highest may have bits above its own eight.
//
//===----------------------------------------------------------------------===//

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "RISCVSubtarget.h"
#include "RISCVXCryptISel.h"
#include "llvm/CodeGen/SelectionDAG.h"

using namespace llvm;

using Bytes = std::array<SDNode *, 8>;

/// How \p V extends a byte, if it is a load or a lookup of one.
static std::optional<ISD::LoadExtType> getByteExtension(SDValue V) {
  if (V.getResNo() != 0)
    return std::nullopt;
  if (auto *Load = dyn_cast<LoadSDNode>(V);
      Load && Load->getMemoryVT() == MVT::i8)
    return Load->getExtensionType();
  if (RISCVXCrypt::getNumLeadingZeros(V) + 8 == V.getScalarValueSizeInBits())
    return ISD::ZEXTLOAD;
  return std::nullopt;
}

/// Files the bytes in \p V << \p Shift by the byte at which each ends up, and
/// notes whether the low word is sign-extended. \p Found has room for those
/// that are not lost.
static bool collectBytes(SDValue V, uint64_t Shift,
                         MutableArrayRef<SDNode *> Found, bool &IsWordSigned,
                         unsigned Depth) {
  if (Depth > 2 * std::tuple_size_v<Bytes> || Shift >= 8 * Found.size())
    return false;
  if (getByteExtension(V))
    return Shift % 8 == 0 && !std::exchange(Found[Shift / 8], V.getNode());
  if (Depth && !V.hasOneUse())
    return false;
  if (V.getOpcode() == ISD::SIGN_EXTEND_INREG && Shift % 32 == 0 &&
      cast<VTSDNode>(V.getOperand(1))->getVT() == MVT::i32) {
    // This changes only the upper bits of that word's highest byte.
    Found = Found.take_front(Shift / 8 + 4);
    SDNode *Top = Found.back();
    bool Matched =
        collectBytes(V.getOperand(0), Shift, Found, IsWordSigned, Depth + 1);
    IsWordSigned |= !Shift && Found.back() != Top;
    return Matched;
  }
  if (V.getOpcode() == ISD::SHL && isa<ConstantSDNode>(V.getOperand(1)))
    return V.getConstantOperandVal(1) < 64 &&
           collectBytes(V.getOperand(0), Shift + V.getConstantOperandVal(1),
                        Found, IsWordSigned, Depth + 1);
  return V.getOpcode() == ISD::OR &&
         collectBytes(V.getOperand(0), Shift, Found, IsWordSigned, Depth + 1) &&
         collectBytes(V.getOperand(1), Shift, Found, IsWordSigned, Depth + 1);
}

/// Whether \p N is only stored as a word, perhaps after an xor.
static bool isOnlyStoredAsWord(const SDNode *N, bool AllowXor = true) {
  return all_of(N->users(), [=](const SDNode *User) {
    if (const auto *Store = dyn_cast<StoreSDNode>(User))
      return Store->getMemoryVT() == MVT::i32 &&
             Store->getBasePtr().getNode() != N;
    return AllowXor && User->getOpcode() == ISD::XOR &&
           isOnlyStoredAsWord(User, false);
  });
}

SDValue RISCVXCrypt::combineBytePack(SDNode *N,
                                     TargetLowering::DAGCombinerInfo &DCI) {
  SelectionDAG &DAG = DCI.DAG;
  const auto &ST = DAG.getSubtarget<RISCVSubtarget>();
  // Packs have no compressed form, so they can be fewer and yet larger.
  if (N->getOpcode() != ISD::OR || !DCI.isAfterLegalizeDAG() ||
      !ST.hasStdExtZbkb() || !rewritesIdioms(ST) ||
      DAG.getMachineFunction().getFunction().hasMinSize() ||
      N->getValueType(0) != ST.getXLenVT())
    return SDValue();

  Bytes Found{};
  bool IsWordSigned = false;
  if (!collectBytes(SDValue(N, 0), 0,
                    MutableArrayRef(Found).take_front(ST.getXLen() / 8),
                    IsWordSigned, 0))
    return SDValue();
  unsigned Count = count_if(Found, [](SDNode *Byte) { return Byte; });
  if (Count < 2 || !isPowerOf2_32(Count) || (Count == 8 && IsWordSigned) ||
      !Found[Count - 1] ||
      !all_of(
          ArrayRef(Found).take_front(Count - 1),
          [](SDNode *Byte) {
            return Byte && getByteExtension(SDValue(Byte, 0)) == ISD::ZEXTLOAD;
          }))
    return SDValue();

  SDLoc DL(N);
  MVT VT = ST.getXLenVT();
  auto Pack = [&](unsigned Opcode, SDNode *Low, SDNode *High) {
    return DAG.getMachineNode(Opcode, DL, VT, SDValue(Low, 0),
                              SDValue(High, 0));
  };
  ISD::LoadExtType Top = *getByteExtension(SDValue(Found[Count - 1], 0));
  // The patterns already cover two zero-extended bytes.
  if (Count == 2)
    return Top == ISD::EXTLOAD
               ? SDValue(Pack(RISCV::PACKH, Found[0], Found[1]), 0)
               : SDValue();

  SDNode *Low = Pack(RISCV::PACKH, Found[0], Found[1]);
  SDNode *High = Pack(RISCV::PACKH, Found[2], Found[3]);
  if (!ST.is64Bit())
    return SDValue(Pack(RISCV::PACK, Low, High), 0);
  if (Count == 8) {
    SDNode *Third = Pack(RISCV::PACKH, Found[4], Found[5]);
    SDNode *Fourth = Pack(RISCV::PACKH, Found[6], Found[7]);
    SDNode *Word = Pack(RISCV::PACKW, Low, High);
    return SDValue(Pack(RISCV::PACK, Word, Pack(RISCV::PACKW, Third, Fourth)),
                   0);
  }
  if (IsWordSigned || Top != ISD::ZEXTLOAD || isOnlyStoredAsWord(N))
    return SDValue(Pack(RISCV::PACKW, Low, High), 0);
  // The patterns make a packw of this if no user reads the upper word.
  auto AsHalf = [&](SDNode *Pair) {
    return DAG.getNode(ISD::AssertZext, DL, VT, SDValue(Pair, 0),
                       DAG.getValueType(MVT::i16));
  };
  return DAG.getNode(
      ISD::OR, DL, VT, AsHalf(Low),
      DAG.getNode(ISD::SHL, DL, VT, AsHalf(High), DAG.getConstant(16, DL, VT)));
}
