//===- ConvertToLLVM.cpp - The operations for the RISC-V back end ---------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic becomes intrinsics where the target has the instruction. A lookup
// becomes a load that says how large its table is: whether cx.sbox or an
// on-chip table pays is for the code generator to decide. The casts and masks
// around these are arith operations, left to their own conversion.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Emit.h"
#include "XCrypt/MLIR/Passes.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

namespace mlir::xcrypt {
#define GEN_PASS_DEF_CONVERTTOLLVMPASS
#include "XCryptPasses.h.inc"
} // namespace mlir::xcrypt

using namespace mlir;
using namespace mlir::xcrypt;

namespace {

/// One pattern for the whole dialect.
class Lowering : public ConvertToLLVMPattern {
public:
  Lowering(StringRef OpName, const LLVMTypeConverter &Converter, Features Has)
      : ConvertToLLVMPattern(OpName, &Converter.getContext(), Converter),
        Has(Has) {}

  LogicalResult matchAndRewrite(Operation *Op, ArrayRef<Value> Operands,
                                ConversionPatternRewriter &R) const override;

private:
  Value call(Emitter &B, const Twine &Name, Value L, Value R,
             std::optional<unsigned> Immediate) const;
  Value lowerFused(Emitter &B, Operation *Op, Value L, Value R,
                   unsigned Left) const;
  Value lowerPermute(Emitter &B, Value Input, ArrayRef<int32_t> Map) const;
  Value lowerTerm(Emitter &B, Term T, Value Descriptor, Value Word,
                  ConversionPatternRewriter &R) const;

  Features Has;
};

/// One cx.xbox: the part of the input that it reads, and what it makes.
struct XBox {
  unsigned InputShift, ResultShift, Position;
  uint64_t Map = 0;
  /// The bits that it should set, and whether it sets others too.
  uint64_t Wanted = 0;
  bool NeedsMask = false;
};

} // namespace

Value Lowering::call(Emitter &B, const Twine &Name, Value L, Value R,
                     std::optional<unsigned> Immediate) const {
  Type Register = getIndexType();
  SmallVector<Value, 3> Operands{B.resize(L, Register), B.resize(R, Register)};
  if (Immediate)
    Operands.push_back(B.constant(B.getI32Type(), *Immediate));
  return B
      .create<LLVM::CallIntrinsicOp>(
          Register, B.getStringAttr("llvm.xcrypt." + Name), Operands)
      .getResult(0);
}

static Value rotate(Emitter &B, Value Input, Value Amount) {
  return B.create<LLVM::FshlOp>(Input, Input, Amount);
}

/// The code generator folds rotates into tables and regroups the xors around
/// lookups, but only if it sees them. It fuses what is left by itself.
static bool touchesLookup(Operation *Op) {
  auto IsLookup = [](Operation *Other) {
    return isa_and_present<LookupOp, LookupXorOp>(Other);
  };
  return llvm::any_of(Op->getUsers(), IsLookup) ||
         llvm::any_of(Op->getOperands(),
                      [&](Value V) { return IsLookup(V.getDefiningOp()); });
}

Value Lowering::lowerFused(Emitter &B, Operation *Op, Value L, Value R,
                           unsigned Left) const {
  bool RotatesFirst = isa<RotateXorOp>(Op);
  unsigned Width = getWidth(L);
  if (Has.Rot && (Width == 32 || Width == Has.XLen) && !touchesLookup(Op))
    return B.resize(call(B,
                         Twine(RotatesFirst ? "rolx" : "xrol") +
                             (Width < Has.XLen ? "w" : ""),
                         L, R, Left),
                    L.getType());
  Value Amount = B.constant(L.getType(), Left);
  return RotatesFirst ? B.xorAll({rotate(B, L, Amount), R})
                      : rotate(B, B.xorAll({L, R}), Amount);
}

/// An xbox fills an eighth of a register from one register.
static SmallVector<XBox> planXBoxes(ArrayRef<int32_t> Map, unsigned XLen) {
  unsigned Unit = XLen / 8, FieldBits = llvm::Log2_32(XLen);
  SmallVector<XBox> Boxes;
  for (unsigned First = 0; First < Map.size(); First += Unit) {
    for (unsigned InputShift = 0; InputShift != 64; InputShift += XLen) {
      XBox Box{InputShift, First / XLen * XLen, First % XLen / Unit};
      for (auto [Slot, From] :
           llvm::enumerate(Map.drop_front(First).take_front(Unit))) {
        if (From == PermuteOp::Zero || From / XLen * XLen != InputShift)
          continue;
        Box.Map |= uint64_t(From % XLen) << Slot * FieldBits;
        Box.Wanted |= uint64_t(1) << (First % XLen + Slot);
      }
      Box.NeedsMask = unsigned(llvm::popcount(Box.Wanted)) != Unit;
      if (Box.Wanted)
        Boxes.push_back(Box);
    }
  }
  return Boxes;
}

/// A shift, a mask and a join for each distance.
static unsigned getShiftCost(ArrayRef<int32_t> Map) {
  return 3 * getMoves(Map).size();
}

unsigned xcrypt::getPermutationCost(ArrayRef<int32_t> Map,
                                    const Features &Has) {
  if (!Has.XBox)
    return getShiftCost(Map);
  // A map, an xbox and a join.
  unsigned Cost = 0;
  for (const XBox &Box : planXBoxes(Map, Has.XLen))
    Cost += 3 + Box.NeedsMask;
  return std::min(Cost, getShiftCost(Map));
}

/// In a tie the shifts win, since they may turn out to be a byte swap.
Value Lowering::lowerPermute(Emitter &B, Value Input,
                             ArrayRef<int32_t> Map) const {
  if (getPermutationCost(Map, Has) == getShiftCost(Map))
    return B.permute(Input, Map);

  Type Ty = B.getIntegerType(Map.size());
  SmallVector<Value> Parts;
  for (const XBox &Box : planXBoxes(Map, Has.XLen)) {
    Value Part = call(B, "xbox", B.shift(Input, -int(Box.InputShift)),
                      B.constant(getIndexType(), Box.Map), Box.Position);
    if (Box.NeedsMask)
      Part = B.mask(Part, Box.Wanted);
    Parts.push_back(B.shift(B.resize(Part, Ty), Box.ResultShift));
  }
  return B.xorAll(Parts);
}

/// The table's offset and size in bytes, counted from the pointer that the
/// function was given. Null if the entries are apart or their place varies.
static DenseI64ArrayAttr getBounds(const Term &T) {
  MemRefType Table = T.getTableType();
  auto [Strides, Offset] = Table.getStridesAndOffset();
  if (Strides.back() != 1 || Offset < 0 ||
      llvm::any_of(Strides, [](int64_t Stride) { return Stride < 0; }))
    return nullptr;
  for (auto [Subscript, Stride] : llvm::zip_equal(T.Field.getStart(), Strides))
    Offset += Subscript * Stride;
  int64_t EntrySize = Table.getElementTypeBitWidth() / 8;
  Offset *= EntrySize;

  // A view, such as a member of a context, moves the pointer itself.
  APInt Shift;
  if (auto View = T.Table.getDefiningOp<memref::ViewOp>();
      View && matchPattern(View.getByteShift(), m_ConstantInt(&Shift)) &&
      Shift.isNonNegative())
    Offset += Shift.getSExtValue();
  return DenseI64ArrayAttr::get(Table.getContext(),
                                {Offset, EntrySize << T.Field.getBits()});
}

Value Lowering::lowerTerm(Emitter &B, Term T, Value Descriptor, Value Word,
                          ConversionPatternRewriter &R) const {
  T.Word = Word;
  Value Address =
      getStridedElementPtr(R, B.getLoc(), T.getTableType(), Descriptor,
                           B.subscripts(T, getIndexType()));
  auto Load =
      B.create<LLVM::LoadOp>(T.getTableType().getElementType(), Address);
  if (DenseI64ArrayAttr Bounds = getBounds(T))
    Load->setAttr(XCryptDialect::BoundsAttrName, Bounds);
  return Load;
}

LogicalResult Lowering::matchAndRewrite(Operation *Op, ArrayRef<Value> Operands,
                                        ConversionPatternRewriter &R) const {
  Emitter B(Op, R.getListener());
  Value L = Operands.front(), Result;
  if (isa<RotateOp>(Op)) {
    Result = rotate(B, L, Operands[1]);
  } else if (auto Fused = dyn_cast<RotateXorOp>(Op)) {
    Result = lowerFused(B, Op, L, Operands[1], Fused.getAmount());
  } else if (auto Fused = dyn_cast<XorRotateOp>(Op)) {
    Result = lowerFused(B, Op, L, Operands[1], Fused.getAmount());
  } else if (auto Permute = dyn_cast<PermuteOp>(Op)) {
    Result = lowerPermute(B, L, Permute.getMap());
  } else if (isa<MulModOp>(Op)) {
    Result = Has.MulMod
                 ? B.resize(call(B, "mulmod", L, Operands[1], std::nullopt),
                            L.getType())
                 : B.mulMod(L, Operands[1]);
  } else if (auto Lookup = dyn_cast<LookupOp>(Op)) {
    Result = lowerTerm(B, Lookup.getTerm(), L, Operands[1], R);
  } else {
    SmallVector<Term> Terms = cast<LookupXorOp>(Op).getTerms();
    SmallVector<Value> Entries;
    for (auto [I, T] : llvm::enumerate(Terms))
      Entries.push_back(
          lowerTerm(B, T, Operands[I], Operands[Terms.size() + I], R));
    Result = B.xorAll(Entries);
  }
  R.replaceOp(Op, Result);
  return success();
}

namespace {

class ConvertToLLVMPass
    : public xcrypt::impl::ConvertToLLVMPassBase<ConvertToLLVMPass> {
public:
  using ConvertToLLVMPassBase::ConvertToLLVMPassBase;

  LogicalResult initialize(MLIRContext *Context) override {
    return Has.parse(XLen, Extensions, Context);
  }

  void runOnOperation() override {
    MLIRContext *Context = &getContext();
    LowerToLLVMOptions Options(Context);
    Options.overrideIndexBitwidth(XLen);
    LLVMTypeConverter Converter(Context, Options);
    RewritePatternSet Patterns(Context);
    for (RegisteredOperationName Name : Context->getRegisteredOperations())
      if (isa<XCryptDialect>(Name.getDialect()))
        Patterns.add<Lowering>(Name.getStringRef(), Converter, Has);

    ConversionTarget Target(*Context);
    Target.addLegalDialect<arith::ArithDialect, LLVM::LLVMDialect>();
    Target.addIllegalDialect<XCryptDialect>();
    if (failed(applyPartialConversion(getOperation(), Target,
                                      std::move(Patterns))))
      signalPassFailure();
  }

private:
  Features Has;
};

} // namespace
