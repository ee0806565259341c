import json
import re

import pytest

from command import INPUTS, crypto_ext, refusal
from crypto_ext.bench.suite import load_suite
from crypto_ext.mca.assembly import parse_assembly
from crypto_ext.mca.compare import compare
from crypto_ext.mca.regions import regions_of
from crypto_ext.target import Target
from toolchain import ROOT, compile_program

LOOPS = INPUTS / "loops.c"
ITERATIONS = 2000
KERNEL_FILES = sorted({k.sources[0] for k in load_suite("kernels").kernels.values()})


def mca_of(tmp_path, text, *options, name="x.c"):
    (tmp_path / name).write_text(text)
    return crypto_ext("mca", tmp_path / name, *options).stdout


@pytest.mark.parametrize(("core", "xlen"), [("cx-1w", 64), ("cx-4w", 64), ("cx-4w", 32)])
def test_agrees_with_time_on_straight_loops(tmp_path, core, xlen):
    # Without parallel lookups, whose tables a single call would have to fill.
    targets = Target(xlen, "rotates", core), Target(xlen, "rotates", core, "burke")
    programs = [
        compile_program(
            [LOOPS], tmp_path / str(t.ext), *t.flags(), f"-DITERATIONS={ITERATIONS}", xlen=xlen
        )
        for t in targets
    ]
    for function, element_size in [("multiplies", 8), ("lookups", 4), ("rotates", 4)]:
        comparison = compare(LOOPS, function, targets[1], [])
        for side, program in zip([comparison.baseline, comparison.extended], programs, strict=True):
            done = crypto_ext("time", "--mcpu", core, "--function", function, "--json", program)
            passes = ITERATIONS * element_size / side.region.stride
            traced = json.loads(done.stdout)["cycles"]
            assert side.throughput.cycles * passes == pytest.approx(traced, rel=0.05), function


@pytest.mark.parametrize("source", KERNEL_FILES)
def test_finds_the_bulk_work_of_every_kernel(source):
    output = crypto_ext("mca", source.replace("$root", str(ROOT))).stdout
    assert re.match(r"\w+_(cbc_encrypt|crypt|update) on cx-4w", output)
    assert re.search(r"^Speedup \d", output, re.M)


def test_names_the_bottleneck():
    latency = crypto_ext("mca", LOOPS, "--function", "multiplies").stdout
    assert re.search(r"^bottleneck +register dependencies", latency, re.M)
    width = crypto_ext("mca", LOOPS, "--function", "rotates", "--mcpu", "cx-1w", "--report").stdout
    assert re.search(r"^bottleneck +issue width", width, re.M)
    assert width.count("Block RThroughput:") == 2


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
    assert "Its calls are left out: n::g(int)." in output


def test_follows_a_loop_into_the_function_that_it_calls(tmp_path):
    text = """
        #define R x ^= x * x >> 7;
        __attribute__((noinline)) static long block(long x) { R R R R R R R R R R return x; }
        void bulk(long *p, long n) { while (n--) p[n] = block(p[n]); }"""
    assert "function body of block" in mca_of(tmp_path, text)


def test_the_main_path_is_the_fast_version_and_returns_to_the_header():
    text = """
\t.type\tf,@function
f:
.LBB0_1:  # =>This Inner Loop Header: Depth=1
\tbltz\ta2, .LBB0_5
# %bb.2:  #   in Loop: Header=BB0_1 Depth=1
\tbnez\ta1, .LBB0_4
# %bb.3:  #   in Loop: Header=BB0_1 Depth=1
\tcx.mulmod\ta0, a0, a1
\tj\t.LBB0_1
.LBB0_4:  #   in Loop: Header=BB0_1 Depth=1
\tmul\ta0, a0, a1
\tsrli\ta3, a0, 16
\tsub\ta0, a0, a3
\tj\t.LBB0_1
.LBB0_5:
\tret
.Lfunc_end0:
"""
    _, loop = regions_of(parse_assembly(text).functions["f"])
    assert [i.mnemonic for i in loop.instructions] == ["bltz", "bnez", "cx.mulmod", "j"]
    assert loop.has_other_paths


def test_refuses_bad_input(tmp_path):
    assert "choose from multiplies, lookups, rotates" in refusal("mca", LOOPS, "--function", "f")
    assert "unknown core 'x'" in refusal("mca", LOOPS, "--mcpu", "x")
    assert "no such file" in refusal("mca", tmp_path / "x.c")
    assert "not a source file" in refusal("mca", INPUTS / "xtea" / "suite.toml")
    (tmp_path / "x.c").write_text("")
    assert "compiles to no function" in refusal("mca", tmp_path / "x.c")
    (tmp_path / "x.c").write_text("int f(")
    assert "x.c:1:7: error" in refusal("mca", tmp_path / "x.c")
