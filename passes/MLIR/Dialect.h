//===- Dialect.h - The xcrypt dialect ---------------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ops.td defines and documents the operations.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_DIALECT_H
#define XCRYPT_MLIR_DIALECT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "XCryptDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "XCryptAttributes.h.inc"

namespace mlir::xcrypt {

/// One lookup, alone or in a group.
struct Term {
  static constexpr unsigned MaxBits = 8;

  Value Table;
  Value Word;
  FieldAttr Field;

  MemRefType getTableType() const { return cast<MemRefType>(Table.getType()); }
};

bool isWordType(Type Ty);
bool isTableType(Type Ty);

inline unsigned getWidth(Value V) {
  return V.getType().getIntOrFloatBitWidth();
}

/// By how much a permutation's \p Map rotates a word of its own length left.
std::optional<unsigned> getRotation(ArrayRef<int32_t> Map);

/// For each distance that bits travel to the left, the result bits that do.
SmallVector<std::pair<int, uint64_t>> getMoves(ArrayRef<int32_t> Map);

} // namespace mlir::xcrypt

#define GET_OP_CLASSES
#include "XCryptOps.h.inc"

#endif // XCRYPT_MLIR_DIALECT_H
