"""Words read, written and combined one byte at a time."""

from .writer import Writer, initialiser


def load(w: Writer, pointer: str, width: int, *, big_endian: bool) -> str:
    size = width // 8
    parts = [
        f"(u{max(width, 32)}){w.near('', '(s8)')}({pointer})[{w.near(at, at ^ 1, at + 1)}]"
        f" << {8 * (size - 1 - at if big_endian else at)}"
        for at in range(size)
    ]
    return w.join(w.pick(parts, w.shuffled(parts)))


def store(w: Writer, pointer: str, value: str, width: int, *, big_endian: bool) -> None:
    size = width // 8
    stores = [
        f"({pointer})[{at}] = {value} >> {8 * (size - 1 - at if big_endian else at)};"
        for at in range(size)
    ]
    w.line(" ".join(stores))


def _buffer(w: Writer) -> str:
    """A pointer to at least 32 writable bytes."""
    base = w.pick("Out", "Out", "C->Bytes", "(u8 *)C->Key", "(u8 *)Words")
    return f"({base} + {w.pick(0, 0, 8, w.between(0, 31))})"


def _interfere(w: Writer) -> None:
    """An access that may or may not alias the bytes being merged."""
    byte = f"{_buffer(w)}[{w.between(0, 7)}]"
    w.line(w.pick(f"{byte} = w0;", f"w1 += {byte};", f"Words[{w.between(0, 2)}] ^= w2;"))


def load_word(w: Writer) -> None:
    width = w.pick(16, 32, 32, 64)
    pointer = w.pick(f"In + {w.between(0, 31)}", _buffer(w))
    w.consume(load(w, pointer, width, big_endian=w.chance(0.5)), width)


def load_pieces(w: Writer) -> None:
    """Each piece is a statement, so stores can come between them and pieces have other uses."""
    bits, array = w.pick(
        (8, "In"), (8, _buffer(w)), (8, "(volatile u8 *)In"), (16, "C->Halves"), (32, "Words")
    )
    count = w.pick(*(n for n in (2, 4, 4, 8) if n * bits <= 64))
    turn, step, first = w.pick(0, w.between(0, count - 1)), w.pick(1, -1), w.between(0, 8)
    width = max(count * bits, w.pick(32, 64))
    parts = []
    for at in w.pick(list(range(count)), w.shuffled(range(count))):
        piece = w.let(width, f"({array})[{first + at}]")
        parts.append(f"{piece} << {(turn + step * at - (step < 0)) % count * bits}")
        if w.chance(0.12):
            _interfere(w)
        if w.chance(0.04):
            w.consume(piece, width)
    w.consume(w.join(parts), width)


def load_entry(w: Writer) -> None:
    """A table of words that is declared as bytes."""
    size, skew = w.pick(2, 4, 4, 8), w.pick(0, 0, 1, 3)
    table = w.declare(f"static const u8 @[] = {initialiser(w.values(256 * size + 8, 8))};")
    index = f"({w.operand(32)} >> {w.pick(0, 8, 16, 24, 5)} & 255)"
    pointer = f"{table} + {skew} + {size} * {index}"
    w.consume(load(w, pointer, 8 * size, big_endian=w.chance(0.3)), 8 * size)


def combine_block(w: Writer) -> None:
    target, count = _buffer(w), w.pick(2, 3, 4, 8, 8, 12, 16)
    nearby = f"({target} + {w.between(1, 9)})"
    operator = w.pick("^", "^", "^", "|", "&")
    if w.chance(0.5):
        # The compiler can tell these apart.
        target = f"(C->Bytes + {w.pick(16, 16, 17)})"
        nearby = f"(C->Bytes + {w.between(7, 25)})"
        sources = [w.pick(target, nearby), w.pick(nearby, "(C->Bytes + 64)", "((u8 *)C->Key)")]
    else:
        sources = [w.pick(target, nearby, "In"), w.pick("In", nearby, _buffer(w))]
    order = w.near(list(range(count)), list(reversed(range(count))), w.shuffled(range(count)))
    loads_first, stores = w.chance(0.3), []
    for at in order:
        left, right = (f"{source}[{w.near(at, at + 1)}]" for source in w.shuffled(sources))
        value = f"{left} {w.near(operator, '+', '|')} {right}"
        if loads_first:
            stores.append(f"{target}[{at}] = {w.let(8, value)};")
        else:
            w.line(f"{target}[{at}] = {value};")
        if w.chance(0.03):
            _interfere(w)
    for statement in stores:
        w.line(statement)


def store_word(w: Writer) -> None:
    width = w.pick(16, 32, 64)
    store(w, _buffer(w), w.operand(width), width, big_endian=w.chance(0.5))


IDIOMS = (load_word, load_pieces, load_pieces, load_entry, combine_block, combine_block, store_word)
