//===- SelectLookups.cpp - Lookups become sbox ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Turns a lookup, with the shift, mask, scaling and addition that make its
// address, into one instruction:
//
//   T[x >> 8 & 0xff]   =>   cx.sbox rd, T, x, id, 1, aliased
//
// Fields that are not whole bytes are made so, once for all those of a word:
//
//   A[x >> 2 & 63] ^ B[x >> 10 & 63]   =>   y = x >> 2 & 0x3f3f; two sboxes
// A short index is scaled in the same step, for rows of several entries.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/SBox/SBoxPlan.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::xcrypt;

namespace {

class Rewriter {
public:
  Rewriter(SBoxPlan &Plan, FunctionAnalysisManager &FAM)
      : Plan(Plan), M(FAM.getResult<MachineAnalysis>(*Plan.F)),
        ORE(FAM.getResult<OptimizationRemarkEmitterAnalysis>(*Plan.F)),
        DL(Plan.F->getDataLayout()) {}

  void run();

private:
  /// A register's worth of a word, shifted right so that a field starts a byte
  /// and, if the next member is not 8, with that many bits kept of each byte.
  /// Those are then scaled.
  using IndexKey =
      std::tuple<BasicBlock *, Value *, unsigned, unsigned, unsigned>;
  struct PreparedIndex {
    Instruction *FirstUser = nullptr;
    uint64_t Mask = 0;
    Value *Prepared = nullptr;
  };
  struct IndexByte {
    IndexKey Key;
    unsigned Byte;
  };

  IndexByte locateIndex(const SBoxTable &T, const SBoxLookup &L) const;
  void prepareIndices();
  bool isAligned(const Table &From) const;
  Value *emitBase(Emitter &B, const Table &From) const;
  void rewrite(const SBoxTable &T, const SBoxLookup &L, bool IsAligned);

  SBoxPlan &Plan;
  const Machine &M;
  OptimizationRemarkEmitter &ORE;
  const DataLayout &DL;
  MapVector<IndexKey, PreparedIndex> PreparedIndexs;
  Replacements Changes;
};

} // namespace

Rewriter::IndexByte Rewriter::locateIndex(const SBoxTable &T,
                                          const SBoxLookup &L) const {
  const Field &Index = L.Index;
  auto [Shift, Byte] = Index.locate(M.XLen);
  unsigned Kept =
      (Index.fillsByte() && !L.Scale) || T.IsWidened ? 8 : Index.Bits;
  return {{L.Load->getParent(), Index.Word, Shift, Kept, L.Scale}, Byte};
}

void Rewriter::prepareIndices() {
  for (const SBoxTable &T : Plan.Tables) {
    for (const SBoxLookup &L : T.Lookups) {
      auto [Key, Byte] = locateIndex(T, L);
      PreparedIndex &Word = PreparedIndexs[Key];
      Word.Mask |= maskTrailingOnes<uint64_t>(std::get<3>(Key)) << 8 * Byte;
      if (!Word.FirstUser || L.Load->comesBefore(Word.FirstUser))
        Word.FirstUser = L.Load;
    }
  }
  for (auto &[Key, Word] : PreparedIndexs) {
    auto [BB, V, Shift, Kept, Scale] = Key;
    Emitter B(Word.FirstUser, M);
    V = B.toRegister(Shift ? B.CreateLShr(V, Shift) : V);
    V = Scale ? B.CreateShl(V, Scale) : V;
    Word.Prepared = Kept == 8 ? V : B.CreateAnd(V, Word.Mask << Scale);
  }
}

bool Rewriter::isAligned(const Table &From) const {
  return From.Stride == 4 && From.Offset % SBoxAlignment == 0 &&
         From.RowStride % SBoxAlignment == 0 &&
         computeKnownBits(From.Base, DL).countMinTrailingZeros() >=
             Log2_64(SBoxAlignment);
}

Value *Rewriter::emitBase(Emitter &B, const Table &From) const {
  Value *Base = From.Base;
  if (From.Offset)
    Base = B.CreatePtrAdd(Base, ConstantInt::getSigned(B.XLenTy, From.Offset));
  if (From.Row)
    Base = B.CreatePtrAdd(
        Base, B.CreateMul(From.Row,
                          ConstantInt::getSigned(B.XLenTy, From.RowStride)));
  return Base;
}

static std::pair<Intrinsic::ID, StringRef> getInstruction(uint64_t Stride,
                                                          bool IsAligned) {
  if (IsAligned)
    return {Intrinsic::xcrypt_sbox, "cx.sbox"};
  switch (Stride) {
  case 1:
    return {Intrinsic::xcrypt_sboxa_b, "cx.sboxa.b"};
  case 2:
    return {Intrinsic::xcrypt_sboxa_h, "cx.sboxa.h"};
  case 4:
    return {Intrinsic::xcrypt_sboxa_w, "cx.sboxa.w"};
  default:
    return {Intrinsic::xcrypt_sboxa_d, "cx.sboxa.d"};
  }
}

void Rewriter::rewrite(const SBoxTable &T, const SBoxLookup &L,
                       bool IsAligned) {
  assert(L.Index.Bits <= 9 && isPowerOf2_64(T.From.Stride) &&
         T.From.Stride <= M.XLen / 8 && "no sbox can make this lookup");
  assert((!T.IsCached || T.From.isConstant() ||
          (T.SyncBefore && T.SyncBefore->contains(L.Load))) &&
         "an unaliased lookup could miss a store");
  Emitter B(L.Load, M);
  Value *Base = emitBase(B, T.From);
  if (L.Index.Bits == 9) {
    Value *Index = B.toRegister(B.CreateLShr(L.Index.Word, L.Index.Shift));
    Base = B.CreateGEP(B.getIntNTy(8 * T.From.Stride), Base,
                       B.CreateAnd(Index, 256));
  }

  auto [Key, Byte] = locateIndex(T, L);
  std::pair<Intrinsic::ID, StringRef> Inst =
      getInstruction(T.From.Stride, IsAligned);
  CallInst *Call = B.call(Inst.first, {Base, PreparedIndexs[Key].Prepared},
                          {T.Id, Byte, !T.IsCached});
  // A cache keeps the address, but no store can miss the sync that we place.
  Call->addParamAttr(0, Attribute::getWithCaptureInfo(Call->getContext(),
                                                      CaptureInfo::none()));
  if (DL.getTypeStoreSize(L.Load->getType()) == T.From.Stride && !T.IsWidened)
    Call->setAAMetadata(L.Load->getAAMetadata());

  Value *Entry = L.EntryByte ? B.CreateLShr(Call, 8 * L.EntryByte) : Call;
  Changes.add(L.Load, B.CreateTrunc(Entry, L.Load->getType()));

  ORE.emit([&] {
    OptimizationRemark R(LookupPassName, "LookupSelected", L.Load);
    R << ore::NV("Idiom", "lookup") << " in "
      << ore::NV("Table", L.From.getName()) << " selected as "
      << ore::NV("Instruction", Inst.second);
    if (T.IsWidened)
      R << ", with the table widened to 256 entries";
    if (T.SyncBefore)
      R << ", with a sync before the loop";
    if (T.From.Stride == 4 && !IsAligned &&
        M.getLatency(Op::SBox) < M.getLatency(Op::SBoxA))
      R << "; " << ore::NV("Advice", "a table aligned to 1024 bytes is faster");
    return R;
  });
}

void Rewriter::run() {
  prepareIndices();
  for (const SBoxTable &T : Plan.Tables) {
    if (T.SyncBefore)
      Emitter(T.SyncBefore->getLoopPredecessor()->getTerminator(), M)
          .call(Intrinsic::xcrypt_sboxsync, {}, {T.Id});
    bool IsAligned = isAligned(T.From);
    for (const SBoxLookup &L : T.Lookups)
      rewrite(T, L, IsAligned);
  }
  Changes.apply();
}

PreservedAnalyses SelectLookupsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<SBoxPlan, 0> Plans;
  SmallSetVector<GlobalVariable *, 8> Globals;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    // The check of constant time could no longer tell what a lookup reads.
    if (const Machine &Target = FAM.getResult<MachineAnalysis>(F);
        !Target.Enabled || Target.ConstantTime)
      continue;
    SBoxPlan Plan = planSBoxLookups(F, FAM);
    for (const SBoxTable &T : Plan.Tables)
      if (GlobalVariable *GV = T.From.getGlobal())
        Globals.insert(GV);
    if (!Plan.Tables.empty())
      Plans.push_back(std::move(Plan));
  }
  if (Plans.empty())
    return PreservedAnalyses::all();

  layOutTables(Plans, FAM);
  for (SBoxPlan &Plan : Plans) {
    assignSBoxCaches(Plan, FAM);
    Rewriter(Plan, FAM).run();
  }

  // Drop the tables that were spread, unless a debugger is to read them.
  for (GlobalVariable *GV : Globals) {
    GV->removeDeadConstantUsers();
    if (GV->hasLocalLinkage() && GV->use_empty() &&
        !GV->hasMetadata(LLVMContext::MD_dbg))
      GV->eraseFromParent();
  }
  return PreservedAnalyses::none();
}
