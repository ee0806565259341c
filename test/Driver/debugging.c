// LLVM's options for watching passes reach those inside riscv-xcrypt-idioms.

// DEFINE: %{cc} = clang -O2 -mcrypto-ext -S -o /dev/null %s
// RUN: clang -O2 -mcrypto-ext -S -emit-llvm -o %t.ll %s
// DEFINE: %{llc} = llc -o /dev/null %t.ll
// DEFINE: %{opt} = opt -passes=xcrypt-idioms -disable-output %t.ll

// RUN: %{cc} -mllvm -print-after-all 2>&1 | FileCheck %s -DWHEN=After
// RUN: %{llc} -print-after-all 2>&1 | FileCheck %s -DWHEN=After
// RUN: %{llc} -print-before-all 2>&1 | FileCheck %s -DWHEN=Before
// RUN: %{opt} -print-after-all 2>&1 | FileCheck %s -DWHEN=After
// CHECK: IR Dump [[WHEN]] xcrypt::SelectMulModPass on first
// CHECK: IR Dump [[WHEN]] xcrypt::CopyTablesPass on second
// CHECK: IR Dump [[WHEN]] xcrypt::SelectLookupsPass on [module]
// CHECK: IR Dump [[WHEN]] xcrypt::PreserveTablesPass on [module]

// DEFINE: %{one} = FileCheck %s --check-prefix=ONE --implicit-check-not='IR Dump'
// RUN: %{cc} -mllvm -print-after=xcrypt-xor -mllvm -filter-print-funcs=second 2>&1 | %{one}
// RUN: %{llc} -print-after=xcrypt-xor -filter-print-funcs=second 2>&1 | %{one}
// RUN: %{opt} -print-after=xcrypt-xor -filter-print-funcs=second 2>&1 | %{one}
// ONE: IR Dump After xcrypt::RebuildXorTreesPass on second
// ONE: @llvm.xcrypt.sboxa

// RUN: %{llc} -print-changed 2>&1 | FileCheck %s --check-prefix=CHANGED
// CHANGED: IR Dump After xcrypt::SelectMulModPass on first omitted because no change
// CHANGED: IR Dump After xcrypt::SelectLookupsPass on [module] ***

// Every pass has a name, so opt accepts the pipeline that it prints.
// RUN: %{opt} -print-pipeline-passes \
// RUN:   | FileCheck %s --check-prefix=NAMES --implicit-check-not=::
// NAMES: xcrypt-mulmod,{{.*}},xcrypt-lookup,

// DEFINE: %{debug} = FileCheck %s --check-prefix=DEBUG
// RUN: %{cc} -mllvm -debug-only=xcrypt-extent 2>&1 | %{debug}
// RUN: %{llc} -debug 2>&1 | %{debug}
// RUN: %{opt} -debug-only=other,xcrypt-extent 2>&1 | %{debug}
// RUN: %{cc} -mllvm -debug-only=other 2>&1 | count 0
// DEBUG: {{^}}Nothing shows that 1024 bytes exist at

unsigned first(unsigned x) { return x + 1; }

unsigned second(const unsigned *t, unsigned x, unsigned n) {
  while (n--)
    x = t[x >> 8 & 255];
  return x;
}
