// Calls library.cpp.

namespace cipher {
unsigned encrypt(unsigned X);
} // namespace cipher

namespace app {
[[gnu::noinline]] unsigned work(unsigned X) { return cipher::encrypt(X) + 1; }
} // namespace app

int main(int Argc, char **) { return app::work(Argc) == 0; }
