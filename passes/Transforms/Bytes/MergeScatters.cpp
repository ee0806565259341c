//===- MergeScatters.cpp - Store the bytes of a word at once --------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Portable code writes a word one byte at a time, in either order:
//
//   p[0] = x >> 24;  p[1] = x >> 16;  p[2] = x >> 8;  p[3] = x;   =>   rev8, sw
//
// Instruction selection sees that only for a word that stands alone. This runs
// last, once the alignment of buffers has been tested.
//
// Legality: the wide store writes exactly the same bytes, at the place of the
// last of them, and none is moved past an access that may alias it.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Transforms/Bytes/BytePasses.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "xcrypt-bytes"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// How far back a store is looked for.
static constexpr unsigned MaxDistance = 96;

namespace {

/// A store of a word's byte number Byte, at Offset from some base.
struct Part {
  StoreInst *Store;
  int64_t Offset;
  unsigned Byte;
};

} // namespace

/// The parts of each word that go to one base, in the order of the block.
static auto findParts(BasicBlock &BB) {
  MapVector<std::pair<Value *, Value *>, SmallVector<Part, 8>> ByWord;
  for (Instruction &I : BB) {
    auto *Store = dyn_cast<StoreInst>(&I);
    Value *Word;
    if (!Store || !Store->isSimple() ||
        !Store->getValueOperand()->getType()->isIntegerTy(8) ||
        !match(Store->getValueOperand(), m_Trunc(m_Value(Word))))
      continue;
    uint64_t Shift = 0;
    if (Value *Whole; match(Word, m_LShr(m_Value(Whole), m_ConstantInt(Shift))))
      Word = Whole;
    auto [Base, Offset] = getBaseAndOffset(*Store);
    if (Shift % 8 == 0 && Shift + 8 <= Word->getType()->getIntegerBitWidth())
      ByWord[{Word, Base}].push_back({Store, Offset, unsigned(Shift / 8)});
  }
  return ByWord;
}

static bool merge(Value *Word, ArrayRef<Part> InOrder, const Machine &M,
                  AAResults &AA, OptimizationRemarkEmitter &ORE,
                  SmallVectorImpl<WeakTrackingVH> &Dead) {
  SmallVector<Part, 8> Parts(InOrder);
  sort(Parts, [](const Part &A, const Part &B) { return A.Offset < B.Offset; });
  const Part &Lowest = Parts.front();
  bool IsSwapped = Lowest.Byte > Parts.back().Byte;
  SmallVector<Instruction *, 8> Stores;
  for (auto [N, Each] : enumerate(Parts)) {
    if (Each.Offset != Lowest.Offset + int64_t(N) ||
        Each.Byte != (IsSwapped ? Lowest.Byte - N : Lowest.Byte + N))
      return false;
    Stores.push_back(Each.Store);
  }
  StoreInst *Last = InOrder.back().Store;
  if ((IsSwapped && !M.HasRotate) ||
      (!M.HasMisalignedAccess && Lowest.Store->getAlign() < Parts.size()) ||
      canSink(Stores, Last, AA, MaxDistance) != Sinking::Legal)
    return false;

  Emitter B(Last, M);
  unsigned First = std::min(Lowest.Byte, Parts.back().Byte);
  Value *Bytes = B.CreateTrunc(First ? B.CreateLShr(Word, 8 * First) : Word,
                               B.getIntNTy(8 * Parts.size()));
  B.CreateAlignedStore(
      IsSwapped ? B.CreateUnaryIntrinsic(Intrinsic::bswap, Bytes) : Bytes,
      Lowest.Store->getPointerOperand(), Lowest.Store->getAlign());
  ORE.emit([&] {
    return remarkSelected(DEBUG_TYPE, "StoresMerged", Last,
                          "word written in pieces", "one store");
  });
  for (Instruction *Store : Stores) {
    append_range(Dead, Store->operand_values());
    Store->eraseFromParent();
  }
  return true;
}

PreservedAnalyses MergeScattersPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled)
    return PreservedAnalyses::all();
  // Two bytes gain nothing if they have to be swapped.
  constexpr unsigned MinBytes = 4;
  SmallVector<WeakTrackingVH> Dead;
  for (BasicBlock &BB : F)
    for (auto &[Key, Parts] : findParts(BB))
      for (ArrayRef<Part> Rest = Parts; Rest.size() >= MinBytes;) {
        unsigned Bytes = M.XLen / 8;
        while (
            Bytes >= MinBytes &&
            (Bytes > Rest.size() ||
             !merge(Key.first, Rest.take_front(Bytes), M,
                    FAM.getResult<AAManager>(F),
                    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F), Dead)))
          Bytes /= 2;
        Rest = Rest.drop_front(Bytes < MinBytes ? 1 : Bytes);
      }
  if (Dead.empty())
    return PreservedAnalyses::all();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
