//===- ConstantTimeDiagnostic.h - A leak or an assumption -------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the RISC-V code generator reports of a function in constant-time mode:
// a leak as a warning, and what it assumed to be public as a remark.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CODEGEN_CONSTANTTIMEDIAGNOSTIC_H
#define LLVM_CODEGEN_CONSTANTTIMEDIAGNOSTIC_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Function.h"

namespace llvm {

class DiagnosticInfoConstantTime : public DiagnosticInfoWithLocationBase {
public:
  /// Plugins are given the kinds above this one.
  static constexpr DiagnosticKind Kind = DK_FirstPluginKind;

  /// A linker knows nothing of the front end's options, so these function
  /// attributes carry them. The level of a leak is "error" or "ignored".
  static constexpr char LevelAttribute[] = "crypto-constant-time-level";
  static constexpr char NoRemarkAttribute[] = "no-assumed-public-remark";

  DiagnosticInfoConstantTime(DiagnosticSeverity Severity, const Function &F,
                             const DiagnosticLocation &Where,
                             std::string Message)
      : DiagnosticInfoWithLocationBase(Kind, Severity, F, Where),
        Message(std::move(Message)) {}

  StringRef getMessage() const { return Message; }

  void print(DiagnosticPrinter &DP) const override {
    DP << getLocationStr() << ": in function " << getFunction().getName()
       << ": " << Message;
  }

  static bool classof(const DiagnosticInfo *DI) {
    return DI->getKind() == Kind;
  }

private:
  std::string Message;
};

} // namespace llvm

#endif // LLVM_CODEGEN_CONSTANTTIMEDIAGNOSTIC_H
