//===- BuiltinModel.h - The built-in cores ----------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lists and reads the scheduling models that the loaded LLVM has.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_MODEL_BUILTINMODEL_H
#define XCRYPT_TRACE_TIMER_MODEL_BUILTINMODEL_H

#include "Decoder.h"
#include "Model/CoreSpec.h"

#include <optional>

namespace xcrypt {

/// From narrow to wide. The names are the same for both register widths.
std::vector<llvm::StringRef> getCoreNames(const Decoder &MC);

/// Out of order, a model's issue width limits only dispatch. This limits issue.
constexpr llvm::StringLiteral IssueUnit = "Issue";

/// An instruction holds one unit for Busy cycles, and an issue slot for one.
struct InstTiming {
  /// Such as "ALU" or "SBox2"; empty if there is no limit.
  llvm::StringRef Unit;
  unsigned Latency = 0;
  unsigned Busy = 1;
};

/// Reads a built-in core's scheduling model in the terms of a core file.
class BuiltinModel {
public:
  static llvm::Expected<BuiltinModel> create(const Decoder &MC,
                                             llvm::StringRef Name);

  Parameters getParameters() const;
  /// The units that the model can name, limited or not.
  std::vector<llvm::StringRef> getUnits() const;
  /// The parameter that says how many there are of \p Unit.
  static std::string getUnitKey(llvm::StringRef Unit);

  /// The timing of \p Inst once the core has the parameters of \p Spec, or
  /// nothing if it does not model the instruction.
  std::optional<InstTiming> getTiming(const llvm::MCInst &Inst,
                                      const CoreSpec &Spec) const;

private:
  using Subtarget = std::unique_ptr<llvm::MCSubtargetInfo>;

  BuiltinModel(const Decoder &MC, llvm::StringRef Name, Subtarget Own);
  std::optional<InstTiming> read(const Subtarget &STI,
                                 const llvm::MCInst &Inst) const;
  llvm::StringRef getKind(const Subtarget &STI, const llvm::MCInst &Inst,
                          const InstTiming &Timing) const;

  const Decoder &MC;
  /// The core, and the one that tells kinds of instruction apart.
  Subtarget Own, Reference;
  /// Their RV64 twins, which have an instruction of every kind.
  Subtarget Own64, Reference64;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_MODEL_BUILTINMODEL_H
