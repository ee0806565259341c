"""Line tables and GDB."""

import os
import pty
import re
import select
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from command import COMMAND, INPUTS, crypto_ext, refusal
from crypto_ext.source import compile_source
from toolchain import BIN, ROOT, compile_program, run

CIPHER = Path(__file__).parent / "Inputs" / "project" / "cipher.c"


def line_of(text):
    return next(n for n, line in enumerate(CIPHER.read_text().splitlines(), 1) if text in line)


def instructions(source, *flags):
    """Each instruction, without its labels' numbers, and its source line."""
    line, result = 0, []
    for text in compile_source(source, ["-O2", "-S", "-o", "-", *flags]).splitlines():
        if place := re.match(r"\t\.loc\t\d+ (\d+)", text):
            line = int(place[1])
        elif re.match(r"\t[a-z]", text):
            result.append((re.sub(r"\.L\w+", "", text.partition("#")[0]).strip(), line))
    return result


def test_each_lookup_and_rotate_keeps_its_line():
    code = instructions(CIPHER, "-g", "-mcrypto-ext=burke")
    lookups = {line for text, line in code if text.startswith("cx.sbox")}
    assert lookups == {line_of(f"table[{n}][x") for n in range(4)}
    assert {line for text, line in code if text.startswith("cx.rolx")} == {line_of("left << 7")}


@pytest.mark.parametrize("kernel", ["aes", "des", "idea", "blowfish"])
def test_debug_information_changes_no_choice_and_covers_what_is_selected(kernel):
    source = ROOT / "kernels" / kernel / f"{kernel}.c"
    plain, debug = (
        [each for each in instructions(source, "-mcrypto-ext", flag) if each[0].startswith("cx.")]
        for flag in ("-g0", "-g")
    )
    assert sorted(text.split()[0] for text, _ in plain) == sorted(t.split()[0] for t, _ in debug)
    # LLVM takes the line from whatever it sinks into another block.
    unsunk = instructions(source, "-mcrypto-ext", "-g", "-mllvm", "-disable-machine-sink")
    work = [
        line for text, line in unsunk if re.match(r"cx\.(sbox|ptlu|xbox|mulmod|rolx|xrol)", text)
    ]
    assert work
    assert all(work)


@pytest.mark.parametrize("target", ["-pie", "--target=riscv32-unknown-elf"])
def test_gdb_breaks_at_a_cx_instruction_and_steps_over_it(build, target):
    # With its rounds rolled, the loop has one version.
    program = build(target, "-mcrypto-ext=burke", "-fno-unroll-loops")
    listing = run(BIN / "llvm-objdump", "--disassemble-symbols=encrypt_blocks", program).stdout
    start = int(re.search(r"^(\w+) <encrypt_blocks>", listing, re.M)[1], 16)
    address, result = re.search(r"^ *(\w+):.*\tcx\.sbox\S*\t(\w+)", listing, re.M).groups()
    offset = int(address, 16) - start
    commands = f"""
        set width 0
        tbreak *((char *) encrypt_blocks + {offset})
        continue
        backtrace
        stepi
        printf "at %d with %u\\n", (char *) $pc - (char *) encrypt_blocks, (unsigned) ${result}
        output/u table
        continue
    """
    done = crypto_ext("run", "--gdb", program, input=commands)
    assert re.search(
        r"#0 .*substitute .*cipher\.c:\d+\n#1 .*encrypt_blocks .*\n#2 .*main", done.stdout
    )
    after, value = re.search(r"at (\d+) with (\d+)", done.stdout).groups()
    assert int(after) == offset + 4
    assert len(re.findall(rf"\b{value}\b", done.stdout)) > 1, "it is an entry of the table"
    assert "exited normally" in done.stdout


def test_gdb_leaves_the_programs_status_and_no_process(build):
    program = build()
    assert crypto_ext("run", "--gdb", program, "1", input="continue\n", check=False).returncode == 1
    crypto_ext("run", "--gdb", program, input="break main\ncontinue\n", check=False)
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(program) in p.info["cmdline"]]


@pytest.mark.parametrize(
    ("ending", "report", "status"),
    [("return 3", "exited with code 03", 3), ("raise(SIGKILL)", "with signal SIGKILL", 137)],
)
def test_gdb_sees_a_program_with_threads_end(build, ending, report, status):
    code = f"""#include <pthread.h>
        #include <signal.h>
        static volatile int started;
        static void *spin(void *unused) {{ for (started = 1;;) __asm__("cx.ptlclr"); }}
        int main(void) {{
          pthread_t thread;
          pthread_create(&thread, 0, spin, 0);
          while (!started) continue;
          {ending};
        }}"""
    program = build("-static", code=code)
    done = crypto_ext("run", "--gdb", program, input="continue\n", check=False)
    assert report in done.stdout
    assert (done.returncode, "Remote" in done.stderr) == (status, False)


def test_gdb_stops_at_a_lookup_that_faults(build):
    code = 'int main(void) { __asm__("cx.sbox a0, zero, zero, 0, 0, 0"); }'
    commands = "continue\nx/wx $pc\n"
    done = crypto_ext("run", "--gdb", build("-static", code=code), input=commands, check=False)
    assert re.search(r"SIGSEGV.*<main\S*>:\s+0x0000250b", done.stdout, re.S)


def test_ctrl_c_stops_the_program_at_gdbs_prompt(build):
    code = 'int puts(const char *); int main(void) { puts("spinning"); for (;;); }'
    # Ctrl-C may come before puts returns; a static one has symbols too.
    program = build("-static", code=code)
    terminal, line = pty.openpty()
    command = ["setsid", "--ctty", COMMAND, "run", "--gdb", program]

    def expect(text):
        seen = b""
        while text not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096)

    with subprocess.Popen(command, stdin=line, stdout=line, stderr=line) as session:
        os.close(line)
        try:
            for awaited, typed in [
                (b"(gdb)", b"continue\n"),
                (b"spinning", b"\x03"),
                (b"SIGTRAP", b"info symbol $pc\n"),
                (b"in section .text", b""),
            ]:
                expect(awaited)
                os.write(terminal, typed)
        finally:
            session.terminate()
    os.close(terminal)
    assert session.returncode == 128 + signal.SIGTERM


def test_a_debugger_of_your_own_leaves_the_program_its_input(tmp_path):
    guest = compile_program([INPUTS / "guest.c"], tmp_path / "guest")
    command = [COMMAND, "run", "--gdb-socket=1234", guest, "echo"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        process.stdin.write("in")
        process.stdin.close()
        assert "waiting for GDB" in process.stderr.readline()
        run("gdb-multiarch", "--batch", "-ex=target remote ./1234", "-ex=c", guest, cwd=tmp_path)
        assert (process.stdout.read(), process.wait()) == ("in", 7)
    assert list(tmp_path.iterdir()) == [guest]


def test_debugging_refuses_what_cannot_work(build, tmp_path):
    program = build()
    assert "exists already" in refusal("run", "--gdb-socket", program, program)
    assert "No such file" in refusal("run", "--gdb-socket", tmp_path / "a/b", program)
    assert "too long" in refusal("run", "--gdb-socket", tmp_path / ("x" * 107), program)
    assert "not an ELF" in refusal("run", "--gdb", CIPHER)
    assert "gdb-multiarch is missing" in refusal("run", "--gdb", program, env={"PATH": "/none"})
