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

#include "XCrypt/MLIR/ByteOrderMark.h"
#include "XCrypt/MLIR/Dialect.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"
#include "mlir/Tools/mlir-translate/Translation.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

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

static void registerDialects(MLIRContext &Context) {
  DialectRegistry Registry;
  Registry.insert<DLTIDialect, XCryptDialect>();
  registerBuiltinDialectTranslation(Registry);
  registerLLVMDialectTranslation(Registry);
  Registry.addExtension(+[](MLIRContext *, XCryptDialect *Dialect) {
    Dialect->addInterfaces<BoundsTranslation>();
  });
  Context.appendDialectRegistry(Registry);
}

static LogicalResult translate(const std::shared_ptr<llvm::SourceMgr> &File,
                               raw_ostream &OS, MLIRContext *Context) {
  auto Text =
      xcrypt::skipByteOrderMark(*File->getMemoryBuffer(File->getMainFileID()));
  if (!Text)
    return failure();
  llvm::SourceMgr Source;
  Source.AddNewSourceBuffer(std::move(Text), SMLoc());
  registerDialects(*Context);
  OwningOpRef<ModuleOp> Input = parseSourceFile<ModuleOp>(Source, Context);
  if (!Input)
    return failure();

  llvm::LLVMContext IRContext;
  std::unique_ptr<llvm::Module> IR = translateModuleToLLVMIR(*Input, IRContext);
  if (!IR)
    return failure();
  OS << *IR;
  return success();
}

int main(int Argc, char **Argv) {
  TranslateRegistration Registration(
      "mlir-to-llvmir", "Translate the LLVM dialect to LLVM IR", translate);
  return failed(
      mlirTranslateMain(Argc, Argv, "MLIR translator for the xcrypt dialect"));
}
