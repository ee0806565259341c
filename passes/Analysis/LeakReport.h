//===- LeakReport.h - Warnings of constant-time mode ------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Collects the leaks that the check of one function's machine code finds, and
// words them: one warning for each source of data, and one remark for all the
// sources that are assumed to be public.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_LEAKREPORT_H
#define XCRYPT_ANALYSIS_LEAKREPORT_H

#include "XCrypt/Analysis/DataSources.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugLoc.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace llvm::xcrypt {

/// Something that can be observed, such as "a branch".
struct Leak {
  std::string What;
  DebugLoc Where;
  /// Why it was not cured, if that is worth saying.
  StringRef Reason = {};
};

class LeakReport {
public:
  explicit LeakReport(Function &F) : F(F), Sources(F) {}

  /// \p L depends on \p Source, an argument or an instruction.
  void add(const Leak &L, const Value &Source);
  /// \p L depends on something that the IR does not have.
  void add(const Leak &L, const Twine &Source, const DebugLoc &Origin);
  void addUnchecked(const Twine &What, const DebugLoc &Where);
  /// Another function would take these for public.
  void addEscapingPointers();

  bool hasWarnings() const { return !Warned.empty(); }
  const DataSources &getSources() const { return Sources; }

  void reportAssumptions() const;

private:
  void warn(StringRef Key, const Twine &Message, const DebugLoc &Where);
  DiagnosticLocation locate(const DebugLoc &Where) const;

  Function &F;
  DataSources Sources;
  StringSet<> Warned, IsAssumed;
  SmallVector<StringRef> Assumed;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_LEAKREPORT_H
