//===- DeclarePublic.cpp - What the user says is public -------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang names each value that a function reads, as in
//
//   encrypt:length    aes_key.rounds    encrypt:iv[]    features    get_mode()
//
// DeclarePublic runs before any optimisation, and treats each that the user's
// list names as if the source had cx_public around it. For a parameter that is
// done once, on entry, so that a loop can still count with it.
//
// SimplifyPublic keeps the markers out of the optimiser's way.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

static cl::list<std::string>
    ListFiles("xcrypt-public-list", cl::Hidden,
              cl::desc("A file that lists the values which are not secret"));

/// Adds a pattern to \p Patterns for each line of the file.
static Error readList(StringRef Path, std::vector<Regex> &Patterns) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/true);
  if (!File)
    return createFileError(Path, File.getError());
  if ((*File)->getBuffer().contains('\0'))
    return createFileError(Path, createStringError("this is not UTF-8 text"));

  // Identifiers may have any character beyond ASCII.
  std::string Name = "[^][ \t:.(),;>&=\"'/-]+";
  Regex Entry(formatv("^{0}([:.]{0})*(\\[]|\\(\\))?$", Name).str());
  for (line_iterator Line(**File); !Line.is_at_eof(); ++Line) {
    StringRef Text = Line->split('#').first.trim();
    Text.consume_front("\xef\xbb\xbf");
    if (Text.empty())
      continue;
    if (!Entry.match(Text))
      return createFileError(
          Path, Line.line_number(),
          createStringError(
              "expected FUNCTION:VARIABLE, STRUCT.MEMBER, GLOBAL or "
              "FUNCTION(), with [] after a name for its elements"));
    SmallVector<StringRef> Parts;
    Text.split(Parts, '*');
    Patterns.emplace_back(
        "^" + join(map_range(Parts, Regex::escape), "[^]:.()[]*") + "$");
  }
  return Error::success();
}

static InlineAsm *getMarker(Type *Ty) {
  return InlineAsm::get(FunctionType::get(Ty, Ty, /*isVarArg=*/false),
                        PublicMarker, "=r,0", /*hasSideEffects=*/false);
}

static void makePure(CallInst &Marker) {
  Marker.setCalledFunction(Marker.getFunctionType(),
                           getMarker(Marker.getType()));
  Marker.setDoesNotAccessMemory();
  Marker.setDoesNotThrow();
  Marker.addFnAttr(Attribute::WillReturn);
}

static void markPublic(Value &V, BasicBlock::iterator At) {
  // The widest that a constraint takes on RV32.
  if (!V.getType()->isIntegerTy() || V.getType()->getIntegerBitWidth() > 64)
    return;
  CallInst *Marker = IRBuilder<>(&*At).CreateCall(getMarker(V.getType()), &V);
  makePure(*Marker);
  V.replaceUsesWithIf(Marker, [&](Use &U) { return U.getUser() != Marker; });
}

/// The variables that the arguments are stored in, before any is read. A local
/// gets its value from such a read.
static DenseMap<Value *, Argument *> findParameters(Function &F) {
  DenseMap<Value *, Argument *> Parameters;
  for (Instruction &I : F.getEntryBlock()) {
    Value *Initial, *Variable;
    if (match(&I, m_Store(m_ZExtOrSelf(m_Value(Initial)), m_Value(Variable))) &&
        isa<Argument>(Initial) && isa<AllocaInst>(Variable))
      Parameters[Variable] = cast<Argument>(Initial);
  }
  return Parameters;
}

/// For a load that the optimiser makes anew, and gives only its type's tag.
static void recordMemberName(Instruction &Read, DenseSet<MDNode *> &Recorded) {
  MDNode *Tag = Read.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag || Tag->getOperand(0) == Tag->getOperand(1))
    return;
  LLVMContext &Context = Read.getContext();
  MDNode *Entry =
      MDNode::get(Context, {Tag, MDString::get(Context, getSourceName(Read))});
  if (Recorded.insert(Entry).second)
    Read.getModule()->getOrInsertNamedMetadata(MemberNames)->addOperand(Entry);
}

static void declarePublic(Function &F, function_ref<bool(StringRef)> IsListed,
                          DenseSet<MDNode *> &Members) {
  DenseMap<Value *, Argument *> Parameters = findParameters(F);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    StringRef Name = getSourceName(I);
    if (Name.empty())
      continue;
    recordMemberName(I, Members);
    // A member or an element may be read at the variable's own address.
    Value *Variable = nullptr;
    if (Name.contains(':') && !Name.ends_with("[]"))
      match(&I, m_TruncOrSelf(m_Load(m_Value(Variable))));
    Argument *Arg = Parameters.lookup(Variable);
    if (!Arg) {
      if (IsListed(Name))
        markPublic(I, *I.getInsertionPointAfterDef());
    } else if (getSourceName(*Arg).empty()) {
      Arg->addAttr(Attribute::get(F.getContext(), SourceNameAttribute, Name));
      if (IsListed(Name))
        markPublic(*Arg, F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    }
  }
}

PreservedAnalyses DeclarePublicPass::run(Module &M, ModuleAnalysisManager &) {
  std::vector<Regex> Patterns;
  for (StringRef Path : ListFiles)
    if (Error E = readList(Path, Patterns))
      M.getContext().emitError(toString(std::move(E)));

  StringMap<bool> Listed;
  auto IsListed = [&](StringRef Name) {
    auto [It, IsNew] = Listed.try_emplace(Name);
    if (IsNew)
      It->second =
          any_of(Patterns, [&](const Regex &R) { return R.match(Name); });
    return It->second;
  };
  DenseSet<MDNode *> Members;
  for (Function &F : M)
    if (!F.isDeclaration())
      declarePublic(F, IsListed, Members);
  return Listed.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

PreservedAnalyses SimplifyPublicPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isPublicMarker(I))
      continue;
    auto &Marker = cast<CallInst>(I);
    Value *Marked = Marker.getArgOperand(0);
    if (isa<Constant>(Marked) || isPublicMarker(*Marked)) {
      Marker.replaceAllUsesWith(Marked);
      Marker.eraseFromParent();
      Changed = true;
    } else if (Marker.mayHaveSideEffects()) {
      // It is volatile in the source so that `cx_public(x);` lasts until here.
      auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
      Marked->replaceUsesWithIf(&Marker, [&](Use &U) {
        return U.getUser() != &Marker && DT.dominates(&Marker, U);
      });
      makePure(Marker);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
