//===- Plugin.cpp - Executes XCrypt under QEMU ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// QEMU translates a cx instruction into an illegal-instruction exception. This
// plugin puts a callback before it, which does the work and resumes at the next
// instruction. Reserved encodings get no callback, and so raise SIGILL.
//
//===----------------------------------------------------------------------===//

#include "Hart.h"
#include "Signals.h"
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>

using namespace xcrypt;

namespace {

struct Site {
  uint64_t PC;
  Instruction I;
};

/// The same on RV32 and RV64.
enum SystemCall {
  ExitGroup = 94,
  RtSigaction = 134,
  RtSigreturn = 139,
  Shmat = 196,
  Shmdt = 197,
  Brk = 214,
  Munmap = 215,
  Mremap = 216,
  Mmap = 222,
  Mprotect = 226,
  Madvise = 233,
};

} // namespace

static void execute(unsigned, void *Data) {
  const auto &[PC, I] = *static_cast<const Site *>(Data);
  Load Result = Hart::current().execute(I, guest::readRegister(I.Rs1),
                                        guest::readRegister(I.Rs2));
  if (Result.Fault)
    signals::raiseFault(PC, *Result.Fault);
  guest::writeRegister(I.Rd, Result.Value);
  qemu_plugin_set_pc(PC + 4);
}

static void executeOnVectors(unsigned, void *Data) {
  const auto &[PC, I] = *static_cast<const Site *>(Data);
  // Returning leaves the instruction illegal.
  if (!guest::hasVectors() || guest::readVectorCSR(guest::VectorCSR::VStart))
    return;
  Hart::Vector Index = guest::readVector(I.Rs1);
  if (Index.size() < VectorBytes)
    return;
  guest::writeVector(
      I.Rd, Hart::current().execute(I, Index, guest::readVector(I.Rs2)));
  qemu_plugin_set_pc(PC + 4);
}

static void translate(qemu_plugin_tb *Block, void *) {
  // In user mode, QEMU translates one block at a time.
  static std::map<std::pair<uint64_t, uint32_t>, Site> Sites;
  static bool Attached = false;
  if (!std::exchange(Attached, true))
    guest::attach(qemu_plugin_tb_get_insn(Block, 0));

  signals::instrument(Block);

  // An illegal instruction ends its block.
  qemu_plugin_insn *Last =
      qemu_plugin_tb_get_insn(Block, qemu_plugin_tb_n_insns(Block) - 1);
  uint32_t Word = 0;
  qemu_plugin_insn_data(Last, &Word, sizeof Word);
  if (std::optional<Instruction> I = decode(Word, guest::XLen)) {
    uint64_t PC = qemu_plugin_insn_vaddr(Last);
    Site &S = Sites.try_emplace({PC, Word}, Site{PC, *I}).first->second;
    bool IsVector = I->Op == Opcode::VPTLU || I->Op == Opcode::VPTLUX;
    qemu_plugin_register_vcpu_insn_exec_cb(
        Last, IsVector ? executeOnVectors : execute, QEMU_PLUGIN_CB_RW_REGS_PC,
        &S);
  }
}

static void enterSystemCall(unsigned, int64_t Number, uint64_t First,
                            uint64_t Second, uint64_t, uint64_t, uint64_t,
                            uint64_t, uint64_t, uint64_t, void *) {
  // QEMU's own way out removes all callbacks and lets the other threads run on,
  // into SIGILL. This one also calls each plugin's exit callback.
  if (Number == ExitGroup && qemu_plugin_num_vcpus() > 1)
    std::exit(int(First));
  if (Number == RtSigaction)
    signals::noteAction(Second);
  else if (Number == RtSigreturn)
    signals::leaveHandler();
}

static void leaveSystemCall(unsigned, int64_t Number, int64_t, void *) {
  for (int Call : {Shmat, Shmdt, Brk, Munmap, Mremap, Mmap, Mprotect, Madvise})
    if (Number == Call)
      SBoxes::noteMappingChange();
  Hart::current().Caches.syncAll();
}

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t Id,
                                           const qemu_info_t *Info, int Argc,
                                           char **Argv) {
  std::string_view Target = Info->target_name;
  if (Info->system_emulation || (Target != "riscv32" && Target != "riscv64")) {
    std::fputs("xcrypt-exec: needs qemu-riscv32 or qemu-riscv64\n", stderr);
    return 1;
  }
  if (Argc != 0) {
    std::fprintf(stderr, "xcrypt-exec: unknown option '%s'\n", Argv[0]);
    return 1;
  }
  guest::XLen = Target == "riscv32" ? 32 : 64;
  signals::initialize();

  qemu_plugin_register_vcpu_tb_trans_cb(Id, translate, nullptr);
  qemu_plugin_register_vcpu_syscall_cb(Id, enterSystemCall, nullptr);
  qemu_plugin_register_vcpu_syscall_ret_cb(Id, leaveSystemCall, nullptr);
  return 0;
}
