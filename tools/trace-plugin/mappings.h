// Tells the trace which files the executed code comes from.

#ifndef XCRYPT_TRACE_MAPPINGS_H
#define XCRYPT_TRACE_MAPPINGS_H

#include <stdint.h>

// Writes a TraceMapping if this is the first instruction of its mapping to run.
void reportMapping(uint64_t PC, uintptr_t HostAddress);

#endif // XCRYPT_TRACE_MAPPINGS_H
