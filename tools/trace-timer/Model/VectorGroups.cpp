//===- VectorGroups.cpp - Vector register groups --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model/VectorGroups.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

using namespace llvm;
using namespace xcrypt;

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

/// The bits in each element of an operand, or 0 if it is one register whatever
/// vtype is. This covers the instructions that the cores model.
static unsigned getElementBits(StringRef Name, unsigned Operand, unsigned SEW) {
  if (startsWithAny(Name, {"VL1R", "VS1R", "VMV1R", "VMV_X_S", "VMV_S_X"}))
    return 0;
  // One round key serves every block of the group.
  if (Operand == 2 && Name.starts_with("VAES") && Name.ends_with("_VS"))
    return 0;
  if (Operand == 2 && Name.starts_with("VRGATHEREI16"))
    return 16;
  if (Operand == 0 && Name.starts_with("VMS"))
    return 1;
  if (Operand == 1 && Name.starts_with("VNSR"))
    return 2 * SEW;
  unsigned Number;
  if (Operand == 1 && !Name.split("EXT_VF").second.getAsInteger(10, Number))
    return SEW / Number;
  if ((Name.consume_front("VLE") || Name.consume_front("VSE")) &&
      !Name.consumeInteger(10, Number))
    return Number;
  return SEW;
}

VectorGroups::VectorGroups(const MCInst &Inst, unsigned VType,
                           const MCInstrInfo &MII)
    : Inst(Inst), Sizes(Inst.getNumOperands()) {
  StringRef Name = MII.getName(Inst.getOpcode());
  IsElementwise = !startsWithAny(Name, {"VSLIDE", "VRGATHER", "VRED"});
  unsigned SEW = RISCVVType::getSEW(VType);
  unsigned Elements = VectorBits / RISCVVType::getSEWLMULRatio(
                                       SEW, RISCVVType::getVLMUL(VType));
  for (auto [I, Operand] : enumerate(MII.get(Inst.getOpcode()).operands())) {
    if (Operand.RegClass != RISCV::VRRegClassID)
      continue;
    Sizes[I] =
        std::max(1U, Elements * getElementBits(Name, I, SEW) / VectorBits);
    NumParts = std::max(NumParts, Sizes[I]);
  }
}

MCInst VectorGroups::getPart(unsigned Part) const {
  MCInst Result = Inst;
  for (auto [Operand, Size] : zip(Result, Sizes))
    if (Size)
      Operand.setReg(Operand.getReg() + Part * Size / NumParts);
  return Result;
}

Footprint VectorGroups::getPart(Footprint Whole, unsigned Part) {
  // The elements are accessed in order, and cache lines are listed after them.
  for (auto *Ranges : {&Whole.Reads, &Whole.Writes}) {
    uint64_t Start = Ranges->empty() ? 0 : Ranges->front().Begin;
    erase_if(*Ranges, [&](const Range &R) {
      return R.In == Space::Memory &&
             (R.Begin - Start) / (VectorBits / 8) != Part;
    });
  }
  return Whole;
}
