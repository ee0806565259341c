//===- xcrypt-translate.cpp - From the LLVM dialect to LLVM IR ------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Debian's mlir-translate does not know the XCrypt intrinsics, would drop the
// bounds of tables, and takes no plugins.
//
//===----------------------------------------------------------------------===//

#include "XCrypt/MLIR/Dialect.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using xcrypt::XCryptDialect;

namespace {

struct BoundsTranslation : LLVMTranslationDialectInterface {
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;

  LogicalResult convertOperation(Operation *Op, llvm::IRBuilderBase &,
                                 LLVM::ModuleTranslation &) const final {
    return Op->emitOpError("has not been lowered; run --xcrypt-lower-to-llvm");
  }

  /// The dialect's only attribute is the bounds of an llvm.load.
  LogicalResult amendOperation(Operation *Op, ArrayRef<llvm::Instruction *>,
                               NamedAttribute Bounds,
                               LLVM::ModuleTranslation &State) const final {
    llvm::LLVMContext &Context = State.getLLVMContext();
    SmallVector<llvm::Metadata *, 2> Numbers;
    for (int64_t N : cast<DenseI64ArrayAttr>(Bounds.getValue()).asArrayRef())
      Numbers.push_back(llvm::ConstantAsMetadata::get(
          llvm::ConstantInt::get(Context, APInt(64, N))));
    cast<llvm::Instruction>(State.lookupValue(Op->getResult(0)))
        ->setMetadata(Bounds.getName(), llvm::MDNode::get(Context, Numbers));
    return success();
  }
};

} // namespace

static LogicalResult translate(Operation *Op, raw_ostream &OS) {
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module = translateModuleToLLVMIR(Op, Context);
  if (!Module)
    return failure();
  OS << *Module;
  return success();
}

static void registerDialects(DialectRegistry &Registry) {
  Registry.insert<DLTIDialect, XCryptDialect>();
  registerBuiltinDialectTranslation(Registry);
  registerLLVMDialectTranslation(Registry);
  Registry.addExtension(+[](MLIRContext *, XCryptDialect *Dialect) {
    Dialect->addInterfaces<BoundsTranslation>();
  });
}

int main(int Argc, char **Argv) {
  TranslateFromMLIRRegistration Registration(
      "mlir-to-llvmir", "Translate the LLVM dialect to LLVM IR", translate,
      registerDialects);
  return failed(
      mlirTranslateMain(Argc, Argv, "MLIR translator for the xcrypt dialect"));
}
