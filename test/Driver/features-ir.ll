; The flags reach the functions of another compiler's IR, but do not overrule
; one that knew of XCrypt.

; DEFINE: %{cc} = clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm -o - -x ir
; RUN: %{cc} %s -mcrypto-ext=pax -mcrypto-ext-constant-time | FileCheck %s
; RUN: %{cc} %s | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/"+m"/"+m,-xcrypt"/' %s | %{cc} - -mcrypto-ext \
; RUN:   | FileCheck %s --check-prefix=KEPT

; CHECK-COUNT-2: "target-features"="+{{[mc]}},+crypto-constant-time,+xcryptptlu,+zbkb"
; KEPT: "target-features"="+c"

target triple = "riscv64-unknown-linux-gnu"

define void @one() "target-features"="+m" {
  ret void
}

define void @other() "target-features"="+c" {
  ret void
}
