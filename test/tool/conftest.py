import pytest

from command import INPUTS
from toolchain import compile_program


@pytest.fixture(scope="session")
def guest(tmp_path_factory):
    return compile_program([INPUTS / "guest.c"], tmp_path_factory.mktemp("a, b") / "guest")
