"""What a program starts with, whether crypto-ext starts it or another program does."""

from pathlib import Path

import pytest

from command import crypto_ext, refusal
from toolchain import BIN, compile_program, run

INPUTS = Path(__file__).parent / "Inputs"
SHOWN = "[new, name][show][-a b][]{B=1,2}{A=} ignored"
MAIN = "int check(void); int main(void) { return check(); }"


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    program = tmp_path_factory.mktemp("a, folder") / "starter"
    run(BIN / "clang", "-O2", INPUTS / "starter.c", "-o", program)
    return program


def outcome(*argv, **options):
    done = crypto_ext("run", *argv, check=False, **options)
    return done.stdout, done.returncode


@pytest.mark.parametrize("variables", [{}, {"LC_CTYPE": "C"}, {"LANG": "C", "A": "1"}], ids=str)
def test_name_and_environment_arrive_as_they_were_given(starter, variables):
    shown = "".join(f"{{{name}={value}}}" for name, value in variables.items())
    result = outcome(".//starter", "show", cwd=starter.parent, env=variables)
    assert result == (f"[.//starter][show]{shown}", 7)


@pytest.mark.parametrize("way", ["execve", "fexecve", "memfd", "self", "spawn"])
def test_program_starts_another(starter, way):
    assert outcome("./starter", way, "./starter", cwd=starter.parent) == (SHOWN, 7)


def test_script_may_have_a_risc_v_interpreter(starter, tmp_path):
    (tmp_path / "interpreter").symlink_to(starter)
    script = tmp_path / "script"
    script.write_text("#! ./interpreter show \n")
    script.chmod(0o755)
    shown = SHOWN.replace("[new, name]", "[./interpreter][show][script]")
    assert outcome(starter, "execve", "script", cwd=tmp_path) == (shown, 7)


def workload(directory, march):
    (directory / "main.c").write_text(MAIN)
    sources = [directory / "main.c", INPUTS / "workload.c"]
    return compile_program(sources, directory / "workload", f"-march={march}", xlen=32)


@pytest.mark.parametrize("march", ["rv32imc_zfinx", "rv32imc_xcrypt"])
def test_new_program_gets_a_processor_of_its_own(starter, tmp_path, march):
    assert outcome(starter, "execve", workload(tmp_path, march)) == ("", 0)


def test_execve_of_what_cannot_run_fails_and_says_why(starter, tmp_path):
    program = workload(tmp_path, "rv32imc_xcvalu")
    done = crypto_ext("run", starter, "execve", program, check=False)
    assert (done.stdout, done.returncode) == ("ENOEXEC", 9)
    assert f"{program}: built for xcvalu" in done.stderr
    program.chmod(0o644)
    assert outcome(starter, "execve", program) == ("EACCES", 9)
    assert outcome(starter, "execve", tmp_path / "missing") == ("ENOENT", 9)


def test_programs_of_the_host_still_start(starter):
    assert outcome(starter, "execve", "/bin/echo") == ("show -a b \n", 0)


def test_timing_a_program_that_replaces_itself_is_refused(starter):
    assert "execve" in refusal("time", "--mcpu=cx-1w", starter, "execve", starter)


FIRMWARE = """
#include <errno.h>
#include <stdio.h>
const char text[] = "constant";
int data = 5, zero[3000];
_Thread_local int local = 6;
int main(int argc, char **argv) {
  errno = 0;
  data += argc + zero[argc] + zero[2999] + local;
  printf("%s %s %d", argv[0], text + argc, data + errno);
}
"""
SECTIONS = """
ENTRY(_start)
SECTIONS {{
  . = {start};
  .text : {{ *(.text .text.*) }}
  .rodata : {{ *(.rodata .rodata.* .srodata .srodata.*) }}
  .init_array : {{ KEEP(*(SORT(.init_array.*) .init_array)) }}
  .fini_array : {{ KEEP(*(SORT(.fini_array.*) .fini_array)) }}
  {before_data}
  .data : {{ *(.data .data.*) __global_pointer$ = . + 0x800; *(.sdata .sdata.*) }}
  .bss : {{ *(.sbss .sbss.* .bss .bss.*) }}
}}
"""


@pytest.mark.parametrize(
    ("start", "before_data", "flag"),
    [
        ("0x80000000", "", "-static"),
        ("0x08000000", ". = 0x20000000;", "-static"),
        ("0x10000 + SIZEOF_HEADERS", "", "-static"),
        ("0", ". = 0x20000010;", "-Wl,--nmagic"),
    ],
)
def test_firmware_may_pack_its_segments_into_a_page(tmp_path, start, before_data, flag):
    source, script = tmp_path / "firmware.c", tmp_path / "firmware.ld"
    source.write_text(FIRMWARE)
    script.write_text(SECTIONS.format(start=start, before_data=before_data))
    program = compile_program([source], tmp_path / "firmware", "-T", script, flag, xlen=32)
    before = program.read_bytes()
    options = {"cwd": tmp_path, "env": {"XDG_CACHE_HOME": str(tmp_path)}}
    assert outcome("./firmware", **options) == ("./firmware onstant 12", 0)
    timed = crypto_ext("time", "--mcpu=cx-1w", "--function=main", program, **options)
    assert "cycles" in timed.stdout
    assert program.read_bytes() == before
