//===- EmitVectorRounds.cpp - Rounds become vector instructions -----------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tables are constant, so the lookups may be made wherever all four words
// exist.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipPlan.h"
#include "XCrypt/Transforms/OnChip/Vectors.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

static Value *emitLookups(Emitter &B, Intrinsic::ID ID,
                          ArrayRef<Value *> Vectors, ArrayRef<unsigned> Imms) {
  SmallVector<Value *, 4> Words, Rest;
  for (Value *V : Vectors)
    Words.push_back(asWords(B, V));
  for (unsigned Imm : Imms)
    Rest.push_back(B.getInt32(Imm));
  return callOnVectors(B, ID, Words, Rest);
}

static Value *emitOthers(Emitter &B, const Sum &S, Value *Total) {
  for (Value *Other : S.Others)
    Total = Total ? B.CreateXor(Total, Other) : Other;
  return Total ? Total : B.getInt32(0);
}

void xcrypt::emitVectorTarget(const VectorTarget &Target, const Machine &M,
                              Replacements &Changes) {
  auto [First, Last] = std::minmax_element(
      Target.Sums.begin(), Target.Sums.end(),
      [](const Sum *A, const Sum *B) { return precedes(A->Root, B->Root); });
  Emitter B((*(Target.IsTogether ? Last : First))->Root, M);

  Quad Others;
  for (auto [S, Other] : zip_equal(Target.Sums, Others))
    Other = Target.IsTogether ? emitOthers(B, *S, nullptr) : B.getInt32(0);
  Value *Total = buildVector(B, Others), *Words = buildVector(B, Target.Words);

  for (auto [Index, Step] : enumerate(Target.Steps)) {
    unsigned Element = Index;
    if (Step.IsFused) {
      Total =
          emitLookups(B, Intrinsic::xcrypt_vptlux, {Words, Total},
                      {Element, Step.Table, Step.Lanes[0], Step.getLaneStep()});
      continue;
    }
    std::array<unsigned, 4> From;
    for (auto [Byte, Lane] : enumerate(Step.Lanes))
      From[Lane] = Byte;
    Value *Entries = emitLookups(B, Intrinsic::xcrypt_vptlu, {Words},
                                 {4, 4, 4 * Element, Step.Table});
    Total = xorVectors(B, Total, shuffleWords(B, Entries, From));
  }

  Total = asWords(B, Total);
  for (auto [Lane, S] : enumerate(Target.Sums)) {
    if (!Target.IsTogether)
      B.SetInsertPoint(S->Root);
    Value *Word = B.CreateExtractElement(Total, Lane);
    Changes.add(S->Root, Target.IsTogether ? Word : emitOthers(B, *S, Word));
  }
}
