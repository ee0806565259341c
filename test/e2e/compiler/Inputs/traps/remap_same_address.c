// Wrong assumption: read-only memory keeps its contents. The mapping that holds
// the tables is replaced by another, at the same address, without any store to
// it.
#include "trap.h"

HOT u32 cipher(const u32 (*restrict T)[256], u32 x) {
  return CIPHER(T, x, ROUNDS);
}

int main(void) {
  static u32 image[4][256];
  char *where = map_pages(1, MAP_PRIVATE);
  for (u32 seed = 1; seed <= 4; seed++) {
    int fd = memfd_create("tables", 0);
    FILL(image, seed);
    NEED(write(fd, image, sizeof image) == sizeof image);
    void *T = mmap(where, PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0);
    NEED(T == where);
    close(fd);
    for (u32 x = 0; x < 2; x++)
      CHECK(cipher(T, x), expected(seed, x, ROUNDS));
  }
  return PASS();
}
