// Calls each generated function on inputs that depend only on its name, and
// prints a hash of all that it returned and wrote. A complaint follows a "!",
// and measurements a "#".
//
// With an argument it makes few and short calls. That is for constant-time
// mode, which may refill the on-chip tables for every lookup.

#include "fuzz-machine.h"

#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#endif

#define COUNT(Array) (sizeof(Array) / sizeof *(Array))

enum { Slack = 64, BufferSize = 16 * 255 + 2 * Slack, EdgeWords = 1 + 64 };

typedef u32 __attribute__((may_alias)) AnyWord;

static struct Context Context;
static _Alignas(8) u32 Input[BufferSize / 4], Output[BufferSize / 4];
static u32 OutputWords[256];
static u32 State, Hash;
static int IsBrief, OwnsTables;
static const char *Complaint;

const struct Trailing *Edge;
struct Context *Absent;
u32 EdgeMask = 0x3f3f3f3f;

static u32 next(void) {
  State ^= State << 13;
  State ^= State >> 17;
  return State ^= State << 5;
}

static u32 below(u32 Bound) { return (next() >> 4) % Bound; }

// Random words almost never hold the values on which idioms go wrong.
static u32 nextWord(void) {
  static const u16 Corners[] = {0, 0, 0, 1, 2, 32, 0x100, 0x8000, 0xffff};
  u32 Word = 0;
  for (int Half = 0; Half != 2; ++Half)
    Word =
        Word << 16 | (below(3) ? (u16)next() : Corners[below(COUNT(Corners))]);
  return Word;
}

static u64 nextLong(void) {
  u64 High = nextWord();
  return High << 32 | nextWord();
}

static void fill(void *Memory, size_t Size) {
  for (size_t I = 0; I != Size / 4; ++I)
    ((AnyWord *)Memory)[I] = next();
}

static void absorb(u32 Word) {
  Hash = (Hash ^ Word) * 0x9e3779b1;
  Hash ^= Hash >> 15;
}

static void absorbAll(const void *Memory, size_t Size) {
  for (size_t I = 0; I != Size / 4; ++I)
    absorb(((const AnyWord *)Memory)[I]);
}

__attribute__((noinline)) u32 disturb(struct Context *C, u32 Value) {
  for (u32 I = Value & 15; I < 256; I += 16) {
    C->Rows[I >> 4 & 3][I] += Value;
    C->Flat[I + (Value & 0x300)] ^= Value;
    C->Bytes[I] += 1;
  }
  return C->Rows[0][Value >> 24] ^ C->Bytes[Value >> 8 & 255];
}

// Anywhere in the context, but often just touching one end of a table.
static u8 *overlapContext(unsigned Count) {
  static const size_t Ends[] = {
      offsetof(struct Context, Rows),   offsetof(struct Context, Rows[1]),
      offsetof(struct Context, Bytes),  offsetof(struct Context, Flat),
      offsetof(struct Context, Halves), offsetof(struct Context, Longs)};
  size_t Last = sizeof Context - 16 * Count - Slack;
  size_t Offset = Ends[below(COUNT(Ends))];
  Offset -= below(5);
  if (below(2))
    Offset = Offset + 4 - (Count << below(5));
  return (u8 *)&Context + (Offset <= Last && below(3) ? Offset : below(Last));
}

static unsigned chooseCount(const struct Subject *S, int IsLast) {
  // 17 blocks take a stream cipher through its whole table.
  if (IsBrief)
    return IsLast && S->MaxCount >= 17 ? 17 : below(3);
  return below(below(4) ? 4 : S->MaxCount + 1);
}

static void call(const struct Subject *S, int IsLast) {
  // A stale copy of a table must show.
  for (int I = 0; I != 32; ++I) {
    size_t Word = below(sizeof Context / 4);
    ((AnyWord *)&Context)[Word] = next();
  }
  for (size_t I = 0; I != COUNT(Context.Narrow); ++I) {
    Context.Narrow[I] = nextWord() & (Input[I] % 8 ? 0xffff : 0x1ffff);
    Input[I] = nextWord();
  }

  unsigned Count = chooseCount(S, IsLast);
  const u8 *In = (u8 *)Input + (below(4) ? 0 : below(8));
  u8 *Out = (u8 *)Output + below(8);
  u32 *Words = OutputWords;
  switch (below(12)) {
  case 0:
    In = Out;
    break;
  case 1:
    In = (u8 *)Output + below(16);
    break;
  case 2:
    In = overlapContext(Count);
    break;
  case 3:
  case 4:
    Out = overlapContext(Count);
    break;
  case 5:
    Words = Context.Rows[below(4)];
    break;
  case 6:
    Words = Context.Flat + below(769);
    break;
  default:
    break;
  }

  u64 X = nextLong(), Y = nextLong();
  u64 Result = S->Function(&Context, In, Out, Words, X, Y, Count);
  absorb(Result);
  absorb(Result >> 32);
  absorbAll(Output, 16 * Count + 2 * Slack);
}

void complain(const char *Reason) {
  if (!Complaint)
    Complaint = Reason;
}

int driverOwnsTables(void) { return OwnsTables; }

#ifdef __riscv_xcryptptlu
static void ownTables(void) {
  OwnsTables = 1;
  for (unsigned I = 0; I != 256; ++I) {
    cx_ptlw(I, ~I, 0, 4, 0);
    cx_ptlw(I, I, 7, 4, 0);
  }
}

// Automatic code must leave a user's tables alone, and tag or wipe its own.
static void checkTables(void) {
  int AreWrong = (cx_ptlchk(0) < 0) != OwnsTables;
  for (unsigned I = 0; OwnsTables && I != 256; ++I)
    AreWrong |=
        (u32)cx_ptlu(I, 1, 4, 0, 0) != ~I || (u32)cx_ptlu(I, 1, 4, 0, 7) != I;
  if (AreWrong)
    complain(OwnsTables ? "the program's tables did not survive"
                        : "the tables were left as the program's");
  if (OwnsTables || AreWrong)
    cx_ptlclr();
  OwnsTables = 0;
}
#else
static void ownTables(void) {}
static void checkTables(void) {}
#endif

void releaseTables(void) {
  if (OwnsTables)
    checkTables();
}

// Calls First and Second in turns of `Burst` calls.
static void run(const struct Subject *First, const struct Subject *Second,
                unsigned Calls, unsigned Burst) {
  // The name comes first, so that a crash leaves it on the last line.
  printf(First == Second ? "%s:" : "%s,%s:", First->Name, Second->Name);
  fflush(stdout);

  Hash = 0;
  for (const char *Letter = Second->Name; *Letter; ++Letter)
    absorb(*Letter);
  State = Hash | 1;
  fill(&Context, sizeof Context);
  fill(Input, sizeof Input);
  fill(Output, sizeof Output);
  fill(OutputWords, sizeof OutputWords);

  unsigned OwnedCalls = IsBrief ? 1 : 8;
  if (IsBrief)
    Calls = 6;
  ownTables();
  for (unsigned I = 1; I <= Calls; ++I) {
    call(I / Burst % 2 ? First : Second, I == Calls);
    if (I == OwnedCalls || I == Calls)
      checkTables();
    if (I % 8 == 0 || I == Calls) {
      absorbAll(&Context, sizeof Context);
      absorbAll(OutputWords, sizeof OutputWords);
    }
  }
  printf(" %08lx", (unsigned long)Hash);
  if (Complaint)
    printf(" ! %s", Complaint);
  Complaint = NULL;
  printStackUse();
  putchar('\n');
}

enum { Page = 4096, Slots = 3 };

void *fence(unsigned Slot, const void *Data, unsigned Size, int IsAfter) {
#ifdef __linux__
  static char *Pages[Slots];
  if (!Pages[Slot]) {
    char *All =
        mmap(NULL, 3 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (All == MAP_FAILED || mprotect(All + Page, Page, PROT_READ | PROT_WRITE))
      abort();
    Pages[Slot] = All + Page;
  }
#else
  static _Alignas(8) char Pages[Slots][Page];
#endif
  return memcpy(Pages[Slot] + (IsAfter ? Page - Size : 0), Data, Size);
}

static jmp_buf Leave;

void leaveIf(int Condition) {
  if (Condition)
    longjmp(Leave, 1);
}

#if defined(__linux__) && defined(__riscv)
static sigjmp_buf Stop;

static void setTimer(int Microseconds) {
  struct itimerval Timer = {{0, Microseconds}, {0, Microseconds}};
  if (setitimer(ITIMER_REAL, &Timer, NULL))
    abort();
}

// To leave any sooner could skip a wipe of the on-chip tables.
static void leaveSpin(int Number, siginfo_t *Info, void *Interrupted) {
  enum { JumpToSelf = 0x6f, ShortJumpToSelf = 0xa001 };
  const u16 *Code = (u16 *)((ucontext_t *)Interrupted)->uc_mcontext.__gregs[0];
  if (Code[0] == ShortJumpToSelf || (Code[0] == JumpToSelf && Code[1] == 0)) {
    setTimer(0);
    siglongjmp(Stop, 1);
  }
}

static u64 spin(Attempt *Function, const struct Context *C, const u32 *Keys,
                unsigned Count, u64 X) {
  if (sigsetjmp(Stop, 1))
    return 0;
  struct sigaction Action = {.sa_sigaction = leaveSpin, .sa_flags = SA_SIGINFO};
  sigaction(SIGALRM, &Action, NULL);
  setTimer(500);
  return Function(C, Keys, Count, X);
}
#else
#define spin(...) 0
#endif

u64 attempt(Attempt *Function, const struct Context *C, const u32 *Keys,
            unsigned Count, u64 X, int WillSpin) {
  if (setjmp(Leave))
    return 0;
  return WillSpin ? spin(Function, C, Keys, Count, X)
                  : Function(C, Keys, Count, X);
}

int main(int Argc, char **Argv) {
  IsBrief = Argc > 1;
  u32 Table[EdgeWords];
  State = 1;
  fill(Table, sizeof Table);
  Edge = fence(Slots - 1, Table, sizeof Table, 1);

  for (const struct Subject *S = Subjects; S->Name; ++S)
    run(S, S, S->Calls, 1);

  // Ciphers that compete for the on-chip tables.
  const struct Subject *Previous = NULL;
  for (const struct Subject *S = Subjects; S->Name; ++S) {
    if (S->Calls < 100)
      continue;
    if (Previous)
      run(Previous, S, 120, S->Calls % 2 ? 1 : 40);
    Previous = S;
  }
  return 0;
}
