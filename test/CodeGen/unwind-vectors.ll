; An exception finds its way past a spilt vector without reading vlenb.

; RUN: llc -mtriple=riscv64 -mattr=+xcryptvptlu %s -o - | FileCheck %s

declare void @callee()

; CHECK-LABEL: may_throw:
; CHECK: .cfi_def_cfa s0, 0
; CHECK-NOT: .cfi_escape
; CHECK: call callee
define void @may_throw(ptr %p) {
  %x = load <4 x i32>, ptr %p
  call void @callee()
  store <4 x i32> %x, ptr %p
  ret void
}

; CHECK-LABEL: cannot_throw:
; CHECK-NOT: .cfi_def_cfa s0
; CHECK: call callee
define void @cannot_throw(ptr %p) nounwind uwtable {
  %x = load <4 x i32>, ptr %p
  call void @callee()
  store <4 x i32> %x, ptr %p
  ret void
}
