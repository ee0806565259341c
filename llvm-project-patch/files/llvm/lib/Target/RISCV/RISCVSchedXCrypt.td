//===- RISCVSchedXCrypt.td - The cx cores ------------------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The machines on which the XCrypt instructions were proposed, from one
// parametric description. The in-order cores are those of Fiskiran and Lee
// (2005, section 2.2); the others are those of Burke, McDonald and Austin
// (2000, section 3.2 and table 2), who also supply the figures for division and
// floating point.
//
//===----------------------------------------------------------------------===//

// A count of 0 means no limit.
class CXCore {
  int IssueWidth;
  int Window = 0; // In order.
  int ALUs = IssueWidth;
  int MemoryPorts = 1;
  int Rotators = 1;
  int SingleUnits = 1; // Each of: table lookup, Zkn and Zks, divide.
  int FPUs = 2;
  int LoadLatency = 1;
  int SBoxLatency = 1; // cx.sbox needs no address addition.
  bit HasSBoxCaches = false;
  int SBoxCachePorts = 1;
  int Multipliers = 1; // 32 bits wide.
  int Mul32Latency = 3;
  int Mul64Latency = 3;
  int Mul64Slots = 1; // How many multipliers a 64-bit product takes.
  bit HasVectors = false; // 128 bits wide, in the same units.
}

class CXWideCore : CXCore {
  let IssueWidth = 4;
  let Window = 128;
  let MemoryPorts = 2;
  let Rotators = 2;
  let LoadLatency = 3;
  let SBoxLatency = 2;
  let Multipliers = 2;
  let Mul32Latency = 4;
  let Mul64Latency = 7;
  let Mul64Slots = 2;
}

def CX1W : CXCore { let IssueWidth = 1; }
def CX1W128 : CXCore { let IssueWidth = 1; let HasVectors = true; }
def CX2W : CXCore { let IssueWidth = 2; }

def CX4WBase : CXWideCore {
  let Window = 256;
  let Multipliers = 1;
  let Mul32Latency = 7;
  let Mul64Slots = 1;
}

def CX4W : CXWideCore;

def CX4WPlus : CXWideCore {
  let Rotators = 4;
  let HasSBoxCaches = true;
}

def CX8WPlus : CXWideCore {
  let IssueWidth = 8;
  let Window = 256;
  let MemoryPorts = 4;
  let Rotators = 8;
  let HasSBoxCaches = true;
  let SBoxCachePorts = 2;
  let Multipliers = 4;
}

def CXDataflow : CXWideCore {
  let IssueWidth = 1024;
  let Window = 4096;
  let ALUs = 0;
  let MemoryPorts = 0;
  let Rotators = 0;
  let SingleUnits = 0;
  let FPUs = 0;
  let HasSBoxCaches = true;
  let SBoxCachePorts = 0;
  let Multipliers = 0;
}

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

class CXUnit<int count> : ProcResource<!if(count, count, 1)> {
  bit IsLimited = !gt(count, 0);
}

// An instruction holds a unit for `busy` cycles and an issue slot for one.
class CXTiming<string model, string unit, int latency, int busy> {
  list<ProcResourceKind> Units =
      !filter(u, [!cast<CXUnit>(model # unit), !cast<CXUnit>(model # "Issue")],
              u.IsLimited);
  list<ProcResourceKind> ProcResources = Units;
  list<int> ReleaseAtCycles = !foreach(i, !range(Units), !if(i, 1, busy));
  int Latency = latency;
  // A slow instruction does not hold up independent ones on the in-order cores.
  bit RetireOOO = true;
}

class CXWrite<string model, string unit, int latency, int busy = 1>
    : SchedWriteRes<[]>, CXTiming<model, unit, latency, busy>;

multiclass CXWrites<list<SchedWrite> writes, string model, string unit,
                    int latency = 1, int busy = 1> {
  foreach write = writes in
    def : WriteRes<write, []>, CXTiming<model, unit, latency, busy>;
}

foreach id = 0-3 in
  def CXUsesSBoxCache # id
      : MCSchedPredicate<CheckAll<[CheckImmOperand<3, id>,
                                   CheckImmOperand<5, 0>]>>;

// An unaliased lookup is served a cycle sooner by the cache that its id names.
// Any other is a load.
multiclass CXLookup<CXCore core, string model, int latency, dag instructions> {
  def Load : CXWrite<model, "Memory", latency>;
  defvar load = !cast<SchedWrite>(NAME # "Load");

  if core.HasSBoxCaches then {
    foreach id = 0-3 in {
      def Cache # id : CXWrite<model, "SBox" # id, !sub(latency, 1)>;
      def Case # id : SchedVar<!cast<MCSchedPredicate>("CXUsesSBoxCache" # id),
                               [!cast<SchedWrite>(NAME # "Cache" # id)]>;
    }
    def Case4 : SchedVar<NoSchedPred, [load]>;
    def Variant : SchedWriteVariant<
        !foreach(i, !range(5), !cast<SchedVar>(NAME # "Case" # i))>;
    def : InstRW<[!cast<SchedWrite>(NAME # "Variant")], instructions>;
  } else {
    def : InstRW<[load], instructions>;
  }
}

multiclass CXInstructions<dag instructions, string model, string unit,
                          int latency = 1, int busy = 1> {
  def Write : CXWrite<model, unit, latency, busy>;
  def : InstRW<[!cast<SchedWrite>(NAME # "Write")], instructions>;
}

// The integer vector instructions on at most one register, as the assembler and
// the code generator name them.
class CXVectorOps<list<string> patterns> {
  dag Regexes = !dag(instregex,
                     !foreach(p, patterns, "^" # p # "$") #
                         !foreach(p, patterns, "^Pseudo" # p # "_M(1|F[248])"),
                     ?);
}

defvar CXVectorALU = CXVectorOps<[
  "V(ADD|SUB|RSUB|AND|OR|XOR|SLL|SRL|SRA|MINU?|MAXU?)_V[VXI]",
  "VMS(EQ|NE|LTU?|LEU?|GTU?)_V[VXI]", "VMERGE_V[VXI]M", "VMV_V_[VXI]", "VID_V",
  "V[SZ]EXT_VF[248]", "VNSR[LA]_W[VXI]", "VRED(SUM|AND|OR|XOR)_VS",
  "VSLIDE1?(UP|DOWN)_V[XI]", "VRGATHER_V[VXI]", "VRGATHEREI16_VV",
  "VANDN_V[VX]", "VB?REV8_V"
]>.Regexes;
defvar CXVectorRotate = CXVectorOps<["VROL_V[VX]", "VROR_V[VXI]"]>.Regexes;
defvar CXVectorCipher =
    CXVectorOps<["VAES[DE][FM]_V[VS]", "VAESKF[12]_VI", "VAESZ_VS"]>.Regexes;

// No operand is read late.
defvar CXReads = [
  ReadJmp, ReadJalr, ReadCSR, ReadMemBase, ReadStoreData, ReadIALU, ReadIALU32,
  ReadShiftImm, ReadShiftImm32, ReadShiftReg, ReadShiftReg32, ReadIDiv,
  ReadIDiv32, ReadIRem, ReadIRem32, ReadIMul, ReadIMul32, ReadAtomicWA,
  ReadAtomicWD, ReadAtomicDA, ReadAtomicDD, ReadAtomicLDW, ReadAtomicLDD,
  ReadAtomicSTW, ReadAtomicSTD, ReadFMemBase, ReadFStoreData, ReadFAdd32,
  ReadFAdd64, ReadFMul32, ReadFMul64, ReadFMA32, ReadFMA32Addend, ReadFMA64,
  ReadFMA64Addend, ReadFDiv32, ReadFDiv64, ReadFSqrt32, ReadFSqrt64, ReadFCmp32,
  ReadFCmp64, ReadFSGNJ32, ReadFSGNJ64, ReadFMinMax32, ReadFMinMax64,
  ReadFCvtF32ToI32, ReadFCvtF32ToI64, ReadFCvtF64ToI32, ReadFCvtF64ToI64,
  ReadFCvtI32ToF32, ReadFCvtI32ToF64, ReadFCvtI64ToF32, ReadFCvtI64ToF64,
  ReadFCvtF32ToF64, ReadFCvtF64ToF32, ReadFMovF32ToI32, ReadFMovI32ToF32,
  ReadFMovF64ToI64, ReadFMovI64ToF64, ReadFClass32, ReadFClass64, ReadSHXADD,
  ReadSHXADD32, ReadRotateImm, ReadRotateImm32, ReadRotateReg, ReadRotateReg32,
  ReadCLZ, ReadCLZ32, ReadCTZ, ReadCTZ32, ReadCPOP, ReadCPOP32, ReadREV8,
  ReadORCB, ReadIMinMax, ReadCLMUL, ReadSingleBit, ReadSingleBitImm, ReadBREV8,
  ReadPACK, ReadPACK32, ReadZIP, ReadXPERM
];

//===----------------------------------------------------------------------===//
// The model
//===----------------------------------------------------------------------===//

multiclass CXSchedModel<CXCore core, int xlen> {
  def Model : SchedMachineModel {
    let IssueWidth = core.IssueWidth;
    let MicroOpBufferSize = core.Window;
    let LoadLatency = core.LoadLatency;
    let MispredictPenalty = !if(core.Window, 8, 1);
    let CompleteModel = false;
    let UnsupportedFeatures = [HasStdExtZcmt, HasStdExtZkr, HasVInstructions];
  }

  let SchedModel = !cast<SchedMachineModel>(NAME # "Model") in {
    // Out of order, IssueWidth limits only dispatch. This limits issue.
    def Issue : CXUnit<!if(!and(!gt(core.Window, 0), !gt(core.ALUs, 0)),
                           core.IssueWidth, 0)>;

    let BufferSize = !if(core.Window, -1, 0) in {
      def ALU : CXUnit<core.ALUs>;
      def Memory : CXUnit<core.MemoryPorts>;
      def Rotate : CXUnit<core.Rotators>;
      def Multiply : CXUnit<core.Multipliers>;
      def Divide : CXUnit<core.SingleUnits>;
      def Tables : CXUnit<core.SingleUnits>;
      def Zkn : CXUnit<core.SingleUnits>;
      def FPU : CXUnit<core.FPUs>;
      if core.HasSBoxCaches then
        foreach id = 0-3 in
          def SBox # id : CXUnit<core.SBoxCachePorts>;
    }

    defm : CXWrites<[WriteIALU, WriteIALU32, WriteShiftImm, WriteShiftImm32,
                     WriteShiftReg, WriteShiftReg32, WriteJmp, WriteJal,
                     WriteJalr, WriteCSR, WriteNop, WriteSHXADD, WriteSHXADD32,
                     WriteCLZ, WriteCLZ32, WriteCTZ, WriteCTZ32, WriteCPOP,
                     WriteCPOP32, WriteREV8, WriteORCB, WriteIMinMax,
                     WriteSingleBit, WriteSingleBitImm, WriteBEXT, WriteBEXTI,
                     WriteBREV8, WritePACK, WritePACK32, WriteZIP, WriteXPERM],
                    NAME, "ALU">;
    def : InstRW<[WriteIALU], (instrs COPY)>;
    defm : CXWrites<[WriteRotateImm, WriteRotateImm32, WriteRotateReg,
                     WriteRotateReg32], NAME, "Rotate">;

    defm : CXWrites<[WriteIMul32], NAME, "Multiply", core.Mul32Latency>;
    defm : CXWrites<[WriteIMul, WriteCLMUL], NAME, "Multiply",
                    !if(!eq(xlen, 64), core.Mul64Latency, core.Mul32Latency),
                    !if(!eq(xlen, 64), core.Mul64Slots, 1)>;
    defm : CXWrites<[WriteIDiv, WriteIDiv32, WriteIRem, WriteIRem32,
                     WriteFDiv32, WriteFDiv64, WriteFSqrt32, WriteFSqrt64],
                    NAME, "Divide", 12, 12>;

    defm : CXWrites<[WriteLDB, WriteLDH, WriteLDW, WriteLDD, WriteFLD32,
                     WriteFLD64, WriteAtomicW, WriteAtomicD, WriteAtomicLDW,
                     WriteAtomicLDD], NAME, "Memory", core.LoadLatency>;
    defm : CXWrites<[WriteSTB, WriteSTH, WriteSTW, WriteSTD, WriteFST32,
                     WriteFST64, WriteAtomicSTW, WriteAtomicSTD],
                    NAME, "Memory">;

    defm : CXWrites<[WriteFAdd32, WriteFAdd64, WriteFCmp32, WriteFCmp64,
                     WriteFSGNJ32, WriteFSGNJ64, WriteFMinMax32, WriteFMinMax64,
                     WriteFCvtI32ToF32, WriteFCvtI32ToF64, WriteFCvtI64ToF32,
                     WriteFCvtI64ToF64, WriteFCvtF32ToI32, WriteFCvtF32ToI64,
                     WriteFCvtF64ToI32, WriteFCvtF64ToI64, WriteFCvtF32ToF64,
                     WriteFCvtF64ToF32, WriteFClass32, WriteFClass64,
                     WriteFMovF32ToI32, WriteFMovI32ToF32, WriteFMovF64ToI64,
                     WriteFMovI64ToF64], NAME, "FPU", 2>;
    defm : CXWrites<[WriteFMul32, WriteFMul64, WriteFMA32, WriteFMA64],
                    NAME, "FPU", 4>;

    // Zkn has one single-cycle unit, as the on-chip tables do. Zks and Zvkned
    // share it.
    defm Cipher : CXInstructions<(instregex "^AES(32|64)", "^SHA(256|512)",
                                            "^SM3P[01]$", "^SM4(ED|KS)$"),
                                 NAME, "Zkn">;

    defm Permute : CXInstructions<(instrs CX_ROLX, CX_XROL, CX_ROLXW, CX_XROLW,
                                          CX_XBOX), NAME, "Rotate">;
    defm MulMod : CXInstructions<(instrs CX_MULMOD), NAME, "Multiply",
                                 core.Mul32Latency>;
    defm Aligned : CXLookup<core, NAME, core.SBoxLatency, (instrs CX_SBOX)>;
    defm Unaligned : CXLookup<core, NAME, core.LoadLatency,
                              (instrs CX_SBOXA_B, CX_SBOXA_H, CX_SBOXA_W,
                                      CX_SBOXA_D)>;
    defm Sync : CXInstructions<(instrs CX_SBOXSYNC, FENCE, FENCE_I, FENCE_TSO),
                               NAME, "Memory">;
    defm OnChip : CXInstructions<(instrs CX_PTLU, CX_PTLUS, CX_PTLUX, CX_PTLW,
                                         CX_PTLCHK, CX_PTLTAG, CX_PTLPIN,
                                         CX_PTLUNPIN), NAME, "Tables">;
    defm Watch : CXInstructions<(instrs CX_PTLWATCH), NAME, "Memory", 16, 16>;
    defm Fetch : CXInstructions<(instrs CX_PTLLD), NAME, "Memory",
                                core.LoadLatency>;
    defm Wipe : CXInstructions<(instrs CX_PTLCLR), NAME, "Tables", 256, 256>;

    if core.HasVectors then {
      defm VectorALU : CXInstructions<CXVectorALU, NAME, "ALU">;
      defm VectorRotate : CXInstructions<CXVectorRotate, NAME, "Rotate">;
      defm VectorCipher : CXInstructions<CXVectorCipher, NAME, "Zkn">;
      defm VectorMove : CXInstructions<
          (instregex "^VMV1R_V$", "^VMV_(X_S|S_X)$", "^PseudoVMV_(X_S|S_X)$",
                     "^VSETI?VLI$", "^PseudoVSETI?VLI"), NAME, "ALU">;
      defm VectorLoad : CXInstructions<
          !con(CXVectorOps<["VLE(8|16|32|64)_V"]>.Regexes,
               (instregex "^VL1RE(8|16|32|64)_V$")),
          NAME, "Memory", core.LoadLatency>;
      defm VectorStore : CXInstructions<
          !con(CXVectorOps<["VSE(8|16|32|64)_V"]>.Regexes,
               (instregex "^VS1R_V$")),
          NAME, "Memory">;
      defm VectorOnChip : CXInstructions<(instrs CX_VPTLU, CX_VPTLUX), NAME,
                                         "Tables">;
    }

    foreach read = CXReads in
      def : ReadAdvance<read, 0>;

    defm : UnsupportedSchedQ;
    defm : UnsupportedSchedSFB;
    defm : UnsupportedSchedV;
    defm : UnsupportedSchedXsf;
    defm : UnsupportedSchedZabha;
    defm : UnsupportedSchedZfa;
    defm : UnsupportedSchedZfhmin;
    defm : UnsupportedSchedZvk;
  }
}

//===----------------------------------------------------------------------===//
// Processors
//===----------------------------------------------------------------------===//

// The features are all that the model covers, so that the MC tools accept it
// all given only -mcpu. Clang takes the ISA from the default -march instead, so
// a core can also run a baseline.
defvar CXFeatures = [
  FeatureStdExtI, FeatureStdExtM, FeatureStdExtA, FeatureStdExtF,
  FeatureStdExtD, FeatureStdExtC, FeatureStdExtZifencei, FeatureStdExtZba,
  FeatureStdExtZbb, FeatureStdExtZbs, FeatureStdExtZkn, FeatureStdExtZks,
  FeatureVendorXCrypt, FeatureVendorXCryptWatch, FeatureUnalignedScalarMem
];

// Without prefer-w-inst, mulw becomes the slower mul. No core pairs accesses.
defvar CXTuning = [TunePreferWInst, TuneDisableMISchedLoadClustering,
                   TuneDisableMISchedStoreClustering];

multiclass CXProcessor<string name, CXCore core> {
  defm _64 : CXSchedModel<core, 64>;
  defm _32 : CXSchedModel<core, 32>;
  defvar features =
      CXFeatures # !if(core.HasVectors,
                       [FeatureStdExtZve64x, FeatureStdExtZvkb,
                        FeatureStdExtZvkned, FeatureVendorXCryptVPTLU],
                       []<SubtargetFeature>);
  def "" : RISCVProcessorModel<name, !cast<SchedMachineModel>(NAME # "_64Model"),
                               [Feature64Bit] # features, CXTuning, "rv64gc">;
  def _RV32 : RISCVProcessorModel<name # "-rv32",
                                  !cast<SchedMachineModel>(NAME # "_32Model"),
                                  [Feature32Bit] # features, CXTuning,
                                  "rv32imc">;
}

defm CX_1W : CXProcessor<"cx-1w", CX1W>;
defm CX_1W_128 : CXProcessor<"cx-1w-128", CX1W128>;
defm CX_2W : CXProcessor<"cx-2w", CX2W>;
defm CX_4W_BASE : CXProcessor<"cx-4w-base", CX4WBase>;
defm CX_4W : CXProcessor<"cx-4w", CX4W>;
defm CX_4W_PLUS : CXProcessor<"cx-4w-plus", CX4WPlus>;
defm CX_8W_PLUS : CXProcessor<"cx-8w-plus", CX8WPlus>;
defm CX_DATAFLOW : CXProcessor<"cx-dataflow", CXDataflow>;
