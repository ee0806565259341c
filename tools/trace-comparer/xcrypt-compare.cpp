//===- xcrypt-compare.cpp - The trace comparer ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compares the addresses, branches and divisions of instruction traces with the
// first's.
//
//   $ xcrypt-compare trace0 trace1 trace2
//   {"differences":[{"instruction":"lw a0, 0(a1)","kind":"address",
//     "stack":[66210,66004],"trace":2}],"instructions":1284,"same_data":false,
//     "start":65980}
//
// An instruction is listed once for each kind of difference, with the first
// trace that showed it. The traces may be pipes that are written one by one.
// `same_data` says that the traced code read the same values in every run.
//
//===----------------------------------------------------------------------===//

#include "Differences.h"
#include "Startup.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace llvm;
using namespace xcrypt;

static cl::OptionCategory Category("Comparison options");
static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<trace>..."), cl::cat(Category));

static StringRef getName(Difference Kind) {
  switch (Kind) {
  case Difference::Address:
    return "address";
  case Difference::Branch:
    return "branch";
  case Difference::Operand:
    return "operand";
  case Difference::Calls:
    return "calls";
  }
  llvm_unreachable("unknown difference");
}

/// The pc of a step, and then those of the calls that led to it.
static json::Array getStack(const Observation &Run, size_t Index) {
  constexpr size_t MaxDepth = 16;
  json::Array Stack;
  for (; Run[Index].Frame && Stack.size() != MaxDepth;
       Index = Run[Index].Frame - 1)
    Stack.push_back(Run[Index].PC);
  return Stack;
}

int main(int Argc, char **Argv) {
  ExitOnError Check =
      startProgram(Argc, Argv, Category, "Instruction trace comparer\n");

  std::optional<Decoder> MC;
  SmallVector<uint64_t> Data;
  auto Read = [&](StringRef Path) {
    sys::fs::file_t File = Check(sys::fs::openNativeFileForRead(Path));
    TraceReader Reader = Check(TraceReader::open(File));
    if (!MC)
      MC.emplace(Reader.getXLen(), Reader.getArch());
    Observation Result = Check(observe(Reader, *MC, Data.emplace_back()));
    Check(errorCodeToError(sys::fs::closeFile(File)));
    return Result;
  };

  Observation First = Read(Paths[0]);
  std::set<std::pair<Difference, uint64_t>> Seen;
  json::Array Differences;
  for (size_t Trace = 1; Trace != Paths.size(); ++Trace)
    findDifferences(First, Read(Paths[Trace]), [&](Difference Kind, size_t I) {
      if (!Seen.emplace(Kind, First[I].PC).second)
        return;
      json::Object Entry{{"kind", getName(Kind)}, {"trace", Trace}};
      if (Kind != Difference::Calls) {
        Entry["instruction"] =
            MC->print(MC->disassemble(First[I].Encoding)->Inst);
        Entry["stack"] = getStack(First, I);
      }
      Differences.push_back(std::move(Entry));
    });

  outs() << json::Object{{"differences", std::move(Differences)},
                         {"instructions",
                          count_if(First,
                                   [](const Step &S) { return S.Frame; })},
                         {"same_data", all_equal(Data)},
                         {"start", First.size() > 1 ? First[1].PC : 0}}
         << '\n';
}
