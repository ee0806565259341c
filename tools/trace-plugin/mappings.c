// QEMU maps the guest's files into its own address space, so the host's list of
// mappings names them.

#include "mappings.h"

#include "writer.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

typedef struct {
  uintptr_t Begin, End;
} Range;

static GSList *Reported;

static bool contains(const Range *R, uintptr_t Address) {
  return R->Begin <= Address && Address < R->End;
}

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

void reportMapping(uint64_t PC, uintptr_t HostAddress) {
  for (const GSList *Item = Reported; Item; Item = Item->next)
    if (contains(Item->data, HostAddress))
      return;
  Range R = findAndReport(PC, HostAddress);
  Reported = g_slist_prepend(Reported, g_memdup2(&R, sizeof R));
}
