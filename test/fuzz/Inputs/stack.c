// Measures the stack that generated functions use, on RISC-V.

#include "fuzz-machine.h"

#include <stdio.h>

#ifdef __riscv

enum { LongestShortCall = 2, PaintedWords = 16 * 1024, Paint = 0x5ca1ab1e };

static uintptr_t Top;
// Bytes for each frame: the most that a short call wrote, and the most that any
// call held while it called another.
static unsigned long Used, Held;
static int HasMeasured;

static void record(unsigned long *Most, uintptr_t Bottom, unsigned Frames) {
  if ((Top - Bottom) / Frames > *Most)
    *Most = (Top - Bottom) / Frames;
}

void noteStack(unsigned Frames) {
  record(&Held, (uintptr_t)__builtin_frame_address(0), Frames);
}

u64 measureStack(unsigned Frames, Cipher *Function, PARAMETERS) {
  HasMeasured = 1;
  // Constant-time code has to save tables that the program owns.
  int IsBounded = N <= LongestShortCall && !driverOwnsTables();
  volatile u32 *End;
  __asm__ volatile("mv %0, sp" : "=r"(End));
  Top = (uintptr_t)End;
  volatile u32 *Word = End;
  while (IsBounded && Word != End - PaintedWords)
    *--Word = Paint;
  u64 Result = Function(ARGUMENTS);
  while (Word != End && *Word == Paint)
    ++Word;
  record(&Used, (uintptr_t)Word, Frames);
  return Result;
}

void printStackUse(void) {
  if (HasMeasured)
    printf(" # %lu %lu", Used, Held);
  Used = Held = HasMeasured = 0;
}

#else

void noteStack(unsigned Frames) {}

u64 measureStack(unsigned Frames, Cipher *Function, PARAMETERS) {
  return Function(ARGUMENTS);
}

void printStackUse(void) {}

#endif
