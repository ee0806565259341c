// Makes things happen to a running cipher, at a place that is the same in every
// run. RV32's C library has no mappings or signals, so this asks the kernel.

#include "fuzz-machine.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum { Page = 4096, Half = 4 * Page, NoAccess = 0, ReadAndWrite = 3 };

#ifdef __riscv
enum { RtSigaction = 134, Mprotect = 226 };

static void callKernel(long Number, long First, long Second, long Third,
                       long Fourth) {
  register long A0 __asm__("a0") = First, A1 __asm__("a1") = Second,
                   A2 __asm__("a2") = Third, A3 __asm__("a3") = Fourth,
                   A7 __asm__("a7") = Number;
  __asm__ volatile("ecall"
                   : "+r"(A0)
                   : "r"(A1), "r"(A2), "r"(A3), "r"(A7)
                   : "memory");
  if (A0)
    abort();
}
#else
#include <sys/mman.h>
#endif

static _Alignas(Page) u8 Arena[2 * Half];
static int UpperAccess = ReadAndWrite;

static void protectUpperHalf(int Access) {
  if (Access == UpperAccess)
    return;
  UpperAccess = Access;
#ifdef __riscv
  callKernel(Mprotect, (long)(Arena + Half), Half, Access, 0);
#else
  if (mprotect(Arena + Half, Half, Access))
    abort();
#endif
}

void *split(const void *Data, unsigned Size, unsigned Offset) {
  protectUpperHalf(ReadAndWrite);
  return memcpy(Arena + Half - Offset, Data, Size);
}

void shrink(void) { protectUpperHalf(NoAccess); }

// Runs `Function` with one buffer split, and then makes sure of the fault.
static u64 runIntoFault(enum Buffer Where, unsigned Offset, Cipher *Function,
                        PARAMETERS) {
  struct Context *Original = C;
  if (Where == InContext)
    C = split(C, sizeof *C, Offset & -_Alignof(struct Context));
  else
    In = split(In, 16 * N + 64, Offset);
#ifdef __riscv
  shrink();
#endif
  u64 Result = Function(ARGUMENTS);
  (void)*(volatile u8 *)(Arena + Half);
  if (C != Original)
    *Original = *C;
  return Result;
}

#ifdef __riscv

enum { IllegalInstruction = 4, SegmentationFault = 11 };

// The start of Linux's ucontext_t.
struct Interrupted {
  long Flags, Link, Stack[3];
  u8 Mask[128];
  _Alignas(16) uintptr_t PC;
};
typedef void Handler(int Signal, void *Info, struct Interrupted *State);

// The signal is not blocked in its handler, so a jump has no mask to restore.
static void handle(int Signal, Handler *Function) {
  enum { WithInfo = 4, NotDeferred = 0x40000000 };
  struct {
    Handler *Function;
    long Flags;
    u32 Mask[2];
  } Action = {Function, WithInfo | NotDeferred, {0, 0}};
  callKernel(RtSigaction, Signal, (long)&Action, 0, sizeof Action.Mask);
}

// A second fault, or one of the program's own, must be a crash.
static void endFault(void) {
  handle(SegmentationFault, NULL);
  protectUpperHalf(ReadAndWrite);
}

// Where the program goes on when the signal's handler returns.
static volatile uintptr_t OtherPC;

// The fault leads into the interrupt function. Its last instruction is illegal
// in user mode, and leads back.
static void divert(int Signal, void *Info, struct Interrupted *State) {
  if (Signal == SegmentationFault)
    endFault();
  else
    handle(Signal, NULL);
  uintptr_t PC = State->PC;
  State->PC = OtherPC;
  OtherPC = PC;
}

u64 interruptAt(enum Buffer Where, unsigned Offset, void (*Handler)(void),
                Cipher *Function, PARAMETERS) {
  OtherPC = (uintptr_t)Handler;
  handle(SegmentationFault, divert);
  handle(IllegalInstruction, divert);
  return runIntoFault(Where, Offset, Function, ARGUMENTS);
}

static jmp_buf Abandon;

static void jumpOut(int Signal, void *Info, struct Interrupted *State) {
  endFault();
  longjmp(Abandon, 1);
}

static void invert(void *Begin, const void *End) {
  for (volatile u32 *Word = Begin; Word != End; ++Word)
    *Word = ~*Word;
}

static u64 hashTables(void) {
  u64 Hash = 0;
#define ABSORB(Table) Hash = Hash * 31 + cx_ptlu(I, 1, sizeof(long), 0, Table)
  for (unsigned I = 0; I != 256; ++I) {
    ABSORB(0), ABSORB(1), ABSORB(2), ABSORB(3);
    ABSORB(4), ABSORB(5), ABSORB(6), ABSORB(7);
    Hash ^= Hash >> 29;
  }
  return Hash;
}

static u64 abandonOnce(enum Buffer Where, unsigned Offset, Cipher *Function,
                       PARAMETERS) {
  cx_ptlclr();
  handle(SegmentationFault, jumpOut);
  if (!setjmp(Abandon))
    runIntoFault(Where, Offset, Function, ARGUMENTS);
  if (cx_ptlchk(0) < 0)
    complain("after the jump, the tables count as the program's");
  return hashTables();
}

// What differs between two keys depends on the key.
void abandonAt(enum Buffer Where, unsigned Offset, Cipher *Function,
               PARAMETERS) {
  static struct Context Keys;
  static u8 Output[16 * 255 + 64];
  static u32 OutputWords[256];
  releaseTables();
  u64 Left[2];
  for (int Key = 0; Key != 2; ++Key) {
    Keys = *C;
    if (Key)
      invert(&Keys, &Keys + 1);
    Left[Key] = abandonOnce(Where, Offset, Function, &Keys, In, Output,
                            OutputWords, X, Y, N);
  }
  if (Left[0] != Left[1])
    complain("after the jump, entries that depend on the key are on chip");
}

static struct Context *FiberContext;
static void *FiberStack;

u64 runFiber(Cipher *Function, PARAMETERS) {
  FiberContext = C;
  FiberStack = __builtin_frame_address(0);
  volatile u64 Result = Function(ARGUMENTS);
  return Result;
}

static void cachePages(const void *Begin, const void *End) {
  for (const u8 *At = (const u8 *)Begin - (uintptr_t)Begin % Page;
       At < (const u8 *)End; At += Page) {
    volatile u8 Sum = cx_sboxa_b(At, 0, 0, 0, 0) + cx_sboxa_b(At, 0, 1, 0, 0) +
                      cx_sboxa_b(At, 0, 2, 0, 0) + cx_sboxa_b(At, 0, 3, 0, 0);
    (void)Sum;
  }
}

// A second thread would have to spin until the fiber came, since a system call
// synchronises. Instead this hart's caches are filled as that one's would be,
// from memory that holds other values for the moment.
void migrate(void) {
  void *Callers = __builtin_frame_address(0);
  invert(FiberContext, FiberContext + 1);
  invert(Callers, FiberStack);
  cx_sboxsync(0), cx_sboxsync(1), cx_sboxsync(2), cx_sboxsync(3);
  cachePages(FiberContext, FiberContext + 1);
  cachePages(Callers, FiberStack);
  invert(FiberContext, FiberContext + 1);
  invert(Callers, FiberStack);
}

#else

u64 interruptAt(enum Buffer Where, unsigned Offset, void (*Handler)(void),
                Cipher *Function, PARAMETERS) {
  Handler();
  return runIntoFault(Where, Offset, Function, ARGUMENTS);
}

void abandonAt(enum Buffer Where, unsigned Offset, Cipher *Function,
               PARAMETERS) {}

u64 runFiber(Cipher *Function, PARAMETERS) { return Function(ARGUMENTS); }

void migrate(void) {}

#endif
