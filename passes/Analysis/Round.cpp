//===- Round.cpp - What a round computes ----------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing says where a state ends, so states are the closure of three rules:
// the indices of one equation are in one state; so are the indices behind one
// state; and so are the bytes that one state leads to, by the same path.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/Round.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// The ways back from one byte that are followed, and the choices on each.
static constexpr unsigned MaxWays = 32, MaxChoices = 6;

ByteTable xcrypt::toByteTable(const Entries &Table) {
  ByteTable Bytes;
  transform(Table, Bytes.begin(),
            [&](uint64_t Entry) { return Entry ^ Table[0]; });
  return Bytes;
}

/// Expands \p Sum, and the latest carried word in it if it has no terms.
std::optional<XorSum> Rounds::expand(const XorSum &Sum) const {
  std::optional<XorSum> Whole = C.expand(Sum);
  XorSum Carried = C.getCarried(Whole.value_or(XorSum()));
  if (Carried.isConstant() || Carried != C.getInside(*Whole))
    return Whole;
  unsigned Latest = Carried.wires().back().Source;
  return Sums.expand(*Whole, [&](unsigned N) {
    return N == Latest || (C.contains(N) && !C.isCarried(N));
  });
}

void Rounds::findEquations(Round::Equation Partial, const XorSum &Sum,
                           unsigned Path, unsigned &Budget) {
  std::optional<XorSum> Whole = expand(Sum);
  if (!Whole || !Budget || Partial.Rest.size() > MaxChoices)
    return;
  --Budget;
  XorSum Inside = C.getInside(*Whole);
  Partial.Rest.push_back(*Whole ^ Inside ^ XorSum(Whole->getConstant()));
  Partial.Constant ^= Whole->getConstant();

  Value *Chooser = nullptr;
  bool HasOneChooser = true;
  XorSum Choices = Inside.only([&](unsigned N) {
    const XorSums::Source &S = Sums.getSource(N);
    if (S.Kind != XorSums::Source::Choice)
      return false;
    HasOneChooser &= !Chooser || Chooser == getChooser(S);
    Chooser = getChooser(S);
    return true;
  });
  if (Chooser && HasOneChooser && Choices == Inside) {
    auto Follow = [&](unsigned Way, const XorSum &Chosen) {
      findEquations(Partial, Chosen,
                    Paths.try_emplace({Path, Chooser, Way}, Paths.size() + 1)
                        .first->second,
                    Budget);
    };
    if (auto *BB = dyn_cast<BasicBlock>(Chooser)) {
      for (auto [Way, From] : enumerate(
               SmallSetVector<BasicBlock *, 4>(pred_begin(BB), pred_end(BB))))
        Follow(Way, choose(Choices, From, Sums));
    } else {
      for (bool Way : {true, false})
        Follow(Way, choose(Choices, Way, Sums));
    }
    return;
  }

  for (auto &[Index, Entries] : Sums.getTablesByByte(Inside)) {
    ByteTable Table = toByteTable(Entries);
    Partial.Constant ^= Entries[0];
    if (Table == ByteTable{})
      continue;
    auto It = ByteOfIndex.find(Index);
    if (It == ByteOfIndex.end())
      return;
    Partial.Terms.push_back({It->second, &*Tables.insert(Table).first});
  }
  Partial.Rest.back() ^= Inside.only([&](unsigned N) {
    return Sums.getSource(N).Kind != XorSums::Source::Term;
  });
  if (!Partial.Terms.empty())
    Equations.push_back({std::move(Partial), Path});
}

unsigned Rounds::getDepth(const Found &F) const {
  return Sums.getIndex(*Bytes[F.Equation.Terms[0].Byte].Index).Depth;
}

void Rounds::findStates() {
  IntEqClasses Classes(Bytes.size());
  std::vector<unsigned> Sizes(Bytes.size(), 1);
  auto Find = [&](unsigned B) { return Classes.findLeader(B); };
  bool Changed = false;
  auto Join = [&](unsigned A, unsigned B) {
    unsigned Size = Sizes[Find(A)] + Sizes[Find(B)];
    if (Find(A) == Find(B) || Size > Round::MaxBytes)
      return;
    Sizes[Classes.join(Find(A), Find(B))] = Size;
    Changed = true;
  };
  auto Close = [&] {
    // Knowledge travels a round or more in each sweep, mostly all the way.
    constexpr unsigned MaxSweeps = 8;
    for (unsigned Sweep = 0; Sweep != MaxSweeps; ++Sweep) {
      Changed = false;
      DenseMap<std::pair<unsigned, unsigned>, unsigned> Behind;
      DenseMap<std::tuple<unsigned, unsigned, unsigned>, unsigned> Ahead;
      for (auto &[E, Path] : Equations) {
        unsigned From = E.Terms[0].Byte;
        // Outputs may be taken from several steps of one round.
        unsigned Kind = Bytes[E.Byte].Index ? 0 : 1 + (E.Terms.size() == 1);
        Join(E.Byte,
             Ahead.try_emplace({Find(From), Path, Kind}, E.Byte).first->second);
        for (Round::Term T : E.Terms)
          Join(From, T.Byte);
      }
      for (auto &[E, Path] : reverse(Equations))
        Join(E.Terms[0].Byte,
             Behind.try_emplace({Find(E.Byte), Path}, E.Terms[0].Byte)
                 .first->second);
      if (!Changed)
        break;
    }
  };
  for (const Found &F : Equations)
    for (Round::Term T : F.Equation.Terms)
      Join(F.Equation.Terms[0].Byte, T.Byte);
  Close();

  // In a lone round the columns do not meet, except by being output together.
  DenseMap<std::tuple<unsigned, unsigned, unsigned>, unsigned> Previous;
  for (const Found &F : Equations)
    if (unsigned B = F.Equation.Byte; !Bytes[B].Index) {
      auto [It, IsNew] = Previous.try_emplace(
          {getDepth(F), F.Path, F.Equation.Terms.size() == 1}, B);
      Join(B, std::exchange(It->second, B));
    }
  Close();

  Classes.compress();
  States.resize(Classes.getNumClasses());
  for (auto [N, B] : enumerate(Bytes)) {
    B.State = Classes[N];
    States[B.State].push_back(N);
    assert(States[B.State].size() <= Round::MaxBytes && "a state is too long");
  }
}

Rounds::Rounds(const Cone &C, XorSums &Sums) : C(C), Sums(Sums) {
  for (unsigned Index : C.indices()) {
    ByteOfIndex[Index] = Bytes.size();
    Bytes.push_back({Index});
  }
  std::map<XorSum, unsigned> ByteOfSum;
  // Where words are carried, so are the outputs, and no round ends in them.
  for (ArrayRef<Cone::Byte> Run : C.runs().take_front(C.hasCarried() ? 0 : -1))
    for (Cone::Byte B : Run)
      if (std::optional<XorSum> Sum = C.expand(C.getSum(B))) {
        auto [It, IsNew] =
            ByteOfSum.try_emplace(C.getInside(*Sum), Bytes.size());
        if (IsNew)
          Bytes.emplace_back();
        Bytes[It->second].Outputs.push_back(B);
      }

  for (auto [N, B] : enumerate(Bytes)) {
    unsigned Budget = MaxWays;
    findEquations({unsigned(N), {}, {}, 0},
                  B.Index ? Sums.getIndex(*B.Index).Byte
                          : C.getSum(B.Outputs[0]),
                  /*Path=*/0, Budget);
  }
  findStates();

  DenseMap<std::tuple<unsigned, unsigned, unsigned>, unsigned> Numbers;
  for (auto &[E, Path] : Equations) {
    unsigned From = Bytes[E.Terms[0].Byte].State, To = Bytes[E.Byte].State;
    auto [It, IsNew] = Numbers.try_emplace({From, To, Path}, All.size());
    if (IsNew)
      All.push_back({From, To});
    All[It->second].Equations.push_back(std::move(E));
  }
  Equations.clear();
}

void Rounds::print(raw_ostream &OS) const {
  auto PrintByte = [&](unsigned N) {
    const State &S = States[Bytes[N].State];
    OS << 's' << Bytes[N].State << '.' << find(S, N) - S.begin();
  };
  for (unsigned N : seq<unsigned>(States.size()))
    for (unsigned Number : States[N]) {
      const Byte &B = Bytes[Number];
      OS << "  ";
      PrintByte(Number);
      if (B.Index) {
        OS << " is the index ";
        Sums.print(Sums.getIndex(*B.Index).Bits, OS);
      } else {
        OS << " is byte " << B.Outputs[0].Number << " of ";
        C.outputs()[B.Outputs[0].Output].V->printAsOperand(OS, false);
      }
      OS << '\n';
    }

  SetVector<const ByteTable *> Used;
  for (const Round &R : All) {
    OS << "  Round from s" << R.From << " to s" << R.To << ":\n";
    for (const Round::Equation &E : R.Equations) {
      OS << "    ";
      PrintByte(E.Byte);
      OS << " = ";
      ListSeparator Xor(" ^ ");
      for (Round::Term T : E.Terms) {
        Used.insert(T.Table);
        OS << Xor << 'T' << find(Used, T.Table) - Used.begin() << '[';
        PrintByte(T.Byte);
        OS << ']';
      }
      if (E.Constant)
        OS << Xor << format_hex(E.Constant, 4);
      for (const XorSum &Rest : E.Rest)
        if (!Rest.isZero())
          Sums.print(Rest, OS << Xor);
      OS << '\n';
    }
  }
  for (auto [N, Table] : enumerate(Used))
    OS << "  T" << N << " = " << toHex(*Table, /*LowerCase=*/true) << '\n';
}

PreservedAnalyses RoundPrinterPass::run(Function &F,
                                        FunctionAnalysisManager &FAM) {
  OS << "Rounds in '" << F.getName() << "':\n";
  XorSums Sums(F);
  Cone C(
      F, Sums, FAM,
      [](const XorSums::Source &S) {
        return !isa<BinaryOperator, CmpInst>(S.V);
      },
      Where);
  Rounds(C, Sums).print(OS);
  return PreservedAnalyses::all();
}
