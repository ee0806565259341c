//===- Encodings.td - The XCrypt encodings alone -----------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Just enough of the RISC-V target to evaluate the XCrypt instructions.
//
//===----------------------------------------------------------------------===//

include "llvm/Target/Target.td"
include "RISCVFeatures.td"
include "RISCVFeaturesXCrypt.td"
include "RISCVSystemOperands.td"
include "RISCVRegisterInfo.td"
include "RISCVSchedule.td"

// The formats mention this operand of RISCVInstrInfo.td; XCrypt does not use it.
def bare_symbol : Operand<XLenVT>;

include "RISCVInstrFormats.td"
include "RISCVInstrInfoXCrypt.td"
