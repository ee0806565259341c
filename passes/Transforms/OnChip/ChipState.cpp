//===- ChipState.cpp - Filling and emptying the on-chip tables ------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tag is a hash of what the tables hold, not an address: that is the same
// in every file and shared object, and is not reused after dlclose.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipState.h"
#include "XCrypt/Transforms/OnChip/TableHold.h"
#include "XCrypt/Transforms/Utils/LoopChecks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned NumEntries = 256;
/// Entries moved in one iteration: as many as a word holds indices.
static constexpr unsigned Unroll = 4;

ChipState::ChipState(const ChipLayout &Layout, const ImageSet &Images,
                     const Machine &M)
    : M(M) {
  for (unsigned T = 0; T != ChipLayout::NumTables; ++T) {
    if (Layout[T].isEmpty())
      continue;
    const Image &Low = Images[Layout[T].Low];
    if (!Low.Source) {
      Constants.push_back(T);
      continue;
    }
    assert(
        (Layout[T].High == ImageSet::Any || Images[Layout[T].High].Half == 1) &&
        "a table is filled from one source");
    Loaded.emplace_back(T, &Low);
  }

  std::string Description;
  raw_string_ostream OS(Description);
  for (unsigned I = 0; I != NumEntries; ++I) {
    for (unsigned T : Constants) {
      const Image &High = Images[std::max(Layout[T].High, ImageSet::Zero)];
      assert(!High.Source && "a table is filled from one source");
      Rows.push_back(
          Make_64(High.Entries[I], Images[Layout[T].Low].Entries[I]));
      OS << char(T);
      support::endian::write(OS, Rows.back(), endianness::little);
    }
  }
  Tag = support::endian::read64le(
      SHA256::hash(arrayRefFromStringRef(Description)).data());
}

bool ChipState::isSecret() const { return !Loaded.empty(); }

double ChipState::getFillCost() const {
  double Writes = NumEntries * (Loaded.size() + Constants.size());
  return std::max(Writes, (2 * Writes + NumEntries) / M.IssueWidth);
}

Value *ChipState::emitCheck(Emitter &B) const {
  return emitRegionCheck(B, getTagOperands(B, isSecret() ? 0 : Tag));
}

/// Calls \p Move for each of \p Count entries, with the number of the first in
/// its iteration, and a word whose byte Lane is the index \p First + its own.
static void forEachEntry(
    Instruction *Before, unsigned Count, Value *First, const Machine &M,
    function_ref<void(Emitter &, Value *Row, Value *Indices, unsigned Lane)>
        Move) {
  unsigned Step = std::min(Count, Unroll);
  emitCountedLoop(Before, M, Count, Step, [&](Emitter &B, Value *Row) {
    // A phi of its own, since a multiplication might be a library call.
    BasicBlock *Body = B.GetInsertBlock();
    BasicBlock *Outside = cast<PHINode>(Row)->getIncomingBlock(0);
    PHINode *Indices = Emitter(&Body->front(), M).CreatePHI(B.XLenTy, 2);
    Emitter Start(Outside->getTerminator(), M);
    Value *Spread = First ? First : ConstantInt::get(B.XLenTy, 0);
    for (unsigned Shift : {8, 16})
      Spread = Start.CreateOr(Spread, Start.CreateShl(Spread, Shift));
    Indices->addIncoming(
        Start.CreateAdd(Spread, ConstantInt::get(B.XLenTy, 0x03020100)),
        Outside);
    for (unsigned Lane = 0; Lane != Step; ++Lane)
      Move(B, Row, Indices, Lane);
    Indices->addIncoming(
        B.CreateAdd(Indices, ConstantInt::get(B.XLenTy, 0x01010101 * Step)),
        Body);
  });
}

/// The address of entry \p Row + \p Lane of an array of \p Ty.
static Value *getEntry(Emitter &B, Type *Ty, Value *Array, Value *Row,
                       unsigned Lane) {
  return B.CreateConstGEP1_32(Ty, B.CreateGEP(Ty, Array, Row), Lane);
}

void ChipState::emitConstantFill(Instruction *Before) const {
  Module &Mod = *Before->getModule();
  unsigned Size = all_of(Rows, isUInt<32>) ? 4 : 8;
  std::vector<uint32_t> Words(Rows.begin(), Rows.end());
  Constant *Data = Size == 8 ? ConstantDataArray::get(Mod.getContext(), Rows)
                             : ConstantDataArray::get(Mod.getContext(), Words);
  std::string Name = "xcrypt.image." + utohexstr(Tag, /*LowerCase=*/true);
  GlobalVariable *GV = Mod.getNamedGlobal(Name);
  if (!GV || !GV->hasPrivateLinkage() || GV->getInitializer() != Data) {
    GV = new GlobalVariable(Mod, Data->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Data, Name);
    GV->setAlignment(Align(Size));
  }

  Type *EntryTy = Data->getType()->getArrayElementType();
  Type *RowTy = ArrayType::get(EntryTy, Constants.size());
  forEachEntry(
      Before, NumEntries, nullptr, M,
      [&](Emitter &B, Value *Row, Value *Indices, unsigned Lane) {
        Value *Entries = getEntry(B, RowTy, GV, Row, Lane);
        // Two at a time hide a load's latency, and take no register that
        // every call would have to save.
        for (unsigned Column = 0; Column < Constants.size(); Column += 2) {
          SmallVector<Value *, 2> Values;
          ArrayRef<unsigned> Tables =
              ArrayRef(Constants).drop_front(Column).take_front(2);
          for (unsigned N : seq<unsigned>(Tables.size()))
            Values.push_back(
                B.CreateLoad(EntryTy, B.offset(Entries, (Column + N) * Size)));
          for (auto [T, V] : zip_equal(Tables, Values))
            markAsRegion(
                B.call(Intrinsic::xcrypt_ptlw, {Indices, V}, {T, Size, Lane}));
        }
      });
}

/// Fills the tables of 2^Bits entries, repeating each to make 256.
void ChipState::emitTableFill(Instruction *Before, unsigned Bits) const {
  auto FillOnce = [&](Instruction *At, Value *First) {
    forEachEntry(
        At, 1 << Bits, First, M,
        [&](Emitter &B, Value *Row, Value *Indices, unsigned Lane) {
          SmallVector<std::pair<unsigned, Value *>, 8> Values;
          for (auto [T, From] : Loaded) {
            if (From->Bits != Bits)
              continue;
            const Table &Source = *From->Source;
            Type *Ty = B.getIntNTy(8 * Source.Stride);
            Value *Entry = B.offset(getEntry(B, Ty, Source.Base, Row, Lane),
                                    Source.Offset);
            Values.emplace_back(
                T, B.CreateAlignedLoad(
                       Ty, Entry,
                       commonAlignment(From->Alignment, Source.Stride)));
          }
          for (auto [T, V] : Values)
            B.call(Intrinsic::xcrypt_ptlw, {Indices, V},
                   {T, V->getType()->getIntegerBitWidth() / 8, Lane});
        });
  };
  if (Bits == 8)
    return FillOnce(Before, nullptr);
  emitCountedLoop(
      Before, M, NumEntries, 1 << Bits,
      [&](Emitter &B, Value *First) { FillOnce(&*B.GetInsertPoint(), First); });
}

void ChipState::emitFill(Instruction *Before) const {
  Emitter B(Before, M);
  emitScratchTag(B);
  if (!Constants.empty())
    emitConstantFill(Before);
  for (unsigned Bits = 1; Bits <= 8; ++Bits)
    if (any_of(Loaded, [=](auto &L) { return L.second->Bits == Bits; }))
      emitTableFill(Before, Bits);
  B.SetInsertPoint(Before);
  if (!isSecret())
    markAsRegion(B.call(Intrinsic::xcrypt_ptltag, getTagOperands(B, Tag)));
}

void ChipState::emitCheckOrFill(Instruction *Before, uint64_t Threshold,
                                Value *IsWorthFill, BasicBlock *Other) const {
  Emitter B(Before, M);
  Value *Misses = emitCheck(B);
  MDBuilder Weights(B.getContext());
  Instruction *OnMiss = SplitBlockAndInsertIfThen(
      B.CreateIsNotNull(Misses), Before, /*Unreachable=*/false,
      Weights.createBranchWeights(1, 3));

  // A negative count, for tables that the program owns, never reaches this.
  B.SetInsertPoint(OnMiss);
  Value *IsDue = B.CreateICmpSGE(Misses, ConstantInt::get(B.XLenTy, Threshold));
  if (IsWorthFill)
    IsDue =
        B.CreateOr(IsDue, B.CreateAnd(IsWorthFill, B.CreateIsNotNeg(Misses)));
  BasicBlock *Test = OnMiss->getParent();
  branchUnless(IsDue, OnMiss, Other, Weights.createUnlikelyBranchWeights());
  Test->getTerminator()->setMetadata(FillPathMetadata,
                                     MDNode::get(B.getContext(), {}));
  emitFill(OnMiss);
}

void ChipState::emitWriteBack(Instruction *Before) const {
  assert(Loaded.size() == 1 && Loaded.front().second->Bits == 8 &&
         "only one whole table can be written back");
  const Image &From = *Loaded.front().second;
  const Table &To = *From.Source;
  unsigned Size = To.Stride;
  forEachEntry(Before, NumEntries, nullptr, M,
               [&](Emitter &B, Value *Row, Value *Indices, unsigned Lane) {
                 Type *Ty = B.getIntNTy(8 * Size);
                 Value *Entry = B.call(Intrinsic::xcrypt_ptlu, {Indices},
                                       {1, Size, Lane, Loaded.front().first});
                 B.CreateAlignedStore(
                     B.CreateTrunc(Entry, Ty),
                     B.offset(getEntry(B, Ty, To.Base, Row, Lane), To.Offset),
                     commonAlignment(From.Alignment, Size));
               });
}

uint64_t xcrypt::getChipSize(const Machine &M) {
  return ChipLayout::NumTables * NumEntries * M.XLen / 8;
}

static void forEachSavedEntry(
    Instruction *Before, Value *Storage, const Machine &M,
    function_ref<void(Emitter &, Value *Address, Value *Index, unsigned T)>
        Move) {
  emitCountedLoop(Before, M, NumEntries, 1, [&](Emitter &B, Value *Index) {
    Value *Row = B.CreateGEP(ArrayType::get(B.XLenTy, ChipLayout::NumTables),
                             Storage, Index);
    for (unsigned T = 0; T != ChipLayout::NumTables; ++T)
      Move(B, B.CreateConstGEP1_32(B.XLenTy, Row, T), Index, T);
  });
}

void xcrypt::emitSaveChip(Instruction *Before, Value *Storage,
                          const Machine &M) {
  forEachSavedEntry(Before, Storage, M,
                    [&](Emitter &B, Value *Address, Value *Index, unsigned T) {
                      B.CreateStore(B.call(Intrinsic::xcrypt_ptlu, {Index},
                                           {1, M.XLen / 8, 0, T}),
                                    Address);
                    });
}

void xcrypt::emitRestoreChip(Instruction *Before, Value *Storage,
                             const Machine &M) {
  forEachSavedEntry(Before, Storage, M,
                    [&](Emitter &B, Value *Address, Value *Index, unsigned T) {
                      B.call(Intrinsic::xcrypt_ptlw,
                             {Index, B.CreateLoad(B.XLenTy, Address)},
                             {T, M.XLen / 8, 0});
                      B.CreateStore(ConstantInt::get(B.XLenTy, 0), Address,
                                    /*isVolatile=*/true);
                    });
}
