"""Both builds of a comparison have the same base ISA, and the baseline has no cx instruction."""

import pytest

from command import bench_rows, refusal
from crypto_ext.errors import Error
from crypto_ext.target import Target, comparison_flags
from own_suite import QUICK, add_keys, copy_suite, start_process_with
from toolchain import BIN, run

FULL = Target(64, "rotates", "cx-1w", "full")
CONSTANT_TIME = "-mcrypto-ext-constant-time"
ROLX = '__asm__ volatile(".insn r 0x0b, 0, 0, x0, x0, x0");'
ZBB = (
    '__attribute__((target("arch=+zbb"), noinline)) int zeros(long x) { return __builtin_ctzl(x); }'
)
ZBA = '__attribute__((target("arch=+zba"))) long twice(long x, long y) { return 2 * x + y; }'
SH1ADD = '__asm__ volatile(".insn r 0x33, 2, 0x10, x0, x0, x0");'


@pytest.fixture
def suite(tmp_path):
    return copy_suite(tmp_path)


def kernel_row(kernel, *argv):
    (row,) = bench_rows("--suite=kernels", f"--kernel={kernel}", "--mcpu=cx-1w", *argv)
    return row


def test_constant_time_is_compared_with_the_plain_baseline():
    row = kernel_row("aes128", f"--cflags={CONSTANT_TIME}")
    assert row["baseline_cycles"] == kernel_row("aes128")["baseline_cycles"]
    assert row["baseline_cycles"] / row["cycles"] == pytest.approx(12.66, rel=0.02)
    assert CONSTANT_TIME in row["flags"]
    assert "crypto-ext" not in row["baseline_flags"]


def test_a_march_keeps_the_baselines_rotates():
    row = kernel_row("rc6", "--cflags=-march=rv64gc")
    assert row["baseline_cycles"] / row["cycles"] == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize(
    ("flags", "march"),
    [
        (["-mcrypto-ext"], "rv64gc_zbkb"),
        ([CONSTANT_TIME], "rv64gc_zbkb"),
        (["-mcpu=cx-4w"], "rv64gc_zbkb"),
        (["-march=rv64gc_xcrypt"], "rv64gc_zbkb"),
        (["-march=rv64gc_zkn"], "rv64gc_zkn"),
        (["-march=rv64imafdc", "-march=rv64gc_zbb_xcryptrot1p0"], "rv64gc_zbb_zbkb"),
        (["-march=rva22u64"], "rva22u64_zbkb"),
    ],
)
@pytest.mark.parametrize("in_a_file", [False, True])
def test_the_baseline_takes_only_the_standard_part_of_the_flags(tmp_path, flags, march, in_a_file):
    if in_a_file:
        (tmp_path / "inner").write_text("\n".join(flags), "utf-8-sig", newline="\r\n")
        (tmp_path / "my flags").write_text(f"'@{tmp_path / 'inner'}'")
        flags = [f"@{tmp_path / 'my flags'}"]
    baseline, extended = comparison_flags(FULL, flags)
    assert baseline[1:] == (f"-march={march}", "-mtune=cx-1w", "-O2", "-mno-scalar-strict-align")
    assert "-mcrypto-ext=full" in extended


@pytest.mark.parametrize(
    ("ext", "flags", "message"),
    [
        ("full", "-Xclang -target-feature -Xclang +xcryptrot", "baseline would have xcryptrot"),
        ("full", "-Xclang -target-feature -Xclang -zbkb", "differ in their base ISA"),
        ("full", "-mcrypto-ext=pax", "the build for full would lack xcrypt"),
        ("full", "-mno-crypto-ext", "the build for full would lack xcrypt"),
        ("pax", "-march=rv64gc_xcryptrot", "the build for pax would have xcryptrot"),
        ("full", "-march=rv32imc", "the flags build for RV32, not RV64; use --xlen"),
        ("full", "-march=rv64gc_zzz", "invalid arch name"),
        ("full", "@missing", "missing: no such response file"),
    ],
)
def test_flags_that_would_make_the_title_wrong_are_refused(ext, flags, message):
    with pytest.raises(Error, match=message):
        comparison_flags(Target(64, "rotates", "cx-1w", ext), flags.split())


def test_flags_from_the_environment_are_refused(monkeypatch):
    monkeypatch.setenv("CCC_OVERRIDE_OPTIONS", "+-mcrypto-ext")
    assert "use --cflags" in refusal("bench", "--suite=kernels", "--kernel=md5", *QUICK)


def test_a_suites_flags_and_an_mcpu_do_not_reach_the_baseline(suite):
    (plain,) = bench_rows("--suite", suite, *QUICK)
    (suite / "flags").write_text("-mcrypto-ext -march=rv64gc_xcrypt")
    add_keys(suite, 'flags = ["@$suite/flags"]\nlink_flags = ["-mcrypto-ext"]')
    (row,) = bench_rows("--suite", suite, *QUICK, "--cflags=-mcpu=cx-1w")
    assert (row["baseline_cycles"], row["cycles"]) == (plain["baseline_cycles"], plain["cycles"])


@pytest.mark.full
def test_a_configuration_file_cannot_reach_the_baseline(suite):
    (suite / "cx.cfg").write_text(CONSTANT_TIME)
    message = refusal("bench", "--suite", suite, *QUICK, f"--cflags='--config={suite / 'cx.cfg'}'")
    assert "the baseline would have xcryptptlu" in message


@pytest.mark.parametrize(
    ("declaration", "statement", "options", "message"),
    [
        (
            '__attribute__((target("arch=+xcrypt"), noinline))\n'
            "unsigned mix(unsigned x, unsigned y) { return (x << 2 | x >> 30) ^ y; }",
            "",
            [],
            "the baseline has a cx instruction (0x",
        ),
        ("", ROLX, ["--cflags=-flto"], "the baseline has a cx instruction (0x0000000b in bench_"),
        ("", f"#ifdef __riscv_xcryptptlu\n{ROLX}\n#endif", ["--ext=pax"], "of another extension"),
        (f"#ifdef __riscv_xcrypt\n{ZBB}\n#endif", "", [], "only the extended build has code"),
        (f"#ifndef __riscv_xcrypt\n{ZBB}\n#endif", "", [], "only the baseline has code"),
        (f"{ZBB}\n#ifdef __riscv_xcrypt\n{ZBA}\n#endif", "", [], "outside the base ISA (zba)"),
        ("", f"#ifdef __riscv_xcrypt\n{SH1ADD}\n#endif", [], "ISA (0x20002033 in bench_process)"),
        ("", '__asm__ volatile(".word 0xb");', [], "the baseline has a cx instruction (0x0000000b"),
    ],
    ids=[
        "attribute",
        "assembly",
        "other-profile",
        "extended",
        "baseline",
        "second",
        "insn",
        "word",
    ],
)
def test_the_built_programs_are_checked(suite, declaration, statement, options, message):
    start_process_with(suite, statement, declaration)
    assert message in refusal("bench", "--suite", suite, *QUICK, *options)


def test_a_function_attribute_in_both_builds_and_a_table_among_the_code_are_fair(suite):
    start_process_with(suite, "", f'{ZBB}\n__asm__(".text; table: .word 0xb, 0x2b, 0x20002033");')
    assert len(bench_rows("--suite", suite, *QUICK)) == 1


def test_an_object_that_was_built_with_the_flag_cannot_reach_the_baseline(suite):
    run(BIN / "clang", "-O2", "-mcrypto-ext", "-c", suite / "xtea.c", "-o", suite / "xtea.o")
    (suite / "xtea.c").write_text("")
    add_keys(suite, 'link_flags = ["$suite/xtea.o"]')
    assert "the baseline would have xcrypt" in refusal("bench", "--suite", suite, *QUICK)


def rival_of_kernels(folder, keys):
    (folder / "suite.toml").write_text(f"""version = 1
        baseline = "kernels"
        includes = ["$root/kernels"]
        {keys}
        [kernels.rc6]
        driver = "$root/suites/kernels/block.c"
        defines = ["PREFIX=rc6", 'HEADER="rc6/rc6.h"']
        sources = ["$root/kernels/rc6/rc6.c"]""")
    return folder


def test_another_suites_baseline_gets_the_extensions_that_this_one_requires(tmp_path):
    (row,) = bench_rows("--suite", rival_of_kernels(tmp_path, 'requires = ["zba"]'), *QUICK)
    assert "-march=rv64gc_zbkb_zba " in row["baseline_flags"]


@pytest.mark.full
def test_a_march_that_another_suites_baseline_lacks_is_refused(tmp_path):
    suite = rival_of_kernels(tmp_path, 'flags = ["-march=rv64gc_zba"]')
    assert "the extended one would have zba" in refusal("bench", "--suite", suite, *QUICK)
