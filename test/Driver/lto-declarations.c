// The optimiser declares puts, with no features. That is no fault of the ABI.

// RUN: clang -O2 -flto -static %s -o %t 2>&1 | count 0
// RUN: clang -O2 -flto=thin -static %s -o %t 2>&1 | count 0

int printf(const char *, ...);

int main(void) { printf("hello\n"); }
