//===- DataSources.h - Which values may be secret ---------------*- C++ -*-===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing in C says what is secret, so in constant-time mode every value from
// outside the function is data: each argument, call result and load from
// writable memory, unless it is a pointer. Pointers can be left out because a
// function is checked not to hand on one that depends on data.
//
// A source that bounds a counted loop or a block copy is assumed to be public,
// and has to be named to the user:
//
//   for (i = 0; i < length; i++)      length is assumed to be public
//     if (a[i] != b[i]) break;        a[i] and b[i] are data
//
//===----------------------------------------------------------------------===//

#ifndef XCRYPT_ANALYSIS_DATASOURCES_H
#define XCRYPT_ANALYSIS_DATASOURCES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;

namespace xcrypt {

/// The text of the inline assembly that cx_public is. Its result is public.
constexpr char PublicMarker[] = "# cx_public";
bool isPublicMarker(const Value &V);

/// Whether all that \p Pointer may point to is constant.
bool pointsToConstant(const Value *Pointer);

bool isDataSource(const Value &V);

/// Calls \p Visit on each source that \p V is computed from, other than through
/// the values in \p Visited, to which it adds.
void forEachDataSource(const Value *V, DenseSet<const Value *> &Visited,
                       function_ref<void(const Value &)> Visit);

/// What the front end calls an argument, a load or a call, in the notation of
/// the list of public values; empty if that is not known.
StringRef getSourceName(const Value &V);
constexpr char SourceNameAttribute[] = "xcrypt-name";
constexpr StringLiteral SourceNamePrefix = "xcrypt.name ";
/// Module metadata that pairs the TBAA tag of each member with its name.
constexpr char MemberNames[] = "xcrypt.members";

class DataSources {
public:
  explicit DataSources(Function &F);

  bool isAssumedPublic(const Value &Source) const;
  /// Whether \p V depends on a source that is not assumed to be public.
  bool isData(const Value *V) const { return Data.contains(V); }

private:
  /// Loads of one place are one source.
  using Place = std::pair<const Value *, int64_t>;
  static Place getPlace(const Value &Source);
  void assumePublic(const Value *Bound);
  void assumeBoundsPublic(const Loop &L);

  DenseSet<Place> Assumed;
  DenseSet<const Value *> InBounds, Data;
};

class DataSourcesPrinterPass : public PassInfoMixin<DataSourcesPrinterPass> {
  raw_ostream &OS;

public:
  explicit DataSourcesPrinterPass(raw_ostream &OS) : OS(OS) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

} // namespace xcrypt
} // namespace llvm

#endif // XCRYPT_ANALYSIS_DATASOURCES_H
