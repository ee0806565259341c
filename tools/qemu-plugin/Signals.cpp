//===- Signals.cpp - The kernel's share of XCrypt -------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Signals.h"
#include "Hart.h"
#include "VectorState.h"
#include <algorithm>
#include <atomic>
#include <mutex>
#include <pthread.h>
#include <unordered_map>
#include <unordered_set>

using namespace xcrypt;

namespace {

enum Register { PC = 0, RA = 1, SP = 2, A1 = 11, A2 = 12 };

/// Linux's struct rt_sigframe: a siginfo_t, then a ucontext_t.
struct Frame {
  uint64_t Address;

  uint64_t getContext() const { return Address + 128; }
  uint64_t getTicketSlot() const { return getContext(); }
  uint64_t getRegisterSlot(Register R) const {
    return getContext() + (guest::XLen == 64 ? 176 : 160) + R * guest::XLen / 8;
  }
  uint64_t getRegister(Register R) const {
    return guest::readWord(getRegisterSlot(R)).value_or(0);
  }
};

/// What interrupted contexts have lost. They belong to no thread and form no
/// stack, because a handler may switch contexts or never return.
class SavedContexts {
public:
  void save(Frame F, const Tables &OnChip) {
    std::lock_guard Guard(Lock);
    if (ByTicket.size() >= SweepSize)
      sweep();
    do
      LastTicket = guest::truncateToXLen(LastTicket + 1);
    while (LastTicket == 0 || ByTicket.count(LastTicket));
    ByTicket.emplace(LastTicket, Saved{F, OnChip, VectorState::capture()});
    guest::writeWord(F.getTicketSlot(), LastTicket);
  }

  /// A spent ticket changes nothing: QEMU restarts an interrupted sigreturn.
  void restore(uint64_t Ticket, Tables &OnChip) {
    std::lock_guard Guard(Lock);
    if (auto Node = ByTicket.extract(Ticket))
      OnChip = Node.mapped().OnChip;
  }

  std::optional<uint64_t> restoreVectors(uint64_t Ticket, uint64_t Trampoline) {
    std::lock_guard Guard(Lock);
    auto It = ByTicket.find(Ticket);
    if (It == ByTicket.end())
      return std::nullopt;
    const std::optional<VectorState> &Vectors = It->second.Vectors;
    return Vectors ? Vectors->restore(Trampoline) : std::nullopt;
  }

  std::mutex Lock;

private:
  static constexpr size_t MinSweepSize = 64;

  struct Saved {
    Frame Where;
    Tables OnChip;
    std::optional<VectorState> Vectors;
  };

  /// Forgets the frames that were abandoned and have since been overwritten.
  void sweep() {
    for (auto It = ByTicket.begin(); It != ByTicket.end();)
      if (guest::readWord(It->second.Where.getTicketSlot()) == It->first)
        ++It;
      else
        It = ByTicket.erase(It);
    SweepSize = std::max(MinSweepSize, 2 * ByTicket.size());
  }

  std::unordered_map<uint64_t, Saved> ByTicket;
  uint64_t LastTicket = 0;
  size_t SweepSize = MinSweepSize;
};

struct Fault {
  uint64_t PC, Address;
};

} // namespace

static SavedContexts Interrupted;
static std::mutex HandlersLock;
static std::unordered_set<uint64_t> Handlers;
/// Where handlers return to. Known before the first one does.
static std::atomic<uint64_t> Trampoline;
static thread_local std::optional<Fault> PendingFault;

void signals::initialize() {
  auto Unlock = [] {
    HandlersLock.unlock();
    Interrupted.Lock.unlock();
  };
  pthread_atfork([] { std::lock(HandlersLock, Interrupted.Lock); }, Unlock,
                 Unlock);
}

void signals::noteAction(uint64_t Action) {
  // SIG_DFL and SIG_IGN are 0 and 1.
  uint64_t Handler = Action ? guest::readWord(Action).value_or(0) : 0;
  if (Handler <= 1)
    return;
  std::unique_lock Guard(HandlersLock);
  bool IsNew = Handlers.insert(Handler).second;
  Guard.unlock();
  if (IsNew)
    guest::discardTranslation(Handler);
}

static bool isHandler(uint64_t Address) {
  std::lock_guard Guard(HandlersLock);
  return Handlers.count(Address);
}

static bool isSigreturnTrampoline(uint64_t Address) {
  constexpr uint64_t LoadA7AndCall = 0x00000073'08b00893;
  uint64_t Code;
  return guest::read(Address, &Code, sizeof Code) && Code == LoadA7AndCall;
}

/// The frame, if the registers are as a delivery leaves them and it is new.
template <typename ReadFn>
static std::optional<Frame> findNewFrame(ReadFn ReadRegister) {
  Frame F{ReadRegister(SP)};
  if (ReadRegister(A1) == F.Address && ReadRegister(A2) == F.getContext() &&
      isSigreturnTrampoline(ReadRegister(RA)) &&
      guest::readWord(F.getTicketSlot()) == 0)
    return F;
  return std::nullopt;
}

/// The guest is at the start of a handler, which it may also just have called.
static void enterHandler(unsigned, void *) {
  Hart &H = Hart::current();
  // Signals that are pending together are delivered on top of each other, with
  // no instruction in between.
  for (std::optional<Frame> F = findNewFrame(guest::readRegister); F;
       F = findNewFrame([&](Register R) { return F->getRegister(R); })) {
    Trampoline = guest::readRegister(RA);
    Interrupted.save(*F, H.OnChip);
    H.Caches.syncAll();
    if (PendingFault && F->getRegister(PC) == PendingFault->Address) {
      guest::writeWord(F->getRegisterSlot(PC), PendingFault->PC);
      PendingFault.reset();
    }
  }
}

/// The ticket of the frame that the guest is returning through.
static uint64_t getTicket() {
  Frame F{guest::readRegister(SP)};
  return guest::readWord(F.getTicketSlot()).value_or(0);
}

static void enterTrampoline(unsigned, void *) {
  if (std::optional<uint64_t> Detour =
          Interrupted.restoreVectors(getTicket(), Trampoline))
    qemu_plugin_set_pc(*Detour);
}

void signals::instrument(qemu_plugin_tb *Block) {
  uint64_t Address = qemu_plugin_tb_vaddr(Block);
  if (isHandler(Address))
    qemu_plugin_register_vcpu_tb_exec_cb(Block, enterHandler,
                                         QEMU_PLUGIN_CB_R_REGS, nullptr);
  else if (Address == Trampoline)
    qemu_plugin_register_vcpu_tb_exec_cb(Block, enterTrampoline,
                                         QEMU_PLUGIN_CB_RW_REGS_PC, nullptr);
}

void signals::leaveHandler() {
  Interrupted.restore(getTicket(), Hart::current().OnChip);
}

void signals::raiseFault(uint64_t PC, uint64_t Address) {
  // A plugin cannot raise an exception, but a jump to the address raises the
  // same one as a load from it. enterHandler then corrects the saved pc.
  PendingFault = {PC, Address};
  qemu_plugin_set_pc(Address);
}
