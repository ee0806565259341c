"""Rotates by constants and variables, and trees of xors or sums around them."""

from .writer import Writer, literal, ones, promoted


def halves(w: Writer, value: str, left: int, width: int) -> list[str]:
    right = w.near_count(width - left, width)
    source = w.near(value, f"(s{width}){value}", f"({value} ^ 4)", f"(u{width})Y")
    return [f"{promoted(value, width)} << {left}", f"(u{width})({source} >> {right})"]


def rotate(w: Writer, value: str, left: int, width: int) -> str:
    if left % width == 0:
        return value
    return f"(u{width}){w.join(w.shuffled(halves(w, value, left % width, width)))}"


def constant_rotate(w: Writer) -> None:
    width = w.width()
    value = w.operand(width)
    if width >= 32 and w.chance(0.3):
        factor = w.pick(w.constant(width), w.constant(width), f"(2 * {value} + 1)")
        value = w.let(width, f"{value} * {factor}")
    w.consume(rotate(w, value, w.between(1, width - 1), width), width)


def rotate_in_wider_type(w: Writer) -> None:
    """As code does that keeps its words in `unsigned long`."""
    width, wide = w.pick((32, 64), (32, 64), (16, 32), (16, 64), (28, 32), (8, 32))
    value, left = w.operand(wide), w.between(1, width - 1)
    mask, right = w.near_mask(ones(width), wide), w.near_count(width - left, width)
    low = w.pick(
        f"({value} & {mask}) >> {right}", f"{value} >> {right} & {w.near_mask(ones(left), wide)}"
    )
    w.consume(f"{w.join([f'{value} << {left}', low])} & {w.pick(mask, mask, '~0ull')}", wide)


def variable_rotate(w: Writer) -> None:
    width = w.width()
    value, top = promoted(w.operand(width), width), width - 1
    count_width = w.pick(8, 16, 32, 32, 64)
    n = promoted(w.operand(count_width), count_width)
    mask = w.near(top, top >> 1, top - 1)
    offset = w.pick(0, 0, 1, w.between(0, 300))
    total = w.near(w.pick(0, width, 2 * width), 1, top, width // 2) - offset
    guard = ""
    if w.chance(0.5):
        first = f"({n} + {offset}) & {top}"
        second = w.pick(
            f"({total} - {n}) & {mask}",
            f"(({n} ^ {mask}) + {total + 1}) & {top}",
            f"(u8)({total} - {n}) % {width}",
            f"({width} - ({first})) & {mask}",
        )
    else:
        # Counts that need no mask: the source keeps 0 away from them.
        if w.chance(0.5):
            first = w.let(count_width, f"{n} % {top} + 1")
        else:
            first = guard = w.let(count_width, f"{n} & {top}")
        second = w.pick(f"{w.near(width, top)} - {first}", f"(u8)({width} - {first})")
    first, second = w.shuffled([first, second])
    result = w.join([f"{value} << ({first})", f"{value} >> ({second})"])
    w.consume(f"{guard} ? {result} : {value}" if guard else result, width)


def xor_tree(w: Writer) -> None:
    width = w.pick(32, 32, 32, 64, 64, 16)
    amounts = [w.between(1, width - 1) for _ in range(w.between(1, 4))]
    leaves: list[str] = []
    for _ in range(w.pick(2, 2, 2, 3, 3, 4, 5, 7, w.near(3, 40))):
        value, left = w.operand(width), w.pick(*amounts)
        match w.between(0, 9):
            case 0 | 1 | 2:
                leaves.append(value)
            case 3:
                leaves += halves(w, value, left, width)
            case 4:
                leaves.append(w.let(width, rotate(w, value, left, width)))
                w.consume(leaves[-1], width)
            case 5:
                leaves.append(w.pick(f"{value} >> {left}", literal(left, width), f"~{value}"))
            case _:
                leaves.append(rotate(w, value, left, width))
    result = w.let(width, w.join(w.shuffled(leaves), w.pick("^", "^", "^", "+")))
    if w.chance(0.2):
        w.consume(result, width)
    result = rotate(w, result, w.pick(0, *amounts), width)
    if w.chance(0.5):
        w.consume(result, width)
    else:
        # As in ChaCha, the old value lives on only through a sum.
        target, result = w.variable(width), w.let(width, result)
        w.line(f"Sum = Sum * 3 + {target}, {target} = {result};")


IDIOMS = (constant_rotate, rotate_in_wider_type, variable_rotate, xor_tree, xor_tree)
