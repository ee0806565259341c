import itertools
import json
import math
import re
from pathlib import Path

import pytest

from command import INPUTS, crypto_ext, refusal
from crypto_ext.bench.algorithms import classic_algorithms
from crypto_ext.bench.suite import load_suite
from crypto_ext.cores.cores import load
from crypto_ext.mca import compare as comparing
from crypto_ext.target import Target
from toolchain import BIN, ROOT, compile_program, run

LOOPS = INPUTS / "loops.c"
REGIONS = INPUTS / "regions.c"
# Its tables are then filled in every call, so that the first is like any other.
UNWATCHED = "rot,sbox,ptlux"
ITERATIONS = 2000
KERNELS = {
    name: Path(kernel.sources[0].replace("$root", str(ROOT)))
    for name, kernel in load_suite("kernels").kernels.items()
    if name in classic_algorithms()
}
# Each needs something else: resident tables, a function of its own for long calls, several loops.
QUICK_ROWS = [
    ("aes128", "cx-1w", "full"),
    ("3des", "cx-1w", "pax"),
    ("twofish", "cx-4w", "full"),
    ("mars", "cx-1w", "full"),
    ("blowfish", "cx-4w", "burke"),
    ("sha256", "cx-1w", "burke"),
    ("aes128", "cx-1w", "zkn"),
]


def compare(source, function, target, flags):
    return comparing.compare(source, function, load(target.core), target, flags)


def mca_of(tmp_path, text, *options, name="x.c"):
    (tmp_path / name).write_text(text)
    return crypto_ext("mca", tmp_path / name, *options).stdout


def traced_cycles(program, function, core):
    done = crypto_ext("time", "--mcpu", core, "--function", function, "--json", program)
    return json.loads(done.stdout)["cycles"]


@pytest.mark.parametrize(
    ("core", "xlen"),
    [("cx-1w", 64), ("cx-4w", 64), ("cx-4w", 32), ("ibex", 32), ("sifive-u74", 64)],
)
def test_agrees_with_time_on_straight_loops(tmp_path, core, xlen):
    # Without parallel lookups, whose tables a single call would have to fill.
    targets = [load(core).target(xlen, "rotates", ext) for ext in (None, "burke")]
    programs = [
        compile_program(
            [LOOPS], tmp_path / str(t.ext), *t.flags(), f"-DITERATIONS={ITERATIONS}", xlen=xlen
        )
        for t in targets
    ]
    for function, element_size in [("multiplies", 8), ("lookups", 4), ("rotates", 4)]:
        comparison = comparing.compare(LOOPS, function, load(core), targets[1], [])
        for side, program in zip([comparison.baseline, comparison.extended], programs, strict=True):
            passes = ITERATIONS * element_size / side.region.scope.strides[-1]
            traced = traced_cycles(program, function, core)
            # A short loop may settle at either rate, by the phase in which it starts.
            rates = side.throughput.cycles, math.ceil(side.throughput.cycles)
            assert traced / passes in [pytest.approx(rate, rel=0.05) for rate in rates], function


@pytest.fixture(scope="module")
def regions_programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regions")
    targets = Target(64, "rotates", "cx-1w"), Target(64, "rotates", "cx-1w", UNWATCHED)
    return [
        compile_program([REGIONS], folder / str(t.ext), *t.flags(), f"-DCOUNT={ITERATIONS}")
        for t in targets
    ]


@pytest.mark.parametrize(
    ("function", "passes"),
    [
        ("writable_tables", ITERATIONS),
        ("several_loops", ITERATIONS),
        ("bit_loop", ITERATIONS),
        ("calls", ITERATIONS),
        ("two_arms", ITERATIONS),
        ("open_rounds", ITERATIONS),
        ("short_rounds", ITERATIONS),
        ("fixed_length", 1),
    ],
)
def test_the_figures_add_up_to_a_traced_call(regions_programs, function, passes):
    comparison = compare(REGIONS, function, Target(64, "rotates", "cx-1w", UNWATCHED), [])
    # The program gives the rounds of unknown length eight trips.
    further = [
        (7 * loop.baseline_cycles, 7 * loop.extended_cycles) for loop in comparison.inner_loops
    ]
    assert len(further) == function.endswith("_rounds")
    for index, side in enumerate([comparison.baseline, comparison.extended]):
        each = side.throughput.cycles + sum(cycles[index] for cycles in further)
        traced = traced_cycles(regions_programs[index], function, "cx-1w")
        assert passes * each + side.other_cycles == pytest.approx(traced, rel=0.01)


@pytest.mark.parametrize(
    ("kernel", "core", "ext"),
    [
        pytest.param(*row, marks=[] if row in QUICK_ROWS else pytest.mark.full)
        for row in (
            *itertools.product(KERNELS, ["cx-1w", "cx-4w"], ["burke", "pax", "full"]),
            *itertools.product(["aes128", "sm4", "sha256"], ["cx-1w", "cx-4w"], ["zkn"]),
        )
    ],
)
def test_agrees_with_bench(kernel, core, ext):
    options = ["--suite=kernels", f"--kernel={kernel}", f"--mcpu={core}", f"--ext={ext}"]
    (row,) = json.loads(crypto_ext("bench", *options, "--json").stdout)["rows"]
    function = {"des": "des_cbc_encrypt"}.get(kernel)
    comparison = compare(KERNELS[kernel], function, Target(64, "rotates", core, ext), [])
    assert re.fullmatch(r"\w+_(cbc_encrypt|crypt|update)", comparison.function)
    assert comparison.obstacle is None
    # Only AES has an inner loop whose length, which the key decides, is unknown.
    trips = {"aes128": 4, "aes192": 5, "aes256": 6}.get(kernel)
    # The version for the usual length is compared at that length alone.
    assert len(comparison.inner_loops) + len(comparison.assumed) == bool(trips)
    if comparison.assumed:
        assert list(comparison.assumed.values()) == [4]
        if trips != 4:
            return
    measured = row["baseline_cycles"] / row["cycles"]
    # A session also fills and wipes its tables, which the steady state leaves out.
    assert 0.98 <= comparison.speedup_with(trips or 1) / measured <= 1.08


def test_an_unknown_trip_count_gives_a_range_and_names_the_loop():
    output = crypto_ext("mca", REGIONS, "--function=open_rounds", "--mcpu=cx-1w").stdout
    least, most = re.search(r"^Speedup (\S+)x to (\S+)x", output, re.M).groups()
    assert re.search(rf"^  loop at regions.c:21: .* cycles, {most}x$", output, re.M)
    samples = [float(figure) for figure in re.findall(r"(\S+)x with \d+", output)]
    assert samples[0] == float(least)
    assert [*samples, float(most)] == sorted({*samples, float(most)})


def test_says_from_what_length_on_the_fast_version_runs():
    remarks = crypto_ext("explain", REGIONS, "-mtune=cx-1w", f"--ext={UNWATCHED}", "--json").stdout
    (trips,) = {
        found[1]
        for remark in json.loads(remarks)["files"][0]["remarks"]
        if remark["function"] == "one_block"
        and (found := re.search(r"runs (\d+) times", remark["message"]))
    }
    options = ["--mcpu=cx-1w", f"--ext={UNWATCHED}"]
    alone = crypto_ext("mca", REGIONS, "--function=one_block", *options).stdout
    (fast,) = re.findall(rf"^Speedup (\S+) from {trips} passes on, ", alone, re.M)
    (slow,) = re.findall(rf"^With fewer than {trips} passes .*, at (\S+)\.$", alone, re.M)
    inside = crypto_ext("mca", REGIONS, "--function=short_rounds", *options).stdout
    assert re.search(rf"^  loop at \S+, below {trips} trips: .*, {slow}$", inside, re.M)
    assert re.search(rf"^  loop at \S+, from {trips} trips on: .*, {fast}$", inside, re.M)
    assert re.search(rf"^Speedup \S+ to {fast}, ", inside, re.M)


def test_says_what_share_of_the_function_the_region_is(tmp_path):
    text = """
        void f(volatile long *p, long count) {
        #pragma clang loop unroll(disable)
          for (int i = 0; i < 100; i++) p[0] = i;
          for (long i = 0; i < LIMIT; i++)
            p[0] = p[1] = p[2] = p[3] = p[4] = p[5] = p[6] = p[7] = i;
        }"""
    # Three instructions a hundred times and a few more come before a loop of ten.
    output = mca_of(tmp_path, text, "-DLIMIT=count", "--mcpu=cx-1w")
    assert re.search(r"^cycles per pass +10.0 +10.0$", output, re.M)
    assert re.search(r"^cycles outside it +30\d +30\d$", output, re.M)
    assert re.search(r"^share of the function +90% from 27\d passes on ", output, re.M)
    output = mca_of(tmp_path, text, "-DLIMIT=(count & 127)", "--mcpu=cx-1w")
    assert re.search(r"^share of the function +8[01]% at most ", output, re.M)
    output = mca_of(tmp_path, text, "-DLIMIT=500", "--mcpu=cx-1w")
    assert re.search(r"^share of the function +100% +100%$", output, re.M)


def test_one_loop_of_several_is_not_passed_off_as_the_function(tmp_path):
    text = """
        extern const unsigned T[2][256];
        void f(unsigned *restrict p, long count, unsigned *restrict q, long length) {
          for (long i = 0; i < count; i++) p[i] = T[0][p[i] & 255] + T[1][p[i] >> 16 & 255];
          for (long i = 0; i < length; i++) q[i]++;
        }"""
    output = mca_of(tmp_path, text, "--mcpu=cx-1w")
    assert re.search(r"^Speedup 1\.[1-9]\dx for this loop alone, ", output, re.M)
    assert "  loop at x.c:5: 5.0 and 5.0 cycles, 1.00x" in output


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (
            "if (n & 1) goto odd; do { p[n] *= p[n + 1] + 3; odd: p[n] *= p[n + 2]; } while (--n);",
            "a cycle that is no loop",
        ),
        (
            "\n#ifdef __riscv_xcryptrot\n while (--n) p[n] *= 3;\n"
            "#else\n while (--n) p[n] *= 5;\n#endif\n",
            "the loop has no counterpart",
        ),
        (
            "while (--n) { p[n] = ROUNDS(A, p[n]); g(); p[n] = ROUNDS(B, p[n]); g(); }",
            "several sets of tables take turns",
        ),
        ('asm volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(n));', "inline assembly"),
    ],
)
def test_gives_no_speedup_where_it_cannot_know(tmp_path, body, reason):
    text = f"""
        static const unsigned A[4][256] = {{{{1, 2}}, {{3}}, {{4}}, {{5}}}};
        static const unsigned B[4][256] = {{{{6, 7}}, {{8}}, {{9}}, {{10}}}};
        static unsigned mix(const unsigned t[4][256], unsigned x) {{
          return t[0][x & 255] ^ t[1][x >> 8 & 255] ^ t[2][x >> 16 & 255] ^ t[3][x >> 24];
        }}
        #define ROUNDS(t, x) mix(t, mix(t, mix(t, mix(t, x))))
        void g(void);
        void f(unsigned *p, long n) {{ {body} }}"""
    output = mca_of(tmp_path, text, "--mcpu=cx-1w")
    assert re.search(rf"^No speedup is given: .*{reason}", output, re.M)
    assert "Speedup" not in output


def test_the_baseline_is_what_the_title_says(tmp_path):
    output = crypto_ext("mca", KERNELS["aes128"], "--cflags=-mcrypto-ext-constant-time").stdout
    assert output.splitlines()[0].endswith("-mno-scalar-strict-align -mcrypto-ext-constant-time")
    assert re.search(r"^cx instructions +0 +[1-9]", output, re.M)
    output = crypto_ext("mca", KERNELS["rc6"], "--mcpu=cx-1w", "--cflags=-march=rv64gc").stdout
    assert "Speedup 1.00x" in output
    (tmp_path / "x.c").write_text(
        '__attribute__((target("arch=+xcryptrot,+zbkb")))\n'
        "unsigned f(unsigned x, unsigned y) { return (x << 7 | x >> 25) ^ y; }"
    )
    assert "f has cx instructions without the flag" in refusal("mca", tmp_path / "x.c")


@pytest.mark.parametrize("flags", [["-mtune=cx-4w"], ["-mcrypto-ext=burke"]])
def test_ir_is_built_for_the_title_and_not_for_its_own_machine(tmp_path, flags):
    module = tmp_path / "regions.ll"
    run(BIN / "clang", "-O2", *flags, "-S", "-emit-llvm", REGIONS, "-o", module)
    target = Target(64, "rotates", "cx-1w", "full")
    from_c, from_ir = (compare(file, "several_loops", target, []) for file in (REGIONS, module))
    assert from_ir.speedups == from_c.speedups


def test_takes_a_functions_own_extensions_and_any_name(tmp_path):
    text = """
        __attribute__((noinline, target("arch=+zbb"))) static int zählen(long x) {
          return __builtin_popcountl(x);
        }
        int größe(long x) { return zählen(x) + 1; }"""
    output = mca_of(tmp_path, text, "--report", name='é "1".c')
    assert output.startswith("größe on cx-4w")
    assert re.search(r'^source +é "1".c:5 ', output, re.M)
    assert "cpop" in output


def test_names_the_bottleneck():
    latency = crypto_ext("mca", LOOPS, "--function", "multiplies").stdout
    assert re.search(r"^bottleneck +register dependencies", latency, re.M)
    width = crypto_ext("mca", LOOPS, "--function", "rotates", "--mcpu", "cx-1w", "--report").stdout
    assert re.search(r"^bottleneck +issue width", width, re.M)
    assert width.count("Block RThroughput:") == 2


def test_a_core_file_that_changes_nothing_agrees_with_llvm_mca(tmp_path):
    (same := tmp_path / "same core.toml").write_text(load("cx-4w").as_file())
    by_mca, by_timer = (
        re.search("cycles per pass(.*)", crypto_ext("mca", LOOPS, "--mcpu", core).stdout)[1].split()
        for core in ("cx-4w", same)
    )
    assert [*map(float, by_timer)] == pytest.approx([*map(float, by_mca)], abs=0.11)


def test_a_core_file_chooses_the_word_size_the_baseline_and_the_alignment():
    text = crypto_ext("mca", LOOPS, "--mcpu", "vexriscv", "--report").stdout
    assert re.search(r"on vexriscv, RV32, with -O2 -mscalar-strict-align\n\n +base ", text)
    assert "issue and stalls: " in text
    assert "ibex lacks zbkb" in refusal("mca", LOOPS, "--mcpu", "ibex", "--baseline", "rotates")


def test_loops_unrolled_differently_are_compared_on_equal_work(tmp_path):
    text = """
        long f(const long *in, long count) {
          long x = 1;
        #ifdef __riscv_xcryptrot
        #pragma unroll 4
        #endif
          for (long i = 0; i < count; i++) x = x * x + in[i];
          return x;
        }"""
    output = mca_of(tmp_path, text)
    assert "Speedup 1.00x, comparing equal work" in output
    assert "strides of 8 and 32" in output


def test_takes_the_body_of_a_function_without_loops_and_demangles(tmp_path):
    text = "namespace n { int g(int); int f(int x) { return g(x * SCALE) ^ x; } }"
    output = mca_of(tmp_path, text, "--function", "n::f", "-DSCALE=77", name="x.cpp")
    assert output.startswith("n::f(int) on cx-4w")
    assert "function body" in output
    assert "Speedup 1.00x without its calls" in output
    assert "Its calls are left out: n::g(int)." in output


def test_follows_calls_but_not_round_a_recursion(tmp_path):
    text = """
        __attribute__((noinline)) void inner(long *p, long n) { while (n--) p[n] *= p[n] + 1; }
        long outer(long *p, long n) { inner(p, n); return n ? outer(p, n / 2) / *p : 1; }"""
    output = mca_of(tmp_path, text, "--function=outer")
    assert "loop at depth 1 of inner" in output
    assert "leave out calls of outer." in output


def test_refuses_bad_input(tmp_path):
    assert "choose from multiplies, lookups, rotates" in refusal("mca", LOOPS, "--function", "f")
    assert "unknown core 'x'" in refusal("mca", LOOPS, "--mcpu", "x")
    assert "no such file" in refusal("mca", tmp_path / "x.c")
    assert "not a source file" in refusal("mca", INPUTS / "xtea" / "suite.toml")
    (tmp_path / "x.c").write_text("")
    assert "compiles to no function" in refusal("mca", tmp_path / "x.c")
    (tmp_path / "x.c").write_text('void f(void) { asm(".4byte 0x04b5150b"); }')
    assert "write the instruction by its name" in refusal("mca", tmp_path / "x.c")
    (tmp_path / "x.c").write_text("int f(")
    assert "x.c:1:7: error" in refusal("mca", tmp_path / "x.c")
