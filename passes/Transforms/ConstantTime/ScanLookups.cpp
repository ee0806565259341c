//===- ScanLookups.cpp - Reading a whole table ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In constant-time mode, a read that still has data in its address once the
// chip has taken what it can reads every entry, and keeps one:
//
//   T[x]   =>   for (i = 0; i < 256; i++) found |= T[i] & -(i == x);
//
// Narrow entries are read a register at a time, and shifted out afterwards.
//
// Legality: Reach lists every entry that the read may select, and all of them
// exist whenever the read is made. The others may be uninitialised, or be
// written by another thread, so they are frozen before they are masked.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Transforms/ConstantTime/ReplaceRead.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"
#include <numeric>

using namespace llvm;
using namespace llvm::xcrypt;

/// With so many entries in a trip, the loop's own work is a tenth of the whole.
static constexpr uint64_t Unroll = 4;

static Value *emitScan(Instruction *Before, const Entries &E, Type *Ty,
                       Align Alignment, Value *Offset, const Machine &M) {
  Emitter Start(Before, M);
  auto Number = [&](uint64_t N) { return ConstantInt::get(Start.XLenTy, N); };
  Value *Wanted = Start.CreateSub(Offset, Number(E.First));
  Value *Table = Start.offset(E.Object, E.First);
  Value *Found = Constant::getNullValue(Ty);
  auto Visit = [&](Emitter &B, Value *At) {
    Value *Entry = B.CreateFreeze(B.CreateAlignedLoad(
        Ty, B.CreatePtrAdd(Table, At), commonAlignment(Alignment, E.Stride)));
    // Loop strength reduction could turn a comparison into a counter that
    // starts from the data, and then derive the address from that.
    Value *IsWanted = B.CreateIsNull(B.CreateXor(At, Wanted));
    Found = B.CreateOr(Found, B.CreateAnd(Entry, B.CreateSExt(IsWanted, Ty)));
  };

  uint64_t InLoop = E.Count < 2 * Unroll ? 0 : alignDown(E.Count, Unroll);
  if (InLoop) {
    BasicBlock *Outside = Before->getParent();
    emitCountedLoop(Before, M, InLoop * E.Stride, Unroll * E.Stride,
                    [&](Emitter &B, Value *At) {
                      BasicBlock *Body = B.GetInsertBlock();
                      PHINode *Phi =
                          Emitter(&Body->front(), M).CreatePHI(Ty, 2);
                      Phi->addIncoming(std::exchange(Found, Phi), Outside);
                      for (uint64_t I = 0; I != Unroll; ++I)
                        Visit(B, B.CreateAdd(At, Number(I * E.Stride)));
                      Phi->addIncoming(Found, Body);
                    });
  }
  Emitter B(Before, M);
  for (uint64_t I = InLoop; I != E.Count; ++I)
    Visit(B, Number(I * E.Stride));
  return Found;
}

/// The aligned registers that hold \p E, if those exist and are fewer.
static std::optional<Entries> getWords(const Entries &E, uint64_t Size,
                                       const DataLayout &DL, const Machine &M) {
  uint64_t Word = M.XLen / 8;
  uint64_t First = alignDown(E.First, Word),
           End = alignTo(E.getLast() + 1, Word);
  if (!isPowerOf2_64(Size) || E.Stride >= Word || E.Stride % Size ||
      E.First % Size || End > E.Extent ||
      getOrEnforceKnownAlignment(E.Object, Align(Word), DL) < Word)
    return std::nullopt;
  return Entries{E.Object, E.Extent, First, Word, (End - First) / Word};
}

static Value *scan(LoadInst &Load, const Reach &Places, const Machine &M) {
  const DataLayout &DL = Load.getDataLayout();
  uint64_t Size = DL.getTypeStoreSize(Load.getType()), Word = M.XLen / 8;
  Type *Ty = Type::getIntNTy(Load.getContext(), 8 * Size);
  return replaceRead(Load, Places, M, [&](const Entries &E, Value *Offset) {
    std::optional<Entries> Words = getWords(E, Size, DL, M);
    if (!Words)
      return emitScan(&Load, E, Ty, Load.getAlign(), Offset, M);
    Emitter B(&Load, M);
    Value *Found = emitScan(
        &Load, *Words, B.XLenTy, Align(Word),
        B.CreateAnd(Offset, ConstantInt::getSigned(B.XLenTy, -Word)), M);
    B.SetInsertPoint(&Load);
    return B.CreateTrunc(
        B.CreateLShr(Found, B.CreateShl(B.CreateAnd(Offset, Word - 1), 3)), Ty);
  });
}

PreservedAnalyses ScanLookupsPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.ConstantTime)
    return PreservedAnalyses::all();

  auto &ORE = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  DataSources Sources(F);
  SmallVector<std::pair<LoadInst *, Reach>, 0> Scans;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Sources.isData(Load->getPointerOperand()))
      continue;
    std::string Name =
        Table{Load->getPointerOperand(), nullptr, 0, 0, 1}.getName();
    auto Result = findReach(*Load, M);
    if (auto *Places = std::get_if<Reach>(&Result)) {
      ORE.emit(OptimizationRemark(ConstantTimePassName, "LookupScanned", Load)
               << ore::NV("Idiom", "lookup") << " in " << ore::NV("Table", Name)
               << " selected as " << ore::NV("Instruction", "a scan") << " of "
               << ore::NV("Entries", Places->front().Count) << " entries");
      Scans.emplace_back(Load, std::move(*Places));
    } else {
      ORE.emit(
          OptimizationRemarkMissed(ConstantTimePassName, "LookupNotCured", Load)
          << ore::NV("Idiom", "table") << " " << ore::NV("Table", Name)
          << " left in memory: "
          << ore::NV("Reason", std::get<StringRef>(Result)) << "; "
          << ore::NV("Advice", "index an array whose size is declared"));
    }
  }
  if (Scans.empty())
    return PreservedAnalyses::all();

  // From the end, so that splitting a block moves each instruction once.
  Replacements Changes;
  for (auto &[Load, Places] : reverse(Scans))
    Changes.add(Load, scan(*Load, Places, M));
  Changes.apply();
  assertWellFormed(F);
  return PreservedAnalyses::none();
}
