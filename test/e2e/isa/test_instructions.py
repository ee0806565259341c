"""Assembly, builtins and fallbacks all compute what the independent model does."""

import random
import struct
from pathlib import Path

import pytest

from cases import both_widths, full
from command import COMMAND
from e2e.isa.model import ENTRY_SIZES, ROTATES, Form, Hart, forms
from toolchain import ROOT, STOCK_CC, STOCK_CXX, compile_program, run

STEPS = Path(__file__).parent / "Inputs" / "steps.c"
MEMORY_SIZE = 8192
EDGES = [0, 1, 0xFF, 0x8000, 0xFFFF, 0x10000, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**63, 2**64 - 1]
UNMAPPED = 2**31
TAG_FORMS = ("ptlchk", "ptltag", "ptlclr")
WATCH_FORMS = ("ptlwatch", "ptlld", "ptlpin", "ptlunpin")
TAKE_ADDRESS = (*ENTRY_SIZES, "ptlwatch", "ptlld")
NO_RESULT = ("sboxsync", "ptlw", "ptltag", "ptlclr", "ptlunpin")
SCRATCH_REGISTERS = [f"t{i}" for i in range(7)] + [f"a{i}" for i in range(2, 8)]


def make_steps(chosen, xlen, rng, repeats):
    """(form, rs1, rs2) triples: fill the tables, use every form, then the tag and the watch."""

    def operand():
        return rng.choice(EDGES) if rng.random() < 0.3 else rng.getrandbits(64)

    steps = [(Form(xlen, "ptlchk"), 0, 0), (Form(xlen, "ptlclr"), 0, 0)]
    for table in range(8):
        write = Form(xlen, "ptlw", (table, xlen // 8, 0))
        steps += [(write, row, rng.getrandbits(64)) for row in range(256)]

    uses = []
    for form in chosen:
        if form.name in ENTRY_SIZES:
            uses += [(form, rng.randrange(MEMORY_SIZE - 2048), operand()) for _ in range(repeats)]
        elif form.name in ("mulmod", "xbox"):
            uses += [(form, a, b) for a in EDGES for b in EDGES]
            uses += [(form, operand(), operand()) for _ in range(50 * repeats)]
        elif form.name == "ptlld":
            uses += [(form, rng.randrange(1024) * rng.choice([1, 4]), 0) for _ in range(repeats)]
        elif form.name not in TAG_FORMS + WATCH_FORMS:
            uses += [(form, operand(), operand()) for _ in range(repeats)]
    rng.shuffle(uses)

    # Tags that differ in one half only, and reads that show what ptlclr left.
    halves = [0, 1, 2**31, 2**32, 2**63]
    control = [Form(xlen, name) for name in TAG_FORMS]
    control += [write, Form(xlen, "ptlu", (1, xlen // 8, 0, 7))]
    return [
        *steps,
        *uses,
        *(
            (form, rng.choice(halves), rng.choice(halves))
            for form in rng.choices(control, weights=[20, 4, 1, 1, 4], k=3000)
        ),
        *(step for _ in range(1000) for step in make_watch_steps(xlen, rng)),
    ]


def make_watch_steps(xlen, rng):
    """A fill and two uses of it. Some of their steps are left out, and others come between."""

    def step(name):
        size, table, row = rng.choice([1, 2, 4, xlen // 8]), rng.randrange(3), rng.randrange(2)
        near = rng.randrange(96)
        address = UNMAPPED if rng.random() < 0.03 else near
        tag = rng.choices([(1, 0), (2, 0), (1, 1)], weights=[20, 1, 1])[0]
        immediates, operands = {
            "ptlwatch": ((), (address, rng.randrange(24))),
            "ptlld": ((size, rng.randrange(8)), (address & -rng.choice([1, 8, 8, 8]), 0)),
            "ptlw": ((table, xlen // 8, 0), (row, rng.getrandbits(64))),
            "ptlu": ((1, xlen // 8, 0, table), (row, 0)),
            # Most stores write the bytes that are there already.
            "store": ((size,), (near, int(rng.random() < 0.1))),
        }.get(name, ((), tag))
        return Form(xlen, name, immediates), *operands

    fill = ["ptlclr", *["ptlwatch"] * rng.choice([1, 1, 1, 2, 3, 10])]
    fill += ["ptlld", "ptlw", "ptlw", "ptlw", "ptltag"]
    use = ["ptlpin", "store", "ptlu", "ptlu", "ptlunpin", "ptlu", "store", "ptlu", "ptlchk"]
    names = []
    for name in fill + use + use:
        names += rng.choices(fill[:2] + fill[-5:] + use, k=rng.random() < 0.1)
        names += [name] * (rng.random() < 0.9)
    return map(step, names)


def as_store(form):
    (size,) = form.immediates
    entry = (
        f"struct __attribute__((packed, may_alias)) entry {{ volatile uint{8 * size}_t value; }}"
    )
    return f"{entry}; ((struct entry *)(memory + a))->value = b; return 0;"


def as_assembly(form, rng):
    """The body of a function that runs the instruction on random registers."""
    rs1, rs2 = rng.sample(SCRATCH_REGISTERS, 2)
    rd = rng.choice(SCRATCH_REGISTERS)
    tag = [rs1, rs2 if form.xlen == 32 else "zero"]
    registers = {
        "sboxsync": [],
        "ptlu": [rd, rs1],
        "ptlus": [rd, rs1],
        "ptlw": [rs1, rs2],
        "ptlchk": [rd, *tag],
        "ptltag": tag,
        "ptlclr": [],
        "ptlld": [rd, rs1],
        "ptlpin": [rd, *tag],
        "ptlunpin": [],
    }.get(form.name, [rd, rs1, rs2])
    operands = ", ".join(map(str, [*registers, *form.immediates]))
    result = "zero" if form.name in NO_RESULT else rd
    first = "memory + a" if form.name in TAKE_ADDRESS else "(long)a"
    clobbers = ", ".join(f'"{name}"' for name in dict.fromkeys([rd, rs1, rs2, "memory"]))
    return (
        f'unsigned long r; __asm__ volatile("mv {rs1}, %1; mv {rs2}, %2; '
        f'cx.{form.name} {operands}; mv %0, {result}"'
        f' : "=r"(r) : "r"({first}), "r"((long)b) : {clobbers}); return r;'
    )


def as_header_call(form, _rng):
    """The body of a function that calls xcrypt.h and extends the result as a register is."""
    name = form.name.replace(".", "_")
    is_word = ENTRY_SIZES.get(form.name) == 4
    if name[:4] in ROTATES:
        name, is_word = f"{name[:4]}{form.rotate_width}", form.rotate_width == 32
    tag = ["a" if form.xlen == 64 else "b << 32 | (uint32_t)a"]
    registers = {
        "sboxsync": [],
        "ptlu": ["a"],
        "ptlus": ["a"],
        "ptlchk": tag,
        "ptltag": tag,
        "ptlclr": [],
        "ptlld": ["memory + a"],
        "ptlpin": tag,
        "ptlunpin": [],
    }.get(name, ["memory + a" if form.name in TAKE_ADDRESS else "a", "b"])
    call = f"cx_{name}({', '.join(map(str, [*registers, *form.immediates]))})"
    if name in NO_RESULT:
        return f"{call}; return 0;"
    return f"return (uint{form.xlen}_t){'(int32_t)' if is_word else ''}{call};"


def header_forms(xlen, at_most):
    """Up to `at_most` forms of each instruction. The 64-bit names exist on both widths."""
    wide = [form for form in forms(64) if form.name in ROTATES]
    wide += [form for form in forms(64) if form.name == "sboxa.d" and form.immediates[1] < 4]
    groups = {}
    for form in forms(xlen) + (wide if xlen == 32 else []):
        groups.setdefault((form.xlen, form.name), []).append(form)
    rng = random.Random(0)
    return [form for each in groups.values() for form in rng.sample(each, min(at_most, len(each)))]


def check_against_model(directory, xlen, chosen, render, build, repeats, *, can_watch):
    """`build` takes compiler flags and returns the command that runs steps.c."""
    rng = random.Random(xlen)
    memory = rng.randbytes(MEMORY_SIZE)
    steps = make_steps(chosen, xlen, rng, repeats)
    numbers = {form: i for i, form in enumerate(dict.fromkeys(form for form, _, _ in steps))}
    (directory / "forms.inc").write_text(
        "#include <xcrypt.h>\n"
        + "".join(
            f"static uint64_t f{i}(uint64_t a, uint64_t b) {{ "
            f"{as_store(form) if form.name == 'store' else render(form, rng)} }}\n"
            for form, i in numbers.items()
        )
        + "static uint64_t (*const forms[])(uint64_t, uint64_t) = {"
        + ", ".join(f"f{i}" for i in numbers.values())
        + "};\n"
    )
    script = b"".join(struct.pack("<3Q", numbers[form], a, b) for form, a, b in steps)
    output = run(*build("-I", directory), input=memory + script, text=False).stdout

    model = Hart(memory, can_watch)
    for (form, a, b), (result,) in zip(steps, struct.iter_unpack("<Q", output), strict=True):
        assert result == model.execute(form, a, b), f"{form} on {a:#x}, {b:#x}"


def emulated(directory, xlen, *flags):
    def build(*more):
        program = compile_program([STEPS], directory / "steps", *flags, *more, xlen=xlen)
        return [COMMAND, "run", "--exact-watch", program]

    return build


@pytest.mark.parametrize("repeats", [6, full(200)])
@both_widths
def test_every_form_executes_as_the_model_says(tmp_path, xlen, repeats):
    build = emulated(tmp_path, xlen, "-O0", "-mcrypto-ext")
    check_against_model(tmp_path, xlen, forms(xlen), as_assembly, build, repeats, can_watch=True)


@pytest.mark.parametrize("at_most", [24, full(2048)])
@pytest.mark.parametrize(
    "flags",
    ["-mcrypto-ext", "-mcrypto-ext -O0", "-mcrypto-ext=pax", "-mcrypto-ext=burke", "-O2"],
)
@both_widths
def test_header_on_riscv_computes_what_the_model_says(tmp_path, xlen, flags, at_most):
    build = emulated(tmp_path, xlen, *flags.split())
    chosen, can_watch = header_forms(xlen, at_most), "-mcrypto-ext" in flags.split()
    check_against_model(tmp_path, xlen, chosen, as_header_call, build, 20, can_watch=can_watch)


@pytest.mark.parametrize(
    ("compiler", "at_most"),
    [
        (f"{STOCK_CC} -std=c99 -O0", 2048),
        ("gcc -std=c99 -O2", 24),
        ("gcc -std=c11 -O0 -fsanitize=undefined -fno-sanitize-recover", 24),
        (f"{STOCK_CXX} -x c++ -std=c++11 -O2", 24),
        ("g++ -x c++ -std=c++20 -O2", 24),
    ],
)
def test_native_fallbacks_compute_what_the_model_says(tmp_path, compiler, at_most):
    def build(*more):
        run(*compiler.split(), "-I", ROOT / "intrinsics", *more, STEPS, "-o", tmp_path / "steps")
        return [tmp_path / "steps"]

    chosen = header_forms(64, at_most)
    check_against_model(tmp_path, 64, chosen, as_header_call, build, 6, can_watch=False)
