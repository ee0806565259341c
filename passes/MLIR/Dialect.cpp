//===- Dialect.cpp - The xcrypt dialect -----------------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Builds, parses, prints and verifies the operations.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Dialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::xcrypt;

#include "XCryptDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "XCryptAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "XCryptOps.cpp.inc"

namespace {

struct InlineEverything : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

} // namespace

void XCryptDialect::initialize() {
  addAttributes<FieldAttr>();
  addOperations<
#define GET_OP_LIST
#include "XCryptOps.cpp.inc"
      >();
  addInterfaces<InlineEverything>();
}

Operation *XCryptDialect::materializeConstant(OpBuilder &B, Attribute Value,
                                              Type Ty, Location Loc) {
  return arith::ConstantOp::materialize(B, Value, Ty, Loc);
}

LogicalResult XCryptDialect::verifyOperationAttribute(Operation *Op,
                                                      NamedAttribute Attr) {
  if (Attr.getName() != BoundsAttrName)
    return Op->emitOpError("has the unknown attribute ") << Attr.getName();
  if (Op->getName().getStringRef() != "llvm.load")
    return Op->emitOpError("is not an llvm.load, so it cannot have ")
           << Attr.getName();
  auto Bounds = dyn_cast<DenseI64ArrayAttr>(Attr.getValue());
  if (!Bounds || Bounds.size() != 2 || Bounds[0] < 0 || Bounds[1] <= 0)
    return Op->emitOpError("expects an offset and a size in ")
           << Attr.getName();
  return success();
}

bool xcrypt::isWordType(Type Ty) {
  return Ty.isSignlessInteger() &&
         llvm::is_contained({8u, 16u, 32u, 64u}, Ty.getIntOrFloatBitWidth());
}

bool xcrypt::isTableType(Type Ty) {
  auto Table = dyn_cast<MemRefType>(Ty);
  return Table && Table.getRank() > 0 && Table.hasStaticShape() &&
         Table.isStrided() && isWordType(Table.getElementType());
}

//===----------------------------------------------------------------------===//
// Rotates and permutations
//===----------------------------------------------------------------------===//

void RotateOp::build(OpBuilder &B, OperationState &State, Value Input,
                     unsigned Left) {
  build(B, State, Input,
        arith::ConstantIntOp::create(B, State.location, Input.getType(), Left)
            .getResult());
}

std::optional<unsigned> RotateOp::getConstantAmount() {
  APInt Amount;
  if (!matchPattern(getAmount(), m_ConstantInt(&Amount)))
    return std::nullopt;
  return Amount.urem(Amount.getBitWidth());
}

template <typename OpTy> static LogicalResult verifyAmount(OpTy Op) {
  if (Op.getAmount() < getWidth(Op))
    return success();
  return Op.emitOpError("expects an amount from 0 to ")
         << getWidth(Op) - 1 << ", not " << int32_t(Op.getAmount());
}

LogicalResult RotateXorOp::verify() { return verifyAmount(*this); }

LogicalResult XorRotateOp::verify() { return verifyAmount(*this); }

std::optional<unsigned> xcrypt::getRotation(ArrayRef<int32_t> Map) {
  int Width = Map.size();
  for (int Bit = 0; Bit != Width; ++Bit)
    if (Map[Bit] < 0 || Map[Bit] != (Map[0] + Bit) % Width)
      return std::nullopt;
  return (Width - Map[0]) % Width;
}

SmallVector<std::pair<int, uint64_t>> xcrypt::getMoves(ArrayRef<int32_t> Map) {
  llvm::MapVector<int, uint64_t> Moves;
  for (auto [To, From] : llvm::enumerate(Map))
    if (From != PermuteOp::Zero)
      Moves[int(To) - From] |= uint64_t(1) << To;
  return {Moves.begin(), Moves.end()};
}

LogicalResult PermuteOp::verify() {
  if (getMap().size() != getWidth(*this))
    return emitOpError("expects one map entry for each of the result's ")
           << getWidth(*this) << " bits, not " << getMap().size();
  for (auto [To, From] : llvm::enumerate(getMap()))
    if (From < Zero || From >= int(getWidth(getInput())))
      return emitOpError("map entry ")
             << To << " is " << From << ", but " << getInput().getType()
             << " has no such bit";
  return success();
}

//===----------------------------------------------------------------------===//
// Lookups
//===----------------------------------------------------------------------===//

/// %table[2, 0] by %word byte 1 (bits 6)? : memref<8x64xi32>, i32
static ParseResult parseTerm(OpAsmParser &P, SmallVectorImpl<Term> &Terms) {
  OpAsmParser::UnresolvedOperand Table, Word;
  SmallVector<int64_t, 2> Start;
  unsigned Byte, Bits = Term::MaxBits;
  MemRefType TableType;
  Type WordType;
  SmallVector<Value, 2> Operands;
  if (P.parseOperand(Table) ||
      P.parseCommaSeparatedList(
          AsmParser::Delimiter::Square,
          [&] { return P.parseInteger(Start.emplace_back()); }) ||
      P.parseKeyword("by") || P.parseOperand(Word) || P.parseKeyword("byte") ||
      P.parseInteger(Byte) ||
      (succeeded(P.parseOptionalKeyword("bits")) && P.parseInteger(Bits)) ||
      P.parseColonType(TableType) || P.parseComma() || P.parseType(WordType) ||
      P.resolveOperand(Table, TableType, Operands) ||
      P.resolveOperand(Word, WordType, Operands))
    return failure();
  Terms.push_back({Operands[0], Operands[1],
                   FieldAttr::get(P.getContext(), Start, Byte, Bits)});
  return success();
}

static void printTerm(OpAsmPrinter &P, const Term &T) {
  P << T.Table << '[';
  llvm::interleaveComma(T.Field.getStart(), P);
  P << "] by " << T.Word << " byte " << T.Field.getByte();
  if (T.Field.getBits() != Term::MaxBits)
    P << " bits " << T.Field.getBits();
  P << " : " << T.Table.getType() << ", " << T.Word.getType();
}

static LogicalResult verifyTerm(const Term &T, Type Result,
                                function_ref<InFlightDiagnostic()> Error) {
  MemRefType Table = T.getTableType();
  if (Table.getElementType() != Result)
    return Error() << "reads entries of type " << Table.getElementType()
                   << ", but the result is " << Result;

  uint64_t Byte = T.Field.getByte(), Bits = T.Field.getBits();
  if (Bits < 1 || Bits > Term::MaxBits)
    return Error() << "expects an index of 1 to 8 bits, not " << Bits;
  if (8 * Byte + Bits > getWidth(T.Word))
    return Error() << "takes bits " << 8 * Byte << " to " << 8 * Byte + Bits - 1
                   << " of a word of type " << T.Word.getType();

  ArrayRef<int64_t> Start = T.Field.getStart();
  if (int64_t(Start.size()) != Table.getRank())
    return Error() << "expects " << Table.getRank() << " subscripts for "
                   << Table << ", not " << Start.size();
  for (auto [First, Size] : llvm::zip_equal(Start, Table.getShape()))
    if (First < 0 || First >= Size)
      return Error() << "starts at [" << Start << "], outside " << Table;
  if (int64_t Left = Table.getShape().back() - Start.back(); Left < 1 << Bits)
    return Error() << "indexes " << (1 << Bits) << " entries, but " << Table
                   << " has " << Left << " from [" << Start << "]";
  return success();
}

void LookupOp::build(OpBuilder &B, OperationState &State, const Term &T) {
  build(B, State, T.getTableType().getElementType(), T.Table, T.Word, T.Field);
}

ParseResult LookupOp::parse(OpAsmParser &P, OperationState &State) {
  SmallVector<Term, 1> Terms;
  if (parseTerm(P, Terms))
    return failure();
  OpBuilder B(P.getContext());
  build(B, State, Terms.front());
  return P.parseOptionalAttrDict(State.attributes);
}

void LookupOp::print(OpAsmPrinter &P) {
  printTerm(P << ' ', getTerm());
  P.printOptionalAttrDict((*this)->getAttrs(), getAttributeNames());
}

LogicalResult LookupOp::verify() {
  return verifyTerm(getTerm(), getType(), [&] { return emitOpError(); });
}

void LookupXorOp::build(OpBuilder &B, OperationState &State,
                        ArrayRef<Term> Terms) {
  SmallVector<Value> Tables, Words;
  SmallVector<Attribute> Fields;
  for (const Term &T : Terms) {
    Tables.push_back(T.Table);
    Words.push_back(T.Word);
    Fields.push_back(T.Field);
  }
  build(B, State, Terms.front().getTableType().getElementType(), Tables, Words,
        B.getArrayAttr(Fields));
}

SmallVector<Term> LookupXorOp::getTerms() {
  SmallVector<Term> Terms;
  for (auto [Table, Word, Field] :
       llvm::zip_equal(getTables(), getWords(), getFields()))
    Terms.push_back({Table, Word, cast<FieldAttr>(Field)});
  return Terms;
}

ParseResult LookupXorOp::parse(OpAsmParser &P, OperationState &State) {
  SmallVector<Term> Terms;
  if (P.parseCommaSeparatedList([&] {
        return failure(P.parseLParen() || parseTerm(P, Terms) ||
                       P.parseRParen());
      }))
    return failure();
  OpBuilder B(P.getContext());
  build(B, State, Terms);
  return P.parseOptionalAttrDict(State.attributes);
}

void LookupXorOp::print(OpAsmPrinter &P) {
  P.increaseIndent();
  llvm::interleave(
      getTerms(),
      [&](const Term &T) {
        P.printNewline();
        printTerm(P << '(', T);
        P << ')';
      },
      [&] { P << ','; });
  P.decreaseIndent();
  P.printOptionalAttrDict((*this)->getAttrs(), getAttributeNames());
}

LogicalResult LookupXorOp::verify() {
  if (getFields().empty() || getNumOperands() != 2 * getFields().size())
    return emitOpError(
        "expects one or more fields, and a table and a word for each");
  for (auto Each : llvm::enumerate(getTerms()))
    if (failed(verifyTerm(Each.value(), getType(), [&] {
          return emitOpError("term ") << Each.index() << " ";
        })))
      return failure();
  return success();
}
