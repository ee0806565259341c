//===- CGXCryptConstantTime.cpp - The front end's part --------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A name is an annotation, since LLVM keeps those when it moves a load.
//
//===----------------------------------------------------------------------===//

#include "CGXCryptConstantTime.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/CodeGen/ConstantTimeDiagnostic.h"
#include "llvm/IR/Instructions.h"

using namespace clang;

bool CodeGen::isConstantTimeMode(const TargetInfo &Target) {
  return Target.getTriple().isRISCV() &&
         Target.getTargetOpts().FeatureMap.lookup("crypto-constant-time");
}

/// The name of the innermost function or type around \p D that has one.
static std::string getOwnerName(const Decl &D) {
  for (const DeclContext *Owner = D.getDeclContext(); Owner;
       Owner = Owner->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Owner);
    if (const auto *Tag = dyn_cast<TagDecl>(Owner);
        Tag && !Tag->getIdentifier())
      Named = Tag->getTypedefNameForAnonDecl();
    if (const auto *F = dyn_cast<FunctionDecl>(Owner); F && !F->getIdentifier())
      Named = dyn_cast<TagDecl>(F->getDeclContext());
    if (Named && Named->getIdentifier())
      return Named->getName().str();
  }
  return "_";
}

static std::string getName(const Expr *E) {
  E = E->IgnoreParenCasts();
  const ValueDecl *D = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    D = Reference->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (Member)
    D = Member->getMemberDecl();
  if (D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!D->getIdentifier())
      return "";
    if (Variable && !Variable->isLocalVarDeclOrParm())
      return D->getName().str();
    // Several members may share a type that has no name.
    const auto *Type = dyn_cast<RecordDecl>(D->getDeclContext());
    if (Member && Type && !Type->hasNameForLinkage())
      if (std::string Outer = getName(Member->getBase());
          !Outer.empty() && !StringRef(Outer).ends_with("[]"))
        return Outer + "." + D->getName().str();
    return getOwnerName(*D) + (Variable ? ":" : ".") + D->getName().str();
  }

  // An element is named after its array, however that is indexed.
  const Expr *Array = nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    Array = Subscript->getBase();
  else if (Unary && Unary->getOpcode() == UO_Deref)
    Array = Unary->getSubExpr();
  if (Array) {
    std::string Name = getName(Array);
    return Name.empty() || StringRef(Name).ends_with("[]") ? Name : Name + "[]";
  }
  if (Unary && Unary->isIncrementDecrementOp())
    return getName(Unary->getSubExpr());
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return getName(Sum->getLHS()->getType()->isPointerType() ? Sum->getLHS()
                                                             : Sum->getRHS());
  return "";
}

llvm::Value *CodeGen::nameDataSource(llvm::Value *V, const Expr *E,
                                     const TargetInfo &Target) {
  auto *I = dyn_cast_or_null<llvm::Instruction>(V);
  if (!I || I->getType()->isPointerTy() || I->getType()->isVoidTy() ||
      !isConstantTimeMode(Target))
    return V;
  std::string Name;
  if (const auto *Call = dyn_cast<CallExpr>(E)) {
    // A builtin's value may be that of its argument.
    if (!isa<llvm::CallBase>(I) ||
        I->hasMetadata(llvm::LLVMContext::MD_annotation))
      return V;
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      Name = getName(Call->getCallee());
    else if (Callee->getIdentifier())
      Name = Callee->getName();
    // (*f)() calls what f() does.
    if (StringRef Pointer = Name; !Name.empty())
      Name = (Pointer.rtrim("[]") + "()").str();
  } else {
    Name = getName(E);
  }
  if (!Name.empty())
    I->addAnnotationMetadata("xcrypt.name " + Name);
  return V;
}

void CodeGen::recordConstantTimeLevels(llvm::Function &F, SourceLocation Where,
                                       const DiagnosticsEngine &Diags) {
  using Diagnostic = llvm::DiagnosticInfoConstantTime;
  if (F.isDeclaration())
    return;
  DiagnosticsEngine::Level Level =
      Diags.getDiagnosticLevel(diag::warn_xcrypt_not_constant_time, Where);
  if (Level == DiagnosticsEngine::Ignored)
    F.addFnAttr(Diagnostic::LevelAttribute, "ignored");
  else if (Level >= DiagnosticsEngine::Error)
    F.addFnAttr(Diagnostic::LevelAttribute, "error");
  if (Diags.isIgnored(diag::xcrypt_remark_assumed_public, Where))
    F.addFnAttr(Diagnostic::NoRemarkAttribute);
}
