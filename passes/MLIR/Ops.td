//===- Ops.td - The xcrypt dialect -------------------------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// docs/mlir-operations.md is generated from this file.
//
//===----------------------------------------------------------------------===//

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def XCrypt_Dialect : Dialect {
  let name = "xcrypt";
  let cppNamespace = "::mlir::xcrypt";
  let summary = "The building blocks of ciphers.";
  let description = [{
    The operations say what is computed, not by which instruction, and are the
    same for every target. Bits and bytes are numbered from the least
    significant. A poison operand gives a poison result, or undefined behaviour
    if it indexes a table. [mlir.md](mlir.md) describes the passes.
  }];
  let dependentDialects = ["arith::ArithDialect", "memref::MemRefDialect"];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    /// On an llvm.load: the offset and size, in bytes, of the table that it
    /// reads. It is named after the metadata that it becomes.
    static constexpr StringLiteral BoundsAttrName = "xcrypt.bounds";
  }];
}

def Word : SignlessIntOfWidths<[8, 16, 32, 64]>;

def Bits : ConfinedType<AnySignlessInteger, [
    CPred<"$_self.getIntOrFloatBitWidth() >= 1">,
    CPred<"$_self.getIntOrFloatBitWidth() <= 64">],
  "signless integer of 1 to 64 bits", "::mlir::IntegerType">;

def Table : ConfinedType<MemRefOf<[Word]>, [CPred<"isTableType($_self)">],
  "statically shaped, strided memref of i8, i16, i32 or i64",
  "::mlir::MemRefType">;

def FieldAttr : AttrDef<XCrypt_Dialect, "Field"> {
  let mnemonic = "field";
  let summary = "Where a table starts, and which bits of a word index it";
  let description = [{
    The index is the low `bits` bits, 1 to 8, of byte `byte` of the word. The
    table's entries follow one another along the last dimension of a memref,
    from the element at `start`.
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$start, "unsigned":$byte,
                        "unsigned":$bits);
  let assemblyFormat = "`<` `[` $start `]` `byte` $byte `bits` $bits `>`";
}

class XCrypt_Op<string mnemonic, list<Trait> traits = []>
    : Op<XCrypt_Dialect, mnemonic, traits> {
  let hasFolder = 1;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

def RotateOp : XCrypt_Op<"rotate", [Pure, SameOperandsAndResultType]> {
  let summary = "Left rotation";
  let description = [{
    Rotates `input` left by `amount` modulo its width, so a negative amount
    rotates right. The amounts of nested rotates add.

    ```mlir
    %r = xcrypt.rotate %x, %y : i32
    ```
  }];
  let arguments = (ins Word:$input, Word:$amount);
  let results = (outs Word:$result);
  let assemblyFormat = "$input `,` $amount attr-dict `:` type($result)";
  let builders = [OpBuilder<(ins "Value":$Input, "unsigned":$Left)>];
  let extraClassDeclaration = [{
    /// The amount, reduced modulo the width, if it is constant.
    std::optional<unsigned> getConstantAmount();
  }];
  let hasCanonicalizeMethod = 1;
}

class FusedRotateOp<string mnemonic, list<Trait> traits = []>
    : XCrypt_Op<mnemonic, [Pure, SameOperandsAndResultType] # traits> {
  let arguments = (ins Word:$lhs, Word:$rhs, I32Attr:$amount);
  let results = (outs Word:$result);
  let assemblyFormat =
      "$lhs `,` $rhs `,` $amount attr-dict `:` type($result)";
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def RotateXorOp : FusedRotateOp<"rotate_xor"> {
  let summary = "Left rotation, then xor";
  let description = [{
    Computes `rotl(lhs, amount) ^ rhs`. The amount is less than the width.

    ```mlir
    %r = xcrypt.rotate_xor %x, %y, 7 : i32
    ```
  }];
}

def XorRotateOp : FusedRotateOp<"xor_rotate", [Commutative]> {
  let summary = "Xor, then left rotation";
  let description = [{
    Computes `rotl(lhs ^ rhs, amount)`. The amount is less than the width.

    ```mlir
    %r = xcrypt.xor_rotate %x, %y, 16 : i32
    ```
  }];
}

def PermuteOp : XCrypt_Op<"permute", [Pure]> {
  let summary = "Bit permutation";
  let description = [{
    Bit `i` of the result is bit `map[i]` of `input`, or zero where the map has
    -1. Bits may be repeated or left out, and the widths may differ.
    Permutations compose with each other and with constant rotates.

    ```mlir
    %r = xcrypt.permute %x [31, 0, 0, -1, 8, 9] : i32 -> i6
    ```
  }];
  let arguments = (ins Bits:$input, DenseI32ArrayAttr:$map);
  let results = (outs Bits:$result);
  let assemblyFormat =
      "$input $map attr-dict `:` type($input) `->` type($result)";
  let extraClassDeclaration = [{
    /// In a map, a bit that is zero.
    static constexpr int32_t Zero = -1;
  }];
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def MulModOp
    : XCrypt_Op<"mulmod", [Pure, Commutative, SameOperandsAndResultType]> {
  let summary = "Multiplication modulo 65537";
  let description = [{
    In the operands and in the result, 0 stands for 65536.

    ```mlir
    %r = xcrypt.mulmod %a, %b
    ```
  }];
  let arguments = (ins I16:$lhs, I16:$rhs);
  let results = (outs I16:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict";
}

//===----------------------------------------------------------------------===//
// Lookups
//===----------------------------------------------------------------------===//

def LookupOp : XCrypt_Op<"lookup"> {
  let summary = "Table lookup by a byte of a word";
  let description = [{
    Reads the entry that a byte of `word` selects, or the low bits of that byte.
    The table starts at the given element and runs along the last dimension. All
    its entries must lie within the memref, and generated code may read them
    all. A global is named through `memref.get_global`.

    A lookup by a constant becomes a `memref.load`, or the entry itself if the
    table is a constant global.

    ```mlir
    // table[2][x >> 8 & 255]
    %r = xcrypt.lookup %table[2, 0] by %x byte 1 : memref<4x256xi32>, i32
    // table[0][64 + (x >> 24 & 63)]
    %s = xcrypt.lookup %table[0, 64] by %x byte 3 bits 6 : memref<4x256xi32>, i32
    ```
  }];
  let arguments = (ins Arg<Table, "", [MemRead]>:$table, Bits:$word,
                       FieldAttr:$field);
  let results = (outs Word:$result);
  let builders = [OpBuilder<(ins "const Term &":$T)>];
  let extraClassDeclaration = [{
    Term getTerm() { return {getTable(), getWord(), getField()}; }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def LookupXorOp : XCrypt_Op<"lookup_xor", [SameVariadicOperandSize]> {
  let summary = "The xor of several table lookups";
  let description = [{
    Each term is written, and read, as in `xcrypt.lookup`. The tables' entries
    have the type of the result. Terms with a constant index leave the group.

    ```mlir
    %r = xcrypt.lookup_xor (%table[0, 0] by %x byte 0 : memref<4x256xi32>, i32),
                           (%table[1, 0] by %y byte 1 : memref<4x256xi32>, i32)
    ```
  }];
  let arguments = (ins Arg<Variadic<Table>, "", [MemRead]>:$tables,
                       Variadic<Bits>:$words,
                       TypedArrayAttrBase<FieldAttr, "array of fields">:$fields);
  let results = (outs Word:$result);
  let builders = [OpBuilder<(ins "ArrayRef<Term>":$Terms)>];
  let extraClassDeclaration = [{
    SmallVector<Term> getTerms();
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasFolder = 0;
  let hasCanonicalizeMethod = 1;
}
