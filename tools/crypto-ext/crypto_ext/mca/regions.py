"""Cuts a function into the straight runs of instructions that llvm-mca can analyse."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .assembly import Function, Instruction, Position

_TABLE_UPKEEP = ("cx.ptlw", "cx.ptlchk", "cx.ptltag", "cx.ptlclr", "cx.sboxsync")
# These have no destination: their first operand is a source.
_STORES = ("sb", "sh", "sw", "sd", "cx.ptlw")
_BRANCH_PREFIXES = ("beq", "bne", "blt", "bge", "bgt", "ble")


@dataclass(frozen=True)
class Region:
    """One pass through a loop, or through a function at depth 0, without the loops inside it."""

    function: str
    depth: int
    # Calls are left out, since llvm-mca charges a flat 100 cycles for one.
    instructions: tuple[Instruction, ...]
    callees: tuple[str, ...]
    has_inner_loops: bool
    has_other_paths: bool

    @property
    def positions(self) -> set[Position]:
        return {i.position for i in self.instructions if i.position}

    @property
    def stride(self) -> int | None:
        """The largest step of a counter or pointer, which grows when the loop is unrolled."""
        writes = Counter(i.operands[0] for i in self.instructions if _has_destination(i))
        steps = [
            abs(int(i.operands[2]))
            for i in self.instructions
            if i.mnemonic in ("addi", "addiw")
            and i.operands[0] == i.operands[1]
            and writes[i.operands[0]] == 1
            and i.operands[2].removeprefix("-").isdecimal()
        ]
        return max(steps, default=None) if self.depth else None


def count_cx(instructions: Sequence[Instruction], prefix: str = "cx.") -> int:
    """Counts the cx instructions that compute, as opposed to those that look after tables."""
    mnemonics = (instruction.mnemonic for instruction in instructions)
    return sum(name.startswith(prefix) and name not in _TABLE_UPKEEP for name in mnemonics)


def regions_of(function: Function) -> list[Region]:
    return [_region(function, header) for header in [None, *function.outer_loops]]


def _region(function: Function, header: str | None) -> Region:
    inside = {
        label: block
        for label, block in function.blocks.items()
        if header is None or header in function.loops_around(label)
    }
    own = {label: block.instructions for label, block in inside.items() if block.loop == header}
    path = [label for label in _main_path(function, header, set(inside), own) if label in own]
    executed = [instruction for label in path for instruction in own[label]]
    return Region(
        function=function.name,
        depth=len(function.loops_around(header)) if header else 0,
        instructions=tuple(i for i in executed if not i.callee),
        callees=tuple(dict.fromkeys(i.callee for i in executed if i.callee)),
        has_inner_loops=len(own) < len(inside),
        has_other_paths=len(path) < len(own),
    )


def _main_path(
    function: Function, header: str | None, inside: set[str], own: dict[str, list[Instruction]]
) -> list[str]:
    """The path from the top that does the most work.

    The compiler keeps slower versions of code for when a guard fails. So parallel lookups count
    first, then other cx instructions, and only then the length.
    """
    start = header or next(iter(function.blocks))
    # For each block, the work on the best path from it, and that path's next block.
    work: dict[str, tuple[int, ...]] = {}
    following: dict[str, str | None] = {}
    for label in _postorder(function, start, inside):
        successors = function.blocks[label].successors
        options = {s: work[s] for s in successors if s in work}
        best = max(options, key=options.__getitem__, default=None)
        # A path that gets back to the header beats any that leaves the loop.
        ending = (int(header in successors), 0, 0, 0)
        if best and options[best] < ending:
            best = None
        code = own.get(label, [])
        here = (0, count_cx(code, "cx.ptlu"), count_cx(code), len(code))
        rest = options[best] if best else ending
        work[label] = tuple(a + b for a, b in zip(here, rest, strict=True))
        following[label] = best
    path = [start]
    while step := following[path[-1]]:
        path.append(step)
    return path


def _postorder(function: Function, start: str, inside: set[str]) -> list[str]:
    order, seen = [], {start}
    stack = [(start, iter(function.blocks[start].successors))]
    while stack:
        label, successors = stack[-1]
        if successor := next((s for s in successors if s in inside and s not in seen), None):
            seen.add(successor)
            stack.append((successor, iter(function.blocks[successor].successors)))
        else:
            order.append(label)
            stack.pop()
    return order


def _has_destination(instruction: Instruction) -> bool:
    mnemonic = instruction.mnemonic
    return bool(instruction.operands) and not (
        mnemonic in _STORES or mnemonic.startswith(_BRANCH_PREFIXES)
    )
