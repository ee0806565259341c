// Functions whose lookups are known by construction. main calls each twice.

#include <stdint.h>
#include <stdlib.h>
#include <xcrypt.h>

#define KEEP __attribute__((noinline))
enum { N = 1000 };

uint32_t words[N], sink;
uint8_t bytes[N];

uint32_t wide[256] __attribute__((aligned(1024)));
uint8_t nibbles[16], neighbour[16], letters[26];
uint16_t odd[251];
uint32_t rows[2][64];
struct {
  uint32_t first, second, third;
} records[256];
struct context {
  uint32_t keys[18], box[2][256];
} context;
struct swapper {
  uint8_t box[256];
  unsigned i, j;
} swapper;
struct {
  uint8_t data[64];
  unsigned position;
} ring;

KEEP void two_lookups(void) {
  for (int i = 0; i < N; i++)
    sink += wide[words[i] >> 24] ^ odd[words[i] % 251];
}

KEEP void short_tables(void) {
  for (int i = 0; i < N; i++)
    sink += nibbles[bytes[i]] + neighbour[bytes[i]];
}

KEEP void biased(const uint8_t *text) {
  for (; *text; text++)
    sink += letters[*text - 'a'];
}

KEEP void two_rows(void) {
  for (int i = 0; i < N; i++)
    for (volatile int row = 0; row < 2; row++)
      sink += rows[row][words[i] >> 26];
}

KEEP void whole_records(void) {
  for (int i = 0; i < N; i++) {
    uint8_t index = words[i] >> 8;
    sink += records[index].first ^ records[index].second ^ records[index].third;
  }
}

static inline uint32_t mix(const struct context *c) {
  uint32_t x = 0;
  for (int i = 0; i < N; i++) {
    x ^= words[i] ^ c->keys[i & 15];
    x += c->box[0][x & 255] ^ c->box[1][x >> 24];
  }
  return x;
}

KEEP void in_global(const struct context *c) { sink = mix(c); }
KEEP void on_stack(const struct context *c) { sink = mix(c); }
KEEP void on_heap(const struct context *c) { sink = mix(c); }

KEEP void swaps(struct swapper *s) {
  for (int n = 0; n < N; n++) {
    s->i = (s->i + 1) & 255;
    uint8_t a = s->box[s->i];
    s->j = (s->j + a) & 255;
    uint8_t b = s->box[s->j];
    s->box[s->i] = b;
    s->box[s->j] = a;
    sink += s->box[(a + b) & 255];
  }
}

KEEP void generated_index(void) {
  uint32_t x = 1;
  for (int i = 0; i < N; i++) {
    sink += wide[x >> 24];
    x = x * 1664525 + 1013904223;
  }
}

// Every lookup has a base of its own.
KEEP void sliding(void) {
  static volatile uint8_t text[2 * N + 256];
#pragma nounroll
  for (int i = 0; i < 2 * N; i++)
    sink += text[i + (words[i / 2] >> 24)];
}

// Near misses: these index by counters, or walk through buffers.
KEEP void no_lookups(const uint8_t *in, size_t start, size_t stride) {
  for (int i = 0; i < N; i++) {
    sink += wide[i & 255] + ring.data[ring.position++ & 63];
    __asm__ volatile("" ::: "memory");
  }
  for (size_t i = 0; i < 100; i++)
    sink += in[start + i * stride];
  sink += in[start & 7];
}

#ifdef __riscv_xcrypt
KEEP void by_sbox(void) {
  for (int i = 0; i < N; i++)
    sink += cx_sbox(wide, words[i], 0, 1, 0) +
            cx_sboxa_b(nibbles, bytes[i], 1, 0, 1);
}

KEEP void on_chip(void) {
  for (int i = 0; i < 256; i++) {
    cx_ptlw(i, i, 2, 2, 0);
    cx_ptlw(i, i, 3, 2, 0);
  }
  for (int i = 0; i < N; i++)
    sink += cx_ptlu(words[i], 2, 2, 1, 2);
}
#endif

int main(int argc, char **argv) {
  uint32_t x = argc;
  for (int i = 0; i < N; i++) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    words[i] = x;
    bytes[i] = x & 15;
  }
  for (int i = 0; i < 256; i++)
    swapper.box[i] = i * 77;
  struct context local = context, *allocated = calloc(1, sizeof context);
  for (int call = 0; call < 2; call++) {
    two_lookups();
    short_tables();
    biased((const uint8_t *)"thequickbrownfoxjumpsoverthelazydog");
    two_rows();
    whole_records();
    in_global(&context);
    on_stack(&local);
    on_heap(allocated);
    swaps(&swapper);
    generated_index();
    sliding();
    no_lookups(bytes, argc + 2, argc + 4);
#ifdef __riscv_xcrypt
    by_sbox();
    on_chip();
#endif
  }
  free(allocated);
  return 0;
}
