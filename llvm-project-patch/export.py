"""Writes the LLVM and Clang changes as a series that `git am` applies to llvm-project.

A patch in patches/ edits existing files. The `Adds:` lines under its message name the new
files that belong in the same commit. The project's lit tests are the last commit.
"""

import argparse
import difflib
import re
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = "llvm/lib/Target/RISCV/XCrypt"
TESTS = "clang/test/XCrypt"
# Where the project's files and folders go.
PLACES = {
    "llvm-project-patch/files": "",
    "intrinsics/xcrypt.h": "clang/lib/Headers/xcrypt.h",
    **{
        f"passes/{part}": f"{PASSES}/{part}" for part in ("Analysis", "Transforms", "Sources.cmake")
    },
    **{f"test/{part}": f"{TESTS}/{part}" for part in ("CodeGen", "Driver", "MC", "MCA", "Passes")},
}
LAST_PATCH = f"Subject: [RISCV] Test the XCrypt extensions\n\n---\nAdds: {TESTS}/*\n"
ENVELOPE = """\
From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
From: crypto-ext <crypto-ext@example.invalid>
Content-Type: text/plain; charset=UTF-8
"""


def new_files() -> dict[str, Path]:
    return {
        str(place / path.relative_to(ROOT / origin)): path
        for origin, place in PLACES.items()
        for path in [ROOT / origin, *sorted((ROOT / origin).rglob("*"))]
        if path.is_file()
    }


def creation(name: str, path: Path) -> str:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    body = "".join(difflib.unified_diff([], lines, "/dev/null", f"b/{name}"))
    return f"diff --git a/{name} b/{name}\nnew file mode 100644\n{body}"


def series() -> dict[str, str]:
    """The text of each patch, by its file's name."""
    patches = {
        path.name.partition("-")[2]: path.read_text(encoding="utf-8")
        for path in sorted((ROOT / "llvm-project-patch/patches").glob("*.patch"))
    }
    patches["riscv-test-xcrypt.patch"] = LAST_PATCH
    unplaced, result = new_files(), {}
    for number, (title, text) in enumerate(patches.items(), start=1):
        message, _, rest = text.removeprefix("Subject: ").partition("\n---\n")
        patterns = re.findall(r"^Adds: (.+)$", rest, re.MULTILINE)
        edits = re.sub(r"\A(Adds: .+\n)*", "", rest)
        edits = re.sub(r"^--- a/(\S+)", r"diff --git a/\1 b/\1\n\g<0>", edits, flags=re.MULTILINE)
        added = [name for name in unplaced if any(fnmatch(name, each) for each in patterns)]
        result[f"{number:04}-{title}"] = (
            f"{ENVELOPE}Subject: [PATCH {number}/{len(patches)}] {message}\n---\n{edits}"
            + "".join(creation(name, unplaced.pop(name)) for name in added)
        )
    if unplaced:
        sys.exit(f"error: no patch has an 'Adds:' line for {', '.join(unplaced)}")
    return result


def write(patches: dict[str, str], directory: Path) -> None:
    """The directory appears whole or not at all, and never mixes two series."""
    if directory.exists() and any(directory.iterdir()):
        sys.exit(f"error: {directory} is not empty; name a new directory, or remove it")
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
        whole = Path(scratch, "series")
        whole.mkdir()
        for name, text in patches.items():
            (whole / name).write_text(text, encoding="utf-8")
        whole.replace(directory)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run export-patches", description=__doc__)
    parser.add_argument(
        "directory",
        type=Path,
        nargs="?",
        default=ROOT / "build/patches",
        help="new or empty (default: build/patches)",
    )
    directory = parser.parse_args().directory.resolve()
    try:
        patches = series()
        write(patches, directory)
    except OSError as error:
        sys.exit(f"error: {error}")
    print(f"Wrote {len(patches)} patches to {directory}")


if __name__ == "__main__":
    main()
