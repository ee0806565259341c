# Every kind of instruction, with dependences through registers and memory.
    li t6, 40
    li a1, 12345
1:  cx.rolx a0, a0, a1, 3
    cx.xbox a2, a0, a1, 1
    rori a3, a2, 5
    cx.mulmod a4, a3, a1
    cx.mulmod t2, a0, a1
    mul t0, a4, a1
    mulhu t1, a4, a1
    andi t3, t6, 60
    add t3, t3, s1
    sw t0, 0(t3)
    lh a5, 18(s1)
    cx.sboxa.w a6, s0, t6, 0, 0, 0
    cx.sboxa.b t4, s1, t6, 1, 0, 1
    andi t5, t6, 3
    bnez t5, 2f
    cx.sboxsync 0
    div t2, t2, a1
2:  cx.sbox a7, s0, t1, 2, 1, 0
    cx.ptlw a1, a6, 2, 4, 1
    cx.ptlux t4, a1, t4, 15
    sha256sig0 a5, a5
    fmul.d f0, f0, f1
    fadd.d f2, f2, f0
    xor a0, a5, a7
    add a0, a0, t4
    add a0, a0, t2
    addi t6, t6, -1
    bnez t6, 1b
    cx.ptlclr
