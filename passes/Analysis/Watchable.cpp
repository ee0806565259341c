//===- Watchable.cpp - Tables that hardware can watch ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Alias analysis is asked about the whole of a base's object, since it would
// take an index to have the same value at the store as at the lookup.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Watchable.h"
#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Analysis/LoopTables.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/TargetParser/RISCVXCrypt.h"

using namespace llvm;
using namespace llvm::xcrypt;

bool xcrypt::isWatchable(const Lookup &L, const Machine &M) {
  const Table &T = L.From;
  // Bytes may be a column of a wider table, since four are read at a time.
  constexpr uint64_t MaxStride = RISCVXCrypt::MaxWatchedBytes / 256;
  Table Dense = T;
  if (L.Load->getType()->isIntegerTy(8))
    Dense.Stride = 1;
  auto *Fixed = dyn_cast<Constant>(T.Base);
  return M.HasWatch && !M.ConstantTime && !L.IsCounter && !T.Row &&
         isInt<31>(T.Offset) && isPlainAccess(Dense, L.Index, *L.Load, M) &&
         T.Stride <= MaxStride && L.Load->getAlign() >= Dense.Stride &&
         !(Fixed && Fixed->isThreadDependent()) &&
         !isa<AllocaInst>(getUnderlyingObject(T.Base));
}

static bool isPublicPointer(const Value *Pointer) {
  constexpr unsigned MaxValues = 16;
  SmallSetVector<const Value *, MaxValues> Values;
  Values.insert(Pointer);
  for (unsigned Next = 0; Next != Values.size(); ++Next) {
    const Value *V = Values[Next];
    if (isa<Constant, Argument, AllocaInst>(V) ||
        (isa<CallBase>(V) && !isa<IntrinsicInst>(V)))
      continue;
    if (const auto *Call = dyn_cast<IntrinsicInst>(V);
        Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address)
      continue;
    // A phi chooses by a branch that the source has already.
    if (!isa<GetElementPtrInst, LoadInst, PHINode>(V) ||
        Values.size() > MaxValues)
      return false;
    for (const Value *Operand : cast<User>(V)->operand_values()) {
      if (!isa<Constant>(Operand) && !Operand->getType()->isPointerTy())
        return false;
      Values.insert(Operand);
    }
  }
  return true;
}

bool xcrypt::hasPublicBase(const Table &T) { return isPublicPointer(T.Base); }

/// The most that \p Index adds to the address of \p Load, at \p Scale bytes a
/// step.
static uint64_t getReach(const Value &Index, const APInt &Scale,
                         const LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  uint64_t Reach = SaturatingMultiply(
      computeKnownBits(&Index, DL).getMaxValue().getLimitedValue(),
      Scale.getLimitedValue());
  // The last subscript stays within the array that the source declared.
  const MDNode *Row = Load.getMetadata("xcrypt.row");
  if (!Row || Row->getNumOperands() != 2 ||
      Scale != DL.getTypeStoreSize(Load.getType()))
    return Reach;
  auto *Size = mdconst::dyn_extract<ConstantInt>(Row->getOperand(0));
  // After inlining, the index may be one that the caller added to a pointer.
  bool IsSubscript =
      Row->getOperand(1).equalsStr("") ||
      Row->getOperand(1).equalsStr(Load.getFunction()->getName());
  return Size && IsSubscript ? std::min(Reach, Size->getLimitedValue() - 1)
                             : Reach;
}

bool xcrypt::showsItsBase(const Lookup &L) {
  const Table &T = L.From;
  // Objects do not overlap, so an address lies in just one.
  if (const auto *Choice = dyn_cast<SelectInst>(T.Base))
    return isa<GlobalVariable>(Choice->getTrueValue()) &&
           isa<GlobalVariable>(Choice->getFalseValue());
  const auto *Row = dyn_cast<GEPOperator>(T.Base);
  if (!Row || !isPublicPointer(Row->getPointerOperand()))
    return false;
  const DataLayout &DL = L.Load->getDataLayout();
  unsigned Bits = DL.getIndexTypeSizeInBits(Row->getType());
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Offset(Bits, 0);
  if (!Row->collectOffset(DL, Bits, Scales, Offset))
    return false;
  // A column: the address modulo the stride.
  if (Scales.size() == 1 && getReach(*Scales.front().first,
                                     Scales.front().second, *L.Load) < T.Stride)
    return true;
  // Two choices then lie a multiple of this apart.
  APInt Distance(Bits, 0);
  for (auto &[Index, Scale] : Scales)
    Distance = APIntOps::GreatestCommonDivisor(
        Distance, Scale.abs()
                      << computeKnownBits(Index, DL).countMinTrailingZeros());
  return Distance.uge(T.Stride << L.Index.Bits);
}

void TableSpans::add(const Lookup &L) {
  const Table &T = L.From;
  assert(!T.Row && "a row could lie anywhere");
  Span Own{T.Offset, T.Offset + int64_t(T.Stride << L.Index.Bits),
           L.Load->getMetadata(LLVMContext::MD_tbaa)};
  Span &All = Spans.insert({T.Base, Own}).first->second;
  All = {std::min(All.Begin, Own.Begin), std::max(All.End, Own.End),
         MDNode::getMostGenericTBAA(All.Type, Own.Type)};
}

bool TableSpans::mayBeChangedBy(Instruction &I, AAResults &AA) const {
  if (!I.mayWriteToMemory())
    return false;
  return any_of(Spans, [&](const auto &Entry) {
    const auto &[Base, S] = Entry;
    AAMDNodes Types;
    Types.TBAA = S.Type;
    auto Where = MemoryLocation::getBeforeOrAfter(Base, Types);
    if (isa<StoreInst>(I) && !isa<Instruction>(Base))
      if (auto [To, Offset] = getBaseAndOffset(I); To == Base)
        if (LocationSize Size = MemoryLocation::get(&I).Size;
            !Size.isScalable() && isInt<32>(Offset))
          return Offset < S.End && Offset + int64_t(Size.getValue()) > S.Begin;
    return isModSet(AA.getModRefInfo(&I, Where));
  });
}
