//===- VectorGroups.h - Vector register groups ------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The datapath is one register wide, so a vector instruction issues as one part
// for each register of its largest operand. That depends on vtype and on the
// operand's own element width. Under e8, m1:
//
//   vle32.v v4, (a0)       is 4 loads, into v4, v5, v6 and v7
//   vnsrl.wi v1, v4, 3     is 2 shifts, of v4 and of v5, both into v1
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_TIMER_MODEL_VECTORGROUPS_H
#define XCRYPT_TRACE_TIMER_MODEL_VECTORGROUPS_H

#include "Decoder.h"

namespace xcrypt {

/// The width of the datapath, and of a register.
constexpr unsigned VectorBits = 128;

class VectorGroups {
public:
  VectorGroups(const llvm::MCInst &Inst, unsigned VType,
               const llvm::MCInstrInfo &MII);

  unsigned getNumParts() const { return NumParts; }
  /// Whether each part needs only its own share of the sources, unlike that of
  /// a slide, a gather or a reduction.
  bool hasIndependentParts() const { return NumParts == 1 || IsElementwise; }

  /// The instruction on the registers of one part.
  llvm::MCInst getPart(unsigned Part) const;
  /// What one part of a unit-stride access touches.
  static Footprint getPart(Footprint Whole, unsigned Part);

private:
  const llvm::MCInst &Inst;
  /// By operand: how many registers it has, or 0 if it is no vector operand.
  llvm::SmallVector<unsigned, 4> Sizes;
  unsigned NumParts = 1;
  bool IsElementwise;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_MODEL_VECTORGROUPS_H
