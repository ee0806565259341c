//===- Stores.h - Keeps stores from S-box lookups ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// QEMU reports a store only afterwards, when the old bytes are gone. So this
// puts a callback before it, which has the S-box caches copy the pages within
// reach of its base register.
//
// A copy that is taken early, needlessly or not at all still holds values that
// a lookup may return, so the decoding here can be rough.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_EXEC_STORES_H
#define XCRYPT_EXEC_STORES_H

#include <qemu-plugin.h>

namespace xcrypt::stores {

void instrument(qemu_plugin_tb *Block);

} // namespace xcrypt::stores

#endif // XCRYPT_EXEC_STORES_H
