//===- CountingIndices.cpp - Indices that count ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: each index is one word plus a constant, and byte N of entry X of
// the new table is X + N + 1. So the last byte of a register indexes the next.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/CountingIndices.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// A register takes a read, and the fill costs a quarter more.
static constexpr unsigned MinCounts = 6;
/// Beyond that, each would wait for a chain of reads.
static constexpr unsigned MaxDistance = 32;

CountingIndices::CountingIndices(const LoopTables &Found, ChipLayout &Layout,
                                 ImageSet &Images, const Machine &M) {
  // On a wider core the table unit is what the loop waits for.
  if (M.IssueWidth != 1 || Found.L->getNumBlocks() != 1)
    return;
  for (const TableStore &S : Found.Stores) {
    Value *From;
    const APInt *Distance;
    if (!S.Index.Shift && S.Index.Bits == 8 &&
        match(S.Index.Word, m_AddLike(m_Value(From), m_APInt(Distance))) &&
        (*Distance - 1).ult(MaxDistance))
      Counts[S.Index.Word] = {From, Distance->getZExtValue()};
  }

  Image::Words Halves[2] = {};
  for (unsigned X : seq(256))
    for (unsigned N : seq(8))
      Halves[N / 4][X] |= (X + N + 1) % 256 << N % 4 * 8;
  std::optional<unsigned> Place;
  if (Counts.size() >= MinCounts)
    Place = Layout.place(
        Contents{Images.add(Halves[0]),
                 M.XLen == 64 ? Images.add(Halves[1]) : ImageSet::Any});
  if (Place)
    Table = *Place;
  else
    Counts.clear();
}

void CountingIndices::apply(BasicBlock &Body, const Machine &M,
                            Replacements &Changes) const {
  unsigned Size = M.XLen / 8;
  SmallDenseMap<Value *, SmallVector<Value *, 4>, 2> Registers;
  // The register and the byte that hold what \p Word counts, by \p At.
  auto Find = [&](Value *Word, Instruction &At) {
    auto [From, Distance] = Counts.at(Word);
    SmallVectorImpl<Value *> &Own = Registers[From];
    while (Own.size() * Size < Distance)
      Own.push_back(Emitter(&At, M).call(
          Intrinsic::xcrypt_ptlu, Own.empty() ? From : Own.back(),
          {1, Size, Own.empty() ? 0 : Size - 1, Table}));
    return std::pair(Own[(Distance - 1) / Size], (Distance - 1) % Size);
  };

  for (Instruction &I : Body) {
    // The count that goes to the next trip is the last byte of a register.
    if (Value *Word; match(&I, m_And(m_Value(Word), m_SpecificInt(255))) &&
                     Counts.contains(Word) &&
                     Counts.at(Word).second % Size == 0) {
      Emitter B(&I, M);
      Changes.add(
          &I, B.CreateZExtOrTrunc(B.CreateLShr(Find(Word, I).first, M.XLen - 8),
                                  I.getType()));
    }
    bool IsWrite = match(&I, m_Intrinsic<Intrinsic::xcrypt_ptlw>());
    if (!IsWrite &&
        !match(&I, m_Intrinsic<Intrinsic::xcrypt_ptlu>(m_Value(), m_One())))
      continue;
    Use &Index = I.getOperandUse(0), &Byte = I.getOperandUse(IsWrite ? 4 : 3);
    Value *Word =
        isa<SExtInst>(Index) ? cast<User>(Index)->getOperand(0) : Index.get();
    if (!Counts.contains(Word) || !match(Byte.get(), m_Zero()))
      continue;
    auto [Register, Number] = Find(Word, I);
    Index = Register;
    Byte = ConstantInt::get(Byte->getType(), Number);
  }
}
