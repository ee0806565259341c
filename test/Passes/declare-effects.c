// What the optimiser is told of the state behind the builtins.

// DEFINE: %{ir} = clang -O2 -mcrypto-ext -fno-math-errno -emit-llvm -S -o - %s
// RUN: %{ir} -DTABLES | FileCheck %s --check-prefixes=CHECK,TABLES
// RUN: %{ir} | FileCheck %s --check-prefixes=CHECK,PURE \
// RUN:   --implicit-check-not=llvm.sideeffect

#define CX(name) __builtin_riscv_cx_##name

__attribute__((const)) unsigned declared(unsigned);
double cbrt(double);

static unsigned helper(unsigned x) { return x * x; }

// CHECK-LABEL: @inferred(
// The inlined helpers bring no side effect of their own.
// TABLES: call void @llvm.sideeffect
// TABLES-NOT: @llvm.sideeffect
__attribute__((noinline)) unsigned inferred(unsigned x) {
  return helper(helper(x) + 1);
}

// CHECK-LABEL: @unused_calls(
// TABLES: call {{.*}} @inferred
// PURE-NOT: call
// CHECK-NOT: @cbrt
// CHECK: ret void
void unused_calls(unsigned x) {
  (void)inferred(x);
  (void)cbrt(x);
}

// CHECK-LABEL: @calls_declared(
// TABLES: call void @llvm.sideeffect
// CHECK: call {{.*}} @declared({{.*}}) #[[CALL:[0-9]+]]
unsigned calls_declared(unsigned x) { return declared(x); }

#ifdef TABLES
long check(void) { return CX(ptlchk)(1); }
#endif

static unsigned apply(unsigned (*f)(unsigned), unsigned x) { return f(x); }

// The call might have led to a sync, until it was inlined.
// CHECK-LABEL: @inlined_call(
// CHECK-NOT: fence
// CHECK: ret i32
unsigned inlined_call(unsigned x) { return apply(helper, x); }

// Neither store is dead: the lookup may return the first.
// CHECK-LABEL: @sync_reads_a_local_table(
// CHECK: store i32 1
// CHECK: fence syncscope("singlethread")
// CHECK-NEXT: @llvm.xcrypt.sboxsync
// CHECK: store i32 2
// CHECK: @llvm.xcrypt.sboxa.w.i64(ptr nonnull %
// CHECK: @llvm.xcrypt.sboxa.w.i64(ptr nonnull captures(none) %
unsigned sync_reads_a_local_table(unsigned x) {
  unsigned t[1] = {1};
  CX(sboxsync)(0);
  t[0] = 2;
  return CX(sboxa_w)(t, x, 0, 0, 0) + CX(sboxa_w)(t, x, 0, 0, 1);
}

// TABLES: attributes #[[CALL]] = {{.*}} memory(inaccessiblemem: readwrite)
// PURE: attributes #[[CALL]] = {{.*}} memory(none)
