// What a generated program and the driver that calls it agree on.

#ifndef FUZZ_H
#define FUZZ_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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
#define ARGUMENTS C, In, Out, Words, X, Y, N

// Marks a definition that another file replaces: at the link, or else when the
// shared object is loaded. Unless the compiler is told to expect that, constant
// data may be replaced only by equal data.
#ifdef SHARED
#define PREEMPTED
#else
#define PREEMPTED __attribute__((weak))
#endif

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

// A copy of at most 4,096 bytes with nothing mapped just after it, or just
// before it. There is room for two at a time.
void *fence(unsigned Slot, const void *Data, unsigned Size, int IsAfter);

// Calls a function that may instead leave by `leaveIf`, and then returns 0. If
// it is bound to spin for ever, a timer makes it leave.
typedef u64 Attempt(const struct Context *C, const u32 *Keys, unsigned Count,
                    u64 X);
u64 attempt(Attempt *Function, const struct Context *C, const u32 *Keys,
            unsigned Count, u64 X, int WillSpin);
void leaveIf(int Condition);

#ifdef __cplusplus
}
#endif

#endif // FUZZ_H
