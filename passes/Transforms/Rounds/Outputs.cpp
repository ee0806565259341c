//===- Outputs.cpp - A whole recipe for a cone ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Legality: a use takes a new value only where that is ready. A wide store
// writes the bytes of adjacent narrow ones, at the place of the last, if
// nothing between them may touch those bytes or leave the block.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Transforms/Rounds/Outputs.h"
#include "XCrypt/Analysis/Accesses.h"
#include "XCrypt/Analysis/Addresses.h"
#include "XCrypt/Transforms/Rounds/Inputs.h"
#include "llvm/Analysis/AliasAnalysis.h"

using namespace llvm;
using namespace llvm::xcrypt;

/// How far a store may be from its neighbour: the length of a round by bytes.
static constexpr unsigned MaxStoreDistance = 1024;

std::vector<OutputState> xcrypt::getOutputStates(const Layout &Places) {
  const Rounds &R = Places.getRounds();
  std::vector<OutputState> States;
  for (auto [N, Bytes] : enumerate(R.states())) {
    if (R.bytes()[Bytes.front()].Index || Places.getPlaces(N).empty())
      continue;
    OutputState &State = States.emplace_back();
    for (std::optional<unsigned> Byte : Places.getPlaces(N))
      State.push_back(Byte ? R.bytes()[*Byte].Outputs
                           : SmallVector<Cone::Byte, 1>());
  }
  return States;
}

std::vector<OutputState> xcrypt::getOutputColumns(const Cone &C,
                                                  bool IsReversed) {
  std::vector<OutputState> States;
  for (ArrayRef<Cone::Byte> Run : C.runs())
    for (auto [N, Byte] : enumerate(Run)) {
      if (N % 4 == 0)
        States.emplace_back(4);
      States.back()[IsReversed ? 3 - N % 4 : N % 4].push_back(Byte);
    }
  return States;
}

namespace {

class OutputPlanner {
public:
  OutputPlanner(Planner &P, Recipe &R, const Cone &C, XorSums &Sums,
                Function &F, FunctionAnalysisManager &FAM)
      : P(P), R(R), C(C), Sums(Sums), AA(FAM.getResult<AAManager>(F)) {}

  void plan(const OutputState &State);
  void planWord(unsigned Output);
  void finish();

private:
  /// A byte of a register, xored with some inputs.
  struct Located {
    Value *Register;
    unsigned Byte;
    XorSum Rest;
  };
  /// A store of an output.
  struct Stored {
    StoreInst *Store;
    unsigned Output;
  };
  using StoreGroup = std::multimap<int64_t, Stored>;

  unsigned getBytes(unsigned Output) const {
    return divideCeil(C.outputs()[Output].V->getType()->getIntegerBitWidth(),
                      8);
  }
  bool isPlanned(unsigned Output) const;
  Value *assemble(ArrayRef<unsigned> Outputs);
  StoreGroup::iterator mergeStores(StoreGroup::iterator First,
                                   StoreGroup &Group);

  Planner &P;
  Recipe &R;
  const Cone &C;
  XorSums &Sums;
  AAResults &AA;
  unsigned Width = 0;
  DenseMap<std::pair<unsigned, unsigned>, Located> Bytes;
};

} // namespace

void OutputPlanner::plan(const OutputState &State) {
  // The key goes in with the step, unless it is read after an output is used.
  SmallSetVector<Value *, 16> Inputs;
  SmallSetVector<Instruction *, 16> Places;
  Bundle Whole(State.size()), Inside(State.size());
  for (auto [N, Members] : enumerate(State)) {
    if (Members.empty())
      continue;
    // Only a state of several columns has had to be expanded to be found.
    Whole[N] = C.getSum(Members[0]);
    if (State.size() > 4)
      Whole[N] = *C.expand(*Whole[N]);
    Inside[N] = C.getInside(*Whole[N]);
    (*Whole[N] ^ *Inside[N]).forEachSource([&](unsigned Source, auto) {
      Inputs.insert(Sums.getSource(Source).V);
    });
    for (Cone::Byte B : Members)
      Places.insert(C.outputs()[B.Output].Places.begin(),
                    C.outputs()[B.Output].Places.end());
  }
  bool IsEarly = all_of(Inputs, [&](Value *V) {
    return all_of(Places, [&](Instruction *I) { return R.isReady(V, I); });
  });

  const Bundle &Asked = IsEarly ? Whole : Inside;
  Registers Result = P.need(Asked);
  Width = State.size() / Result.size();
  for (auto [N, Members] : enumerate(State))
    for (Cone::Byte B : Members) {
      XorSum Own = State.size() > 4 ? *C.expand(C.getSum(B)) : C.getSum(B);
      Bytes[{B.Output, B.Number}] = {Result[N / Width], unsigned(N % Width),
                                     Own ^ *Asked[N]};
    }
}

/// Undoes \p Form for the bits \p Needed, with as few distances as it can.
/// Fails unless each of them has a place to itself.
static std::optional<SmallVector<BitMove, 0>> invert(ArrayRef<BitMove> Form,
                                                     uint64_t Needed) {
  uint64_t Fed = 0, Shared = 0;
  for (BitMove Each : Form) {
    Shared |= Fed & Each.Feeds;
    Fed |= Each.Feeds;
  }
  std::map<int, uint64_t> Masks;
  for (BitMove Each : Form)
    for (uint64_t To = Each.Feeds & ~Shared; To; To &= To - 1)
      Masks[countr_zero(To) - int(Each.Bit)] |= uint64_t(1) << Each.Bit;
  SmallVector<BitMove, 0> Inverse;
  while (Needed) {
    auto Best = max_element(Masks, [&](auto &A, auto &B) {
      return popcount(A.second & Needed) < popcount(B.second & Needed);
    });
    if (Best == Masks.end() || !(Best->second & Needed))
      return std::nullopt;
    for (uint64_t To = Best->second & Needed; To; To &= To - 1)
      Inverse.push_back({unsigned(countr_zero(To) + Best->first), To & -To});
    Needed &= ~Best->second;
  }
  return Inverse;
}

/// Asks for an output in the form in which the rounds carry their words.
void OutputPlanner::planWord(unsigned Output) {
  std::optional<XorSum> Sum = C.expand(Sums.get(C.outputs()[Output].V));
  if (!Sum)
    return;
  XorSum Inside = C.getInside(*Sum);
  SmallVector<BitMove, 0> Form = P.findForm(Inside);
  auto Inverse = invert(Form, Inside.getVariableBits());
  if (!Inverse)
    return;
  auto Spread = [&](uint64_t Word) {
    uint64_t Register = 0;
    for (BitMove Each : Form)
      Register ^= -(Word >> Each.Bit & 1) & Each.Feeds;
    return Register;
  };
  Width = R.M.XLen / 8;
  XorSum Register = Inside.map(Spread);
  Bundle Asked(Width);
  for (auto [N, Byte] : enumerate(Asked))
    if (XorSum Own = Register.getByte(N); !Own.isConstant())
      Byte = Own;
  Value *Word = moveBits(R, P.need(Asked).front(), *Inverse,
                         PowerOf2Ceil(getBytes(Output)));
  // SelectPermutations would look through to the register, and not pack words.
  Word = R.add(new FreezeInst(Word));
  for (unsigned N : seq(getBytes(Output)))
    Bytes[{Output, N}] = {Word, N, (*Sum ^ Inside).getByte(N)};
}

bool OutputPlanner::isPlanned(unsigned Output) const {
  return all_of(seq(getBytes(Output)), [&](unsigned N) {
    return Bytes.contains({Output, N}) ||
           C.getInside(C.getSum({Output, N})).isConstant();
  });
}

/// \p Outputs side by side, in a value whose size is a power of two.
Value *OutputPlanner::assemble(ArrayRef<unsigned> Outputs) {
  SmallVector<Move, 16> Moves;
  Bundle Rest, Wanted;
  for (unsigned Output : Outputs)
    for (unsigned N : seq(getBytes(Output))) {
      Wanted.push_back(C.getSum({Output, N}));
      auto It = Bytes.find({Output, N});
      if (It != Bytes.end())
        Moves.push_back(
            {It->second.Register, It->second.Byte, unsigned(Rest.size())});
      Rest.push_back(It != Bytes.end() ? It->second.Rest : Wanted.back());
    }
  Rest.resize(PowerOf2Ceil(Rest.size()));
  Wanted.resize(Rest.size());
  R.Location = C.outputs()[Outputs[0]].V->getDebugLoc();
  Value *V = R.exclusiveOr(shuffle(R, Moves, Rest.size(), getNeeded(Rest)),
                           gatherInputs(R, Rest, Rest.size(), Sums).front());
  R.claim(V, std::move(Wanted));
  return V;
}

/// Merges as many stores as it can, from \p First on, and returns the next.
OutputPlanner::StoreGroup::iterator
OutputPlanner::mergeStores(StoreGroup::iterator First, StoreGroup &Group) {
  int64_t Start = First->first;
  for (unsigned Size = Width; Size > getBytes(First->second.Output);
       Size /= 2) {
    SmallVector<Instruction *, 16> Stores;
    SmallVector<unsigned, 16> Outputs;
    Align Alignment;
    auto It = First, Last = First;
    int64_t End = Start;
    for (; It != Group.end() && It->first == End && End < Start + Size; ++It) {
      auto [Store, Output] = It->second;
      Stores.push_back(Store);
      Outputs.push_back(Output);
      End += getBytes(Output);
      Alignment = std::max(
          Alignment, commonAlignment(Store->getAlign(), It->first - Start));
      if (R.getPosition(Store) > R.getPosition(Last->second.Store))
        Last = It;
    }
    StoreInst *At = Last->second.Store;
    if (End != Start + Size || !isCheapAccess(Size, Alignment, R.M) ||
        canSink(Stores, At, AA, MaxStoreDistance) != Sinking::Legal)
      continue;
    Value *V = assemble(Outputs);
    if (!R.isReady(V, At))
      continue;
    R.addStore(*At, Start - Last->first, V, Alignment);
    for (Instruction *Store : Stores)
      R.drop(cast<StoreInst>(Store));
    return It;
  }
  return std::next(First);
}

void OutputPlanner::finish() {
  P.finish();
  MapVector<std::pair<const SCEV *, BasicBlock *>, StoreGroup> Groups;
  for (unsigned N : seq<unsigned>(C.outputs().size())) {
    if (!isPlanned(N)) {
      P.leave(C.outputs()[N].Sum);
      continue;
    }
    Instruction *V = C.outputs()[N].V;
    R.replace(V, R.resize(assemble(N), V->getType()));
    for (Instruction *Place : C.outputs()[N].Places)
      if (auto *Store = dyn_cast<StoreInst>(Place);
          Store && Store->isSimple() && Store->getValueOperand() == V &&
          !Store->getPointerAddressSpace() &&
          V->getType()->isIntegerTy(8 * getBytes(N))) {
        auto [Base, Offset] = Address::of(*Store, R.SE, R.LI);
        Groups[{Base, Store->getParent()}].insert({Offset, {Store, N}});
      }
  }
  for (StoreGroup &Group : make_second_range(Groups))
    for (auto It = Group.begin(); It != Group.end();)
      It = mergeStores(It, Group);
}

void xcrypt::planOutputs(ArrayRef<OutputState> States, Planner &P, Recipe &R,
                         const Cone &C, XorSums &Sums, Function &F,
                         FunctionAnalysisManager &FAM) {
  OutputPlanner Outputs(P, R, C, Sums, F, FAM);
  for (const OutputState &State : States)
    Outputs.plan(State);
  if (C.hasCarried())
    for (unsigned N : seq<unsigned>(C.outputs().size()))
      Outputs.planWord(N);
  Outputs.finish();
}
