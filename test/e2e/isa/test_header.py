"""What xcrypt.h promises beyond the results, which test_instructions.py checks."""

import re

import pytest

from toolchain import BIN, ROOT, STOCK_CC, STOCK_CXX, run

NATIVE = ["gcc -std=c99", f"{STOCK_CC} -std=c99", "g++ -x c++", f"{STOCK_CXX} -x c++"]
INCLUDE = ["-I", ROOT / "intrinsics"]

# Each call, with the last value that its operand may take on a 64-bit target and one it may not.
LIMITS = [
    ("cx_rolx32(x, x, {})", 31, 32),
    ("cx_rolx32(x, x, {})", 0, -1),
    ("cx_rolx32(x, x, {})", 1, "x"),
    ("cx_rorx32(x, x, {})", 31, 32),
    ("cx_xrol32(x, x, {})", 31, 32),
    ("cx_rolx64(x, x, {})", 63, 64),
    ("cx_rorx64(x, x, {})", 63, 64),
    ("cx_xrol64(x, x, {})", 63, 64),
    ("cx_sbox(p, x, {}, 0, 0)", 3, 4),
    ("cx_sboxa_b(p, x, 0, {}, 0)", 7, 8),
    ("cx_sboxa_d(p, x, 0, 0, {})", 1, 2),
    ("cx_sboxsync({})", 3, 4),
    ("cx_xbox(x, x, {})", 7, 8),
    ("cx_ptlu(x, {}, 1, 0, 0)", 1, 0),
    ("cx_ptlu(x, {}, 2, 0, 0)", 4, 5),
    ("cx_ptlu(x, 1, {}, 0, 0)", 4, 3),
    ("cx_ptlu(x, 3, 1, {}, 0)", 5, 6),
    ("cx_ptlu(x, 3, 1, 0, {})", 5, 6),
    ("cx_ptlus(x, {}, 0, 0, 0)", 8, 16),
    ("cx_ptlus(x, 1, {}, 0, 0)", 7, 8),
    ("cx_ptlus(x, 1, 0, {}, 0)", 7, 8),
    ("cx_ptlus(x, 1, 0, 0, {})", 7, 8),
    ("cx_ptlux(x, x, {})", 255, 256),
    ("cx_ptlw(x, x, {}, 1, 0)", 7, 8),
    ("cx_ptlw(x, x, 0, {}, 0)", 1, 0),
    ("cx_ptlw(x, x, 0, 1, {})", 7, 8),
    ("cx_ptlld(p, {}, 0)", 8, 16),
    ("cx_ptlld(p, {}, 0)", 2, 3),
    ("cx_ptlld(p, 8, {})", 7, 8),
]


def write_calls(path, calls):
    """Puts call i on line i + 2."""
    lines = [
        f"void f{i}(const void *p, unsigned long x) {{ (void)p, (void)x, (void){call}; }}"
        for i, call in enumerate(calls)
    ]
    path.write_text("\n".join(["#include <xcrypt.h>", *lines, ""]))
    return path


@pytest.mark.parametrize(
    "compiler", [*(each.split() for each in NATIVE), [BIN / "clang", "-mcrypto-ext"]], ids=str
)
def test_constants_are_checked_up_to_their_limits(tmp_path, compiler):
    command = [*compiler, *INCLUDE, "-fsyntax-only"]
    good = write_calls(tmp_path / "good.c", [call.format(value) for call, value, _ in LIMITS])
    run(*command, "-Wall", "-Wextra", "-pedantic", "-Werror", good)

    bad = write_calls(tmp_path / "bad.c", [call.format(value) for call, _, value in LIMITS])
    unlimited = ["-ferror-limit=0"] if "clang" in str(compiler[0]) else []
    done = run(*command, *unlimited, "-w", bad, check=False)
    assert done.returncode != 0
    blamed = {int(line) - 2 for line in re.findall(r"bad\.c:(\d+):\d+:", done.stderr)}
    assert [limit for i, limit in enumerate(LIMITS) if i not in blamed] == []


@pytest.mark.parametrize(("c", "cxx"), [("gcc", "g++"), (STOCK_CC, STOCK_CXX)])
def test_fallback_tables_are_per_thread_and_shared_between_files(tmp_path, c, cxx):
    (tmp_path / "fill.c").write_text("""
        #include <xcrypt.h>
        void fill(unsigned long value) { cx_ptlw(5, value, 2, 1, 0); }
    """)
    (tmp_path / "main.cpp").write_text("""
        #include <cstdio>
        #include <thread>
        #include <xcrypt.h>
        extern "C" void fill(unsigned long);
        void show() { std::printf("%lu %ld\\n", cx_ptlu(5, 1, 1, 0, 2), cx_ptlchk(0)); }
        int main() {
          fill(7);
          std::thread([] { show(), fill(9), show(); }).join();
          show();
        }
    """)
    run(c, *INCLUDE, "-O2", "-c", "fill.c", cwd=tmp_path)
    run(cxx, *INCLUDE, "-O2", "-pthread", "main.cpp", "fill.o", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout == "0 1\n9 -1\n7 -1\n"


@pytest.mark.parametrize(
    ("extension", "call", "mnemonic"),
    [
        ("rot", "cx_rorx32(x, x + 1, 3)", "cx.rolxw"),
        ("sbox", "cx_sboxa_h(p, x, 1, 2, 0)", "cx.sboxa.h"),
        ("xbox", "cx_xbox(x, x + 1, 3)", "cx.xbox"),
        ("mulmod", "cx_mulmod(x, x + 1)", "cx.mulmod"),
        ("ptlu", "cx_ptlux(x, x + 1, 3)", "cx.ptlu"),
        ("ptlux", "cx_ptlux(x, x + 1, 3)", "cx.ptlux"),
        ("ptlu", "cx_ptlwatch(p, x) + cx_ptlld(p, 4, 1) + cx_ptlpin(x)", "cx.ptlchk"),
        ("watch", "cx_ptlpin(x)", "cx.ptlpin"),
    ],
)
def test_each_sub_extension_enables_its_builtins(extension, call, mnemonic):
    source = f"#include <xcrypt.h>\nlong f(void *p, unsigned long x) {{ return {call}; }}"
    flags = [f"-march=rv64gc_xcrypt{extension}", "-fno-crypto-idioms", "-O2", "-S", "-o-"]
    assembly = run(BIN / "clang", *flags, "-xc", "-", input=source).stdout
    assert set(re.findall(r"\bcx\.\S+", assembly)) == {mnemonic}
