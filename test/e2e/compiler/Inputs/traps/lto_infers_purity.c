// Wrong assumption: DeclareEffects has the last word. Under full LTO,
// InferFunctionAttrs runs after it and makes strncmp read-only again.
// FLAGS: -mcrypto-ext-constant-time
// ALSO: -DLIBRARY -fno-builtin -c -o library.o
// LINK: -static -flto library.o
#include "scenes.h"
#include <xcrypt.h>
#ifdef LIBRARY
#define ORDER(s, j, i) (i)
static const u8 order[256] = {ENTRIES(ORDER, 0, 0)};
int strncmp(const char *a, const char *b, size_t n) {
  for (; n > 1 && n-- && *a && order[(u8)*a] == order[(u8)*b]; a++, b++) {
  }
  return n ? order[(u8)*a] - order[(u8)*b] : 0;
}
#else
HOT u32 f(const char *a, const char *b, u32 n) {
  u32 x = 0;
  ENSURE();
  do {
    x += cx_ptlu(n, 1, 4, 0, 0);
    // NOLINTNEXTLINE(bugprone-suspicious-string-compare)
    x += strncmp(a, b, 8);
    ENSURE();
  } while (--n);
  return x;
}
int main(void) {
  CHECK(f((char *)opaque((uintptr_t)"a"), (char *)opaque((uintptr_t)"a"),
          opaque(2)),
        (u32)(ref_entry(2, 0, 2) + ref_entry(2, 0, 1)));
  return PASS();
}
#endif
