"""Makes a patched view of an LLVM source tree without copying or changing that tree.

The view is a tree of symbolic links, with real files only where a patch applies. A file
is rewritten only when its contents change, so that Ninja rebuilds no more than it must.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SUBTREES = [
    "llvm/include",
    "llvm/lib",
    "llvm/tools/llvm-mca",
    "clang/include",
    "clang/lib",
    "clang/tools/driver",
    "lld/ELF",
    "lld/tools/lld",
]


def files_under(root: Path, prefix: str) -> dict[Path, Path]:
    return {prefix / path.relative_to(root): path for path in root.rglob("*") if path.is_file()}


def patched_files(source: Path, patches: list[Path]) -> dict[Path, bytes]:
    names = {
        Path(name)
        for patch in patches
        for name in re.findall(r"^\+\+\+ b/(\S+)", patch.read_text(), re.MULTILINE)
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, scratch / name)
        for patch in patches:
            command = ["patch", "--batch", "--forward", "--silent", "-p1", "--input", str(patch)]
            if subprocess.run(command, cwd=scratch, check=False).returncode != 0:
                sys.exit(f"error: {patch.name} does not apply to {source}")
        return {name: (scratch / name).read_bytes() for name in names}


def stage(source: Path, project: Path, view: Path) -> None:
    patch_dir = project / "llvm-project-patch"
    patched = patched_files(source, sorted((patch_dir / "patches").glob("*.patch")))
    links: dict[Path, Path] = {}
    for subtree in SUBTREES:
        links |= files_under(source / subtree, subtree)
    links |= files_under(patch_dir / "files", "")
    links = {name: target for name, target in links.items() if name not in patched}

    for path in list(view.rglob("*")):
        name = path.relative_to(view)
        if path.is_symlink():
            if path.readlink() != links.get(name):
                path.unlink()
        elif path.is_file() and path.read_bytes() != patched.get(name):
            path.unlink()
    for name in [*links, *patched]:
        path = view / name
        if path.exists():
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if name in patched:
            path.write_bytes(patched[name])
        else:
            path.symlink_to(links[name])

    passes = view / "llvm/lib/Target/RISCV/XCrypt"
    passes.unlink(missing_ok=True)
    passes.symlink_to(project / "passes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("view", type=Path)
    args = parser.parse_args()
    try:
        stage(args.source, args.project, args.view)
    except OSError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
