// Calls generated functions on the secrets that it reads, block by block.
//
//   program            prints a hash of each function's results and writes
//   program f3 f7 ...  only calls those, through `call`, for a trace

#include "fuzz.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NumCalls = 3, MaxCount = 4, MaxSubjects = 1000 };

static union {
  struct {
    struct Context C;
    u64 X[NumCalls], Y[NumCalls];
    u32 Words[256];
    u8 In[16 * MaxCount + 64], Out[16 * MaxCount + 64];
  };
  u32 Block[4096];
} Given, Used;

static u64 Hashes[MaxSubjects];

__attribute__((noinline)) u64 call(const struct Subject *S, unsigned Call,
                                   unsigned Count) {
  return S->Function(&Used.C, Used.In, Used.Out, Used.Words, Used.X[Call],
                     Used.Y[Call], Count);
}

static u64 mix(u64 Hash, u64 Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

static u64 hashResults(const struct Subject *S, u64 Hash, unsigned Round) {
  Used = Given;
  for (unsigned Call = 0; Call != NumCalls; ++Call)
    Hash = mix(Hash, call(S, Call, (Round + Call) % (MaxCount + 1)));
  for (unsigned I = 0; I != sizeof Used / sizeof(u32); ++I)
    if (Used.Block[I] != Given.Block[I])
      Hash = mix(Hash, (u64)I << 32 | Used.Block[I]);
  return Hash;
}

static int readBlock(void) {
  return read(STDIN_FILENO, &Given, sizeof Given) == sizeof Given;
}

// The names are in the order of the subjects.
static int trace(char **Names) {
  if (!readBlock())
    return 1;
  Used = Given;
  for (const struct Subject *S = Subjects; *Names; ++S) {
    if (strcmp(S->Name, *Names) != 0)
      continue;
    ++Names;
    for (unsigned Call = 0; Call != NumCalls; ++Call)
      call(S, Call, 1 << Call);
  }
  return 0;
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return trace(Argv + 1);
  for (unsigned Round = 0; readBlock(); ++Round)
    for (unsigned I = 0; Subjects[I].Name; ++I)
      Hashes[I] = hashResults(&Subjects[I], Hashes[I], Round);
  for (unsigned I = 0; Subjects[I].Name; ++I)
    printf("%s: %08x%08x\n", Subjects[I].Name, (unsigned)(Hashes[I] >> 32),
           (unsigned)Hashes[I]);
  return 0;
}
