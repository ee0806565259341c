//===- details.c - Values and files in a trace ----------------------------===//
//
// Under the Apache License v2.0 with LLVM Exceptions; see LICENSE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "details.h"

#include "encodings.h"
#include "writer.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
  uintptr_t Begin, End;
} Range;

static GSList *Reported;

// A value is known only once the next instruction is about to run. This is the
// register to report then, or 0 for none.
enum { AllRegisters = NumRegisters };
static unsigned Unreported;

static bool contains(const Range *R, uintptr_t Address) {
  return R->Begin <= Address && Address < R->End;
}

// QEMU maps the guest's files into its own address space, so the host's list of
// mappings names them.
static Range findAndReport(uint64_t PC, uintptr_t HostAddress) {
  g_autofree char *Text = NULL;
  if (!g_file_get_contents("/proc/self/maps", &Text, NULL, NULL))
    return (Range){0, UINTPTR_MAX};
  g_auto(GStrv) Lines = g_strsplit(Text, "\n", -1);
  for (char **Line = Lines; *Line; ++Line) {
    Range R;
    uint64_t Offset;
    if (sscanf(*Line, "%" SCNxPTR "-%" SCNxPTR " %*s %" SCNx64, &R.Begin,
               &R.End, &Offset) != 3 ||
        !contains(&R, HostAddress))
      continue;
    const char *Path = strchr(*Line, '/');
    if (Path)
      writeMapping(PC, Offset + (HostAddress - R.Begin), Path);
    return R;
  }
  return (Range){HostAddress, HostAddress + 1};
}

// Writes a TraceMapping if this is the first instruction of its mapping to run.
static void reportMapping(uint64_t PC, uintptr_t HostAddress) {
  for (const GSList *Item = Reported; Item; Item = Item->next)
    if (contains(Item->data, HostAddress))
      return;
  Range R = findAndReport(PC, HostAddress);
  Reported = g_slist_prepend(Reported, g_memdup2(&R, sizeof R));
}

void resetDetails(void) { Unreported = AllRegisters; }

void reportDetails(const Instruction *Inst) {
  if (Unreported == AllRegisters)
    writeRegisters(readRegister);
  else if (Unreported)
    writeResult(readRegister(Unreported));
  // sigreturn changes them all.
  Unreported = isEcall(Inst->Encoding) ? AllRegisters
                                       : getDestination(Inst->Encoding, XLen);
  reportMapping(Inst->PC, Inst->HostAddress);
}
