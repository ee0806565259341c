//===- Roles.cpp - What an instruction is for -----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Roles.h"

using namespace llvm;
using namespace xcrypt;

namespace {

struct Role {
  Operation Class;
  /// For each operand, whether what merely prepares it shares the class.
  bool Claims[2] = {false, false};
  /// Whether the claimed operands are summands of an entry's address.
  bool IsAddress = false;

  bool claimsAny() const { return Claims[0] || Claims[1]; }
};

} // namespace

/// The role that a site has whatever becomes of its result.
static Role getOwnRole(const Site &S) {
  const Form &F = S.F;
  if (F.Does == Action::SBox)
    return {Operation::Lookup, {true, true}};
  if (F.Does == Action::OnChip)
    return {Operation::Lookup, {true, false}};
  if (S.usually(S.Lookups))
    return {Operation::Lookup, {true, false}, /*IsAddress=*/true};
  if (S.usually(S.Rotates))
    return {S.RotatesByData ? Operation::VariableRotate : Operation::Rotate,
            {true, true}};
  if (S.usually(S.Permutes) || F.Class == Operation::Permutation)
    return {Operation::Permutation, {true, true}};
  if (F.Class == Operation::VariableRotate && !S.Operands[1].WasData)
    return {Operation::Rotate};
  return {F.Class};
}

/// Whether it makes a constant, or selects, moves or negates one value.
static bool onlyPrepares(const Site &S, Operation Class) {
  const Form &F = S.F;
  bool DataInA = S.Operands[0].WasData, DataInB = S.Operands[1].WasData;
  if (F.Class != Operation::Arithmetic && F.Class != Operation::Logic &&
      F.Class != Operation::Shift)
    return false;
  if (F.isShift() || (!DataInA && !DataInB))
    return true;
  if (DataInA && DataInB)
    return false;
  if (F.Does == Action::Subtract)
    return DataInB && Class == Operation::VariableRotate;
  if (F.Does == Action::Add)
    return !F.Sources[0] || (!F.Sources[1] && F.Immediate.value_or(0) == 0);
  return F.Does == Action::And || F.Does == Action::Gather;
}

/// The role of the site's users, if it does nothing but serve them. Of several
/// classes, it takes the first.
static std::optional<Role> inherit(const Site &S,
                                   const DenseMap<const Site *, Role> &Roles) {
  std::optional<Operation> Class;
  bool IsAddress = true;
  for (auto [User, Operand] : S.Uses) {
    const Role &R = Roles.at(User);
    if (!R.Claims[Operand])
      return std::nullopt;
    Class = std::min(R.Class, Class.value_or(R.Class));
    IsAddress &= R.IsAddress;
  }
  if (Class && IsAddress && S.F.Does == Action::Add)
    return Role{*Class, {true, true}, IsAddress};
  if (Class && onlyPrepares(S, *Class))
    return Role{*Class, {true, true}};
  return std::nullopt;
}

DenseMap<const Site *, Operation>
xcrypt::classify(ArrayRef<const Site *> Sites) {
  DenseMap<const Site *, Role> Roles;
  DenseMap<const Site *, SmallVector<const Site *, 2>> Producers;
  for (const Site *S : Sites) {
    Roles.insert({S, getOwnRole(*S)});
    for (auto [User, Operand] : S->Uses)
      Producers[User].push_back(S);
  }

  SmallVector<const Site *> Worklist(Sites);
  while (!Worklist.empty()) {
    const Site *S = Worklist.pop_back_val();
    Role &Current = Roles.find(S)->second;
    if (Current.claimsAny())
      continue;
    if (std::optional<Role> Inherited = inherit(*S, Roles)) {
      Current = *Inherited;
      append_range(Worklist, Producers[S]);
    }
  }

  DenseMap<const Site *, Operation> Classes;
  for (const auto &[S, R] : Roles)
    Classes[S] = R.Class;
  return Classes;
}
