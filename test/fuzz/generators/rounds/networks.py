"""Substitution-permutation networks on up to 20 bytes, with any S-boxes, wiring and mix."""

from .products import Products
from .spelling import Core, Spelling


def core(spelling: Spelling) -> Core:
    w, each = spelling.w, spelling.each
    height = w.pick(4, 4, 4, 2, 3, 8)
    size = height * w.pick(*[16 // height] * 3, w.between(4 // height + 1, 20 // height))
    boxes = [w.shuffled(range(256)) for _ in range(w.pick(1, 1, 1, 2, 4))]
    box = spelling.table(8, [entry for one in boxes for entry in one], "[][256]")
    wires = spelling.table(8, w.shuffled(range(size)))
    factors = [w.pick(0, 1, 1, 1, 2, 3, w.between(1, 15)) for _ in range(height - 1)]
    times = Products(spelling, is_packed=False).times
    # From one byte of a key to the next, and from one key to the next.
    by_columns = w.chance(0.15)
    gap, stride = (11, 1) if by_columns else (1, w.pick(size, 20))
    spelling.traits += [f"{size} bytes", f"{len(boxes)} boxes", *["keys by columns"] * by_columns]

    def pause() -> str:
        return spelling.interruption(f"s[{w.between(0, size - 1)}]")

    def add_key(source: str) -> str:
        text = each(size, lambda i: f"s[{i}] = {source}[{i}] ^ key[{gap} * {i}];")
        return f"{text} key += {stride}; {pause()}"

    def substitute() -> str:
        return each(
            size, lambda i: f"t[{i}] = {box}[{i} % {len(boxes)}][s[{wires}[{i}] % {size}]];"
        )

    def mixed(i: str) -> str:
        parts = [
            times(factor, f"t[{i} - {i} % {height} + ({i} + {n}) % {height}]")
            for n, factor in enumerate([1, *factors])
            if factor
        ]
        return f"s[{i}] = {spelling.join(parts, '^')};"

    one = substitute() + pause() + each(size, mixed) + add_key("s")
    text = (
        f"u8 s[{size}], t[{size}]; {add_key('in')}\n"
        f"for (unsigned r = 1; r < rounds; r++) {{\n{one}}}\n"
        + w.pick("", *[substitute() + add_key("t")] * 3)
        + each(size, lambda i: f"out[{i}] = s[{i}];")
    )
    counts = w.pick([10], [4], [1, 2, 3, 5], [6, 8, 10])
    # The modes work on whole words.
    return Core("byte network", text, counts, f"{stride} * rounds + {gap * size}", size + -size % 8)
