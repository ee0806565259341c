//===- Round.h - What a round computes --------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round takes a state of up to 16 bytes to another:
//
//   next = T1[x1] ^ ... ^ Tn[xn] ^ (an affine map of keys and carried words)
//
// A state's bytes are the indices of its lookups, wherever the code happens to
// cut its loop, or else they are outputs. There is one term for each index, so
// code by bytes, by words, or with one rotated table gives the same round, up
// to the order of the bytes. Each way through phis and selects from one state
// to another is a round of its own: a loop's exit is a second round on the same
// indices.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_ROUND_H
#define XCRYPT_ANALYSIS_ROUND_H

#include "XCrypt/Analysis/Cone.h"

namespace llvm::xcrypt {

/// A function from bytes to bytes.
using ByteTable = std::array<uint8_t, 256>;

/// The low bytes of \p Table, less that of its entry 0.
ByteTable toByteTable(const Entries &Table);

struct Round {
  static constexpr unsigned MaxBytes = 16;

  /// Table[byte]. Its entry 0 is zero, so that constants have one place.
  struct Term {
    unsigned Byte;
    const ByteTable *Table;
  };
  struct Equation {
    unsigned Byte;
    SmallVector<Term, 4> Terms;
    /// What else is xored in: after the last choice, and before each.
    SmallVector<XorSum, 2> Rest;
    uint8_t Constant;
  };

  /// The numbers of two states, which are the same for a loop of one round.
  unsigned From, To;
  SmallVector<Equation, 0> Equations = {};
};

/// The rounds of a cone whose carried values are outside or apart.
class Rounds {
public:
  /// An index, or else output bytes that differ only in what is outside.
  struct Byte {
    std::optional<unsigned> Index;
    SmallVector<Cone::Byte, 1> Outputs = {};
    unsigned State = 0;
  };
  /// Its bytes. Outputs are in the order of their runs.
  using State = SmallVector<unsigned, Round::MaxBytes>;

  Rounds(const Cone &C, XorSums &Sums);

  ArrayRef<Round> rounds() const { return All; }
  ArrayRef<State> states() const { return States; }
  ArrayRef<Byte> bytes() const { return Bytes; }

  void print(raw_ostream &OS) const;

private:
  /// An equation, before the states are known.
  struct Found {
    Round::Equation Equation;
    unsigned Path;
  };

  std::optional<XorSum> expand(const XorSum &Sum) const;
  void findEquations(Round::Equation Partial, const XorSum &Sum, unsigned Path,
                     unsigned &Budget);
  void findStates();
  unsigned getDepth(const Found &F) const;

  const Cone &C;
  XorSums &Sums;
  std::vector<Byte> Bytes;
  DenseMap<unsigned, unsigned> ByteOfIndex;
  std::vector<Found> Equations;
  /// A path is an earlier one, a chooser and the way that it picks.
  DenseMap<std::tuple<unsigned, Value *, unsigned>, unsigned> Paths;
  std::set<ByteTable> Tables;
  std::vector<State> States;
  std::vector<Round> All;
};

class RoundPrinterPass : public PassInfoMixin<RoundPrinterPass> {
  raw_ostream &OS;
  Cone::Carried Where;

public:
  RoundPrinterPass(raw_ostream &OS, Cone::Carried Where)
      : OS(OS), Where(Where) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_ROUND_H
