// Uses the kernels in the patterns that decide what stays on chip:
//
//   on-chip SCENARIO CIPHER [CIPHER]
//
// It prints a hash of the ciphertext. `measured` holds the calls to be timed.

#include "aes/aes.h"
#include "blowfish/blowfish.h"
#include "des/des.h"
#include "rc4/rc4.h"
#include "twofish/twofish.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xcrypt.h>

enum { ManyCalls = 300, ManyBlocks = 512, NumTables = 8 };

static uint8_t Text[16 * ManyBlocks], IV[16];
static aes_ctx AES;
static blowfish_ctx Blowfish;
static des_ctx DES;
static rc4_ctx RC4;
static twofish_ctx Twofish;

typedef void Cipher(size_t Blocks);

#define DEFINE_CIPHER(Name, Context)                                           \
  static void Name(size_t Blocks) {                                            \
    Name##_cbc_encrypt(&(Context), IV, Text, Text, Blocks);                    \
  }
DEFINE_CIPHER(aes, AES)
DEFINE_CIPHER(blowfish, Blowfish)
DEFINE_CIPHER(des, DES)
DEFINE_CIPHER(twofish, Twofish)
static void rc4(size_t Blocks) { rc4_crypt(&RC4, Text, Text, 16 * Blocks); }

// A second build of aes.c, with tables of its own.
__attribute__((weak)) __typeof__(aes_cbc_encrypt) twin_cbc_encrypt;
DEFINE_CIPHER(twin, AES)

static Cipher *find(const char *Name) {
  static const struct {
    const char *Name;
    Cipher *Run;
  } All[] = {{"aes", aes}, {"blowfish", blowfish}, {"des", des},
             {"rc4", rc4}, {"twofish", twofish},   {"twin", twin}};
  for (size_t I = 0; I != sizeof All / sizeof *All; ++I)
    if (strcmp(All[I].Name, Name) == 0)
      return All[I].Run;
  abort();
}

__attribute__((noinline)) void measured(Cipher *Run) { Run(1); }

static void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "%s\n", What);
    exit(EXIT_FAILURE);
  }
}

#define EACH_TABLE(Do) Do(0) Do(1) Do(2) Do(3) Do(4) Do(5) Do(6) Do(7)

static unsigned long pattern(unsigned Table, unsigned long Index) {
  return ~(Index * NumTables + Table);
}

static void fillTables(void) {
#define WRITE(T) cx_ptlw(I, pattern(T, I), T, sizeof(long), 0);
  for (unsigned long I = 0; I != 256; ++I) {
    EACH_TABLE(WRITE)
  }
}

static int tablesHold(unsigned long Mask) {
  int Same = 1;
#define READ(T)                                                                \
  Same &= cx_ptlu(I, 1, sizeof(long), 0, T) == (pattern(T, I) & Mask);
  for (unsigned long I = 0; I != 256; ++I) {
    EACH_TABLE(READ)
  }
  return Same;
}

int main(int Argc, char **Argv) {
  const char *Scenario = Argv[1];
  Cipher *First = find(Argv[2]), *Last = find(Argv[Argc - 1]);
  const uint8_t *Key = (const uint8_t *)"a key of 16 char";
  aes_setkey(&AES, Key, 16);
  des_setkey(&DES, Key, 8);
  // These are slow in constant-time mode.
  if (First == blowfish || Last == blowfish)
    blowfish_setkey(&Blowfish, Key, 16);
  if (First == twofish || Last == twofish)
    twofish_setkey(&Twofish, Key, 16);
  if (First == rc4 || Last == rc4)
    rc4_setkey(&RC4, Key, 16, NULL);

  if (strcmp(Scenario, "once") == 0) {
    measured(First);
  } else if (strcmp(Scenario, "alternate") == 0) {
    for (int I = 0; I != ManyCalls; ++I)
      measured(I % 2 ? Last : First);
  } else if (strcmp(Scenario, "follow") == 0) {
    for (int I = 0; I != ManyCalls; ++I)
      First(1);
    measured(Last);
  } else if (strcmp(Scenario, "own") == 0) {
    First(ManyBlocks);
    fillTables();
    First(1);
    First(ManyBlocks);
    require(cx_ptlchk(1) < 0, "the tables are no longer the program's");
    require(tablesHold(-1), "the program's tables changed");
    cx_ptltag(1);
    First(ManyBlocks);
    require(cx_ptlchk(1) > 0, "released tables were not used");
  } else if (strcmp(Scenario, "wipe") == 0) {
    fillTables();
    cx_ptltag(1);
    First(ManyBlocks);
    require(tablesHold(0), "the tables were not wiped");
    require(cx_ptlchk(1) > 0, "the tables kept an owner or a tag");
  } else if (strcmp(Scenario, "reference") == 0) {
    // What "own" computes.
    First(ManyBlocks);
    First(1);
    First(ManyBlocks);
    First(ManyBlocks);
  } else {
    abort();
  }

  uint32_t Hash = 0;
  for (size_t I = 0; I != sizeof Text; ++I)
    Hash = Hash * 31 + Text[I];
  printf("%08lx\n", (unsigned long)Hash);
  return 0;
}
