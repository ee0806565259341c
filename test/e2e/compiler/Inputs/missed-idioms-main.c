// Prints what each function of missed-idioms.c gives on edge cases and noise.
// They are called through volatile pointers, so that each is compiled alone.

#include "missed-idioms.c" // NOLINT(bugprone-suspicious-include)

#include <stdio.h>

#define CALL(f, ...) (*(__typeof__(f) *volatile[]){f})(__VA_ARGS__)
#define SHOW(f, ...) show(#f, CALL(f, __VA_ARGS__))
#define SHOW_MEMORY(f, ...)                                                    \
  (CALL(f, __VA_ARGS__), show(#f, words[0]), show(#f, words[1]))

static void show(const char *name, u64 value) {
  printf("%s %lx%08lx\n", name, (unsigned long)(value >> 32),
         (unsigned long)(u32)value);
}

static u64 noise(void) {
  static u64 state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

static void show_all(u64 a, u64 b, const u32 *table) {
  u64 words[4] = {a, b, noise(), noise()};
  u8 *bytes = (u8 *)words;
  struct halves halves = {a, b};

  SHOW(rol_by_add, a, 1 + b % 31);
  SHOW(ror_by_xor, a, 1 + b % 63);
  SHOW(rol_one_more, a, b);
  SHOW(ror_after_or, a);
  SHOW(swap_end_bits, a);
  SHOW(reverse_and_rotate, a);
  SHOW(load_le32, bytes + b % 8);
  SHOW(load_be32, bytes + b % 8);
  SHOW(join_halves, &halves);
  SHOW(wide_index, table, a);
  SHOW(rol_negated, a, b);
  SHOW(ror_after_and, a);
  SHOW(rol_after_mul, a);
  SHOW(reverse_in_steps, a);
  SHOW(partial_rotate, a);
  SHOW(xor_masked_counts, a, b);
  SHOW(not_a_byte_swap, a);
  SHOW(le32_zero_extended, bytes + b % 8);
  SHOW(far_table, (const u8 *)((uintptr_t)bytes - 0x90000000u));
  SHOW(ct_bit_to_value, a, b);
  SHOW(ct_pick, a, b, ~b);
  SHOW(ct_scan, words, a);
  SHOW(ct_idea_mul, a, b);
  SHOW(store_between_loads, bytes, bytes + b % 5);
  SHOW_MEMORY(add_be16, bytes + b % 8, b);
  SHOW_MEMORY(xor_block, words, words + 2);
  SHOW_MEMORY(ct_masked_xor, words, words + 2, b % 3, a);
}

int main(void) {
  static const u64 edges[] = {0, 1, 2, 31, 32, 0x120000, 0x80000000, ~0ull};
  static u32 table[4096];
  for (int i = 0; i < 4096; i++)
    table[i] = noise();
  for (int i = 0; i < 64; i++) {
    show_all(edges[i / 8], edges[i % 8], table);
    u64 first = noise();
    show_all(first, noise(), table);
  }
  return 0;
}
