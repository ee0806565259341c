"""Finds the path through a function's or a loop's blocks that runs in steady state."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .assembly import Function


@dataclass(frozen=True)
class Route:
    # Blocks. A loop inside is there as its header.
    blocks: list[int]
    # Whether steady blocks form a cycle with several entries, which is no loop.
    is_irreducible: bool


class Router:
    def __init__(self, function: Function) -> None:
        self._function = function
        # These are by header, and include the loops inside.
        self._exits: dict[int, dict[int, None]] = defaultdict(dict)
        self._steady_size: Counter[int] = Counter()
        around = {number: function.loops_around(number) for number in function.blocks}
        for number, block in function.blocks.items():
            for header in around[number]:
                self._exits[header] |= {
                    s: None for s in block.successors if header not in around[s]
                }
                self._steady_size[header] += block.steady * len(block.instructions)

    def route(self, header: int | None, goal: int | None) -> Route:
        """From the top of a loop, or of the body for None, to the block `goal` or else to the end.

        The code generator merges and duplicates blocks, and an edge that skips some has no mark. So
        this is the path with the most steady instructions, and then the fewest others.
        """
        start = next(iter(self._function.blocks)) if header is None else header
        order, cycles = self._postorder(header, start)
        # For each block that leads to the goal, the score of the best path, and its next block.
        scores: dict[int, tuple[int, int]] = {}
        following: dict[int, int | None] = {}
        for number in order:
            successors = self._successors(header, number)
            options: dict[int | None, tuple[int, int]] = {
                s: scores[s] for s in successors if s in scores
            }
            if goal in successors or (goal is None and not successors):
                options[None] = (0, 0)
            if options:
                following[number] = best = max(options, key=options.__getitem__)
                steady, others = self._sizes(header, number)
                scores[number] = (options[best][0] + steady, options[best][1] - others)
        blocks = [start]
        while (step := following.get(blocks[-1])) is not None:
            blocks.append(step)
        is_cyclic = any(all(self._sizes(header, end)[0] for end in edge) for edge in cycles)
        return Route(blocks, is_cyclic or start not in scores)

    def _is_inner_loop(self, header: int | None, number: int) -> bool:
        scopes = self._function.scopes
        return number in scopes and scopes[number].parent == header

    def _successors(self, header: int | None, number: int) -> list[int]:
        if self._is_inner_loop(header, number):
            return list(self._exits[number])
        return self._function.blocks[number].successors

    def _sizes(self, header: int | None, number: int) -> tuple[int, int]:
        """Of what is steady, and of what is not. An empty block counts too."""
        block = self._function.blocks[number]
        if self._is_inner_loop(header, number) and self._steady_size[number]:
            return self._steady_size[number], 0
        size = 1 + len(block.instructions)
        return (size, 0) if block.steady else (0, size)

    def _postorder(self, header: int | None, start: int) -> tuple[list[int], list[tuple[int, int]]]:
        """Also returns the edges that close a cycle, other than the loop's own."""
        order, cycles, is_open = [], [], {start: True}
        stack = [(start, iter(self._successors(header, start)))]
        while stack:
            number, successors = stack[-1]
            to = next(successors, None)
            if to is None:
                order.append(number)
                is_open[stack.pop()[0]] = False
            elif to in is_open:
                cycles += [(number, to)] * (is_open[to] and to != header)
            elif self._function.blocks[to].loop == header or self._is_inner_loop(header, to):
                is_open[to] = True
                stack.append((to, iter(self._successors(header, to))))
        return order, cycles
