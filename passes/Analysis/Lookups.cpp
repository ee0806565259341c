//===- Lookups.cpp - Loads from tables ------------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Splits each load's address into scaled terms, and asks the bit flow which of
// them is a field of a word. Address arithmetic is modulo the pointer width
// throughout, so the split holds whether or not a GEP is in bounds.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Lookups.h"
#include "XCrypt/Analysis/BitFlow.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

AnalysisKey LookupAnalysis::Key;

static constexpr unsigned MaxIndexBits = 16;

GlobalVariable *Table::getGlobal() const {
  return dyn_cast<GlobalVariable>(getUnderlyingObject(Base));
}

bool Table::isConstant() const {
  GlobalVariable *GV = getGlobal();
  return GV && GV->isConstant();
}

/// A declared type proves nothing; only a definition that is final does.
uint64_t Table::getKnownSize(const DataLayout &DL) const {
  uint64_t Size = 0;
  if (auto *GV = dyn_cast<GlobalVariable>(Base);
      GV && GV->hasDefinitiveInitializer())
    Size = DL.getTypeAllocSize(GV->getValueType());
  else if (auto *Stack = dyn_cast<AllocaInst>(Base))
    if (std::optional<TypeSize> Bytes = Stack->getAllocationSize(DL))
      Size = Bytes->getKnownMinValue();
  return Row || Offset < 0 || uint64_t(Offset) > Size ? 0 : Size - Offset;
}

std::string Table::getName() const {
  const Value *Object = getUnderlyingObject(Base);
  std::string Name;
  if (isa<GlobalVariable>(Object))
    Name = demangle(Object->getName());
  else if (const auto *Arg = dyn_cast<Argument>(Object))
    Name = ("<argument " + Twine(Arg->getArgNo() + 1) + ">").str();
  else
    Name = isa<AllocaInst>(Object) ? "<stack>" : "<pointer>";
  if (Offset)
    Name += (Offset > 0 ? "+" : "") + std::to_string(Offset);
  return Name;
}

namespace {

/// One way to read a term of an address as Constant + (Index << Scale).
struct Reading {
  Field Index;
  unsigned Scale;
  uint64_t Constant;
};

/// An access whose index can be read from any of several words.
struct Candidate {
  Instruction *Access;
  Table From;
  SmallVector<Field, 4> Indices; ///< Nearest first.
};

class LookupFinder {
public:
  LookupFinder(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), DL(F.getDataLayout()), Flows(F) {}

  TableAccesses run();

private:
  std::optional<Candidate> analyze(Instruction &Access);
  std::optional<Candidate> analyzeGEP(Instruction &Access, GEPOperator &GEP,
                                      APInt Offset);
  SmallVector<Reading, 4> read(Value *Term, std::optional<unsigned> MaxBits);
  bool isInductionVariable(Value *V);

  Function &F;
  FunctionAnalysisManager &FAM;
  const DataLayout &DL;
  BitFlow Flows;
};

} // namespace

/// The readings of \p Term that agree with the first on all but the word.
/// \p MaxBits says that the term is below that power of two.
SmallVector<Reading, 4> LookupFinder::read(Value *Term,
                                           std::optional<unsigned> MaxBits) {
  SmallVector<Reading, 4> Readings;
  Flows.forEachGather(Term, /*MaxSources=*/1, [&](const BitGather &G) {
    uint64_t Possible = maskTrailingOnes<uint64_t>(MaxBits.value_or(64));
    uint64_t Variable = G.getVariableBits() & Possible;
    unsigned Scale, Bits;
    if (!isShiftedMask_64(Variable, Scale, Bits) || Bits > MaxIndexBits ||
        (G.Constant & Variable))
      return;
    unsigned Shift = G.Bits[Scale].Bit;
    for (unsigned I = 0; I != Bits; ++I)
      if (G.Bits[Scale + I].Bit != int(Shift + I))
        return;
    if (!Readings.empty() &&
        (Readings[0].Scale != Scale || Readings[0].Index.Bits != Bits))
      return;
    unsigned Width = G.Sources[0]->getType()->getIntegerBitWidth();
    assert(Shift + Bits <= Width && "a field lies inside its word");
    uint64_t Zero = Flows.getKnown(G.Sources[0]).Zero;
    unsigned Above =
        Shift + Bits == 64 ? 0 : countr_one(Zero >> (Shift + Bits));
    // Beyond its width a narrow value's register holds anything.
    Above = std::min(Above, Width - Shift - Bits);
    Readings.push_back(
        {{G.Sources[0], Shift, Bits, Above}, Scale, G.Constant & Possible});
  });
  return Readings;
}

/// Whether \p L computes \p V in a few steps, none of which reads memory.
static bool isSmallComputation(Value *V, const Loop &L) {
  constexpr unsigned MaxValues = 64;
  SmallSetVector<Value *, 16> Values;
  Values.insert(V);
  for (unsigned Next = 0; Next != Values.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (!I || !L.contains(I))
      continue;
    if (I->mayReadFromMemory() || Values.size() > MaxValues)
      return false;
    Values.insert(I->value_op_begin(), I->value_op_end());
  }
  return true;
}

/// Whether \p V is made of constants and of phis that are stepped by constants.
static bool isCounter(Value *V, const LoopInfo &LI) {
  constexpr unsigned MaxValues = 16;
  SmallSetVector<Value *, MaxValues> Values;
  Values.insert(V);
  for (unsigned Next = 0; Next != Values.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (isa<ConstantInt>(Values[Next]))
      continue;
    if (!I || Values.size() > MaxValues)
      return false;
    if (auto *Phi = dyn_cast<PHINode>(I);
        Phi && LI.isLoopHeader(I->getParent())) {
      for (Use &In : Phi->incoming_values())
        if (LI.getLoopFor(I->getParent())->contains(Phi->getIncomingBlock(In)))
          Values.insert(In);
      continue;
    }
    if (!isa<PHINode, CastInst, SelectInst, ICmpInst>(I) &&
        !is_contained({Instruction::Add, Instruction::Sub, Instruction::And,
                       Instruction::Or, Instruction::Shl, Instruction::URem},
                      I->getOpcode()))
      return false;
    Values.insert(I->value_op_begin(), I->value_op_end());
  }
  return true;
}

/// Scalar evolution is not shown a cipher's data: it takes quadratic time over
/// a long chain of rounds, and again over each later change to that.
bool LookupFinder::isInductionVariable(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  Loop *L =
      I ? FAM.getResult<LoopAnalysis>(F).getLoopFor(I->getParent()) : nullptr;
  return L && isSmallComputation(V, *L) &&
         isa<SCEVAddRecExpr>(
             FAM.getResult<ScalarEvolutionAnalysis>(F).getSCEV(V));
}

/// \p GEP is the nearest to the access that has a variable index, and \p Offset
/// the constant that is added to it.
std::optional<Candidate>
LookupFinder::analyzeGEP(Instruction &Access, GEPOperator &GEP, APInt Offset) {
  unsigned Width = Offset.getBitWidth();
  SmallMapVector<Value *, APInt, 4> Terms;
  auto Collect = [&](GEPOperator &Step) -> Value * {
    if (!Step.collectOffset(DL, Width, Terms, Offset))
      return nullptr;
    return Step.getPointerOperand()->stripAndAccumulateConstantOffsets(
        DL, Offset, /*AllowNonInbounds=*/true);
  };
  Value *Base = Collect(GEP);
  // InstCombine gives each subscript of T[row][field] a GEP of its own.
  if (auto *Row = dyn_cast_or_null<GEPOperator>(Base);
      Row && Terms.size() == 1 && Row->getNumIndices() == 1 &&
      Row->getType() == GEP.getType() &&
      Row->getSourceElementType()->isAggregateType())
    Base = Collect(*Row);
  if (!Base || Terms.size() > 2 || any_of(Terms, [=](auto &Term) {
        return !Term.first->getType()->isIntegerTy(Width);
      }))
    return std::nullopt;
  if (Base->getType() != GEP.getType())
    return std::nullopt;

  // T[row + field] is T[row][field].
  Value *L, *R;
  if (Terms.size() == 1 && read(Terms.front().first, std::nullopt).empty() &&
      match(Terms.front().first, m_AddLike(m_Value(L), m_Value(R))) && L != R) {
    APInt Scale = Terms.front().second;
    Terms.clear();
    Terms.insert({L, Scale});
    if (auto *C = dyn_cast<ConstantInt>(R))
      Offset += C->getValue() * Scale;
    else
      Terms.insert({R, Scale});
  }

  for (auto &[Term, Scale] : reverse(Terms)) {
    if (!Scale.isStrictlyPositive() || !Scale.isIntN(16))
      continue;
    Table From{Base, nullptr, 0, Offset.getSExtValue(), Scale.getZExtValue()};
    for (auto &[Other, OtherScale] : Terms) {
      if (Other != Term) {
        From.Row = Other;
        From.RowStride = OtherScale.getSExtValue();
      }
    }

    // The index into an object of exactly 256 entries is a byte, or else the
    // access is undefined.
    std::optional<unsigned> MaxBits;
    if (!From.Offset && GEP.isInBounds() &&
        getLoadStorePointerOperand(&Access) == &GEP &&
        GEP.getPointerOperand() == Base &&
        From.getKnownSize(DL) == 256 * From.Stride)
      MaxBits = 8;

    SmallVector<Reading, 4> Readings = read(Term, MaxBits);
    if (Readings.empty() || Readings[0].Scale > 16 || isInductionVariable(Term))
      continue;
    From.Offset = (Offset + Scale * Readings[0].Constant).getSExtValue();
    From.Stride <<= Readings[0].Scale;
    Candidate Found{&Access, From, {}};
    for (const Reading &R : Readings)
      Found.Indices.push_back(R.Index);
    return Found;
  }
  return std::nullopt;
}

std::optional<Candidate> LookupFinder::analyze(Instruction &Access) {
  if (Type *Ty = getLoadStoreType(&Access);
      !Ty->isIntegerTy() || Ty->getIntegerBitWidth() > 64 ||
      getLoadStoreAddressSpace(&Access) != 0)
    return std::nullopt;
  APInt Offset(DL.getIndexSizeInBits(0), 0);
  auto *GEP = dyn_cast<GEPOperator>(
      getLoadStorePointerOperand(&Access)->stripAndAccumulateConstantOffsets(
          DL, Offset, /*AllowNonInbounds=*/true));
  if (!GEP || GEP->getPointerAddressSpace() != 0)
    return std::nullopt;
  return analyzeGEP(Access, *GEP, Offset);
}

TableAccesses LookupFinder::run() {
  std::vector<Candidate> Candidates;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *BB)
      if (isa<LoadInst, StoreInst>(I))
        if (std::optional<Candidate> Found = analyze(I))
          Candidates.push_back(std::move(*Found));

  // Fields that lie whole bytes apart in one word share whatever it takes to
  // align and mask them.
  DenseMap<std::pair<Value *, unsigned>, uint8_t> BytesUsed;
  for (const Candidate &C : Candidates)
    for (const Field &Index : C.Indices)
      BytesUsed[{Index.Word, Index.Shift % 8}] |= 1 << Index.Shift / 8;
  auto Rank = [&](const Field &Index) {
    int Shared = popcount(BytesUsed.lookup({Index.Word, Index.Shift % 8}));
    bool IsAligned = Index.Shift % 8 == 0;
    return std::tuple(Shared, IsAligned && Index.fillsByte(), IsAligned);
  };

  TableAccesses Found;
  for (const Candidate &C : Candidates) {
    // Of equals, the deepest leaves the least to compute.
    Field Best = C.Indices.front();
    for (const Field &Index : C.Indices)
      if (Rank(Index) >= Rank(Best))
        Best = Index;
    if (auto *Load = dyn_cast<LoadInst>(C.Access))
      Found.Lookups.push_back(
          {Load, C.From, Best,
           isCounter(Best.Word, FAM.getResult<LoopAnalysis>(F))});
    else
      Found.Stores.push_back({cast<StoreInst>(C.Access), C.From, Best});
  }
  return Found;
}

LookupAnalysis::Result LookupAnalysis::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  return LookupFinder(F, FAM).run();
}

PreservedAnalyses LookupPrinterPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  OS << "Lookups in '" << F.getName() << "':\n";
  for (const Lookup &L : FAM.getResult<LookupAnalysis>(F).Lookups) {
    OS << "  ";
    L.Load->printAsOperand(OS, /*PrintType=*/false);
    OS << " = " << L.From.getName() << (L.From.Row ? "[row][" : "[");
    L.Index.Word->printAsOperand(OS, /*PrintType=*/false);
    OS << '[' << L.Index.Shift + L.Index.Bits - 1 << ':' << L.Index.Shift
       << "]], stride " << L.From.Stride << ", "
       << (L.From.isConstant() ? "constant" : "writable") << ", "
       << L.From.getKnownSize(F.getDataLayout()) << " bytes known\n";
  }
  return PreservedAnalyses::all();
}
