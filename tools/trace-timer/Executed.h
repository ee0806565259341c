// One executed instruction, decoded once for all cores.

#ifndef XCRYPT_TRACE_TIMER_EXECUTED_H
#define XCRYPT_TRACE_TIMER_EXECUTED_H

#include "Decoder.h"
#include "Footprint.h"

namespace xcrypt {

struct Executed {
  uint64_t PC;
  unsigned Size;
  const DecodedInst *Decoded;
  Effects Done;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_EXECUTED_H
