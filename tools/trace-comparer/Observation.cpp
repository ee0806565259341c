//===- Observation.cpp - What a run's time depends on ---------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Observation.h"

#include "trace-format.h"

#include "MCTargetDesc/RISCVMCTargetDesc.h"
#include "llvm/ADT/Hashing.h"

using namespace llvm;
using namespace xcrypt;

/// Two observations are in memory at a time.
static constexpr size_t MaxSteps = 16'000'000;

static uint64_t hashAddresses(const Effects &Done) {
  hash_code Hash = Done.Lookup ? Done.Lookup->Address : 0;
  for (const Range &R :
       concat<const Range>(Done.Touched.Reads, Done.Touched.Writes))
    if (R.In == Space::Memory)
      Hash = hash_combine(Hash, R.Begin);
  return Hash;
}

/// Those of T-Head's cache operations that a user's program may run.
static bool isCustomCacheOperation(const MCInst &Inst) {
  return is_contained({RISCV::TH_DCACHE_CVA, RISCV::TH_DCACHE_CVAL1,
                       RISCV::TH_DCACHE_CIVA, RISCV::TH_DCACHE_IVA,
                       RISCV::TH_ICACHE_IVA},
                      Inst.getOpcode());
}

static bool isCall(const MCInst &Inst) {
  return is_contained({RISCV::JAL, RISCV::JALR}, Inst.getOpcode()) &&
         Inst.getOperand(0).getReg() != RISCV::X0;
}

namespace {

class Observer final : public TraceConsumer {
public:
  Observer(Decoder &MC, Observation &Steps) : MC(MC), Steps(Steps) {}

  uint64_t getData() const { return Data; }

  void addData(uint64_t Value) override { Data = hash_combine(Data, Value); }

  void addOperand(uint64_t Value) override {
    Operands = hash_combine(Operands, Value);
  }

  Error enter() override {
    Frame = Steps.size();
    Last = nullptr;
    return Error::success();
  }

  Error leave() override {
    Steps.push_back({});
    Frame = 0;
    return Error::success();
  }

  Error execute(const Execution &Exec) override {
    if (!Frame)
      return Error::success();
    if (Steps.size() > MaxSteps)
      return createStringError("a run passed the limit of " + Twine(MaxSteps) +
                               " instructions");
    Expected<Executed> This = MC.decode(Exec);
    if (!This)
      return This.takeError();

    const Step &Caller = Steps[Frame - 1];
    if (Last && isCall(*Last))
      Frame = Steps.size();
    else if (Last && Last->getOpcode() == RISCV::JALR && Caller.Frame &&
             Exec.PC == Caller.PC + instructionSize(Caller.Encoding))
      Frame = Caller.Frame;
    Last = &This->Decoded->Inst;
    if (isCustomCacheOperation(*Last))
      addOperand(Exec.Rs1);
    uint64_t Exposed = hashAddresses(This->Done) ^ std::exchange(Operands, 0);
    Steps.push_back({Exec.PC, Exposed, Exec.Encoding, Frame});
    return Error::success();
  }

private:
  Decoder &MC;
  Observation &Steps;
  const MCInst *Last = nullptr;
  uint32_t Frame = 0;
  uint64_t Operands = 0, Data = 0;
};

} // namespace

Expected<Observation> xcrypt::observe(TraceReader &Reader, Decoder &MC,
                                      uint64_t &Data) {
  Observation Steps(1);
  Observer Consumer(MC, Steps);
  if (Error E = Reader.read(Consumer))
    return E;
  Data = Consumer.getData();
  return Steps;
}
