"""Plausible faults in the passes: a check left out, or a wrong value."""

import re
from dataclasses import dataclass

from toolchain import ROOT

_COMMON = ("-O2", "-mno-scalar-strict-align")
WIDE = (*_COMMON, "-mcrypto-ext=burke", "-mtune=cx-4w")
CACHES = (*_COMMON, "-mcrypto-ext=burke", "-mtune=cx-4w-plus")
NARROW = (*_COMMON, "-mcrypto-ext=burke", "-mtune=cx-1w")
ON_CHIP = (*_COMMON, "-mcrypto-ext=full", "-mtune=cx-1w")
PAX = (*_COMMON, "-mcrypto-ext=pax", "-mtune=cx-1w")
VECTORS = (*_COMMON, "-mcrypto-ext=full,vptlu", "-mtune=cx-1w-128")
CARRYLESS = (*WIDE, "-march=rv64gc_zbkc")
SCALAR_64 = (*_COMMON, "-fcrypto-idioms", "-march=rv64gc_zkn_zks", "-mtune=cx-1w")
SCALAR_32 = (*SCALAR_64, "--target=riscv32-unknown-elf", "-march=rv32imc_zkn_zks", "-mabi=ilp32")
ONLY_AES = (*SCALAR_64, "-march=rv64gc_zkne_zknd")
VECTOR_AES = (*SCALAR_64, "-march=rv64gcv_zvkned")
CONSTANT_TIME = (*ON_CHIP, "-mcrypto-ext-constant-time")
VECTORS_ALWAYS = (*VECTORS, "-mcrypto-ext-constant-time")
PAX_VECTORS = (*VECTORS, "-mcrypto-ext=pax,vptlu")
WIDE_ON_CHIP = (*ON_CHIP, "-mtune=cx-4w")
STRICT = (*ON_CHIP, "-mscalar-strict-align")
NARROW_32 = (*NARROW, "--target=riscv32-unknown-elf")


@dataclass(frozen=True)
class Fault:
    file: str
    what: str
    # Source text, with the expression that `wrong` replaces between dollar signs.
    place: str
    wrong: str
    # Options under which the fuzzer's programs reach it, and the kind of those programs.
    flags: tuple[str, ...] = WIDE
    kind: str = "c"
    # Where functions have a comment above them, words from that of each one that reaches it.
    spelling: str = ""

    def __str__(self):
        return f"{self.file}: {self.what}"

    @property
    def path(self):
        (path,) = (ROOT / "passes").glob(f"[AT]*/**/{self.file}.cpp")
        return path

    def span(self):
        """Where the expression is in the file, however that is laid out."""
        before, right, after = (
            r"\s*".join(map(re.escape, "".join(part.split()))) for part in self.place.split("$")
        )
        found = list(re.finditer(rf"{before}\s*({right})\s*{after}", self.path.read_text()))
        assert len(found) == 1, f"{self}: its place occurs {len(found)} times"
        return found[0].span(1)


# fmt: off
FOR_THE_FUZZER = [
    Fault("CarryKeys", "the key is read at its base", "B.offset(Base, $Offset$)", "0"),
    Fault("ChipLayout", "upper halves may differ",
          "$Agree(Tables[Index].High, Wanted.High)$", "true", ON_CHIP, "hazards"),
    Fault("ChipLayout", "a derived image turns the other way",
          "FromHigh, $Left$, Mask}", "-Left % 32", PAX),
    Fault("ChipPlan", "a word turns the other way",
          "(T->Byte + $Left$) % 4", "4 - Left", ON_CHIP, "hazards"),
    Fault("ChipRegions", "a store does not end a region",
          "$isa<StoreInst>(I)$ && !Writable.empty()", "false", CONSTANT_TIME),
    Fault("ChipState", "the tag ignores the entries", "write(OS, $Rows.back()$", "0", ON_CHIP),
    Fault("CopyTables", "every lookup reads the first table",
          "C.Offsets.lookup($L.From.Offset$)", "First.From.Offset"),
    Fault("Emit", "a fill stops one step early",
          "ConstantInt::get(B.XLenTy, $End$)", "std::max(End - Step, Step)", ON_CHIP),
    Fault("EmitChipPlan", "lanes are folded a bit short", "B.CreateLShr(Lanes, $32$)", "31", PAX),
    Fault("GatherRecipes", "holes in an xbox are not masked", "$Holes && !Zeros$", "false", NARROW),
    Fault("GatherRecipes", "a rotate is not masked",
          "return $Clear$ ? B.CreateAnd(V, ~Clear", "0", NARROW),
    Fault("LoopChecks", "only the output's start is checked",
          "InOrder($Other.End$, Own.Begin)", "Other.Begin", ON_CHIP),
    Fault("LoopChecks", "a table goes on chip unchecked",
          "branchUnless($IsDisjoint$", "IRBuilder<>(Enter).getTrue()", ON_CHIP),
    Fault("LoopsOnChip", "the table is not written back",
          "if ($!C.Found.Stores.empty()$) State.emitWriteBack", "false", ON_CHIP),
    Fault("MergeBytes", "a word is a byte out of turn", "B.rotateLeft(Word, $Left$)", "Left ^ 8"),
    Fault("MergeScatters", "bytes are stored in the other order",
          "$IsSwapped$ ? B.CreateUnaryIntrinsic", "!IsSwapped", NARROW),
    Fault("PairKeyLoads", "the lower key is used twice", "{Both, Other}, {$32$}", "0"),
    Fault("RebuildXorTrees", "rotations add up",
          "($A.Rotation - B.Rotation$) % Width", "A.Rotation + B.Rotation"),
    Fault("RecoverRotates", "halves may overlap",
          "$I.getOpcode() != Instruction::Or$ && !(L.IsExact", "false"),
    Fault("RecoverRotates", "the upper word may be used",
          "$!DB.getDemandedBits(&I).isIntN(32)$", "false", WIDE, "hazards"),
    Fault("Residency", "a long loop takes the program's tables",
          "IsDue, $B.CreateIsNotNeg(Misses)$", "IsDue", ON_CHIP),
    Fault("AlwaysResident", "the program's tables are not saved",
          "$B.CreateIsNeg(Misses)$", "B.getFalse()", CONSTANT_TIME),
    Fault("ResidentTables", "a miss goes on with the tables that are there",
          "emitCheckOrFill(State, Enter, $Other$, M)", "R.Body.getEntry()", ON_CHIP),
    Fault("SBoxCaches", "a written table is cached",
          "$isModSet(AA.getModRefInfo(&I, Where))$", "false", CACHES),
    Fault("SBoxPlan", "part of an entry is its first", "L.EntryByte = $Byte$", "0"),
    Fault("ScaleIndices", "the mask is not scaled",
          "$Mask << Scale$", "Mask", WIDE, "hazards"),
    Fault("SelectCarrylessMultiply", "only a sum's last product counts",
          "$B.CreateXor(emitProduct(B, P), Result)$", "emitProduct(B, P)", CARRYLESS, "carryless"),
    Fault("EmitProducts", "a factor is not masked",
          "B.CreateFreeze(F.V), $F.Mask$", "F.Mask | ~F.Mask", CARRYLESS, "carryless"),
    Fault("Bilinear", "a carry may cross a hole", "$Carry == 0$", "true", CARRYLESS, "carryless"),
    Fault("SelectLinearMaps", "the upper half may be demanded",
          "$!getDemanded(T.Root).isIntN(As.Bits)$", "false", SCALAR_64, "linear-maps"),
    Fault("SelectLinearMaps", "both halves take one instruction",
          "Join(LowResult, Call($R.High$", "R.Low", SCALAR_32, "linear-maps"),
    Fault("Remainders", "a constant is lost", "R.Constant = $Bits$", "0", SCALAR_64, "remainders"),
    Fault("SelectRemainders", "data is not reversed",
          "else if ($Reverses$)", "false", SCALAR_64, "remainders"),
    Fault("SelectSmallTables", "entries may differ in more than a nibble",
          "$Varying >> countr_zero(Varying) >= NumEntries$", "false", SCALAR_64, "crossbars"),
    Fault("SelectSmallTables", "both halves of a table take the same indices",
          "$0x88888888$", "0", SCALAR_32, "crossbars"),
    Fault("GatherRecipes", "holes in a crossbar's result are not masked",
          "$C.Mine != (CanClear ? C.Lanes & Needed : Needed)$", "false", SCALAR_64, "crossbars"),
    Fault("SelectLookups", "a short index is not masked",
          "$Index.fillsByte()$ && !L.Scale", "true"),
    Fault("SelectLookups", "an offset keeps a table aligned",
          "$From.Offset % SBoxAlignment == 0$", "true"),
    Fault("SelectMulMod", "the guard misses bit 16", "B.CreateLShr(Key, $16$)", "17"),
    Fault("SelectMulMod", "upper bits may be used",
          "$Found.Status == MulMod::UpperBitsUsed$", "false"),
    Fault("SelectPermutations", "all outputs get the first one's bits",
          "findRecipes($Out.Bits$", "Outputs[0].Bits", NARROW),
    Fault("Sums", "an image turns the other way", "$X.rotl(*C)$", "X.rotr(*C)", ON_CHIP),
    Fault("TableLayout", "half a table is repeated", "I % ($1 << Bits$)", "1 << (Bits - 1)"),
    Fault("Versioning", "only one exit is seen",
          "if ($Blocks.contains(To)$) continue", "Blocks.contains(To) || !Exits.empty()",
          CONSTANT_TIME),
    Fault("Extent", "a bare pointer is filled from",
          "$isAccessedBeyond(T.Base, End)$", "true", CONSTANT_TIME),
    Fault("Accesses", "a load sinks past a store",
          ": $isModSet(Effect)$", "false", WIDE, "hazards"),
    Fault("Accesses", "a store sinks past a load",
          "$isModOrRefSet(Effect)$", "isModSet(Effect)", WIDE, "hazards"),
    Fault("Accesses", "a load moves past anything",
          "$!I->mayHaveSideEffects()$", "true", WIDE, "edges"),
    Fault("Lookups", "a narrow word's register is clean",
          "Above = $std::min(Above, Width - Shift - Bits)$", "Above"),
    Fault("Regions", "a call is no barrier",
          "isIntOrIntVectorTy()) return $true$", "!isa<CallInst>(I)", ON_CHIP, "hazards"),
]

# Each of these needs a kind of program that is about it.
FOR_THE_FUZZER += [
    Fault("Sums", "any constant table has an image",
          "if ($T.HasConstantImage$) { foldIntoImage",
          "isa<GlobalVariable>(T.From.From.Base) && T.From.From.isConstant()",
          CONSTANT_TIME, "mixed-globals"),
    Fault("Forwarding", "assembly is copied",
          "$!StringRef(Asm->getAsmString()).trim().empty()$", "false", ON_CHIP, "assembly"),
    Fault("Extent", "no call shrinks an object",
          "$!mayShrinkObjects(I)$", "true", ON_CHIP, "mappings"),
    Fault("TableUse", "tagged tables are replaced before a read",
          "$IsNext(Event::Access, BeforeAccess)$", "false", ON_CHIP, "own-tables"),
    Fault("DeclareEffects", "a cipher is pure",
          "$Has(usesTables)$", "false", ON_CHIP, "own-tables"),
    Fault("DeclareEffects", "a sync orders no private table",
          "$Has(usesCaches)$", "false", CACHES, "syncs"),
    Fault("DeclareEffects", "a sync in a callee orders no private table",
          "if ($!isa_and_nonnull<FenceInst>(Call->getPrevNode())$)",
          "isSync(*Call)", CACHES, "syncs"),
    Fault("SBoxCaches", "a call returns on the same hart",
          "$isa<CallBase>(I) && !isa<IntrinsicInst>(I)$", "false", CACHES, "fibers"),
    Fault("TableUse", "an interrupt function is like any other",
          '$F.hasFnAttribute("interrupt")$', "false", ON_CHIP, "interrupts"),
    Fault("PreserveTables", "an interrupt's callee may fill",
          "Holds = $mayChangeTables(F)$", "false", ON_CHIP, "interrupts"),
    Fault("PreserveTables", "an interrupt does not save the vectors",
          "Saves = $HasVectors$", "false", VECTORS_ALWAYS, "interrupts"),
    Fault("TableHold", "a fill looks like the program's",
          "getTagOperands(B, $ScratchTag$)", "LostTag", ON_CHIP, "signals"),
    *(
        Fault("StackStorage", f"room for {what} is part of the frame",
              '$B.CreateAlloca(B.XLenTy, B.CreateFreeze(Words), "tables")$',
              "Emitter(&Before->getFunction()->front().front(), M).CreateAlloca(B.XLenTy, Words)",
              flags, "stack")
        for what, flags in (("a copy", WIDE), ("saved tables", CONSTANT_TIME))
    ),
    Fault("StackStorage", "the room is held until the return",
          "if ($M.MayUseFramePointer$) B.CreateStackRestore", "false", WIDE, "stack"),
    Fault("TableLayout", "an aligned table stays mergeable",
          "$GlobalValue::UnnamedAddr::None$", "GV.getUnnamedAddr()", WIDE, "growth"),
    Fault("KeepOptions", "flatten inlines a function that opts out",
          "$Callee.IsOptedOut && !Caller.IsOptedOut$", "false", WIDE, "opt-out"),
    Fault("DeclarePublic", "a constant that is marked becomes zero",
          "Marker.replaceAllUsesWith($Marked$)", "Constant::getNullValue(Marked->getType())",
          CONSTANT_TIME, "constant-time"),
    Fault("ExpandArithmetic", "a product's limbs lose their carry",
          "Product[I + Limbs] = $Carry$", "Zero", CONSTANT_TIME, "constant-time"),
    Fault("FlattenLookups", "every part of a long table is its first",
          "E.First + ($Start + I$) * E.Stride", "I", CONSTANT_TIME, "constant-time"),
    Fault("RemoveBranches", "any instruction may run on the other path",
          "return $isSafeToSpeculativelyExecute(&I)$", "true", CONSTANT_TIME, "constant-time"),
    Fault("IfConversion", "the other arm is selected",
          "B.CreateSelect($Branch.getCondition()$", "B.CreateNot(Branch.getCondition())",
          CONSTANT_TIME, "constant-time"),
    Fault("ScanLookups", "a narrow entry is the first of its register",
          "B.CreateAnd(Offset, $Word - 1$)", "0", CONSTANT_TIME, "constant-time"),

    Fault("Branches", "a speculated lookup misses its last entry",
          "Offset->getType(), $Size - 1$", "Size - 2", SCALAR_64, "rounds", "logarithms"),
    Fault("Branches", "the two versions are swapped", "F.getContext(), $R.Blocks.contains(BB)$)",
          "!R.Blocks.contains(BB)", SCALAR_64, "rounds", "direction flag"),
    Fault("DeferStores", "a key may overlap the state's last byte",
          "$std::prev(End)->second + 1$", "std::prev(End)->second",
          SCALAR_64, "rounds", "in place"),
    Fault("DeferStores", "a key may overlap the state's first byte",
          "unsigned(N), $First->second$,", "First->second + 1", SCALAR_32, "rounds", "in place"),
    Fault("InlineSteps", "a weak function is inlined", "$Decision && !Decision->isSuccess()$",
          "false", SCALAR_64, "rounds", "weak doubling"),
    Fault("Inputs", "a wide load starts where its first part does",
          "R.addLoad(*At, $Start - AtOffset$", "0", SCALAR_64, "rounds"),
    Fault("LowerScalar", "both halves of the state are the same",
          "{State[N], $State[1 - N]$}", "State[N]", SCALAR_64, "rounds"),
    Fault("LowerVector", "the vector length is zero",
          "ConstantInt::get(XLenTy, $4$)", "0", VECTOR_AES, "rounds"),
    Fault("Match", "any coefficient fits",
          "$S.gives(To, From, It->second)$", "bool(S.getTable(To, From))", SCALAR_64, "rounds"),
    Fault("Normalize", "the code after an unrolled loop sees its first trip",
          "$formLCSSARecursively(*L, DT, &LI, &SE)$", "false", (*SCALAR_64, "-Os"), "rounds",
          "bit loop"),
    Fault("Outputs", "a wide store starts where its last part does",
          "R.addStore(*At, $Start - Last->first$", "0", SCALAR_64, "rounds"),
    Fault("OverlapTests", "a key may end in the state's first byte",
          "Plus(Base, $Written.Begin + 1$)", "Written.Begin + 2", SCALAR_64, "rounds", "in place"),
    Fault("Planner", "every register of a phi gets the first one's value",
          "[N]), $V$, From)", "need(Bytes).front()", SCALAR_64, "rounds"),
    Fault("Recipe", "an offset has the wrong sign",
          "getType(M.XLen / 8), $Offset$)", "-Offset", SCALAR_32, "rounds"),
    Fault("ScratchCopy", "every pointer argument is the first", "New.replaceAllUsesWith($&Old$)",
          "Old.getType()->isPointerTy() ? Original.getArg(0) : &Old", SCALAR_64, "rounds"),
    Fault("SelectRounds", "a table that is still read is deleted",
          "GO.hasLocalLinkage() && $GO.use_empty()$", "GO.use_empty() || isa<GlobalVariable>(GO)",
          SCALAR_64, "rounds"),
    Fault("Shuffle", "neighbouring bytes are not masked",
          "$Lands & Needed & ~Own$", "0", ONLY_AES, "rounds"),
    Fault("SplitIntegers", "both halves are loaded from the first",
          "I.getOperand(0), $N$)", "0", SCALAR_64, "rounds", "Wide"),
    Fault("SplitVectors", "lanes are a bit apart",
          "$Lane * To->getScalarSizeInBits()$", "Lane", SCALAR_64, "rounds", "Vector"),
    Fault("Steps", "every row's constant is the first's",
          "spread(Outputs[0], Kind) >> $8 * Below$", "0", SCALAR_64, "rounds"),
    Fault("Stretch", "a block forgets what earlier ones wrote",
          "Before[BB] = $*Written$", "Bytes()", SCALAR_64, "rounds"),
    Fault("SwapBuffers", "the other buffer keeps its contents",
          "N != $3$; ++N", "2", SCALAR_64, "rounds", "older state"),
    Fault("SwapBuffers", "an older name may be used after a swap",
          "if ($Swaps.contains({From, BB})$)", "false", SCALAR_64, "rounds", "first buffer"),

    Fault("ChipEntry", "a call keeps the tables",
          "return $isPlain(I, M)$", "true", ON_CHIP, "chip-rounds", "call"),
    Fault("ChipEntry", "an entry's upper half is its lower",
          "High.begin(), $Hi_32$", "Lo_32", ON_CHIP, "chip-rounds"),
    Fault("LowerChip", "every byte reads the table of its own number",
          "HasXor && $Each.Table == Byte$", "true", ON_CHIP, "chip-rounds"),
    Fault("LowerChip", "a substitution steps backwards",
          "Reads[0].Table, Offset, $Stride$}", "-Stride % Width", PAX, "chip-rounds"),
    Fault("LowerChip", "the lanes of a pair step backwards", "($High.From - Low.From$) % Width",
          "Low.From - High.From", PAX, "blocks", "word network"),
    Fault("ChipLowering", "a table that is in use is filled again",
          "Held ? $*Held == Image.value()$", "true", PAX, "blocks", "word network"),
    Fault("LowerChipVector", "lanes step backwards",
          "To / 4, $*Stride$}", "-*Stride % 4", VECTORS, "vector"),
    Fault("LowerChipVector", "an entry feeds the next lane",
          "Byte % 4] = $Byte$", "(Byte + 4) % 16", PAX_VECTORS, "vector"),
    Fault("Shuffle", "a byte swap is lost",
          "V = $R.call(Intrinsic::bswap, Ty, V)$", "V", ON_CHIP, "blocks", "word network"),
    Fault("Outputs", "a store sinks past any access",
          "$canSink(Stores, At, AA, MaxStoreDistance) != Sinking::Legal$", "false",
          ON_CHIP, "blocks", "word network.*interleaved"),
    Fault("Inputs", "the copy of a half turns the other way",
          "Copied[$*Left$]", "-*Left % 32", ON_CHIP, "blocks", "six bits"),
    Fault("MoveBits", "a shift is not masked",
          "R.resize(Moved, Ty), $Mask$)", "Mask | Mask >> 1", ON_CHIP, "blocks", "six bits"),
    Fault("Outputs", "a half is read from where its bits would be",
          "countr_zero(To) + $Best->first$", "0", ON_CHIP, "blocks", "six bits, permuted"),
    Fault("Outline", "the function is taken for its part",
          "Outlined.push_back($Part$)", "&F", ON_CHIP, "blocks", "call$"),
    Fault("GroupXors", "an operand is dropped",
          "Value *Leaf : $drop_begin(Order)$", "drop_begin(Order, 2)", ON_CHIP, "word-maps"),
    Fault("Polish", "a read's own operand is replaced",
          "m_Value(), $m_Zero()$)", "m_Value()", ON_CHIP, "word-maps"),
    Fault("LowerWordMaps", "a map's constant is lost",
          "S.AtZero[To] = $Map.Tables[0][0] >> 8 * To$", "0", ON_CHIP, "word-maps"),
    Fault("WordMaps", "an S-box maps zero to zero",
          "Constant ^= $Own[AtZero]$", "0", ON_CHIP, "word-maps"),

    Fault("HoistKeys", "two keys share a slot",
          "B.XLenTy, Storage, $N$)", "N / 2", ON_CHIP, "blocks"),
    Fault("KeyMover", "keys are hoisted unchecked",
          "require($emitIsDisjoint(Ranges.getRange(Base, Begin, End), Stored, B, SE)$)",
          "B.getTrue()", ON_CHIP, "blocks"),
    Fault("KeyMover", "the output may overlap the last key",
          "End, Offset + $F.getDataLayout().getTypeStoreSize(Load->getType())$",
          "TypeSize::getFixed(0)", ON_CHIP, "blocks"),
    Fault("LoopKeys", "a key that only some trips read is hoisted",
          "$Ranges.runsEveryIteration(BB)$", "true", ON_CHIP, "blocks"),
    Fault("UnrollRounds", "the usual number of rounds serves for more",
          "? $CmpInst::ICMP_EQ$", "CmpInst::ICMP_UGE", ON_CHIP, "blocks"),
    Fault("UnrollRounds", "no rounds count as many",
          "if ($Guard$) Mover.require", "nullptr", ON_CHIP, "blocks"),
    Fault("AlignBuffers", "the test misses a bit",
          "B.CreateAnd(All, $Size - 1$)", "Size / 2 - 1", STRICT, "blocks"),
    Fault("AlignBuffers", "a pointer stays aligned whatever its step",
          "commonAlignment($std::min(Each.Size, At.Period)$", "Each.Size", STRICT, "blocks"),
    Fault("Residues", "a phi's step is ignored",
          "$Each.Offset - Reference.Offset$", "0", STRICT, "blocks"),
    Fault("CarryKeys", "an earlier key stays in the sum",
          "Both = $B.CreateXor(Held, Early)$", "Early", WIDE_ON_CHIP, "blocks"),
    Fault("SplitLongPaths", "a side effect is repeated",
          "$countRepeated(*BB.getTerminator()).value_or(MaxRepeated)$", "0", ON_CHIP, "streams"),

    Fault("StreamWords", "the output may lie a byte less than a word above the input",
          "ConstantInt::get(B.XLenTy, $Size - 1$)", "Size - 2", ON_CHIP, "streams"),
    Fault("StreamWords", "only the distance has to be aligned",
          "Gap = $B.CreateOr(Gap, expandFrozen(GetStart(Word), B, SE))$", "Gap", STRICT, "streams"),
    Fault("StreamWords", "a word stays aligned whatever its step",
          ">= $Log2_32(Size)$", "0", STRICT, "streams"),
    Fault("StreamWords", "the pointer stops a trip early",
          "expandCodeFor($GetFinal(*Next)$", "GetFinal(*Pointer)", ON_CHIP, "streams"),
    Fault("ByteTrips", "buffers may be walked in opposite directions",
          "$std::exchange(Trip.Direction, Step) != -Step$", "(Trip.Direction = Step)",
          ON_CHIP, "byte-loops"),
    Fault("WordTrips", "buffers may be a byte less than a word apart",
          ": B.getXLen($Width - 1$))", "Width - 2", ON_CHIP, "byte-loops"),
    Fault("WordTrips", "a buffer may overlap a variable",
          "if ($(!Writes && !IsStored)$ ||", "true", ON_CHIP, "byte-loops"),
    Fault("WordTrips", "the last trip may always wrap",
          "Index >= Cut || $!NeededInLastTrip.contains(&I)$", "true", ON_CHIP, "byte-loops"),
    Fault("WidenByteLoops", "the loop goes on with its old values",
          "SSA.AddAvailableValue(BB, $Own$)", "Constant::getNullValue(Own->getType())",
          ON_CHIP, "byte-loops"),
    Fault("WordEmitter", "only the last buffer has to be aligned",
          "All = CreateOr($All$,", "getXLen(0)", STRICT, "byte-loops"),
    Fault("WordGuard", "one distance too few is tested",
          "B.getXLen($Range.second - Range.first + 1$)", "Range.second - Range.first",
          ON_CHIP, "byte-loops"),
    Fault("ByteLanes", "a byte may have other uses",
          "return $all_of(I->users(), IsMember)$;", "true", ON_CHIP, "byte-loops"),
    Fault("WidenByteRuns", "a register's bytes keep their order",
          "Put($IsReversed$ ?", "false", ON_CHIP, "byte-loops"),
    Fault("WidenCounters", "no carry leaves a word",
          "Addend = $B.CreateICmpULT(New, Addend)$", "B.getFalse()", ON_CHIP, "byte-loops"),
    Fault("CountingIndices", "an index is a step ahead",
          "$(Distance - 1) % Size$", "Distance % Size", ON_CHIP, "streams"),
    Fault("SplitColumns", "every column is the first", "$L.From.Offset + I * L.From.Stride$",
          "I * L.From.Stride", NARROW, "word-maps"),
    Fault("OrderLookups", "an instruction may precede its operands",
          "Operand && $Operand->getParent() == Root.getParent()$", "Next == 1 && "
          "Operand->getParent() == Root.getParent()", NARROW, "word-maps"),
    Fault("SplitXors", "the high word takes the low one",
          "B.CreateXor(L[1], $R[1]$)", "R[0]", NARROW_32, "word-maps"),
    Fault("MergeBytes", "pieces that overlap are joined by or",
          "$~(Flows->getKnown(L).Zero | Flows->getKnown(R).Zero)$", "0", NARROW, "word-maps"),

    Fault("Watch", "the last byte of a table is not watched",
          "R.From.Offset), $R.End - R.From.Offset$", "R.End - R.From.Offset - 1",
          ON_CHIP, "watched", "network"),
    Fault("Watch", "the tag does not name the context",
          "$B.CreatePtrToInt(Address, B.XLenTy)$", "ConstantInt::get(B.XLenTy, 0)",
          ON_CHIP, "watched", "network"),
    Fault("Residency", "a fill that fails goes on",
          "emitWatchedFill(OnMiss, Tag, $Other$)", "Before->getParent()",
          ON_CHIP, "watched", "short network"),
    Fault("ChipEntry", "the tables stay pinned",
          "if ($State.isWatched()$)", "false", ON_CHIP, "watched", "short network"),
    Fault("StandIns", "a lookup may follow a change to its table",
          "return $Spans.mayBeChangedBy(I, AA)$", "false", ON_CHIP, "watched", "network.*writes"),
    Fault("StandIns", "a constant in an image is lost",
          "Flip = $Table[0] >> 32 * Half$", "0", ON_CHIP, "watched", "odd network.*0x63006300"),
    Fault("Watchable", "a store beside a table's start cannot reach it",
          "$Offset < S.End$", "Offset < S.Begin", ON_CHIP, "watched", "writes"),
    Fault("Watchable", "a store through another pointer changes no table",
          "$isModSet(AA.getModRefInfo(&I, Where))$", "false", ON_CHIP, "watched", "short network"),
    Fault("Watchable", "a secret may choose a table", "Values.insert($Pointer$)",
          "Constant::getNullValue(Pointer->getType())", ON_CHIP, "branches"),
    Fault("Tabulate", "what holds for a stand-in holds for its table",
          "if ($HasStandIn$)", "false", ON_CHIP, "watched",
          "odd network.*(?:~0u|0xffffff00)"),
    Fault("SharedLayouts", "a region ignores the tables of the others",
          "makePlan(Images, M, $G.Layout$)", "ChipLayout()", ON_CHIP, "watched", "small tables"),
    Fault("MergeIndices", "a load moves past a store",
          "$I.mayWriteToMemory()$", "false", ON_CHIP, "watched", "adjacent bytes"),
    Fault("SelectLookups", "the mask of a scaled index stays where it was",
          "$Word.Mask << Scale$", "Word.Mask", ON_CHIP, "watched", "scaled rows"),
    Fault("SBoxPlan", "a scaled index may have nine bits",
          "L.Index.Bits <= $Size << 8$", "Size << 9", ON_CHIP, "watched", "scaled rows"),

    Fault("ReplaceLinearLoops", "a constant is lost",
          "Matrix{{}, $Sum.getConstant()$}", "0", NARROW, "linear-loops"),
    Fault("ReplaceLinearLoops", "every matrix is a wiring",
          "$!(Fed & W.Feeds)$", "true", NARROW, "linear-loops"),
    Fault("ReplaceLinearLoops", "what is not linear counts as an input",
          "$Sums.getSource(W.Source).V$",
          "isa<Argument>(Sums.getSource(W.Source).V) ? Sums.getSource(W.Source).V : Copy.getArg(0)",
          NARROW, "linear-loops"),
]

IN_THE_BIT_FLOW = [
    Fault("BitFlow", "or is xor", "$Used & MayOverlap & ~Ones$", "0"),
    Fault("BitFlow", "the nearest carry is missed", "$Log2_64(Used)$", "Log2_64(Used >> 1 | 1)"),
    Fault("BitFlow", "copies in a product may overlap", "$Covered & Copy$", "0"),
    Fault("BitFlow", "ashr is lshr", "$I.getOpcode() == Instruction::AShr$", "false"),
    Fault("BitFlow", "sext is zext", "$isa<SExtInst>(I)$", "false"),
    Fault("BitFlow", "fshr is fshl", "N = $W - N$", "N"),
    Fault("BitFlow", "bswap reverses bits", "+ ($B & 7$)", "~B & 7"),
    Fault("BitFlow", "a sum's known bits ignore carries",
          "$KnownBits::haveNoCommonBitsSet(L, R)$", "true"),
]

IN_THE_SUMS = [
    Fault("XorSums", "or is xor", "$cast<PossiblyDisjointInst>(I).isDisjoint()$", "true"),
    Fault("XorSums", "a back edge is not checked",
          "$get(In).getPossibleBits() & ~get(Phi).getVariableBits()$", "0"),
    Fault("Tabulate", "an affine table's last entry is not compared",
          "I = 1; I != $1u << Width$; ++I) { uint64_t Key", "std::max(1u, (1u << Width) - 1)"),
    Fault("Tabulate", "an inclusive bound ignores its low zeros",
          "$countr_one(Bound)$", "countr_zero(Bound)"),
]

IN_THE_ROUNDS = [
    Fault("Round", "a table's first entry is lost", "Partial.Constant ^= $Entries[0]$", "0"),
]

IN_THE_PROVER = [
    Fault("LinearForm", "a cell lacks the least product", "{{0, $1$}, {0, 65535}", "2"),
    Fault("LinearForm", "a cell lacks a corner", "{{$3$, 1}", "4"),
    Fault("LinearForm", "an input stops short", "Widen(Form::A, Least, $65535$)", "65534"),
    Fault("LinearForm", "any quotient is linear",
          "$Quotient[Form::One] != floorDiv(Max, Divisor)$", "false"),
    Fault("MulModProver", "a range never holds zero",
          "$Min <= 0 && Max >= 0$", "Min == 0 && Max == 0"),
    Fault("MulModProver", "sext is zext", "$isa<SExtInst>(I)$", "false"),
    Fault("MulModProver", "or is xor", "$I.getOpcode() == Instruction::Or$", "false"),
    Fault("MulModProver", "the low half is the whole", "$getExact(&Result) == C.Expected$", "true"),
]
# fmt: on

FAULTS = FOR_THE_FUZZER + IN_THE_BIT_FLOW + IN_THE_SUMS + IN_THE_ROUNDS + IN_THE_PROVER
