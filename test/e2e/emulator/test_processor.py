"""Whatever Clang builds either runs correctly or is refused by name."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from cases import both_widths, full
from command import crypto_ext, refusal
from crypto_ext.errors import Error
from crypto_ext.running.emulator import qemu_command
from crypto_ext.running.processor import is_emulated
from toolchain import BIN, compile_program, run

INPUTS = Path(__file__).parent / "Inputs"
WORKLOAD = INPUTS / "workload.c"
LACKING = {
    *("xcvalu", "xcvbi", "xcvbitmanip", "xcvelw", "xcvmac", "xcvmem", "xcvsimd", "xwchc"),
    *("xsfvcp", "xsfvfnrclipxfqf", "xsfvfwmaccqqq", "xsfvqmaccdod", "xsfvqmaccqoq", "xtheadvdot"),
    *("p", "q", "zclsd", "zibi", "zvbc32e", "zvfbfa", "zvfofp8min", "zvkgs", "zvqdotq"),
    *("xmipsexectl", "xqccmp", "xrivosvisni", "xrivosvizip", "xsfvfbfexp16e"),
}
LACKING_FAMILIES = "xandes", "xqci", "xsfmm", "xsfvfexp"
TOO_LONG = {f"zvl{1 << n}b" for n in range(11, 17)}


def bare(output, *flags, source=WORKLOAD, xlen=64):
    flags = ["-O2", "-ffreestanding", "-nostdlib", "-menable-experimental-extensions", *flags]
    target = f"--target=riscv{xlen}-unknown-elf"
    run(BIN / "clang", "--no-default-config", target, *flags, source, "-o", output)
    return output


def build(directory, code, *flags, xlen=64):
    source = directory / "program.c"
    source.write_text(code)
    return compile_program([source], directory / "program", *flags, xlen=xlen)


def status(program):
    return subprocess.run(qemu_command(program, []), cwd=program.parent, check=False).returncode


def mnemonics(program, *options):
    listing = run(
        BIN / "llvm-objdump", "-d", "--no-show-raw-insn", "-Mno-aliases", *options, program
    )
    return set(re.findall(r"^ +\w+: +\t(\S+)", listing.stdout, re.M))


def supported():
    """The versions of Clang's extensions by name, and its profiles."""
    text = run(BIN / "clang", "--print-supported-extensions").stdout
    versions = re.findall(r"^ {4}(\w+) +(\d+)\.(\d+)", text, re.M)
    return {n: f"{a}p{b}" for n, a, b in versions}, re.findall(r"^ {4}(rv\w+)$", text, re.M)


@pytest.mark.parametrize(
    ("flags", "instruction"),
    [
        ("-march=rv64gcv_zvl256b", "vle32.v"),
        ("-march=rv64gcv_zvl1024b", "vle32.v"),
        ("-march=rv64gcv -mrvv-vector-bits=512", "vl2re32.v"),
        ("-mcpu=spacemit-x60", "czero.eqz"),
        ("-mcpu=sifive-x280", "fadd.h"),
        ("-mcpu=sifive-p670", "vror.vi"),
        ("-mcpu=veyron-v1 -mcrypto-ext", "vt.maskc"),
        ("-march=rva22u64", "flh"),
        ("-march=rva23u64", "c.lbu"),
        ("-march=rv64gc_xtheadba", "th.addsl"),
        ("-march=rv64imac_zdinx_zhinx", "fdiv.d fmul.d"),
        ("-march=rv32imc_zfinx", "fmadd.s"),
        ("-march=rv32imc_zfinx_zve32x_zvl256b_zvkb", "vror.vi"),
        ("-march=rv32im_zce", "cm.push"),
        ("-march=rv32imfd_zca_zcf_zcmp", "cm.push"),
        ("-march=rv32emc", "c.add"),
    ],
)
def test_program_gets_the_processor_it_was_built_for(tmp_path, flags, instruction):
    program = bare(tmp_path / "program", *flags.split(), xlen=32 if "rv32" in flags else 64)
    assert mnemonics(program) & set(instruction.split())
    assert status(program) == 0


def test_only_the_listed_extensions_are_lacking():
    names = supported()[0]
    families = {name for name in names if name.startswith(LACKING_FAMILIES)}
    assert {name for name in names if not is_emulated(name)} == LACKING | families


@pytest.mark.full
@pytest.mark.parametrize("xlen", [32, 64])
def test_every_extension_profile_and_cpu(tmp_path, xlen):
    versions, profiles = supported()
    # Clang accepts these for either width, but has instructions for only one.
    other_width = "xventana" if xlen == 32 else "xcv"
    names = [n for n in versions if n not in ("i", "e") and not n.startswith(other_width)]
    listing = run(BIN / "clang", "--print-supported-cpus").stderr
    cpus = re.findall(r"^\t(\S+)$", listing, re.M)
    # The first base that Clang accepts beside the extension.
    bases = ["imafdcv", "imac_zve64x", "imac"]
    choices = {n: [f"-march=rv{xlen}{base}_{n}{versions[n]}" for base in bases] for n in names}
    choices |= {n: [f"-march=rv{xlen}i{n}" + "_zve32x" * (n == "h")] for n in names if len(n) == 1}
    choices |= {p: [f"-march={p}"] for p in profiles if p.endswith(str(xlen))}
    choices |= {cpu: [f"-mcpu={cpu}"] for cpu in cpus}
    target = ["--no-default-config", f"--target=riscv{xlen}", "-menable-experimental-extensions"]
    tried = set()
    for name, flags in choices.items():
        for flag in flags:
            if run(BIN / "clang", *target, flag, "-E", "-", input="", check=False).returncode:
                continue
            program = bare(tmp_path / "program", flag, xlen=xlen)
            if name in LACKING | TOO_LONG or name.startswith(LACKING_FAMILIES):
                with pytest.raises(Error, match=name):
                    status(program)
            else:
                assert status(program) == 0, flag
            tried.add(name)
            break
    assert set(names) - tried <= {"zcf", "xwchc"}
    assert len(tried & set(cpus)) >= 10


@pytest.mark.parametrize(
    ("march", "cause"),
    [
        ("rv32imc_xcvalu", "built for xcvalu, which the emulator lacks"),
        ("rv32imc_xwchc", "built for xwchc, which the emulator lacks"),
        ("rv32gcv_zvl4096b", "built for zvl4096b, but .* at most 1024 bits"),
    ],
)
def test_what_cannot_be_emulated_is_refused_by_name(tmp_path, march, cause):
    program = bare(tmp_path / "program", f"-march={march}", xlen=32)
    assert re.search(f"{program}: {cause}", refusal("run", program))


@both_widths
def test_standard_extensions_need_no_declaration(tmp_path, xlen):
    program = bare(tmp_path / "program", source=INPUTS / "standard.s", xlen=xlen)
    sections = [f"--remove-section={name}" for name in (".riscv.attributes", ".note.*")]
    run(BIN / "llvm-objcopy", "--wildcard", *sections, program)
    assert status(program) == 0


@pytest.mark.parametrize(
    ("march", "added", "instruction"),
    [
        ("rv64gc", "+zicond", "czero.eqz"),
        ("rv64gc", "+xtheadba", "th.addsl"),
        ("rv64gc", "+v,+zvl512b", "vle32.v"),
        ("rv32imc", "+zcmp", "cm.push"),
    ],
)
@pytest.mark.parametrize("route", ["-fno-lto", full("-flto"), full("-save-temps=obj")])
def test_functions_get_the_extensions_of_their_target_attribute(
    tmp_path, march, added, instruction, route
):
    attribute = f'-DWITH=__attribute__((used, target("arch={added}")))'
    program = bare(
        tmp_path / "program",
        f"-march={march}",
        attribute,
        route,
        "-Wl,-u,check",
        xlen=int(march[2:4]),
    )
    assert instruction in mnemonics(program, f"--mattr={added}")
    assert status(program) == 0


@pytest.mark.parametrize("strip", ["--strip-all", "--strip-sections"])
def test_stripped_program_keeps_its_processor(tmp_path, strip):
    attribute = '-DWITH=__attribute__((target("arch=+xtheadba")))'
    flags = [WORKLOAD, attribute, "-march=rv64gcv_zvl256b", "-Wl,--gc-sections"]
    program = build(tmp_path, "int check(void); int main(void) { return check(); }", *flags)
    run(BIN / "llvm-objcopy", strip, program)
    assert status(program) == 0


def test_note_of_firmware_is_not_loaded_but_survives_stripping(tmp_path):
    program = bare(tmp_path / "program", '-DWITH=__attribute__((target("arch=+xtheadba")))')
    run(BIN / "llvm-strip", program)
    assert status(program) == 0
    assert ".note" not in run(BIN / "llvm-readelf", "-l", program).stdout.partition("None")[0]


def test_file_that_enables_nothing_further_has_no_note(tmp_path):
    attribute = '-DWITH=__attribute__((target("arch=+zba")))'
    for march, expected in [("rv64gc", True), ("rv64gc_zba", False)]:
        program = bare(tmp_path / "program", f"-march={march}", attribute)
        assert (".note.riscv" in run(BIN / "llvm-readelf", "-S", program).stdout) == expected


def test_vendors_that_share_an_opcode_are_refused(tmp_path):
    code = """int main(void) { __asm__(".option push; .option arch, rv64gc_xtheadba;"
                                       "th.addsl a0, a0, a0, 1; .option pop"); }"""
    message = refusal("run", build(tmp_path, code, "-mcrypto-ext"))
    assert re.search("xcrypt has the same encodings as xtheadba", message)


@pytest.mark.parametrize(
    ("assembly", "named"),
    [
        # These are also the encodings of cx.ptlus and of cx.sbox.
        (
            ".option arch, +xcvalu; cv.minu a0, a0, a1",
            "'cv.minu a0, a0, a1' (0x58b5352b), of XCValu, which the emulator lacks",
        ),
        (
            ".option arch, +xcvelw; cv.elw a0, 0(sp)",
            "'cv.elw a0, 0(sp)' (0x0001350b), of XCVelw, which",
        ),
        (
            ".option arch, +zicbom; cbo.flush (sp); nop",
            "'cbo.flush (sp)' (0x0021200f), of Zicbom\n",
        ),
        ("csrr a0, mstatus", "'csrr a0, mstatus' (0x30002573)"),
        ("csrr a0, 0x5d0", "'csrr a0, 1488' (0x5d002573)"),
        (".insn 0xffffffab", "0xffffffab, which is reserved"),
    ],
)
def test_illegal_instruction_is_named(tmp_path, assembly, named):
    code = f'int main(void) {{ __asm__(".option push; {assembly}; .option pop"); }}'
    program = build(tmp_path, code, xlen=32)
    done = crypto_ext("run", program, check=False, cwd=tmp_path)
    assert done.returncode == -signal.SIGILL
    assert re.search(rf"illegal instruction at 0x\w+ in main: {re.escape(named)}", done.stderr)


@pytest.mark.parametrize(
    ("body", "number"),
    [
        ("raise(SIGILL)", signal.SIGILL),
        # The load is the last instruction of its page, and so of its block.
        ('__asm__("j 1f; .balign 4096; .skip 4092; 1: lb zero, 0(zero)")', signal.SIGSEGV),
    ],
)
def test_other_deaths_blame_no_instruction(tmp_path, body, number):
    program = build(tmp_path, f"#include <signal.h>\nint main(void) {{ {body}; }}")
    done = crypto_ext("run", program, check=False, cwd=tmp_path)
    assert done.returncode == -number
    assert "crypto-ext" not in done.stderr.replace(str(tmp_path), "")


def test_hwprobe_reports_an_uncommon_extension_only_where_it_is_required(tmp_path):
    code = """#include <stdio.h>
        long syscall(long, ...);
        long pair[2] = {4};
        int main(void) { syscall(258, pair, 1, 0, 0, 0); printf("%lx", pair[1]); }"""
    common, zicond = 0x38D2BF12000FFFF, 1 << 35
    for march, expected in [("rv64gc", common), ("rv64gc_zicond", common | zicond)]:
        program = build(tmp_path, code, f"-march={march}")
        assert int(crypto_ext("run", program).stdout, 16) == expected


def library(directory, *flags):
    path = directory / "some libraries" / "libwork.so"
    path.parent.mkdir()
    run(BIN / "clang", "-O2", "-shared", "-fPIC", *flags, WORKLOAD, "-o", path)
    return path


def dynamic(directory, code, *flags):
    run(BIN / "clang", "-xc", "-", "-xnone", *flags, "-o", directory / "program", input=code)
    return directory / "program"


CALLER = "int check(void); int main(void) { return check(); }"
LOADER = """#include <dlfcn.h>
    int main(int argc, char **argv) {
      void *library = dlopen(argv[1], RTLD_NOW);
      return library ? ((int (*)(void))dlsym(library, "check"))() : 77;
    }"""


@pytest.mark.parametrize("march", ["rv64gcv_zvl512b", "rv64gc_xtheadba"])
def test_libraries_share_in_the_choice(tmp_path, march):
    folder = library(tmp_path, f"-march={march}").parent
    program = dynamic(tmp_path, CALLER, f"-L{folder}", "-lwork")
    crypto_ext("run", program, env={**os.environ, "LD_LIBRARY_PATH": str(folder)})
    crypto_ext(
        "run",
        dynamic(tmp_path, CALLER, f"-L{folder}", "-lwork", f"-Wl,-rpath,$ORIGIN/{folder.name}"),
    )


def test_library_that_clashes_with_its_program_is_refused(tmp_path):
    path = library(tmp_path, "-march=rv64gc_xtheadba")
    message = refusal("run", dynamic(tmp_path, CALLER, path, "-mcrypto-ext"))
    assert f"xcrypt has the same encodings as xtheadba of {path}" in message


@pytest.mark.parametrize(
    ("flag", "own", "cause"),
    [
        ("-march=rva22u64_v_zicond_zvkb", "-march=rv64gc", None),
        ("-mcrypto-ext", "-march=rv64gc", None),
        ("-march=rv64gcv_zvl256b", "-march=rv64gcv_zvl512b", None),
        ("-march=rv64gcv_zvl256b", "-march=rv64gc", "built for zvl256b, but the program started"),
        ("-march=rv64gc_xtheadba", "-march=rv64gc", "built for xtheadba, but the program started"),
        ("-mcrypto-ext", "-march=rv64gc_xtheadba", "has the same encodings as xtheadba"),
    ],
)
def test_dlopen_fails_unless_the_running_processor_will_do(tmp_path, flag, own, cause):
    path = library(tmp_path, flag)
    done = crypto_ext("run", dynamic(tmp_path, LOADER, own), path, check=False)
    if cause:
        assert done.returncode == 77
        assert re.search(f"{path}: .*{cause}", done.stderr)
    else:
        assert (done.returncode, done.stderr) == (0, "")


def test_damaged_attributes_are_refused(tmp_path):
    program = bare(tmp_path / "program")
    elf = program.read_bytes()
    at = elf.index(b"riscv\0\x01") - 4
    program.write_bytes(elf[:at] + b"\xff" * 4 + elf[at + 4 :])
    assert "damaged: cannot read its RISC-V attributes" in refusal("run", program)
