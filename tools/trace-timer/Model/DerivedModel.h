//===- DerivedModel.h - A model with other parameters -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The scheduling model that MCA runs: a built-in one with a core's parameters.
//
// It has one scheduling class for each timing that has been asked for, so one
// instruction can have several: a load that hits, and one that misses.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H
#define XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H

#include "Model/BuiltinModel.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/InstrBuilder.h"

namespace xcrypt {

class DerivedModel {
public:
  /// \p Spec, which has all of its parameters, must outlive this.
  DerivedModel(const Decoder &MC, BuiltinModel Base, const CoreSpec &Spec);
  DerivedModel(const DerivedModel &) = delete;

  const llvm::MCSubtargetInfo &getSubtarget() const { return STI; }

  /// \p Inst, with a result that comes \p Delay cycles later than usual.
  llvm::Expected<std::unique_ptr<llvm::mca::Instruction>>
  build(const llvm::MCInst &Inst, unsigned Delay = 0);

private:
  /// Tells MCA's builder which class to use.
  struct ClassChooser final : llvm::mca::InstrumentManager {
    using InstrumentManager::InstrumentManager;
    unsigned getSchedClassID(
        const llvm::MCInstrInfo &, const llvm::MCInst &,
        const llvm::SmallVector<llvm::mca::Instrument *> &) const override {
      return Chosen;
    }
    unsigned Chosen = 0;
  };

  /// The tables cannot move. Some twenty timings, each with one of six delays,
  /// come nowhere near this.
  static constexpr unsigned MaxClasses = 1024;

  llvm::MCSchedModel createModel();
  unsigned getClass(const InstTiming &Timing);

  const Decoder &MC;
  BuiltinModel Base;
  const CoreSpec &Spec;

  /// Only the units that have a limit. The first entry is not a unit.
  std::vector<llvm::MCProcResourceDesc> Units;
  llvm::StringMap<uint16_t> UnitIDs;
  std::array<llvm::MCSchedClassDesc, MaxClasses> Classes = {};
  std::array<llvm::MCWriteLatencyEntry, MaxClasses> Latencies = {};
  std::array<llvm::MCWriteProcResEntry, 2 * MaxClasses> Uses = {};
  std::map<std::tuple<llvm::StringRef, unsigned, unsigned>, unsigned> ClassIDs;

  llvm::MCSchedModel Model;
  llvm::SubtargetSubTypeKV Processor;
  llvm::MCSubtargetInfo STI;
  ClassChooser Chooser;
  llvm::mca::InstrBuilder Builder;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H
