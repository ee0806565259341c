//===- xcrypt-opt.cpp - mlir-opt with the xcrypt dialect ------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's dialects and passes are registered through the C API, where their
// headers are already compiled.
//
//===----------------------------------------------------------------------===//

#include "mlir-c/RegisterEverything.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int Argc, char **Argv) {
  mlir::DialectRegistry Registry;
  mlirRegisterAllDialects({&Registry});
  mlirRegisterAllPasses();
  mlirGetDialectPluginInfo().registerDialectRegistryCallbacks(&Registry);
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      Argc, Argv, "MLIR optimiser with the xcrypt dialect\n", Registry));
}
