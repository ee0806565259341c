//===- xcrypt-profile.cpp - The trace profiler ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a trace with details from standard input, and prints as JSON what can
// be said of it without a pipeline: the class of each instruction, the lookup
// tables, and how well results can be predicted. docs/profile.md has the rules.
//
//===----------------------------------------------------------------------===//

#include "Roles.h"
#include "Startup.h"
#include "Tables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

#include <unordered_map>

using namespace llvm;
using namespace xcrypt;

static cl::OptionCategory Category("Profiling options");
static cl::opt<unsigned> WarmupCalls("warmup-calls",
                                     cl::desc("How many calls to leave out"),
                                     cl::cat(Category));

/// An instruction that ran less often is not named as the most predictable.
static constexpr uint64_t MinExecutions = 100;

static json::Value describe(const Table &T) {
  static constexpr StringLiteral Names[] = {"load", "sbox", "on-chip"};
  json::Array ReadBy;
  for (Access By : T.ReadBy)
    ReadBy.push_back(Names[unsigned(By)]);
  return json::Object{{"address", T.Address},       {"lowest", T.Lowest},
                      {"highest", T.Highest},       {"stride", T.Stride},
                      {"width", T.Width},           {"entries", T.Entries},
                      {"touched", T.Touched},       {"lookups", T.Lookups},
                      {"writes", T.Writes},         {"stack", T.IsOnStack},
                      {"access", std::move(ReadBy)}};
}

namespace {

class Profiler final : public TraceConsumer {
public:
  explicit Profiler(const TraceReader &Reader)
      : MC(Reader.getXLen(), Reader.getArch()), Flow(Reader.getXLen()),
        Finder(Reader.getHistory()) {}

  Error enter() override {
    Counting = ++Calls > WarmupCalls;
    Flow.enter();
    return Error::success();
  }

  Error leave() override {
    Counting = false;
    return Error::success();
  }

  void setRegisters(ArrayRef<uint64_t> Values) override {
    Flow.setRegisters(Values);
    HasDetails = true;
  }

  void addMapping(uint64_t PC, uint64_t Offset, StringRef Path) override {
    // A path need not be UTF-8.
    Mappings.push_back(
        json::Object{{"pc", PC}, {"offset", Offset}, {"path", toHex(Path)}});
  }

  void addUnmapping(uint64_t Begin, uint64_t End) override {
    Mappings.push_back(json::Object{{"begin", Begin}, {"end", End}});
  }

  Error execute(const Execution &Exec) override {
    if (!Counting)
      return Error::success();
    if (!HasDetails)
      return createStringError("the trace was made without details=on");
    Expected<Executed> This = MC.decode(Exec);
    if (!This)
      return This.takeError();
    Site &S = Sites[Exec.TaggedPC];
    if (S.Decoded != This->Decoded) {
      S.PC = Exec.TaggedPC;
      S.Decoded = This->Decoded;
      S.F = getForm(S.Decoded->Inst, MC);
    }
    Finder.observe(S, Exec, This->Done, Flow);
    Flow.execute(S, Exec);
    return Error::success();
  }

  json::Value finish() {
    json::Array Tables, Classified;
    for (const Table &T : Finder.finish())
      Tables.push_back(describe(T));
    std::vector<const Site *> All;
    for (const Site &S : make_second_range(Sites))
      All.push_back(&S);
    sort(All, [](const Site *A, const Site *B) { return A->PC < B->PC; });
    DenseMap<const Site *, Operation> Classes = classify(All);
    for (const Site *S : All)
      Classified.push_back(json::Array{S->PC, getName(Classes.at(S))});
    return json::Object{{"classes", std::move(Classified)},
                        {"tables", std::move(Tables)},
                        {"unlisted_lookups", Finder.getUnlisted()},
                        {"values", getPredictability(All)},
                        {"mappings", std::move(Mappings)}};
  }

private:
  /// Rates are [hits, total], of a last-value predictor with no limit on size.
  json::Value getPredictability(ArrayRef<const Site *> All) const {
    uint64_t Repeats = 0, Results = 0, MixedRepeats = 0, MixedResults = 0;
    const Site *Best = nullptr;
    auto Rate = [](const Site *S) { return 1.0 * S->Repeats / S->Executions; };
    for (const Site *S : All) {
      if (!S->F.Rd)
        continue;
      Repeats += S->Repeats;
      Results += S->Executions;
      if (!S->usually(S->Mixes))
        continue;
      MixedRepeats += S->Repeats;
      MixedResults += S->Executions;
      if (S->Executions >= MinExecutions && (!Best || Rate(S) > Rate(Best)))
        Best = S;
    }
    json::Object Result{{"results", {Repeats, Results}},
                        {"mixed", {MixedRepeats, MixedResults}}};
    if (Best)
      Result["best"] =
          json::Object{{"pc", Best->PC},
                       {"instruction", MC.print(Best->Decoded->Inst)},
                       {"rate", {Best->Repeats, Best->Executions}}};
    return Result;
  }

  Decoder MC;
  Dataflow Flow;
  TableFinder Finder;
  std::unordered_map<uint64_t, Site> Sites;
  json::Array Mappings;
  uint64_t Calls = 0;
  bool Counting = false, HasDetails = false;
};

} // namespace

int main(int Argc, char **Argv) {
  ExitOnError Check =
      startProgram(Argc, Argv, Category, "Instruction trace profiler\n");
  TraceReader Reader = Check(TraceReader::open(sys::fs::getStdinHandle()));
  Profiler P(Reader);
  Check(Reader.read(P));
  outs() << P.finish() << '\n';
}
