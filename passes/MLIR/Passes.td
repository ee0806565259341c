//===- Passes.td - The passes of the xcrypt dialect --------*- tablegen -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Pipeline.cpp joins the last two to upstream's conversions.
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

defvar FeatureOptions = [
  Option<"XLen", "xlen", "unsigned", "64",
         "The width of a register and of an index: 32 or 64">,
  ListOption<"Extensions", "ext", "std::string",
             "What will be passed to -mcrypto-ext=; full by default">];

def RaisePass : Pass<"xcrypt-raise"> {
  let summary = "Find xcrypt operations in arith, memref and scf code";
  let options = FeatureOptions;
  let dependentDialects = ["XCryptDialect"];
}

def ExpandPass : Pass<"xcrypt-expand"> {
  let summary = "Lower xcrypt operations to arith and memref, for any target";
  let dependentDialects = ["arith::ArithDialect", "memref::MemRefDialect"];
}

def ConvertToLLVMPass : Pass<"convert-xcrypt-to-llvm"> {
  let summary = "Lower xcrypt operations to intrinsics and loads with bounds";
  let options = FeatureOptions;
  let dependentDialects = ["arith::ArithDialect", "LLVM::LLVMDialect"];
}

def SetTargetPass : Pass<"xcrypt-set-target", "ModuleOp"> {
  let summary = "Record a triple, its data layout and a core to tune for";
  let options = [
    Option<"TripleName", "triple", "std::string", "DefaultTriple",
           "The target, as given to clang">,
    Option<"Tune", "tune", "std::string", "",
           "The core to tune the LLVM functions for">];
  let dependentDialects = ["LLVM::LLVMDialect"];
}
