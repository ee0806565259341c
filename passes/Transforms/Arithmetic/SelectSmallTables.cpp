//===- SelectSmallTables.cpp - S-boxes in a register ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A constant table of up to 16 entries that differ only in four neighbouring
// bits fits in 64 bits, and xperm4 looks up every nibble of a word in it at
// once:
//
//   for (at = 0; at < 64; at += 4)          =>   out = xperm4(S, in)
//     out |= (u64)S[in >> at & 15] << at;
//
// In straight-line code each lookup becomes a field of that result, and
// SelectPermutations then joins the fields. A loop is run by Bilinear, with the
// result as one more input, and replaced by the form that it comes to.
//
// Legality: the table's initialiser is final, and each entry is read from it.
// One that lies outside the table may be anything, since loading it is
// undefined. A loop that is deleted is known to end, and to have no effect. It
// may not have used each input on every path, so those are frozen.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/CarrylessForms.h"
#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Transforms/Arithmetic/EmitProducts.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-small-tables"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned IndexBits = 4, NumEntries = 16;

namespace {

/// Entry I is (nibble I of Nibbles) << Shift ^ Constant.
struct SmallTable {
  uint64_t Nibbles = 0;
  unsigned Shift = 0;
  uint64_t Constant = 0;
};

/// Each nibble of Word >> Shift, looked up in Nibbles.
struct Layer {
  Value *Word;
  unsigned Shift;
  uint64_t Nibbles;

  auto key() const { return std::tuple(Word, Shift, Nibbles); }
};

/// The lookups that a layer serves.
struct Demand {
  unsigned NumLookups = 0;
  /// A bit for each register of the result that they read.
  unsigned Registers = 0;

  void add(unsigned Position, const Machine &M) {
    ++NumLookups;
    Registers |= 1 << Position / M.XLen;
  }
};

class Selector {
public:
  Selector(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)),
        ORE(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)) {}

  PreservedAnalyses selectLoops();
  PreservedAnalyses selectUnrolled();

private:
  unsigned getCost(const Demand &D, bool InLoop) const;
  bool decide(Instruction *Where, unsigned OldCost, unsigned NewCost);
  Value *emit(Emitter &B, const Layer &L, const Demand &D) const;
  bool selectLoop(Loop &L);

  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &M;
  OptimizationRemarkEmitter &ORE;
  Replacements Changes;
};

} // namespace

static bool readsConstantTable(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !Load->isSimple() || !Load->getType()->isIntegerTy() ||
      Load->getType()->getIntegerBitWidth() > 64)
    return false;
  const auto *GV =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Load->getPointerOperand()));
  return GV && GV->isConstant() && GV->hasDefinitiveInitializer();
}

/// The table whose entry I is what \p Load reads at \p GetOffset(I) in \p Base.
static std::optional<SmallTable>
readTable(const LoadInst &Load, Value *Base,
          function_ref<APInt(unsigned)> GetOffset) {
  auto *GV = dyn_cast<GlobalVariable>(Base);
  if (!GV || !readsConstantTable(Load))
    return std::nullopt;
  const DataLayout &DL = Load.getDataLayout();
  uint64_t Size = DL.getTypeAllocSize(GV->getValueType());
  std::array<std::optional<uint64_t>, NumEntries> Entries;
  uint64_t Any = 0, All = ~uint64_t(0);
  for (unsigned I = 0; I != NumEntries; ++I) {
    APInt Offset = GetOffset(I);
    if (Offset.uge(Size))
      continue;
    auto *Entry = dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(
        GV->getInitializer(), Load.getType(), Offset, DL));
    if (!Entry)
      return std::nullopt;
    Entries[I] = Entry->getZExtValue();
    Any |= *Entries[I];
    All &= *Entries[I];
  }

  uint64_t Varying = Any & ~All;
  if (!Varying || Varying >> countr_zero(Varying) >= NumEntries)
    return std::nullopt;
  SmallTable T;
  // Keep the nibble of a table of nibbles where it is.
  T.Shift = alignDown(countr_zero(Varying), IndexBits);
  if (Varying >> T.Shift >= NumEntries)
    T.Shift = countr_zero(Varying);
  T.Constant = All & ~(uint64_t(NumEntries - 1) << T.Shift);
  for (unsigned I = 0; I != NumEntries; ++I)
    T.Nibbles |= (Entries[I].value_or(0) >> T.Shift) % NumEntries
                 << IndexBits * I;
  return T;
}

/// On RV32 each half of the table takes an xperm4, which gives 0 for an index
/// into the other.
unsigned Selector::getCost(const Demand &D, bool InLoop) const {
  unsigned Each = M.XLen == 64 ? 1 : 4, Constants = M.XLen == 64 ? 2 : 6;
  return popcount(D.Registers) * Each + (InLoop ? 0 : Constants);
}

Value *Selector::emit(Emitter &B, const Layer &L, const Demand &D) const {
  Type *Ty = B.getIntNTy(bit_width(D.Registers) * M.XLen);
  Value *Word = L.Shift ? B.CreateLShr(L.Word, L.Shift) : L.Word;
  Word = B.CreateIntCast(Word, Ty, Word->getType()->isIntegerTy(32));
  auto Look = [&](uint64_t Table, Value *Indices) {
    return B.call(Intrinsic::riscv_xperm4,
                  {ConstantInt::get(B.XLenTy, Table), Indices});
  };

  Value *Result = Constant::getNullValue(Ty);
  for (unsigned Low = 0; Low != Ty->getIntegerBitWidth(); Low += M.XLen) {
    if (!(D.Registers >> Low / M.XLen & 1))
      continue;
    Value *Part = B.CreateTrunc(Low ? B.CreateLShr(Word, Low) : Word, B.XLenTy);
    if (M.XLen == 64) {
      Part = Look(L.Nibbles, Part);
    } else {
      Value *Upper = Look(Hi_32(L.Nibbles), B.CreateXor(Part, 0x88888888));
      Part = B.CreateOr(Look(Lo_32(L.Nibbles), Part), Upper);
    }
    Part = B.CreateZExt(Part, Ty);
    Result = B.CreateOr(Low ? B.CreateShl(Part, Low) : Part, Result);
  }
  // Several registers then stay one source of the gather that joins the fields.
  return Ty == B.XLenTy ? Result : B.CreateFreeze(Result);
}

bool Selector::decide(Instruction *Where, unsigned OldCost, unsigned NewCost) {
  LLVM_DEBUG(dbgs() << "A layer costs " << NewCost << " for " << OldCost
                    << " at " << *Where << '\n');
  if (M.HasZbkx && NewCost < OldCost) {
    ORE.emit([&] {
      return remarkSelected(DEBUG_TYPE, "SmallTableSelected", Where,
                            "layer of small lookups", "xperm4");
    });
    return true;
  }
  ORE.emit([&] {
    return remarkMissed(
        DEBUG_TYPE, "SmallTableNotSelected", Where, "layer of small lookups",
        NewCost < OldCost
            ? Refusal{"the Zbkx extension is not enabled",
                      "add _zbkx to -march="}
            : Refusal{"xperm4, with its table built, would not beat the loads",
                      "look up more nibbles of one word together"});
  });
  return false;
}

bool Selector::selectLoop(Loop &L) {
  if (!L.isInnermost() || none_of(L.blocks(), [](BasicBlock *BB) {
        return any_of(*BB, readsConstantTable);
      }))
    return false;
  struct Virtual {
    Layer Of;
    Bilinear::Input Input;
    Demand Lookups;
  };
  Forms Values;
  SmallVector<Virtual, 2> Layers;
  const DataLayout &DL = F.getDataLayout();

  auto EvaluateLoad = [&](LoadInst &Load,
                          function_ref<const Bilinear *(Value *)> Get)
      -> std::optional<Bilinear> {
    APInt Offset(M.XLen, 0);
    SmallMapVector<Value *, APInt, 4> Indices;
    auto *GEP = dyn_cast<GEPOperator>(Load.getPointerOperand());
    if (!GEP || !GEP->collectOffset(DL, M.XLen, Indices, Offset) ||
        Indices.size() != 1)
      return std::nullopt;
    Value *Base = GEP->getPointerOperand()->stripAndAccumulateConstantOffsets(
        DL, Offset, /*AllowNonInbounds=*/true);
    const Bilinear *Index = Get(Indices.front().first);
    if (!Index || Index->getNumConditional())
      return std::nullopt;
    // It is a field of an input, and perhaps a constant.
    const Bilinear::Terms &Terms = Index->terms();
    APInt Fixed = Terms.count({}) ? Terms.at({}) : APInt(Index->getWidth(), 0);
    if (Terms.size() != 1 + Terms.count({}))
      return std::nullopt;
    const auto &[From, Mask] = *Terms.rbegin();
    Value *Word = Values.getValue(From.Source);
    unsigned Scale = Mask.countr_zero(), Position = Scale - From.Shift;
    if (!Word || Mask.lshr(Scale).uge(NumEntries))
      return std::nullopt;
    std::optional<SmallTable> T =
        readTable(Load, Base, [&, &Mask = Mask](unsigned I) {
          APInt Bits =
              APInt(64, I).zextOrTrunc(Mask.getBitWidth()) << Scale & Mask;
          return Offset +
                 (Bits ^ Fixed).sextOrTrunc(M.XLen) * Indices.front().second;
        });
    if (!T)
      return std::nullopt;

    Layer Wanted{Word, Position % IndexBits, T->Nibbles};
    Virtual *V = find_if(
        Layers, [&](const Virtual &V) { return V.Of.key() == Wanted.key(); });
    if (V == Layers.end())
      V = &Layers.emplace_back(Virtual{Wanted, Values.addUnnamedInput(), {}});
    Position -= Wanted.Shift;
    V->Lookups.add(Position, M);
    unsigned Width = Load.getType()->getIntegerBitWidth();
    return (Bilinear(V->Input, Bilinear::MaxWidth)
                .shift(T->Shift - Position, Width) &
            APInt(64, uint64_t(NumEntries - 1) << T->Shift).trunc(Width)) ^
           Bilinear(APInt(Width, T->Constant));
  };

  auto Results =
      runLoop(L, FAM.getResult<LoopAnalysis>(F),
              FAM.getResult<DominatorTreeAnalysis>(F), Values, EvaluateLoad);
  if (!Results || Results->empty() || Layers.empty())
    return false;
  // A trip takes a shift and a mask, the lookup, a shift and a join, and a
  // branch. A term takes a shift, a mask and a join.
  unsigned OldCost = 0, NewCost = 0;
  for (const Virtual &V : Layers) {
    OldCost += 7 * V.Lookups.NumLookups;
    NewCost += getCost(V.Lookups, L.getParentLoop());
  }
  for (Instruction *I : *Results) {
    if (Values.lookup(I)->getNumConditional())
      return false;
    NewCost += 3 * Values.lookup(I)->terms().size();
  }
  if (!decide(Results->front(), OldCost, NewCost))
    return false;

  Emitter B(&*L.getHeader()->getFirstInsertionPt(), M);
  B.SetCurrentDebugLocation(Results->front()->getDebugLoc());
  SmallDenseMap<Bilinear::Input, Value *> Emitted;
  for (const Virtual &V : Layers)
    Emitted[V.Input] = emit(B, V.Of, V.Lookups);
  for (Instruction *I : *Results) {
    Value *Sum = Constant::getNullValue(I->getType());
    for (const auto &[T, Mask] : Values.lookup(I)->terms()) {
      Value *V = Emitted.count(T.Source) ? Emitted[T.Source]
                                         : Values.getValue(T.Source);
      Value *Term = B.getInt(Mask);
      if (V) {
        APInt All = APInt::getAllOnes(V->getType()->getIntegerBitWidth());
        Term =
            emitProduct(B, {{V, All}, {nullptr, APInt(1, 1)}, -T.Shift, Mask});
      }
      Sum = B.CreateXor(Term, Sum);
    }
    Changes.add(I, Sum);
  }
  return true;
}

PreservedAnalyses Selector::selectLoops() {
  SmallVector<Loop *> Loops;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (selectLoop(*L))
      Loops.push_back(L);
  return applyAndDeleteLoops(Changes, Loops);
}

PreservedAnalyses Selector::selectUnrolled() {
  using Key = std::tuple<BasicBlock *, Value *, unsigned, uint64_t>;
  MapVector<Key, SmallVector<std::pair<const Lookup *, SmallTable>, 0>> Layers;
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(F).Lookups) {
    if (L.Index.Bits > IndexBits || L.From.Row)
      continue;
    // The rest of a short index's nibble may hold anything.
    if (std::optional<SmallTable> T =
            readTable(*L.Load, L.From.Base, [&](unsigned I) {
              return APInt(64, L.From.Offset +
                                   I % (1 << L.Index.Bits) * L.From.Stride)
                  .trunc(M.XLen);
            }))
      Layers[{L.Load->getParent(), L.Index.Word, L.Index.Shift % IndexBits,
              T->Nibbles}]
          .emplace_back(&L, *T);
  }

  for (const auto &[Of, Lookups] : Layers) {
    auto [BB, Word, Shift, Nibbles] = Of;
    Demand D;
    for (const Lookup *L : make_first_range(Lookups))
      D.add(L->Index.Shift - Shift, M);
    // A field of the result costs what the index did. That saves an addition
    // and a load, and the table's address.
    bool InLoop = FAM.getResult<LoopAnalysis>(F).getLoopFor(BB);
    LoadInst *First = Lookups[0].first->Load;
    if (D.NumLookups < 2 ||
        !decide(First, 2 * D.NumLookups + (InLoop ? 0 : 2), getCost(D, InLoop)))
      continue;
    Emitter B(First, M);
    Value *Result = emit(B, {Word, Shift, Nibbles}, D);
    for (const auto &[L, T] : Lookups) {
      B.SetInsertPoint(L->Load);
      Value *Entry = B.CreateAnd(B.CreateLShr(Result, L->Index.Shift - Shift),
                                 NumEntries - 1);
      Entry =
          B.CreateShl(B.CreateZExtOrTrunc(Entry, L->Load->getType()), T.Shift);
      Changes.add(L->Load, B.CreateXor(Entry, T.Constant));
    }
  }
  return Changes.apply();
}

PreservedAnalyses SelectSmallTablesPass::run(Function &F,
                                             FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled ||
      !(M.HasZbkx ||
        FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).allowExtraAnalysis(
            DEBUG_TYPE)) ||
      none_of(instructions(F), readsConstantTable))
    return PreservedAnalyses::all();

  PreservedAnalyses Preserved = Selector(F, FAM).selectLoops();
  FAM.invalidate(F, Preserved);
  Preserved.intersect(Selector(F, FAM).selectUnrolled());
  return Preserved;
}
