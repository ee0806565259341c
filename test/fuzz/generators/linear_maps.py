"""The xors of rotates that Zknh and Zksh compute, in many spellings, and their near misses."""

from .ciphers import RoundTables
from .subjects import Calls, mixture
from .writer import Writer

# The width, the counts to the right, and whether the last is of a shift.
_MAPS = (
    (32, (7, 18, 3), True),
    (32, (17, 19, 10), True),
    (32, (2, 13, 22), False),
    (32, (6, 11, 25), False),
    (64, (1, 8, 7), True),
    (64, (19, 61, 6), True),
    (64, (28, 34, 39), False),
    (64, (14, 18, 41), False),
    (32, (0, 23, 15), False),
    (32, (0, 17, 9), False),
)


def _choose(w: Writer, *widths: int) -> tuple[int, list[int], bool]:
    width, counts, shifts = w.pick(*(each for each in _MAPS if each[0] in widths))
    return width, [w.near_count(count, width) for count in counts], w.near(shifts, not shifts)


def _rotate(w: Writer, value: str, right: int, width: int) -> str:
    if not right:
        return value
    return w.join([f"{value} >> {right}", f"{value} << {w.near_count(width - right, width)}"])


def _word(w: Writer, width: int) -> str:
    """Now and then made of parts, which the optimiser may shift instead of the whole."""
    if w.chance(0.75):
        return w.operand(width)
    parts = [f"(u{width})In[{w.between(0, 63)}] << {at}" for at in range(0, width, 8)]
    return w.let(width, w.join(parts))


def _finish(w: Writer, terms: list[str], width: int) -> None:
    """Among other terms, or alone."""
    others = [w.operand(width) for _ in range(w.pick(0, 0, 1, 3))]
    w.consume(w.join(w.shuffled(terms + others), "^"), w.pick(width, width, width, 32, 16))


def terms(w: Writer) -> None:
    """Three rotates, or the shifts that they are made of."""
    width, counts, shifts = _choose(w, 32, 64)
    x, other = _word(w, width), w.operand(width)
    parts = []
    for number, count in enumerate(counts):
        value = w.near(x, other)
        if shifts and number == 2:
            parts.append(f"(u{width})({w.near('', f'(s{width})')}{value} >> {count})")
        elif count and w.chance(0.3):
            parts += [f"{value} >> {count}", f"{value} << {width - count}"]
        else:
            parts.append(_rotate(w, value, count, width))
    _finish(w, parts, width)


def nested(w: Writer) -> None:
    """Each rotate is of an xor with the word."""
    width, counts, shifts = _choose(w, 32, 64)
    x = _word(w, width)
    last, *rest = sorted(counts[: 2 if shifts else 3], reverse=True)
    total = x
    for count in rest:
        total = w.let(width, f"{x} ^ {_rotate(w, total, last - count, width)}")
        last = count
    _finish(w, [_rotate(w, total, last, width), *[f"{x} >> {counts[2]}"] * shifts], width)


def in_wide_variables(w: Writer) -> None:
    """A word of 32 bits in 64, whose upper half is cleared early, late or never."""
    _, counts, shifts = _choose(w, 32)
    x = w.let(64, w.pick(w.operand(64), w.operand(32), f"{w.operand(64)} & 0xffffffff"))
    low, mask = w.near(f"({x} & 0xffffffff)", x), w.pick("", "", " & 0xffffffff")
    parts = [f"(({low} >> {count} | {x} << {-count % 32}){mask})" for count in counts]
    if shifts:
        parts[2] = f"{low} >> {counts[2]}"
    total = w.let(64, w.join(parts, "^") + w.pick("", f" + {w.operand(64)}"))
    w.consume(total, w.pick(32, 32, 32, 64))


def in_halves(w: Writer) -> None:
    """A word of 64 bits in two variables of 32."""
    _, counts, shifts = _choose(w, 64)
    halves = [w.operand(32), w.operand(32)]
    for half in w.pick([0], [1], [0, 1], [0, 1]):
        parts = []
        for number, count in enumerate(counts):
            own = (half + count // 32) % 2
            parts.append(f"{halves[w.near(own, 1 - own)]} >> {count % 32}")
            if count % 32 and not (shifts and number == 2 and half):
                parts.append(f"{halves[1 - own]} << {32 - count % 32}")
        _finish(w, parts, 32)


IDIOMS = (terms, terms, nested, in_wide_variables, in_halves)


def subject(w: Writer, shared: RoundTables) -> Calls:
    return mixture(w, *[IDIOMS] * 8)
