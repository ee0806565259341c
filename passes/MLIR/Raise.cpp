//===- Raise.cpp - Finding xcrypt operations ------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once RaiseFromShadow.cpp has found single operations, this joins them to the
// xors around them.
//
//   xors of lookups with no write between them     =>  lookup_xor
//   a constant rotate next to an xor               =>  rotate_xor, xor_rotate
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Raise.h"
#include "XCrypt/MLIR/Emit.h"
#include "XCrypt/MLIR/Passes.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::xcrypt {
#define GEN_PASS_DEF_RAISEPASS
#include "XCryptPasses.h.inc"
} // namespace mlir::xcrypt

using namespace mlir;
using namespace mlir::xcrypt;

SmallVector<Operation *> xcrypt::getOperations(Operation *Function) {
  SmallVector<Operation *> Ops;
  Function->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
      [&](Operation *Op) {
        if (Op == Function)
          return WalkResult::advance();
        Ops.push_back(Op);
        bool IsForeign = Op->hasTrait<OpTrait::IsIsolatedFromAbove>() ||
                         llvm::any_of(Op->getRegions(), [](Region &R) {
                           return mayBeGraphRegion(R);
                         });
        return IsForeign ? WalkResult::skip() : WalkResult::advance();
      });
  return Ops;
}

void xcrypt::rewriteBackwards(ArrayRef<Operation *> Ops,
                              function_ref<Value(Operation *)> Raise) {
  for (Operation *Op : llvm::reverse(Ops)) {
    if (isOpTriviallyDead(Op)) {
      Op->erase();
    } else if (Value New = Raise(Op)) {
      Op->getResult(0).replaceAllUsesWith(New);
      Op->erase();
    }
  }
}

static bool mayChangeMemory(Operation *Op) {
  auto Effects = getEffectsRecursively(Op);
  return !Effects ||
         llvm::any_of(*Effects, [](const MemoryEffects::EffectInstance &E) {
           return isa<MemoryEffects::Write, MemoryEffects::Free>(E.getEffect());
         });
}

/// Whether \p Op is used only by an xor in its own block.
static bool feedsXor(Operation *Op) {
  return Op && Op->hasOneUse() && isa<arith::XOrIOp>(*Op->user_begin()) &&
         Op->user_begin()->getBlock() == Op->getBlock();
}

namespace {

/// Where a lookup is, and how many operations before it may change memory.
struct Place {
  unsigned Position;
  unsigned Epoch;
};

} // namespace

/// The lookups of one epoch see the same memory, so all can be done where the
/// last is.
static Value groupLookups(arith::XOrIOp Root,
                          const DenseMap<Operation *, Place> &Places) {
  SmallVector<Value> Parts, Worklist{Root.getRhs(), Root.getLhs()};
  llvm::MapVector<unsigned, SmallVector<LookupOp>> Epochs;
  while (!Worklist.empty()) {
    Value V = Worklist.pop_back_val();
    Operation *Op = V.getDefiningOp();
    if (feedsXor(Op) && isa<arith::XOrIOp>(Op))
      Worklist.append({Op->getOperand(1), Op->getOperand(0)});
    else if (feedsXor(Op) && isa<LookupOp>(Op))
      Epochs[Places.at(Op).Epoch].push_back(cast<LookupOp>(Op));
    else
      Parts.push_back(V);
  }
  if (llvm::all_of(Epochs, [](auto &Epoch) { return Epoch.second.size() < 2; }))
    return nullptr;

  for (ArrayRef<LookupOp> Lookups : llvm::make_second_range(Epochs)) {
    LookupOp Last = *llvm::max_element(Lookups, [&](LookupOp A, LookupOp B) {
      return Places.at(A).Position < Places.at(B).Position;
    });
    SmallVector<Term> Terms;
    for (LookupOp Lookup : Lookups)
      Terms.push_back(Lookup.getTerm());
    Parts.push_back(Terms.size() == 1
                        ? Value(Last)
                        : Emitter(Last).create<LookupXorOp>(Terms));
  }
  return Emitter(Root).xorAll(Parts);
}

static void raiseLookupGroups(Operation *Function) {
  SmallVector<Operation *> Ops = getOperations(Function);
  DenseMap<Operation *, Place> Places;
  Place Here{0, 0};
  for (Operation *Op : Ops) {
    ++Here.Position;
    Here.Epoch += mayChangeMemory(Op);
    if (isa<LookupOp>(Op))
      Places[Op] = Here;
  }
  rewriteBackwards(Ops, [&](Operation *Op) -> Value {
    auto Xor = dyn_cast<arith::XOrIOp>(Op);
    return Xor && !feedsXor(Xor) ? groupLookups(Xor, Places) : nullptr;
  });
}

/// An xor with a constant is better left for folding.
static Value fuseRotate(Operation *Op) {
  auto IsFusable = [](arith::XOrIOp Xor) {
    return Xor && !matchPattern(Xor.getLhs(), m_Constant()) &&
           !matchPattern(Xor.getRhs(), m_Constant());
  };
  auto GetInnerXor = [&](RotateOp Rotate) {
    auto Xor = Rotate.getInput().getDefiningOp<arith::XOrIOp>();
    return IsFusable(Xor) && Xor->hasOneUse() &&
                   Xor->getBlock() == Rotate->getBlock()
               ? Xor
               : nullptr;
  };

  if (auto Rotate = dyn_cast<RotateOp>(Op)) {
    arith::XOrIOp Xor = GetInnerXor(Rotate);
    std::optional<unsigned> Left = Rotate.getConstantAmount();
    if (Xor && Left)
      return Emitter(Op).create<XorRotateOp>(Xor.getLhs(), Xor.getRhs(), *Left);
  } else if (IsFusable(dyn_cast<arith::XOrIOp>(Op))) {
    for (unsigned Side : {0, 1}) {
      auto Rotate = Op->getOperand(Side).getDefiningOp<RotateOp>();
      if (feedsXor(Rotate) && Rotate.getConstantAmount())
        return Emitter(Op).create<RotateXorOp>(Rotate.getInput(),
                                               Op->getOperand(1 - Side),
                                               *Rotate.getConstantAmount());
    }
  }
  return nullptr;
}

namespace {

class RaisePass : public xcrypt::impl::RaisePassBase<RaisePass> {
public:
  using RaisePassBase::RaisePassBase;

  LogicalResult initialize(MLIRContext *Context) override {
    return Has.parse(XLen, Extensions, Context);
  }

  void runOnOperation() override {
    getOperation()->walk([&](FunctionOpInterface Function) {
      raiseMultiplications(Function);
      raiseGathers(Function, Has);
      raiseLookupGroups(Function);
      rewriteBackwards(getOperations(Function), fuseRotate);
    });
  }

private:
  Features Has;
};

} // namespace
