"""Source that leaks. Each family has one leak, so that no other warning can excuse it.

In the templates, $ is a secret word, ` is a secret condition, and @ is a helper.
"""

import re

from ..writer import initialiser
from .writer import Family, SecretWriter


def _emit(w: SecretWriter, statement: str, helper: str = "") -> None:
    name = w.declare(helper) if helper else ""
    secret = _carry(w, w.secret(32))
    condition = w.pick(f"({secret} & 1)", f"({secret} > 0x7654321)", w.condition())
    filled = statement.replace("`", condition)
    w.line(f"{{ {filled.replace('$', secret).replace('@', name)} }}")


def _carry(w: SecretWriter, secret: str) -> str:
    """Takes a secret along some way on which the check might lose track of it."""
    padding = ", ".join(f"u32 p{n}" for n in range(w.between(7, 10)))
    zeros = re.sub(r"u32 p(\d+)", r"\1", padding)
    helper, statement = w.pick(
        *[("", "r = $;")] * 12,
        ("", "volatile u32 held = $; r = held;"),
        ("static __thread volatile u32 @;", "@ = $; r = @;"),
        ("u32 @;", "__atomic_store_n(&@, $, 5); r = __atomic_exchange_n(&@, 0, 5);"),
        ("", 'r = $; __asm__("" : "+r"(r));'),
        ("", '__asm__("" : "=r"(r) : "0"($));'),
        ("", 'r = $; __asm__("" : "+m"(r));'),
        ("", "r = $; if (cx_public(N) > 100) cx_public(r);"),
        ("", "r = $; w3 += cx_public(r >> 31 >> 1); cx_public(r * 0 + N);"),
        ("", "r = 0; for (unsigned i = 0; i < N; i++) r = r * 3 + In[i];"),
        ("", "r = cx_public(N) & 2 ? $ : 5;"),
        ("static NOINLINE u32 @(u32 x) { return x * 3; }", "r = @($);"),
        ("static NOINLINE void @(u32 *p, u32 x) { *p = x; }", "@(&r, $);"),
        (f"NOINLINE u32 @({padding}, u32 x) {{ return x + p6; }}", f"r = @({zeros}, $);"),
        (
            "struct @ { const u8 *p; u32 x; }; NOINLINE struct @ @(const u8 *p, u32 x) "
            "{ return (struct @){p, x}; }",
            "r = @(In, $).x;",
        ),
        (
            "NOINLINE float @(u32 x) { float f; x >>= 2; memcpy(&f, &x, 4); return f; }",
            "float f = @($); memcpy(&r, &f, 4);",
        ),
    )
    name, result = w.declare(helper) if helper else "", w.let(32, "0")
    statement = re.sub(r"\br\b(?!\")", result, statement)
    w.line(f"{{ {statement.replace('$', secret).replace('@', name)} }}")
    return result


def branch(w: SecretWriter) -> None:
    cases = " ".join(
        f"case {n}: Out[{n}] ^= {w.between(1, 99)}; w{n % 4}++; break;" for n in range(6)
    )
    values = " ".join(f"case {n}: w0 += {w.between(1, 999)}; break;" for n in range(7))
    statement = w.pick(
        "if (`) Out[0] = w0;",
        "if (`) w1 = w1 * w1 + In[1]; else Out[2] ^= w2;",
        "w0 += ` && In[3] > 100;",
        "w0 ^= ` ? Words[1] * w1 : Words[7];",
        "if (`) return q0;",
        "u32 by = $ & 3; w0 += by ? w1 / by : 0;",
        "const u8 *p = ` ? In : 0; w0 += p ? *p : 1;",
        "for (unsigned i = 0; i < N; i++) if (In[i] & 1) Out[i] = w0;",
        f"switch ($ & 7) {{ {cases} }}",
        f"switch ($ & 7) {{ {values} }}",
        "__label__ one, two; goto *(` ? &&one : &&two); one: Out[0]++; two: Out[1]++;",
    )
    _emit(w, statement)


def early_exit(w: SecretWriter) -> None:
    bound = w.pick("16", "4 * N", "3")
    statement = w.pick(
        f"unsigned i = 0; while (i < {bound} && In[i] == C->Bytes[i]) i++; w0 += i;",
        f"for (unsigned i = 0; i < {bound}; i++) if (In[i] > C->Bytes[i]) return i;",
        f"for (unsigned i = 0; i < {bound}; i++) {{ if (!In[i]) break; Out[i] = In[i]; }}",
        f"for (unsigned i = 0; i < {bound}; i++) {{ if (i == ($ & 3)) break; Out[i]++; }}",
        f"for (unsigned i = 0; i < {bound} && ++Out[i] == 0; i++);",
        "for (u32 x = $; x; x >>= 4) w0 = w0 * 3 + x;",
        "for (u32 x = $; x; x &= x - 1) w0 = w0 * 3 + 1;",
        "for (u32 x = $ & 255; x >= 70; x -= 70) w0 = w0 * 3 + x;",
        "for (unsigned i = 0; i < 8 * N; i += 1 + (In[i] & 1)) w0 = w0 * 3 + 1;",
        "for (unsigned i = 0, step = 1 + ($ & 3); i < 8 * N; i += step) w0 = w0 * 3 + 1;",
    )
    _emit(w, statement)


def store(w: SecretWriter) -> None:
    statement = w.pick(
        "Out[$ & 63] = w0;",
        "@[$ & 15] += w1; w2 ^= @[3];",
        "u32 local[8] = {0}; local[$ & 7] = w1; w0 += local[2] + 3 * local[5];",
        "*(` ? Out : Out + 9) = w0;",
        "memcpy(Out + ($ & 31), In, 12);",
        "memset(Out + ($ & 31), 0, 40);",
        "w0 += __atomic_fetch_add(&@[$ & 15], 1, 0);",
        "u32 old = 0; w0 += __atomic_compare_exchange_n(&Words[0], &old, 1, 0, 5, 5);",
        "for (unsigned i = 0; i < 4 * N; i++) { u32 j = In[i] & 15, t = @[i]; "
        "@[i] = @[j] + 1; @[j] = t; w0 += t; }",
    )
    _emit(w, statement, "u32 @[16];")


def unknown_table(w: SecretWriter) -> None:
    entries = initialiser(w.values(16, 8))
    match w.between(0, 7):
        case 0:
            table = w.table("static const volatile", "u8 @[16]", entries)
        case 1:
            table = w.declare_elsewhere("extern const u8 @[];", f"const u8 @[] = {entries};")
        case 2:
            table = w.table("", "const u8 *volatile @", f"(const u8[]){entries}")
        case 3:
            table = w.table("const", "struct { u8 n, t[]; } @", f"{{1, {entries}}}") + ".t"
        case 4:
            table = w.declare_elsewhere("__attribute__((weak)) u8 @[16];", f"u8 @[] = {entries};")
        case _:
            table = w.pick("In", "Words", "((const u8 *)C->Key)")
    statement = w.pick(
        f"w0 += {table}[$ & 15];",
        f"for (unsigned i = 0; i < 4 * N; i++) Out[i] = {table}[In[i] & 15];",
        f"for (unsigned i = 0; i < N; i++) Out[i] ^= {table}[($ & 8) + i];",
        f"w0 += (` ? (const u8 *){table} : In + 20)[1];",
    )
    _emit(w, statement)


def pointer(w: SecretWriter) -> None:
    """A secret address that reaches its load in another function, or through memory."""
    address = w.pick("(In + ($ & 31))", "(` ? In : In + 17)", "(const u8 *)((uintptr_t)In + $ % 9)")
    read = "NOINLINE u8 @_read"
    helper, statement = w.pick(
        (f"{read}(const u8 *p) {{ return *p; }}", f"w0 += @_read({address});"),
        (f"{read}(uintptr_t p) {{ return *(u8 *)p; }}", f"w0 += @_read((uintptr_t){address});"),
        ("NOINLINE const u8 *@(const u8 *p, u32 x) { return p + (x & 7); }", "w0 += *@(In, $);"),
        ("", f"const u8 *volatile p = {address}; w0 += *p;"),
        (f"const u8 *@; {read}(void) {{ return *@; }}", f"@ = {address}; w0 += @_read();"),
        ("", f'const u8 *p = {address}; __asm__("" : "+r"(p)); w0 += *p;'),
        (
            f"struct @ {{ const u8 *p; long n[{w.pick(1, 4)}]; }}; {read}(struct @ s) "
            "{ return *s.p + s.n[0]; }",
            f"w0 += @_read((struct @){{{address}, {{1}}}});",
        ),
        (
            f"union {{ uintptr_t n; const u8 *p; }} @; {read}(void) {{ return *@.p; }}",
            "@.n = (uintptr_t)In + ($ & 31); w0 += @_read();",
        ),
        (
            f"{read}(const u8 **p) {{ return *p[0] + *p[3]; }}",
            "const u8 *p[4]; for (int i = 0; i < 4; i++) p[i] = In + (C->Bytes[i] & 31); "
            "w0 += @_read(p);",
        ),
        (
            f"{read}(int n, ...) {{ va_list v; va_start(v, n); return *va_arg(v, u8 *); }}",
            f"w0 += @_read(1, {address});",
        ),
        (
            f"const u8 *@; {read}(void) {{ return *@; }}",
            f"__atomic_exchange_n(&@, {address}, 5); w0 += @_read();",
        ),
        (
            f"const u8 *@; {read}(void) {{ return *@; }}",
            "@ = In; __atomic_fetch_add(&@, $ & 31, 5); w0 += @_read();",
        ),
        (
            f"struct {{ const u8 *p; long n; }} @[64]; {read}(void) {{ return *@[0].p; }}",
            "for (unsigned i = 0; i < 8 * N + 1; i++) @[i].p = In + (C->Bytes[i] & 31); "
            "w0 += @_read();",
        ),
        ('const char *const @[] = {"ab", "cde", "f", "gh"};', "w0 += *@[$ & 3];"),
    )
    _emit(w, statement, helper)


def argument(w: SecretWriter) -> None:
    """The leak is in a callee, to which the calling convention brings the secret somehow."""
    kinds = [w.pick("u32", "u64", "u8", "double", "float", "u128") for _ in range(w.between(0, 10))]
    unused = "".join(f"{kind} p{n}, " for n, kind in enumerate(kinds))
    pointers = "const u8 *p, " + "".join(f"const u8 *q{n}, " for n in range(w.between(0, 8)))
    given = "1, " * len(kinds) + "In, " * pointers.count(",")
    kind, value, body = w.pick(
        ("u32 x", "$", "x"),
        ("u64 x", "(u64)$ << 32", "x >> 32"),
        ("u128 x", "(u128)$ << 96", "x >> 96"),
        ("struct @ x", "(struct @){In, {$}}", "x.n[0]"),
        ("int n, ...", "1, $", "({ va_list v; va_start(v, n); va_arg(v, u32); })"),
    )
    helper = (
        f"struct @ {{ const u8 *p; u32 n[{w.pick(1, 2, 9)}]; }}; "
        f"{w.pick('', 'static')} NOINLINE u32 @({unused}{pointers}{kind}) "
        f"{{ return p[({body}) & 31]; }}"
    )
    _emit(w, f"w0 += @({given}{value});", helper)


def spilled(w: SecretWriter) -> None:
    """More public values are live than there are registers, and one secret among them."""
    count = w.between(14, 34)
    secret = w.between(0, count - 1)
    values = [f"cx_public(N * {n + 2} % 61)" if n != secret else "$ & 31" for n in range(count)]
    defined = " ".join(f"u32 v{n} = {value};" for n, value in enumerate(values))
    read = " ".join(f"w0 = w0 * 3 + In[v{n}];" for n in w.shuffled(range(count)))
    _emit(w, f"{defined} @(Out); {read}", "NOINLINE void @(volatile u8 *p) { *p = 1; }")


def call(w: SecretWriter) -> None:
    helper = (
        "NOINLINE u64 @_a(u32 x) { return x + 1; } NOINLINE u64 @_b(u32 x) { return x * 5; } "
        "u64 (*const @[])(u32) = {@_a, @_b}; NOINLINE void @_fill(volatile u8 *p) { *p = 1; } "
        "NOINLINE void @_framed(void) { volatile u8 local = 1; }"
    )
    statement = w.pick(
        "w0 += (` ? @_a : @_b)(w1);",
        "w0 += @[$ & 1](w1);",
        "return @[$ & 1](w1);",
        "u8 room[16 + ($ & 48)]; @_fill(room);",
        "volatile u8 *room = __builtin_alloca(16 + ($ & 48)); *room = 1;",
        '__asm__ volatile("" :: "r"(__builtin_alloca(16 + ($ & 48)))); @_framed();',
    )
    _emit(w, statement, helper)


def division(w: SecretWriter) -> None:
    kind = f"({w.pick('u', 's')}{w.pick(16, 32, 32, 64, 64)})"
    dividend, divisor = w.pick(
        ("$", "(cx_public(N) + 3)"), ("1000000", "(($ & 0x3fff) + 1)"), ("q0", "(($ & 0x3ff) + 2)")
    )
    _emit(w, f"q1 += {kind}{dividend} {w.pick('/', '%')} {kind}{divisor};")


def floating_point(w: SecretWriter) -> None:
    kind = w.pick("float", "double")
    value = f"({kind})($ & 0xffff)"
    result = w.pick(
        f"{value} / 3", f"9999 / ({value} + 1)", f"__builtin_sqrt({value})", f"{value} * 3"
    )
    chosen = f"volatile {kind} f = ` ? 1.5f : 7; w0 += f > 2;"
    _emit(w, w.pick(f"w0 += (u32)({result});", f"w0 += (u32)({result});", chosen))


def library(w: SecretWriter) -> None:
    length = w.pick("2", "8", "16", "40", "4 * N")
    statement = w.pick(
        f"w0 += memcmp(In, C->Bytes, {length}) == 0;",
        f"w0 += memcmp(In, C->Bytes, {length}) < 0;",
        f"w0 += memchr(In, 0, {length}) != 0;",
        "w0 += strnlen((const char *)In, 30);",
        "char text[9] = {0}; memcpy(text, In, 8); w0 += strlen(text);",
        "char text[9] = {0}; memcpy(text, In, 8); size_t n = 0; while (text[n]) n++; w0 += n;",
        "u32 wide[5] = {0}; memcpy(wide, In, 16); size_t n = 0; while (wide[n]) n++; w0 += n;",
        "char text[9] = {0}; memcpy(text, In, 8); strcpy((char *)Out, text);",
        'w0 += strncmp((const char *)In, "\\xff\\xff", 2) == 0;',
        'w0 += memchr("abc\\xff", $ & 255, 4) != 0;',
        f"memcpy(Out, In + ($ & 15), {length});",
        "memmove(Out, In, $ & 31);",
        "memset(Out, 0, $ & 31);",
    )
    _emit(w, statement)


def vector(w: SecretWriter) -> None:
    start = "@ a, b; memcpy(&a, In, sizeof a); memcpy(&b, Words, sizeof b);"
    operation = w.pick(
        "a[0] += b[$ & 3];", "a[$ & 3] = 1;", "a /= b | 1;", "a %= 7;", "a = (@)(a < b) & b;"
    )
    helper = f"typedef u{w.pick(8, 16, 32)} @ __attribute__((vector_size(16)));"
    _emit(w, f"{start} {operation} memcpy(Out, &a, sizeof a);", helper)


def machine(w: SecretWriter) -> None:
    code, native = w.pick(
        ('__asm__("divu %0, %0, %1" : "+r"(x) : "r"(7))', "x /= 7"),
        ('__asm__("# Load.\\n lbu %0, (%1)" : "=r"(x) : "r"(In + x), "m"(*In))', "x = In[x]"),
        ('__asm__("/* Load. */ lbu %0, %1" : "=r"(x) : "m"(In[x]))', "x = In[x]"),
        ('__asm__("beqz %0, 1f; addi %0, %0, 1; 1:" : "+r"(x))', "x += x != 0"),
        ("__builtin_prefetch(Words + 8 * x)", ""),
        ("__builtin_prefetch(Words + 8 * x, 1)", ""),
        ("x = LOOK_UP(Words, x)", "x = Words[x]"),
    )
    _emit(w, f"unsigned long x = $ & 31; ON_RISCV(({{ {code}; }}), {native}); w0 += x;")


FAMILIES: tuple[Family, ...] = (
    *(branch, branch, early_exit, early_exit, store, unknown_table, pointer, pointer, argument),
    *(spilled, call, division, floating_point, library, vector, machine),
)
