//===- KeepIdioms.cpp - Passes that would hide an idiom -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Skipping an optional pass changes no meaning, so the tests may be rough.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/KeepIdioms.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

/// The pass's other idioms write memory, or have no xor.
static bool mayBeRemainder(const Loop &L) {
  const BasicBlock &Body = *L.getHeader();
  return L.getNumBlocks() == 1 &&
         none_of(Body, std::mem_fn(&Instruction::mayWriteToMemory)) &&
         any_of(Body, [](const Instruction &I) {
           return I.getOpcode() == Instruction::Xor;
         });
}

void xcrypt::keepRemainderLoops(PassInstrumentationCallbacks &PIC,
                                FunctionTest Where) {
  PIC.registerShouldRunOptionalPassCallback(
      [Where = std::move(Where)](StringRef Pass, Any IR) {
        const auto *L = any_cast<const Loop *>(&IR);
        return !L || Pass != "LoopIdiomRecognizePass" || !mayBeRemainder(**L) ||
               !Where(*(*L)->getHeader()->getParent());
      });
}

void xcrypt::keepScalarLookups(PassInstrumentationCallbacks &PIC,
                               FunctionTest Where) {
  // Those of two columns.
  constexpr unsigned MinLookups = 8;
  PIC.registerShouldRunOptionalPassCallback(
      [Where = std::move(Where)](StringRef Pass, Any IR) {
        const auto *F = any_cast<const Function *>(&IR);
        return !F || Pass != "SLPVectorizerPass" || !Where(**F) ||
               count_if(instructions(**F), readsConstantTable) < MinLookups;
      });
}
