"""Compiles and links the programs of a plan. ccache keeps the objects between runs."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import Error
from ..support.parallel import run_all
from ..toolchain import BIN, CXX_SUFFIXES, LIB, built, call
from . import mlir
from .algorithms import HARNESS
from .plan import Build
from .store import digest, stamp, store_dir
from .workspace import Workspace, prepare


@dataclass(frozen=True)
class _Object:
    source: Path
    flags: tuple[str, ...]


@dataclass(frozen=True)
class _Program:
    objects: tuple[_Object, ...]
    flags: tuple[str, ...]


def build_programs(
    builds: Iterable[Build], cflags: Sequence[str], scratch: Path, workers: int
) -> dict[Build, Path | Error]:
    """Leaves the programs in `scratch`; `cflags` go to every compile and link."""
    builds = list(dict.fromkeys(builds))
    suites = [(build.suite, build.target.xlen) for build in builds]
    workspaces = run_all("Preparing suites", lambda job: prepare(*job), suites, workers)
    programs = {}
    for build in builds:
        workspace = workspaces[build.suite, build.target.xlen]
        if isinstance(workspace, Error):
            raise workspace
        programs[build] = _describe(build, workspace, cflags)

    environment = _ccache_environment(scratch)
    objects = run_all(
        "Compiling",
        lambda job: _compile(job, scratch / f"{digest(repr(job))}.o", environment),
        (job for program in programs.values() for job in program.objects),
        workers,
    )
    linked = run_all(
        "Linking",
        lambda job: _link(job, objects, scratch / digest(repr(job))),
        programs.values(),
        workers,
    )
    return {build: linked[program] for build, program in programs.items()}


def _describe(build: Build, workspace: Workspace, cflags: Sequence[str]) -> _Program:
    suite, kernel = build.suite, build.suite.kernels[build.kernel]
    target = replace(build.target, extensions=(*build.target.extensions, *suite.requires)).flags()
    untimed = build.target.untimed_flags()
    own = (*workspace.include_flags(), *workspace.expand(suite.flags), *cflags)
    flags = (*target, *own)
    defines = [
        f"-DBENCH_BLOCK_SIZE={kernel.algorithm.block_size}",
        f"-DBENCH_IV_SIZE={kernel.algorithm.iv_size}",
        *(f"-D{define}" for define in workspace.expand(kernel.defines)),
    ]
    (driver,) = workspace.paths([kernel.driver])
    sources = dict.fromkeys(workspace.paths([*kernel.sources, *suite.sources]))
    objects = [
        _Object(driver, (*flags, f"-I{HARNESS}", *defines)),
        *(_Object(source, flags) for source in sources),
        # Last, because the linker keeps the first copy of a C++ inline function.
        *(_Object(source, (*untimed, *own)) for source in workspace.paths(suite.untimed_sources)),
        _Object(HARNESS / "main.c", untimed),
    ]
    link_flags = (*target, "-static", *workspace.expand(suite.link_flags), *cflags)
    return _Program(tuple(objects), link_flags)


def _ccache_environment(scratch: Path) -> dict[str, str]:
    # Most of the compiler is in its shared libraries, which ccache does not look at.
    compiler = [built(BIN / "clang"), *BIN.glob("*.cfg")]
    compiler += [*LIB.glob("libLLVM*.so*"), *LIB.glob("libclang-cpp.so*")]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("CCACHE_")}
    return inherited | {
        "CCACHE_DIR": str(store_dir() / "objects"),
        "CCACHE_COMPILERCHECK": f"string:{stamp(*sorted(compiler))}",
        "CCACHE_DEPEND": "1",
        "CCACHE_MAXSIZE": "1G",
        "CCACHE_TEMPDIR": str(scratch),
        "TMPDIR": str(scratch),
    }


def _compile(job: _Object, output: Path, environment: dict[str, str]) -> Path:
    source, flags = job.source, job.flags
    if source.suffix == ".mlir":
        source, flags = output.with_suffix(".ll"), (*flags, "-Qunused-arguments")
        mlir.translate(job.source, flags, source)
    call(
        ["ccache", BIN / "clang", *flags, "-MD", "-c", source, "-o", output],
        f"cannot compile {job.source}",
        env=environment,
    )
    return output


def _link(program: _Program, objects: dict[_Object, Path | Error], output: Path) -> Path:
    inputs = []
    for job in program.objects:
        if isinstance(result := objects[job], Error):
            raise result
        inputs.append(result)
    cxx = any(job.source.suffix in CXX_SUFFIXES for job in program.objects)
    driver = BIN / ("clang++" if cxx else "clang")
    call([driver, *inputs, *program.flags, "-o", output], "cannot link")
    return output
