"""Under a limit on memory a command works, or says that memory ran out."""

import shutil

import pytest

from command import COMMAND, INPUTS
from toolchain import ROOT, compile_program, run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    flags = ["-mcrypto-ext", f"-I{ROOT / 'intrinsics'}"]
    compile_program([INPUTS / "secrets.c"], folder / "secrets", *flags)
    shutil.copy(INPUTS / "loops.c", folder)
    return folder


def limited(kibibytes, *argv, **options):
    script = f'ulimit -v {kibibytes} && exec "$@"'
    return run("sh", "-c", script, "-", *argv, check=False, input="", timeout=120, **options)


PROGRAM = ["--function=arithmetic", "--", "./secrets", "arithmetic"]


@pytest.mark.parametrize("kibibytes", [4_000_000, 1_000_000])
def test_ct_check_fits_its_address_space_under_a_limit(folder, kibibytes):
    done = limited(kibibytes, COMMAND, "ct-check", "--runs=2", *PROGRAM, cwd=folder)
    assert done.stdout.startswith("arithmetic: pass"), done.stderr


@pytest.mark.parametrize(
    ("kibibytes", "argv"),
    [
        # Enough for LLVM's tools, but not for QEMU beside the program's half.
        (300_000, ["ct-check", *PROGRAM]),
        (120_000, ["ct-check", *PROGRAM]),
        (120_000, ["profile", *PROGRAM]),
        (120_000, ["explain", "loops.c"]),
        (120_000, ["mca", "loops.c"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else None,
)
def test_a_lack_of_memory_is_not_the_programs_fault(folder, kibibytes, argv):
    done = limited(kibibytes, COMMAND, *argv, cwd=folder)
    assert done.returncode == 1
    assert "out of memory" in done.stderr
    assert "exited with status" not in done.stderr
    assert f"'ulimit -v' limits memory to {kibibytes // 1024} MiB" in done.stderr


def test_a_chart_with_no_room_for_openblas_fails_and_does_not_hang():
    script = """if True:
        from crypto_ext.cli import guarded
        from crypto_ext.support.figures import render
        guarded(lambda: render(lambda figure: figure.subplots(), (1, 1), "svg"))
    """
    done = limited(200_000, "/usr/bin/python3", "-c", script, cwd=ROOT / "tools" / "crypto-ext")
    assert done.stderr.startswith("crypto-ext: error: out of memory\n")
