"""Times a library's compilations with a flag, and with its standard extensions alone."""

import resource
from dataclasses import dataclass
from pathlib import Path

from external.libraries import build, compile_commands
from toolchain import BIN, run

# One file in so many is measured.
SAMPLING = 4


@dataclass(frozen=True)
class Cost:
    """In CPU-seconds."""

    name: str
    baseline: float
    extended: float

    @property
    def overhead(self):
        return self.extended / self.baseline - 1

    def __str__(self):
        return f"{self.name}: {self.baseline:.2f} s to {self.extended:.2f} s, {self.overhead:+.1%}"


def measure(library, setting, scratch):
    """The costs of a sample of the library's objects, leaving out its test programs."""
    tree = build(library, setting)
    members = set(run(BIN / "llvm-ar", "t", tree / library.archive).stdout.split())
    commands = [each for each in compile_commands(tree) if Path(each["output"]).name in members]
    assert len(commands) >= len(members) > 0
    costs, flags = [], (setting.stock_flag, setting.flag)
    for command in commands[::SAMPLING]:
        # Back to back, and taking turns to go first, so that both see the same machine.
        order = reversed(flags) if len(costs) % 2 else flags
        seconds = {flag: _compile(command, setting.flag, flag, scratch) for flag in order}
        costs.append(Cost(Path(command["output"]).name, *(seconds[flag] for flag in flags)))
    return costs


def total(name, costs):
    return Cost(name, sum(cost.baseline for cost in costs), sum(cost.extended for cost in costs))


def _compile(command, given, flag, scratch):
    _, *arguments = command["arguments"]
    arguments[arguments.index(given)] = flag
    before = _seconds_of_children()
    run(BIN / "clang", *arguments, "-o", scratch / "object.o", cwd=command["directory"])
    return _seconds_of_children() - before


def _seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
