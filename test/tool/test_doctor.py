import os
import sys

import pytest

from command import COMMAND, crypto_ext
from crypto_ext.toolchain import behind_launcher
from toolchain import ROOT, STOCK_LLVM, run


def test_names_a_missing_package_and_how_to_get_it():
    # Without its site module, Python finds none of its packages.
    python = [sys.executable, "-S", behind_launcher(COMMAND)]
    done = run(*python, "doctor", check=False, env=os.environ | {"PATH": "/nowhere"})
    assert done.returncode == 1
    assert "MISSING  python3-yaml, for explain" in done.stdout
    assert "absent   gdb-multiarch, for run --gdb" in done.stdout
    assert "ok       C on RV32" in done.stdout
    advice = done.stdout.splitlines()[-1]
    assert "apt-get install" in advice
    assert {"python3-yaml", "make", "gdb-multiarch"} <= set(advice.split())
    assert "ccache" not in advice

    done = run(*python, "explain", "a.c", check=False)
    assert done.returncode == 1
    assert done.stderr.endswith("is missing; 'crypto-ext doctor' says how to get it\n")


def test_names_what_is_wrong_with_the_environment(tmp_path):
    (tmp_path / "file").touch()
    wrong = {"LD_LIBRARY_PATH": f"{STOCK_LLVM}/lib", "XDG_CACHE_HOME": str(tmp_path / "file")}
    done = crypto_ext("doctor", check=False, env=os.environ | wrong)
    assert done.returncode == 1
    assert "ok       the compiler selects cx instructions" in done.stdout
    assert "Not a directory; set XDG_CACHE_HOME" in done.stdout


@pytest.mark.parametrize(
    ("package", "command"),
    [
        ("python3-pip", "bench --suite=tinyaes"),
        ("python3-matplotlib", "bench --chart=chart.svg"),
        ("python3-jinja2", "report"),
    ],
)
def test_a_command_names_the_optional_package_that_it_lacks(package, command, tmp_path):
    without = (
        "import sys; from crypto_ext import cli, needs;"
        f"need = next(need for need in needs.NEEDS if need.package == {package!r});"
        "object.__setattr__(need, 'present', lambda: False); sys.exit(cli.main())"
    )
    variables = {"PYTHONPATH": str(ROOT / "tools/crypto-ext"), "XDG_CACHE_HOME": str(tmp_path)}
    argv = [sys.executable, "-c", without, *command.split()]
    done = run(*argv, cwd=tmp_path, env=os.environ | variables, check=False)
    assert done.returncode == 1
    assert done.stderr.count(f"package {package} is needed") == 1
