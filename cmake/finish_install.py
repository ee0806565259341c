"""The steps of an installation that come after the files are copied."""

import argparse
import compileall
import py_compile
import subprocess
import sys
from pathlib import Path


def link_public_names(prefix: Path, private: Path) -> None:
    """Only names that no other toolchain has appear in the prefix's own bin."""
    (prefix / "bin").mkdir(exist_ok=True)
    for program in (prefix / private / "bin").iterdir():
        if program.name.startswith(("crypto-ext", "xcrypt-")):
            link = prefix / "bin" / program.name
            link.unlink(missing_ok=True)
            link.symlink_to(".." / program.relative_to(prefix))


def pin_libraries(root: Path) -> None:
    """Our libLLVM has the system's soname. Unlike DT_RUNPATH, DT_RPATH beats LD_LIBRARY_PATH."""
    for program in [*(root / "bin").iterdir(), *(root / "libexec").iterdir()]:
        if program.is_symlink() or not program.read_bytes().startswith(b"\x7fELF"):
            continue
        if path := subprocess.check_output(["patchelf", "--print-rpath", program]).strip():
            subprocess.check_call(["patchelf", "--force-rpath", "--set-rpath", path, program])


def compile_modules(root: Path) -> None:
    """Users cannot write here, and archives do not keep exact times."""
    mode = py_compile.PycInvalidationMode.CHECKED_HASH
    if not compileall.compile_dir(root / "tools", ddir="tools", quiet=1, invalidation_mode=mode):
        sys.exit("error: the Python package does not compile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("private", type=Path, help="the toolchain's directory, from the prefix")
    args = parser.parse_args()
    link_public_names(args.prefix, args.private)
    pin_libraries(args.prefix / args.private)
    compile_modules(args.prefix / args.private)


if __name__ == "__main__":
    main()
