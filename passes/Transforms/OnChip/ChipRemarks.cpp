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
  auto Report = [&](const SumTerm &T, auto GetMnemonics, StringRef Packing) {
    ORE.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "LookupOnChip", T.From.Load)
             << ore::NV("Idiom", "lookup") << " in "
             << ore::NV("Table", T.From.From.getName()) << " selected as "
             << ore::NV("Instruction", GetMnemonics()) << Packing << When.str();
    });
  };
  for (const ChipTarget &Target : Plan.Targets)
    for (const Sum *S : {Target.Low, Target.High})
      for (const SumTerm &T : S ? ArrayRef(S->Terms) : std::nullopt)
        if (!is_contained(Target.InMemory, &T))
          Report(
              T, [&] { return getMnemonics(Target); },
              Target.High ? ", two words to a register, " : ", ");
  for (const VectorTarget &Target : Plan.Vectors)
    for (auto [Word, Step] : zip_equal(Target.Words, Target.Steps))
      for (const Sum *S : Target.Sums)
        for (const SumTerm &T : S->Terms)
          if (T.Word.first == Word)
            Report(
                T,
                [IsFused = Step.IsFused] {
                  return IsFused ? "cx.vptlux" : "cx.vptlu";
                },
                ", four words to a vector, ");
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
