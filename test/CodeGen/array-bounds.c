// Clang records the offset and size of a struct's array on loads from it.

// DEFINE: %{ir} = clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm -o - %s
// RUN: %{ir} -mcrypto-ext | FileCheck %s --implicit-check-not=xcrypt.bounds
// RUN: %{ir} | FileCheck %s --check-prefix=NONE
// NONE-NOT: xcrypt.bounds

struct context {
  unsigned head[3], table[256], rows[4][256], last[256];
};

struct padded {
  long long head;
  unsigned char last[255];
};

// CHECK-LABEL: @member(
// CHECK: !xcrypt.bounds ![[MEMBER:[0-9]+]]
unsigned member(const struct context *c, int i) { return c->table[i]; }

// CHECK-LABEL: @one_row(
// CHECK: !xcrypt.bounds ![[ROW:[0-9]+]]
unsigned one_row(const struct context *c, int i) { return c->rows[1][i]; }

// CHECK-LABEL: @any_row(
// CHECK: !xcrypt.bounds ![[ROWS:[0-9]+]]
unsigned any_row(const struct context *c, int r, int i) {
  return c->rows[r][i];
}

// The last member may have been allocated short, and a pointer's type or a
// parameter's declared length promises nothing.
// CHECK-LABEL: @trailing(
unsigned trailing(const struct context *c, int i) { return c->last[i]; }
unsigned before_padding(const struct padded *p, int i) { return p->last[i]; }
unsigned pointer(const unsigned (*t)[256], int i) { return (*t)[i]; }
unsigned parameter(const unsigned t[256], int i) { return t[i]; }

// CHECK-DAG: ![[MEMBER]] = !{i64 12, i64 1024}
// CHECK-DAG: ![[ROW]] = !{i64 2060, i64 1024}
// CHECK-DAG: ![[ROWS]] = !{i64 1036, i64 4096}
