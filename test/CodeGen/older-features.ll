; The bitcode of LLVM 19 turns off what A and C now imply, and keeps them all
; the same. Any other list goes by its order.

; RUN: llc -mtriple=riscv64 -M no-aliases %s -o - 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=recognized

; CHECK-LABEL: older:
; CHECK: c.li
; CHECK: amoadd.w
define i32 @older(ptr %p) "target-features"="+64bit,+a,+c,-experimental-zacas,-zaamo,-zalrsc,-zca" {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}

; CHECK-LABEL: current:
; CHECK: __atomic_fetch_add_4
define i32 @current(ptr %p) "target-features"="+a,+c,-zaamo,-zalrsc" {
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret i32 %old
}
