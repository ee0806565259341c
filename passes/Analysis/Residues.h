//===- Residues.h - Addresses modulo a word ---------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the pointer whose alignment decides that of an address, through
// offsets, scaled indices, phis and selects.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_RESIDUES_H
#define XCRYPT_ANALYSIS_RESIDUES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class DataLayout;
class Instruction;
class Value;
} // namespace llvm

namespace llvm::xcrypt {

/// An address that is Root + Offset, modulo Period. The root is a value that
/// the address is computed from, or the address itself.
struct Residue {
  Value *Root;
  int64_t Offset;
  Align Period;
};

class Residues {
public:
  /// No period is longer than \p Longest.
  Residues(const DataLayout &DL, Align Longest) : DL(DL), Longest(Longest) {}

  Residue get(Value *Pointer);

private:
  Residue find(Value *Pointer);
  Residue merge(Instruction &Choice);

  const DataLayout &DL;
  Align Longest;
  DenseMap<Value *, Residue> Known;
  /// The phis that are being followed, each a root for now.
  SmallPtrSet<Value *, 8> Open;
  unsigned Budget = 0;
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_RESIDUES_H
