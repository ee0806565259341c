//===- RISCVTunedSubtarget.h - A derived scheduling model -------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A subtarget whose scheduling model is that of its processor, with the XCrypt
// instructions added if it lacks them, and with the parameters of -mtune. If
// there is nothing to change, it keeps the processor's own.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVTUNEDSUBTARGET_H
#define LLVM_LIB_TARGET_RISCV_RISCVTUNEDSUBTARGET_H

#include "RISCVSubtarget.h"
#include <vector>

namespace llvm {

namespace RISCV {
class Tuning;
} // namespace RISCV

class RISCVTunedSubtarget final : public RISCVSubtarget {
public:
  RISCVTunedSubtarget(const Triple &TT, StringRef CPU, StringRef Tune,
                      StringRef FS, StringRef ABIName,
                      unsigned RVVVectorBitsMin, unsigned RVVVectorBitsMax,
                      const TargetMachine &TM);

  void overrideSchedPolicy(MachineSchedPolicy &Policy,
                           const SchedRegion &Region) const override;

private:
  /// What is left out stays as it is.
  struct Change {
    std::optional<unsigned> Latency, Busy, Stall;
  };

  void copyModel();
  void addXCrypt();
  void applyWidths(const RISCV::Tuning &Tune);
  void applyTimings(const RISCV::Tuning &Tune);
  void apply(MCSchedClassDesc &Class, const Change &To);
  MCSchedClassDesc &getClass(unsigned Opcode, bool Aliased = true,
                             unsigned ID = 0);
  unsigned getLatency(const MCSchedClassDesc &Class) const;

  MCSchedModel Model;
  std::vector<MCProcResourceDesc> Units;
  std::vector<MCSchedClassDesc> Classes;
  std::vector<MCWriteProcResEntry> Uses;
  std::vector<MCWriteLatencyEntry> Latencies;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVTUNEDSUBTARGET_H
