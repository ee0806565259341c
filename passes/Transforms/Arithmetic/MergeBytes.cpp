//===- MergeBytes.cpp - Words spelt byte by byte --------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Portable code reads words and combines blocks one byte at a time:
//
//   p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24   =>   one load
//   a[0] ^= b[0];  ...  a[7] ^= b[7];            =>   two loads, xor, store
//
// Legality: a wide access touches exactly the bytes that the narrow ones did,
// at the place of the last, and no access is moved past one that may alias it.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-bytes"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// How far back an access is looked for.
static constexpr unsigned MaxDistance = 96;

namespace {

class Merger {
public:
  Merger(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), DL(F.getDataLayout()),
        M(FAM.getResult<MachineAnalysis>(F)) {}

  PreservedAnalyses run();

private:
  /// A loaded value, and the bit of the word at which it is put.
  struct Piece {
    LoadInst *Load;
    unsigned Position;
  };

  bool areAdjacent(ArrayRef<Instruction *> Accesses) const;
  bool allowsWideAccess(Instruction *Lowest, unsigned Bytes) const;
  bool canMergeAt(ArrayRef<Instruction *> Accesses, Instruction *Last);
  Value *loadWide(Emitter &B, Instruction *Lowest, unsigned Bytes) const;

  PreservedAnalyses joinByOr();
  SmallVector<Piece, 8> findPieces(Instruction &Root, BitFlow &Flows) const;
  Value *mergeLoads(Instruction &Root, SmallVector<Piece, 8> Pieces);
  bool mergeStores(ArrayRef<Instruction *> Stores);
  bool mergeStores(BasicBlock &BB);
  void report(Instruction *At, StringRef Idiom, StringRef Instruction);

  Function &F;
  FunctionAnalysisManager &FAM;
  const DataLayout &DL;
  const Machine &M;
};

} // namespace

bool Merger::areAdjacent(ArrayRef<Instruction *> Accesses) const {
  auto [Base, Offset] = getBaseAndOffset(*Accesses.front());
  for (Instruction *Access : Accesses) {
    if (getBaseAndOffset(*Access) != std::pair(Base, Offset))
      return false;
    Offset += DL.getTypeStoreSize(getLoadStoreType(Access));
  }
  return true;
}

bool Merger::allowsWideAccess(Instruction *Lowest, unsigned Bytes) const {
  return Bytes <= M.XLen / 8 &&
         (M.HasMisalignedAccess || getLoadStoreAlignment(Lowest) >= Bytes);
}

bool Merger::canMergeAt(ArrayRef<Instruction *> Accesses, Instruction *Last) {
  Sinking Verdict =
      canSink(Accesses, Last, FAM.getResult<AAManager>(F), MaxDistance);
  if (Verdict == Sinking::TooFar)
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkMissed(DEBUG_TYPE, "BytesNotMerged", Last, "bytes",
                          {"their accesses are not all within " +
                               std::to_string(MaxDistance) + " operations",
                           "read them where they are combined"},
                          "left apart");
    });
  return Verdict == Sinking::Legal;
}

Value *Merger::loadWide(Emitter &B, Instruction *Lowest, unsigned Bytes) const {
  return B.CreateAlignedLoad(B.getIntNTy(8 * Bytes),
                             getLoadStorePointerOperand(Lowest),
                             getLoadStoreAlignment(Lowest));
}

void Merger::report(Instruction *At, StringRef Idiom, StringRef Instruction) {
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return remarkSelected(DEBUG_TYPE, "BytesMerged", At, Idiom, Instruction);
  });
}

/// The equally wide loads of which \p Root is made, if they fill a power of two
/// of its low bytes and mostly die with it; the lowest placed first.
SmallVector<Merger::Piece, 8> Merger::findPieces(Instruction &Root,
                                                 BitFlow &Flows) const {
  std::optional<BitGather> G = Flows.findDeepestGather(&Root, /*MaxSources=*/8);
  if (!G || G->Constant || G->Sources.size() < 2 ||
      !isPowerOf2_32(G->Sources.size()))
    return {};
  Type *Ty = G->Sources[0]->getType();
  unsigned Bits = Ty->getIntegerBitWidth(), Total = Bits * G->Sources.size();
  if (Bits < 8 || !isPowerOf2_32(Bits) || Total > G->Bits.size() ||
      G->getVariableBits() != maskTrailingOnes<uint64_t>(Total))
    return {};

  SmallVector<Value *, 8> Addresses;
  for (Value *Source : G->Sources) {
    if (!isa<LoadInst>(Source))
      return {};
    Addresses.push_back(getLoadStorePointerOperand(Source));
  }
  SmallSetVector<Instruction *, 16> Dying =
      findDyingInstructions({&Root}, Addresses);
  SmallVector<Piece, 8> Pieces;
  for (unsigned First = 0; First != Total; First += Bits) {
    int Source = G->Bits[First].Source;
    auto *Load = cast<LoadInst>(G->Sources[Source]);
    if (!Load->isSimple() || Load->getType() != Ty ||
        any_of(Pieces, [=](const Piece &P) { return P.Load == Load; }))
      return {};
    for (unsigned Bit = 0; Bit != Bits; ++Bit)
      if (G->Bits[First + Bit].Source != Source ||
          G->Bits[First + Bit].Bit != int(Bit))
        return {};
    Pieces.push_back({Load, First});
  }
  // Fields that straddle bytes share those at their ends.
  size_t Shared =
      count_if(Pieces, [&](const Piece &P) { return !Dying.contains(P.Load); });
  if (Shared && (Pieces.size() < 4 || Shared > 2 || !M.HasMisalignedAccess))
    return {};
  return Pieces;
}

Value *Merger::mergeLoads(Instruction &Root, SmallVector<Piece, 8> Pieces) {
  sort(Pieces, [&](const Piece &A, const Piece &B) {
    return getBaseAndOffset(*A.Load).second < getBaseAndOffset(*B.Load).second;
  });
  unsigned Bits = Pieces[0].Load->getType()->getIntegerBitWidth();
  unsigned Total = Bits * Pieces.size(), Left = Pieces[0].Position;
  bool IsRotated = !Left || (M.HasRotate && Total >= 32);
  bool IsSwapped = M.HasRotate && Bits == 8;
  SmallVector<Instruction *, 8> Loads;
  for (auto [Index, P] : enumerate(Pieces)) {
    IsRotated &= P.Position == (Left + Index * Bits) % Total;
    IsSwapped &= P.Position == Total - (Index + 1) * Bits;
    Loads.push_back(P.Load);
  }
  if ((!IsRotated && !IsSwapped) || !areAdjacent(Loads))
    return nullptr;

  // sboxa takes any alignment, so a table's entry is worth merging regardless.
  auto *Entry = dyn_cast<GetElementPtrInst>(getBaseAndOffset(*Loads[0]).first);
  bool MayBeLookup =
      M.HasSBox && Entry && Total <= M.XLen &&
      any_of(Entry->indices(), [&](Value *Index) {
        KnownBits Known = computeKnownBits(Index, DL);
        return !Known.isConstant() &&
               Known.countMaxActiveBits() <= Known.countMinTrailingZeros() + 8;
      });
  if ((!allowsWideAccess(Loads[0], Total / 8) && !MayBeLookup) ||
      !canMergeAt(Loads, &Root))
    return nullptr;

  Emitter B(&Root, M);
  Value *Word = loadWide(B, Loads[0], Total / 8);
  report(&Root, "word read in pieces", "one load");
  return IsRotated ? B.rotateLeft(Word, Left)
                   : B.CreateUnaryIntrinsic(Intrinsic::bswap, Word);
}

/// The operation in `store (op (load), (load))` on bytes, if it dies with that.
static BinaryOperator *getStoredOperation(Instruction *I) {
  auto *Store = dyn_cast<StoreInst>(I);
  if (!Store || !Store->isSimple())
    return nullptr;
  auto *Operation = dyn_cast<BinaryOperator>(Store->getValueOperand());
  if (!Operation || !Operation->isBitwiseLogicOp() ||
      !Operation->getType()->isIntegerTy(8) || !Operation->hasOneUse() ||
      !all_of(Operation->operands(), [](Value *V) {
        return isa<LoadInst>(V) && cast<LoadInst>(V)->isSimple() &&
               V->hasOneUse();
      }))
    return nullptr;
  return Operation;
}

bool Merger::mergeStores(ArrayRef<Instruction *> Stores) {
  BinaryOperator *Model = getStoredOperation(Stores.front());
  auto GetLoad = [](BinaryOperator *Operation, unsigned Side) {
    return cast<Instruction>(Operation->getOperand(Side));
  };
  SmallVector<Instruction *, 8> Sides[2];
  for (auto [Index, Store] : enumerate(Stores)) {
    BinaryOperator *Operation = getStoredOperation(Store);
    if (Operation->getOpcode() != Model->getOpcode())
      return false;
    auto [Base, Offset] = getBaseAndOffset(*GetLoad(Model, 0));
    bool IsCommuted = getBaseAndOffset(*GetLoad(Operation, 0)) !=
                      std::pair(Base, Offset + int64_t(Index));
    Sides[0].push_back(GetLoad(Operation, IsCommuted));
    Sides[1].push_back(GetLoad(Operation, !IsCommuted));
  }

  SmallVector<Instruction *, 24> All;
  unsigned Bytes = Stores.size();
  for (ArrayRef<Instruction *> Run :
       {Stores, ArrayRef(Sides[0]), ArrayRef(Sides[1])}) {
    if (!areAdjacent(Run) || !allowsWideAccess(Run.front(), Bytes))
      return false;
    append_range(All, Run);
  }
  if (!canMergeAt(All, Stores.back()))
    return false;

  // Only instruction selection follows, and it merges accesses in the same way,
  // so it does not matter that a poison byte would spread to the whole word.
  Emitter B(Stores.back(), M);
  Value *Words[2];
  for (unsigned Side : {0, 1})
    Words[Side] = loadWide(B, Sides[Side].front(), Bytes);
  B.CreateAlignedStore(B.CreateBinOp(Model->getOpcode(), Words[0], Words[1]),
                       getLoadStorePointerOperand(Stores.front()),
                       getLoadStoreAlignment(Stores.front()));
  report(Stores.front(), "block combined byte by byte", "word operations");

  SmallVector<WeakTrackingVH> Dead;
  for (Instruction *Store : Stores) {
    append_range(Dead, Store->operand_values());
    Store->eraseFromParent();
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return true;
}

bool Merger::mergeStores(BasicBlock &BB) {
  SmallVector<Instruction *> Stores;
  for (Instruction &I : BB)
    if (getStoredOperation(&I))
      Stores.push_back(&I);

  bool Changed = false;
  for (ArrayRef<Instruction *> Rest = Stores; !Rest.empty();) {
    unsigned Bytes = M.XLen / 8;
    while (Bytes > 1 &&
           (Bytes > Rest.size() || !mergeStores(Rest.take_front(Bytes))))
      Bytes /= 2;
    Changed |= Bytes > 1;
    Rest = Rest.drop_front(Bytes);
  }
  return Changed;
}

/// Beyond six pieces LLVM no longer sees that a sum of them has no carries.
PreservedAnalyses Merger::joinByOr() {
  std::optional<BitFlow> Flows;
  Replacements Changes;
  for (Instruction &I : instructions(F)) {
    if (!isJoin(&I) || match(&I, m_DisjointOr(m_Value(), m_Value())) ||
        !BitFlow::isTracked(&I) ||
        !match(&I, m_c_BinOp(m_Shl(m_ZExt(m_Load(m_Value())), m_Constant()),
                             m_Value())))
      continue;
    if (!Flows)
      Flows.emplace(F);
    Value *L = I.getOperand(0), *R = I.getOperand(1);
    if (~(Flows->getKnown(L).Zero | Flows->getKnown(R).Zero))
      continue;
    Changes.add(&I, Emitter(&I, M).Insert(
                        BinaryOperator::CreateDisjoint(Instruction::Or, L, R)));
  }
  return Changes.apply();
}

PreservedAnalyses Merger::run() {
  PreservedAnalyses PA = joinByOr();
  // A word is whole where something other than its own assembly uses it.
  auto IsAssembly = [](const Value *V) {
    return match(V, m_DisjointOr(m_Value(), m_Value())) ||
           match(V, m_BSwap(m_Value()));
  };
  SmallVector<Instruction *> Roots;
  for (BasicBlock &BB : F)
    for (Instruction &I : reverse(BB))
      if (IsAssembly(&I) && !(I.hasOneUse() && IsAssembly(I.user_back())))
        Roots.push_back(&I);

  Replacements Changes;
  std::optional<BitFlow> Flows;
  SmallPtrSet<Value *, 32> Merged;
  for (Instruction *Root : Roots) {
    if (!Flows)
      Flows.emplace(F);
    SmallVector<Piece, 8> Pieces = findPieces(*Root, *Flows);
    if (all_of(Pieces, [&](const Piece &P) { return Merged.contains(P.Load); }))
      continue;
    Value *Word = mergeLoads(*Root, Pieces);
    if (!Word)
      continue;
    for (const Piece &P : Pieces)
      Merged.insert(P.Load);
    Changes.add(Root, Emitter(Root, M).CreateZExt(Word, Root->getType()));
  }

  PA.intersect(Changes.apply());
  for (BasicBlock &BB : F)
    if (mergeStores(BB))
      PA = PreservedAnalyses::allInSet<CFGAnalyses>();
  return PA;
}

PreservedAnalyses MergeBytesPass::run(Function &F,
                                      FunctionAnalysisManager &FAM) {
  if (!FAM.getResult<MachineAnalysis>(F).Enabled)
    return PreservedAnalyses::all();
  return Merger(F, FAM).run();
}
