//===- ChipRemarks.cpp - Saying what went on chip -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The remarks that the two on-chip passes share.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/OnChip/ChipRemarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Operator.h"

#define DEBUG_TYPE "xcrypt-on-chip"

using namespace llvm;
using namespace llvm::xcrypt;

static std::string getMnemonics(const ChipTarget &Target) {
  SmallSetVector<StringRef, 4> Names;
  for (const ChipStep &Step : Target.Steps)
    Names.insert(Intrinsic::getBaseName(Step.ID).rsplit('.').second);
  return "cx." + join(Names, " and cx.");
}

void xcrypt::reportOnChip(OptimizationRemarkEmitter &ORE, const ChipPlan &Plan,
                          const Twine &When) {
  for (const ChipTarget &Target : Plan.Targets)
    for (const SumTerm &T : Target.Of->Terms)
      if (!is_contained(Target.InMemory, &T))
        ORE.emit([&] {
          return OptimizationRemark(DEBUG_TYPE, "LookupOnChip", T.From.Load)
                 << ore::NV("Idiom", "lookup") << " in "
                 << ore::NV("Table", T.From.From.getName()) << " selected as "
                 << ore::NV("Instruction", getMnemonics(Target)) << ", "
                 << When.str();
        });
}

/// Whether this module only ever loads through \p Pointer.
static bool isOnlyRead(const Value *Pointer) {
  return all_of(Pointer->users(), [](const User *U) {
    return isa<LoadInst>(U) || (isa<GEPOperator>(U) && isOnlyRead(U));
  });
}

void xcrypt::reportUnknownTables(OptimizationRemarkEmitter &ORE,
                                 ArrayRef<Lookup> Lookups) {
  // With fewer than a word's worth, the chip would gain nothing.
  constexpr unsigned MinLookups = 4;
  SmallDenseMap<const GlobalVariable *, unsigned> Counts;
  for (const Lookup &L : Lookups) {
    const GlobalVariable *GV = L.From.getGlobal();
    if (!GV || L.Index.Bits > 8 || ++Counts[GV] != MinLookups)
      continue;
    if (GV->isConstant() && !GV->hasDefinitiveInitializer())
      reportNotOnChip(ORE, L, "its entries are not known in this file",
                      "define it here, or use -flto");
    else if (!GV->isConstant() && GV->hasInitializer() &&
             !GV->getInitializer()->isNullValue() && isOnlyRead(GV))
      reportNotOnChip(ORE, L, "another file may write it", "make it const");
  }
}

void xcrypt::reportNotOnChip(OptimizationRemarkEmitter &ORE, const Lookup &L,
                             StringRef Reason, StringRef Advice) {
  ORE.emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "TableNotOnChip", L.Load)
           << ore::NV("Idiom", "table") << " "
           << ore::NV("Table", L.From.getName())
           << " left in memory: " << ore::NV("Reason", Reason) << "; "
           << ore::NV("Advice", Advice);
  });
}
