// A shared library with a table.

namespace cipher {

unsigned char box[256];

template <int Rounds> [[gnu::noinline]] unsigned substitute(unsigned X) {
  for (int I = 0; I < Rounds; ++I)
    X = X * 5 + box[X >> 24] + 1;
  return X;
}

unsigned encrypt(unsigned X) { return substitute<500>(X) + 1; }

} // namespace cipher
