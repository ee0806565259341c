// Reads its input in the way that the first argument names, and then calls the
// functions, of which only `leak` leaks the key.

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CHECKED __attribute__((noinline))

static struct {
  uint8_t Message[8192], Key[16];
} In;
static uint8_t Large[1 << 20];
static size_t Length = sizeof In.Message;
volatile uint8_t Sink, Table[256];

CHECKED void leak(void) { Sink = In.Message[0] ^ Table[In.Key[0]]; }

CHECKED void mix(void) { Sink = In.Message[0] ^ In.Key[0]; }

CHECKED void useKey(void) { Sink = In.Key[0]; }

CHECKED void takeArgument(uint8_t Byte) { Sink = Byte; }

CHECKED void absorb(void) {
  for (size_t I = 0; I != Length; ++I)
    for (int Round = 0; Round != 8; ++Round)
      Sink ^= Large[I];
}

int main(int Argc, char **Argv) {
#define MODE(Name) if (strcmp(Argv[1], Name) == 0)
  MODE("once") read(STDIN_FILENO, &In, sizeof In);
  MODE("message") read(STDIN_FILENO, In.Message, 16);
  MODE("stdio") {
    fread(In.Message, 1, sizeof In.Message, stdin);
    fread(In.Key, 1, sizeof In.Key, stdin);
  }
  MODE("all") {
    while (read(STDIN_FILENO, In.Message, sizeof In.Message) > 0)
      ;
    read(STDIN_FILENO, In.Key, sizeof In.Key);
  }
  MODE("large") Length = read(STDIN_FILENO, Large, sizeof Large);
  MODE("fail") return read(STDIN_FILENO, &In, sizeof In) != sizeof In;
  MODE("give-up") return read(STDIN_FILENO, &In, sizeof In) < 0;
  // First, so that no secret is left in an argument register.
  useKey();
  leak();
  mix();
  takeArgument(In.Message[0]);
  absorb();
  return 0;
}
