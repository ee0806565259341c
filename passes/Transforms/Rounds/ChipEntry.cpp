//===- ChipEntry.cpp - Having the tables in place for a round -------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: by the contract in TableUse.h, the call of this function may
// replace tables that the program does not own, and then only another call in
// the source can. So none may lie on the way to a read.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/ChipEntry.h"
#include "XCrypt/Analysis/Cycles.h"
#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/OnChip/ChipState.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::xcrypt;

bool xcrypt::mayFillOnEntry(Function &F) {
  return canForwardCalls(F) && none_of(instructions(F), usesTables) &&
         !TableUse(F).getReasonToKeep(F.front().front());
}

bool xcrypt::holdsTables(const Function &F, const Machine &M) {
  auto Keeps = [&](const Instruction &I) { return isPlain(I, M); };
  df_iterator_default_set<const BasicBlock *> Seen;
  for (const BasicBlock &BB : F) {
    auto Last = find_if(reverse(BB), isTableRead);
    if (Last == BB.rend())
      continue;
    if (!all_of(make_range(Last, BB.rend()), Keeps))
      return false;
    for (const BasicBlock *From : predecessors(&BB))
      for (const BasicBlock *Before : inverse_depth_first_ext(From, Seen))
        if (!all_of(*Before, Keeps))
          return false;
  }
  return true;
}

void xcrypt::checkTablesOnEntry(Function &F, const ChipTables &Tables,
                                double Gain, const Machine &M,
                                Fallbacks &Slow) {
  ImageSet Images;
  ChipLayout Layout;
  for (auto [N, Table] : enumerate(Tables)) {
    if (!Table)
      continue;
    Image::Words Low, High;
    transform(*Table, Low.begin(), Lo_32);
    transform(*Table, High.begin(), Hi_32);
    Layout.hold(N, {Images.add(Low), Images.add(High)});
  }

  // All the static allocas must stay in the entry block.
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *Enter = &*find_if_not(Entry, IsaPred<AllocaInst>);
  for (Instruction &I :
       make_early_inc_range(make_range(Enter->getIterator(), Entry.end())))
    if (auto *Array = dyn_cast<AllocaInst>(&I);
        Array && Array->isStaticAlloca())
      Array->moveBefore(Enter);

  CallInst *Call = addForwardingCall(F, *Slow.Original, "miss");
  Slow.Calls.emplace_back(Call);
  ChipState State(Layout, Images, M);
  State.emitCheckOrFill(Enter, State.getFillCost() / Gain + 1, nullptr,
                        Call->getParent());
  allowTableWrites(F);
}
