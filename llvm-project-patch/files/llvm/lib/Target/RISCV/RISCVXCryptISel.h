//===- RISCVXCryptISel.h - XCrypt instruction selection ---------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What instruction selection and the W-instruction optimiser need to know about
// XCrypt. Each function declines anything that is not XCrypt.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_RISCV_RISCVXCRYPTISEL_H
#define LLVM_LIB_TARGET_RISCV_RISCVXCRYPTISEL_H

#include "llvm/CodeGen/TargetLowering.h"

namespace llvm {
class RISCVSubtarget;
} // namespace llvm

namespace llvm::RISCVXCrypt {

bool hasInstructions(const RISCVSubtarget &ST);

/// The core whose model stands in for a processor that has none.
StringRef getStandInCore(const RISCVSubtarget &ST);

/// Whether cipher idioms are to be rewritten. If not, code stays as it would be
/// without XCrypt.
bool rewritesIdioms(const RISCVSubtarget &ST);

/// Whether the vectorisers should leave the vector registers to the idiom
/// passes. They run earlier, and would hide the rounds that those look for.
bool reservesVectors(const RISCVSubtarget &ST);

/// Assembles a word from loaded bytes with Zbkb's pack instructions.
SDValue combineBytePack(SDNode *N, TargetLowering::DAGCombinerInfo &DCI);

/// Assembly may write the tables without clobbering memory, and MachineSink
/// would move a mere load past it. If \p F has any such, this has its lookups
/// go without a memory operand, which keeps them in place. Returns whether it
/// has.
bool pinLookupsNearAssembly(Function &F);

/// Describes the memory that a lookup reads.
bool getMemIntrinsicInfo(TargetLowering::IntrinsicInfo &Info,
                         const CallBase &Call, unsigned IntrinsicID);

/// Diagnoses an intrinsic that cannot be selected, and otherwise drops the work
/// that goes into bits of its operands that it ignores. Also takes shuffles of
/// one.
SDValue combineIntrinsic(SDNode *N, TargetLowering::DAGCombinerInfo &DCI);

/// Whether only XCrypt instructions use \p I. If it is a mask, they are likely
/// to ignore the bits that it clears, so its constant should stay in sight.
bool isOnlyUsedByIntrinsics(const Instruction &I);

/// How many high bits of \p Op are zero.
unsigned getNumLeadingZeros(SDValue Op);

/// How many high bits of \p Op are equal.
unsigned getNumSignBits(SDValue Op);

/// Whether the selected node \p User reads only the low \p Bits of an operand.
bool usesOnlyLowBits(const SDNode *User, unsigned OpNo, unsigned Bits);
bool usesOnlyLowBits(const MachineOperand &Use, unsigned Bits);

/// Whether each bit of the operand affects only that bit of the result.
bool isXoredIntoResult(const MachineOperand &Use);

/// Whether \p MI's result on RV64 is the sign extension of its low word.
bool isSignExtendingW(const MachineInstr &MI);

} // namespace llvm::RISCVXCrypt

#endif // LLVM_LIB_TARGET_RISCV_RISCVXCRYPTISEL_H
