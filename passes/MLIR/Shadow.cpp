//===- Shadow.cpp - A function's arithmetic in LLVM IR --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Overflow flags are dropped, so a copy is poison only where its original is.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Shadow.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::xcrypt;
using llvm::Instruction;

static constexpr unsigned IndexWidth = 32;

static bool isTracked(Value V) {
  Type Ty = V.getType();
  return Ty.isIndex() ||
         (Ty.isSignlessInteger() && Ty.getIntOrFloatBitWidth() >= 1 &&
          Ty.getIntOrFloatBitWidth() <= 64);
}

static std::optional<Instruction::BinaryOps> getOpcode(Operation *Op) {
  return TypeSwitch<Operation *, std::optional<Instruction::BinaryOps>>(Op)
      .Case([](arith::AddIOp) { return Instruction::Add; })
      .Case([](arith::SubIOp) { return Instruction::Sub; })
      .Case([](arith::MulIOp) { return Instruction::Mul; })
      .Case([](arith::DivUIOp) { return Instruction::UDiv; })
      .Case([](arith::DivSIOp) { return Instruction::SDiv; })
      .Case([](arith::RemUIOp) { return Instruction::URem; })
      .Case([](arith::RemSIOp) { return Instruction::SRem; })
      .Case([](arith::AndIOp) { return Instruction::And; })
      .Case([](arith::OrIOp) { return Instruction::Or; })
      .Case([](arith::XOrIOp) { return Instruction::Xor; })
      .Case([](arith::ShLIOp) { return Instruction::Shl; })
      .Case([](arith::ShRUIOp) { return Instruction::LShr; })
      .Case([](arith::ShRSIOp) { return Instruction::AShr; })
      .Default([](Operation *) { return std::nullopt; });
}

static llvm::CmpInst::Predicate getPredicate(arith::CmpIOp Op) {
  using From = arith::CmpIPredicate;
  switch (Op.getPredicate()) {
  case From::eq:
    return llvm::CmpInst::ICMP_EQ;
  case From::ne:
    return llvm::CmpInst::ICMP_NE;
  case From::slt:
    return llvm::CmpInst::ICMP_SLT;
  case From::sle:
    return llvm::CmpInst::ICMP_SLE;
  case From::sgt:
    return llvm::CmpInst::ICMP_SGT;
  case From::sge:
    return llvm::CmpInst::ICMP_SGE;
  case From::ult:
    return llvm::CmpInst::ICMP_ULT;
  case From::ule:
    return llvm::CmpInst::ICMP_ULE;
  case From::ugt:
    return llvm::CmpInst::ICMP_UGT;
  case From::uge:
    return llvm::CmpInst::ICMP_UGE;
  }
  llvm_unreachable("unknown predicate");
}

/// Whether the low bits of an index operation follow from those of its
/// operands.
static bool keepsLowBits(Operation *Op) {
  APInt Amount;
  if (isa<arith::ShLIOp>(Op))
    return matchPattern(Op->getOperand(1), m_ConstantInt(&Amount)) &&
           Amount.ult(IndexWidth);
  return isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp,
             arith::OrIOp, arith::XOrIOp>(Op);
}

llvm::Type *Shadow::getType(Value V) {
  Type Ty = V.getType();
  return B.getIntNTy(Ty.isIndex() ? IndexWidth : Ty.getIntOrFloatBitWidth());
}

llvm::Value *Shadow::use(Value V) {
  llvm::Value *&Copy = Copies[V];
  if (!Copy) {
    Copy = B.CreateLoad(getType(V), F->getArg(0), /*isVolatile=*/true);
    Originals[Copy] = V;
  }
  return Copy;
}

llvm::Value *Shadow::copyCast(Operation *Op, bool IsSigned) {
  Value From = Op->getOperand(0);
  llvm::Type *To = getType(Op->getResult(0));
  if (From.getType().isIndex() && To->getIntegerBitWidth() > IndexWidth)
    return nullptr;
  return B.CreateIntCast(use(From), To, IsSigned);
}

llvm::Value *Shadow::copyArithmetic(Operation *Op) {
  if (isa<arith::ExtUIOp, arith::TruncIOp, arith::IndexCastUIOp>(Op))
    return copyCast(Op, /*IsSigned=*/false);
  if (isa<arith::ExtSIOp, arith::IndexCastOp>(Op))
    return copyCast(Op, /*IsSigned=*/true);
  if (auto Select = dyn_cast<arith::SelectOp>(Op)) {
    llvm::Value *Condition = use(Select.getCondition());
    llvm::Value *IfTrue = use(Select.getTrueValue());
    return B.CreateSelect(Condition, IfTrue, use(Select.getFalseValue()));
  }

  std::optional<Instruction::BinaryOps> Opcode = getOpcode(Op);
  auto Compare = dyn_cast<arith::CmpIOp>(Op);
  if ((!Opcode && !Compare) ||
      (Op->getOperand(0).getType().isIndex() && !keepsLowBits(Op)))
    return nullptr;
  llvm::Value *L = use(Op->getOperand(0)), *R = use(Op->getOperand(1));
  if (Compare)
    return B.CreateICmp(getPredicate(Compare), L, R);
  // The analyses expect a constant on the right.
  if (Instruction::isCommutative(*Opcode) && isa<llvm::Constant>(L))
    std::swap(L, R);
  return B.CreateBinOp(*Opcode, L, R);
}

/// Upstream's canonical form of a product's upper half.
llvm::Value *Shadow::copyProductHalf(OpResult Half) {
  llvm::Type *Ty = getType(Half);
  unsigned Width = Ty->getIntegerBitWidth();
  if (Half.getType().isIndex() || Width > 32)
    return nullptr;
  llvm::Value *L =
      B.CreateZExt(use(Half.getOwner()->getOperand(0)), B.getIntNTy(2 * Width));
  llvm::Value *R =
      B.CreateZExt(use(Half.getOwner()->getOperand(1)), L->getType());
  llvm::Value *Product = B.CreateMul(L, R);
  return B.CreateTrunc(
      Half.getResultNumber() ? B.CreateLShr(Product, Width) : Product, Ty);
}

llvm::Value *Shadow::copy(OpResult Result) {
  APInt N;
  if (matchPattern(Result, m_ConstantInt(&N)))
    return B.getInt(N.zextOrTrunc(getType(Result)->getIntegerBitWidth()));

  Operation *Op = Result.getOwner();
  if (isa<arith::MulUIExtendedOp>(Op))
    return copyProductHalf(Result);
  if (auto If = dyn_cast<scf::IfOp>(Op)) {
    unsigned Number = Result.getResultNumber();
    llvm::Value *Condition = use(If.getCondition());
    llvm::Value *IfTrue = use(If.thenYield().getOperand(Number));
    return B.CreateSelect(Condition, IfTrue,
                          use(If.elseYield().getOperand(Number)));
  }
  return llvm::all_of(Op->getOperands(), isTracked) ? copyArithmetic(Op)
                                                    : nullptr;
}

/// Whether a copy tells all that its operation does with the operands.
static bool isCopiedExactly(OpResult Result) {
  auto Flags =
      dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(Result.getOwner());
  return !Result.getType().isIndex() &&
         !(Flags && (Flags.hasNoSignedWrap() || Flags.hasNoUnsignedWrap()));
}

Shadow::Shadow(Operation *Function) : Module("shadow", Context), B(Context) {
  F = llvm::Function::Create(
      llvm::FunctionType::get(B.getVoidTy(), B.getPtrTy(), /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "shadow", Module);
  B.SetInsertPoint(llvm::BasicBlock::Create(Context, "", F));

  DenseSet<Value> Exact;
  Function->walk<WalkOrder::PostOrder, ForwardDominanceIterator<>>(
      [&](Operation *Op) {
        for (OpResult Result : Op->getResults()) {
          // In a graph region a use may come first, and then it is a load.
          if (!isTracked(Result) || Copies.contains(Result))
            continue;
          llvm::Value *Copy = copy(Result);
          if (!Copy || !Copies.insert({Result, Copy}).second)
            continue;
          if (isa<Instruction>(Copy))
            Originals.try_emplace(Copy, Result);
          if (isCopiedExactly(Result))
            Exact.insert(Result);
        }
      });

  auto IsFollowed = [&](OpOperand &Use) {
    Operation *User = Use.getOwner();
    if (isa<scf::YieldOp>(User) && isa<scf::IfOp>(User->getParentOp()))
      return Exact.contains(
          User->getParentOp()->getResult(Use.getOperandNumber()));
    return User->getNumResults() == 1 && !isa<scf::IfOp>(User) &&
           Exact.contains(User->getResult(0));
  };
  for (auto [Original, Copy] : Copies)
    if (!llvm::all_of(Original.getUses(), IsFollowed))
      B.CreateStore(Copy, F->getArg(0), /*isVolatile=*/true);
  B.CreateRetVoid();
}
