#include "AddressLSUnit.h"

using namespace llvm;
using namespace xcrypt;

unsigned AddressLSUnit::dispatch(const mca::InstRef &IR) {
  if (IR.getInstruction()->getMayLoad())
    acquireLQSlot();
  if (IR.getInstruction()->getMayStore())
    acquireSQSlot();

  unsigned GroupID = createMemoryGroup();
  mca::MemoryGroup &Group = getGroup(GroupID);
  Group.addInstruction();

  const Footprint &Touched = Announced.front();
  if (Touched.WaitsForAllStores)
    for (const Write &Store : getWrites(Space::Memory))
      waitFor(Store, Group);
  for (const Range &Read : Touched.Reads)
    waitForWriters(Read, Group);
  for (const Range &Cells : Touched.Writes)
    getWrites(Cells.In).push_back({Cells, GroupID});
  Announced.pop_front();
  return GroupID;
}

std::deque<AddressLSUnit::Write> &AddressLSUnit::getWrites(Space In) {
  std::deque<Write> &List = Writes[unsigned(In)];
  while (!List.empty() && !isValidGroupID(List.front().GroupID))
    List.pop_front();
  return List;
}

void AddressLSUnit::waitFor(const Write &Earlier, mca::MemoryGroup &Reader) {
  // A group is deleted once it has executed.
  if (isValidGroupID(Earlier.GroupID))
    getGroup(Earlier.GroupID).addSuccessor(&Reader, /*IsDataDependent=*/true);
}

/// One bit for each of the first 64 cells of \p Read that \p Other covers.
static uint64_t getOverlap(const Range &Read, const Range &Other) {
  uint64_t Begin = std::max(Read.Begin, Other.Begin);
  uint64_t End =
      std::min(Read.Begin + std::min(Read.Size, 64U), Other.Begin + Other.Size);
  return Begin < End ? maxUIntN(End - Begin) << (Begin - Read.Begin) : 0;
}

void AddressLSUnit::waitForWriters(const Range &Read,
                                   mca::MemoryGroup &Reader) {
  uint64_t Unresolved = getOverlap(Read, Read);
  for (const Write &Earlier : reverse(getWrites(Read.In))) {
    uint64_t Produced = getOverlap(Read, Earlier.Cells) & Unresolved;
    if (!Produced)
      continue;
    waitFor(Earlier, Reader);
    Unresolved &= ~Produced;
    if (!Unresolved)
      return;
  }
}
