"""The plugin's decoder accepts exactly the custom words that LLVM's disassembler does."""

import pytest

from crypto_ext.toolchain import LIBEXEC
from e2e.disassembly import FEATURES
from toolchain import run

EVERY_WORD = 27


@pytest.mark.parametrize("bits", [19, pytest.param(EVERY_WORD, marks=pytest.mark.full)])
@pytest.mark.parametrize("xlen", [32, 64])
def test_decoders_agree(xlen, bits):
    accepted = int(run(LIBEXEC / "xcrypt-check-decoder", xlen, FEATURES, bits).stdout)
    assert 0.05 < accepted / 2**bits < 0.5


def test_a_disagreement_is_reported():
    done = run(LIBEXEC / "xcrypt-check-decoder", 64, "+xcryptrot", 10, check=False)
    assert done.returncode == 1
    assert "only by the plugin" in done.stdout
