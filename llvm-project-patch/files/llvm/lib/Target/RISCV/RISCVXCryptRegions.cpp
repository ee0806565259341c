//===- RISCVXCryptRegions.cpp - Print region marks ------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Carries the marks of XCrypt/Transforms/Utils/RegionMarks.h over to the final
// machine blocks and loops:
//
//   f:
//     # xcrypt-function {"name": "f", "body": {...}, "loops": [...], ...}
//     # xcrypt-block 0
//     li a2, 0
//
// A loop is named by the number of its header. The function's body and each
// loop are described without the loops inside them.
//
//===----------------------------------------------------------------------===//

#include "RISCVXCryptRegions.h"
#include "XCrypt/Transforms/Utils/RegionMarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsXCrypt.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace llvm::xcrypt;

static std::string toUTF8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static json::Value getName(const MachineLoop *ML) {
  return ML ? json::Value(ML->getHeader()->getNumber()) : nullptr;
}

/// The tag that \p I looks for on chip, if it is a check for a constant one.
static std::optional<uint64_t> getCheckedTag(const Instruction &I) {
  const auto *Check = dyn_cast<IntrinsicInst>(&I);
  if (!Check || Check->getIntrinsicID() != Intrinsic::xcrypt_ptlchk)
    return std::nullopt;
  const auto *Low = dyn_cast<ConstantInt>(Check->getArgOperand(0));
  const auto *High = dyn_cast<ConstantInt>(Check->getArgOperand(1));
  if (!Low || !High)
    return std::nullopt;
  return High->getZExtValue() << 32 | Low->getZExtValue();
}

namespace {

class Describer {
public:
  explicit Describer(MachineFunction &MF)
      : MF(MF), DT(MF.getFunction()), LI(DT), MDT(MF), MLI(MDT),
        Steady(findSteadyBlocks(MF.getFunction(), LI)) {
    for (const BasicBlock &BB : MF.getFunction()) {
      if (!Steady.contains(&BB))
        continue;
      SteadyIn[LI.getLoopFor(&BB)].push_back(&BB);
      if (uint64_t Trips = getMinTrips(*BB.getTerminator()))
        if (const Loop *L = findCheckedLoop(BB))
          LengthChecks[L].push_back(Trips);
    }
  }

  json::Object describe(StringRef Name) const {
    json::Array Blocks, Loops;
    for (const MachineBasicBlock &MBB : MF)
      Blocks.push_back(describeBlock(MBB));

    // A loop that became irreducible, or part of another, has no machine loop.
    SmallPtrSet<const Loop *, 8> Found{nullptr};
    for (const MachineLoop *ML : MLI.getLoopsInPreorder()) {
      const Loop *L = findOrigin(*ML);
      Loops.push_back(describeLoop(*ML, Found.insert(L).second ? L : nullptr));
    }
    bool HasLostLoop = any_of(make_first_range(SteadyIn), [&](const Loop *L) {
      return !Found.contains(L);
    });

    json::Object Body = describeContents(nullptr);
    const DISubprogram *Source = MF.getFunction().getSubprogram();
    Body["file"] = Source ? toUTF8(Source->getFilename()) : "";
    Body["line"] = Source ? Source->getLine() : 0;
    return json::Object{{"name", toUTF8(Name)},
                        {"exported", !MF.getFunction().hasLocalLinkage()},
                        {"has_lost_loop", HasLostLoop},
                        {"body", std::move(Body)},
                        {"loops", std::move(Loops)},
                        {"blocks", std::move(Blocks)}};
  }

private:
  /// Only loops of known length, which fill tables, come after a check and
  /// before the loop that it is for.
  const Loop *findCheckedLoop(const BasicBlock &Check) const {
    SmallSetVector<const BasicBlock *, 16> Reached;
    Reached.insert(&Check);
    for (unsigned Next = 0; Next != Reached.size(); ++Next) {
      const Loop *L = LI.getLoopFor(Reached[Next]);
      if (L && !L->contains(&Check) &&
          !LoopMark::of(*L, LI).value_or(LoopMark()).TripCount)
        return L;
      for (const BasicBlock *To : successors(Reached[Next]))
        if (Steady.contains(To))
          Reached.insert(To);
    }
    return nullptr;
  }

  json::Object describeBlock(const MachineBasicBlock &MBB) const {
    json::Array Successors;
    for (const MachineBasicBlock *To : MBB.successors())
      Successors.push_back(To->getNumber());
    return json::Object{{"number", MBB.getNumber()},
                        {"loop", getName(MLI.getLoopFor(&MBB))},
                        {"steady", Steady.contains(MBB.getBasicBlock())},
                        {"successors", std::move(Successors)}};
  }

  /// Tail merging can bring in a block from outside, so the majority decides.
  const Loop *findOrigin(const MachineLoop &ML) const {
    SmallMapVector<const Loop *, unsigned, 2> Sizes;
    for (const MachineBasicBlock *MBB : ML.blocks())
      if (MLI.getLoopFor(MBB) == &ML)
        if (const Loop *L = LI.getLoopFor(MBB->getBasicBlock()))
          Sizes[L] += MBB->size();
    return Sizes.empty() ? nullptr : max_element(Sizes, less_second())->first;
  }

  /// \p L is null for a loop of the code generator's, such as an atomic's.
  json::Object describeLoop(const MachineLoop &ML, const Loop *L) const {
    LoopMark Mark = L ? LoopMark::of(*L, LI).value_or(LoopMark()) : LoopMark();
    json::Object Result = describeContents(L);
    Result["header"] = getName(&ML);
    Result["parent"] = getName(ML.getParentLoop());
    Result["file"] = toUTF8(Mark.File);
    Result["line"] = Mark.Line;
    Result["column"] = Mark.Column;
    Result["last_line"] = Mark.LastLine;
    Result["trip_count"] = Mark.TripCount;
    Result["max_trip_count"] = Mark.MaxTripCount;
    Result["length_checks"] = json::Array(LengthChecks.lookup(L));
    Result["size"] = Mark.NumInstructions;
    Result["strides"] = json::Array(Mark.Strides);
    Result["inner_line"] = Mark.InnerLine;
    Result["inner_stride"] = Mark.InnerStride;
    Result["inner_trip_count"] = Mark.InnerTripCount;
    return Result;
  }

  json::Object describeContents(const Loop *L) const {
    bool HasChoice = false;
    json::Array Tags;
    for (const BasicBlock *BB : SteadyIn.lookup(L)) {
      HasChoice |= getWhyAvoided(*BB->getTerminator()) == Avoided::LighterPath;
      for (const Instruction &I : *BB)
        if (std::optional<uint64_t> Tag = getCheckedTag(I))
          Tags.push_back(*Tag);
    }
    return json::Object{{"has_choice", HasChoice}, {"tags", std::move(Tags)}};
  }

  const MachineFunction &MF;
  DominatorTree DT;
  LoopInfo LI;
  MachineDominatorTree MDT;
  MachineLoopInfo MLI;
  SmallPtrSet<const BasicBlock *, 32> Steady;
  /// By innermost loop, or null for none.
  DenseMap<const Loop *, SmallVector<const BasicBlock *, 4>> SteadyIn;
  /// The trip counts that choose between the versions of a loop.
  DenseMap<const Loop *, SmallVector<uint64_t, 1>> LengthChecks;
};

} // namespace

void llvm::emitRISCVXCryptFunctionMark(AsmPrinter &AP) {
  if (!marksRegions())
    return;
  json::Value Mark = Describer(*AP.MF).describe(AP.CurrentFnSym->getName());
  AP.OutStreamer->emitRawComment(formatv(" xcrypt-function {0}", Mark));
}

void llvm::emitRISCVXCryptBlockMark(AsmPrinter &AP,
                                    const MachineBasicBlock &MBB) {
  if (marksRegions())
    AP.OutStreamer->emitRawComment(" xcrypt-block " + Twine(MBB.getNumber()));
}
