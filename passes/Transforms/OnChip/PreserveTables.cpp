//===- PreserveTables.cpp - The tables across calls -----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once the regions exist, it is known which functions may replace the tables:
// those with a region, those whose body is not known, and all their callers.
//
// An interrupt handler or a library routine runs with no call in the source to
// announce it, perhaps in the middle of a region. If it may reach such a
// function, it holds the tables from entry to return, just as a handler saves
// the registers that a callee may change. LLVM does not count the vector
// registers among those, so a handler saves them here.
//
// The functions with a region, and their callers, are also no longer pure.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/TableUse.h"
#include "XCrypt/Transforms/OnChip/TableHold.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::xcrypt;

static bool hasRegion(Function &F) {
  return any_of(instructions(F), [](Instruction &I) {
    return isa<IntrinsicInst>(I) && I.hasMetadata(RegionCheckMetadata);
  });
}

static bool mayChangeTables(Function &Root) {
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&Root);
  for (unsigned Next = 0; Next != Reached.size(); ++Next) {
    for (Instruction &I : instructions(Reached[Next])) {
      if (usesTables(I) && I.mayWriteToMemory())
        return true;
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
        continue;
      Function *Callee = Call->getCalledFunction();
      if (Callee && (Reached.contains(Callee) || isLibraryRoutine(*Callee)))
        continue;
      if (!Callee || !Callee->hasExactDefinition())
        return true;
      Reached.insert(Callee);
    }
  }
  return false;
}

/// Whether \p I has vector operands, or may be lowered to code that does.
static bool mayUseVectors(Instruction &I) {
  auto IsVector = [](Value *V) { return V->getType()->isVectorTy(); };
  return IsVector(&I) || any_of(I.operand_values(), IsVector) ||
         isa<MemIntrinsic>(I) || (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
}

static void saveVectors(Instruction *Entry, ArrayRef<Instruction *> Returns,
                        const Machine &M) {
  Emitter B(Entry, M);
  // Each group of eight registers is one of these. A word of each CSR follows.
  Type *Group = ScalableVectorType::get(B.getInt8Ty(), 64);
  Value *Storage = B.CreateAlloca(Group, B.getInt32(5), "vectors");
  StringRef Width = M.XLen == 64 ? "d" : "w";
  std::string Save = "csrrw t1, vstart, zero\n", Restore;
  for (std::string *Text : {&Save, &Restore}) {
    *Text += "csrr t2, vlenb\nslli t2, t2, 3\nmv t0, $0\n";
    for (unsigned First = 0; First != 32; First += 8)
      *Text += formatv("v{0}8r.v v{1}, (t0)\nadd t0, t0, t2\n",
                       Text == &Save ? "s" : "l", First);
  }
  Save += formatv("s{0} t1, 0(t0)\ncsrr t1, vl\ns{0} t1, 8(t0)\n"
                  "csrr t1, vtype\ns{0} t1, 16(t0)\n"
                  "csrr t1, vcsr\ns{0} t1, 24(t0)",
                  Width);
  Restore += formatv("l{0} t1, 8(t0)\nl{0} t2, 16(t0)\nvsetvl zero, t1, t2\n"
                     "l{0} t1, 24(t0)\ncsrw vcsr, t1\n"
                     "l{0} t1, 0(t0)\ncsrw vstart, t1",
                     Width);

  // Nothing that is kept in a vector register can be moved past either.
  std::string Constraints = "r,~{x5},~{x6},~{x7},~{vl},~{vtype},~{memory}";
  for (unsigned Register = 0; Register != 32; ++Register)
    Constraints += ",~{v" + std::to_string(Register) + "}";
  auto Emit = [&](StringRef Text) {
    B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), B.getPtrTy(),
                                                  /*isVarArg=*/false),
                                Text, Constraints, /*hasSideEffects=*/true),
                 Storage);
  };
  Emit(Save);
  for (Instruction *Return : Returns) {
    B.SetInsertPoint(Return);
    Emit(Restore);
  }
}

static bool preserve(Function &F, const Machine &M) {
  SmallVector<Instruction *> Returns;
  for (BasicBlock &BB : F) {
    if (BB.getTerminatingMustTailCall())
      return false;
    if (isa<ReturnInst>(BB.getTerminator()))
      Returns.push_back(BB.getTerminator());
  }
  // The rest of the program would never get the tables back.
  if (Returns.empty())
    return false;

  Instruction *Entry = &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  bool Holds = mayChangeTables(F);
  bool HasVectors = isInterruptHandler(F) && M.HasVectorPTLU;
  // Instruction selection would merge scalar stores into vectors.
  if (HasVectors)
    F.addFnAttr(Attribute::NoImplicitFloat);
  bool Saves = HasVectors && any_of(instructions(F), mayUseVectors);
  if (Saves)
    saveVectors(Entry, Returns, M);
  if (Holds) {
    TableHold Hold(Entry, {}, M);
    for (Instruction *Return : Returns)
      Hold.release(Return);
  }
  return HasVectors || Holds;
}

PreservedAnalyses PreserveTablesPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  SmallSetVector<Function *, 8> Impure;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (hasRegion(F))
      Impure.insert(&F);
    if (isInterruptHandler(F) || isLibraryRoutine(F))
      if (const Machine &Target = FAM.getResult<MachineAnalysis>(F);
          Target.HasPTLU)
        Changed |= preserve(F, Target);
  }

  for (unsigned Next = 0; Next != Impure.size(); ++Next) {
    allowTableWrites(*Impure[Next]);
    for (Use &U : Impure[Next]->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U)) {
        allowTableWrites(*Call);
        Impure.insert(Call->getFunction());
      }
  }
  return Changed || !Impure.empty() ? PreservedAnalyses::none()
                                    : PreservedAnalyses::all();
}
