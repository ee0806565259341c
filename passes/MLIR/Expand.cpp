//===- Expand.cpp - The operations in plain arithmetic --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing here branches, and no shift reaches the width of its operand.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Emit.h"
#include "XCrypt/MLIR/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::xcrypt {
#define GEN_PASS_DEF_EXPANDPASS
#include "XCryptPasses.h.inc"
} // namespace mlir::xcrypt

using namespace mlir;
using namespace mlir::xcrypt;

Value Emitter::constant(Type Ty, uint64_t N) {
  return create<arith::ConstantOp>(getIntegerAttr(Ty, N));
}

Value Emitter::resize(Value V, Type Ty) {
  if (V.getType() == Ty)
    return V;
  if (V.getType().isIndex() || Ty.isIndex())
    return create<arith::IndexCastUIOp>(Ty, V);
  if (getWidth(V) < Ty.getIntOrFloatBitWidth())
    return create<arith::ExtUIOp>(Ty, V);
  return create<arith::TruncIOp>(Ty, V);
}

Value Emitter::shift(Value V, int Left) {
  if (!Left)
    return V;
  return Left > 0 ? withConstant<arith::ShLIOp>(V, Left)
                  : withConstant<arith::ShRUIOp>(V, -Left);
}

Value Emitter::mask(Value V, uint64_t Mask) {
  return Mask == llvm::maxUIntN(getWidth(V))
             ? V
             : withConstant<arith::AndIOp>(V, Mask);
}

Value Emitter::xorAll(ArrayRef<Value> Parts) {
  Value Sum = Parts.front();
  for (Value Part : Parts.drop_front())
    Sum = create<arith::XOrIOp>(Sum, Part);
  return Sum;
}

Value Emitter::rotate(Value Input, Value Amount) {
  Value Mask = constant(Input.getType(), getWidth(Input) - 1);
  Value Negated =
      createOrFold<arith::SubIOp>(constant(Input.getType(), 0), Amount);
  Value High =
      create<arith::ShLIOp>(Input, createOrFold<arith::AndIOp>(Amount, Mask));
  Value Low =
      create<arith::ShRUIOp>(Input, createOrFold<arith::AndIOp>(Negated, Mask));
  return create<arith::OrIOp>(High, Low);
}

/// One shift and mask for each distance that bits travel.
Value Emitter::permute(Value Input, ArrayRef<int32_t> Map) {
  Type Wide = getIntegerType(std::max<unsigned>(getWidth(Input), Map.size()));
  Input = resize(Input, Wide);
  Value Result;
  for (auto [Left, Mask] : getMoves(Map)) {
    Value Part = mask(shift(Input, Left), Mask);
    Result = Result ? create<arith::OrIOp>(Result, Part) : Part;
  }
  Type Ty = getIntegerType(Map.size());
  return Result ? resize(Result, Ty) : constant(Ty, 0);
}

/// As 65536 is -1, a product is its low half less its high half, and a product
/// with 65536 is the other factor negated.
Value Emitter::mulMod(Value L, Value R) {
  Type Ty = getI32Type();
  L = resize(L, Ty);
  R = resize(R, Ty);
  Value Product = create<arith::MulIOp>(L, R);
  Value Low = mask(Product, 0xffff), High = shift(Product, -16);
  Value Borrow =
      resize(create<arith::CmpIOp>(arith::CmpIPredicate::ult, Low, High), Ty);
  Value Reduced =
      create<arith::AddIOp>(create<arith::SubIOp>(Low, High), Borrow);
  Value Negated =
      create<arith::SubIOp>(create<arith::SubIOp>(constant(Ty, 1), L), R);
  Value IsZero =
      create<arith::CmpIOp>(arith::CmpIPredicate::eq, Product, constant(Ty, 0));
  return resize(create<arith::SelectOp>(IsZero, Negated, Reduced),
                getI16Type());
}

SmallVector<Value> Emitter::subscripts(const Term &T, Type IndexType) {
  ArrayRef<int64_t> Start = T.Field.getStart();
  SmallVector<Value> Subscripts;
  for (int64_t Row : Start.drop_back())
    Subscripts.push_back(constant(IndexType, Row));
  Value Index = resize(mask(shift(T.Word, -8 * int(T.Field.getByte())),
                            llvm::maxUIntN(T.Field.getBits())),
                       IndexType);
  Subscripts.push_back(
      Start.back() ? withConstant<arith::AddIOp>(Index, Start.back()) : Index);
  return Subscripts;
}

static Value expand(Operation *Op) {
  Emitter B(Op);
  auto RotateBy = [&](Value V, unsigned Left) {
    return B.rotate(V, B.constant(V.getType(), Left));
  };
  auto Load = [&](const Term &T) -> Value {
    return B.create<memref::LoadOp>(T.Table, B.subscripts(T, B.getIndexType()));
  };
  return TypeSwitch<Operation *, Value>(Op)
      .Case([&](RotateOp O) { return B.rotate(O.getInput(), O.getAmount()); })
      .Case([&](RotateXorOp O) {
        return B.xorAll({RotateBy(O.getLhs(), O.getAmount()), O.getRhs()});
      })
      .Case([&](XorRotateOp O) {
        return RotateBy(B.xorAll({O.getLhs(), O.getRhs()}), O.getAmount());
      })
      .Case([&](PermuteOp O) { return B.permute(O.getInput(), O.getMap()); })
      .Case([&](MulModOp O) { return B.mulMod(O.getLhs(), O.getRhs()); })
      .Case([&](LookupOp O) { return Load(O.getTerm()); })
      .Case([&](LookupXorOp O) {
        return B.xorAll(llvm::to_vector(llvm::map_range(O.getTerms(), Load)));
      })
      .Default(Value());
}

namespace {

struct ExpandPass : xcrypt::impl::ExpandPassBase<ExpandPass> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *Op) {
      if (!isa_and_present<XCryptDialect>(Op->getDialect()))
        return;
      Op->getResult(0).replaceAllUsesWith(expand(Op));
      Op->erase();
    });
  }
};

} // namespace
