"""Links a second libLLVM that holds every fault, of which the environment picks one.

The faults are planted in copies of the sources; the product has no trace of them.
"""

import hashlib
import json
import re
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

from crypto_ext.support.cache import make_once
from toolchain import BIN, LIBLLVM, run

from .faults import FAULTS

_BUILD = BIN.parent
_LIBRARY = Path("lib", LIBLLVM)
_VARIABLE = "XCRYPT_PLANTED_FAULT"
_SWITCH = f"""#include <cstdlib>
inline bool isPlanted(int Number) {{
  static const int Planted = std::atoi(std::getenv("{_VARIABLE}"));
  return Number == Planted;
}}
"""


def _mutated_sources():
    # Several faults may share a place.
    edits = defaultdict(lambda: defaultdict(str))
    for number, fault in enumerate(FAULTS):
        edits[fault.path][fault.span()] += f"isPlanted({number}) ? ({fault.wrong}) : "
    sources = {}
    for path, places in edits.items():
        text = path.read_text()
        for (start, end), choices in sorted(places.items(), reverse=True):
            text = f"{text[:start]}({choices}({text[start:end]})){text[end:]}"
        sources[path] = text
    return sources


def _link(sources, scratch):
    entries = json.loads((_BUILD / "compile_commands.json").read_text())
    commands = {Path(each["file"]): shlex.split(each["command"]) for each in entries}
    words = commands[next(iter(sources))]
    compiler = [*words[: words.index("-o")], "-O0", "-w", "-Wno-c++11-narrowing"]

    # Reading LLVM's headers is most of the work, so it is done once.
    includes = set(re.findall(r'#include "llvm/.*"\n', "".join(sources.values())))
    header, compiled = scratch / "common.h", scratch / "common.pch"
    header.write_text("".join(sorted(includes)) + _SWITCH)
    run(*compiler, "-xc++-header", "-fpch-instantiate-templates", header, "-o", compiled)
    objects = []
    for path, text in sources.items():
        (scratch / path.name).write_text(text)
        objects.append(scratch / f"{path.name}.o")
        run(*compiler, "-include-pch", compiled, "-c", scratch / path.name, "-o", objects[-1])

    archive = Path(shutil.copy(_BUILD / "libriscv-xcrypt-archive.a", scratch))
    run(BIN / "llvm-ar", "r", archive, *objects)
    result = scratch / "lib"
    result.mkdir()
    replaced = {archive.name: archive, str(_LIBRARY): result / _LIBRARY.name}
    link = run("ninja", "-t", "commands", "-s", _LIBRARY, cwd=_BUILD).stdout.split("&&")[1]
    run(*(replaced.get(word, word) for word in shlex.split(link)), cwd=_BUILD)
    return result


def build():
    """The folder with the library, which is kept until the product or a fault changes."""
    sources = _mutated_sources()
    key = repr([(_BUILD / _LIBRARY).stat().st_mtime_ns, sources])
    folder = _BUILD / "test" / "mutants" / hashlib.sha256(key.encode()).hexdigest()[:12]
    for old in folder.parent.glob("?" * len(folder.name)):
        if old != folder:
            shutil.rmtree(old, ignore_errors=True)
    return make_once(folder, lambda scratch: _link(sources, scratch))


def environment(folder, fault):
    """What makes the toolchain's programs have `fault`, or None."""
    return {
        "CRYPTO_EXT_LIBRARY_PATH": str(folder),
        _VARIABLE: str(FAULTS.index(fault) if fault else -1),
    }
