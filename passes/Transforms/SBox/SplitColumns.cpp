//===- SplitColumns.cpp - One array for each column of a table ------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// cx.sboxa scales its index by the size of an entry, so it cannot read a column
// of a table whose rows are longer. If nothing else uses such a table, each
// column that is read becomes an array of its own:
//
//   products[x][5]   =>   products.5[x]
//
// The columns take no more room than the table, and their addresses show no
// more of an index.
//
// Legality: the table is constant, and each column is read from its initialiser
// for every value that the index can have.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/Sums.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/SBox/SBoxPlan.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// Whether \p Loads are all that \p Pointer is used for.
static bool isOnlyReadBy(const Value *Pointer,
                         const SmallPtrSetImpl<const Value *> &Loads) {
  return all_of(Pointer->users(), [&](const User *U) {
    return Loads.contains(U) || (isa<GEPOperator>(U) && isOnlyReadBy(U, Loads));
  });
}

static auto getColumn(const Lookup &L) {
  return std::tuple(L.From.Offset, L.From.Stride, L.Index.Bits,
                    L.Load->getType());
}

static GlobalVariable *copyColumn(GlobalVariable &GV, const Lookup &L) {
  SmallVector<Constant *, 0> Rows;
  for (uint64_t I : seq(uint64_t(1) << L.Index.Bits))
    Rows.push_back(ConstantFoldLoadFromConst(
        GV.getInitializer(), L.Load->getType(),
        APInt(64, L.From.Offset + I * L.From.Stride), GV.getDataLayout()));
  auto *Ty = ArrayType::get(L.Load->getType(), Rows.size());
  return new GlobalVariable(
      *GV.getParent(), Ty, /*isConstant=*/true, GlobalValue::PrivateLinkage,
      ConstantArray::get(Ty, Rows), GV.getName() + "." + Twine(L.From.Offset));
}

static bool splitTable(GlobalVariable &GV, ArrayRef<Lookup> Lookups,
                       FunctionAnalysisManager &FAM) {
  const DataLayout &DL = GV.getDataLayout();
  SmallPtrSet<const Value *, 16> Loads;
  DenseMap<decltype(getColumn(Lookups[0])), GlobalVariable *> Columns;
  uint64_t Size = 0;
  for (const Lookup &L : Lookups) {
    Loads.insert(L.Load);
    if (Columns.try_emplace(getColumn(L)).second)
      Size += DL.getTypeAllocSize(L.Load->getType()) << L.Index.Bits;
  }
  GV.removeDeadConstantUsers();
  if (Size > DL.getTypeAllocSize(GV.getValueType()) ||
      !isOnlyReadBy(&GV, Loads))
    return false;

  Replacements Changes;
  for (const Lookup &L : Lookups) {
    GlobalVariable *&Column = Columns[getColumn(L)];
    if (!Column)
      Column = copyColumn(GV, L);
    Function &F = *L.Load->getFunction();
    Emitter B(L.Load, FAM.getResult<MachineAnalysis>(F));
    Value *Index =
        B.CreateAnd(B.CreateZExtOrTrunc(
                        B.CreateLShr(L.Index.Word, L.Index.Shift), B.XLenTy),
                    maskTrailingOnes<uint64_t>(L.Index.Bits));
    Changes.add(L.Load, B.CreateLoad(L.Load->getType(),
                                     B.CreateInBoundsGEP(L.Load->getType(),
                                                         Column, Index)));
    FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return remarkRewritten(LookupPassName, "ColumnSplit", L.Load, "column",
                             "of " + L.From.getName() +
                                 " given an array of its own");
    });
  }
  SmallPtrSet<Function *, 4> Changed;
  for (const Lookup &L : Lookups)
    Changed.insert(L.Load->getFunction());
  Changes.apply();
  for (Function *F : Changed) {
    FAM.invalidate(*F, PreservedAnalyses::allInSet<CFGAnalyses>());
    // With two GEPs for each lookup, the loads of one index word often lie
    // further apart than GVN looks.
    FAM.invalidate(*F, EarlyCSEPass(/*UseMemorySSA=*/true).run(*F, FAM));
  }
  GV.removeDeadConstantUsers();
  if (GV.use_empty())
    GV.eraseFromParent();
  return true;
}

/// The lookups in \p GV that cx.sboxa could make, but for their stride.
static std::vector<Lookup> findStrided(GlobalVariable &GV,
                                       FunctionAnalysisManager &FAM) {
  SmallSetVector<Function *, 4> Readers;
  SmallVector<User *> Worklist(GV.users());
  while (!Worklist.empty())
    if (User *U = Worklist.pop_back_val(); isa<Instruction>(U))
      Readers.insert(cast<Instruction>(U)->getFunction());
    else if (isa<GEPOperator>(U))
      append_range(Worklist, U->users());

  std::vector<Lookup> Found;
  for (Function *F : Readers) {
    const Machine &M = FAM.getResult<MachineAnalysis>(*F);
    if (!M.Enabled || !M.HasSBox || M.ConstantTime)
      return {};
    copy_if(FAM.getResult<LookupAnalysis>(*F).Lookups,
            std::back_inserter(Found), [&](const Lookup &L) {
              return L.From.Base == &GV && hasConstantImage(L, M) &&
                     (!isPowerOf2_64(L.From.Stride) ||
                      L.From.Stride > M.XLen / 8);
            });
  }
  return Found;
}

PreservedAnalyses SplitColumnsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<GlobalVariable *> Tables;
  for (GlobalVariable &GV : M.globals())
    if (GV.isConstant() && GV.hasLocalLinkage() && !GV.hasSection() &&
        !GV.hasComdat() &&
        M.getDataLayout().getTypeAllocSize(GV.getValueType()) >= 256)
      Tables.push_back(&GV);
  bool Changed = false;
  for (GlobalVariable *GV : Tables)
    if (std::vector<Lookup> Lookups = findStrided(*GV, FAM); !Lookups.empty())
      Changed |= splitTable(*GV, Lookups, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
