//===- WidenByteRuns.cpp - Unrolled bytes, by words -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is left of a short loop over bytes once it is unrolled:
//
//   out[0] = a[0] ^ b[0];  ...  out[15] = a[15] ^ b[15];
//     =>   if (aligned and apart) two words; else as it was;
//
// The bytes may also be carried round a loop, as in a sum of rows. Such words
// are made only if they need no test of overlap, and AlignBuffers tests their
// alignment.
//
// Legality: a bitwise operation or a phi treats each byte by itself, and
// nothing else uses the bytes. WordGuard covers the accesses.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Bytes/ByteLanes.h"
#include "XCrypt/Transforms/Bytes/BytePasses.h"
#include "XCrypt/Transforms/Bytes/WordEmitter.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-byte-runs"

using namespace llvm;
using namespace llvm::xcrypt;

/// The stores that are looked at together: two blocks of 64 bytes.
static constexpr size_t MaxStores = 128;

namespace {

struct Run {
  ByteLanes Words;
  /// None if the words reach beyond the stores' stretch of code.
  std::optional<WordGuard> Guard;
};

class Widener {
public:
  Widener(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)), Guards(F, FAM),
        B(F, M) {}

  bool run();

private:
  SmallVector<ByteWord> findWords(ArrayRef<Instruction *> Stores, size_t Width);
  int getSaving(const ByteLanes &Words) const;
  bool plan(Run &R, Instruction *Begin);
  bool findRun(ArrayRef<Instruction *> Stores, size_t Width,
               Instruction *Begin);
  Value *emitLeaf(const Lanes &L);
  Value *emit(const Run &R, unsigned Index, Instruction *User);
  void rewrite(const Run &R);

  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &M;
  WordGuards Guards;
  WordEmitter B;
  std::vector<Run> Runs;
  /// The members of the runs so far.
  SmallPtrSet<Value *, 32> Taken;
  SmallVector<Value *, 16> Emitted;
  SmallVector<WeakTrackingVH> Dead;
};

} // namespace

SmallVector<ByteWord> Widener::findWords(ArrayRef<Instruction *> Stores,
                                         size_t Width) {
  // The second store to a byte belongs with the second stores to the others.
  DenseMap<std::pair<const SCEV *, int64_t>, unsigned> Earlier;
  MapVector<std::pair<const SCEV *, unsigned>, SmallVector<Instruction *, 16>>
      Buffers;
  for (Instruction *Store : Stores) {
    Address At = Guards.getAddress(*Store);
    Buffers[{At.Base, Earlier[{At.Base, At.Offset}]++}].push_back(Store);
  }
  SmallVector<ByteWord> Words;
  for (auto &Own : make_second_range(Buffers)) {
    sort(Own, [&](Instruction *P, Instruction *Q) {
      return Guards.getAddress(*P).Offset < Guards.getAddress(*Q).Offset;
    });
    for (ArrayRef<Instruction *> Rest = Own; Rest.size() >= Width;) {
      bool IsWord = Guards.isAbove(*Rest[Width - 1], *Rest[0], Width - 1);
      if (IsWord)
        Words.emplace_back(Rest.take_front(Width));
      Rest = Rest.drop_front(IsWord ? Width : 1);
    }
  }
  return Words;
}

int Widener::getSaving(const ByteLanes &Words) const {
  int Saving = 0;
  for (const Lanes &L : Words.All) {
    for (Instruction *I : L.Members)
      Saving += M.getCost(*I);
    if (L.K == Lanes::Fixed)
      Saving -= L.Values.size();
    else if (L.K == Lanes::Pieces)
      Saving -= M.HasRotate ? 0 : 4 * L.Values.size();
    else if (L.K != Lanes::Phi)
      Saving -= L.Members.size() / L.Values.size();
  }
  return Saving;
}

bool Widener::plan(Run &R, Instruction *Begin) {
  SmallVector<ByteWord> Near;
  SmallVector<Instruction *> Members;
  bool IsLocal = true, HasPhi = false, IsAligned = true;
  for (const Lanes &L : R.Words.All) {
    if (any_of(L.Values, [&](Value *V) { return Taken.contains(V); }))
      return false;
    bool IsAccess = L.K == Lanes::Load || L.K == Lanes::Store;
    ByteWord Word(L.getRoots());
    HasPhi |= L.K == Lanes::Phi;
    IsAligned &= !IsAccess ||
                 getLoadStoreAlignment(Word[0]) >= Guards.getAlignment(Word);
    if (all_of(L.Members, [&](Instruction *I) {
          return I->getParent() == Begin->getParent() && !I->comesBefore(Begin);
        })) {
      append_range(Members, L.Members);
      if (IsAccess)
        Near.push_back(Word);
      continue;
    }
    IsLocal = false;
    if (IsAccess && !Guards.areApart(Word, Word))
      return false;
  }
  int Saving = getSaving(R.Words);
  if (Saving <= 0)
    return false;
  if (!IsLocal)
    return (IsAligned || HasPhi) && Guards.areApart(Near, Members);
  // Tests that fail should add little. For words that are in registers already,
  // AlignBuffers has the better places.
  bool Loads = any_of(R.Words.All, [](auto &L) { return L.K == Lanes::Load; });
  R.Guard = Guards.emit(Near, Members, Loads ? Saving / 3 : 0);
  return R.Guard.has_value();
}

bool Widener::findRun(ArrayRef<Instruction *> Stores, size_t Width,
                      Instruction *Begin) {
  if (Stores.size() < Width)
    return false;
  Run R;
  for (const ByteWord &Word : findWords(Stores, Width))
    R.Words.add(Word, Guards);
  if (R.Words.All.empty() || !R.Words.isClosed() || !plan(R, Begin))
    return false;
  for (const Lanes &L : R.Words.All)
    Taken.insert(L.Members.begin(), L.Members.end());
  FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return remarkRewritten(DEBUG_TYPE, "ByteRunWidened",
                           R.Words.All.back().Members.front(), "run of bytes",
                           "combined " + Twine(Width) + " at a time");
  });
  Runs.push_back(std::move(R));
  return true;
}

Value *Widener::emitLeaf(const Lanes &L) {
  Type *Ty = B.getIntNTy(8 * L.Values.size());
  if (all_equal(L.Values))
    return B.CreateTrunc(B.repeat(L.Values[0]), Ty);
  Value *Word = ConstantInt::get(Ty, 0);
  auto Put = [&](Value *Part, unsigned Lane) {
    Word = B.CreateOr(Word, B.CreateShl(B.CreateZExt(Part, Ty), 8 * Lane));
  };
  for (unsigned Lane = 0; Lane != L.Values.size();) {
    if (L.K == Lanes::Fixed) {
      Put(L.Values[Lane], Lane);
      ++Lane;
      continue;
    }
    auto [Source, First] = getPieceOf(L.Values[Lane]);
    uint64_t Last = getPieceOf(L.Values[Lane + 3]).second, Size = 4;
    bool IsReversed = Last < First;
    if (uint64_t Step = IsReversed ? -8 : 8;
        Lane + 8 == L.Values.size() &&
        getPieceOf(L.Values[4]) == std::pair(Source, Last + Step) &&
        getPieceOf(L.Values[7]).second == Last + 4 * Step) {
      Last += 4 * Step;
      Size = 8;
    }
    Value *Part = B.CreateZExtOrTrunc(
        B.CreateLShr(Source, std::min(First, Last)), B.getIntNTy(8 * Size));
    Put(IsReversed ? B.CreateUnaryIntrinsic(Intrinsic::bswap, Part) : Part,
        Lane);
    Lane += Size;
  }
  return Word;
}

/// A word without members is made just before its one user.
Value *Widener::emit(const Run &R, unsigned Index, Instruction *User) {
  const Lanes &L = R.Words.All[Index];
  if (Emitted[Index])
    return Emitted[Index];
  if (L.Members.empty()) {
    B.SetInsertPoint(User);
    return emitLeaf(L);
  }
  Instruction *First = L.Members.front(), *Place = getLast(L.getRoots());
  Type *Ty = B.getIntNTy(8 * L.Values.size());
  if (L.K == Lanes::Phi) {
    B.SetInsertPoint(Place);
    PHINode *Phi = B.CreatePHI(Ty, L.Operands.size());
    Emitted[Index] = Phi;
    for (auto [From, Operand] :
         zip_equal(cast<PHINode>(First)->blocks(), L.Operands))
      Phi->addIncoming(Phi->getBasicBlockIndex(From) < 0
                           ? emit(R, Operand, From->getTerminator())
                           : Phi->getIncomingValueForBlock(From),
                       From);
    return Phi;
  }

  SmallVector<Value *, 4> Operands;
  for (unsigned Operand : L.Operands)
    Operands.push_back(emit(R, Operand, Place));
  // A phi among the operands may have led back here.
  if (Emitted[Index])
    return Emitted[Index];
  B.SetInsertPoint(Place);
  if (L.K == Lanes::Logic) {
    Value *Word = Operands.front();
    for (Value *Term : drop_begin(Operands))
      Word = B.Insert(BinaryOperator::Create(
          cast<BinaryOperator>(First)->getOpcode(), Word, Term));
    return Emitted[Index] = Word;
  }
  Value *Pointer = getLoadStorePointerOperand(First);
  Align Wanted = Guards.getAlignment(ByteWord(L.getRoots())),
        Known = R.Guard ? Wanted : getLoadStoreAlignment(First);
  if (Known < Wanted)
    F.addFnAttr(UnalignedWordsAttribute);
  if (L.K == Lanes::Store)
    return B.CreateAlignedStore(Operands[0], Pointer, Known);
  return Emitted[Index] = B.CreateAlignedLoad(Ty, Pointer, Known);
}

void Widener::rewrite(const Run &R) {
  Emitted.assign(R.Words.All.size(), nullptr);
  for (auto [Index, L] : enumerate(R.Words.All))
    if (L.K == Lanes::Store)
      emit(R, Index, nullptr);
  for (const Lanes &L : R.Words.All)
    for (Instruction *I : L.Members) {
      append_range(Dead, I->operand_values());
      if (!I->use_empty())
        I->replaceAllUsesWith(PoisonValue::get(I->getType()));
      I->eraseFromParent();
    }
}

bool Widener::run() {
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    if (BB->getTerminator()->hasMetadata(FallbackMetadata))
      continue;
    SmallVector<Instruction *, 16> Stores;
    Instruction *Begin = &*BB->getFirstNonPHIIt();
    for (Instruction &I : *BB) {
      bool IsEnd = !Guards.canPass(I) || I.isTerminator();
      if (!IsEnd && isa<StoreInst>(I) && getLoadStoreType(&I)->isIntegerTy(8))
        Stores.push_back(&I);
      if (IsEnd || Stores.size() == MaxStores) {
        for (size_t Width = M.XLen / 8; Width >= 4; Width /= 2)
          if (findRun(Stores, Width, Begin))
            break;
        Stores.clear();
        Begin = I.getNextNode();
      }
    }
  }

  // Versioning would put phis between the bytes of a run and their sources.
  for (const Run &R : Runs)
    if (!R.Guard)
      rewrite(R);
  for (const Run &R : reverse(Runs))
    if (R.Guard) {
      R.Guard->apply();
      rewrite(R);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return !Runs.empty();
}

PreservedAnalyses WidenByteRunsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || M.OptForSize || F.hasFnAttribute(FallbackAttribute) ||
      !Widener(F, FAM).run())
    return PreservedAnalyses::all();
  assertWellFormed(F);
  return PreservedAnalyses::none();
}
