//===- RISCVInstrInfoXCrypt.td - XCrypt instructions -------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Operands and encodings of the XCrypt extensions. The selection patterns are
// in RISCVInstrInfoXCryptPatterns.td, so that tools can read this file without
// the rest of the target.
//
//===----------------------------------------------------------------------===//

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

// The range of an immediate depends on XLEN and on the immediates before it, so
// the matcher takes any constant and RISCVXCrypt::verify has the last word.
def XCryptImmAsmOperand : AsmOperandClass {
  let Name = "XCryptImm";
  let RenderMethod = "addImmOperands";
  let DiagnosticType = "InvalidXCryptImm";
}

class XCryptImm : Operand<i32>, TImmLeaf<i32, [{ (void)Imm; return true; }]> {
  let ParserMatchClass = XCryptImmAsmOperand;
  let OperandType = "OPERAND_IMMEDIATE";
}

def cx_imm : XCryptImm;

// A size in bytes, encoded as its logarithm.
def cx_size : XCryptImm {
  let EncoderMethod = "getImmOpValueLog2";
  let DecoderMethod = "decodeUImmLog2Operand";
}

// A count, encoded less one.
def cx_count : XCryptImm {
  let EncoderMethod = "getImmOpValueMinus1";
  let DecoderMethod = "decodeUImmPlus1Operand<3>";
}

//===----------------------------------------------------------------------===//
// Formats
//===----------------------------------------------------------------------===//

// rd = f(rs1, rs2, immediates), with the immediates in funct7.
class CXBinary<RISCVOpcode opcode, bits<3> funct3, string opcodestr,
               dag imms = (ins), string immstr = "">
    : RVInstRBase<funct3, opcode, (outs GPR:$rd),
                  !con((ins GPR:$rs1, GPR:$rs2), imms), opcodestr,
                  "$rd, $rs1, $rs2" # immstr>;

class CXRotate<bit xorFirst, string opcodestr>
    : CXBinary<OPC_CUSTOM_0, 0b000, opcodestr, (ins cx_imm:$n), ", $n">,
      Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  bits<6> n;
  let Inst{31} = xorFirst;
  let Inst{30-25} = n;
}

class CXRotateW<bit xorFirst, string opcodestr>
    : CXBinary<OPC_CUSTOM_0, 0b001, opcodestr, (ins cx_imm:$n), ", $n">,
      Sched<[WriteIALU32, ReadIALU32, ReadIALU32]> {
  bits<5> n;
  let Inst{31} = xorFirst;
  let Inst{30} = 0;
  let Inst{29-25} = n;
  let IsSignExtendingOpW = 1;
}

// A right rotate, which the assembler turns into a left one.
class CXRotateAlias<string opcodestr>
    : Pseudo<(outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2, cx_imm:$n), [], opcodestr,
             "$rd, $rs1, $rs2, $n"> {
  let isCodeGenOnly = 0;
  let isAsmParserOnly = 1;
}

class CXSBox<bits<3> funct3, string opcodestr>
    : CXBinary<OPC_CUSTOM_0, funct3, opcodestr,
               (ins cx_imm:$id, cx_imm:$byte, cx_imm:$aliased),
               ", $id, $byte, $aliased">,
      Sched<[WriteLDW, ReadMemBase, ReadMemBase]> {
  bits<2> id;
  bits<3> byte;
  bits<1> aliased;
  let Inst{31} = 0;
  let Inst{30} = aliased;
  let Inst{29-28} = id;
  let Inst{27-25} = byte;
}

// Reads lanes from the on-chip tables. Bits 30-28 are left to the instruction.
class CXTableRead<bits<3> funct3, string opcodestr, dag imms, string immstr>
    : RVInstIBase<funct3, OPC_CUSTOM_1, (outs GPR:$rd),
                  !con((ins GPR:$rs1), imms), opcodestr, "$rd, $rs1" # immstr>,
      Sched<[WriteIALU, ReadIALU]> {
  bits<2> size;
  bits<3> offset;
  bits<3> table;
  let Inst{31} = 0;
  let Inst{27-26} = size;
  let Inst{25-23} = offset;
  let Inst{22-20} = table;
}

class CXTableControl<bits<7> funct7, dag outs, dag ins, string opcodestr,
                     string argstr>
    : RVInstR<funct7, 0b101, OPC_CUSTOM_1, outs, ins, opcodestr, argstr>;

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

let DecoderNamespace = "XCrypt", hasSideEffects = 0, mayLoad = 0,
    mayStore = 0 in {

let Predicates = [HasVendorXCryptRot] in {
def CX_ROLX : CXRotate<0, "cx.rolx">;
def CX_XROL : CXRotate<1, "cx.xrol">;
def PseudoCX_RORX : CXRotateAlias<"cx.rorx">;
}

let Predicates = [HasVendorXCryptRot, IsRV64] in {
def CX_ROLXW : CXRotateW<0, "cx.rolxw">;
def CX_XROLW : CXRotateW<1, "cx.xrolw">;
def PseudoCX_RORXW : CXRotateAlias<"cx.rorxw">;
}

let Predicates = [HasVendorXCryptSBox], mayLoad = 1 in {
let IsSignExtendingOpW = 1 in {
def CX_SBOX : CXSBox<0b010, "cx.sbox">;
def CX_SBOXA_B : CXSBox<0b100, "cx.sboxa.b">;
def CX_SBOXA_H : CXSBox<0b101, "cx.sboxa.h">;
def CX_SBOXA_W : CXSBox<0b110, "cx.sboxa.w">;
}

let hasSideEffects = 1, mayStore = 1 in
def CX_SBOXSYNC : RVInstRBase<0b010, OPC_CUSTOM_0, (outs), (ins cx_imm:$id),
                              "cx.sboxsync", "$id">,
                  Sched<[WriteCSR]> {
  bits<2> id;
  let Inst{31-30} = 0b10;
  let Inst{29-28} = id;
  let Inst{27-25} = 0;
  let rd = 0;
  let rs1 = 0;
  let rs2 = 0;
}
} // Predicates = [HasVendorXCryptSBox], mayLoad = 1

let Predicates = [HasVendorXCryptSBox, IsRV64], mayLoad = 1 in
def CX_SBOXA_D : CXSBox<0b111, "cx.sboxa.d">;

let Predicates = [HasVendorXCryptXBox] in
def CX_XBOX : CXBinary<OPC_CUSTOM_0, 0b011, "cx.xbox", (ins cx_imm:$pos),
                       ", $pos">,
              Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  bits<3> pos;
  let Inst{31-28} = 0b0000;
  let Inst{27-25} = pos;
}

let Predicates = [HasVendorXCryptMulMod], isCommutable = 1,
    IsSignExtendingOpW = 1 in
def CX_MULMOD : CXBinary<OPC_CUSTOM_0, 0b011, "cx.mulmod">,
                Sched<[WriteIMul, ReadIMul, ReadIMul]> {
  let Inst{31-25} = 0b0001000;
}

// The on-chip tables are modelled as memory.
let Predicates = [HasVendorXCryptPTLU] in {
let mayLoad = 1 in {
def CX_PTLU
    : CXTableRead<0b000, "cx.ptlu",
                  (ins cx_count:$lookups, cx_size:$size, cx_imm:$offset,
                       cx_imm:$table),
                  ", $lookups, $size, $offset, $table"> {
  bits<3> lookups;
  let Inst{30-28} = lookups;
}

def CX_PTLUS
    : CXTableRead<0b001, "cx.ptlus",
                  (ins cx_size:$size, cx_imm:$table, cx_imm:$offset,
                       cx_imm:$step),
                  ", $size, $table, $offset, $step"> {
  bits<3> step;
  let Inst{30-28} = step;
}
} // mayLoad = 1

let hasSideEffects = 1, mayLoad = 1, mayStore = 1 in {
def CX_PTLW : RVInstRBase<0b100, OPC_CUSTOM_1, (outs),
                          (ins GPR:$rs1, GPR:$rs2, cx_imm:$table, cx_size:$size,
                               cx_imm:$offset),
                          "cx.ptlw", "$rs1, $rs2, $table, $size, $offset">,
              Sched<[WriteSTW, ReadMemBase, ReadStoreData]> {
  bits<3> table;
  bits<2> size;
  bits<3> offset;
  let Inst{31} = 0;
  let Inst{30-28} = offset;
  let Inst{27-25} = table;
  let Inst{11-9} = 0;
  let Inst{8-7} = size;
  let rd = 0;
}

def CX_PTLCHK : CXTableControl<0, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),
                               "cx.ptlchk", "$rd, $rs1, $rs2">,
                Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  let IsSignExtendingOpW = 1;
}

def CX_PTLTAG : CXTableControl<1, (outs), (ins GPR:$rs1, GPR:$rs2), "cx.ptltag",
                               "$rs1, $rs2">,
                Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  let rd = 0;
}

def CX_PTLCLR : CXTableControl<2, (outs), (ins), "cx.ptlclr", "">,
                Sched<[WriteCSR]> {
  let rd = 0;
  let rs1 = 0;
  let rs2 = 0;
}
} // hasSideEffects = 1, mayLoad = 1, mayStore = 1
} // Predicates = [HasVendorXCryptPTLU]

let Predicates = [HasVendorXCryptWatch], hasSideEffects = 1, mayLoad = 1,
    mayStore = 1 in {
def CX_PTLWATCH : CXTableControl<3, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),
                                 "cx.ptlwatch", "$rd, $rs1, $rs2">,
                  Sched<[WriteCSR, ReadMemBase, ReadIALU]>;

def CX_PTLLD : CXTableRead<0b110, "cx.ptlld",
                           (ins cx_size:$size, cx_imm:$offset),
                           ", $size, $offset"> {
  let Inst{30-28} = 0;
  let table = 0;
  let SchedRW = [WriteLDW, ReadMemBase];
}

def CX_PTLPIN : CXTableControl<4, (outs GPR:$rd), (ins GPR:$rs1, GPR:$rs2),
                               "cx.ptlpin", "$rd, $rs1, $rs2">,
                Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  let IsSignExtendingOpW = 1;
}

def CX_PTLUNPIN : CXTableControl<5, (outs), (ins), "cx.ptlunpin", "">,
                  Sched<[WriteIALU]> {
  let rd = 0;
  let rs1 = 0;
  let rs2 = 0;
}
} // Predicates = [HasVendorXCryptWatch]

let Predicates = [HasVendorXCryptPTLUX], mayLoad = 1 in
def CX_PTLUX : CXBinary<OPC_CUSTOM_1, 0b010, "cx.ptlux", (ins cx_imm:$mask),
                        ", $mask">,
               Sched<[WriteIALU, ReadIALU, ReadIALU]> {
  bits<8> mask;
  let Inst{31-25} = mask{6-0};
  let Inst{12} = mask{7};
}

// These work on the low 128 bits of one register, whatever vl and vtype are.
let Predicates = [HasVendorXCryptVPTLU], mayLoad = 1 in
def CX_VPTLU
    : RVInstIBase<0b000, OPC_CUSTOM_2, (outs VR:$rd),
                  (ins VR:$rs1, cx_count:$lookups, cx_size:$size,
                       cx_imm:$offset, cx_imm:$table),
                  "cx.vptlu", "$rd, $rs1, $lookups, $size, $offset, $table">,
      Sched<[WriteVIALUI_M1, ReadVIALUV_M1]> {
  bits<3> lookups;
  bits<2> size;
  bits<4> offset;
  bits<3> table;
  let Inst{31} = offset{3};
  let Inst{30-28} = lookups;
  let Inst{27-26} = size;
  let Inst{25-23} = offset{2-0};
  let Inst{22-20} = table;
}

let Predicates = [HasVendorXCryptVPTLU, HasVendorXCryptPTLUX], mayLoad = 1 in
def CX_VPTLUX
    : RVInstRBase<0b100, OPC_CUSTOM_2, (outs VR:$rd),
                  (ins VR:$rs1, VR:$rs2, cx_imm:$element, cx_imm:$table,
                       cx_imm:$lane, cx_imm:$step),
                  "cx.vptlux",
                  "$rd, $rs1, $rs2, $element, $table, $lane, $step">,
      Sched<[WriteVIALUV_M1, ReadVIALUV_M1, ReadVIALUV_M1]> {
  bits<2> element;
  bits<3> table;
  bits<2> lane;
  bits<2> step;
  let Inst{31-30} = element;
  let Inst{29-28} = lane;
  let Inst{27-25} = table;
  let Inst{13-12} = step;
}

} // DecoderNamespace = "XCrypt"
