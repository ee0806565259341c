// What generated block ciphers use to have their buffers placed and watched.

#ifndef FUZZ_BLOCKS_H
#define FUZZ_BLOCKS_H

#include "fuzz.h"

#include <string.h>

typedef u32 __attribute__((may_alias)) AlignedWord;
typedef u32 __attribute__((may_alias, aligned(1))) Word;
typedef u64 __attribute__((may_alias, aligned(1))) Long;
typedef u8 __attribute__((vector_size(16), may_alias, aligned(1))) ByteVector;
typedef u32 __attribute__((vector_size(16), may_alias, aligned(1))) WordVector;
#ifdef __SIZEOF_INT128__
typedef unsigned __int128 __attribute__((may_alias, aligned(1))) Wide;
#else
typedef WordVector Wide;
#endif

#define BLOCK_PARAMETERS(Restrict)                                             \
  const u8 *Restrict key, const u8 *Restrict in, u8 *Restrict out,             \
      unsigned rounds, unsigned blocks
typedef u64 BlockCipher(BLOCK_PARAMETERS());

struct Buffers {
  // The function touches no more than these: at most 512 and 256.
  unsigned KeyBytes, DataBytes;
  // 1 or 4.
  unsigned KeyAlignment, DataAlignment;
  // Whether the pointers are restrict.
  int AreApart;
};

// Calls `Function` a few times, with buffers that are apart, that overlap,
// often by one byte, or that border on an unmapped page. Returns a hash of its
// results and of all memory around the buffers.
u64 runBlocks(BlockCipher *Function, struct Buffers Needs, unsigned Rounds,
              unsigned Blocks, u64 Seed);

// For the middle of a cipher: reads its output, and changes that and its keys,
// out of the compiler's sight, unless the pointers are restrict. Now and then
// it clears the on-chip tables.
u32 touchBuffers(void);

// A key schedule that a cipher wipes goes up in steps of this.
#define SCHEDULE_STEP 0x9e3779b9u

// Complains if the call that has just returned left eight words in a row of
// such a schedule on the stack. Fewer may be spills.
void checkWiped(void);

// That of `Subjects`.
uintptr_t hiddenAddress(void) __attribute__((const));

// AES's doubling, but for the definition in blocks.c, which takes its place.
u8 replacedDoubling(u8 X);
#ifndef REPLACES_DOUBLING
__attribute__((weak)) u8 replacedDoubling(u8 X) {
  return X << 1 ^ (X >> 7) * 0x1b;
}
#endif

#endif // FUZZ_BLOCKS_H
