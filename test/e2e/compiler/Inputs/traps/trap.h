// Common parts of the traps: toy ciphers for the compiler to rewrite, and
// references for them that it cannot rewrite. Valid as C and as C++.
#ifndef TRAP_H
#define TRAP_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;

#define HOT static __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline, unused))
// Instruction selection still sees optnone functions, so references also pass
// their values through volatile objects or calls.
#define REF static __attribute__((noinline, optnone, unused))

//--- Verdicts: exit 0 on success, 1 on a mismatch, 2 if the set-up failed ----

static u32 trap_checks;

REF void trap_check(const char *file, int line, u64 got, u64 want) {
  __atomic_fetch_add(&trap_checks, 1, __ATOMIC_RELAXED);
  if (got == want)
    return;
  dprintf(1, "%s:%d: mismatch: got %#llx, want %#llx\n", file, line,
          (unsigned long long)got, (unsigned long long)want);
  _exit(1);
}

REF void trap_need(const char *file, int line, int ok, const char *what) {
  if (ok)
    return;
  dprintf(1, "%s:%d: set-up failed: %s\n", file, line, what);
  _exit(2);
}

#define CHECK(got, want) trap_check(__FILE_NAME__, __LINE__, got, want)
#define NEED(cond) trap_need(__FILE_NAME__, __LINE__, !!(cond), #cond)
#define PASS()                                                                 \
  (NEED(trap_checks),                                                          \
   printf("%s: ok, %u checks\n", __FILE_NAME__, trap_checks), 0)

REF u64 opaque(u64 x) {
  volatile u64 v = x;
  return v;
}
REF u64 shl(u64 x, u32 n) { return opaque(x) << n; }
REF u64 shr(u64 x, u32 n) { return opaque(x) >> n; }

//--- Table contents ----------------------------------------------------------

// Entry i of table j for a seed; a constant expression.
#define ENTRY(seed, j, i)                                                      \
  FOLD(FOLD(((u32)(seed) * 1024u + (j) * 256u + (i) + 1u) * 0x9e3779b1u) *     \
       0x2c1b3c6du)
#define FOLD(x) ((x) ^ (x) >> 15)

REF u32 ref_entry(u32 seed, u32 j, u32 i) { return ENTRY(seed, j, i); }

// Initialisers: F(seed, j, 0) ... F(seed, j, 255), and four such tables.
#define ROW(F, s, j, h)                                                        \
  F(s, j, h##0), F(s, j, h##1), F(s, j, h##2), F(s, j, h##3), F(s, j, h##4),   \
      F(s, j, h##5), F(s, j, h##6), F(s, j, h##7), F(s, j, h##8),              \
      F(s, j, h##9), F(s, j, h##a), F(s, j, h##b), F(s, j, h##c),              \
      F(s, j, h##d), F(s, j, h##e), F(s, j, h##f)
#define ENTRIES(F, s, j)                                                       \
  ROW(F, s, j, 0x0), ROW(F, s, j, 0x1), ROW(F, s, j, 0x2), ROW(F, s, j, 0x3),  \
      ROW(F, s, j, 0x4), ROW(F, s, j, 0x5), ROW(F, s, j, 0x6),                 \
      ROW(F, s, j, 0x7), ROW(F, s, j, 0x8), ROW(F, s, j, 0x9),                 \
      ROW(F, s, j, 0xa), ROW(F, s, j, 0xb), ROW(F, s, j, 0xc),                 \
      ROW(F, s, j, 0xd), ROW(F, s, j, 0xe), ROW(F, s, j, 0xf)
#define TABLES_OF(F, s)                                                        \
  {                                                                            \
    {ENTRIES(F, s, 0)}, {ENTRIES(F, s, 1)}, {ENTRIES(F, s, 2)}, {              \
      ENTRIES(F, s, 3)                                                         \
    }                                                                          \
  }
#define TABLES(seed) TABLES_OF(ENTRY, seed)

// Key set-up at run time. A macro, so that the address of T does not escape.
#define FILL(T, seed)                                                          \
  do {                                                                         \
    for (u32 j_ = 0; j_ < 4; j_++)                                             \
      for (u32 i_ = 0; i_ < 256; i_++)                                         \
        (T)[j_][i_] = ENTRY(seed, j_, i_);                                     \
  } while (0)

//--- A four-table cipher shaped like AES: 16 lookups a round -----------------

// Enough rounds to repay a fill and to reach nearly every entry.
enum { ROUNDS = 512 };

#define LOOKUP(t, i) ((t)[i])
#define BYTE(x, n) ((x) >> 8 * (n) & 0xff)
#define COLUMN(T0, T1, T2, T3, a, b, c, d)                                     \
  (LOOKUP(T0, BYTE(a, 3)) ^ LOOKUP(T1, BYTE(b, 2)) ^ LOOKUP(T2, BYTE(c, 1)) ^  \
   LOOKUP(T3, BYTE(d, 0)))

#define BEGIN(x) u32 s0 = (x), s1 = s0 + 0x6b43a9b5u, s2 = ~s0, s3 = s0 * 77u
#define ROUND4(T0, T1, T2, T3, key)                                            \
  do {                                                                         \
    u32 k_ = (key);                                                            \
    u32 n0 = COLUMN(T0, T1, T2, T3, s0, s1, s2, s3) ^ k_;                      \
    u32 n1 = COLUMN(T0, T1, T2, T3, s1, s2, s3, s0) ^ k_;                      \
    u32 n2 = COLUMN(T0, T1, T2, T3, s2, s3, s0, s1) ^ k_;                      \
    u32 n3 = COLUMN(T0, T1, T2, T3, s3, s0, s1, s2) ^ k_;                      \
    s0 = n0, s1 = n1, s2 = n2, s3 = n3;                                        \
  } while (0)
#define ROUND(T, key) ROUND4((T)[0], (T)[1], (T)[2], (T)[3], key)
#define RESULT (s0 + 3 * s1 + 5 * s2 + 7 * s3)

// The whole cipher as an expression; the key of round r is r.
#define CIPHER(T, x, rounds)                                                   \
  ({                                                                           \
    BEGIN(x);                                                                  \
    for (u32 r_ = 0; r_ < (rounds); r_++)                                      \
      ROUND(T, r_);                                                            \
    RESULT;                                                                    \
  })

// The same from x = 1, with the keys of ROUNDS rounds in memory.
#define KEYED_CIPHER(T, keys)                                                  \
  ({                                                                           \
    BEGIN(1);                                                                  \
    for (u32 r_ = 0; r_ < ROUNDS; r_++)                                        \
      ROUND(T, (keys)[r_]);                                                    \
    RESULT;                                                                    \
  })

// Tables that are known to exist in full, and so may move on chip.
typedef struct {
  u32 t[4][256];
  u32 beyond[0];
} Keyed;

// What any other user of the on-chip tables may do to them.
REF void clobber_tables(void) {
#ifdef __riscv_xcryptptlu
  __builtin_riscv_cx_ptlclr();
#endif
}

// The reference keeps its own copy of the tables.
typedef struct {
  volatile u32 t[4][256], s[4];
} Model;

REF void model_fill(Model *m, u32 seed) { FILL(m->t, seed); }

REF void model_begin(Model *m, u32 x) {
  m->s[0] = x;
  m->s[1] = x + 0x6b43a9b5u;
  m->s[2] = ~x;
  m->s[3] = x * 77u;
}

REF void model_round(Model *m, u32 key) {
  volatile u32 next[4];
  for (u32 c = 0; c < 4; c++) {
    next[c] = key;
    for (u32 j = 0; j < 4; j++) {
      volatile u8 index = (u8)(m->s[(c + j) % 4] >> (24 - 8 * j));
      next[c] = next[c] ^ m->t[j][index];
    }
  }
  for (u32 c = 0; c < 4; c++)
    m->s[c] = next[c];
}

REF u32 model_result(Model *m) {
  return m->s[0] + 3 * m->s[1] + 5 * m->s[2] + 7 * m->s[3];
}

REF u32 model_cipher(Model *m, u32 x, u32 rounds) {
  model_begin(m, x);
  for (u32 r = 0; r < rounds; r++)
    model_round(m, r);
  return model_result(m);
}

REF u32 expected(u32 seed, u32 x, u32 rounds) {
  Model m;
  model_fill(&m, seed);
  return model_cipher(&m, x, rounds);
}

// Counts wrong results over a burst of short calls and one long call, so that
// it reaches both a fill per call and tables kept resident between calls.
typedef u32 Cipher(u32 x, u32 rounds);

REF u32 errors_against(Cipher *f, Model *m) {
  u32 errors = 0;
  for (u32 x = 0; x <= 16; x++) {
    u32 rounds = x == 8 ? ROUNDS : 10;
    errors += f(x, rounds) != model_cipher(m, x, rounds);
  }
  return errors;
}

REF u32 errors(Cipher *f, u32 seed) {
  Model m;
  model_fill(&m, seed);
  return errors_against(f, &m);
}

//--- A two-word cipher around any function f of one word ---------------------

#define MIXER(type, f, rounds)                                                 \
  enum { f##_rounds = rounds, f##_bits = 8 * sizeof(type) };                   \
  HOT u64 f##_cipher(u64 a0, u64 b0) {                                         \
    type a = (type)a0, b = (type)b0;                                           \
    for (u32 r = 0; r < rounds; r++) {                                         \
      a ^= f(b);                                                               \
      b = (type)(f((type)(a + b)) + r);                                        \
    }                                                                          \
    return (type)(a ^ b);                                                      \
  }

// The first argument of f is 0, each single bit, their complements, then noise.
REF void trap_mixer(const char *file, int line, u64 (*hot)(u64, u64),
                    u64 (*ref)(u64), u32 bits, u32 rounds) {
  u64 mask = shr(~(u64)0, 64 - bits);
  for (u32 n = 0; n < 2 * bits + 18; n++) {
    u64 a0 = (n + 1) * 0x9e3779b97f4a7c15u, b0 = a0 * a0;
    if (n / 2 <= bits)
      b0 = (n / 2 < bits ? shl(1, n / 2) : 0) ^ (n % 2 ? mask : 0);
    volatile u64 a = a0 & mask, b = b0 & mask;
    for (u32 r = 0; r < rounds; r++) {
      a = (a ^ ref(b)) & mask;
      b = (ref((a + b) & mask) + r) & mask;
    }
    trap_check(file, line, hot(a0, b0), a ^ b);
  }
}

// Compares the MIXER of f with the same cipher around `u64 ref_f(u64)`.
#define CHECK_MIXER(f)                                                         \
  trap_mixer(__FILE_NAME__, __LINE__, f##_cipher, ref_##f, f##_bits, f##_rounds)

//--- Pages and faults --------------------------------------------------------

enum { PAGE = 4096 };

REF char *map_pages(u32 n, int sharing) {
  NEED(sysconf(_SC_PAGESIZE) == PAGE);
  void *p =
      mmap(0, n * PAGE, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  NEED(p != MAP_FAILED);
  return (char *)p;
}

REF void protect(const volatile void *page, int prot) {
  NEED(mprotect((void *)(uintptr_t)page, PAGE, prot) == 0);
}

// At most a page of memory, ending where an unreadable page begins.
REF void *before_guard(u32 bytes) {
  char *p = map_pages(2, MAP_PRIVATE);
  protect(p + PAGE, PROT_NONE);
  return p + PAGE - bytes;
}

// Round keys 0 ... ROUNDS-1, with the second half on a page of its own:
// protecting &keys[ROUNDS / 2] raises a signal in the middle of a round loop.
REF volatile u32 *split_keys(void) {
  volatile u32 *keys = (u32 *)(map_pages(2, MAP_PRIVATE) + PAGE) - ROUNDS / 2;
  for (u32 r = 0; r < ROUNDS; r++)
    keys[r] = r;
  return keys;
}

REF void forbid_keys(const volatile u32 *keys) {
  protect(&keys[ROUNDS / 2], PROT_NONE);
}

REF void allow_keys(const volatile u32 *keys) {
  protect(&keys[ROUNDS / 2], PROT_READ);
}

REF void on_signal(int number, void (*handler)(int)) {
  struct sigaction action;
  memset(&action, 0, sizeof action);
  action.sa_handler = handler;
  NEED(sigaction(number, &action, 0) == 0);
}

#endif
