//===- WordMaps.h - Functions of the bytes of one word ----------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A word map is a value that is computed from one other word alone, as the xor
// of a function of each of its bytes:
//
//   v = T0[w.0] ^ T1[w.1] ^ ...
//
// Every linear map is one, such as a step of a CRC or a product by a constant
// in GF(2^8). So is a layer of S-boxes of up to eight bits, with any linear map
// after it.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_WORDMAPS_H
#define XCRYPT_ANALYSIS_WORDMAPS_H

#include "XCrypt/Analysis/Machine.h"
#include "XCrypt/Analysis/XorSums.h"

namespace llvm::xcrypt {

/// For each value, the nearest other through which all of its inputs pass, if
/// the steps between look like those of a word map.
class Funnels {
public:
  explicit Funnels(Function &F);

  /// \p V's funnel, that one's, and so on.
  SmallVector<Value *, 8> getChain(Value *V) const;
  /// The values, in order, that are far enough from the end of their chains.
  ArrayRef<Instruction *> getCandidates() const { return Candidates; }

private:
  struct Node {
    Value *Funnel = nullptr;
    /// The number of funnels behind it, and of instructions at least.
    unsigned Depth = 0, Length = 0;
  };
  Value *findCommon(Value *A, Value *B) const;

  DenseMap<const Value *, Node> Nodes;
  SmallVector<Instruction *, 0> Candidates;
};

struct WordMap {
  Instruction *Result;
  Value *Word;
  /// For each byte of the word. Entry 0 is zero in all but the first.
  std::vector<Entries> Tables;
  bool IsLinear = true;
  /// Each bit of the result is at most one bit of the word.
  bool IsWiring = true;
};

std::optional<WordMap> describeWordMap(Instruction &Result, Value &Word,
                                       XorSums &Sums);

} // namespace llvm::xcrypt

#endif // XCRYPT_ANALYSIS_WORDMAPS_H
