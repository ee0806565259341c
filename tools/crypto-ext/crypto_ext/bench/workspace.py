"""Gets a suite's files ready: fetches its library and generates its headers."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from string import Template

from ..errors import Error
from ..needs import PICOLIBC, require
from ..support.cache import make_once
from ..support.debian import fetch
from ..toolchain import ROOT, call
from .store import digest, store_dir
from .suite import Suite


@dataclass(frozen=True)
class Workspace:
    """A suite together with the values of its manifest's variables."""

    suite: Suite
    variables: dict[str, str]

    def expand(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(Template(text).substitute(self.variables) for text in texts)

    def paths(self, texts: Iterable[str]) -> tuple[Path, ...]:
        paths = tuple(self.suite.directory / text for text in self.expand(texts))
        for path in paths:
            if not path.exists():
                raise Error(f"the manifest of {self.suite.name} names {path}, which does not exist")
        return paths

    def include_flags(self) -> tuple[str, ...]:
        return tuple(f"-I{path}" for path in self.paths(self.suite.includes))


def prepare(suite: Suite, xlen: int) -> Workspace:
    if xlen == 32:
        require(PICOLIBC.package)
    variables = {"root": str(ROOT), "suite": str(suite.directory), "xlen": str(xlen)}
    if suite.package:
        variables["source"] = str(fetch(suite.package))
    if suite.generate_commands:
        variables["generated"] = str(_generate(Workspace(suite, variables)))
    return Workspace(suite, variables)


def _generate(workspace: Workspace) -> Path:
    suite = workspace.suite
    commands = [workspace.expand(command) for command in suite.generate_commands]
    inputs = [
        file.read_bytes()
        for path in workspace.paths(suite.generate_inputs)
        for file in [path, *sorted(path.rglob("*"))]
        if file.is_file() and "__pycache__" not in file.parts
    ]

    def make(scratch: Path) -> Path:
        output = scratch / "output"
        output.mkdir()
        for command in commands:
            call(command, f"cannot generate the files of {suite.name}", cwd=output)
        return output

    return make_once(store_dir() / "generated" / digest(repr(commands), *inputs), make)
