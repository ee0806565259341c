// Places the buffers of generated block ciphers; see fuzz-blocks.h.

#define REPLACES_DOUBLING
#include "fuzz-blocks.h"
#include "fuzz-machine.h"

// The keys are in the middle, with room for both buffers on each side.
enum { Side = 640, ArenaBytes = Side + 512 + Side, Placements = 4 };

static _Alignas(16) u8 Arena[ArenaBytes];
static u32 Random, Runs;
static u8 *Keys, *Out;
static struct Buffers Current;

static u32 draw(void) {
  Random = Random * 1664525 + 1013904223;
  return Random ^ Random >> 16;
}

static u32 hashBytes(u32 Hash, const u8 *Bytes, unsigned Size) {
  for (unsigned I = 0; I != Size; ++I)
    Hash = Hash * 16777619 + Bytes[I];
  return Hash;
}

// An offset for data, relative to another buffer of `Size` bytes.
static int drawOverlap(int Size) {
  int Own = Current.DataBytes, Step = Current.DataAlignment;
  int Edge = ((int)(draw() % 3) - 1) * Step;
  switch (draw() % 5) {
  case 0:
    return 0;
  case 1:
    return -Own + Step + Edge;
  case 2:
    return Size - Step + Edge;
  default:
    return (int)(draw() % (Size + Own)) - Own;
  }
}

static u8 *aligned(u8 *Pointer, unsigned Alignment) {
  return Pointer - (uintptr_t)Pointer % Alignment;
}

static u8 *placeOnPage(unsigned Slot, const u8 *Data, unsigned Size) {
  return fence(Slot, Data, Size, draw() % 4);
}

u32 touchBuffers(void) {
#ifdef __riscv_xcryptptlu
  // Seldom, or the misses would never add up to a fill.
  if (Runs % 16 == 0 && !driverOwnsTables())
    cx_ptlclr();
#endif
  if (Current.AreApart)
    return 0;
  u32 Hash = hashBytes(0, Out, Current.DataBytes);
  Out[Hash % Current.DataBytes] += 1;
  Keys[Hash % Current.KeyBytes] += 1;
  return Hash;
}

void checkWiped(void) {
#ifdef __riscv
  enum { Depth = 1024, MinRun = 8 };
  volatile u32 *Top;
  __asm__ volatile("mv %0, sp" : "=r"(Top));
  unsigned Run = 0, Longest = 0;
  u32 Last = 0;
  for (volatile u32 *At = Top - Depth; At != Top; *At++ = 0) {
    u32 Own = *At;
    Run = Own - Last == SCHEDULE_STEP ? Run + 1 : 1;
    Longest = Run > Longest ? Run : Longest;
    Last = Own;
  }
  if (Longest >= MinRun)
    complain("a key schedule that it wipes stayed on the stack");
#endif
}

uintptr_t hiddenAddress(void) { return (uintptr_t)Subjects; }

u8 replacedDoubling(u8 X) { return X << 1 ^ (X >> 7) * 0x1d; }

u64 runBlocks(BlockCipher *Function, struct Buffers Needs, unsigned Rounds,
              unsigned Blocks, u64 Seed) {
  Current = Needs;
  ++Runs;
  Random = Seed ^ Seed >> 32;
  AlignedWord *Words = (AlignedWord *)Arena;
  for (unsigned I = 0; I != ArenaBytes / 4; ++I)
    Words[I] = draw();

  u64 Hash = 0;
  for (int Turn = 0; Turn != Placements; ++Turn) {
    Keys =
        aligned(Arena + Side + draw() % 2 * (draw() % 8), Needs.KeyAlignment);
    u8 *In = Arena + draw() % 2 * (draw() % 8);
    Out = Arena + ArenaBytes - Side / 2 + draw() % 2 * (draw() % 8);
    switch (draw() % (Needs.AreApart ? 3 : 9)) {
    case 0:
      Keys = placeOnPage(0, Keys, Needs.KeyBytes);
      In = placeOnPage(1, In, Needs.DataBytes);
      break;
    case 1:
      Out = placeOnPage(1, Out, Needs.DataBytes);
      break;
    case 2:
      break;
    case 3:
      In = Out - Side / 2;
      Out = In + drawOverlap(Needs.DataBytes);
      break;
    case 4:
      In = Keys + drawOverlap(Needs.KeyBytes);
      break;
    case 5:
      In = Out = Keys + drawOverlap(Needs.KeyBytes);
      break;
    case 6:
      In = Out;
      break;
    default:
      Out = Keys + drawOverlap(Needs.KeyBytes);
    }
    Out = aligned(Out, Needs.DataAlignment);
    Hash +=
        Function(Keys, aligned(In, Needs.DataAlignment), Out, Rounds, Blocks);
    Hash = Hash * 5 + hashBytes(0, Out, Needs.DataBytes);
  }
  for (unsigned I = 0; I != ArenaBytes / 4; ++I)
    Hash = Hash * 33 + Words[I];
  return Hash;
}
