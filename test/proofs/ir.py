"""Runs opt, and reads the integer subset of LLVM's text."""

import re
from dataclasses import dataclass, field

from toolchain import BIN, run

_DEFINITION = re.compile(r"^define [^@]*@([\w.]+)\((.*?)\)[^\n]*\{\n(.*?)^\}", re.M | re.S)
_CASTS = ("trunc", "zext", "sext")


@dataclass(frozen=True)
class Function:
    name: str
    parameters: dict[str, int] = field(hash=False)
    lines: tuple[str, ...]
    # The width and the entries of each constant array that it reads.
    tables: dict[str, tuple[int, list[int]]] = field(default_factory=dict, hash=False)

    def width(self, value):
        if value in self.parameters:
            return self.parameters[value]
        return result_width(self.lines[self.position(value)])

    def position(self, value):
        return next(n for n, line in enumerate(self.lines) if line.startswith(f"{value} = "))

    def text(self, attributes=""):
        result = next(line.split()[1] for line in self.lines if line.startswith("ret "))
        parameters = ", ".join(f"i{width} {name}" for name, width in self.parameters.items())
        body = "\n".join(self.lines)
        tables = "".join(
            f"{name} = constant [{len(entries)} x i{width}] "
            f"[{', '.join(f'i{width} {entry}' for entry in entries)}]\n"
            for name, (width, entries) in self.tables.items()
        )
        return f"{tables}define {result} @{self.name}({parameters}) {attributes} {{\n{body}\n}}\n"


def result_width(line):
    opcode, widths = line.split()[2], re.findall(r"(?<![\w%.])i(\d+)\b", line)
    return 1 if opcode == "icmp" else int(widths[-1 if opcode in (*_CASTS, "select") else 0])


def parse(text):
    """The functions of a module, without their attributes, metadata and comments."""
    return [
        Function(
            name,
            {value: int(width) for width, value in re.findall(r"i(\d+)[^,]*(%[\w.]+)", parameters)},
            tuple(
                re.sub(r"\s*(;|, !| #\d).*", "", line).strip() for line in body.splitlines() if line
            ),
        )
        for name, parameters, body in _DEFINITION.findall(text)
    ]


def opt(functions, passes, *options, xlen=64):
    features = "-mattr=+m,+zbkb,+zbkc,+xcryptrot,+xcryptxbox"
    module = "".join(function.text() for function in functions)
    command = [BIN / "opt", f"-mtriple=riscv{xlen}", features, f"-passes={passes}", *options]
    return run(*command, input=module)


def claims(functions, printer):
    """Each function with the lines that an analysis prints about it."""
    printed = opt(functions, f"print<{printer}>", "-disable-output").stderr
    sections = re.split(r"^\S.*\n", printed, flags=re.M)[1:]
    for function, section in zip(functions, sections, strict=True):
        yield function, [line.strip() for line in section.splitlines()]
