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

#include "XCrypt/MLIR/ByteOrderMark.h"
#include "mlir-c/RegisterEverything.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;

static LogicalResult run(int Argc, char **Argv, DialectRegistry &Registry) {
  auto [InputName, OutputName] = registerAndParseCLIOptions(
      Argc, Argv, "MLIR optimiser with the xcrypt dialect\n", Registry);
  MlirOptMainConfig Config = MlirOptMainConfig::createFromCLOptions();
  // Upstream's driver serves when there is no saved file to read.
  if (Config.shouldShowDialects() ||
      (InputName == "-" && llvm::sys::Process::StandardInIsUserInput()))
    return MlirOptMain(Argc, Argv, InputName, OutputName, Registry);

  llvm::InitLLVM Init(Argc, Argv);
  std::string Error;
  auto Input = openInputFile(InputName, &Error);
  auto Output = Input ? openOutputFile(OutputName, &Error) : nullptr;
  if (!Output) {
    llvm::errs() << Error << '\n';
    return failure();
  }
  auto Text = xcrypt::skipByteOrderMark(*Input);
  if (!Text ||
      failed(MlirOptMain(Output->os(), std::move(Text), Registry, Config)))
    return failure();
  Output->keep();
  return success();
}

int main(int Argc, char **Argv) {
  DialectRegistry Registry;
  mlirRegisterAllDialects({&Registry});
  mlirRegisterAllPasses();
  mlirGetDialectPluginInfo().registerDialectRegistryCallbacks(&Registry);
  return asMainReturnCode(run(Argc, Argv, Registry));
}
