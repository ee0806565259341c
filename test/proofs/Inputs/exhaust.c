// Tries inputs on functions that report what a proof claimed about them, and
// prints the name of each for which the claim is false.
//
// With an argument it tries every pair of 16-bit inputs. Otherwise one of the
// two is among the edge cases and a few others.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifndef SUBJECTS
#define SUBJECTS X(subject)
#endif

static uint32_t Wrong;

// Called with the values of a claim. Assumed holds the bits of the inputs that
// the proof took to be zero.
__attribute__((always_inline)) void observe(uint64_t Result, uint64_t X,
                                            uint64_t Y, uint64_t Assumed) {
  uint32_t A = (uint16_t)X ? (uint16_t)X : 65536;
  uint32_t B = (uint16_t)Y ? (uint16_t)Y : 65536;
  // Only 65536 * 65536 needs more than 32 bits.
  uint32_t Expected = (A & B) == 65536 ? 1 : A * B % 65537;
  Wrong |= (Assumed == 0) & (Result != (uint16_t)Expected);
}

static bool isInSlice(uint32_t A) {
  return A < 8 || A > 65535 - 8 || A % 4099 == 0 || !(A & (A - 1)) ||
         !(A & (A + 1));
}

// The inputs of one sweep. Each is Fixed | the counter & Sweeps | noise & Dirt.
struct Input {
  uint32_t Fixed, Sweeps, Dirt;
};

static uint32_t at(struct Input In, uint32_t Counter) {
  return In.Fixed | (Counter & In.Sweeps) | (Counter * 0x9e3779b1 & In.Dirt);
}

__attribute__((noinline)) static bool
holds(void (*Sweep)(struct Input, struct Input), bool Exhaust) {
  Wrong = 0;
  for (uint32_t A = 0; A != 65536; ++A) {
    if (Exhaust || isInSlice(A))
      Sweep((struct Input){A, 0, 0}, (struct Input){0, 0xffff, 0});
    if (!isInSlice(A))
      continue;
    // The other way round, and with bits above 15 in neither, either or both.
    for (uint32_t Dirty = 0; Dirty != 4; ++Dirty)
      Sweep((struct Input){0, 0xffff, Dirty & 1 ? 0xffff0000 : 0},
            (struct Input){A, 0, Dirty & 2 ? 0xffff0000 : 0});
  }
  return !Wrong;
}

#define ROLLED _Pragma("clang loop interleave(disable) unroll(disable)")
#define X(Name)                                                                \
  uint32_t Name(uint32_t, uint32_t);                                           \
  static void sweep##Name(struct Input A, struct Input B) {                    \
    ROLLED for (uint32_t Counter = 0; Counter != 65536; ++Counter)             \
        Name(at(A, Counter), at(B, Counter));                                  \
  }
SUBJECTS
#undef X

int main(int Count, char **Arguments) {
  (void)Arguments;
#define X(Name)                                                                \
  if (!holds(sweep##Name, Count > 1))                                          \
    puts(#Name);
  SUBJECTS
  return 0;
}
