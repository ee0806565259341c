"""The project's own files."""

from functools import cache

from toolchain import ROOT


@cache
def all_files():
    """Found without git, so that an unpacked archive is checked like a clone."""
    tops = [path for path in ROOT.iterdir() if path.name not in ("build", ".git")]
    paths = [path for top in tops for path in (top, *top.rglob("*"))]
    return sorted(
        path
        for path in paths
        if path.is_file() and not {"__pycache__", ".ruff_cache"} & set(path.parts)
    )


def files_ending(*suffixes):
    return [path for path in all_files() if path.name.endswith(suffixes)]


def plain_kernels():
    """The ciphers and hashes."""
    paths = sorted(ROOT.glob("kernels/*/*.c"))
    return [path for path in paths if path.parent.name not in ("hand", "public-key")]
