//===- Emit.h - The operations in plain arithmetic --------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What raising, expansion and the conversion to LLVM share. Expand.cpp has the
// definitions.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_MLIR_EMIT_H
#define XCRYPT_MLIR_EMIT_H

#include "XCrypt/MLIR/Dialect.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::xcrypt {

/// Builds arith operations in front of the one that they stand for.
class Emitter : public ImplicitLocOpBuilder {
public:
  explicit Emitter(Operation *Before, Listener *Observer = nullptr)
      : ImplicitLocOpBuilder(Before->getLoc(), Before, Observer) {}

  Value constant(Type Ty, uint64_t N);
  template <typename OpTy> Value withConstant(Value V, uint64_t N) {
    return create<OpTy>(V, constant(V.getType(), N));
  }
  /// Zero-extends or truncates an integer or an index.
  Value resize(Value V, Type Ty);
  /// To the right if \p Left is negative.
  Value shift(Value V, int Left);
  Value mask(Value V, uint64_t Mask);
  /// \p Parts is not empty.
  Value xorAll(ArrayRef<Value> Parts);

  Value rotate(Value Input, Value Amount);
  Value permute(Value Input, ArrayRef<int32_t> Map);
  Value mulMod(Value L, Value R);
  /// The element that \p T reads.
  SmallVector<Value> subscripts(const Term &T, Type IndexType);
};

} // namespace mlir::xcrypt

#endif // XCRYPT_MLIR_EMIT_H
