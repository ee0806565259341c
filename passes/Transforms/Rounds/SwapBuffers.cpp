//===- SwapBuffers.cpp - Two buffers whose pointers change places ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A round that reads one local array and writes another, and then swaps the two
// pointers, hides both from SROA. Here the pointers stay put, and the contents
// change places instead:
//
//   p = a; q = b;  for (...) { step(q, p); swap(p, q); }  use(p);
//     =>           for (...) { step(b, a); swap(*a, *b); }  use(a);
//
// Legality: the arrays are only loaded, stored and copied, through their own
// names or phis of them. Each phi is given one array, and where it would have
// taken the other, the contents are exchanged on that edge. No older name is
// used beyond such an edge, so every access finds the bytes that it found
// before.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr unsigned MaxBytes = 64, MaxPhis = 16, MaxPairs = 4;

namespace {

class Unswapper {
public:
  Unswapper(AllocaInst &A, AllocaInst &B) : Arrays{&A, &B} {}

  bool run(Function &F) {
    if (!findNames() || !findSwaps(F) ||
        !all_of(Names, [&](auto &Name) { return endsAtSwaps(Name.first); }))
      return false;
    apply();
    return true;
  }

private:
  using Edge = std::pair<BasicBlock *, BasicBlock *>;

  bool findNames();
  bool findSwaps(Function &F);
  bool endsAtSwaps(Instruction *Name);
  void apply();

  std::array<AllocaInst *, 2> Arrays;
  /// The arrays and their phis, each with the blocks that use it.
  MapVector<Instruction *, SmallSetVector<BasicBlock *, 4>> Names;
  DenseMap<Value *, unsigned> ArrayOf;
  SmallSetVector<Edge, 4> Swaps;
  SmallVector<Instruction *, 4> Lifetimes;
};

} // namespace

bool Unswapper::findNames() {
  SmallVector<std::pair<Instruction *, Instruction *>> Worklist;
  auto AddName = [&](Instruction *Name) {
    if (Names.try_emplace(Name).second)
      Worklist.emplace_back(Name, Name);
  };
  for_each(Arrays, AddName);
  while (!Worklist.empty() && Names.size() <= MaxPhis) {
    auto [Pointer, Name] = Worklist.pop_back_val();
    for (Use &U : Pointer->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      auto *Phi = dyn_cast<PHINode>(User);
      if (User->isLifetimeStartOrEnd()) {
        Lifetimes.push_back(User);
        continue;
      }
      Names[Name].insert(Phi ? Phi->getIncomingBlock(U) : User->getParent());
      if (Phi && Pointer == Name)
        AddName(Phi);
      else if (isa<GetElementPtrInst>(User) && User->getType()->isPointerTy())
        Worklist.emplace_back(User, Name);
      else if (User->isVolatile() || User->isAtomic() ||
               !(isa<LoadInst, MemIntrinsic>(User) ||
                 (isa<StoreInst>(User) && U.getOperandNo() == 1)))
        return false;
    }
  }
  return Worklist.empty();
}

/// The phis of a block must all be swapped on an edge, or none of them.
bool Unswapper::findSwaps(Function &F) {
  ArrayOf = {{Arrays[0], 0}, {Arrays[1], 1}};
  SmallVector<PHINode *> Phis;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    auto From = find_if(predecessors(BB), [&](BasicBlock *Pred) {
      return all_of(BB->phis(), [&](PHINode &Phi) {
        return !Names.contains(&Phi) ||
               ArrayOf.contains(Phi.getIncomingValueForBlock(Pred));
      });
    });
    for (PHINode &Phi : BB->phis())
      if (Names.contains(&Phi) && From != pred_end(BB)) {
        unsigned Array = ArrayOf.lookup(Phi.getIncomingValueForBlock(*From));
        ArrayOf[&Phi] = Array;
        Phis.push_back(&Phi);
      }
  }

  DenseMap<Edge, unsigned> Swapped;
  for (PHINode *Phi : Phis)
    for (auto [In, From] : zip_equal(Phi->incoming_values(), Phi->blocks())) {
      Edge Way{From, Phi->getParent()};
      unsigned Differs = ArrayOf.lookup(In) != ArrayOf[Phi];
      if (!ArrayOf.contains(In) ||
          !isa<BranchInst, SwitchInst>(From->getTerminator()) ||
          Swapped.try_emplace(Way, Differs).first->second != Differs)
        return false;
      if (Differs)
        Swaps.insert(Way);
    }
  return ArrayOf.size() == Names.size() && !Swaps.empty();
}

/// Whether no swap lies between \p Name and a use of it.
bool Unswapper::endsAtSwaps(Instruction *Name) {
  SmallSetVector<BasicBlock *, 4> Live = Names[Name];
  for (unsigned N = 0; N != Live.size(); ++N)
    if (BasicBlock *BB = Live[N]; BB != Name->getParent())
      for (BasicBlock *From : predecessors(BB)) {
        if (Swaps.contains({From, BB}))
          return false;
        Live.insert(From);
      }
  return true;
}

void Unswapper::apply() {
  Align Alignment = std::max(Arrays[0]->getAlign(), Arrays[1]->getAlign());
  uint64_t Size = *Arrays[0]->getAllocationSize(Arrays[0]->getDataLayout());
  IRBuilder<> B(Arrays[0]);
  Value *Spare = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Size));
  for (Instruction *Marker : Lifetimes)
    Marker->eraseFromParent();
  for (Instruction *Name : make_first_range(Names))
    if (auto *Array = dyn_cast<AllocaInst>(Name)) {
      Array->setAlignment(Alignment);
    } else {
      Name->replaceAllUsesWith(Arrays[ArrayOf[Name]]);
      Name->eraseFromParent();
    }
  for (auto [From, To] : Swaps) {
    B.SetInsertPoint(
        SplitBlockPredecessors(To, From, ".swap")->getTerminator());
    std::array<Value *, 4> Cycle{Spare, Arrays[0], Arrays[1], Spare};
    for (unsigned N = 0; N != 3; ++N)
      B.CreateMemCpy(Cycle[N], Align(1), Cycle[N + 1], Align(1), Size);
  }
}

void xcrypt::unswapBuffers(Function &F, FunctionAnalysisManager &FAM) {
  SmallSetVector<std::pair<AllocaInst *, AllocaInst *>, MaxPairs> Pairs;
  for (BasicBlock &BB : F)
    for (PHINode &Phi : BB.phis()) {
      SmallVector<const Value *, 2> Objects;
      if (Phi.getType()->isPointerTy() && Pairs.size() != MaxPairs)
        getUnderlyingObjects(&Phi, Objects);
      if (Objects.size() != 2 || !all_of(Objects, [](const Value *V) {
            return isa<AllocaInst>(V) && cast<AllocaInst>(V)->isStaticAlloca();
          }))
        continue;
      auto *A = cast<AllocaInst>(const_cast<Value *>(Objects[0])),
           *B = cast<AllocaInst>(const_cast<Value *>(Objects[1]));
      std::optional<TypeSize> Size = A->getAllocationSize(F.getDataLayout());
      if (Size && !Size->isScalable() && *Size <= MaxBytes &&
          Size == B->getAllocationSize(F.getDataLayout()) &&
          !Pairs.contains({B, A}))
        Pairs.insert({A, B});
    }
  if (count_if(Pairs, [&](auto Pair) {
        return Unswapper(*Pair.first, *Pair.second).run(F);
      }))
    simplify(F, FAM);
}
