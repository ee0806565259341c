"""The README and the tutorial, followed as a reader would, and the links between the pages."""

import os
import re
import shlex

import pytest

from crypto_ext.support.debian import fetch_binary
from toolchain import BIN, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def needs_synthesis(commands):
    return bool(re.search(r"crypto-ext (area|compare(?!.*--no-gates))", commands))


def install_rustc(folder):
    """Debian's, with its library for RISC-V."""
    names = "rustc-web", "libstd-rust-web-1.96", "libstd-rust-web-dev:riscv64"
    compiler, driver, library = (shlex.quote(str(fetch_binary(name) / "usr")) for name in names)
    folder.mkdir()
    (folder / "rustc").write_text(
        f"#!/bin/sh\nLD_LIBRARY_PATH={driver}/lib/x86_64-linux-gnu "
        f'exec {compiler}/bin/rustc --sysroot {library} "$@"\n'
    )
    (folder / "rustc").chmod(0o755)
    return folder


@pytest.mark.parametrize(
    ("page", "synthesise"),
    [
        ("README.md", False),
        ("docs/tutorial.md", False),
        ("docs/rust.md", False),
        pytest.param("README.md", True, marks=pytest.mark.full),
        pytest.param("docs/tutorial.md", True, marks=pytest.mark.full),
    ],
)
def test_commands_print_what_the_page_shows(page, synthesise, tmp_path):
    """A source block names its file in its first line. Other blocks quote the last output."""
    folders = [BIN, *([install_rustc(tmp_path / "rust")] if "rust" in page else [])]
    environment = os.environ | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}
    (tmp_path / "build").symlink_to(BIN.parent)
    output, compared = [], 0
    for language, text in FENCE.findall((ROOT / page).read_text()):
        if language in ("c", "rust", "toml"):
            (tmp_path / text.split()[1]).write_text(text)
        elif language == "sh" and needs_synthesis(text) and not synthesise:
            output = None
        elif language != "sh" and output is None:
            continue
        elif language != "sh":
            assert [line for line in lines(text) if line not in output] == [], "\n".join(output)
            compared += 1
        elif not text.startswith("./run "):  # That is how this test came to run.
            output = lines(run("sh", "-ec", text, cwd=tmp_path, env=environment).stdout)
    assert compared


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        text = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
