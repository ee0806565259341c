; The flags reach the functions of another compiler's IR, but do not overrule
; one that knew of XCrypt.

; DEFINE: %{cc} = clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm -o - -x ir
; RUN: %{cc} %s -mcrypto-ext=pax -mcrypto-ext-constant-time | FileCheck %s
; RUN: %{cc} %s | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/"+m"/"+m,-xcrypt"/' %s | %{cc} - -mcrypto-ext \
; RUN:   | FileCheck %s --check-prefix=KEPT

; Constant-time mode applies to any IR, and keeps -Werror for an LTO link.
; RUN: sed 's/"+m"/"+m,-xcrypt"/' %s \
; RUN:   | %{cc} - -mcrypto-ext-constant-time -flto -Werror \
; RUN:   | FileCheck %s --check-prefix=MODE
; MODE: "crypto-constant-time-level"="error" "target-features"="+c,+crypto-constant-time"

; CHECK-COUNT-2: "target-features"="+{{[mc]}},+crypto-constant-time,+xcryptptlu,+zbkb"
; KEPT: "target-features"="+c"

target triple = "riscv64-unknown-linux-gnu"

define void @one() "target-features"="+m" {
  ret void
}

define void @other() "target-features"="+c" {
  ret void
}
