// A trap prints a digest of what it computes.
#include "../../../../Passes/Inputs/aes.h"

#include <cstdio>

#define HOT __attribute__((noinline))

static u32 digest;

[[maybe_unused]] HOT static void fill(u8 *bytes, int length) {
  static u32 seed = 1;
  for (int i = 0; i < length; i++)
    bytes[i] = (seed = seed * 1103515245 + 12345) >> 16;
}

static void absorb(u32 x) { digest = digest * 33 + x; }

[[maybe_unused]] HOT static void absorb(const u8 *bytes, int length) {
  for (int i = 0; i < length; i++)
    absorb(bytes[i]);
}

[[maybe_unused]] static void report() { std::printf("digest %x\n", digest); }
