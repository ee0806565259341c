; -mtune reaches each function of an IR file that names no core of its own.

; RUN: clang -mtune=cx-1w -S -emit-llvm %s -o - | FileCheck %s
; RUN: clang -S -emit-llvm %s -o - | FileCheck %s --check-prefix=NONE

; CHECK: define void @plain() #[[#PLAIN:]]
; CHECK: define void @tuned() #[[#TUNED:]]
; CHECK: attributes #[[#PLAIN]] = { "tune-cpu"="cx-1w" }
; CHECK: attributes #[[#TUNED]] = { "tune-cpu"="cx-4w" }
; NONE:  define void @plain() {

target triple = "riscv64-unknown-linux-gnu"

define void @plain() {
  ret void
}

define void @tuned() "tune-cpu"="cx-4w" {
  ret void
}
