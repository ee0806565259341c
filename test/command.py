"""Calls the crypto-ext command as a user would."""

import json

from toolchain import BIN, ROOT, run

COMMAND = BIN / "crypto-ext"
INPUTS = ROOT / "test" / "tool" / "Inputs"


def crypto_ext(*argv, **options):
    return run(COMMAND, *argv, **options)


def refusal(*argv, **options):
    """The message of a command that must fail cleanly and print no result."""
    done = crypto_ext(*argv, check=False, **options)
    assert done.returncode in (1, 2), done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout == ""
    return done.stderr


def bench_rows(*argv, **options):
    return json.loads(crypto_ext("bench", "--json", *argv, **options).stdout)["rows"]
