// The main program of every benchmark. It follows the steps on its standard
// input and writes what the driver computes to its standard output;
// crypto_ext/bench/session.py writes the one and checks the other.

#include "bench_driver.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum operation { SET_UP_ENCRYPTION, SET_UP_DECRYPTION, PROCESS, SESSIONS };

// `size` bytes follow: a key and an IV, or the input to process.
struct step {
  uint32_t operation;
  uint32_t size;
  // The size of the key, or of the output.
  uint32_t argument;
};

// The longest session, and room to round it up to whole blocks.
enum { BUFFER_SIZE = (1 << 20) + 1024 };

static _Alignas(64) uint8_t input[BUFFER_SIZE], output[2][BUFFER_SIZE];

static void fail(const char *message) {
  write(STDERR_FILENO, message, strlen(message));
  exit(EXIT_FAILURE);
}

static size_t read_fully(void *buffer, size_t size) {
  size_t done = 0;
  while (done < size) {
    ssize_t count = read(STDIN_FILENO, (char *)buffer + done, size - done);
    if (count <= 0)
      break;
    done += count;
  }
  return done;
}

static void write_fully(const uint8_t *buffer, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = write(STDOUT_FILENO, buffer + done, size - done);
    if (count <= 0)
      fail("cannot write the output\n");
    done += count;
  }
}

// The function that is timed.
__attribute__((noinline, used)) void bench_session(const uint8_t *in,
                                                   uint8_t *out, size_t size) {
  bench_process(in, out, size);
}

int main(void) {
  struct step step;
  while (read_fully(&step, sizeof step) == sizeof step) {
    if (step.operation > SESSIONS || step.size > BUFFER_SIZE ||
        step.argument > BUFFER_SIZE ||
        read_fully(input, step.size) != step.size)
      fail("the input is not a script of crypto-ext bench\n");

    if (step.operation <= SET_UP_DECRYPTION) {
      if (bench_setup(input, step.argument, input + step.argument,
                      step.operation == SET_UP_DECRYPTION) != 0)
        fail("bench_setup returned an error\n");
      continue;
    }
    memcpy(output[0], input, step.argument);
    if (step.operation == PROCESS) {
      bench_process(input, output[0], step.size);
      write_fully(output[0], step.argument);
      continue;
    }
    // The first session warms the S-box caches for the second. A system call
    // between the two would empty them again.
    memcpy(output[1], input, step.argument);
    bench_session(input, output[0], step.size);
    bench_session(input, output[1], step.size);
    write_fully(output[0], step.argument);
    write_fully(output[1], step.argument);
  }
  return 0;
}
