//===- Planner.cpp - From the outputs of a cone back to its inputs --------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: a bundle is the xor of its parts, by the sums of XorSums. A step
// stands for terms only if each of its tables equals theirs in all 256 entries.
// A linear map of phis is a phi of that map. What is not understood stays as it
// was, and is an input.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Planner.h"
#include "XCrypt/Transforms/Rounds/Inputs.h"
#include "llvm/IR/CFG.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-rounds"

using namespace llvm;
using namespace llvm::xcrypt;

using Source = XorSums::Source;

/// How many new sets of phis, or of selects, one chooser may get.
static constexpr unsigned MaxPromises = 16;

template <typename Fn> static Bundle mapBytes(Bundle Bytes, Fn Map) {
  for (std::optional<XorSum> &Byte : Bytes)
    if (Byte)
      Byte = Map(*Byte);
  return Bytes;
}

/// Moves out of \p Bytes what comes from the sources that \p Accepts.
template <typename Fn> static Bundle take(Bundle &Bytes, Fn Accepts) {
  Bundle Taken =
      mapBytes(Bytes, [&](const XorSum &B) { return B.only(Accepts); });
  for (auto [Byte, Part] : zip_equal(Bytes, Taken))
    if (Byte)
      *Byte ^= *Part;
  return Taken;
}

static void addTo(Bundle &Bytes, const Bundle &Other) {
  for (auto [Byte, Part] : zip_equal(Bytes, Other))
    if (Byte)
      *Byte ^= *Part;
}

static std::set<unsigned> getSources(const Bundle &Bytes) {
  std::set<unsigned> Sources;
  for (const std::optional<XorSum> &Byte : Bytes)
    if (Byte)
      Byte->forEachSource([&](unsigned N, auto) { Sources.insert(N); });
  return Sources;
}

Planner::Planner(Recipe &R, const Lowering &Target, const Layout *Places,
                 const Cone &C, XorSums &Sums)
    : R(R), Target(Target), Steps(Target.getSteps()), Places(Places), C(C),
      Sums(Sums) {
  if (!C.hasCarried())
    return;
  const Rounds &Found = Places->getRounds();
  for (unsigned State : seq<unsigned>(Found.states().size())) {
    Bundle Home(Target.getStateBytes());
    for (auto [Byte, Number] : zip(Home, Places->getPlaces(State)))
      if (Number)
        Byte = Sums.getIndex(*Found.bytes()[*Number].Index).Byte;
    Home = expand(std::move(Home));
    Home = take(Home, [&](unsigned N) { return C.isCarried(N); });
    for (unsigned N : getSources(Home))
      Homes.try_emplace(N, Home);
  }
}

/// A part of a state that is computed anyway is taken from there.
Bundle Planner::complete(Bundle Carried) const {
  std::set<unsigned> Sources = getSources(Carried);
  auto It = Homes.find(*Sources.begin());
  if (It == Homes.end())
    return Carried;
  for (auto [Own, Other] : zip_equal(Carried, It->second))
    if (Own && Own != Other)
      return Carried;
  // The rest of it must be made in the same way, and be there as early.
  const Source &First = Sums.getSource(*Sources.begin());
  for (unsigned N : getSources(It->second))
    if (const Source &S = Sums.getSource(N);
        S.Kind != First.Kind ||
        (S.Kind == Source::Choice ? getChooser(S) != getChooser(First)
                                  : S.Depths != First.Depths))
      return Carried;
  return It->second;
}

SmallVector<BitMove, 0> Planner::findForm(XorSum Word) const {
  // From the last word of a line, past the phis of its loops.
  constexpr unsigned MaxSteps = 6;
  for ([[maybe_unused]] unsigned Step : seq(MaxSteps)) {
    std::optional<unsigned> N = C.findCarriedWord(Word);
    if (!N)
      break;
    if (auto It = Homes.find(*N); It != Homes.end()) {
      XorSum Register;
      for (auto [Number, Byte] : enumerate(It->second))
        Register ^= Byte.value_or(XorSum()) << 8 * Number;
      SmallVector<BitMove, 0> Form;
      for (const XorSum::Wire &W : Register.wires())
        if (W.Source == *N)
          Form.push_back({W.Bit, W.Feeds});
      return Form;
    }
    const Source &S = Sums.getSource(*N);
    Word = S.Definition;
    if (S.Kind == Source::Choice)
      for (Value *V : XorSums::getChoices(S))
        if (C.findCarriedWord(Sums.get(V)))
          Word = Sums.get(V);
  }
  return {};
}

/// A word that the source passes on whole is computed once, as it was there.
bool Planner::isWholeWord(const Bundle &Bytes, unsigned Source) const {
  return Bytes.size() == 4 &&
         all_of(Bytes, [&](const std::optional<XorSum> &B) {
           return !B || findWholeByte(*B, Source, Sums);
         });
}

Bundle Planner::expand(Bundle Bytes) const {
  SmallDenseMap<unsigned, bool, 16> Expands;
  return mapBytes(Bytes, [&](const XorSum &Byte) {
    return Sums
        .expand(Byte,
                [&](unsigned N) {
                  auto [It, IsNew] = Expands.try_emplace(N);
                  if (IsNew)
                    It->second = C.contains(N) && !C.isCarried(N) &&
                                 !isWholeWord(Bytes, N);
                  return It->second;
                })
        .value_or(Byte);
  });
}

void Planner::leave(const XorSum &Sum) {
  C.expand(Sum).value_or(Sum).forEachSource([&](unsigned N, auto) {
    if (C.contains(N) && Sums.getSource(N).Kind == Source::Term)
      Left.insert(Sums.getSource(N).V);
  });
}

bool Planner::addShuffled(const Bundle &Terms, const Order &To,
                          Parts &P) const {
  Bundle Made(Terms.size());
  bool Moves = false;
  for (auto [N, Place] : enumerate(To)) {
    if (!Place && Terms[N] && !Terms[N]->isConstant())
      return false;
    if (Place)
      Made[*Place] = Terms[N];
    Moves |= Place.value_or(N) != N;
  }
  std::optional<Match> Found =
      Moves ? matchStep(Made, Steps, Places, Sums) : std::nullopt;
  if (!Found)
    return false;
  for (auto [N, Place] : enumerate(To))
    if (Place && P.Inputs[N])
      *P.Inputs[N] ^= *Found->Constant[*Place];
  Found->State = expand(Found->State);
  P.Shuffled.emplace_back(std::move(*Found), To);
  return true;
}

void Planner::splitTerms(Parts &P) {
  // A column may gather the terms of several rounds.
  std::set<unsigned> Depths;
  auto GetDepth = [&](unsigned N) {
    return Sums.getIndex(Sums.getSource(N).Index).Depth;
  };
  auto IsTerm = [&](unsigned N) {
    return C.contains(N) && Sums.getSource(N).Kind == Source::Term;
  };
  for (unsigned N : getSources(P.Inputs))
    if (IsTerm(N))
      Depths.insert(GetDepth(N));
  for (unsigned Depth : reverse(Depths)) {
    Bundle Terms = take(P.Inputs, [&](unsigned N) {
      return IsTerm(N) && GetDepth(N) == Depth;
    });
    // The rounds before this one follow the layout, so this one should too.
    std::optional<Order> To =
        Places ? findOrder(Terms, Steps, *Places, Sums) : std::nullopt;
    if (To && addShuffled(Terms, *To, P))
      continue;
    if (std::optional<Match> Found = matchStep(Terms, Steps, Places, Sums)) {
      if (P.Terms) {
        P.Plain.push_back(std::move(Terms));
        continue;
      }
      addTo(P.Inputs, Found->Constant);
      P.Terms = std::move(Found);
    } else if (Terms.size() != 4 || !addShuffled(Terms, {3, 2, 1, 0}, P)) {
      LLVM_DEBUG(dbgs() << "No step makes the terms at depth " << Depth
                        << '\n');
      for (const std::optional<XorSum> &Byte : Terms)
        leave(Byte.value_or(XorSum()));
      addTo(P.Inputs, Terms);
    }
  }
}

void Planner::splitChoices(Parts &P) {
  MapVector<std::pair<Value *, unsigned>, std::set<unsigned>> Groups;
  for (unsigned N : getSources(P.Inputs))
    if (C.contains(N) && Sums.getSource(N).Kind == Source::Choice)
      Groups[{getChooser(Sums.getSource(N)),
              isWholeWord(P.Inputs, N) ? N + 1 : 0}]
          .insert(N);
  for (auto &[Key, Members] : Groups) {
    Bundle Choices = take(P.Inputs, [&Members = Members](unsigned N) {
      return Members.count(N);
    });
    Choices = complete(std::move(Choices));
    auto *BB = dyn_cast<BasicBlock>(Key.first);
    // Under a linear recurrence, each trip may ask for new bytes.
    std::set<Bundle> &Earlier = Promised[Key.first];
    if (Earlier.size() >= MaxPromises && !Earlier.count(Choices)) {
      addTo(P.Inputs, Choices);
      continue;
    }
    Earlier.insert(Choices);
    auto Choose = [&](bool Way) {
      return expand(mapBytes(
          Choices, [&](const XorSum &B) { return choose(B, Way, Sums); }));
    };
    if (BB)
      P.Phis.emplace_back(BB, std::move(Choices));
    else
      P.Selects.emplace_back(Key.first, Choose(true), Choose(false));
  }
}

void Planner::splitNames(Parts &P) {
  // The carried words of one round go together.
  std::map<std::pair<bool, unsigned>, std::set<unsigned>> Groups;
  for (unsigned N : getSources(P.Inputs)) {
    const Source &S = Sums.getSource(N);
    if (S.Kind == Source::Named && C.isCarried(N))
      Groups[{true, *max_element(S.Depths)}].insert(N);
    else if (S.Kind == Source::Named && C.contains(N) &&
             isWholeWord(P.Inputs, N))
      Groups[{false, N}].insert(N);
  }
  for (const std::set<unsigned> &Members : make_second_range(Groups)) {
    Bundle Names = take(P.Inputs, [&](unsigned N) { return Members.count(N); });
    P.Plain.push_back(expand(mapBytes(complete(Names), [&](const XorSum &Byte) {
      XorSum Opened;
      Byte.forEachSource([&](unsigned N, ArrayRef<XorSum::Wire> From) {
        Opened ^= XorSum::apply(From, Sums.getSource(N).Definition);
      });
      return Opened;
    })));
  }
}

Planner::Parts Planner::split(const Bundle &Bytes) {
  Parts P;
  P.Inputs = Bytes;
  splitNames(P);
  splitTerms(P);
  if (P.Terms)
    P.Terms->State = expand(P.Terms->State);
  splitChoices(P);
  return P;
}

Registers Planner::getPhis(BasicBlock *BB, const Bundle &Choices) {
  Registers &New = Phis[Choices];
  if (!New.empty())
    return New;
  unsigned Width = Target.getRegisterBytes();
  for (unsigned Start = 0; Start != Choices.size(); Start += Width) {
    New.push_back(R.addPhi(BB, Width));
    R.assume(New.back(), Bundle(ArrayRef(Choices).slice(Start, Width)));
  }
  Open.emplace_back(BB, Choices);
  return New;
}

/// Takes out of \p Inputs a key that has been through InvMixColumns.
Registers Planner::takeInnerKey(Bundle &Inputs) {
  std::set<unsigned> Mixed;
  for (unsigned N : getSources(Inputs))
    if (!movesWhole(Inputs, N, Sums))
      Mixed.insert(N);
  Bundle Rest = Inputs;
  Bundle Key = take(Rest, [&](unsigned N) { return Mixed.count(N); });
  for (unsigned Start = 0; Start != Key.size(); Start += 4) {
    XorSum Column;
    for (unsigned Row = 0; Row != 4; ++Row)
      Column ^= Key[Start + Row].value_or(XorSum()) << 8 * Row;
    Column = Column.map(mixColumn);
    for (unsigned Row = 0; Row != 4; ++Row)
      Key[Start + Row] = Column.getByte(Row);
  }
  if (Mixed.empty() ||
      !all_of(Mixed, [&](unsigned N) { return movesWhole(Key, N, Sums); }))
    return {};
  Inputs = std::move(Rest);
  return gatherInputs(R, Key, Target.getRegisterBytes(), Sums);
}

Registers Planner::lower(const Match &Terms, const Registers &Key,
                         const Registers &InnerKey) {
  R.Location = Terms.Lookup->getDebugLoc();
  Used.insert({Terms.S, R.Location});
  return Target.lower(R, *Terms.S, Built[Terms.State], Key, InnerKey);
}

Registers Planner::build(Parts &P) {
  unsigned Width = Target.getRegisterBytes();
  if (P.Terms)
    R.Location = P.Terms->Lookup->getDebugLoc();
  Registers InnerKey = Target.canUnmix() ? takeInnerKey(P.Inputs) : Registers();
  SmallVector<Registers, 4> Summands{gatherInputs(R, P.Inputs, Width, Sums)};
  // The loop may be cut between the step and its key.
  if (!P.Terms || P.Terms->S->Kind != Step::DecryptMix) {
    for (auto [Key, Inner] : zip(Summands[0], InnerKey))
      Key = Target.unmix(R, Inner, Key);
    InnerKey.clear();
  }
  for (auto &[BB, Choices] : P.Phis)
    Summands.push_back(getPhis(BB, Choices));
  for (auto &[Condition, True, False] : P.Selects) {
    Registers &Chosen = Summands.emplace_back();
    for (auto [A, B] : zip_equal(Built[True], Built[False]))
      Chosen.push_back(R.add(SelectInst::Create(Condition, A, B)));
  }
  for (const Bundle &Part : P.Plain)
    Summands.push_back(Built[Part]);
  for (auto &[Part, To] : P.Shuffled) {
    Registers Made =
        lower(Part, Registers(To.size() / Width, R.getZero(Width)), {});
    Registers &Moved = Summands.emplace_back();
    for (unsigned Start = 0; Start != To.size(); Start += Width) {
      SmallVector<Move, 16> Moves;
      for (unsigned N = 0; N != Width; ++N)
        if (std::optional<unsigned> From = To[Start + N])
          Moves.push_back({Made[*From / Width], *From % Width, N});
      Moved.push_back(shuffle(
          R, Moves, Width, getNeeded(ArrayRef(P.Inputs).slice(Start, Width))));
    }
  }

  Registers Sum = Summands.front();
  for (const Registers &Summand : drop_begin(Summands))
    for (auto [Own, Other] : zip_equal(Sum, Summand))
      Own = R.exclusiveOr(Own, Other);
  return P.Terms ? lower(*P.Terms, Sum, InnerKey) : Sum;
}

/// Keeps a stack of its own, since a chain of rounds may be of any length. Each
/// child is made of earlier values than its parent, so this ends.
Registers Planner::need(Bundle Bytes) {
  Bytes = expand(std::move(Bytes));
  std::vector<std::pair<Bundle, std::optional<Parts>>> Stack{
      {Bytes, std::nullopt}};
  while (!Stack.empty()) {
    auto &[Top, P] = Stack.back();
    if (Built.count(Top) || P) {
      if (!Built.count(Top)) {
        Registers Result = build(*P);
        Built[Top] = std::move(Result);
      }
      Stack.pop_back();
      continue;
    }
    P = split(Top);
    SmallVector<Bundle, 2> Children = P->Plain;
    for (const Match &Terms : make_first_range(P->Shuffled))
      Children.push_back(Terms.State);
    for (auto &[Condition, True, False] : P->Selects)
      Children.append({True, False});
    if (P->Terms)
      Children.push_back(P->Terms->State);
    for (Bundle &Child : Children)
      Stack.emplace_back(std::move(Child), std::nullopt);
  }
  return Built[Bytes];
}

void Planner::finish() {
  unsigned Width = Target.getRegisterBytes();
  while (!Open.empty()) {
    auto [BB, Choices] = Open.pop_back_val();
    for (BasicBlock *From : predecessors(BB)) {
      Bundle Bytes = mapBytes(
          Choices, [&](const XorSum &B) { return choose(B, From, Sums); });
      for (auto [N, V] : enumerate(need(Bytes))) {
        R.addIncoming(*cast<PHINode>(Phis[Choices][N]), V, From);
        R.claim(V, Bundle(ArrayRef(Bytes).slice(N * Width, Width)));
      }
    }
  }
}
