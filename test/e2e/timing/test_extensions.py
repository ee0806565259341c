"""An instruction of any extension is timed at its cost, or refused by name."""

import re

import pytest

from cases import both_widths
from crypto_ext.cores.cores import load
from crypto_ext.errors import Error
from e2e.timing.assembly import PASSES, repeat

VECTOR = {"isa": "gcv_zvkb_zvkned_xcrypt"}


def vtype(setting):
    return f"vsetvli t0, zero, {setting}, ta, ma"


@both_widths
@pytest.mark.parametrize(
    ("isa", "body", "standard"),
    [
        ("gc_zicond", "czero.eqz a0, a0, a1", "and a0, a0, a1"),
        ("gc", ".insn r 0x33, 5, 7, a0, a0, a1 # czero.eqz", "and a0, a0, a1"),
        ("gc_zcb", "c.mul a0, a1", "mul a0, a0, a1"),
        ("gc_zcb", "c.sb a0, 0(s0); c.lbu a0, 0(s0)", "sb a0, 0(s0); lbu a0, 0(s0)"),
        ("gc_zks", "sm4ed a0, a0, a1, 1; sm4ks a0, a0, a1, 2", "sha256sig0 a0, a0; " * 2),
        ("gc_zks", "sm3p0 a0, a1; sm3p1 a2, a1", "sha256sig0 a0, a1; " * 2),
        ("gc_zicbop", "prefetch.r 0(s0); prefetch.w 0(s0)", "nop; nop"),
        ("gc_zihintntl", "ntl.all", "nop"),
        ("imc_zfinx", "fmul.s a0, a0, a1", "fmul.s f0, f0, f1"),
        # On RV32 a double takes two registers.
        (
            "imc_zdinx",
            "fdiv.d a0, a0, a2; fadd.d a0, a0, a2",
            "fdiv.d f0, f0, f2; fadd.d f0, f0, f2",
        ),
    ],
)
def test_costs_what_its_standard_counterpart_does(per_pass, xlen, isa, body, standard):
    options = {"cores": ["cx-1w", "cx-4w"], "main": "jal f", "xlen": xlen}
    expected = per_pass(standard, **options)
    assert per_pass(body, isa=isa, **options) == expected


def test_the_upper_half_of_a_register_pair_carries_a_dependence(per_pass):
    body = "fmul.d a0, a2, a2; mv a3, a1"
    options = {"main": "jal f", "xlen": 32, "isa": "imc_zdinx"}
    assert per_pass(body, ["cx-1w", "cx-4w"], **options) == [4 + 1, 4 + 1]


@pytest.mark.parametrize(
    ("isa", "instruction"),
    [
        ("imc_zcmp", "cm.push {ra, s0}, -16"),
        ("imc_zcmp", "cm.mva01s s0, s1"),
        ("gc_zfh", "fadd.h ft0, ft0, ft1"),
        ("gc_zfa", "fminm.d ft0, ft0, ft1"),
        ("imc_zhinx", "fadd.h a0, a0, a1"),
        ("gc_zabha", "amoadd.b a0, a1, (s0)"),
        ("gcv_zvbb", "vclz.v v1, v1"),
        ("gcv_zvksed", "vsm4r.vv v1, v2"),
        ("gcv", "vmul.vv v1, v1, v1"),
        ("gc_xtheadba", "th.addsl a0, a0, a1, 2"),
        ("gc_xtheadmempair", "th.ldd a0, a1, (s0), 0, 4"),
        ("gc_xventanacondops", "vt.maskc a0, a0, a1"),
    ],
)
def test_what_the_cores_lack_is_refused_by_name(measure, isa, instruction):
    main = f"{vtype('e32, m1') if 'cv' in isa else ''}; jal f"
    with pytest.raises(Error, match=re.escape(f"cx-1w-128 has no model for '{instruction}' at 0x")):
        measure(instruction, ["cx-1w-128"], main=main, isa=isa)


def test_code_outside_the_function_may_use_any_extension(measure):
    main = "th.addsl a0, a0, a1, 2; th.ldd a0, a1, (s0), 0, 4; jal f"
    timings = measure("nop", ["cx-1w"], main=main, isa="gc_xtheadba_xtheadmempair")
    assert timings["cx-1w"].cycles == 3


@pytest.mark.parametrize(
    ("setting", "instruction", "cycles"),
    [
        ("e8, m1", "vle8.v v8, (s0)", 1),
        ("e8, m1", "vle32.v v8, (s0)", 4),
        ("e8, m1", "vse64.v v8, (s0)", 8),
        ("e8, mf4", "vle32.v v8, (s0)", 1),
        ("e32, m4", "vle8.v v8, (s0)", 1),
        ("e32, m2", "vle32.v v8, (s0), v0.t", 2),
        ("e32, m8", "vxor.vv v8, v16, v24", 8),
        ("e32, m1", "vaesem.vv v8, v16", 1),
        ("e32, m4", "vaesdm.vv v8, v16", 4),
        ("e32, m4", "vaesz.vs v8, v31", 4),
        ("e32, m2", "vaeskf1.vi v8, v16, 1", 2),
        ("e32, m2", "vrev8.v v8, v16", 2),
        ("e32, m2", "vror.vi v8, v16, 8", 2),
        ("e32, m1", "vrgatherei16.vv v8, v16, v24", 1),
        ("e32, m4", "vmseq.vv v1, v8, v12", 4),
        ("e32, m4", "vzext.vf4 v8, v1", 4),
        ("e16, m1", "vnsrl.wi v1, v8, 3", 2),
        ("e16, mf2", "vnsrl.wi v1, v8, 3", 1),
        ("e8, m8", "vl1re32.v v1, (s0)", 1),
        ("e8, m8", "vmv1r.v v1, v2", 1),
        ("e8, m8", "vmv.x.s a0, v1", 1),
    ],
)
def test_a_register_group_takes_a_cycle_for_each_register(measure, setting, instruction, cycles):
    body = repeat(instruction)
    outside = measure(body, ["cx-1w-128"], main=f"{vtype(setting)}; jal f", **VECTOR)["cx-1w-128"]
    assert (outside.instructions, outside.cycles) == (PASSES + 1, PASSES * cycles + 2)
    inside = measure(f"{vtype(setting)}; {body}", ["cx-1w-128"], by_address=True, **VECTOR)
    executions, spent = zip(*inside["cx-1w-128"].addresses.values(), strict=True)
    assert (set(executions), sum(spent)) == ({1}, outside.cycles + 1)


@pytest.mark.parametrize(
    ("reader", "waits"),
    [("vmv.x.s a0, v8", 0), ("vmv.x.s a0, v11", 3), ("vmv.x.s a0, v12", None)],
)
def test_the_registers_of_a_group_arrive_in_turn(measure, reader, waits):
    slow = load("cx-1w-128").derive({"latency.load": 20})
    body = f"vle32.v v8, (s0); {reader}; div a0, a0, a0; div a0, a0, a0"
    (timing,) = measure(body, [slow], main=f"{vtype('e8, m1')}; jal f", **VECTOR).values()
    assert timing.cycles == (4 if waits is None else 20 + waits) + 1 + 12 + 12 + 1


def test_a_round_key_for_a_whole_group_is_one_register(measure):
    slow = load("cx-1w-128").derive({"latency.load": 20})
    main = f"{vtype('e32, m4')}; jal f"

    def cycles(loaded):
        body = f"vl1re32.v {loaded}, (s0); vaesem.vs v8, v16"
        (timing,) = measure(body, [slow], main=main, **VECTOR).values()
        return timing.cycles

    assert cycles("v16") > cycles("v17") == cycles("v24")


def test_only_the_core_with_vectors_has_zvkned(measure):
    with pytest.raises(Error, match=re.escape("cx-4w has no model for 'vaesef.vv v1, v2' at 0x")):
        measure("vaesef.vv v1, v2", ["cx-4w"], main=f"{vtype('e32, m1')}; jal f", **VECTOR)


@pytest.mark.parametrize(("offset", "stored"), [(0, 0), (48, 3)])
def test_a_load_waits_for_the_part_of_a_store_that_it_reads(measure, offset, stored):
    slow = load("cx-1w-128").derive({"latency.store": 20})
    body = f"vse32.v v8, (s0); lw a0, {offset}(s0); div a0, a0, a0"
    (timing,) = measure(body, [slow], main=f"{vtype('e8, m1')}; jal f", **VECTOR).values()
    assert timing.cycles == stored + 20 + 1 + 12 + 1


@pytest.mark.parametrize(
    "instruction", ["vrgather.vv v8, v10, v12", "vslideup.vi v8, v10, 1", "vredsum.vs v1, v8, v2"]
)
def test_what_moves_data_across_a_group_is_refused(measure, instruction):
    single = measure(f"{vtype('e8, m1')}; {instruction}", ["cx-1w-128"], **VECTOR)
    assert single["cx-1w-128"].cycles == 4
    with pytest.raises(Error, match=f"no model for a group of 2 registers in '{instruction}'"):
        measure(f"{vtype('e8, m2')}; {instruction}", ["cx-1w-128"], **VECTOR)


def test_wide_indices_make_a_group_of_a_gather(measure):
    with pytest.raises(Error, match="no model for a group of 2 registers"):
        measure(f"{vtype('e8, m1')}; vrgatherei16.vv v8, v10, v12", ["cx-1w-128"], **VECTOR)


def test_wider_vector_registers_are_refused_once_they_are_used(measure):
    assert measure("nop", ["cx-1w-128"], isa="gcv_zvl256b")["cx-1w-128"].cycles == 3
    with pytest.raises(
        Error, match=r"registers of 128 bits, but the program needs 256 \(zvl256b\)"
    ):
        measure(vtype("e8, m1"), ["cx-1w-128"], isa="gcv_zvl256b")
