//===- SelectLinearMaps.cpp - Zknh and Zksh -------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these instructions is a linear map of one word over GF(2), and
// replaces the leaves of a tree of xors that add up to that map, however they
// are spelt:
//
//   ror(x, 2) ^ ror(x, 13) ^ ror(x, 22)         =>   sha256sum0 x
//   ror(x ^ ror(x ^ ror(x, 9), 11), 2)          =>   sha256sum0 x
//   x ^ a ^ x << 15 ^ b ^ x >> 17 ^ rol(x, 23)  =>   sm3p1 x ^ a ^ b
//
// The word may be the low half of a wider value. A word of 64 bits may be two
// values of 32, and the tree then gives one half of the result.
//
// Legality: the word and the leaves are only guessed. BitFlow then has to show
// that the xor of those leaves and the instruction's matrix, applied to the
// word, is a constant. The word is one of the values from which the leaves are
// computed, by operations that propagate poison. So it dominates the tree, and
// is poison only if the tree is.
//
// A tree of 64 bits whose upper half nothing demands is compared in its lower
// half alone. Such a rewrite changes undemanded bits, here and in later values,
// so in a function that has one no instruction may read an undemanded bit.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/Analysis/BitFlow.h"
#include "XCrypt/Transforms/Passes.h"
#include "XCrypt/Transforms/Utils/Emit.h"
#include "XCrypt/Transforms/Utils/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/Debug.h"

#define DEBUG_TYPE "xcrypt-linear-maps"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace llvm::xcrypt;

/// The budgets of one tree. The longest spelling, three nested rotates made of
/// shifts and masks in a wider word, has about 20 operations, and so has a word
/// that is joined from eight bytes.
static constexpr unsigned MaxLeaves = 32, MaxLeafSteps = 24, MaxProofSteps = 96;

namespace {

/// ror(x, Right[0]) ^ ror(x, Right[1]) ^ ror(x, Right[2]), or with a shift in
/// place of the last rotate.
struct Rule {
  StringRef Name;
  unsigned Width;
  std::array<int, 3> Right;
  bool EndsInShift;
  bool Machine::*IsAvailable;
  Intrinsic::ID Whole;
  /// On RV32. Each takes its own half of the word first.
  Intrinsic::ID Low = Intrinsic::not_intrinsic, High = Low;

  /// How the \p Bits bits of the word from bit \p From on reach the \p Bits
  /// bits of the result from bit \p To on.
  Wiring getBlock(int Bits, int From, int To) const;
};

/// One way to use a rule: whole, or for one half of its result.
struct View {
  const Rule *R;
  unsigned Bits, To;
  /// For the word, or for its low and its high half.
  SmallVector<Wiring, 2> Blocks;
};

/// A value from which some leaves of a tree are computed.
struct Source {
  Wiring Wires;
  uint64_t Leaves = 0;
};

/// The xor of some leaves, as the instruction's result and a constant.
struct Match {
  const View *As;
  SmallVector<Value *, 2> Word;
  uint64_t Leaves, Constant;
};

struct Tree {
  Instruction *Root;
  SmallVector<Value *, 4> Leaves;
  SmallVector<Match, 1> Matches = {};
  /// The leaves that no match has taken.
  uint64_t Rest = 0;
  bool IgnoresUpperHalf = false;
};

class Selector {
public:
  Selector(Function &F, FunctionAnalysisManager &FAM)
      : F(F), FAM(FAM), M(FAM.getResult<MachineAnalysis>(F)),
        ORE(FAM.getResult<OptimizationRemarkEmitterAnalysis>(F)), Flows(F) {}

  PreservedAnalyses run();

private:
  APInt getDemanded(Value *V) const;
  bool isDemanded(ArrayRef<Value *> Word, const View &As) const {
    return all_of(Word, [&](Value *Part) {
      return getDemanded(Part).countr_one() >= As.Bits;
    });
  }
  void findMatches(Tree &T);
  bool prove(Tree &T, const View &As, ArrayRef<Value *> Word, uint64_t Leaves);
  unsigned getCost(const View &As) const;
  std::optional<Refusal> refuse(const Tree &T, bool ChangesUndemanded) const;
  Value *emit(Emitter &B, const Match &Found) const;
  void reportMissed(const Tree &T, const Refusal &Why) const;

  Function &F;
  FunctionAnalysisManager &FAM;
  const Machine &M;
  OptimizationRemarkEmitter &ORE;
  BitFlow Flows;
};

} // namespace

// From the RISC-V scalar cryptography specification, version 1.0.1.
// clang-format off
static constexpr Rule Rules[] = {
    {"sha256sig0", 32, {7, 18, 3}, true, &Machine::HasZknh,
     Intrinsic::riscv_sha256sig0},
    {"sha256sig1", 32, {17, 19, 10}, true, &Machine::HasZknh,
     Intrinsic::riscv_sha256sig1},
    {"sha256sum0", 32, {2, 13, 22}, false, &Machine::HasZknh,
     Intrinsic::riscv_sha256sum0},
    {"sha256sum1", 32, {6, 11, 25}, false, &Machine::HasZknh,
     Intrinsic::riscv_sha256sum1},
    {"sha512sig0", 64, {1, 8, 7}, true, &Machine::HasZknh,
     Intrinsic::riscv_sha512sig0, Intrinsic::riscv_sha512sig0l,
     Intrinsic::riscv_sha512sig0h},
    {"sha512sig1", 64, {19, 61, 6}, true, &Machine::HasZknh,
     Intrinsic::riscv_sha512sig1, Intrinsic::riscv_sha512sig1l,
     Intrinsic::riscv_sha512sig1h},
    {"sha512sum0", 64, {28, 34, 39}, false, &Machine::HasZknh,
     Intrinsic::riscv_sha512sum0, Intrinsic::riscv_sha512sum0r},
    {"sha512sum1", 64, {14, 18, 41}, false, &Machine::HasZknh,
     Intrinsic::riscv_sha512sum1, Intrinsic::riscv_sha512sum1r},
    {"sm3p0", 32, {0, 23, 15}, false, &Machine::HasZksh,
     Intrinsic::riscv_sm3p0},
    {"sm3p1", 32, {0, 17, 9}, false, &Machine::HasZksh,
     Intrinsic::riscv_sm3p1}};
// clang-format on

Wiring Rule::getBlock(int Bits, int From, int To) const {
  Wiring Sum;
  for (unsigned N = 0; N != Right.size(); ++N)
    Sum ^= Wiring::identity(Bits).through([&](int Bit) {
      Bit += To + Right[N];
      if (!EndsInShift || N + 1 != Right.size())
        Bit %= int(Width);
      return Bit >= From && Bit < From + Bits ? Bit - From : Wiring::NoBit;
    });
  return Sum;
}

static ArrayRef<View> getViews() {
  static const std::vector<View> Views = [] {
    std::vector<View> All;
    for (const Rule &R : Rules) {
      All.push_back({&R, R.Width, 0, {R.getBlock(R.Width, 0, 0)}});
      for (int To = 0; R.Width == 64 && To != 64; To += 32)
        All.push_back({&R,
                       32,
                       unsigned(To),
                       {R.getBlock(32, 0, To), R.getBlock(32, 32, To)}});
    }
    return All;
  }();
  return Views;
}

static unsigned getWidth(const Value *V) {
  return V->getType()->getIntegerBitWidth();
}

static bool isXor(const Value *V) {
  return isa<Instruction>(V) && (match(V, m_Xor(m_Value(), m_Value())) ||
                                 match(V, m_DisjointOr(m_Value(), m_Value())));
}

static bool isFunnelShift(const Value *V) {
  return match(V, m_FShl(m_Value(), m_Value(), m_ConstantInt())) ||
         match(V, m_FShr(m_Value(), m_Value(), m_ConstantInt()));
}

static bool isInnerXor(const Value *V) {
  return isXor(V) && V->hasOneUse() && isXor(V->user_back()) &&
         cast<Instruction>(V->user_back())->getParent() ==
             cast<Instruction>(V)->getParent();
}

/// Any other root is its own leaf.
static SmallVector<Value *, 4> flatten(Instruction &Root) {
  SmallVector<Value *, 4> Leaves{&Root};
  for (unsigned Next = 0;
       Next != Leaves.size() && Leaves.size() != MaxLeaves;) {
    auto *I = dyn_cast<Instruction>(Leaves[Next]);
    if (!I || !(I == &Root ? isXor(I) : isInnerXor(I))) {
      ++Next;
      continue;
    }
    Leaves[Next] = I->getOperand(0);
    Leaves.push_back(I->getOperand(1));
  }
  return Leaves;
}

/// Whether the bitwise operations nearest to \p Root shift some value twice or
/// xor it with a shift. That is quick to tell, and rules out most trees.
static bool mayMixOneWord(Instruction &Root) {
  SmallSetVector<Value *, 32> Seen;
  Seen.insert(&Root);
  unsigned Shifts = 0;
  bool Meets = false;
  for (unsigned Next = 0; Next != Seen.size() && Next != 4 * MaxLeaves;
       ++Next) {
    auto *I = dyn_cast<Instruction>(Seen[Next]);
    if (!I)
      continue;
    bool Moves = isFunnelShift(I) || match(I, m_Shift(m_Value(), m_Constant()));
    if (!Moves && !I->isBitwiseLogicOp() && !isa<CastInst>(I) &&
        !match(I, m_Add(m_Shift(m_Value(), m_Value()),
                        m_Shift(m_Value(), m_Value()))))
      continue;
    Shifts += Moves;
    for (Value *Operand : I->operands())
      Meets |= !isa<Constant>(Operand) && !Seen.insert(Operand);
    if (Shifts >= 2 && Meets)
      return true;
  }
  return false;
}

/// The wires that are in both.
static unsigned countCommon(const Wiring &A, const Wiring &B) {
  unsigned Count = 0;
  for (unsigned Bit = 0; Bit != Wiring::MaxWidth; ++Bit)
    if (uint64_t Both = A[Bit] & B[Bit])
      Count += popcount(Both);
  return Count;
}

/// More than one of the three terms has to be there. If \p V is joined from
/// parts, the optimiser may have computed all but one of its shifts from those.
static bool resembles(const Value *V, const Wiring &Found,
                      const Wiring &Block) {
  constexpr unsigned PartBits = 8;
  static const Wiring Unmoved = Wiring::identity(Wiring::MaxWidth);
  unsigned Common = countCommon(Found, Block);
  if (Common < PartBits)
    return false;
  return 5 * Common > 2 * Block.getNumWires() ||
         (isJoin(V) && Common == Found.getNumWires() &&
          Common != countCommon(Found, Unmoved));
}

APInt Selector::getDemanded(Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  return I ? FAM.getResult<DemandedBitsAnalysis>(F).getDemandedBits(I)
           : APInt::getAllOnes(getWidth(V));
}

bool Selector::prove(Tree &T, const View &As, ArrayRef<Value *> Word,
                     uint64_t Leaves) {
  // A leaf that is the whole map has been a root of its own.
  if (!Leaves || (Leaves & ~T.Rest) ||
      (has_single_bit(Leaves) && T.Leaves.size() > 1))
    return false;
  auto Compare = [&](unsigned Bits) {
    SmallVector<std::pair<Value *, Wiring>, 8> Terms;
    for (auto [Part, Block] : zip_equal(Word, As.Blocks))
      Terms.emplace_back(Part, Block);
    for (auto [N, Leaf] : enumerate(T.Leaves))
      if (Leaves >> N & 1)
        Terms.emplace_back(Leaf, Wiring::identity(Bits));
    return Flows.findConstantSum(Terms, MaxProofSteps);
  };
  std::optional<uint64_t> Constant = Compare(getWidth(T.Root));
  if (!Constant && As.Bits < getWidth(T.Root) &&
      (Constant = Compare(As.Bits))) {
    if (!getDemanded(T.Root).isIntN(As.Bits) || !isDemanded(Word, As))
      return false;
    T.IgnoresUpperHalf = true;
  }
  if (!Constant)
    return false;
  LLVM_DEBUG(dbgs() << As.R->Name << " of " << *Word[0] << " is in " << *T.Root
                    << '\n');
  T.Matches.push_back({&As, SmallVector<Value *, 2>(Word), Leaves, *Constant});
  T.Rest &= ~Leaves;
  return true;
}

void Selector::findMatches(Tree &T) {
  MapVector<Value *, Source> Sources;
  for (unsigned N = 0; N != T.Leaves.size(); ++N)
    Flows.forEachSource(T.Leaves[N], MaxLeafSteps,
                        [&](Value *V, const Wiring &Wires) {
                          Sources[V].Wires ^= Wires;
                          Sources[V].Leaves |= uint64_t(1) << N;
                        });

  // The leaves that are computed from the word, or else from its parts too.
  auto Try = [&](const View &As, ArrayRef<Value *> Word) {
    uint64_t Near = 0, Far = 0;
    for (Value *V : Word)
      Near |= Sources.find(V)->second.Leaves;
    if (prove(T, As, Word, Near))
      return true;
    // The word itself may be one of the other terms.
    for (auto [N, Leaf] : enumerate(T.Leaves))
      if (is_contained(Word, Leaf) &&
          prove(T, As, Word, Near & ~(uint64_t(1) << N)))
        return true;
    for (Value *V : Word)
      Flows.forEachSource(V, MaxLeafSteps, [&](Value *Part, const Wiring &) {
        if (const auto *It = Sources.find(Part); It != Sources.end())
          Far |= It->second.Leaves;
      });
    return Far != Near && prove(T, As, Word, Far);
  };
  auto MayBeWord = [&](Value *V, const Source &S, const View &As,
                       unsigned Half) {
    return V != T.Root && As.Bits <= std::min(getWidth(T.Root), getWidth(V)) &&
           (isJoin(V) || !V->hasOneUse()) &&
           resembles(V, S.Wires, As.Blocks[Half]);
  };

  T.Rest = maskTrailingOnes<uint64_t>(T.Leaves.size());
  const Rule *Nearly = nullptr;
  for (const auto &[V, S] : Sources) {
    for (const View &As : getViews()) {
      if (!MayBeWord(V, S, As, 0))
        continue;
      if (As.Blocks.size() == 2) {
        for (const auto &[High, H] : Sources)
          if (MayBeWord(High, H, As, 1))
            Try(As, {V, High});
      } else if (!Try(As, V) && M.*As.R->IsAvailable &&
                 popcount(S.Leaves) == 3) {
        Nearly = As.R;
      }
    }
  }
  if (Nearly && T.Matches.empty())
    reportMissed(T, {("it is not quite the map of " + Nearly->Name).str(),
                     "check its counts, if that was meant"});
}

unsigned Selector::getCost(const View &As) const {
  // On RV64 the halves are joined first, and one of them is extracted.
  if (As.Blocks.size() == 2 && M.XLen == 64)
    return M.HasPack ? 3 : 6;
  return divideCeil(As.Bits, M.XLen);
}

std::optional<Refusal> Selector::refuse(const Tree &T,
                                        bool ChangesUndemanded) const {
  SmallVector<Value *, 8> Kept;
  for (auto [N, Leaf] : enumerate(T.Leaves))
    if (T.Rest >> N & 1)
      Kept.push_back(Leaf);
  unsigned Old = 0, New = Kept.size() + T.Matches.size() - 1;
  for (const Match &Found : T.Matches) {
    const Rule &R = *Found.As->R;
    if (!(M.*R.IsAvailable))
      return R.IsAvailable == &Machine::HasZknh
                 ? Refusal{"the Zknh extension is not enabled",
                           "add _zknh to -march="}
                 : Refusal{"the Zksh extension is not enabled",
                           "add _zksh to -march="};
    if (ChangesUndemanded && !isDemanded(Found.Word, *Found.As))
      return Refusal{"the instruction would read bits that the code does not",
                     "keep each word in a type of its own width"};
    append_range(Kept, Found.Word);
    New += getCost(*Found.As) + (Found.Constant != 0);
  }
  for (Instruction *I : findDyingInstructions(T.Root, Kept))
    Old += M.getCost(*I);
  if (New >= Old)
    return Refusal{"it would save nothing, since its terms have other users",
                   "use only their xor"};
  return std::nullopt;
}

Value *Selector::emit(Emitter &B, const Match &Found) const {
  const View &As = *Found.As;
  const Rule &R = *As.R;
  Type *I32 = B.getInt32Ty(), *I64 = B.getInt64Ty();
  auto Call = [&](Intrinsic::ID ID, ArrayRef<Value *> Operands) -> Value * {
    return B.CreateIntrinsic(ID, {}, Operands);
  };
  auto Join = [&](Value *Low, Value *High) {
    return B.CreateOr(B.CreateZExt(Low, I64),
                      B.CreateShl(B.CreateZExt(High, I64), 32));
  };

  Value *Word = B.CreateZExtOrTrunc(Found.Word[0], B.getIntNTy(As.Bits));
  bool IsInHalves = Found.Word.size() == 2;
  if (!IsInHalves && R.Width <= M.XLen)
    return Call(R.Whole, Word);

  Value *Low = B.CreateTrunc(Word, I32);
  Value *High =
      B.CreateTrunc(IsInHalves ? Found.Word[1] : B.CreateLShr(Word, 32), I32);
  if (M.XLen == 64)
    return B.CreateTrunc(B.CreateLShr(Call(R.Whole, Join(Low, High)), As.To),
                         I32);
  if (IsInHalves)
    return As.To ? Call(R.High, {High, Low}) : Call(R.Low, {Low, High});
  Value *LowResult = Call(R.Low, {Low, High});
  return Join(LowResult, Call(R.High, {High, Low}));
}

void Selector::reportMissed(const Tree &T, const Refusal &Why) const {
  ORE.emit([&] {
    return remarkMissed(DEBUG_TYPE, "LinearMapNotSelected", T.Root,
                        "xor of rotates", Why);
  });
}

PreservedAnalyses Selector::run() {
  std::vector<Tree> Trees;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : *BB) {
      if (!BitFlow::isTracked(&I) || getWidth(&I) < 32 || isInnerXor(&I) ||
          !(isJoin(&I) || isFunnelShift(&I)) || !mayMixOneWord(I))
        continue;
      Tree T{&I, flatten(I)};
      findMatches(T);
      if (!T.Matches.empty())
        Trees.push_back(std::move(T));
    }
  }

  bool ChangesUndemanded =
      any_of(Trees, [](const Tree &T) { return T.IgnoresUpperHalf; });
  erase_if(Trees, [&](const Tree &T) {
    std::optional<Refusal> Why = refuse(T, ChangesUndemanded);
    if (Why)
      reportMissed(T, *Why);
    return Why.has_value();
  });
  SmallPtrSet<Instruction *, 16> Cleared;
  for (const Tree &T : Trees)
    if (T.IgnoresUpperHalf)
      dropAssumptionsOfUsers(T.Root, FAM.getResult<DemandedBitsAnalysis>(F),
                             Cleared);

  Replacements Changes;
  for (const Tree &T : Trees) {
    Emitter B(T.Root, M);
    Type *Ty = T.Root->getType();
    Value *Sum = nullptr;
    auto Add = [&](Value *V) { Sum = Sum ? B.CreateXor(Sum, V) : V; };
    for (auto [N, Leaf] : enumerate(T.Leaves))
      if (T.Rest >> N & 1)
        Add(Leaf);
    for (const Match &Found : T.Matches) {
      Add(B.CreateIntCast(emit(B, Found), Ty, T.IgnoresUpperHalf));
      if (Found.Constant)
        Add(ConstantInt::get(Ty, Found.Constant));
      ORE.emit([&] {
        return remarkSelected(DEBUG_TYPE, "LinearMapSelected", T.Root,
                              "xor of rotates", Found.As->R->Name);
      });
    }
    Changes.add(T.Root, Sum);
  }
  return Changes.apply();
}

PreservedAnalyses SelectLinearMapsPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  const Machine &M = FAM.getResult<MachineAnalysis>(F);
  if (!M.Enabled ||
      !(M.HasZknh || M.HasZksh ||
        FAM.getResult<OptimizationRemarkEmitterAnalysis>(F).allowExtraAnalysis(
            DEBUG_TYPE)))
    return PreservedAnalyses::all();
  return Selector(F, FAM).run();
}
