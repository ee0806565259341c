//===- Roles.h - What an instruction is for ---------------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Gives each instruction its class in the operation mix. The papers count an
// instruction by what it is for: the shift and the add that make a lookup's
// address are part of the lookup.
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_TRACE_PROFILER_ROLES_H
#define XCRYPT_TRACE_PROFILER_ROLES_H

#include "Site.h"

namespace xcrypt {

/// \p Sites must hold every site that one of them uses or is used by.
llvm::DenseMap<const Site *, Operation>
classify(llvm::ArrayRef<const Site *> Sites);

} // namespace xcrypt

#endif // XCRYPT_TRACE_PROFILER_ROLES_H
