//===- PackWords.cpp - Words that stay in vectors -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector round starts by moving four words into lanes, and ends by moving
// four out. This pass does the work between rounds on whole vectors instead:
//
//   {bswap(p[0]) ^ k[0], ..., bswap(p[3]) ^ k[3]}    shuffle(load p) ^ load k
//   q[0] = v[0]; ...; q[3] = v[3]                    store v, q
//
// It follows xors, byte swaps and phis, lane by lane, so any choice of four
// words is correct. Four loads become one at the place of the last, and so do
// four stores, if nothing in between can tell.
//
// LLVM's SLP vectoriser does not reassociate, and would not stop at the rounds.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/OnChip/Vectors.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static constexpr unsigned MaxDepth = 5, MaxLeaves = 8, MaxDistance = 256;

namespace {

/// Why two words may as well be in one vector.
enum class Kinship { None, Memory, Vector };

class WordPacker {
public:
  WordPacker(Function &F, FunctionAnalysisManager &FAM)
      : F(F), DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        AA(FAM.getResult<AAManager>(F)) {}

  void run(ArrayRef<InsertElementInst *> Seeds);

private:
  bool isAt(Instruction *First, Instruction *Other, unsigned Lane) const;
  Kinship getKinship(Value *First, Value *Other, unsigned Lane,
                     unsigned Depth = 0) const;
  Kinship getKinship(const Quad &Q) const;
  Instruction *getLatest(const Quad &Q) const;
  bool canMerge(const Quad &Accesses) const;

  Value *pack(const Quad &Q, unsigned Depth = 0);
  Value *packPhis(const Quad &Q, unsigned Depth);
  Value *packXors(const Quad &Q, IRBuilder<> &B, unsigned Depth);
  Value *packLeaves(const Quad &Q, IRBuilder<> &B, unsigned Depth);
  void packStores(BasicBlock &BB);

  Function &F;
  DominatorTree &DT;
  ScalarEvolution &SE;
  AAResults &AA;
  std::map<Quad, Value *> Packed;
  /// The vector phi and the lane that stand for each word's phi.
  SmallMapVector<PHINode *, std::pair<PHINode *, unsigned>, 16> PackedPhis;
  Replacements Changes;
  SmallVector<Instruction *> MergedStores;
};

} // namespace

/// Whether \p Other accesses the word \p Lane words after \p First's.
bool WordPacker::isAt(Instruction *First, Instruction *Other,
                      unsigned Lane) const {
  Type *Word = getLoadStoreType(First);
  return First->getParent() == Other->getParent() && !Other->isVolatile() &&
         !Other->isAtomic() && !getLoadStoreAddressSpace(Other) &&
         getLoadStoreType(Other)->isIntegerTy(32) &&
         getPointersDiff(Word, getLoadStorePointerOperand(First), Word,
                         getLoadStorePointerOperand(Other), F.getDataLayout(),
                         SE, /*StrictCheck=*/true) == int(Lane);
}

/// A guess, for \p First in lane 0 and \p Other in lane \p Lane.
Kinship WordPacker::getKinship(Value *First, Value *Other, unsigned Lane,
                               unsigned Depth) const {
  auto *A = dyn_cast<Instruction>(First), *B = dyn_cast<Instruction>(Other);
  if (!A || !B || A->getOpcode() != B->getOpcode() || Depth > MaxDepth)
    return Kinship::None;
  if (isa<LoadInst>(A))
    return isAt(A, B, Lane) ? Kinship::Memory : Kinship::None;
  if (isa<ExtractElementInst>(A))
    return A->getOperand(0) == B->getOperand(0) ? Kinship::Vector
                                                : Kinship::None;
  auto Of = [&](Value *X, Value *Y) {
    return getKinship(X, Y, Lane, Depth + 1);
  };
  if (match(A, m_BSwap(m_Value())) && match(B, m_BSwap(m_Value())))
    return Of(A->getOperand(0), B->getOperand(0));

  Kinship Best = Kinship::None, Worst = Kinship::Vector;
  if (A->getOpcode() == Instruction::Xor) {
    for (Value *X : A->operands())
      for (Value *Y : B->operands())
        Best = std::max(Best, Of(X, Y));
    return Best;
  }
  auto *Phi = dyn_cast<PHINode>(A);
  if (!Phi || A->getParent() != B->getParent() ||
      Phi->getNumIncomingValues() > 4)
    return Kinship::None;
  for (BasicBlock *From : Phi->blocks()) {
    Kinship K = Of(Phi->getIncomingValueForBlock(From),
                   cast<PHINode>(B)->getIncomingValueForBlock(From));
    Best = std::max(Best, K);
    Worst = std::min(Worst, K);
  }
  // Words that are loaded and then counted up are better left apart.
  return Best == Kinship::Vector ? Best : Worst;
}

Kinship WordPacker::getKinship(const Quad &Q) const {
  Kinship Worst = Kinship::Vector;
  for (auto [Lane, Word] : enumerate(Q))
    Worst = std::min(Worst, getKinship(Q[0], Word, Lane));
  return Worst;
}

/// The words all dominate some use, so one of them comes last. Null if none is
/// an instruction.
Instruction *WordPacker::getLatest(const Quad &Q) const {
  Instruction *Latest = nullptr;
  for (Value *V : Q)
    if (auto *I = dyn_cast<Instruction>(V))
      if (!Latest || (Latest->getParent() == I->getParent()
                          ? precedes(Latest, I)
                          : DT.dominates(Latest->getParent(), I->getParent())))
        Latest = I;
  return Latest;
}

/// Whether four loads, or stores, can all be made at the place of the last.
bool WordPacker::canMerge(const Quad &Accesses) const {
  std::array<Instruction *, 4> Run;
  for (auto [Lane, V] : enumerate(Accesses))
    if (Run[Lane] = cast<Instruction>(V); !isAt(Run[0], Run[Lane], Lane))
      return false;
  return canSink(Run, getLatest(Accesses), AA, MaxDistance) == Sinking::Legal;
}

static Quad getOperands(const Quad &Q, unsigned Index) {
  Quad Operands;
  transform(Q, Operands.begin(),
            [=](Value *V) { return cast<User>(V)->getOperand(Index); });
  return Operands;
}

Value *WordPacker::packPhis(const Quad &Q, unsigned Depth) {
  auto *First = cast<PHINode>(Q[0]);
  BasicBlock *BB = First->getParent();
  // Nothing can be put between an invoke and its successor.
  if (BB->isEHPad() || any_of(First->blocks(), [](BasicBlock *From) {
        return !isa<BranchInst, SwitchInst>(From->getTerminator());
      }))
    return nullptr;
  IRBuilder<> B(First);
  PHINode *Phi = B.CreatePHI(getBytesType(B), First->getNumIncomingValues());
  Packed[Q] = Phi;
  for (auto [Lane, Word] : enumerate(Q))
    PackedPhis.insert({cast<PHINode>(Word), {Phi, Lane}});

  for (BasicBlock *From : First->blocks()) {
    Quad Words;
    transform(Q, Words.begin(), [=](Value *V) {
      return cast<PHINode>(V)->getIncomingValueForBlock(From);
    });
    Phi->addIncoming(pack(Words, Depth + 1), From);
  }
  return Phi;
}

static SmallVector<Value *, MaxLeaves> getLeaves(Value *Root) {
  SmallVector<Value *, MaxLeaves> Leaves{Root};
  for (unsigned I = 0; I != Leaves.size() && Leaves.size() != MaxLeaves;) {
    Value *L, *R;
    if (match(Leaves[I], m_Xor(m_Value(L), m_Value(R))) &&
        (Leaves[I] == Root || Leaves[I]->hasOneUse())) {
      Leaves[I] = L;
      Leaves.push_back(R);
    } else {
      ++I;
    }
  }
  return Leaves;
}

/// Takes the operands that belong together out of four xor trees.
Value *WordPacker::packXors(const Quad &Q, IRBuilder<> &B, unsigned Depth) {
  std::array<SmallVector<Value *, MaxLeaves>, 4> Leaves;
  transform(Q, Leaves.begin(), getLeaves);
  Value *Total = nullptr;
  for (Value *First : to_vector(Leaves[0])) {
    std::array<Value **, 4> Found;
    bool IsComplete = all_of(seq(4u), [&](unsigned Lane) {
      Found[Lane] = find_if(Leaves[Lane], [&](Value *V) {
        return (Lane != 0 || V == First) &&
               getKinship(First, V, Lane) != Kinship::None;
      });
      return Found[Lane] != Leaves[Lane].end();
    });
    if (!IsComplete)
      continue;
    Value *Part = pack({*Found[0], *Found[1], *Found[2], *Found[3]}, Depth + 1);
    Total = Total ? xorVectors(B, Total, Part) : Part;
    for (auto [Rest, Leaf] : zip_equal(Leaves, Found))
      Rest.erase(Leaf);
  }
  if (!Total || all_of(Leaves, [](auto &Rest) { return Rest.empty(); }))
    return Total;

  Quad Others;
  for (auto [Other, Rest] : zip_equal(Others, Leaves)) {
    Other = Rest.empty() ? B.getInt32(0) : Rest.pop_back_val();
    for (Value *Leaf : Rest)
      Other = B.CreateXor(Other, Leaf);
  }
  return xorVectors(B, Total, buildVector(B, Others));
}

Value *WordPacker::packLeaves(const Quad &Q, IRBuilder<> &B, unsigned Depth) {
  Type *Words = FixedVectorType::get(B.getInt32Ty(), 4);
  if (auto *Load = dyn_cast<LoadInst>(Q[0])) {
    if (!canMerge(Q))
      return nullptr;
    return B.CreateAlignedLoad(getBytesType(B), Load->getPointerOperand(),
                               Load->getAlign());
  }
  if (match(Q[0], m_BSwap(m_Value())))
    return shuffleWords(B, pack(getOperands(Q, 0), Depth + 1), {0, 1, 2, 3},
                        /*Swap=*/true);

  std::array<unsigned, 4> From;
  for (auto [Word, Lane] : zip_equal(Q, From)) {
    uint64_t Index;
    if (!match(Word, m_ExtractElt(m_Value(), m_ConstantInt(Index))) ||
        Index > 3)
      return nullptr;
    Lane = Index;
  }
  Value *Vector = cast<User>(Q[0])->getOperand(0);
  return Vector->getType() == Words ? shuffleWords(B, Vector, From) : nullptr;
}

/// The vector is computed as soon as its words are, so it serves all their
/// uses.
Value *WordPacker::pack(const Quad &Q, unsigned Depth) {
  if (auto It = Packed.find(Q); It != Packed.end())
    return It->second;
  Instruction *Latest = getLatest(Q);
  IRBuilder<> B(Latest ? &**Latest->getInsertionPointAfterDef()
                       : &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Vector = nullptr;
  if (Depth < 4 * MaxDepth && getKinship(Q) != Kinship::None)
    Vector = isa<PHINode>(Q[0])          ? packPhis(Q, Depth)
             : isa<BinaryOperator>(Q[0]) ? packXors(Q, B, Depth)
                                         : packLeaves(Q, B, Depth);
  return Packed[Q] = Vector ? Vector : asBytes(B, buildVector(B, Q));
}

/// Whether \p V is a lane of a vector, but for xors and byte swaps.
static bool comesFromLane(Value *V, unsigned Depth = 0) {
  Value *L, *R;
  if (Depth != MaxDepth && match(V, m_Xor(m_Value(L), m_Value(R))))
    return comesFromLane(L, Depth + 1) || comesFromLane(R, Depth + 1);
  if (Depth != MaxDepth && match(V, m_BSwap(m_Value(L))))
    return comesFromLane(L, Depth + 1);
  return isa<ExtractElementInst>(V);
}

void WordPacker::packStores(BasicBlock &BB) {
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : BB)
    if (auto *Store = dyn_cast<StoreInst>(&I))
      if (Store->getValueOperand()->getType()->isIntegerTy(32) &&
          comesFromLane(Store->getValueOperand()))
        Stores.push_back(Store);

  while (Stores.size() >= 4) {
    Quad Group;
    ArrayRef<StoreInst *> Window = ArrayRef(Stores).take_back(4);
    StoreInst *const *First = find_if(Window, [&](StoreInst *First) {
      return all_of(seq(4u), [&](unsigned Lane) {
        StoreInst *const *It =
            find_if(Window, [&](StoreInst *S) { return isAt(First, S, Lane); });
        return It != Window.end() && (Group[Lane] = *It);
      });
    });
    if (First == Window.end() || !canMerge(Group) ||
        getKinship(getOperands(Group, 0)) != Kinship::Vector) {
      Stores.pop_back();
      continue;
    }
    Value *Vector = pack(getOperands(Group, 0));
    IRBuilder<> B(Window.back());
    B.CreateAlignedStore(Vector, (*First)->getPointerOperand(),
                         (*First)->getAlign());
    append_range(MergedStores, Window);
    Stores.pop_back_n(4);
  }
}

/// The words that a chain of insertions, ending in \p Last, puts in a vector.
static std::optional<Quad> getInserted(Value *Last) {
  Quad Words;
  for (unsigned Lane : reverse(seq(4u)))
    if (!match(Last, m_InsertElt(m_Value(Last), m_Value(Words[Lane]),
                                 m_SpecificInt(Lane))))
      return std::nullopt;
  return Words;
}

void WordPacker::run(ArrayRef<InsertElementInst *> Seeds) {
  for (InsertElementInst *Seed : Seeds)
    if (std::optional<Quad> Words = getInserted(Seed);
        Words && getKinship(*Words) != Kinship::None) {
      IRBuilder<> B(Seed);
      Changes.add(Seed, asWords(B, pack(*Words)));
    }
  for (BasicBlock &BB : F)
    if (DT.isReachableFromEntry(&BB))
      packStores(BB);

  // Last, so that these come before all the code that was put after the phis.
  for (auto [Word, Place] : reverse(PackedPhis)) {
    IRBuilder<> B(&*Word->getParent()->getFirstInsertionPt());
    Changes.add(Word,
                B.CreateExtractElement(asWords(B, Place.first), Place.second));
  }

  SmallVector<WeakTrackingVH> Stored;
  for (Instruction *Store : MergedStores) {
    append_range(Stored, Store->operand_values());
    Store->eraseFromParent();
  }
  Changes.apply();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Stored);
}

PreservedAnalyses PackWordsPass::run(Function &F,
                                     FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled || !M.HasVectorPTLU)
    return PreservedAnalyses::all();

  Type *Words = FixedVectorType::get(Type::getInt32Ty(F.getContext()), 4);
  SmallVector<InsertElementInst *> Seeds;
  bool HasRounds = false, HasInvokedWords = false;
  for (Instruction &I : instructions(F)) {
    HasRounds |= match(&I, m_Intrinsic<Intrinsic::xcrypt_vptlu>()) ||
                 match(&I, m_Intrinsic<Intrinsic::xcrypt_vptlux>());
    HasInvokedWords |= I.isTerminator() && I.getType()->isIntegerTy(32);
    if (isa<InsertElementInst>(I) && I.getType() == Words &&
        FAM.getResult<DominatorTreeAnalysis>(F).isReachableFromEntry(
            I.getParent()))
      Seeds.push_back(cast<InsertElementInst>(&I));
  }
  // A word that a terminator defines has no place straight after it.
  if (!HasRounds || HasInvokedWords)
    return PreservedAnalyses::all();
  WordPacker(F, FAM).run(Seeds);
  assertWellFormed(F);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
