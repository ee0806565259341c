// Calls each function of textbook.c often enough for its tables to stay on
// chip, or only the one that is named, and prints a hash of the results.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

void byte_rounds(u8 *, const u8 *, int), product_boxes(u8 *, const u8 *, int);
u64 wires_by_table(u64), wires_by_formula(u64), swap_end_bits64(u64),
    halves_rotated(u64), nibble_layers(u64, const u64 *, int),
    summed_bytes(const u8 *);
u32 mirror(u32), times_constants(u8), crc_step(u32, u8), never_written(u32),
    declared_only(u32, const u32 *), sigma(u32),
    last_round_key(u32, const u32 *, u8);
u16 mul_by_rotate(u16, u16);
u8 doubled_often(u8), six_columns(u32);

const u32 elsewhere[4][256] = {{1, 2, 3}, {4, 5}, {6}, {7, 8, 9}};

enum { CALLS = 300 };

static union {
  u8 bytes[256];
  u32 words[64];
  u64 doubles[32];
} key, state;

#define CALL(name, result)                                                     \
  if (argc < 2 || !strcmp(argv[1], #name)) {                                   \
    u64 x = 0;                                                                 \
    for (int i = 0; i < CALLS; i++)                                            \
      x = (x ^ x >> 29 ^ (result)) * 0x9e3779b97f4a7c15 + i;                   \
    printf(#name " %08x%08x\n", (unsigned)(x >> 32), (unsigned)x);             \
  }
#define PURE(name, ...) CALL(name, name(__VA_ARGS__))
#define IN_PLACE(name)                                                         \
  CALL(name, (name(state.bytes, key.bytes, 10), state.doubles[i & 1]))

int main(int argc, char **argv) {
  for (int i = 0; i < 256; i++)
    key.bytes[i] = i * i * 29 + (i >> 2);
  IN_PLACE(byte_rounds)
  IN_PLACE(product_boxes)
  PURE(wires_by_table, x)
  PURE(wires_by_formula, x)
  PURE(mirror, x)
  PURE(nibble_layers, x, key.doubles, 16)
  PURE(times_constants, x)
  PURE(doubled_often, x)
  PURE(crc_step, x, x >> 40)
  PURE(mul_by_rotate, i % 7 ? x : 0, i % 5 ? x >> 32 : 0)
  PURE(declared_only, x, key.words)
  PURE(never_written, x)
  PURE(six_columns, x)
  PURE(sigma, x)
  PURE(last_round_key, x, key.words, i % 15)
  PURE(summed_bytes, key.bytes + i % 200)
  PURE(swap_end_bits64, x)
  PURE(halves_rotated, x)
}
