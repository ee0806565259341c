//===- FlattenLookups.cpp - Any table, as the chip holds them -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The on-chip tables hold 256 registers each, indexed by a byte. In
// constant-time mode this pass puts every other read that depends on data into
// that form:
//
//   grid[v >> 4][v & 15]      flat[v]
//   letters[(v & 63) + 7]     from_seven[v & 63]
//   nine_bits[v]              v & 256 ? upper[v & 255] : lower[v & 255]
//   point = table[k]          a read of each word
//
// A constant table is copied into that shape. Any other is read in place, if
// its entries are adjacent. What does not fit is left for ScanLookups.
//
// Legality: Reach lists every entry that the read may select, and each new read
// is masked to a part of the object that exists.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/LoopTables.h"
#include "XCrypt/Transforms/ConstantTime/ReplaceRead.h"
#include "XCrypt/Transforms/OnChip/ChipRegions.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr uint64_t ChipEntries = 256;
/// Each word of a copy becomes a lookup or a scan of its own.
static constexpr uint64_t MaxCopyBytes = 1024;

static constexpr char FlatTableAttribute[] = "xcrypt-flat-table";

static void expandCopy(MemTransferInst &Copy, const Machine &M) {
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  Align From = Copy.getSourceAlign().valueOrOne();
  if (Copy.isVolatile() || !Length || Length->isZero() ||
      Length->getValue().ugt(MaxCopyBytes) ||
      std::holds_alternative<StringRef>(findReach(
          Copy, Copy.getRawSource(), Length->getZExtValue(), From, M)))
    return;

  // All loads come first, since the two may overlap.
  Emitter B(&Copy, M);
  SmallVector<std::pair<uint64_t, Value *>> Words;
  for (uint64_t At = 0, End = Length->getZExtValue(); At != End;) {
    uint64_t Size = std::min<uint64_t>(bit_floor(End - At), M.XLen / 8);
    Value *Source =
        B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Copy.getRawSource(), At);
    Words.emplace_back(At, B.CreateAlignedLoad(B.getIntNTy(8 * Size), Source,
                                               commonAlignment(From, At)));
    At += Size;
  }
  for (auto [At, Word] : Words)
    B.CreateAlignedStore(Word, B.offset(Copy.getRawDest(), At),
                         commonAlignment(Copy.getDestAlign().valueOrOne(), At));
  Copy.eraseFromParent();
}

namespace {

class Flattener {
public:
  Flattener(Function &F, const Machine &M)
      : F(F), DL(F.getDataLayout()), M(M) {}

  /// The value of \p Load, or null if its tables do not fit on chip.
  Value *flatten(LoadInst &Load, const Reach &Places);

private:
  static uint64_t getRows(const Entries &E) {
    return std::clamp<uint64_t>(PowerOf2Ceil(E.Count), 2, ChipEntries);
  }
  bool fits(const Entries &E, uint64_t Size) const;
  Value *getCopy(const Entries &E, uint64_t Start, uint64_t Byte, Type *Ty);
  Value *emitRead(LoadInst &Load, const Entries &E, Value *Offset);

  Function &F;
  const DataLayout &DL;
  const Machine &M;
  DenseMap<Constant *, GlobalVariable *> Copies;
};

} // namespace

static bool hasImage(const Entries &E, uint64_t Size) {
  const auto *GV = dyn_cast<GlobalVariable>(E.Object);
  return GV && isPlainData(*GV, E.First, E.getLast() + Size);
}

bool Flattener::fits(const Entries &E, uint64_t Size) const {
  uint64_t Parts = divideCeil(E.Count, ChipEntries);
  if (!isPowerOf2_64(Size) ||
      Parts * divideCeil(Size, M.XLen / 8) > ChipLayout::NumTables)
    return false;
  if (hasImage(E, Size))
    return E.Stride <= MaxChipStride &&
           (M.HasMultiply || isPowerOf2_64(E.Stride));
  return E.Stride == Size && Size <= M.XLen / 8 &&
         E.First + Parts * getRows(E) * Size <= E.Extent;
}

/// The \p Ty at \p Byte in each entry from number \p Start on.
Value *Flattener::getCopy(const Entries &E, uint64_t Start, uint64_t Byte,
                          Type *Ty) {
  SmallVector<Constant *, 0> Rows(getRows(E), Constant::getNullValue(Ty));
  for (uint64_t I = 0; I != Rows.size() && Start + I != E.Count; ++I)
    Rows[I] = ConstantFoldLoadFromConst(
        cast<GlobalVariable>(E.Object)->getInitializer(), Ty,
        APInt(64, E.First + (Start + I) * E.Stride + Byte), DL);
  Constant *Image = ConstantArray::get(ArrayType::get(Ty, Rows.size()), Rows);
  GlobalVariable *&Copy = Copies[Image];
  if (!Copy) {
    Copy = new GlobalVariable(*F.getParent(), Image->getType(),
                              /*isConstant=*/true, GlobalValue::PrivateLinkage,
                              Image, E.Object->getName() + ".flat");
    Copy->addAttribute(FlatTableAttribute);
  }
  return Copy;
}

Value *Flattener::emitRead(LoadInst &Load, const Entries &E, Value *Offset) {
  Emitter B(&Load, M);
  auto Number = [&](uint64_t N) { return ConstantInt::get(B.XLenTy, N); };
  // The division is exact, so the odd factor's inverse does its part.
  unsigned Shift = countr_zero(E.Stride);
  Value *Index = E.First ? B.CreateSub(Offset, Number(E.First)) : Offset;
  if (Shift)
    Index = B.CreateLShr(Index, Shift);
  if (!isPowerOf2_64(E.Stride))
    Index = B.CreateMul(
        Index,
        B.getInt(APInt(M.XLen, E.Stride >> Shift).multiplicativeInverse()));
  Value *Row = B.CreateAnd(Index, getRows(E) - 1);

  uint64_t Size = DL.getTypeStoreSize(Load.getType());
  uint64_t WordSize = std::min<uint64_t>(Size, M.XLen / 8);
  Type *Whole = B.getIntNTy(8 * Size), *Word = B.getIntNTy(8 * WordSize);
  bool IsCopied = hasImage(E, Size);
  Value *Result = nullptr;
  for (uint64_t Start = 0; Start < E.Count; Start += ChipEntries) {
    Value *Entry = nullptr;
    for (uint64_t Byte = 0; Byte != Size; Byte += WordSize) {
      Value *Table = IsCopied ? getCopy(E, Start, Byte, Word)
                              : B.offset(E.Object, E.First + Start * Size);
      LoadInst *Read = B.CreateAlignedLoad(
          Word, B.CreateGEP(Word, Table, Row),
          IsCopied ? Align(WordSize) : commonAlignment(Load.getAlign(), Size));
      if (!IsCopied)
        Read->copyMetadata(Load, F.getContext().getMDKindID("xcrypt.bounds"));
      Value *Wide = B.CreateZExt(Read, Whole);
      Entry = Entry ? B.CreateOr(Entry, B.CreateShl(Wide, 8 * Byte)) : Wide;
    }
    Result = Result ? B.CreateSelect(B.CreateICmpUGE(Index, Number(Start)),
                                     Entry, Result)
                    : Entry;
  }
  return Result;
}

Value *Flattener::flatten(LoadInst &Load, const Reach &Places) {
  uint64_t Size = DL.getTypeStoreSize(Load.getType());
  if (!all_of(Places, [&](const Entries &E) { return fits(E, Size); }))
    return nullptr;
  return replaceRead(Load, Places, M, [&](const Entries &E, Value *Offset) {
    return emitRead(Load, E, Offset);
  });
}

/// Whether a region can take \p L as it is.
static bool isFlat(const Lookup &L, const Reach &Places, const Machine &M) {
  const Entries &E = Places.front();
  return hasConstantImage(L, M) ||
         (E.Object == L.From.Base && !L.From.Row &&
          isPlainAccess(L.From, L.Index, *L.Load, M) &&
          !hasImage(E, L.From.Stride));
}

PreservedAnalyses DropFlatTablesPass::run(Module &M, ModuleAnalysisManager &) {
  for (GlobalVariable &GV : make_early_inc_range(M.globals())) {
    if (!GV.hasAttribute(FlatTableAttribute))
      continue;
    GV.removeDeadConstantUsers();
    if (GV.use_empty())
      GV.eraseFromParent();
  }
  // Nothing can have learnt anything from a global without uses.
  return PreservedAnalyses::all();
}

PreservedAnalyses FlattenLookupsPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.ConstantTime)
    return PreservedAnalyses::all();

  SmallVector<MemTransferInst *> Copies;
  DataSources Sources(F);
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemTransferInst>(&I);
        Copy && Sources.isData(Copy->getRawSource()))
      Copies.push_back(Copy);
  for (MemTransferInst *Copy : Copies)
    expandCopy(*Copy, M);
  auto PA = PreservedAnalyses::allInSet<CFGAnalyses>();
  if (!M.HasPTLU)
    return PA;
  if (!Copies.empty()) {
    FAM.invalidate(F, PA);
    Sources = DataSources(F);
  }

  DenseMap<const LoadInst *, const Lookup *> Lookups;
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(F).Lookups)
    Lookups[L.Load] = &L;
  Flattener Flat(F, M);
  Replacements Changes;
  for (Instruction &I : instructions(F)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (!Load || !Sources.isData(Load->getPointerOperand()))
      continue;
    auto Result = findReach(*Load, M);
    const auto *Places = std::get_if<Reach>(&Result);
    const Lookup *L = Lookups.lookup(Load);
    if (!Places || (L && isFlat(*L, *Places, M)))
      continue;
    if (Value *V = Flat.flatten(*Load, *Places))
      Changes.add(Load, V);
  }
  Changes.apply();
  return PA;
}
