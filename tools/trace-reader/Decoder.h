//===- Decoder.h - Decodes traced instructions ------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The MC layer for one program's ISA, and the instructions decoded with it.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_READER_DECODER_H
#define XCRYPT_TRACE_READER_DECODER_H

#include "Footprint.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

namespace xcrypt {

struct DecodedInst {
  /// A compressed instruction is held in its full form.
  llvm::MCInst Inst;
  /// Counts from 0 in order of first appearance, to index side tables.
  unsigned Number;
};

/// An execution, with what its encoding means.
struct Executed {
  uint64_t PC;
  unsigned Size;
  /// Lives as long as the decoder.
  const DecodedInst *Decoded;
  Effects Done;
  VectorState Vector;
  /// See AddressHistory.
  uint64_t TaggedPC;
};

class Decoder {
public:
  /// \p Arch has the program's extensions, as in "i_m_zcmp". They decide what
  /// an encoding means where extensions overlap.
  explicit Decoder(unsigned XLen, llvm::StringRef Arch = "");

  /// Fails on an unknown encoding.
  llvm::Expected<Executed> decode(const Execution &Exec);
  /// Returns null for an unknown encoding.
  const DecodedInst *disassemble(uint32_t Encoding);
  std::string print(const llvm::MCInst &Inst) const;

  std::unique_ptr<llvm::MCSubtargetInfo>
  createSubtarget(llvm::StringRef Processor, llvm::StringRef Features) const;
  llvm::ArrayRef<llvm::SubtargetSubTypeKV> getProcessors() const {
    return STI->getAllProcessorDescriptions();
  }
  unsigned getXLen() const { return TT.isArch64Bit() ? 64 : 32; }
  const llvm::MCInstrInfo &getInstrInfo() const { return *MII; }
  const llvm::MCRegisterInfo &getRegisterInfo() const { return *MRI; }

private:
  llvm::Triple TT;
  const llvm::Target &TheTarget;
  std::unique_ptr<llvm::MCRegisterInfo> MRI;
  std::unique_ptr<llvm::MCInstrInfo> MII;
  std::unique_ptr<llvm::MCAsmInfo> MAI;
  /// For every extension that overlaps no other, and for the program's own.
  std::unique_ptr<llvm::MCSubtargetInfo> STI, DeclaredSTI;
  llvm::MCContext Context;
  std::unique_ptr<llvm::MCDisassembler> Disassembler, DeclaredDisassembler;
  /// The keys are wide so that no encoding is one of DenseMap's own.
  llvm::DenseMap<uint64_t, std::unique_ptr<DecodedInst>> Decoded;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_READER_DECODER_H
