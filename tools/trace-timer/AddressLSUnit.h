// A load/store unit that knows what each instruction really touches.
//
// llvm-mca's own either makes every load wait for every store or none. Here a
// read waits only for the writes that produce its bytes. Writes wait for
// nothing, as if they were queued until retirement.

#ifndef XCRYPT_TRACE_TIMER_ADDRESSLSUNIT_H
#define XCRYPT_TRACE_TIMER_ADDRESSLSUNIT_H

#include "Footprint.h"

#include "llvm/MCA/HardwareUnits/LSUnit.h"

#include <array>
#include <deque>

namespace xcrypt {

// LSUnitBase would do as a base, but the in-order stage asks for an LSUnit.
class AddressLSUnit final : public llvm::mca::LSUnit {
public:
  using LSUnit::LSUnit;

  /// Every memory operation is announced, in program order, before MCA sees it.
  void announce(Footprint Touched) { Announced.push_back(std::move(Touched)); }

  unsigned dispatch(const llvm::mca::InstRef &IR) override;
  /// The base class only keeps statistics here, by visiting every group.
  void cycleEvent() override {}

private:
  struct Write {
    Range Cells;
    unsigned GroupID;
  };

  void waitForWriters(const Range &Read, llvm::mca::MemoryGroup &Reader);
  void waitFor(const Write &Earlier, llvm::mca::MemoryGroup &Reader);
  std::deque<Write> &getWrites(Space In);

  std::deque<Footprint> Announced;
  /// For each space, the oldest write still in flight and all that follow it.
  std::array<std::deque<Write>, NumSpaces> Writes;
};

} // namespace xcrypt

#endif // XCRYPT_TRACE_TIMER_ADDRESSLSUNIT_H
