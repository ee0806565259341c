// Calls the library from C++, with the standard library and an exception.

#include "cipher.h"
#include <stdexcept>
#include <vector>

static void requireUnchanged(const std::vector<uint32_t> &Plain) {
  std::vector<uint32_t> Keys(ROUNDS), Words = Plain;
  encrypt_blocks(Keys.data(), Words.data(), Words.size() / 2);
  if (Words != Plain)
    throw std::runtime_error("changed");
}

int main() {
  try {
    requireUnchanged({1, 2, 3, 4});
  } catch (const std::runtime_error &) {
    return 0;
  }
  return 1;
}
