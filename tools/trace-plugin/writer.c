#include "writer.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The guest shares QEMU's descriptors. Up here the trace does not change which
// ones the guest gets.
enum { FirstPrivateDescriptor = 200 };

static int Pipe = -1;
static uint8_t Buffer[1 << 15];
static size_t Used;
static uint64_t NextPC;

void flushTrace(void) {
  for (size_t Sent = 0; Sent < Used;) {
    ssize_t Count = write(Pipe, Buffer + Sent, Used - Sent);
    if (Count >= 0)
      Sent += Count;
    else if (errno != EINTR)
      _exit(EXIT_FAILURE);
  }
  Used = 0;
}

static inline void put(const void *Bytes, size_t Size) {
  if (Used + Size > sizeof Buffer)
    flushTrace();
  memcpy(Buffer + Used, Bytes, Size);
  Used += Size;
}

static inline void putInteger(uint64_t Value, size_t Size) {
  Value = htole64(Value);
  put(&Value, Size);
}

bool openTrace(int Descriptor, unsigned XLen) {
  Pipe = fcntl(Descriptor, F_DUPFD_CLOEXEC, FirstPrivateDescriptor);
  if (Pipe < 0)
    return false;
  close(Descriptor);
  put(XCRYPT_TRACE_MAGIC, strlen(XCRYPT_TRACE_MAGIC));
  putInteger(XCRYPT_TRACE_VERSION, 4);
  putInteger(XLen, 1);
  return true;
}

void abandonTrace(void) {
  close(Pipe);
  Pipe = -1;
  Used = 0;
}

void writeMarker(enum TraceRecord Kind) { putInteger(Kind, 1); }

void writeInstruction(uint64_t PC, uint32_t Encoding) {
  if (PC != NextPC) {
    writeMarker(TraceJump);
    putInteger(PC, 8);
  }
  writeMarker(TraceInstruction);
  putInteger(Encoding, 4);
  NextPC = PC + instructionSize(Encoding);
}

void writeSources(uint64_t Rs1, uint64_t Rs2) {
  writeMarker(TraceSources);
  putInteger(Rs1, 8);
  putInteger(Rs2, 8);
}

void writeAccess(enum TraceRecord Kind, uint8_t Size, uint64_t Address) {
  writeMarker(Kind);
  putInteger(Size, 1);
  putInteger(Address, 8);
}

void writeFailure(const char *Reason) {
  size_t Length = strnlen(Reason, UINT8_MAX);
  writeMarker(TraceFailure);
  putInteger(Length, 1);
  put(Reason, Length);
}
