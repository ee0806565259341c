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
  uint64_t Begin, End;
} Range;

// Ranges of the guest's addresses: the mappings that the trace has described,
// and the unmappings of those that it has yet to.
static GSList *Reported, *Unmapped;
G_LOCK_DEFINE_STATIC(Ranges);

// A value is known only once the next instruction is about to run. This is the
// register to report then, or 0 for none.
enum { AllRegisters = NumRegisters };
static unsigned Unreported;

static bool contains(const Range *R, uint64_t Address) {
  return R->Begin <= Address && Address < R->End;
}

// QEMU maps the guest's files into its own address space, so the host's list of
// mappings names them.
static Range findAndReport(uint64_t PC, uintptr_t HostAddress) {
  g_autofree char *Text = NULL;
  if (!g_file_get_contents("/proc/self/maps", &Text, NULL, NULL))
    return (Range){0, UINT64_MAX};
  g_auto(GStrv) Lines = g_strsplit(Text, "\n", -1);
  for (char **Line = Lines; *Line; ++Line) {
    Range R;
    uint64_t Offset;
    if (sscanf(*Line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64, &R.Begin, &R.End,
               &Offset) != 3 ||
        !contains(&R, HostAddress))
      continue;
    const char *Path = strchr(*Line, '/');
    if (Path)
      writeMapping(PC, Offset + (HostAddress - R.Begin), Path);
    return (Range){PC - (HostAddress - R.Begin), PC + (R.End - HostAddress)};
  }
  return (Range){PC, PC + 1};
}

// Writes a TraceMapping if this is the first instruction of its mapping to run.
static void reportMapping(uint64_t PC, uintptr_t HostAddress) {
  for (const GSList *Item = Reported; Item; Item = Item->next)
    if (contains(Item->data, PC))
      return;
  Range R = findAndReport(PC, HostAddress);
  Reported = g_slist_prepend(Reported, g_memdup2(&R, sizeof R));
}

void noteUnmapping(uint64_t Address, uint64_t Size) {
  enum { PageSize = 4096 };
  Range Gone = {Address, (Address + Size + PageSize - 1) / PageSize * PageSize};
  bool HeldCode = false;
  G_LOCK(Ranges);
  for (GSList **Link = &Reported; *Link;) {
    Range *R = (*Link)->data;
    if (MAX(R->Begin, Gone.Begin) < MIN(R->End, Gone.End)) {
      HeldCode = true;
      g_free(R);
      *Link = g_slist_delete_link(*Link, *Link);
    } else {
      Link = &(*Link)->next;
    }
  }
  if (HeldCode)
    Unmapped = g_slist_append(Unmapped, g_memdup2(&Gone, sizeof Gone));
  G_UNLOCK(Ranges);
}

static void reportUnmappings(void) {
  for (; Unmapped; Unmapped = g_slist_delete_link(Unmapped, Unmapped)) {
    g_autofree Range *R = Unmapped->data;
    writeUnmapping(R->Begin, R->End);
  }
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
  G_LOCK(Ranges);
  reportUnmappings();
  reportMapping(Inst->PC, Inst->HostAddress);
  G_UNLOCK(Ranges);
}
