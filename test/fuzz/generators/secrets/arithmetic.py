"""Arithmetic without a branch in its source, which must have none in its machine code."""

from ..writer import literal, ones, promoted
from .writer import Family, SecretWriter

_WIDTHS = (8, 16, 32, 32, 32, 64, 64, 64, 128)


def select(w: SecretWriter) -> None:
    width = w.pick(*_WIDTHS)
    bit, a = w.let(32, w.condition()), w.value(width)
    b = w.pick(w.value(width), w.value(width), "0", w.constant(min(width, 64)))
    mask = w.let(width, w.pick(f"-(u{width}){bit}", f"(u{width}){bit} - 1"))
    if w.chance(0.15) and width <= 32:
        w.line(f'__asm__("" : "+r"({mask}));')
    chosen = w.pick(
        f"{bit} ? {a} : {b}",
        f"({mask} & {a}) | (~{mask} & {b})",
        f"{b} ^ ({mask} & ({a} ^ {b}))",
        f"{a} + ({mask} & {b})",
        f"({a} ^ {mask}) - {mask}",
        f"{promoted(a, width)} * {bit} + {promoted(b, width)} * (1 - {bit})",
    )
    w.use(chosen, width)


def conditional(w: SecretWriter) -> None:
    """Arms that only compute. Some would be undefined if the other were taken."""
    a, b, c = w.secret(32), w.secret(64), w.value(64)
    first, second = w.condition(), w.condition()
    count, product = w.let(32, f"{a} & 127"), f"({b} * {c} + {a})"
    w.line(
        w.pick(
            f"q0 ^= {first} ? {product} : {c};",
            # An inner condition that is no secret would stay a branch, and keep the outer one.
            f"q0 += {first} ? ({b} & 2 ? {product} : {b} / 10) : ({b} ^ {c}) * {a};",
            f"if ({first}) q1 = {product}, w0 += {a} % 7; else if ({second}) w1 ^= {b} >> 5;",
            f"w0 += {first} {w.pick('&&', '||')} {product} > {c};",
            f"q1 ^= {count} < 64 ? {b} << {count} : {c} >> ({count} - 64);",
            f"w1 += {b} ? __builtin_{w.pick('clz', 'ctz')}ll({b}) * {a} : 64;",
            f"w2 ^= {a} < 40000 ? (s32){a} * (s32){a} + 3 : 0;",
            f"for (unsigned i = 0; i < 2 * N; i++) {{ q0 += In[i]; if (q0 & 1) q0 *= {product}; }}",
        )
    )


def swap(w: SecretWriter) -> None:
    """As in a Montgomery ladder. The mask does not change in the loop."""
    mask = w.let(32, f"-(u32){w.condition()}")
    with w.block(f"for (unsigned i = 0; i < {w.pick('N', '4 * N', '5', '16')}; i++)"):
        if w.chance(0.5):
            w.line(f"u32 change = {mask} & (Words[i] ^ Words[i + 32]);")
            w.line("Words[i] ^= change, Words[i + 32] ^= change;")
        else:
            w.line(f"Out[i] = ({mask} & In[i]) | (~{mask} & {w.pick('Out[i]', 'C->Bytes[i]')});")


def extreme(w: SecretWriter) -> None:
    width = w.pick(*_WIDTHS)
    kind = f"{w.pick('u', 's')}{width}"
    a, b, limit = w.value(width), w.value(width), w.between(1, 120)
    less = w.let(width, f"{a} - {b}")
    negated = w.let(width, f"-{a}")
    w.use(
        w.pick(
            f"({kind}){a} {w.pick('<', '>', '<=', '>=')} ({kind}){b} ? {a} : {b}",
            f"({kind}){a} > {limit} ? {limit} : {a}",
            f"(s{width}){a} < 0 ? {negated} : {a}",
            f"{a} > {b} ? {less} : 0",
            f"{a} >= {b} ? {less} : {a}",
            f"{less} > {a} ? (u{width})-1 : {less}",
        ),
        width,
    )


def shift(w: SecretWriter) -> None:
    width = w.pick(32, 64, 64, 64, 128, 128)
    a, b = w.value(width), w.value(width)
    count = w.let(32, f"{w.secret(32)} & {w.pick(width - 1, width - 1, width // 2 + 1, 7)}")
    back = f"(-{count} & {width - 1})"
    w.use(
        w.pick(
            f"{a} << {count}",
            f"{a} >> {count}",
            f"(s{width}){a} >> {count}",
            f"(u{width})1 << {count}",
            f"{a} << {count} | {a} >> {back}",
            f"{a} >> {count} | {a} << {back}",
            f"{a} << {count} | {b} >> 1 >> ({width - 1} - {count})",
        ),
        width,
    )


def carry(w: SecretWriter) -> None:
    width = w.pick(32, 64, 64, 128)
    a, b, result = w.value(width), w.value(width), w.let(width, "0")
    if w.chance(0.5):
        operation, sign = w.pick("add", "sub", "mul"), w.pick("u", "s")
        # The run-time libraries lack __muloti4.
        sign = "u" if (operation, width) == ("mul", 128) else sign
        place = f"({sign}{width} *)&{result}"
        operands = f"({sign}{width}){a}, ({sign}{width}){b}"
        flag = w.let(32, f"__builtin_{operation}_overflow({operands}, {place})")
    else:
        operator, test = w.pick(("+", "<"), ("-", ">"), ("*", "<"))
        w.line(f"{result} = {a} {operator} {b};")
        flag = w.let(32, f"{result} {test} {a}")
    w.use(f"{result} {w.pick('+', '-', '^')} {flag}", width)


def long_addition(w: SecretWriter) -> None:
    width, array = w.pick((32, "C->Key"), (64, "C->Longs"))
    held = w.let(width, w.condition())
    with w.block(f"for (unsigned i = 0; i < {w.pick('N', '4')}; i++)"):
        w.line(f"u{width} a = {array}[i], b = {array}[i + 8];")
        if w.chance(0.5):
            w.line(f"u{width} sum = a + b + {held};")
            w.line(f"{held} = (sum < a) | ((sum == a) & {held});")
        else:
            w.line(f"u{2 * width} sum = (u{2 * width})a {w.pick('+', '*')} b + {held};")
            w.line(f"{held} = sum >> {width};")
        w.consume("sum", width)
    w.consume(held, width)


def compare(w: SecretWriter) -> None:
    width = w.pick(*_WIDTHS)
    kind = f"({w.pick('u', 's')}{width})"
    a, b = (f"{kind}{w.value(width)}" for _ in range(2))
    test = f"({a} {w.pick('<', '<=', '>', '>=', '==', '!=')} {b})"
    both = f"{test} {w.pick('&', '|', '^')} {w.condition()}"
    w.use(w.pick(test, f"-{test}", f"({a} > {b}) - ({a} < {b})", f"!{a}", both), 32)


def compare_whole(w: SecretWriter) -> None:
    """Comparisons of blocks that do not stop at the first difference."""
    start, step, end = w.pick(
        ("0", "@ |= In[i] ^ C->Bytes[i];", "@ == 0"),
        ("1", "@ &= In[i] == C->Bytes[i];", "@"),
        ("0", "@ |= -(@ == 0) & (In[i] - C->Bytes[i]);", "@"),
        ("0", "@ += In[i] < C->Bytes[i];", "@"),
    )
    name = w.let(32, start)
    loop = f"for (unsigned i = 0; i < {w.pick('4', '16', '4 * N')}; i++) {step}"
    w.line(loop.replace("@", name))
    w.use(end.replace("@", name), 32)


def count_bits(w: SecretWriter) -> None:
    width, suffix = w.pick((32, ""), (64, "ll"))
    a = w.let(width, f"{w.value(width)} {w.pick('', '& 0xff', '& Y << 7', '>> (X & 31)')}")
    name = w.pick("clz", "clz", "ctz", "ctz", "ffs", "clrsb", "popcount", "parity")
    if name in ("clz", "ctz"):
        a = f"{a} | {literal(1 << w.pick(0, width - 1), width)}"
    w.use(f"__builtin_{name}{suffix}({a})", 32)


def divide_by_constant(w: SecretWriter) -> None:
    width, sign = w.pick(*_WIDTHS), w.pick("u", "u", "s")
    bits = width - (sign == "s")
    power = 1 << w.between(2, bits - 1)
    divisor = w.pick(
        *(w.pick(3, 5, 7, 10, 14, 100), w.pick(3329, 8380417, 1000003, 65537) % ones(bits) + 2),
        *(power, power - 1, power + 1, ones(bits), w.between(2, power), w.between(2, ones(bits))),
    )
    divisor = min(divisor, ones(bits)) * (w.pick(1, -1) if sign == "s" else 1)
    if sign == "s" and w.chance(0.05):
        divisor = -(1 << bits)
    halves = f"(u128){literal(divisor >> 64, 64)} << 64 | {literal(divisor, 64)}"
    by = f"({sign}{width})({halves})"
    # A multiplier that is slightly wrong fails first just below the largest multiples.
    largest = f"(u{width})((u{width})-1 >> {width - bits}) / (u{width}){by} * (u{width}){by}"
    # One that is used twice is hoisted.
    for _ in range(w.pick(1, 1, 2)):
        a = w.value(width)
        edges = (f"{largest} - ({a} & 3)", f"((u{width})1 << {width - 1}) + ({a} & 3) - 1")
        dividend = f"({sign}{width}){w.let(width, w.pick(a, a, a, *edges))}"
        w.use(f"{dividend} {w.pick(f'/ {by}', f'% {by}', f'% {by} == 0')}", width)


def declared_public(w: SecretWriter) -> None:
    count = w.let(32, "cx_public(N)")
    w.line(
        w.pick(
            f"if ({count} & 1) Out[0] = w0;",
            f"w1 ^= In[{count}];",
            f"Out[3 * {count}] = w2;",
            f"w0 += 1000 / ({count} + 1);",
            f"if (cx_public(({w.secret(32)} | 1) * 3 != 0)) Out[1] ^= w1;",
        )
    )


FAMILIES: tuple[Family, ...] = (
    *(select, select, conditional, swap, extreme, shift, carry, long_addition, compare),
    *(compare_whole, count_bits, divide_by_constant, divide_by_constant, declared_public),
)
