//===- DeferStores.cpp - A state in memory as values ----------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cipher that works in place must store its state after every step, since its
// key may lie in the same memory. This tests that it does not, and then stores
// only at the end:
//
//   s[0] ^= k[0]; ...   =>   if (overlap) { as before }
//                            else { a = s[0] ^ k[0]; ... s[0] = a; }
//
// Legality: a Stretch has no other effect, and on each way out exactly the
// bytes that it wrote are stored. A load of those bytes reads a copy on the
// stack. Any other load is preceded by a test that it misses all that may have
// been written by then, and the objects are tested against one another first.
// So each load gives what it gave before. A loop's bytes are copied in before
// it; its first trip would write them, so they exist. So are bytes that only
// some ways into a block have written, if that block writes them, or if they
// are in a local array that has not escaped.
//
// Until the stretch ends nothing has changed, so a test that fails anywhere can
// start it again in the old code. If the function has had no effect before the
// stretch either, the whole call starts again.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/DataSources.h"
#include "XCrypt/Analysis/LoopRanges.h"
#include "XCrypt/Transforms/Rounds/Normalize.h"
#include "XCrypt/Transforms/Rounds/OverlapTests.h"
#include "XCrypt/Transforms/Rounds/Stretch.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Forwarding.h"
#include "XCrypt/Transforms/Utils/Versioning.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#define DEBUG_TYPE "xcrypt-normalize"

using namespace llvm;
using namespace llvm::xcrypt;

/// Each stretch costs time in proportion to the whole function.
static constexpr unsigned MaxStretches = 16, MaxAttempts = 64;

namespace {

struct Object {
  Value *Base = nullptr;
  AllocaInst *Copy = nullptr;
  /// The offsets that the copy spans.
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  SmallVector<StoreInst *, 16> Stores;
  /// What type-based alias analysis knows of all the stores.
  AAMDNodes Types;
};

/// Bytes [Begin, End) of an object may have been written before a load.
struct Hazard {
  LoadInst *Load;
  unsigned Object;
  int64_t Begin, End;
};

class Deferrer {
public:
  Deferrer(Stretch &S, Function &F, FunctionAnalysisManager &FAM)
      : S(S), F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)),
        Objects(S.Objects.size()) {}

  /// Adds to \p Done the stores that need no second look.
  void run(SmallPtrSetImpl<const Instruction *> &Done, Fallbacks &Slow);

private:
  void findObjects();
  bool mayAlias(Value *Pointer, const AAMDNodes &Types, const Object &O);
  void findHazards();
  Value *getCopy(Emitter &B, Stretch::Byte At) const;
  void copyIn(Stretch::Byte At, Instruction *Before);
  void copyOut(Instruction *Exit, SmallPtrSetImpl<const Instruction *> &Done);
  void redirect();
  void hoistLoads();

  ScalarEvolution &getSE() { return FAM.getResult<ScalarEvolutionAnalysis>(F); }
  DominatorTree &getDT() { return FAM.getResult<DominatorTreeAnalysis>(F); }

  Stretch &S;
  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &M;
  SmallVector<Object, 4> Objects;
  SmallVector<Hazard, 0> Hazards;
  SmallVector<std::pair<unsigned, unsigned>, 4> Clashes;
  /// The loads that read the copy.
  SmallSetVector<LoadInst *, 16> Forwarded;
  /// The bytes to copy in before an instruction.
  SmallVector<std::pair<Instruction *, Stretch::Bytes>, 0> CopiesIn;
};

} // namespace

static int64_t getSize(Instruction &Access) {
  return Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access));
}

/// Scopes are left out: one may end with each trip of a loop.
static AAMDNodes getTypes(const Instruction &Access) {
  AAMDNodes Types;
  Types.TBAA = Access.getMetadata(LLVMContext::MD_tbaa);
  return Types;
}

bool Deferrer::mayAlias(Value *Pointer, const AAMDNodes &Types,
                        const Object &O) {
  // A local array that is wiped at the end has not escaped before then.
  EarliestEscapeAnalysis Escapes(getDT(), &FAM.getResult<LoopAnalysis>(F));
  BatchAAResults AA(FAM.getResult<AAManager>(F), &Escapes);
  SmallVector<const Value *, 2> Bases;
  getUnderlyingObjects(Pointer, Bases);
  return !O.Stores.empty() && any_of(Bases, [&](const Value *Base) {
    return AA.alias(MemoryLocation::getBeforeOrAfter(Base, Types),
                    MemoryLocation::getBeforeOrAfter(
                        O.Stores[0]->getPointerOperand(), O.Types)) !=
           AliasResult::NoAlias;
  });
}

void Deferrer::findObjects() {
  for (auto [Access, At] : S.Accesses)
    if (auto *Store = dyn_cast<StoreInst>(Access)) {
      Object &O = Objects[At.first];
      O.Types =
          O.Stores.empty() ? getTypes(*Store) : O.Types.merge(getTypes(*Store));
      O.Stores.push_back(Store);
      O.Begin = std::min(O.Begin, At.second);
      O.End = std::max(O.End, At.second + getSize(*Store));
    }
  for (auto [N, O] : enumerate(Objects))
    for (unsigned Other = 0; Other != N && !O.Stores.empty(); ++Other)
      if (mayAlias(O.Stores[0]->getPointerOperand(), O.Types, Objects[Other]))
        Clashes.emplace_back(N, Other);
}

void Deferrer::findHazards() {
  for (BasicBlock *BB : S.Blocks) {
    Stretch::Bytes Written = S.Before[BB];
    for (Instruction &I : *BB) {
      if (isa<StoreInst>(I))
        Written.merge(S.getBytes(I));
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || pointsToConstant(Load->getPointerOperand()))
        continue;
      std::optional<unsigned> Own;
      if (S.Accesses.contains(Load)) {
        Own = S.Accesses[Load].first;
        Stretch::Bytes Missing = set_difference(S.getBytes(I), Written);
        if (int64_t(Missing.size()) != getSize(I)) {
          Forwarded.insert(Load);
          CopiesIn.emplace_back(Load, Missing);
        }
        if (Missing.empty())
          continue;
      }
      for (auto [N, O] : enumerate(Objects)) {
        auto First = Written.lower_bound({N, INT64_MIN}),
             End = Written.lower_bound({N + 1, INT64_MIN});
        if (First != End && Own != N &&
            mayAlias(Load->getPointerOperand(), getTypes(I), O))
          Hazards.push_back(
              {Load, unsigned(N), First->second, std::prev(End)->second + 1});
      }
    }
  }
}

/// The copy has room at each end for a load that straddles it.
static constexpr int64_t Margin = 16;

Value *Deferrer::getCopy(Emitter &B, Stretch::Byte At) const {
  const Object &O = Objects[At.first];
  return B.offset(O.Copy, At.second - O.Begin + Margin);
}

void Deferrer::copyIn(Stretch::Byte At, Instruction *Before) {
  Emitter B(Before, M);
  Value *From = B.offset(Objects[At.first].Base, At.second);
  B.CreateStore(B.CreateLoad(B.getInt8Ty(), From), getCopy(B, At));
}

/// Uses the widths and alignments of stores that have certainly run.
void Deferrer::copyOut(Instruction *Exit,
                       SmallPtrSetImpl<const Instruction *> &Done) {
  BasicBlock *BB = Exit->getParent();
  Stretch::Bytes Left =
      S.After[S.After.contains(BB) ? BB : BB->getUniquePredecessor()];
  Emitter B(Exit, M);
  auto Copy = [&](Stretch::Byte At, Type *Ty, Align Alignment) {
    Done.insert(B.CreateAlignedStore(
        B.CreateAlignedLoad(Ty, getCopy(B, At), Align(1)),
        B.offset(Objects[At.first].Base, At.second), Alignment));
  };
  for (auto [Access, At] : reverse(S.Accesses)) {
    if (!isa<StoreInst>(Access) || !getDT().dominates(Access->getParent(), BB))
      continue;
    size_t NumLeft = Left.size();
    for (Stretch::Byte Byte : S.getBytes(*Access))
      Left.erase(Byte);
    B.SetCurrentDebugLocation(Access->getDebugLoc());
    if (Left.size() != NumLeft)
      Copy(At, getLoadStoreType(Access), getLoadStoreAlignment(Access));
  }
  for (Stretch::Byte At : Left)
    Copy(At, B.getInt8Ty(), Align(1));
}

/// A loop's length may be in memory that the stores hid.
void Deferrer::hoistLoads() {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  for (const Hazard &H : Hazards) {
    if (Forwarded.contains(H.Load))
      continue;
    for (Loop *L; (L = LI.getLoopFor(H.Load->getParent())) &&
                  S.Blocks.contains(L->getHeader());) {
      bool Changed;
      if (!L->getLoopPreheader() ||
          !LoopRanges(*L, F, FAM).runsEveryIteration(H.Load->getParent()) ||
          !L->makeLoopInvariant(H.Load->getPointerOperand(), Changed))
        break;
      H.Load->moveBefore(L->getLoopPreheader()->getTerminator());
      H.Load->dropUBImplyingAttrsAndMetadata();
      H.Load->updateLocationAfterHoist();
    }
  }
  FAM.invalidate(F, PreservedAnalyses::none());
}

void Deferrer::redirect() {
  auto Redirect = [&](Instruction *Access) {
    Emitter B(Access, M);
    Access->setOperand(isa<StoreInst>(Access), getCopy(B, S.Accesses[Access]));
    if (auto *Load = dyn_cast<LoadInst>(Access))
      Load->setAlignment(Align(1));
    else
      cast<StoreInst>(Access)->setAlignment(Align(1));
    Access->dropUnknownNonDebugMetadata();
  };
  for (const Object &O : Objects)
    for_each(O.Stores, Redirect);
  for_each(Forwarded, Redirect);
}

void Deferrer::run(SmallPtrSetImpl<const Instruction *> &Done,
                   Fallbacks &Slow) {
  findObjects();
  findHazards();
  SCEVExpander Expander(getSE(), "state",
                        /*PreserveLCSSA=*/false);
  for (auto [O, Base] : zip_equal(Objects, S.Objects)) {
    if (O.Stores.empty())
      continue;
    O.Base =
        Expander.expandCodeFor(Base, Base->getType(), S.Guard->getTerminator());
    IRBuilder<> B(&F.getEntryBlock().front());
    O.Copy = B.CreateAlloca(
        ArrayType::get(B.getInt8Ty(), O.End - O.Begin + 2 * Margin));
    Done.insert(O.Stores.begin(), O.Stores.end());
  }
  Expander.clear();
  append_range(CopiesIn, S.CopiesIn);

  bool IsInLoop = FAM.getResult<LoopAnalysis>(F).getLoopFor(S.Guard);
  VersionedRegion R{S.Guard, S.Blocks};
  SmallVector<Instruction *, 4> Exits = R.isolateExits();
  BasicBlock *Original = nullptr;
  SmallVector<BasicBlock *, 8> Copied;
  bool NeedsTests = !Hazards.empty() || !Clashes.empty();
  if (NeedsTests && Slow.Original && countRepeated(*S.Guard->getTerminator())) {
    CallInst *Call = addForwardingCall(F, *Slow.Original, "overlap");
    Slow.Calls.emplace_back(Call);
    Original = Call->getParent();
  } else if (NeedsTests) {
    R.version([&](BasicBlock *Entry) {
      Original = Entry;
      Instruction *Jump = S.Guard->getTerminator();
      IRBuilder<> B(Jump);
      B.CreateCondBr(B.getTrue(), R.getEntry(), Entry);
      Jump->eraseFromParent();
      append_range(Copied, make_pointer_range(
                               make_range(Entry->getIterator(), F.end())));
    });
  }
  FAM.invalidate(F, PreservedAnalyses::none());

  for (Instruction *Exit : Exits)
    copyOut(Exit, Done);
  if (Original) {
    hoistLoads();
    OverlapTester Tester(S.Blocks, F, FAM);
    auto GetSpan = [&](unsigned N) {
      return Span{Objects[N].Base, Objects[N].Begin, Objects[N].End};
    };
    for (auto [First, Second] : Clashes)
      Tester.add(GetSpan(First), GetSpan(Second));
    for (const Hazard &H : Hazards)
      Tester.add(*H.Load, {Objects[H.Object].Base, H.Begin, H.End});
    Tester.emit(Original);
  }
  for (auto &[Before, Missing] : CopiesIn)
    for (Stretch::Byte At : Missing)
      copyIn(At, Before);
  redirect();

  // Out of line, the old code's registers stay out of the prologue. But in a
  // loop a call would cost more, and its arguments would count as secrets.
  if (Function *Outlined =
          Copied.empty() || IsInLoop || M.ConstantTime || !Slow.Original
              ? nullptr
              : CodeExtractor(Copied, /*DT=*/nullptr, /*AggregateArgs=*/false,
                              /*BFI=*/nullptr, /*BPI=*/nullptr,
                              /*AC=*/nullptr, /*AllowVarArgs=*/false,
                              /*AllowAlloca=*/false,
                              /*AllocationBlock=*/nullptr, "overlap")
                    .extractCodeRegion(CodeExtractorAnalysisCache(F))) {
    Slow.Outlined.emplace_back(Outlined);
    Copied.clear();
  }
  for (BasicBlock *BB : Copied)
    for (Instruction &I : *BB) {
      Done.insert(&I);
      if (readsConstantTable(I))
        Slow.Lookups.emplace_back(&I);
    }
  FAM.invalidate(F, PreservedAnalyses::none());
  assertWellFormed(F);
}

/// Whether deferring could bring lookups and their users together.
static bool isWorthwhile(const Stretch &S,
                         const SmallPtrSetImpl<const Instruction *> &State) {
  bool HasState = false, HasStored = S.HasLoop, LoadsLater = false;
  for (BasicBlock *BB : S.Blocks)
    for (Instruction &I : *BB) {
      HasState |= State.contains(&I);
      HasStored |= isa<StoreInst>(I);
      LoadsLater |= HasStored && isa<LoadInst>(I);
    }
  return HasState && LoadsLater;
}

void xcrypt::deferStores(Function &F, FunctionAnalysisManager &FAM,
                         Fallbacks &Slow) {
  SmallPtrSet<const Instruction *, 32> Done, State = findTableUsers(F);
  SmallVector<StoreInst *, 0> Stores;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->isSimple())
        Stores.push_back(Store);
  FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));

  unsigned NumStretches = 0, NumAttempts = 0;
  for (StoreInst *First : Stores) {
    if (Done.contains(First))
      continue;
    if (NumStretches == MaxStretches || ++NumAttempts > MaxAttempts)
      break;
    Stretch S(*First, FAM);
    if (!isWorthwhile(S, State)) {
      for (Instruction *Access : make_first_range(S.Accesses))
        Done.insert(Access);
      continue;
    }
    LLVM_DEBUG(dbgs() << "Deferring stores in " << S.Blocks.size()
                      << " blocks, from" << *First << '\n');
    Deferrer(S, F, FAM).run(Done, Slow);
    FAM.invalidate(F, LoopSimplifyPass().run(F, FAM));
    State = findTableUsers(F);
    ++NumStretches;
  }
}
