// Wrong assumption: only vector rounds use the vector registers that the flag
// brings. The handler copies a struct, and saves none of them.
// FLAGS: -mtune=cx-1w-128 -mcrypto-ext=full,vptlu
#define INTERRUPTS
#include "scenes.h"
struct Packet {
  u32 w[16];
} received = {{1, 2, 3}}, queued;
__attribute__((interrupt("machine"))) void service(void) { queued = received; }
int main(void) {
  check_interrupted_cipher();
  CHECK(queued.w[2], 3);
  return PASS();
}
