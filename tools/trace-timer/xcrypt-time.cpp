// Times an instruction trace, read from standard input, on one or more cores.
//
//   $ xcrypt-time --mcpu=cx-1w,cx-4w < trace
//   {"calls":1,"cycles":{"cx-1w":1290,"cx-4w":412},"instructions":1284}

#include "Core.h"
#include "Models.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace xcrypt;

static cl::OptionCategory Category("Timing options");
static cl::list<std::string> CoreNames("mcpu", cl::CommaSeparated,
                                       cl::desc("The cores to time on"),
                                       cl::cat(Category));
static cl::opt<unsigned>
    WarmupCalls("warmup-calls",
                cl::desc("How many calls only warm the S-box caches"),
                cl::cat(Category));
static cl::opt<bool> ListCores("list-cores", cl::desc("Print the cores' names"),
                               cl::cat(Category));
static cl::opt<bool> DumpModels("dump-models",
                                cl::desc("Print the cores' scheduling models"),
                                cl::cat(Category));

/// MCA numbers instructions and memory groups with 32 bits.
static constexpr uint64_t MaxInstructions = 4'000'000'000;

namespace {

class Timer final : public TraceConsumer {
public:
  explicit Timer(unsigned XLen) : MC(XLen) {}

  Error addCore(StringRef Name) {
    auto STI = createCoreSubtarget(MC, Name);
    if (!STI)
      return STI.takeError();
    Cores.push_back(std::make_unique<Core>(MC, Name, std::move(*STI)));
    return Error::success();
  }

  Error enter() override {
    Counting = ++Calls > WarmupCalls;
    return Error::success();
  }

  // What runs between two calls is not in the trace, and neither are the
  // dependences that pass through it, so calls must not overlap.
  Error leave() override {
    if (std::exchange(Counting, false))
      for (auto &C : Cores)
        if (Error E = C->drain())
          return E;
    return Error::success();
  }

  Error execute(const Execution &Exec) override {
    if (Error E = tryExecute(Exec))
      return createStringError(
          formatv("{0} at {1:x}", toString(std::move(E)), Exec.PC));
    return Error::success();
  }

  /// "calls" includes those that only warmed the cores.
  json::Value getResult() const {
    json::Object Cycles;
    for (const auto &C : Cores)
      Cycles[C->getName()] = C->getCycles();
    return json::Object{{"calls", Calls},
                        {"instructions", Instructions},
                        {"cycles", std::move(Cycles)}};
  }

private:
  Error tryExecute(const Execution &Exec) {
    const DecodedInst *Decoded = MC.decode(Exec.Encoding);
    if (!Decoded)
      return createStringError(
          formatv("unknown instruction {0:x8}", Exec.Encoding));
    Effects Done = getEffects(Decoded->Inst, Exec, MC.getXLen());
    if (Counting && ++Instructions > MaxInstructions)
      return createStringError("passed the limit of " + Twine(MaxInstructions) +
                               " timed instructions");
    for (auto &C : Cores) {
      if (!Counting)
        C->warm(Done);
      else if (Error E = C->execute(*Decoded, Done))
        return E;
    }
    return Error::success();
  }

  Decoder MC;
  std::vector<std::unique_ptr<Core>> Cores;
  bool Counting = false;
  uint64_t Calls = 0, Instructions = 0;
};

} // namespace

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "Instruction trace timer\n");
  if (ListCores) {
    for (StringRef Name : getCoreNames(Decoder(64)))
      outs() << Name << '\n';
    return 0;
  }
  if (DumpModels) {
    for (unsigned XLen : {32, 64})
      dumpModels(Decoder(XLen), outs());
    return 0;
  }

  ExitOnError Check("xcrypt-time: ");
  TraceReader Reader = Check(TraceReader::open(sys::fs::getStdinHandle()));
  Timer T(Reader.getXLen());
  for (const std::string &Name : CoreNames)
    Check(T.addCore(Name));
  Check(Reader.read(T));
  outs() << T.getResult() << '\n';
}
