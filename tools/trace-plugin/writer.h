// Buffers trace records and sends them down a pipe. One thread may use it.

#ifndef XCRYPT_TRACE_WRITER_H
#define XCRYPT_TRACE_WRITER_H

#include "trace-format.h"

#include <stdbool.h>
#include <stdint.h>

// Takes over the descriptor and writes the header. On failure errno is set.
bool openTrace(int Descriptor, unsigned XLen);
// Closes the descriptor and drops whatever has not been sent.
void abandonTrace(void);
// Ends QEMU if nobody reads the trace any more.
void flushTrace(void);

void writeMarker(enum TraceRecord Kind);
void writeInstruction(uint64_t PC, uint32_t Encoding);
void writeSources(uint64_t Rs1, uint64_t Rs2);
void writeAccess(enum TraceRecord Kind, uint8_t Size, uint64_t Address);
void writeFailure(const char *Reason);

#endif // XCRYPT_TRACE_WRITER_H
