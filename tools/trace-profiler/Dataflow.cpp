//===- Dataflow.cpp - Where values come from ------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dataflow.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace xcrypt;

static constexpr unsigned StackPointer = 2;
static constexpr uint64_t MaxStackSize = 8 << 20;
/// An index is smaller than this.
static constexpr uint64_t MaxTableSize = 1 << 24;
/// A value is a counter once this many constants no larger than MaxStep have
/// been added to it. Two may be just a large offset.
static constexpr uint8_t CounterSteps = 3;
static constexpr int64_t MaxStep = 4096;

bool Value::isCounter() const { return Steps >= CounterSteps; }

std::optional<TableIndex> Value::getIndex() const {
  if (Summand && Summand->Mask)
    return Summand;
  if (Varying && Varying < MaxTableSize)
    return TableIndex{Bits & Varying, Varying, isCounter()};
  return Summand;
}

//===----------------------------------------------------------------------===//
// The bits that vary
//===----------------------------------------------------------------------===//

static KnownBits getKnownBits(uint64_t Bits, uint64_t Varying, unsigned Width) {
  KnownBits Known(Width);
  Known.One = Bits & ~Varying;
  Known.Zero = ~Bits & ~Varying;
  return Known;
}

static uint64_t getUnknownBits(const KnownBits &Known) {
  return (~(Known.Zero | Known.One)).getSExtValue();
}

static KnownBits add(const KnownBits &A, const KnownBits &B) {
  return KnownBits::computeForAddSub(/*Add=*/true, false, false, A, B);
}

static KnownBits apply(Action Does, const KnownBits &A, const KnownBits &B) {
  unsigned Width = A.getBitWidth();
  auto Amount = [&] { return B.trunc(Log2_32(Width)).zext(Width); };
  switch (Does) {
  case Action::Add:
    return add(A, B);
  case Action::Subtract:
    return KnownBits::computeForAddSub(/*Add=*/false, false, false, A, B);
  case Action::And:
    return A & B;
  case Action::Or:
    return A | B;
  case Action::Xor:
    return A ^ B;
  case Action::ShiftLeft:
    return KnownBits::shl(A, Amount());
  case Action::ShiftRight:
    return KnownBits::lshr(A, Amount());
  case Action::ShiftRightSigned:
    return KnownBits::ashr(A, Amount());
  case Action::Multiply:
    return KnownBits::mul(A, B);
  default:
    return KnownBits(Width);
  }
}

//===----------------------------------------------------------------------===//
// Indices and counters
//===----------------------------------------------------------------------===//

static std::optional<TableIndex> findSummand(const Value &A, const Value &B) {
  std::optional<TableIndex> InA = A.getIndex(), InB = B.getIndex();
  bool BoundsA = InA && InA->Mask, BoundsB = InB && InB->Mask;
  if (BoundsA && BoundsB) {
    uint64_t Mask = getUnknownBits(
        add(getKnownBits(0, InA->Mask, 64), getKnownBits(0, InB->Mask, 64)));
    return TableIndex{InA->Offset + InB->Offset, Mask < MaxTableSize ? Mask : 0,
                      InA->IsCounter && InB->IsCounter};
  }
  if (BoundsA || BoundsB)
    return BoundsA ? InA : InB;

  // Nothing bounds the index, so only its size tells it from the address.
  bool FirstIsIndex = A.Varying && (!B.Varying || A.Bits < B.Bits);
  const Value &Index = FirstIsIndex ? A : B;
  if (Index.Summand || Index.isCounter() || Index.Bits >= MaxTableSize)
    return Index.Summand;
  return TableIndex{Index.Bits, 0, false};
}

static uint8_t countSteps(const Form &F, const Value &A, const Value &B,
                          unsigned XLen) {
  if (F.Does > Action::ShiftRightSigned)
    return 0;
  if (A.Varying && B.Varying)
    return std::min(A.Steps, B.Steps);
  const Value &Data = A.Varying ? A : B;
  int64_t Step = SignExtend64((A.Varying ? B : A).Bits, XLen);
  return Data.Steps + (F.Does == Action::Add && !Data.isCounter() && Step &&
                       -MaxStep <= Step && Step <= MaxStep);
}

//===----------------------------------------------------------------------===//
// Rotates and permutations
//===----------------------------------------------------------------------===//

/// The wiring of the result, if it only moves or drops bits of one operand.
static std::optional<Wiring> rewire(const Form &F, const Value &A,
                                    const Value &B, unsigned Width) {
  const Value &Data = A.Varying ? A : B, &Other = A.Varying ? B : A;
  Wiring W = Data.Wires;
  if (F.isShift() && A.Varying) {
    int Direction = F.Does == Action::ShiftLeft ? 1 : -1;
    W.IsMasked |= W.Direction == -Direction;
    W.Direction = Direction;
    W.Distance += Direction * int(B.Bits % Width);
    W.ByData = B.Varying;
    return W;
  }
  if (F.Does == Action::Gather || (F.Does == Action::And && !Other.Varying)) {
    W.IsMasked = true;
    W.Direction = 0;
    return W;
  }
  bool IsMove = F.Does == Action::Add && !Other.Varying && !Other.Bits;
  return IsMove && !F.ScaleOfA ? std::optional(W) : std::nullopt;
}

/// x << n, x >> (width - n)
static bool areRotateHalves(const Wiring &A, const Wiring &B) {
  return A.Source == B.Source && A.Direction * B.Direction < 0 &&
         is_contained({8, 16, 32, 64}, std::abs(A.Distance - B.Distance));
}

/// t = (a >> n ^ b) & mask, which goes back into a or b, where it cancels the
/// bits that it came from and leaves the other's.
static bool isExchange(const Wiring &T, const Wiring &Into) {
  return T.Xor &&
         is_contained(T.Parents,
                      std::pair(Into.Source, Into.Distance - T.Distance));
}

/// One bit, or several fields: what no packing of bytes or words would select.
static bool isScatteredBits(const Value &V) {
  return V.Wires.IsMasked &&
         (has_single_bit(V.Varying) || !isShiftedMask_64(V.Varying));
}

/// Counts what \p S is part of when it combines two data values. Returns the
/// result's wiring, if it is still that of one value.
static std::optional<Wiring> join(Site &S, const Value &A, const Value &B) {
  if (areRotateHalves(A.Wires, B.Wires)) {
    ++S.Rotates;
    S.RotatesByData |= A.Wires.ByData;
    return std::nullopt;
  }
  if (S.F.Does == Action::Xor)
    for (auto [T, Into] : {std::pair(&A, &B), std::pair(&B, &A)})
      if (isExchange(T->Wires, Into->Wires)) {
        ++S.Permutes;
        ++T->Wires.Xor->Permutes;
        return Wiring{Into->Wires.Source};
      }
  if ((A.Bits | A.Varying) & (B.Bits | B.Varying))
    return std::nullopt;
  if (A.Wires.Source == B.Wires.Source) {
    ++S.Permutes;
    Wiring W = A.Wires.Distance ? B.Wires : A.Wires;
    W.Direction = 0;
    return W;
  }
  // An add is more likely to put an index on an aligned table.
  S.Permutes +=
      S.F.Does != Action::Add && (isScatteredBits(A) || isScatteredBits(B));
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Execution
//===----------------------------------------------------------------------===//

Value Dataflow::makeData(uint64_t Bits, uint64_t Varying) {
  Value V{Bits, Varying & maxUIntN(XLen)};
  V.Wires.Source = ++NumSources;
  return V;
}

void Dataflow::setRegisters(ArrayRef<uint64_t> Values) {
  for (unsigned I = 1; I != Values.size(); ++I)
    if (IsNewCall || Registers[I].Bits != Values[I])
      Registers[I] = makeData(Values[I], UINT64_MAX);
  IsNewCall = false;
}

bool Dataflow::isOnStack(uint64_t Address) const {
  return Address - Registers[StackPointer].Bits < MaxStackSize;
}

Value Dataflow::read(Site &S, unsigned Operand) {
  if (Operand == 1 && S.F.Immediate)
    return {*S.F.Immediate};
  Value V = Registers[S.F.Sources[Operand]];
  Site::Operand &Seen = S.Operands[Operand];
  if (V.Producer && std::exchange(Seen.LastProducer, V.Producer) != V.Producer)
    V.Producer->Uses.insert({&S, Operand});
  Seen.HasChanged |= S.Executions && V.Bits != Seen.Last;
  // A counter or a generator starts from a constant, and is none itself.
  if (!V.Varying && Seen.HasChanged) {
    V = makeData(V.Bits, UINT64_MAX);
    V.Steps = CounterSteps - 1;
  }
  const Value &Other = Registers[S.F.Sources[1 - Operand]];
  if (S.F.Does == Action::And && V.IsPooled && !Seen.HasChanged &&
      Other.Varying && !Other.IsPooled)
    V = {V.Bits};
  Seen.WasData |= V.Varying != 0;
  return V;
}

Value Dataflow::load(const Site &S, const Value &Address,
                     const Execution &Exec) {
  Value V = makeData(Exec.Result, S.F.ResultBits);
  V.IsPooled = !Address.Varying && S.Decoded->Inst.getOpcode() == RISCV::LD;
  if (std::optional<TableIndex> Index = Address.getIndex()) {
    V.IsMixed = Index->Mask && !Index->IsCounter;
    return V;
  }
  if (Exec.Accesses.empty())
    return V;

  const MemoryAccess &Access = Exec.Accesses[0];
  const auto &[Where, Held] = getSlot(Access.Address);
  // An element of an array is data, however the program filled it.
  bool IsVariable = S.F.Sources[0] == StackPointer ||
                    (Held.Varying && Address.Bits == S.Operands[0].Last);
  if (!IsVariable || Where != Access.Address ||
      (Held.Bits ^ V.Bits) & maxUIntN(8 * Access.Size))
    return V;
  if (Held.Bits == V.Bits) {
    V = Held;
    V.Varying &= S.F.ResultBits;
  } else {
    V.Steps = Held.Steps;
    V.IsMixed = Held.IsMixed;
  }
  return V;
}

Value Dataflow::compute(Site &S, Value A, const Value &B, uint64_t Bits) {
  const Form &F = S.F;
  bool IsLookup = F.Does == Action::SBox || F.Does == Action::OnChip;
  if (F.Does == Action::Constant ||
      (!A.Varying && !B.Varying && F.Class < Operation::Memory &&
       F.Class != Operation::Lookup))
    return {Bits};

  if (F.ExtendsA || F.ScaleOfA) {
    uint64_t Kept = F.ExtendsA ? UINT32_MAX : maxUIntN(XLen) >> F.ScaleOfA;
    A.Bits = (A.Bits & Kept) << F.ScaleOfA;
    A.Varying = (A.Varying & Kept) << F.ScaleOfA;
    A.Summand.reset();
  }
  unsigned Width = F.IsWord ? 32 : XLen;
  KnownBits Known = apply(F.Does, getKnownBits(A.Bits, A.Varying, Width),
                          getKnownBits(B.Bits, B.Varying, Width));
  Value V = makeData(Bits, getUnknownBits(Known) & F.ResultBits);
  V.Steps = countSteps(F, A, B, XLen);
  // A pointer that steps on has left its entry behind.
  bool Combines = A.Varying && B.Varying;
  if (F.Does == Action::Add && (Combines || F.Sources[1] || !V.isCounter()))
    V.Summand = findSummand(A, B);

  std::optional<Wiring> Wires = rewire(F, A, B, Width);
  uint64_t Rotates = S.Rotates;
  if (Combines && !F.ScaleOfA &&
      is_contained({Action::Add, Action::Or, Action::Xor}, F.Does))
    Wires = join(S, A, B);
  if (Wires)
    V.Wires = *Wires;
  else if (Combines && F.Does == Action::Xor)
    V.Wires = {V.Wires.Source,
               {{A.Wires.Source, A.Wires.Distance},
                {B.Wires.Source, B.Wires.Distance}},
               &S};

  V.IsMixed =
      A.IsMixed || B.IsMixed || IsLookup || S.Rotates != Rotates ||
      is_contained(
          {Operation::Rotate, Operation::VariableRotate, Operation::Cipher},
          F.Class) ||
      (Combines && (F.Does == Action::Xor || F.Class == Operation::Multiply ||
                    F.Class == Operation::BinaryMultiply));
  return V;
}

void Dataflow::execute(Site &S, const Execution &Exec) {
  Value A = read(S, 0), B = read(S, 1);
  if (S.F.Does == Action::Store && !Exec.Accesses.empty())
    getSlot(Exec.Accesses[0].Address) = {Exec.Accesses[0].Address, B};
  if (S.F.Rd) {
    Value &Result = Registers[S.F.Rd];
    Result = S.F.Does == Action::Load ? load(S, A, Exec)
                                      : compute(S, A, B, Exec.Result);
    Result.Producer = &S;
    S.Mixes += Result.IsMixed && Result.Varying;
    S.Repeats += S.Executions && Exec.Result == S.LastResult;
    S.LastResult = Exec.Result;
  }
  S.Operands[0].Last = A.Bits;
  S.Operands[1].Last = B.Bits;
  ++S.Executions;
}
