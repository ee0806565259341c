// What generated C++ has besides fuzz.h.

#ifndef FUZZ_CXX_H
#define FUZZ_CXX_H

#include "fuzz.h"

#define _Thread_local thread_local

[[gnu::noinline]] inline u32 disturbAndThrow(Context *C, u32 Value) {
  u32 Result = disturb(C, Value);
  if (Result % 16 == 0)
    throw Result;
  return Result;
}
#define disturb disturbAndThrow

// Makes each call in its scope an invoke, and has lookups on every way out.
struct Guard {
  Context *C;
  ~Guard() {
    u32 Word = C->J;
    C->J += C->Rows[0][Word & 255] ^ C->Rows[1][Word >> 8 & 255] ^
            C->Rows[2][Word >> 16 & 255] ^ C->Rows[3][Word >> 24];
  }
};

// A table that is constant only once it has been constructed.
template <typename Array> struct Constructed {
  Array Entries;
  explicit Constructed(const Array *volatile Image) {
    __builtin_memcpy(Entries, *Image, sizeof Entries);
  }
};
template <typename Array> Constructed(const Array *) -> Constructed<Array>;

struct Cipher {
  virtual u64 run(PARAMETERS) = 0;
};

// The linker chooses which file's instance of the class this reaches.
template <typename Class> u64 runAndCatch(PARAMETERS) {
  Class Instance;
  Cipher *volatile Unknown = &Instance;
  try {
    return Unknown->run(ARGUMENTS);
  } catch (u32 Value) {
    return Value;
  }
}

#endif // FUZZ_CXX_H
