// One core: LLVM's MCA pipeline over a scheduling model, fed as the trace
// comes.

#ifndef XCRYPT_TRACE_TIMER_CORE_H
#define XCRYPT_TRACE_TIMER_CORE_H

#include "AddressLSUnit.h"
#include "Decoder.h"
#include "SBoxUnit.h"

#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/HWEventListener.h"
#include "llvm/MCA/HardwareUnits/RegisterFile.h"
#include "llvm/MCA/HardwareUnits/RetireControlUnit.h"
#include "llvm/MCA/HardwareUnits/Scheduler.h"
#include "llvm/MCA/IncrementalSourceMgr.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/MCA/Pipeline.h"

namespace xcrypt {

class Core final : llvm::mca::HWEventListener {
public:
  Core(const Decoder &MC, llvm::StringRef Name,
       std::unique_ptr<llvm::MCSubtargetInfo> Subtarget);

  /// Updates the state that outlasts a call, at no cost in cycles.
  void warm(const Effects &Done);
  llvm::Error execute(const DecodedInst &Decoded, const Effects &Done);
  /// Runs until every instruction has retired.
  llvm::Error drain();

  llvm::StringRef getName() const { return Name; }
  uint64_t getCycles() const { return Cycles; }

private:
  /// MCA copies each instruction as it enters the pipeline, so one object is
  /// recycled for every execution of an encoding.
  struct Prototypes {
    std::unique_ptr<llvm::mca::Instruction> Usual, SBoxMiss;
  };

  void onCycleEnd() override { ++Cycles; }
  llvm::Expected<std::unique_ptr<llvm::mca::Instruction>>
  build(const llvm::MCInst &Inst);
  llvm::Error run();

  const Decoder &MC;
  std::string Name;
  std::unique_ptr<llvm::MCSubtargetInfo> STI;
  SBoxUnit SBoxes;

  llvm::mca::InstrumentManager Instruments;
  llvm::mca::InstrBuilder Builder;
  std::vector<Prototypes> Built;
  llvm::mca::IncrementalSourceMgr Source;
  llvm::mca::CustomBehaviour Behaviour;
  unsigned NumStaged = 0;

  llvm::mca::RegisterFile Registers;
  AddressLSUnit LSU;
  /// These two exist on out-of-order cores only.
  std::optional<llvm::mca::RetireControlUnit> Window;
  std::optional<llvm::mca::Scheduler> Scheduler;
  llvm::mca::Pipeline Pipeline;
  uint64_t Cycles = 0;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_CORE_H
