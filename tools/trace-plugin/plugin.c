// A QEMU plugin that streams the instructions a RISC-V program executes.
//
//   -plugin libxcrypt-trace.so,fd=N[,fd=N]...[,entry=OFFSET]...[,details=on]
//
// The trace goes to each descriptor N. With `entry`, it covers only calls of
// the functions that start OFFSET bytes into the program's first executable
// segment, callees included. `details` adds the values of integer registers,
// and the files that the code comes from.
//
// Load it after the plugin that executes custom instructions. QEMU calls
// plugins in reverse order of loading, and that one leaves its callback through
// qemu_plugin_set_pc, so later callbacks never run.
//
// Only the program's first thread is traced. When that would leave out work
// that was asked for, the trace ends in a failure.

#include "mappings.h"
#include "writer.h"

#include <qemu-plugin.h>

#include <endian.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

enum { RegRA = 1, RegSP = 2, NumRegisters = 32 };
enum { SyscallClone = 220, SyscallClone3 = 435 };

typedef struct {
  uint64_t PC;
  uint32_t Encoding;
  uintptr_t HostAddress;
} Instruction;

// The outermost call in progress. It ends when control reaches ReturnPC with
// the stack as it was, which holds through recursion and tail calls.
static struct {
  uint64_t ReturnPC;
  uint64_t SP;
  // Callees entered with the stack pointer still at SP that have not returned.
  unsigned FramelessCallees;
} Call;

// A value is known only once the next instruction is about to run. This is the
// register to report then, or 0 for none.
enum { AllRegisters = NumRegisters };
static unsigned Unreported;

static bool WantsDetails;
static unsigned XLen;
static GArray *EntryOffsets;
static GHashTable *Instructions;
static struct qemu_plugin_register *Registers[NumRegisters];
static GByteArray *RegisterBytes;

static _Thread_local bool IsFirstThread;
static bool IsForkedChild;
// Shared with forked children.
static atomic_bool *CalledElsewhere;

// Translated code tests the per-vCPU flag inline, which keeps untraced code
// fast. Memory callbacks cannot be conditional, and test the thread's copy.
static qemu_plugin_u64 TracingFlag;
static _Thread_local bool Tracing;

//===----------------------------------------------------------------------===//
// Base instruction encodings
//===----------------------------------------------------------------------===//

static bool isCustom(uint32_t Encoding) {
  return (Encoding & 0x7f) == 0x0b || (Encoding & 0x7f) == 0x2b;
}

static bool isEcall(uint32_t Encoding) { return Encoding == 0x73; }

// jal ra, jalr ra, c.jalr, and c.jal, whose encoding is c.addiw on RV64.
static bool isCall(uint32_t Encoding) {
  return (Encoding & 0xff7) == 0x0e7 ||
         ((Encoding & 0xf07f) == 0x9002 && Encoding != 0x9002) ||
         (XLen == 32 && (Encoding & 0xe003) == 0x2001);
}

static bool isReturn(uint32_t Encoding) {
  return Encoding == 0x8067 || Encoding == 0x8082;
}

// The integer register that an instruction writes, if it writes one.
static unsigned getDestination(uint32_t Encoding) {
  if (isCall(Encoding))
    return RegRA;
  if ((Encoding & 3) == 0)
    return 8 + (Encoding >> 2 & 7);
  // c.srli, c.and and the rest of their group.
  if ((Encoding & 0xe003) == 0x8001)
    return 8 + (Encoding >> 7 & 7);
  return Encoding >> 7 & 31;
}

//===----------------------------------------------------------------------===//
// Execution
//===----------------------------------------------------------------------===//

static _Noreturn void fail(const char *Reason) {
  writeFailure(Reason);
  flushTrace();
  _exit(EXIT_FAILURE);
}

static uint64_t readRegister(unsigned Number) {
  uint64_t Value = 0;
  g_byte_array_set_size(RegisterBytes, 0);
  if (!qemu_plugin_read_register(Registers[Number], RegisterBytes))
    fail("QEMU cannot read the program's registers");
  memcpy(&Value, RegisterBytes->data, RegisterBytes->len);
  return le64toh(Value);
}

static void setTracing(unsigned VCPU, bool On) {
  Tracing = On;
  Unreported = AllRegisters;
  qemu_plugin_u64_set(TracingFlag, VCPU, On);
  writeMarker(On ? TraceEnter : TraceLeave);
}

static void onEntry(unsigned VCPU, void *Data) {
  if (!IsFirstThread) {
    *CalledElsewhere = true;
    return;
  }
  if (Tracing)
    return;
  Call.ReturnPC = readRegister(RegRA);
  Call.SP = readRegister(RegSP);
  Call.FramelessCallees = 0;
  setTracing(VCPU, true);
}

static void onBlock(unsigned VCPU, void *Data) {
  const Instruction *First = Data;
  if (First->PC == Call.ReturnPC && readRegister(RegSP) == Call.SP)
    setTracing(VCPU, false);
}

static void onCall(unsigned VCPU, void *Data) {
  if (readRegister(RegSP) == Call.SP)
    ++Call.FramelessCallees;
}

// A function that is left in any other way than by returning would go on being
// charged for its caller's code. longjmp, the unwinder and swapcontext all end
// in a return, with the stack at or above the function's own.
static void onReturn(unsigned VCPU, void *Data) {
  uint64_t SP = readRegister(RegSP);
  if (SP < Call.SP || (SP == Call.SP && readRegister(RegRA) == Call.ReturnPC))
    return;
  if (SP > Call.SP || Call.FramelessCallees-- == 0)
    fail("the function was left by longjmp, an exception or a switch of "
         "stacks; choose one that returns");
}

static void onInstruction(unsigned VCPU, void *Data) {
  const Instruction *Inst = Data;
  writeInstruction(Inst->PC, Inst->Encoding);
}

static void onDetails(unsigned VCPU, void *Data) {
  const Instruction *Inst = Data;
  if (Unreported == AllRegisters)
    writeRegisters(readRegister);
  else if (Unreported)
    writeResult(readRegister(Unreported));
  // sigreturn changes them all.
  Unreported =
      isEcall(Inst->Encoding) ? AllRegisters : getDestination(Inst->Encoding);
  reportMapping(Inst->PC, Inst->HostAddress);
}

static void onEcall(unsigned VCPU, void *Data) {
  if (IsFirstThread)
    onInstruction(VCPU, Data);
}

static void onCustom(unsigned VCPU, void *Data) {
  const Instruction *Inst = Data;
  if (!IsFirstThread)
    return;
  onInstruction(VCPU, Data);
  writeSources(readRegister(Inst->Encoding >> 15 & 31),
               readRegister(Inst->Encoding >> 20 & 31));
}

static void onAccess(unsigned VCPU, qemu_plugin_meminfo_t Info,
                     uint64_t Address, void *Data) {
  if (Tracing)
    writeAccess(qemu_plugin_mem_is_store(Info) ? TraceStore : TraceLoad,
                1 << qemu_plugin_mem_size_shift(Info), Address);
}

static void onSyscall(unsigned VCPU, int64_t Number, uint64_t A1, uint64_t A2,
                      uint64_t A3, uint64_t A4, uint64_t A5, uint64_t A6,
                      uint64_t A7, uint64_t A8, void *Data) {
  if (Tracing && (Number == SyscallClone || Number == SyscallClone3))
    fail("the traced code starts a thread or a process, whose work would not "
         "be seen; choose a function that does not");
}

static void onExit(void *Data) {
  if (IsForkedChild)
    return;
  if (*CalledElsewhere)
    writeFailure("the function was called in another thread or process; only "
                 "the program's first thread can be traced");
  else
    writeMarker(TraceEnd);
  flushTrace();
}

// Nobody is left to want the run once whoever started it is gone.
static void dieWithParent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

static void onForkedChild(void) {
  IsFirstThread = false;
  IsForkedChild = true;
  abandonTrace();
  dieWithParent();
}

//===----------------------------------------------------------------------===//
// Translation
//===----------------------------------------------------------------------===//

static gboolean isSameInstruction(const void *Left, const void *Right) {
  const Instruction *L = Left, *R = Right;
  return L->PC == R->PC && L->Encoding == R->Encoding;
}

// Code is translated many times over, so callbacks share one description of
// each instruction. User-mode QEMU translates under a lock.
static Instruction *describe(const struct qemu_plugin_insn *Insn) {
  uint32_t Bytes = 0;
  qemu_plugin_insn_data(Insn, &Bytes, sizeof Bytes);
  Instruction Key = {qemu_plugin_insn_vaddr(Insn), le32toh(Bytes),
                     (uintptr_t)qemu_plugin_insn_haddr(Insn)};
  Instruction *Inst = g_hash_table_lookup(Instructions, &Key);
  if (!Inst) {
    Inst = g_memdup2(&Key, sizeof Key);
    g_hash_table_add(Instructions, Inst);
  }
  return Inst;
}

static bool isEntry(uint64_t PC) {
  for (unsigned I = 0; I < EntryOffsets->len; ++I)
    if (PC ==
        qemu_plugin_start_code() + g_array_index(EntryOffsets, uint64_t, I))
      return true;
  return false;
}

static void always(struct qemu_plugin_insn *Insn,
                   qemu_plugin_vcpu_udata_cb_t Callback, Instruction *Inst) {
  qemu_plugin_register_vcpu_insn_exec_cb(Insn, Callback, QEMU_PLUGIN_CB_R_REGS,
                                         Inst);
}

static void whileTracing(struct qemu_plugin_insn *Insn,
                         qemu_plugin_vcpu_udata_cb_t Callback,
                         Instruction *Inst) {
  qemu_plugin_register_vcpu_insn_exec_cond_cb(
      Insn, Callback, QEMU_PLUGIN_CB_R_REGS, QEMU_PLUGIN_COND_NE, TracingFlag,
      0, Inst);
}

static void onTranslate(struct qemu_plugin_tb *Block, void *Data) {
  bool FollowsCalls = EntryOffsets->len != 0;
  if (FollowsCalls)
    qemu_plugin_register_vcpu_tb_exec_cond_cb(
        Block, onBlock, QEMU_PLUGIN_CB_R_REGS, QEMU_PLUGIN_COND_NE, TracingFlag,
        0, describe(qemu_plugin_tb_get_insn(Block, 0)));

  for (size_t I = 0; I < qemu_plugin_tb_n_insns(Block); ++I) {
    struct qemu_plugin_insn *Insn = qemu_plugin_tb_get_insn(Block, I);
    Instruction *Inst = describe(Insn);

    if (isEntry(Inst->PC))
      always(Insn, onEntry, Inst);
    if (FollowsCalls && isCall(Inst->Encoding))
      whileTracing(Insn, onCall, Inst);
    if (FollowsCalls && isReturn(Inst->Encoding))
      whileTracing(Insn, onReturn, Inst);
    if (WantsDetails)
      whileTracing(Insn, onDetails, Inst);

    if (isCustom(Inst->Encoding)) {
      always(Insn, onCustom, Inst);
    } else if (isEcall(Inst->Encoding)) {
      always(Insn, onEcall, Inst);
    } else {
      whileTracing(Insn, onInstruction, Inst);
      qemu_plugin_register_vcpu_mem_cb(Insn, onAccess, QEMU_PLUGIN_CB_NO_REGS,
                                       QEMU_PLUGIN_MEM_RW, NULL);
    }
  }
}

//===----------------------------------------------------------------------===//
// Start-up
//===----------------------------------------------------------------------===//

static void onVCPUInit(unsigned VCPU, void *Data) {
  if (RegisterBytes)
    return;
  RegisterBytes = g_byte_array_new();
  // The list starts with x0 to x31.
  g_autoptr(GArray) List = qemu_plugin_get_registers();
  for (unsigned I = 0; I < NumRegisters; ++I)
    Registers[I] = g_array_index(List, qemu_plugin_reg_descriptor, I).handle;
  if (EntryOffsets->len == 0)
    setTracing(VCPU, true);
}

static bool parseOption(const char *Option, const char *Prefix,
                        uint64_t *Value) {
  return g_str_has_prefix(Option, Prefix) &&
         g_ascii_string_to_unsigned(Option + strlen(Prefix), 10, 0, UINT64_MAX,
                                    Value, NULL);
}

QEMU_PLUGIN_EXPORT int qemu_plugin_install(qemu_plugin_id_t ID,
                                           const qemu_info_t *Info, int Argc,
                                           char **Argv) {
  uint64_t Number;
  if (Info->system_emulation ||
      !parseOption(Info->target_name, "riscv", &Number)) {
    fputs("xcrypt-trace: needs user-mode RISC-V emulation\n", stderr);
    return 1;
  }
  XLen = Number;

  bool HasReader = false;
  EntryOffsets = g_array_new(false, false, sizeof Number);
  for (int I = 0; I < Argc; ++I) {
    if (parseOption(Argv[I], "entry=", &Number)) {
      g_array_append_val(EntryOffsets, Number);
    } else if (g_str_equal(Argv[I], "details=on")) {
      WantsDetails = true;
    } else if (!parseOption(Argv[I], "fd=", &Number)) {
      fprintf(stderr,
              "xcrypt-trace: expected fd=N, entry=N or details=on, not '%s'\n",
              Argv[I]);
      return 1;
    } else if (!(HasReader = addReader(Number))) {
      perror("xcrypt-trace: fd=N must name an open descriptor");
      return 1;
    }
  }
  if (!HasReader) {
    fputs("xcrypt-trace: fd=N must name an open descriptor\n", stderr);
    return 1;
  }
  writeHeader(XLen);
  CalledElsewhere = mmap(NULL, sizeof *CalledElsewhere, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (CalledElsewhere == MAP_FAILED) {
    perror("xcrypt-trace: mmap");
    return 1;
  }

  IsFirstThread = true;
  Instructions = g_hash_table_new(g_int64_hash, isSameInstruction);
  TracingFlag =
      qemu_plugin_scoreboard_u64(qemu_plugin_scoreboard_new(sizeof(uint64_t)));
  dieWithParent();
  pthread_atfork(NULL, NULL, onForkedChild);
  qemu_plugin_register_vcpu_init_cb(ID, onVCPUInit, NULL);
  qemu_plugin_register_vcpu_tb_trans_cb(ID, onTranslate, NULL);
  qemu_plugin_register_vcpu_syscall_cb(ID, onSyscall, NULL);
  qemu_plugin_register_atexit_cb(ID, onExit, NULL);
  return 0;
}
