"""Reads functions, basic blocks and loops from clang's commented RISC-V assembly.

LLVM marks each block with its place in the loop nest:

    .LBB0_2:                # Parent Loop BB0_1 Depth=1
                            # =>This Inner Loop Header: Depth=2
    # %bb.3:                # in Loop: Header=BB0_2 Depth=2
"""

import itertools
import re
from dataclasses import dataclass, field

_FUNCTION = re.compile(r'^\t\.type\t"?(.+?)"?,@function$(.*?)^\.Lfunc_end\d+:', re.M | re.S)
_GLOBAL = re.compile(r'^\t\.(?:globl|weak)\t"?([^\s"]+)', re.M)
_FILE = re.compile(r'^\t\.file\t(\d+) (?:".*?" )?"(.*?)"', re.M)
_ARCH = re.compile(r"^\t\.attribute\t5, .*", re.M)
_BLOCK = re.compile(r"\.L(BB\d+_\d+):|# %(bb\.\d+):")
_LOC = re.compile(r"\t\.loc\t(\d+) (\d+) (\d+)")
_INSTRUCTION = re.compile(r"\t([a-z][\w.]*|\.insn)(?:\s+([^#]*))?$")
_IN_LOOP = re.compile(r"in Loop: Header=(\w+)")
_PARENT = re.compile(r"Parent Loop (\w+)")
_NO_FALL_THROUGH = ("j", "jr", "jump", "ret", "tail", "unimp")


@dataclass(frozen=True)
class Position:
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    operands: tuple[str, ...]
    position: Position | None

    def __str__(self) -> str:
        return f"{self.mnemonic} {', '.join(self.operands)}"

    @property
    def callee(self) -> str | None:
        """What it calls; for an indirect call, the register."""
        if self.mnemonic not in ("call", "tail", "jal", "jalr"):
            return None
        return self.operands[-1].removesuffix("@plt").strip('"')


@dataclass
class Block:
    # The header of the innermost loop that holds the block.
    loop: str | None = None
    instructions: list[Instruction] = field(default_factory=list)
    successors: list[str] = field(default_factory=list)


@dataclass
class Function:
    name: str
    exported: bool
    # In layout order; the first is the entry.
    blocks: dict[str, Block] = field(default_factory=dict)
    # For each loop's header, those of the loops around it.
    outer_loops: dict[str, list[str]] = field(default_factory=dict)

    def loops_around(self, label: str) -> list[str]:
        loop = self.blocks[label].loop
        return [*self.outer_loops[loop], loop] if loop else []


@dataclass(frozen=True)
class Assembly:
    # The directive that enables the file's extensions in an assembler.
    arch_directive: str
    functions: dict[str, Function]


def parse_assembly(text: str) -> Assembly:
    files = dict(_FILE.findall(text))
    exported = set(_GLOBAL.findall(text))
    functions = {
        name: _function(Function(name, name in exported), body, files)
        for name, body in _FUNCTION.findall(text)
    }
    return Assembly("".join(_ARCH.findall(text)[:1]), functions)


def _function(function: Function, body: str, files: dict[str, str]) -> Function:
    label, position = "entry", None
    function.blocks[label] = Block()
    for line in body.splitlines():
        code, _, comment = line.partition("#")
        if match := _BLOCK.match(line):
            label = match[1] or match[2]
            function.blocks[label] = Block()
        block = function.blocks[label]
        if match := _LOC.match(code):
            file, row, column = match.groups()
            position = Position(files.get(file, ""), int(row), int(column)) if int(row) else None
        elif match := _INSTRUCTION.match(code.rstrip()):
            operands = tuple(part.strip() for part in match[2].split(",")) if match[2] else ()
            block.instructions.append(Instruction(match[1], operands, position))
        elif match := _IN_LOOP.search(comment):
            block.loop = match[1]
        elif match := _PARENT.search(comment):
            function.outer_loops.setdefault(label, []).append(match[1])
        elif "Loop Header: Depth=" in comment:
            function.outer_loops.setdefault(label, [])
            block.loop = label
    _connect(function.blocks)
    return function


def _connect(blocks: dict[str, Block]) -> None:
    for block in blocks.values():
        targets = (o.removeprefix(".L") for i in block.instructions for o in i.operands)
        block.successors += [target for target in targets if target in blocks]
    for (_, block), (following, _) in itertools.pairwise(blocks.items()):
        if not block.instructions or block.instructions[-1].mnemonic not in _NO_FALL_THROUGH:
            block.successors.append(following)
