# An instruction of each standard extension that QEMU leaves off unless told.
  .option arch, +v, +a, +c, +zicond, +zcb, +zimop, +zcmop, +zks, +zkr, +zfh, +zfbfmin, +zabha
  .option arch, +zvbb, +zvbc, +zvkg, +zvkned, +zvknhb, +zvksed, +zvksh, +zvfh, +zvfbfwma
  .globl _start
_start:
  czero.eqz a0, a0, a1
  c.not a0
  mop.r.0 a0, a1
  c.mop.1
  sm4ed a0, a0, a1, 0
  sm3p0 a0, a0
  csrrw a0, seed, zero
  fadd.h fa0, fa0, fa0
  fcvt.s.bf16 fa0, fa0
  amoadd.b a0, a0, (sp)
  .insn 0x28b1252f # amocas.w a0, a1, (sp)
  .insn 0x3401252f # lw.aq a0, (sp)
  vsetivli zero, 8, e32, m2, ta, ma
  vcpop.v v2, v4
  vghsh.vv v2, v4, v6
  vaesem.vv v2, v4
  vsha2ms.vv v2, v4, v6
  vsm4r.vv v2, v4
  vsm3me.vv v2, v4, v6
  vsetivli zero, 2, e64, m1, ta, ma
  vclmul.vv v2, v4, v6
  vsetivli zero, 2, e16, m1, ta, ma
  vfadd.vv v2, v4, v6
  vfwcvtbf16.f.f.v v2, v4
  vfwmaccbf16.vv v2, v4, v6
  li a0, 0
  li a7, 93
  ecall
