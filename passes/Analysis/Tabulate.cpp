//===- Tabulate.cpp - Functions of a few bits -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The part of XorSums that runs an instruction on every value of its inputs.
// These may be wide, so long as eight bits determine them.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/XorSums.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/xxhash.h"
#include <random>

using namespace llvm;
using namespace llvm::xcrypt;

static constexpr uint64_t MaxTableBytes = 1 << 16;

/// Copies the integers of \p C. Fails on anything else, padding apart.
static bool readBytes(const Constant *C, MutableArrayRef<uint8_t> To,
                      const DataLayout &DL) {
  auto Write = [](const APInt &V, MutableArrayRef<uint8_t> At) {
    for (unsigned Byte = 0; Byte != V.getBitWidth() / 8; ++Byte)
      At[Byte] = V.extractBitsAsZExtValue(8, 8 * Byte);
    return V.getBitWidth() % 8 == 0;
  };
  if (isa<ConstantAggregateZero, UndefValue>(C))
    return true;
  if (const auto *Int = dyn_cast<ConstantInt>(C))
    return C->getType()->isIntegerTy() && Write(Int->getValue(), To);
  if (const auto *Data = dyn_cast<ConstantDataSequential>(C))
    return Data->getElementType()->isIntegerTy() &&
           all_of(seq(Data->getNumElements()), [&](unsigned I) {
             return Write(Data->getElementAsAPInt(I),
                          To.drop_front(I * Data->getElementByteSize()));
           });
  if (!isa<ConstantArray, ConstantStruct>(C))
    return false;
  auto *Struct = dyn_cast<StructType>(C->getType());
  return all_of(seq(C->getNumOperands()), [&](unsigned I) {
    const Constant *Member = C->getAggregateElement(I);
    uint64_t Offset = Struct ? DL.getStructLayout(Struct)->getElementOffset(I)
                             : DL.getTypeAllocSize(Member->getType()) * I;
    return readBytes(Member, To.drop_front(Offset), DL);
  });
}

Entries xcrypt::getStandInEntries(const GlobalVariable &GV) {
  std::mt19937_64 Random(
      xxh3_64bits(GV.getAttribute(StandInAttribute).getValueAsString()));
  unsigned Width =
      GV.getValueType()->getArrayElementType()->getIntegerBitWidth();
  Entries Table{};
  for (uint64_t &Entry : drop_begin(Table))
    Entry = Random() >> (64 - Width);
  return Table;
}

std::vector<uint8_t> xcrypt::getConstantBytes(const GlobalVariable &GV) {
  if (!GV.isConstant() || !GV.hasDefinitiveInitializer())
    return {};
  const DataLayout &DL = GV.getDataLayout();
  uint64_t Size = DL.getTypeAllocSize(GV.getValueType());
  if (Size > MaxTableBytes || !DL.isLittleEndian())
    return {};
  std::vector<uint8_t> Bytes(Size);
  if (!readBytes(GV.getInitializer(), Bytes, DL))
    Bytes.clear();
  return Bytes;
}

namespace {

/// What one atom feeds in each of two inputs.
struct Column {
  uint64_t First = 0, Second = 0;

  explicit operator bool() const { return First | Second; }
  Column &operator^=(Column Other) {
    First ^= Other.First;
    Second ^= Other.Second;
    return *this;
  }
  bool test(unsigned Bit) const {
    return (Bit < 64 ? First : Second) >> Bit % 64 & 1;
  }
  unsigned getLowest() const {
    return First ? countr_zero(First) : 64 + countr_zero(Second);
  }
};

} // namespace

/// Calls \p Visit with what each atom feeds in each of \p Sums, until it fails.
template <size_t N, typename Fn>
static bool forEachAtom(std::array<const XorSum *, N> Sums, Fn Visit) {
  std::array<ArrayRef<XorSum::Wire>, N> Rest;
  transform(Sums, Rest.begin(), [](const XorSum *S) { return S->wires(); });
  while (true) {
    const XorSum::Wire *Next = nullptr;
    for (ArrayRef<XorSum::Wire> Wires : Rest)
      if (!Wires.empty() && (!Next || Wires[0].atom() < Next->atom()))
        Next = Wires.data();
    if (!Next)
      return true;
    std::array<uint64_t, N> Feeds{};
    for (auto [Wires, Fed] : zip_equal(Rest, Feeds))
      if (!Wires.empty() && Wires[0].atom() == Next->atom()) {
        Fed = Wires[0].Feeds;
        Wires = Wires.drop_front();
      }
    if (!Visit(Feeds))
      return false;
  }
}

/// The lowest bits of \p First, and then of \p Second, that determine the rest.
static std::optional<std::pair<XorSum, unsigned>>
findIndependentBits(const XorSum &First, const XorSum &Second) {
  std::map<unsigned, Column> Basis;
  if (!forEachAtom<2>({&First, &Second}, [&](std::array<uint64_t, 2> Feeds) {
        Column C{Feeds[0], Feeds[1]};
        for (auto [Pivot, Other] : Basis)
          if (C.test(Pivot))
            C ^= Other;
        if (C)
          Basis[C.getLowest()] = C;
        return Basis.size() <= XorSums::MaxIndexBits;
      }))
    return std::nullopt;
  auto Compress = [&](Column C) {
    uint64_t Bits = 0;
    for (auto [Bit, Pivot] : enumerate(make_first_range(Basis)))
      Bits |= uint64_t(C.test(Pivot)) << Bit;
    return Bits;
  };
  return std::pair(First.map([&](uint64_t V) { return Compress({V, 0}); }) ^
                       Second.map([&](uint64_t V) { return Compress({0, V}); }),
                   Basis.size());
}

/// Fails unless \p In is a function of \p Bits: linear, but for the terms of
/// the index \p Known.
std::optional<Entries> XorSums::tabulateOver(const XorSum &Bits, unsigned Width,
                                             const Inputs &In,
                                             std::optional<unsigned> Known,
                                             Evaluator Evaluate) const {
  Inputs Linear;
  std::array<Entries, 2> Terms{};
  for (auto [Input, Rest, Table] : zip_equal(In, Linear, Terms)) {
    XorSum Own = Input.only([&](unsigned N) {
      return Sources[N].Kind == Source::Term && Sources[N].Index == Known;
    });
    Rest = Input ^ Own;
    if (!Own.isConstant())
      Table = getTables(Own).begin()->second;
  }

  // Solve for what each bit of the index feeds. Row I has no bit below I.
  std::array<std::pair<uint64_t, Column>, MaxIndexBits> Rows{};
  auto Reduce = [&](uint64_t &Key, Column &C) {
    for (auto [Bit, Row] : enumerate(Rows))
      if (Key >> Bit & 1) {
        Key ^= Row.first;
        C ^= Row.second;
      }
  };
  if (!forEachAtom<3>({&Bits, &Linear[0], &Linear[1]},
                      [&](std::array<uint64_t, 3> Feeds) {
                        Column C{Feeds[1], Feeds[2]};
                        Reduce(Feeds[0], C);
                        if (Feeds[0])
                          Rows[countr_zero(Feeds[0])] = {Feeds[0], C};
                        return Feeds[0] || !C;
                      }))
    return std::nullopt;

  Entries Table{};
  for (unsigned I = 0; I != 1u << Width; ++I) {
    uint64_t Key = I ^ Bits.getConstant();
    Column C{In[0].getConstant() ^ Terms[0][I],
             In[1].getConstant() ^ Terms[1][I]};
    Reduce(Key, C);
    assert(!Key && "the bits of an index are independent");
    std::optional<uint64_t> Entry = Evaluate(C.First, C.Second);
    if (!Entry)
      return std::nullopt;
    Table[I] = *Entry;
  }
  return Table;
}

/// \p Table as an affine function of \p Bits, which are Values[I] at entry I.
template <typename Fn>
static std::optional<XorSum> asAffine(const Entries &Table, unsigned Width,
                                      const XorSum &Bits, Fn Values) {
  // Each row has a bit that no later one has.
  SmallVector<std::pair<uint64_t, uint64_t>, XorSums::MaxIndexBits> Rows;
  auto Reduce = [&](uint64_t &Key) {
    uint64_t Image = 0;
    for (auto [From, To] : Rows)
      if (Key & From & -From) {
        Key ^= From;
        Image ^= To;
      }
    return Image;
  };
  for (unsigned I = 1; I != 1u << Width; ++I) {
    uint64_t Key = Values(I) ^ Values(0);
    uint64_t Left = Table[I] ^ Table[0] ^ Reduce(Key);
    if (Key ? Rows.size() == XorSums::MaxIndexBits : Left)
      return std::nullopt;
    if (Key)
      Rows.emplace_back(Key, Left);
  }
  return (Bits ^ XorSum(Values(0))).map([&](uint64_t V) { return Reduce(V); }) ^
         XorSum(Table[0]);
}

static std::optional<XorSum> asAffine(const Entries &Table, unsigned Width,
                                      const XorSum &Bits) {
  return asAffine(Table, Width, Bits, [](uint64_t I) { return I; });
}

std::optional<XorSum> XorSums::tabulate(Instruction &I, const Inputs &In,
                                        Evaluator Evaluate, bool MayBeTerm) {
  std::optional<Entries> Table;
  auto Own = findIndependentBits(In[0], In[1]);
  if (Own)
    Table = tabulateOver(Own->first, Own->second, In, std::nullopt, Evaluate);
  if (Table)
    if (std::optional<XorSum> Sum = asAffine(*Table, Own->second, Own->first))
      return Sum;

  // A function of a term is another term of the same index.
  std::optional<unsigned> Number;
  unsigned Origin = 0;
  bool HasStandIn = false;
  for (const XorSum &Input : In)
    for (const XorSum::Wire &W : Input.wires()) {
      const Source &S = Sources[W.Source];
      HasStandIn |= S.IsStandIn;
      if (S.Kind == Source::Term && (!Number || S.Index > *Number)) {
        Number = S.Index;
        Origin = S.Origin;
      }
    }
  // What holds for its entries need not hold for the real ones.
  if (HasStandIn)
    Number.reset();
  if (Number) {
    const Index &Known = Indices[*Number];
    if (auto Composed =
            tabulateOver(Known.Bits, Known.Width, In, Number, Evaluate)) {
      if (auto Sum = asAffine(*Composed, Known.Width, Known.Bits))
        return Sum;
      // As exp[log[y] + 25] is, if y is a lookup and zero is left out.
      const Source &First = Sources[Origin];
      if (auto Sum = asAffine(*Composed, Known.Width, get(First.V),
                              [&](unsigned I) { return (*First.Table)[I]; }))
        return Sum;
      Table = Composed;
    } else {
      Number.reset();
    }
  }
  if (!Table || !MayBeTerm)
    return std::nullopt;
  return Number ? addTerm(I, *Number, Origin, *Table)
                : addTerm(I, addIndex(Own->first, Own->second), Sources.size(),
                          *Table);
}

unsigned XorSums::addIndex(const XorSum &Bits, unsigned Width) {
  auto [It, IsNew] = IndexNumbers.try_emplace(Bits, Indices.size());
  if (IsNew)
    Indices.push_back({Bits, Width, getDepth(Bits) + 1, Bits});
  return It->second;
}

XorSum XorSums::addTerm(Instruction &I, unsigned Number, unsigned Origin,
                        const Entries &Table) {
  const Index &Of = Indices[Number];
  uint64_t Variable = 0;
  for (uint64_t Entry : ArrayRef(Table).take_front(1 << Of.Width))
    Variable |= Entry ^ Table.front();
  Source Term{&I,    Source::Term, {}, Number, &*Tables.insert(Table).first,
              Origin};
  Term.Depths.fill(Of.Depth);
  return addSource(std::move(Term), Variable, Table.front());
}

/// Looks for \p Of in the word from which \p Subscript is shifted and masked,
/// and perhaps moved to a row.
void XorSums::findByte(Index &Of, Value *Subscript) {
  using namespace PatternMatch;
  constexpr unsigned MaxSteps = 6;
  SmallVector<Value *, MaxSteps> Words;
  for (Value *V = Subscript;
       Words.size() != MaxSteps &&
       (match(V, m_ZExtOrSExt(m_Value())) || isa<TruncInst>(V) ||
        match(V, m_And(m_Value(), m_ConstantInt())) ||
        match(V, m_AddLike(m_Value(), m_ConstantInt())) ||
        match(V, m_Shift(m_Value(), m_ConstantInt()))) &&
       isTracked(V = cast<User>(V)->getOperand(0));)
    Words.push_back(V);

  for (Value *Word : reverse(Words)) {
    unsigned Width = Word->getType()->getIntegerBitWidth();
    auto GetField = [&](unsigned Start, unsigned Size) {
      return get(Word).map([=](uint64_t V) {
        return APInt(Width, V).rotr(Start).extractBitsAsZExtValue(Size, 0);
      });
    };
    for (unsigned Start = 0; Width >= 8 && Start != Width; ++Start)
      if (GetField(Start, Of.Width) == Of.Bits) {
        Of.Shift = Start % 8 + Of.Width <= 8 ? Start % 8 : 0;
        Of.Byte = GetField(Start - Of.Shift, 8);
        return;
      }
  }
}

/// Unless all eight bits of \p Subscript are free, this would rest on only a
/// few of the entries.
std::optional<XorSum> XorSums::describeStandIn(LoadInst &Load,
                                               const GlobalVariable &GV,
                                               Value *Subscript) {
  XorSum Bits = get(Subscript) & 0xff;
  auto Own = findIndependentBits(Bits, XorSum());
  if (!Own || Own->second != MaxIndexBits)
    return std::nullopt;
  Entries Table = getStandInEntries(GV);
  XorSum Term =
      addTerm(Load, addIndex(Bits, MaxIndexBits), Sources.size(), Table);
  Sources.back().IsStandIn = true;
  return Term;
}

std::optional<XorSum> XorSums::describeLoad(LoadInst &Load) {
  unsigned Width = DL.getIndexTypeSizeInBits(Load.getPointerOperandType());
  unsigned Bits = Load.getType()->getIntegerBitWidth();
  APInt Offset(Width, 0);
  SmallMapVector<Value *, APInt, 4> Steps;
  Value *Base = Load.getPointerOperand();
  for (unsigned Level = 0; Level != 4 && isa<GEPOperator>(Base); ++Level) {
    auto *GEP = cast<GEPOperator>(Base);
    if (!GEP->collectOffset(DL, Width, Steps, Offset))
      return std::nullopt;
    Base = GEP->getPointerOperand();
  }
  auto *GV = dyn_cast<GlobalVariable>(Base);
  if (!GV || !Load.isSimple() || Bits % 8 || Steps.size() > 2 ||
      !all_of(make_first_range(Steps), isTracked))
    return std::nullopt;
  if (GV->hasAttribute(StandInAttribute))
    return Steps.size() == 1 && Offset.isZero() &&
                   Steps.front().second == Bits / 8
               ? describeStandIn(Load, *GV, Steps.front().first)
               : std::nullopt;
  auto [It, IsNew] = Contents.try_emplace(GV);
  if (IsNew)
    It->second = getConstantBytes(*GV);
  ArrayRef<uint8_t> Bytes = It->second;
  if (Bytes.empty())
    return std::nullopt;

  // The load is undefined outside the table, so only the low bits of its offset
  // matter.
  uint64_t Mask = PowerOf2Ceil(Bytes.size()) - 1;
  auto Ordered = Steps.takeVector();
  stable_sort(Ordered, [](auto &A, auto &B) { return A.second.ult(B.second); });
  Inputs In;
  std::array<uint64_t, 2> Scales{};
  for (auto [Step, Input, Scale] : zip(Ordered, In, Scales)) {
    unsigned From = Step.first->getType()->getIntegerBitWidth();
    Scale = Step.second.getZExtValue();
    uint64_t Needed = Scale ? Mask >> countr_zero(Scale) : 0;
    Input = get(Step.first).map([=](uint64_t V) {
      return SignExtend64(V, From) & Needed;
    });
  }
  size_t NumIndices = Indices.size();
  std::optional<XorSum> Sum = tabulate(
      Load, In, [&](uint64_t A, uint64_t B) -> std::optional<uint64_t> {
        uint64_t At =
            (Offset.getZExtValue() + A * Scales[0] + B * Scales[1]) & Mask;
        if (At + Bits / 8 > Bytes.size())
          return std::nullopt;
        uint64_t Entry = 0;
        for (uint8_t Byte : reverse(Bytes.slice(At, Bits / 8)))
          Entry = Entry << 8 | Byte;
        return Entry;
      });
  if (Indices.size() != NumIndices && Indices.back().Width != MaxIndexBits &&
      Ordered.size() == 1)
    findByte(Indices.back(), Ordered[0].first);
  return Sum;
}

/// Ignores the flags that make poison, which any value refines.
static std::optional<APInt> evaluate(const Instruction &I, const APInt &L,
                                     const APInt &R) {
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    return APInt(1, ICmpInst::compare(L, R, Compare->getPredicate()));
  if (const auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I))
    return ICmpInst::compare(L, R, Extreme->getPredicate()) ? L : R;
  if (I.isIntDivRem() && R.isZero())
    return std::nullopt;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return L + R;
  case Instruction::Sub:
    return L - R;
  case Instruction::Mul:
    return L * R;
  case Instruction::And:
    return L & R;
  case Instruction::Or:
    return L | R;
  case Instruction::Shl:
    return L.shl(R);
  case Instruction::LShr:
    return L.lshr(R);
  case Instruction::AShr:
    return L.ashr(R);
  case Instruction::UDiv:
    return L.udiv(R);
  case Instruction::URem:
    return L.urem(R);
  case Instruction::SDiv:
    return L.sdiv(R);
  case Instruction::SRem:
    return L.srem(R);
  default:
    return std::nullopt;
  }
}

std::optional<XorSum> XorSums::describeSmall(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return describeLoad(*Load);

  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    const XorSum &Condition = get(Select->getCondition());
    const XorSum &True = get(Select->getTrueValue()),
                 &False = get(Select->getFalseValue());
    // The arms may be wide, if they differ by little.
    for (uint64_t Other : {1, 0}) {
      const XorSum &Base = Other ? False : True;
      if (auto Change = tabulate(
              I, {True ^ False, Condition},
              [=](uint64_t Difference, uint64_t Bit) {
                return Bit == Other ? Difference : 0;
              },
              /*MayBeTerm=*/false))
        return Base ^ *Change;
    }
    // The condition takes a bit above those that vary in one arm.
    unsigned Spare = bit_width(True.getVariableBits());
    if (Spare == 64)
      return std::nullopt;
    return tabulate(
        I, {True ^ (Condition << Spare), False}, [&](uint64_t A, uint64_t B) {
          uint64_t Bit = (A ^ True.getConstant()) & uint64_t(1) << Spare;
          return Bit ? A ^ Bit : B;
        });
  }

  if (!isa<BinaryOperator, ICmpInst, MinMaxIntrinsic>(I) ||
      !isTracked(I.getOperand(0)))
    return std::nullopt;
  unsigned Width = I.getOperand(0)->getType()->getIntegerBitWidth();
  Inputs In{get(I.getOperand(0)), get(I.getOperand(1))};
  if (auto *Compare = dyn_cast<ICmpInst>(&I);
      Compare && Compare->isEquality() && !In[1].isConstant())
    In = {In[0] ^ In[1], XorSum()};
  // A test of the sign or of a range reads only the upper bits.
  if (auto *Compare = dyn_cast<ICmpInst>(&I);
      Compare && Compare->isRelational() && In[1].isConstant()) {
    uint64_t Bound = In[1].getConstant();
    bool IsBelow = ICmpInst::isLT(Compare->getPredicate()) ||
                   ICmpInst::isGE(Compare->getPredicate());
    unsigned Ignored = std::min<unsigned>(
        IsBelow ? countr_zero(Bound) : countr_one(Bound), Width - 1);
    In[0] = In[0] & ~maskTrailingOnes<uint64_t>(Ignored);
  }
  return tabulate(
      I, In, [&](uint64_t L, uint64_t R) -> std::optional<uint64_t> {
        std::optional<APInt> Result =
            evaluate(I, APInt(Width, L), APInt(Width, R));
        return Result ? std::optional(Result->getZExtValue()) : std::nullopt;
      });
}
