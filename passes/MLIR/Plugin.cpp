//===- Plugin.cpp - The entry points for mlir-opt -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The library takes MLIR from the program that loads it.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Dialect.h"
#include "XCrypt/MLIR/Passes.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "XCrypt", LLVM_VERSION_STRING,
          [](DialectRegistry *Registry) {
            Registry->insert<xcrypt::XCryptDialect>();
            xcrypt::registerPasses();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "XCrypt", LLVM_VERSION_STRING,
          xcrypt::registerPasses};
}
