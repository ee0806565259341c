//===- RISCVConstantTimeSources.h - Machine code's sources of data -*- C++
//-*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Machine code has no types, and so cannot tell a pointer from a secret. This
// finds the argument, load or call in the IR that a machine value stands for.
// Where it cannot, the value counts as data.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMESOURCES_H
#define LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMESOURCES_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {

class RISCVDataSources {
public:
  /// A value may stand for several, as when two tails were merged. A null
  /// member is data that the IR does not have; no member means that it is
  /// public.
  using Origins = SmallVector<const Value *, 2>;

  explicit RISCVDataSources(const MachineFunction &MF);

  Origins ofEntry(MCRegUnit Unit) const;
  Origins ofLoad(const MachineInstr &Load) const;
  Origins ofCall(const MachineInstr &Call) const;

private:
  void locateArguments();
  void addOrigins(const MachineMemOperand &Load, Origins &Found) const;

  const MachineFunction &MF;
  DenseMap<MCRegUnit, const Argument *> InRegister;
  DenseMap<int64_t, const Argument *> OnStack;
  DenseMap<const Value *, SmallVector<const LoadInst *, 1>> LoadsByAddress;
  /// By the callee, which is null for a call through a pointer, and the place.
  DenseMap<std::pair<const Value *, const DILocation *>,
           SmallVector<const CallBase *, 1>>
      Calls;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_RISCV_RISCVCONSTANTTIMESOURCES_H
