"""The ciphers of kernels/mlir, by the commands of docs/mlir.md and as a suite."""

import re
import sys

import pytest

from command import bench_rows
from crypto_ext.bench.algorithms import standard_algorithms
from toolchain import BIN, ROOT, run

CIPHERS = {
    "aes128": ({"lookup", "lookup_xor"}, {"cx.ptlux"}),
    "des": ({"permute", "rotate_xor", "lookup_xor"}, {"cx.xbox", "cx.ptlux"}),
    "idea": ({"mulmod"}, {"cx.mulmod"}),
}


@pytest.mark.parametrize("cipher", CIPHERS)
def test_the_documented_commands_give_the_known_answers(cipher, tmp_path):
    choice, *blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/mlir.md").read_text(), re.S)
    answer = standard_algorithms()[cipher].answers[0]
    key, block = answer.key.hex(), answer.input.hex()
    if cipher != "aes128":
        choice = f"cipher={cipher} key={key} block={block}\n"
    for name in ("build", "kernels"):
        (tmp_path / name).symlink_to(ROOT / name)
    script = "".join([choice, *blocks])
    output = run("bash", "-eu", "-o", "pipefail", "-c", script, cwd=tmp_path).stdout
    # On RV64, on RV32 and natively.
    assert output.splitlines() == [f"{answer.output.hex()} {block}"] * 3

    operations, instructions = CIPHERS[cipher]
    out = tmp_path / "out"
    assert not re.search(r"\bxcrypt\.|= llvm\.", (out / f"{cipher}.mlir").read_text())
    for raised in ("raised.mlir", "by-plugin.mlir"):
        assert operations <= set(re.findall(r"xcrypt\.(\w+)", (out / raised).read_text()))
    # On RV32 the source's own permutations are shorter.
    for program, wanted in (("rv64", instructions), ("rv32", instructions - {"cx.xbox"})):
        assert wanted <= set(run(BIN / "llvm-objdump", "-d", out / program).stdout.split())


@pytest.mark.parametrize("xlen", [32, 64])
def test_the_suite_is_within_a_tenth_of_the_c_kernels(xlen):
    options = ["--kernel", ",".join(CIPHERS), "--mcpu", "cx-4w", "--xlen", xlen]
    rows = bench_rows("--suite", "kernels,mlir", *options)
    cycles = {(row["suite"], row["kernel"]): row["cycles"] for row in rows}
    for cipher in CIPHERS:
        assert cycles["mlir", cipher] <= 1.1 * cycles["kernels", cipher], cipher


@pytest.mark.parametrize(("options", "count"), [("xlen=64", 8), ("xlen=32", 0), ("ext=pax", 0)])
def test_a_network_is_raised_only_where_xbox_repays_it(options, count, tmp_path):
    run(sys.executable, "-B", ROOT / "kernels/tables/generate_mlir.py", tmp_path)
    raised = run(BIN / "xcrypt-opt", tmp_path / "des.mlir", "--inline", f"--xcrypt-raise={options}")
    # The initial and the final permutation, of both halves, in both directions.
    assert len(re.findall(r"xcrypt\.permute .* : i64 -> i32", raised.stdout)) == count


def test_a_profile_without_the_instructions_still_builds():
    rows = bench_rows("--suite", "mlir", "--kernel", "des,idea", "--ext", "pax", "--bytes", 64)
    assert {row["kernel"] for row in rows} == {"des", "idea"}


def test_ext_takes_whatever_clang_does():
    values = run(BIN / "clang", "--autocomplete=-mcrypto-ext=").stdout.split()
    assert "burke" in values
    run(BIN / "xcrypt-opt", f"--xcrypt-raise=ext={','.join(values)}", input="")
