#include "Core.h"

#include "Models.h"
#include "WakeupStage.h"
#include "llvm/MCA/Stages/DispatchStage.h"
#include "llvm/MCA/Stages/EntryStage.h"
#include "llvm/MCA/Stages/ExecuteStage.h"
#include "llvm/MCA/Stages/InOrderIssueStage.h"
#include "llvm/MCA/Stages/RetireStage.h"

using namespace llvm;
using namespace xcrypt;

/// How many instructions are staged before the pipeline runs. It pauses in
/// mid-cycle when it runs out, so this has no effect on the result.
static constexpr unsigned BatchSize = 256;

Core::Core(const Decoder &MC, StringRef Name,
           std::unique_ptr<MCSubtargetInfo> Subtarget)
    : MC(MC), Name(Name), STI(std::move(Subtarget)),
      SBoxes(hasSBoxCaches(*STI)), Instruments(*STI, MC.getInstrInfo()),
      // Of real instructions, LLVM marks only c.jal and c.jalr as calls, and
      // those arrive expanded: a call costs what the model says of jal.
      Builder(*STI, MC.getInstrInfo(), MC.getRegisterInfo(), nullptr,
              Instruments, /*CallLatency=*/1),
      Behaviour(*STI, Source, MC.getInstrInfo()),
      Registers(STI->getSchedModel(), MC.getRegisterInfo()),
      LSU(STI->getSchedModel()) {
  // A listener added before the stages hears of cycles and nothing else.
  Pipeline.addEventListener(this);

  // Apart from the wake-up, these are the stages of mca::Context, which cannot
  // take another LSUnit.
  const MCSchedModel &Model = STI->getSchedModel();
  Pipeline.appendStage(std::make_unique<mca::EntryStage>(Source));
  if (!Model.isOutOfOrder()) {
    Pipeline.appendStage(std::make_unique<mca::InOrderIssueStage>(
        *STI, Registers, Behaviour, LSU));
    return;
  }
  Window.emplace(Model);
  Scheduler.emplace(Model, LSU);
  Pipeline.appendStage(std::make_unique<mca::DispatchStage>(
      *STI, MC.getRegisterInfo(), Model.IssueWidth, *Window, Registers));
  auto Wakeup = std::make_unique<WakeupStage>(MC.getRegisterInfo(), LSU);
  auto Execute = std::make_unique<mca::ExecuteStage>(*Scheduler);
  Execute->addListener(Wakeup.get());
  Pipeline.appendStage(std::move(Wakeup));
  Pipeline.appendStage(std::move(Execute));
  Pipeline.appendStage(
      std::make_unique<mca::RetireStage>(*Window, Registers, LSU));
}

Expected<std::unique_ptr<mca::Instruction>> Core::build(const MCInst &Inst) {
  auto Result = Builder.createInstruction(Inst, {});
  if (errorToBool(Result.takeError()))
    return createStringError(Name + " has no model for '" + MC.print(Inst) +
                             "'");
  return std::move(*Result);
}

void Core::warm(const Effects &Done) {
  Footprint Unused;
  SBoxes.execute(Done, Unused);
}

Error Core::execute(const DecodedInst &Decoded, const Effects &Done) {
  Footprint Touched = Done.Touched;
  bool Misses = SBoxes.execute(Done, Touched);

  if (Decoded.Number >= Built.size())
    Built.resize(Decoded.Number + 1);
  std::unique_ptr<mca::Instruction> &Inst =
      Misses ? Built[Decoded.Number].SBoxMiss : Built[Decoded.Number].Usual;
  if (!Inst) {
    if (Error E = build(Misses ? getAliasedLookup(Decoded.Inst) : Decoded.Inst)
                      .moveInto(Inst))
      return E;
    // MCA shows the load/store unit only what may load or store.
    if (!Inst->isMemOp())
      Inst->setMayLoad(!Touched.Reads.empty() || !Touched.Writes.empty());
  }

  if (Inst->isMemOp())
    LSU.announce(std::move(Touched));
  Source.addRecycledInst(Inst.get());
  return ++NumStaged == BatchSize ? run() : Error::success();
}

Error Core::run() {
  NumStaged = 0;
  return handleErrors(Pipeline.run().takeError(),
                      [](const mca::InstStreamPause &) {});
}

Error Core::drain() {
  Source.endOfStream();
  Error E = run();
  Source.clear();
  return E;
}
