// Wrong assumption: a page that was once looked up in can be read again at any
// time. The emulator does so at every system call, and this file has since been
// truncated.
#include "trap.h"
#include <fcntl.h>
#include <xcrypt.h>

int main(void) {
  int file = open("table.bin", O_RDWR | O_CREAT, 0600);
  NEED(file >= 0 && ftruncate(file, PAGE) == 0);
  u32 *t = mmap(0, PAGE, PROT_READ, MAP_SHARED, file, 0);
  NEED(t != MAP_FAILED);
  CHECK(cx_sboxa_w(t, opaque(1), 0, 0, 0), 0);
  NEED(ftruncate(file, 0) == 0);
  return PASS();
}
