"""IDEA's multiplication modulo 65537, in the ways that libraries write it."""

from .writer import Writer


def _body(w: Writer) -> str:
    """Statements that return the product of `a` and `b`, and are defined for any values."""
    modulus, one = w.near("0x10001u", "0x10000u", "0x10003u"), w.near("1u", "0u", "2u")
    low, shift = w.near("0xffffu", "0x7fffu", "0x1ffffu"), w.near(16, 15, 17)
    less, zero = w.near("<", "<=", ">"), w.near("0", "1")
    word = w.pick("u32", "u32", "u64")
    split = f"{word} lo = p & {low}, hi = p >> {shift};"
    reduced = w.pick(
        f"lo - hi + (lo {less} hi)",
        f"lo {less} hi ? lo - hi + {modulus} : lo - hi",
        f"(lo - hi) - ((lo - hi) >> {shift})",
        f"lo - hi + ((u32)(lo - hi) >> {w.near(31, 15)})",
    )
    product = f"{word} p = ({word})a * b;"
    special = w.near(f"{one} - a - b", f"{one} - a", f"{one} - a + b")
    return w.pick(
        f"{product} if (p == {zero}) return {special}; {split} return {reduced};",
        f"{product} {split} return p != {zero} ? ({reduced}) : {special};",
        f"if (a == {zero}) return {modulus} - b; if (!b) return {modulus} - a; "
        f"{product} {split} return {reduced};",
        f"{product} {split} {word} m = -({word})(p == {zero}); "
        f"return (({reduced}) & ~m) | (({special}) & m);",
        f"return (u64)(a ? a : {w.near(65536, 65535)}) * (b ? b : 65536) % {modulus};",
        f"u64 p = (u64)(((a - 1u) & {low}) + 1) * (((b - 1u) & 0xffff) + {one}); "
        f"return p % {modulus};",
        f"{product} if (p) return p % {modulus}; return {special};",
        f"u32 p = (u32)a * b, turned = p << {w.near(16, 15)} | p >> {shift}; "
        f"return p ? ((turned - p) >> 16) + {one} : {special};",
    )


def multiplier(w: Writer) -> str:
    """Declares a function of two operands, of any widths, and returns its name."""
    result, a, b = (w.pick(16, 16, 32, 64) for _ in range(3))
    masks = "".join(f"{name} &= 0xffff; " for name in "ab" if w.chance(0.7 if name == "a" else 0.3))
    inlining = w.pick(*["inline __attribute__((always_inline))"] * 3, "__attribute__((noinline))")
    return w.declare(f"static {inlining} u{result} @(u{a} a, u{b} b) {{ {masks}{_body(w)} }}")


def multiply(w: Writer) -> None:
    name = multiplier(w)
    value = w.pick(w.operand(w.pick(16, 32)), "X", "Y >> 16")
    for _ in range(w.pick(1, 1, 2, 4)):
        narrow = f"C->Narrow[{w.between(0, 15)}]"
        key = w.pick(narrow, narrow, narrow, "(u16)Y", w.operand(16), value)
        product = f"{name}({value}, {key})"
        value = w.let(w.pick(16, 32), w.pick(product, f"{product} & 0xffff", f"{product} + w0"))
        w.consume(value, w.pick(16, 16, 32))
        if w.chance(0.3):
            value = w.let(32, f"{value} ^ {w.pick('h0', 'Y', narrow)}")


IDIOMS = (multiply,)
