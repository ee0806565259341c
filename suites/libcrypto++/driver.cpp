// Drives what Crypto++'s HEADER declares: ALGORITHM, a mode or stream cipher,
// or else HASH.

#include "bench_driver.h"

// The library leaves its templates to dll.cpp, which needs all the rest of it.
#define CRYPTOPP_MANUALLY_INSTANTIATE_TEMPLATES

#include HEADER
#include <algparam.h>
#include <modes.h>

#include <memory>

using namespace CryptoPP;

// Error messages use this, and integer.cpp, which defines it, needs all the
// public-key code.
template <> std::string CryptoPP::IntToString<word64>(word64 Value, unsigned) {
  return std::to_string(Value);
}

#ifdef HASH

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  HASH().CalculateDigest(out, in, size);
}

#else

static std::unique_ptr<SymmetricCipher> Cipher;

int bench_setup(const uint8_t *key, size_t key_size, const uint8_t *iv,
                int decrypt) {
  if (decrypt)
    Cipher = std::make_unique<ALGORITHM::Decryption>();
  else
    Cipher = std::make_unique<ALGORITHM::Encryption>();
  Cipher->SetKeyWithIV(key, key_size, iv, BENCH_IV_SIZE);
  return 0;
}

void bench_process(const uint8_t *in, uint8_t *out, size_t size) {
  Cipher->ProcessData(out, in, size);
}

#endif
