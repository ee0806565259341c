// Wrong assumption: a function can be split anywhere, or called again from its
// start, and its stores can wait until it returns.
#include "trap.h"

#include <csetjmp>
#include <cstdarg>
#include <cstring>

HOT u32 may_throw(u32 x) {
  if (x % 3 == 0)
    throw x;
  return x * 77;
}

struct Cleanup {
  u8 *s;
  ~Cleanup() { s[0] ^= s[15]; }
};

HOT void unwinds(u8 *s, const u8 *key, u32 x) {
  Cleanup cleanup{s};
  may_throw(x + 1);
  in_place(s, key, 3);
  may_throw(x);
}

HOT u32 catches(Words s, const u32 *key, u32 x) {
  try {
    for (int i = 0; i < 4; i++) {
      s = on_words(s, key);
      s.a ^= may_throw(x + 3 * i + (i == 2));
    }
  } catch (u32 thrown) {
    s = on_words(s, key + 4);
    s.b ^= thrown;
  }
  return s.a + s.b + s.c + s.d;
}

struct Keys {
  u8 bytes[48];
};

HOT Keys by_value(Keys keys, u8 *s) {
  in_place(s, keys.bytes, 3);
  in_place(keys.bytes, s);
  return keys;
}

HOT void variadic(u8 *s, int n, ...) {
  std::va_list keys;
  va_start(keys, n);
  for (int i = 0; i < n; i++)
    in_place(s, va_arg(keys, u8 *));
  va_end(keys);
}

static std::jmp_buf start;

HOT void may_jump(const u8 *s) {
  if (s[0] & 1)
    std::longjmp(start, 1);
}

HOT void returns_twice(u8 *s, const u8 *key) {
  if (setjmp(start))
    return;
  in_place(s, key, 2);
  may_jump(s);
  s[1]++;
}

HOT u32 must_tail(u8 *s, const u8 *key, int n) {
  in_place(s, key, 2);
  if (!n)
    return s[1];
  [[clang::musttail]] return must_tail(s, key + 3, n - 1);
}

int main() {
  u8 memory[160], *s = memory + 64;
  for (int offset = 0; offset < 96; offset++) {
    fill(memory, sizeof memory);
    u8 *key = memory + offset;
    try {
      unwinds(s, key, offset);
    } catch (u32 thrown) {
      absorb(thrown);
    }
    u32 words[8];
    std::memcpy(words, key, sizeof words);
    absorb(catches({1, 2, 3, digest}, words, offset));
    Keys keys;
    std::memcpy(&keys, key, sizeof keys);
    absorb(by_value(keys, s).bytes[3]);
    variadic(s, 2, key, key + 7);
    returns_twice(s, key);
    absorb(must_tail(s, key, 2));
    absorb(memory, sizeof memory);
  }
  report();
}
