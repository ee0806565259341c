"""Builds user-mode QEMU for RV64 and RV32 into the cache, and copies it to the build tree."""

import argparse
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from crypto_ext.cache import cache_dir, make_once

PROGRAMS = ["qemu-riscv64", "qemu-riscv32"]
OPTIONS = [
    "--target-list=riscv64-linux-user,riscv32-linux-user",
    "--without-default-features",
    "--enable-plugins",
    "--disable-download",
    "--disable-docs",
    "--disable-debug-info",
    "--disable-werror",
    "--disable-install-blobs",
]


def build(source: Path, python: Path, scratch: Path) -> Path:
    log = cache_dir() / "qemu-build.log"
    print(f"Building QEMU; follow it in {log}", flush=True)
    with log.open("w") as output:
        for command in (
            [str(source / "configure"), f"--python={python}", *OPTIONS],
            ["ninja", *PROGRAMS],
        ):
            done = subprocess.run(command, cwd=scratch, stdout=output, stderr=output, check=False)
            if done.returncode != 0:
                tail = "\n".join(log.read_text(errors="replace").splitlines()[-20:])
                sys.exit(f"{tail}\nerror: QEMU did not build; the whole log is {log}")
    result = scratch / "programs"
    result.mkdir()
    for program in PROGRAMS:
        (scratch / program).rename(result / program)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("python", type=Path, help="an interpreter that has Meson")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    version = (args.source / "VERSION").read_text().strip()
    key = hashlib.sha256(repr((args.source, OPTIONS)).encode()).hexdigest()[:12]
    built = make_once(
        cache_dir() / "qemu" / f"{version}-{key}",
        lambda scratch: build(args.source, args.python, scratch),
    )
    for program in PROGRAMS:
        shutil.copy(built / program, args.output)


if __name__ == "__main__":
    main()
