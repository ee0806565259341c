//===- Simplify.cpp - Folds and canonical forms ---------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   rotate(rotate(x, m), n)     =>  rotate(x, m + n)
//   permute(permute(x, p), q)   =>  permute(x, p after q), and so with rotates
//   lookup(table, constant)     =>  the entry, or a load of it
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Dialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::xcrypt;

static std::optional<APInt> getInteger(Attribute Attr) {
  if (auto Integer = dyn_cast_if_present<IntegerAttr>(Attr))
    return Integer.getValue();
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Permutations
//===----------------------------------------------------------------------===//

/// \p Op's map over its first operand, if all it does is move those bits.
static std::optional<SmallVector<int32_t>> getBitMap(Operation *Op) {
  if (auto Permute = dyn_cast<PermuteOp>(Op))
    return SmallVector<int32_t>(Permute.getMap());
  auto Rotate = dyn_cast<RotateOp>(Op);
  std::optional<unsigned> Left =
      Rotate ? Rotate.getConstantAmount() : std::nullopt;
  if (!Left)
    return std::nullopt;
  SmallVector<int32_t> Map;
  for (unsigned Bit = 0, Width = getWidth(Rotate); Bit != Width; ++Bit)
    Map.push_back((Bit - *Left) % Width);
  return Map;
}

/// An inner operation that has other users stays, and might be repeated at
/// greater cost than the outer one.
static LogicalResult compose(Operation *Outer, PatternRewriter &R) {
  Operation *Inner = Outer->getOperand(0).getDefiningOp();
  if (!Inner || !Inner->hasOneUse())
    return failure();
  std::optional<SmallVector<int32_t>> First = getBitMap(Inner),
                                      Map = getBitMap(Outer);
  if (!First || !Map)
    return failure();
  for (int32_t &From : *Map)
    if (From != PermuteOp::Zero)
      From = (*First)[From];
  R.replaceOpWithNewOp<PermuteOp>(Outer, Outer->getResult(0).getType(),
                                  Inner->getOperand(0), *Map);
  return success();
}

OpFoldResult PermuteOp::fold(FoldAdaptor Operands) {
  if (getInput().getType() == getType() && getRotation(getMap()) == 0u)
    return getInput();
  std::optional<APInt> Input = getInteger(Operands.getInput());
  APInt Result(getWidth(*this), 0);
  for (auto [To, From] : llvm::enumerate(getMap())) {
    if (From == Zero)
      continue;
    if (!Input)
      return {};
    Result.setBitVal(To, (*Input)[From]);
  }
  return IntegerAttr::get(getType(), Result);
}

LogicalResult PermuteOp::canonicalize(PermuteOp Op, PatternRewriter &R) {
  std::optional<unsigned> Left = getRotation(Op.getMap());
  if (!Left || Op.getInput().getType() != Op.getType() ||
      !isWordType(Op.getType()))
    return compose(Op, R);
  R.replaceOpWithNewOp<RotateOp>(Op, Op.getInput(), *Left);
  return success();
}

//===----------------------------------------------------------------------===//
// Rotates
//===----------------------------------------------------------------------===//

OpFoldResult RotateOp::fold(FoldAdaptor Operands) {
  std::optional<APInt> Input = getInteger(Operands.getInput()),
                       Amount = getInteger(Operands.getAmount());
  if (Amount && Amount->urem(getWidth(*this)) == 0)
    return getInput();
  if (Input && Amount)
    return IntegerAttr::get(getType(), Input->rotl(*Amount));
  return {};
}

LogicalResult RotateOp::canonicalize(RotateOp Op, PatternRewriter &R) {
  auto Inner = Op.getInput().getDefiningOp<RotateOp>();
  if (!Inner)
    return compose(Op, R);
  std::optional<unsigned> First = Inner.getConstantAmount(),
                          Second = Op.getConstantAmount();
  if (First && Second) {
    R.replaceOpWithNewOp<RotateOp>(Op, Inner.getInput(),
                                   (*First + *Second) % getWidth(Op));
    return success();
  }
  if (!Inner->hasOneUse())
    return failure();
  // The sum may wrap, since the width is a power of two.
  Value Sum =
      arith::AddIOp::create(R, Op.getLoc(), Inner.getAmount(), Op.getAmount());
  R.replaceOpWithNewOp<RotateOp>(Op, Inner.getInput(), Sum);
  return success();
}

OpFoldResult RotateXorOp::fold(FoldAdaptor Operands) {
  std::optional<APInt> L = getInteger(Operands.getLhs()),
                       R = getInteger(Operands.getRhs());
  if (!L || !R)
    return {};
  return IntegerAttr::get(getType(), L->rotl(getAmount()) ^ *R);
}

OpFoldResult XorRotateOp::fold(FoldAdaptor Operands) {
  std::optional<APInt> L = getInteger(Operands.getLhs()),
                       R = getInteger(Operands.getRhs());
  if (!L || !R)
    return {};
  return IntegerAttr::get(getType(), (*L ^ *R).rotl(getAmount()));
}

/// Either half of a fused operation may do nothing.
template <typename OpTy>
static LogicalResult unfuse(OpTy Op, PatternRewriter &R) {
  if (Op.getAmount() == 0)
    R.replaceOpWithNewOp<arith::XOrIOp>(Op, Op.getLhs(), Op.getRhs());
  else if (matchPattern(Op.getRhs(), m_Zero()))
    R.replaceOpWithNewOp<RotateOp>(Op, Op.getLhs(), Op.getAmount());
  else
    return failure();
  return success();
}

LogicalResult RotateXorOp::canonicalize(RotateXorOp Op, PatternRewriter &R) {
  auto Inner = Op.getLhs().getDefiningOp<RotateOp>();
  std::optional<unsigned> First =
      Inner ? Inner.getConstantAmount() : std::nullopt;
  if (!First)
    return unfuse(Op, R);
  R.replaceOpWithNewOp<RotateXorOp>(Op, Inner.getInput(), Op.getRhs(),
                                    (*First + Op.getAmount()) % getWidth(Op));
  return success();
}

LogicalResult XorRotateOp::canonicalize(XorRotateOp Op, PatternRewriter &R) {
  return unfuse(Op, R);
}

//===----------------------------------------------------------------------===//
// Multiplication
//===----------------------------------------------------------------------===//

OpFoldResult MulModOp::fold(FoldAdaptor Operands) {
  std::optional<APInt> L = getInteger(Operands.getLhs()),
                       R = getInteger(Operands.getRhs());
  if (R && R->isOne())
    return getLhs();
  if (!L || !R)
    return {};
  auto Factor = [](const APInt &N) -> uint64_t {
    return N.isZero() ? 65536 : N.getZExtValue();
  };
  return IntegerAttr::get(getType(),
                          APInt(16, uint16_t(Factor(*L) * Factor(*R) % 65537)));
}

//===----------------------------------------------------------------------===//
// Lookups
//===----------------------------------------------------------------------===//

/// Which element a constant \p Word selects.
static SmallVector<uint64_t> getSubscripts(FieldAttr Field, const APInt &Word) {
  SmallVector<uint64_t> Subscripts(Field.getStart());
  Subscripts.back() +=
      Word.extractBitsAsZExtValue(Field.getBits(), 8 * Field.getByte());
  return Subscripts;
}

/// What \p Table holds, if it is a constant global.
static DenseElementsAttr getConstantEntries(Value Table) {
  auto Address = Table.getDefiningOp<memref::GetGlobalOp>();
  auto Global = Address
                    ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                          Address, Address.getNameAttr())
                    : nullptr;
  if (!Global || !Global.getConstant())
    return nullptr;
  return dyn_cast_if_present<DenseElementsAttr>(Global.getInitialValueAttr());
}

OpFoldResult LookupOp::fold(FoldAdaptor Operands) {
  std::optional<APInt> Word = getInteger(Operands.getWord());
  DenseElementsAttr Entries = Word ? getConstantEntries(getTable()) : nullptr;
  if (!Entries)
    return {};
  return Entries.getValues<Attribute>()[getSubscripts(getField(), *Word)];
}

LogicalResult LookupOp::canonicalize(LookupOp Op, PatternRewriter &R) {
  APInt Word;
  if (!matchPattern(Op.getWord(), m_ConstantInt(&Word)))
    return failure();
  SmallVector<Value> Indices;
  for (uint64_t Subscript : getSubscripts(Op.getField(), Word))
    Indices.push_back(
        arith::ConstantIndexOp::create(R, Op.getLoc(), Subscript));
  R.replaceOpWithNewOp<memref::LoadOp>(Op, Op.getTable(), Indices);
  return success();
}

LogicalResult LookupXorOp::canonicalize(LookupXorOp Op, PatternRewriter &R) {
  SmallVector<Term> Terms = Op.getTerms();
  if (Terms.size() == 1) {
    R.replaceOpWithNewOp<LookupOp>(Op, Terms.front());
    return success();
  }
  Term *Fixed = llvm::find_if(
      Terms, [](const Term &T) { return matchPattern(T.Word, m_Constant()); });
  if (Fixed == Terms.end())
    return failure();
  Value Entry = LookupOp::create(R, Op.getLoc(), *Fixed);
  Terms.erase(Fixed);
  Value Rest = LookupXorOp::create(R, Op.getLoc(), Terms);
  R.replaceOpWithNewOp<arith::XOrIOp>(Op, Rest, Entry);
  return success();
}
