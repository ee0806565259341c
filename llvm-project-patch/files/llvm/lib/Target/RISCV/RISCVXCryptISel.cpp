//===- RISCVXCryptISel.cpp - XCrypt instruction selection -----------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The intrinsics take whole registers, so IR that works on 32-bit words extends
// their operands and truncates their results. These hooks make both free.
//
//===----------------------------------------------------------------------===//

#include "RISCVXCryptISel.h"
#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "MCTargetDesc/RISCVXCryptInfo.h"
#include "RISCVSubtarget.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/IntrinsicsXCrypt.h"

using namespace llvm;
using namespace llvm::RISCVXCrypt;

namespace {

struct IntrinsicDesc {
  Intrinsic::ID ID;
  unsigned Opcode;
  StringLiteral Extension;
  bool NeedsRV64 = false;
  bool NeedsPTLUX = false;
};

constexpr IntrinsicDesc Intrinsics[] = {
    {Intrinsic::xcrypt_rolx, RISCV::CX_ROLX, "xcryptrot"},
    {Intrinsic::xcrypt_xrol, RISCV::CX_XROL, "xcryptrot"},
    {Intrinsic::xcrypt_rolxw, RISCV::CX_ROLXW, "xcryptrot", true},
    {Intrinsic::xcrypt_xrolw, RISCV::CX_XROLW, "xcryptrot", true},
    {Intrinsic::xcrypt_sbox, RISCV::CX_SBOX, "xcryptsbox"},
    {Intrinsic::xcrypt_sboxa_b, RISCV::CX_SBOXA_B, "xcryptsbox"},
    {Intrinsic::xcrypt_sboxa_h, RISCV::CX_SBOXA_H, "xcryptsbox"},
    {Intrinsic::xcrypt_sboxa_w, RISCV::CX_SBOXA_W, "xcryptsbox"},
    {Intrinsic::xcrypt_sboxa_d, RISCV::CX_SBOXA_D, "xcryptsbox", true},
    {Intrinsic::xcrypt_sboxsync, RISCV::CX_SBOXSYNC, "xcryptsbox"},
    {Intrinsic::xcrypt_xbox, RISCV::CX_XBOX, "xcryptxbox"},
    {Intrinsic::xcrypt_mulmod, RISCV::CX_MULMOD, "xcryptmulmod"},
    {Intrinsic::xcrypt_ptlu, RISCV::CX_PTLU, "xcryptptlu"},
    {Intrinsic::xcrypt_ptlus, RISCV::CX_PTLUS, "xcryptptlu"},
    {Intrinsic::xcrypt_ptlw, RISCV::CX_PTLW, "xcryptptlu"},
    {Intrinsic::xcrypt_ptlchk, RISCV::CX_PTLCHK, "xcryptptlu"},
    {Intrinsic::xcrypt_ptltag, RISCV::CX_PTLTAG, "xcryptptlu"},
    {Intrinsic::xcrypt_ptlclr, RISCV::CX_PTLCLR, "xcryptptlu"},
    {Intrinsic::xcrypt_ptlwatch, RISCV::CX_PTLWATCH, "xcryptwatch"},
    {Intrinsic::xcrypt_ptlld, RISCV::CX_PTLLD, "xcryptwatch"},
    {Intrinsic::xcrypt_ptlpin, RISCV::CX_PTLPIN, "xcryptwatch"},
    {Intrinsic::xcrypt_ptlunpin, RISCV::CX_PTLUNPIN, "xcryptwatch"},
    {Intrinsic::xcrypt_ptlux, RISCV::CX_PTLUX, "xcryptptlux"},
    {Intrinsic::xcrypt_vptlu, RISCV::CX_VPTLU, "xcryptvptlu"},
    {Intrinsic::xcrypt_vptlux, RISCV::CX_VPTLUX, "xcryptvptlu", false, true},
};

/// An intrinsic node, seen as the instruction that it will become.
struct IntrinsicNode {
  const IntrinsicDesc *Desc;
  unsigned FirstSource, NumSources;
  SmallVector<int64_t, 4> Imms;

  std::optional<BadOperand> verifyImmediates(unsigned XLen) const {
    return verify(*getForm(Desc->Opcode), Imms, XLen);
  }
};

} // namespace

bool RISCVXCrypt::hasInstructions(const RISCVSubtarget &ST) {
  return ST.hasVendorXCryptRot() || ST.hasVendorXCryptSBox() ||
         ST.hasVendorXCryptXBox() || ST.hasVendorXCryptMulMod() ||
         ST.hasVendorXCryptPTLU();
}

StringRef RISCVXCrypt::getStandInCore(const RISCVSubtarget &ST) {
  if (ST.hasVendorXCryptVPTLU())
    return "cx-1w-128";
  return hasInstructions(ST) ? "cx-4w" : "cx-1w";
}

bool RISCVXCrypt::rewritesIdioms(const RISCVSubtarget &ST) {
  return !ST.noCryptoIdioms() &&
         (ST.forceCryptoIdioms() || ST.cryptoConstantTime() ||
          hasInstructions(ST));
}

bool RISCVXCrypt::reservesVectors(const RISCVSubtarget &ST) {
  return ST.hasVendorXCryptVPTLU() && rewritesIdioms(ST) && !ST.hasStdExtV();
}

static const IntrinsicDesc *findIntrinsic(unsigned ID) {
  const IntrinsicDesc *It =
      find_if(Intrinsics, [=](const IntrinsicDesc &D) { return D.ID == ID; });
  return It == std::end(Intrinsics) ? nullptr : It;
}

static SmallVector<int64_t, 4> getImmediates(const SDNode *N) {
  SmallVector<int64_t, 4> Imms;
  for (SDValue Op : N->op_values())
    if (Op.getOpcode() == ISD::TargetConstant)
      Imms.push_back(cast<ConstantSDNode>(Op)->getSExtValue());
  return Imms;
}

static SmallVector<int64_t, 4> getImmediates(const MachineInstr &MI) {
  SmallVector<int64_t, 4> Imms;
  for (const MachineOperand &Op : MI.explicit_uses())
    if (Op.isImm())
      Imms.push_back(Op.getImm());
  return Imms;
}

static std::optional<IntrinsicNode> matchIntrinsic(const SDNode *N) {
  unsigned Opcode = N->getOpcode();
  if (Opcode != ISD::INTRINSIC_WO_CHAIN && Opcode != ISD::INTRINSIC_W_CHAIN &&
      Opcode != ISD::INTRINSIC_VOID)
    return std::nullopt;
  unsigned First = Opcode == ISD::INTRINSIC_WO_CHAIN ? 1 : 2;
  const IntrinsicDesc *Desc =
      findIntrinsic(N->getConstantOperandVal(First - 1));
  if (!Desc)
    return std::nullopt;
  unsigned NumImms = getNumImmediates(*getForm(Desc->Opcode));
  IntrinsicNode Node{Desc, First, N->getNumOperands() - First - NumImms, {}};
  for (SDValue Op : N->ops().take_back(NumImms))
    Node.Imms.push_back(cast<ConstantSDNode>(Op)->getSExtValue());
  return Node;
}

static constexpr StringLiteral PinnedAttribute = "xcrypt-pinned-lookups";

bool RISCVXCrypt::pinLookupsNearAssembly(Function &F) {
  auto MayWriteTables = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const auto *Asm =
        Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    return Asm && Asm->hasSideEffects() && !Asm->getAsmString().empty();
  };
  if (none_of(instructions(F), MayWriteTables))
    return false;
  F.addFnAttr(PinnedAttribute);
  return true;
}

bool RISCVXCrypt::getMemIntrinsicInfo(TargetLowering::IntrinsicInfo &Info,
                                      const CallBase &Call,
                                      unsigned IntrinsicID) {
  const IntrinsicDesc *Desc = findIntrinsic(IntrinsicID);
  if (!Desc || Call.doesNotAccessMemory() || !Call.onlyReadsMemory() ||
      Call.getFunction()->hasFnAttribute(PinnedAttribute))
    return false;

  Info.opc = ISD::INTRINSIC_W_CHAIN;
  Info.memVT = MVT::getVT(Call.getType());
  Info.size = MemoryLocation::UnknownSize;
  Info.align = Align(1);
  Info.flags = MachineMemOperand::MOLoad;
  if (getForm(Desc->Opcode) == Form::SBox)
    Info.ptrVal = Call.getArgOperand(0);
  else
    Info.fallbackAddressSpace = 0;
  return true;
}

/// Why the intrinsic cannot be selected, or nothing if it can.
static std::optional<std::string> diagnose(const SDNode *N,
                                           const IntrinsicNode &Node,
                                           const SelectionDAG &DAG,
                                           unsigned XLen) {
  const IntrinsicDesc &Desc = *Node.Desc;
  if (!DAG.getSubtarget().checkFeatures(("+" + Desc.Extension).str()))
    return ("requires the " + Desc.Extension + " extension").str();
  if (Desc.NeedsPTLUX &&
      !DAG.getSubtarget<RISCVSubtarget>().hasVendorXCryptPTLUX())
    return "requires the xcryptptlux extension";
  if (Desc.NeedsRV64 && XLen != 64)
    return "requires RV64";
  for (SDValue Op : N->ops().slice(Node.FirstSource, Node.NumSources))
    if (Op.getValueType() != MVT::getIntegerVT(XLen) &&
        !Op.getValueType().isScalableVector())
      return ("operands must have type i" + Twine(XLen)).str();
  if (std::optional<BadOperand> Bad = Node.verifyImmediates(XLen))
    return Bad->Message;
  return std::nullopt;
}

/// cx.vptlu works under any vtype, so a round around it needs no vsetvli if its
/// shuffles keep their elements' width. The generic lowering would widen them,
/// or make two slides of one.
static SDValue gatherEntries(ShuffleVectorSDNode &Shuffle, SelectionDAG &DAG) {
  const auto &ST = DAG.getSubtarget<RISCVSubtarget>();
  const RISCVTargetLowering &TLI = *ST.getTargetLowering();
  SDValue From = Shuffle.getOperand(0);
  EVT VT = From.getValueType();
  // The generic combiner has widened it already, if it could.
  if (SDNode *User = Shuffle.hasOneUse() ? *Shuffle.user_begin() : nullptr;
      User && User->getOpcode() == ISD::BITCAST &&
      User->getValueType(0).getScalarSizeInBits() < VT.getScalarSizeInBits())
    VT = User->getValueType(0);
  std::optional<IntrinsicNode> Node = matchIntrinsic(
      peekThroughExtractSubvectors(peekThroughBitcasts(From)).getNode());
  if (!Node || Node->Desc->Opcode != RISCV::CX_VPTLU ||
      !Shuffle.getOperand(1).isUndef() || Shuffle.isSplat() ||
      !TLI.isTypeLegal(VT) || !VT.isInteger() || VT.getScalarSizeInBits() < 8)
    return SDValue();

  SDLoc DL(&Shuffle);
  SmallVector<int, 16> Mask;
  narrowShuffleMaskElts(VT.getVectorNumElements() / Shuffle.getMask().size(),
                        Shuffle.getMask(), Mask);
  SmallVector<SDValue, 16> Picks;
  for (int Pick : Mask)
    Picks.push_back(DAG.getConstant(std::max(Pick, 0), DL, VT.getScalarType()));
  MVT Register = TLI.getContainerForFixedLengthVector(VT.getSimpleVT());
  SDValue Undef = DAG.getUNDEF(Register);
  SDValue Gathered = DAG.getNode(
      ISD::INTRINSIC_WO_CHAIN, DL, Register,
      {DAG.getTargetConstant(Intrinsic::riscv_vrgather_vv, DL, ST.getXLenVT()),
       Undef, DAG.getInsertSubvector(DL, Undef, DAG.getBitcast(VT, From), 0),
       DAG.getInsertSubvector(DL, Undef, DAG.getBuildVector(VT, DL, Picks), 0),
       DAG.getConstant(Picks.size(), DL, ST.getXLenVT())});
  return DAG.getBitcast(From.getValueType(),
                        DAG.getExtractSubvector(DL, VT, Gathered, 0));
}

SDValue RISCVXCrypt::combineIntrinsic(SDNode *N,
                                      TargetLowering::DAGCombinerInfo &DCI) {
  if (auto *Shuffle = dyn_cast<ShuffleVectorSDNode>(N))
    return DCI.isBeforeLegalize() ? gatherEntries(*Shuffle, DCI.DAG)
                                  : SDValue();
  std::optional<IntrinsicNode> Node = matchIntrinsic(N);
  if (!Node)
    return SDValue();
  SelectionDAG &DAG = DCI.DAG;
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  unsigned XLen = DAG.getDataLayout().getPointerSizeInBits();

  if (DCI.isBeforeLegalize()) {
    if (std::optional<std::string> Why = diagnose(N, *Node, DAG, XLen)) {
      DAG.getContext()->diagnose(DiagnosticInfoUnsupported(
          DAG.getMachineFunction().getFunction(),
          Intrinsic::getBaseName(Node->Desc->ID) + ": " + *Why,
          N->getDebugLoc()));
      SmallVector<SDValue, 2> Results;
      for (EVT VT : N->values())
        Results.push_back(VT == MVT::Other ? N->getOperand(0)
                                           : DAG.getUNDEF(VT));
      return DCI.CombineTo(N, Results);
    }
  }

  for (unsigned Source = 0; Source != Node->NumSources; ++Source) {
    APInt Used(XLen, getUsedBits(Node->Desc->Opcode, Source, Node->Imms, XLen),
               /*isSigned=*/false, /*implicitTrunc=*/true);
    if (Used.isAllOnes() || Used.isZero())
      continue;
    unsigned OpNo = Node->FirstSource + Source;
    SDValue Op = N->getOperand(OpNo);
    if (TLI.SimplifyDemandedBits(Op, Used, DCI)) {
      if (N->getOpcode() != ISD::DELETED_NODE)
        DCI.AddToWorklist(N);
      return SDValue(N, 0);
    }

    // Several lookups usually share one extended word.
    SDValue Simpler = TLI.SimplifyMultipleUseDemandedBits(Op, Used, DAG);
    if (!Simpler && ISD::isExtOpcode(Op.getOpcode()) &&
        Op.getOpcode() != ISD::ANY_EXTEND &&
        Used.isIntN(Op.getOperand(0).getScalarValueSizeInBits()))
      Simpler = DAG.getNode(ISD::ANY_EXTEND, SDLoc(Op), Op.getValueType(),
                            Op.getOperand(0));
    if (!Simpler || Simpler == Op)
      continue;
    SmallVector<SDValue, 8> Ops(N->op_values());
    Ops[OpNo] = Simpler;
    DCI.AddToWorklist(Op.getNode());
    SDNode *Updated = DAG.UpdateNodeOperands(N, Ops);
    DCI.AddToWorklist(Updated);
    return SDValue(Updated, 0);
  }
  return SDValue();
}

bool RISCVXCrypt::isOnlyUsedByIntrinsics(const Instruction &I) {
  return !I.use_empty() && all_of(I.users(), [](const User *U) {
    const auto *Call = dyn_cast<CallInst>(U);
    return Call && findIntrinsic(Call->getIntrinsicID());
  });
}

static ResultWidth getWidth(SDValue Op) {
  unsigned XLen = Op.getScalarValueSizeInBits();
  std::optional<IntrinsicNode> Node = matchIntrinsic(Op.getNode());
  if (!Node || XLen < 32 || Node->verifyImmediates(XLen))
    return {XLen};
  return getResultWidth(Node->Desc->Opcode, Node->Imms, XLen);
}

unsigned RISCVXCrypt::getNumLeadingZeros(SDValue Op) {
  ResultWidth Width = getWidth(Op);
  return Width.IsSigned ? 0 : Op.getScalarValueSizeInBits() - Width.Bits;
}

unsigned RISCVXCrypt::getNumSignBits(SDValue Op) {
  ResultWidth Width = getWidth(Op);
  return std::max<unsigned>(1, Op.getScalarValueSizeInBits() - Width.Bits +
                                   Width.IsSigned);
}

bool RISCVXCrypt::usesOnlyLowBits(const SDNode *User, unsigned OpNo,
                                  unsigned Bits) {
  unsigned Opcode = User->getMachineOpcode();
  return getForm(Opcode) && OpNo < 2 &&
         !User->getOperand(0).getValueType().isVector() &&
         isUIntN(Bits, getUsedBits(Opcode, OpNo, getImmediates(User),
                                   User->getOperand(0).getValueSizeInBits()));
}

bool RISCVXCrypt::usesOnlyLowBits(const MachineOperand &Use, unsigned Bits) {
  const MachineInstr &MI = *Use.getParent();
  // Once a rotate is fused, only a shift of its source may be left to serve as
  // a count; that must not keep a mulw from being one.
  if (is_contained({RISCV::ROLW, RISCV::RORW, RISCV::SLLW, RISCV::SRLW},
                   MI.getOpcode()))
    return Use.getOperandNo() == 2 && Bits >= 5 &&
           MI.getMF()->getSubtarget<RISCVSubtarget>().hasVendorXCryptRot();
  if (!getForm(MI.getOpcode()))
    return false;
  unsigned Source = Use.getOperandNo() - MI.getNumExplicitDefs();
  return isUIntN(Bits,
                 getUsedBits(MI.getOpcode(), Source, getImmediates(MI), 64));
}

bool RISCVXCrypt::isXoredIntoResult(const MachineOperand &Use) {
  unsigned Opcode = Use.getParent()->getOpcode();
  return (Opcode == RISCV::CX_ROLX || Opcode == RISCV::CX_PTLUX) &&
         Use.getOperandNo() == 2;
}

bool RISCVXCrypt::isSignExtendingW(const MachineInstr &MI) {
  if (!getForm(MI.getOpcode()))
    return false;
  ResultWidth Width = getResultWidth(MI.getOpcode(), getImmediates(MI), 64);
  return Width.Bits < 32 + Width.IsSigned;
}
