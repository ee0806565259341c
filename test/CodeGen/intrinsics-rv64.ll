; RUN: llc -mtriple=riscv64 -mattr=+xcrypt -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: rolxw:
; CHECK: %bb.0:
; CHECK-NEXT: cx.rolxw a0, a0, a1, 5
; CHECK-NEXT: ret
define i64 @rolxw(i64 %a, i64 %b) {
  %r = call i64 @llvm.xcrypt.rolxw(i64 %a, i64 %b, i32 5)
  ret i64 %r
}

; CHECK-LABEL: xrolw:
; CHECK: %bb.0:
; CHECK-NEXT: cx.xrolw a0, a0, a1, 31
; CHECK-NEXT: ret
define i64 @xrolw(i64 %a, i64 %b) {
  %r = call i64 @llvm.xcrypt.xrolw(i64 %a, i64 %b, i32 31)
  ret i64 %r
}

; CHECK-LABEL: sboxa.d:
; CHECK: %bb.0:
; CHECK-NEXT: cx.sboxa.d a0, a0, a1, 0, 7, 1
; CHECK-NEXT: ret
define i64 @sboxa.d(ptr %t, i64 %x) {
  %r = call i64 @llvm.xcrypt.sboxa.d(ptr %t, i64 %x, i32 0, i32 7, i32 1)
  ret i64 %r
}
