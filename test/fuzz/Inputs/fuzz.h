// What a generated program and the driver that calls it agree on.

#ifndef FUZZ_H
#define FUZZ_H

#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

// Any value is valid in any member, so outputs may overlap them all.
struct Context {
  u32 Key[96];
  u32 Rows[4][256];
  u8 Bytes[256];
  u32 Flat[1024];
  u16 Halves[256];
  u64 Longs[256];
  // Mostly below 65536, like an IDEA key schedule.
  u32 Narrow[16];
  u32 I, J;
};

// Each function gets a count `N` of at most 255, 16 * N + 64 bytes at `In` and
// at `Out`, and 256 words at `Words`. Any of them may overlap `C`.
#define PARAMETERS                                                             \
  struct Context *C, const u8 *In, u8 *Out, u32 *Words, u64 X, u64 Y, unsigned N

struct Subject {
  const char *Name;
  u64 (*Function)(PARAMETERS);
  unsigned Calls;
  unsigned MaxCount;
};

// Ends with a null name.
extern const struct Subject Subjects[];

// Only 64 entries are allocated, and after them nothing is mapped. The bytes of
// EdgeMask are 63, which the compiler cannot know.
extern const struct Trailing {
  u32 Count;
  u32 Entries[256];
} *Edge;
extern u32 EdgeMask;

// Null.
extern struct Context *Absent;

// Reads and writes the tables of `C`, out of the compiler's sight.
u32 disturb(struct Context *C, u32 Value);

#endif // FUZZ_H
