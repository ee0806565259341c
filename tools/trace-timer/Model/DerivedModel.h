//===- DerivedModel.h - A model with other parameters -----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The scheduling model that MCA runs: one of LLVM's with a core's parameters.
//
// It has one scheduling class for each timing that has been asked for, so one
// instruction can have several: a load that hits, and one that misses.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H
#define XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H

#include "Model/BaseModel.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/InstrBuilder.h"

#include <deque>

namespace xcrypt {

class DerivedModel {
public:
  /// \p Spec, which has all of its parameters, must outlive this.
  DerivedModel(const Decoder &MC, std::unique_ptr<BaseModel> Base,
               const CoreSpec &Spec);
  DerivedModel(const DerivedModel &) = delete;

  const llvm::MCSubtargetInfo &getSubtarget() const { return STI; }

  bool hasBypasses() const { return !Base->getBypasses().empty(); }

  llvm::Expected<InstTiming> getTiming(const llvm::MCInst &Inst) const;
  llvm::Expected<std::unique_ptr<llvm::mca::Instruction>>
  build(const llvm::MCInst &Inst, const InstTiming &Timing);
  /// How many of \p Unit there are, or 0 if there is no limit.
  unsigned getCount(llvm::StringRef Unit) const;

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

  /// The tables cannot move. Some fifty timings, and a dozen delays for those
  /// that read memory, come nowhere near this.
  static constexpr unsigned MaxClasses = 1024, MaxUses = 4 * MaxClasses;

  llvm::MCSchedModel createModel();
  unsigned getClass(const InstTiming &Timing);

  const Decoder &MC;
  std::unique_ptr<BaseModel> Base;
  const CoreSpec &Spec;

  /// Only the units that have a limit. The first entry is not a unit.
  std::vector<llvm::MCProcResourceDesc> Units;
  llvm::StringMap<uint16_t> UnitIDs;
  /// For each of those that is a choice.
  std::deque<std::vector<unsigned>> Members;
  std::array<llvm::MCSchedClassDesc, MaxClasses> Classes = {};
  std::array<llvm::MCWriteLatencyEntry, MaxClasses> Latencies = {};
  std::array<llvm::MCWriteProcResEntry, MaxUses> Uses = {};
  unsigned NumUses = 0;
  std::map<std::tuple<decltype(InstTiming::Uses), unsigned, bool, unsigned,
                      unsigned, unsigned>,
           unsigned>
      ClassIDs;

  llvm::MCSchedModel Model;
  llvm::SubtargetSubTypeKV Processor;
  llvm::MCSubtargetInfo STI;
  ClassChooser Chooser;
  /// Not the target's, which would take every jal for a call.
  llvm::MCInstrAnalysis Calls;
  llvm::mca::InstrBuilder Builder;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_MODEL_DERIVEDMODEL_H
