"""explain -p, on databases as other compilers and build systems write them."""

import argparse
import json
import shlex
from pathlib import Path

import pytest

from command import crypto_ext, refusal
from crypto_ext.commands import explain
from crypto_ext.explain.compile_database import Entry, flags_for

MIX = """#include "table.h"
unsigned mix(unsigned x) { return TABLE[x >> 8 & 255]; }
"""


@pytest.fixture
def project(tmp_path):
    top = tmp_path / "my project"
    for name, text in {
        "include/table.h": "extern const unsigned TABLE[256];\n",
        "src/mix.c": MIX,
        "src/other.cpp": f"namespace n {{\n{MIX}}}\n",
        "src/plain.c": "int plain(void) { return undeclared(); }\n",
        "src/start.S": "movq %rax, %rbx\n",
        "vendor/broken.c": "#include <nowhere.h>\n",
        "out/flags.rsp": "-I '../include'\r\n",
        "out/mix.o": "the project's own",
    }.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    gcc = ["ccache", "/usr/bin/gcc", "-march=native", "-O0", "-Werror", "-fconserve-stack", "-c"]
    outputs = "-o mix.o -MD -MF mix.d -Wp,-MMD,kbuild.d -save-temps --coverage -MJ entry.json"
    entries = [
        ("../src/mix.c", {"arguments": [*gcc, "-I../include", *outputs.split(), "../src/mix.c"]}),
        (top / "src/other.cpp", {"command": "env A=1 distcc c++ @flags.rsp -c ../src/other.cpp"}),
        *(
            (f"../{name}", {"command": shlex.join([*gcc, f"../{name}"])})
            for name in ("src/plain.c", "src/plain.c", "src/start.S", "vendor/broken.c")
        ),
    ]
    database = [{"directory": str(top / "out"), "file": str(f), **how} for f, how in entries]
    (top / "out/compile_commands.json").write_text(json.dumps(database), encoding="utf-8-sig")
    return top


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_sums_up_past_a_broken_file_and_writes_nothing(project):
    before = contents(project)
    done = crypto_ext("explain", "-p", "out", "-mcrypto-ext=burke", cwd=project, check=False)
    assert done.returncode == 1
    assert "broken.c:1:10: fatal error: 'nowhere.h' file not found" in done.stderr
    assert done.stdout.splitlines()[:6] == [
        "file           selected  missed  what was selected",
        "src/mix.c             1       0  lookup (1)",
        "src/other.cpp         1       0  lookup (1)",
        "total                 2       0  lookup (2)",
        "",
        "Files: 2 with cipher idioms, 1 without, 1 failed to compile, 1 not C or C++.",
    ]
    assert contents(project) == before


def test_json_for_one_directory(project):
    database = project / "out/compile_commands.json"
    result = json.loads(crypto_ext("explain", "-p", database, project / "src", "--json").stdout)
    assert (result["version"], result["selected"]) == (1, {"lookup": 2})
    assert result["skipped"] == [str(project / "src/start.S")]
    mix, other, plain = result["files"]
    assert (mix["error"], plain["remarks"]) == (None, [])
    remark = next(remark for remark in other["remarks"] if remark["kind"] == "selected")
    assert (remark["file"], remark["line"]) == (str(project / "src/other.cpp"), 3)


def test_one_file_by_line_with_flags_of_your_own(project):
    output = crypto_ext(
        "explain", "-p", "out", "src/mix.c", "--", "-DTABLE=own", cwd=project
    ).stdout
    assert f"{project}/src/mix.c:2: unsigned mix(" in output
    assert "own" in output.partition("selected: ")[2]


def test_a_path_that_shares_a_part_with_the_working_directory_stays_whole(project):
    source = project / "src/mix.c"
    output = crypto_ext("explain", source, "-I../include", cwd=project / "out").stdout
    assert f"{source}:2: unsigned mix(" in output


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("gcc -DA=1 -U B -isystem d -O3", "-D A=1 -U B -isystem d -O3"),
        ("gcc -std=gnu99 -fwrapv -fno-PIC", "-std=gnu99 -fwrapv -fno-PIC"),
        ("gcc -Og -g -flto -mavx2 -m64 -mtune=generic -fplugin=x.so -Xlinker -O1 -MT -DX", ""),
        ("gcc -Wp,-DA=2,-MD,a.d -I/usr/include", "-D A=2 -idirafter /usr/include"),
        ("clang -Xclang -include-pch -Xclang a.pch -include a.h", "-Xclang -include -Xclang a.h"),
        ("aarch64-linux-gnu-gcc -mabi=lp64 --sysroot=/arm", ""),
        ("riscv64-linux-gnu-gcc -mabi=lp64 --sysroot /rv", "-mabi=lp64 --sysroot /rv"),
        ("riscv64-unknown-elf-gcc -march=rv32imc", "--target=riscv32-unknown-elf -march=rv32imc"),
        ("clang -target riscv32-elf -mcrypto-ext=pax", "--target=riscv32-elf -mcrypto-ext=pax"),
        ("clang -mtune=cx-1w -mllvm -O2 -mllvm -xcrypt-a", "-mtune=cx-1w -mllvm -xcrypt-a"),
        ("sccache g++-12", "-xc++"),
        ("cc -x c-header", None),
        ("gcc riscv_aes.c -mabi=ms --sysroot=/x86", ""),
        ("env CC=riscv32-gcc gcc b.c++ -mabi=ms", ""),
        ("gcc --define-macro A --undefine-macro=B --std c11", "-D A -U B -std=c11"),
        ("gcc -isystem-after d --optimize=3 --output -DX", "-isystem-after d -O3"),
        ("riscv64-unknown-elf-gcc -mabi=ilp32", "--target=riscv32-unknown-elf -mabi=ilp32"),
        ("riscv64-elf-gcc -mcpu=sifive-e31", "--target=riscv32-unknown-elf -mcpu=sifive-e31"),
        ("riscv64-linux-gnu-gcc -march=rv64gcv0p7_zbb_xtheadc", "-march=rv64g_c_zbb"),
    ],
)
def test_keeps_only_what_shapes_the_code(command, kept):
    flags = flags_for(Entry(Path("/a.c"), Path("/"), (*command.split(), "-c", "a.c")))
    assert (flags and " ".join(flag for flag in flags if flag[:2] not in ("-w", "-W"))) == kept


def explain_command(project, command, *options):
    """Explains a file that needs the C library's headers, and one of the project's."""
    name = "riscv_mix.cpp" if "++" in command else "riscv_mix.c"
    headers = "#include <setjmp.h>\n#include <stdint.h>\n#include <string.h>\n"
    (project / name).write_text("#include <array>\n" * ("++" in command) + headers + MIX)
    entry = {"directory": ".", "file": name, "command": command.format(name)}
    (project / "compile_commands.json").write_text(json.dumps([entry]))
    return crypto_ext("explain", "-p", project, "--json", *options)


@pytest.mark.parametrize(
    "command",
    [
        "riscv64-unknown-elf-gcc -march=rv64imac -mabi=lp64 -Iinclude -c {}",
        "riscv64-unknown-elf-g++ -march=rv64imac -mabi=lp64 -Iinclude -c {}",
        "riscv64-linux-gnu-gcc -march=rv64imafc -mabi=lp64f -mcmodel=large -Iinclude -c {}",
        "riscv-none-elf-gcc -march=rv32imacxw --specs=nano.specs -Iinclude -c {}",
        "clang --target=riscv64-unknown-elf -Iinclude -c {}",
        "clang --target riscv32-none-elf -march=rv32ec -mabi=ilp32e -Iinclude -c {}",
        "clang --target=riscv64-linux-musl -Iinclude -c {}",
        "gcc {} -mabi=sysv -march=x86-64 --include-directory=include",
        "gcc --include-directory-after include {}",
        "gcc -iprefix ./ -iwithprefix include {}",
        "gcc --include-prefix=./ -iwithprefixbefore include {}",
    ],
)
def test_compiles_another_compilers_command(project, command):
    assert json.loads(explain_command(project, command).stdout)["selected"] == {"lookup": 1}


@pytest.mark.parametrize(
    ("option", "name"), [("-mcpu=thead-c906", "thead-c906"), ("-march=rv64gc_xtheadba", "xtheadba")]
)
def test_names_what_it_leaves_out_of_the_machine(project, option, name):
    done = explain_command(project, f"riscv64-linux-gnu-gcc {option} -Iinclude -c {{}}")
    assert json.loads(done.stdout)["selected"] == {"lookup": 1}
    assert f"note: compiled without {name}, " in done.stderr


@pytest.mark.parametrize(
    "words", ["--jobs 3 -p out src", "-p out src -j3 -O2", "-p out --jobs=3 src -O2"]
)
def test_jobs_may_stand_anywhere(project, monkeypatch, words):
    asked = []

    def run_all(title, work, jobs, workers):
        asked.append(workers)
        return {}

    monkeypatch.setattr("crypto_ext.explain.project.run_all", run_all)
    monkeypatch.chdir(project)
    parser = argparse.ArgumentParser()
    explain.add_arguments(parser)
    assert explain.execute(parser.parse_args(words.split())) == 0
    assert asked == [3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ("{}", "not a compilation database"),
        ("[]", "the database is empty"),
        ("[1]", "entry 1: not an object"),
        ('[{"directory": ".", "file": "a.c"}]', 'needs "arguments"'),
        ('[{"directory": ".", "file": "a.c", "arguments": ["cc", 1]}]', 'needs "arguments"'),
        ('[{"directory": ".", "command": "cc"}]', 'needs "file"'),
        ('[{"directory": ".", "file": "a.c", "command": "cc \'"}]', "No closing quotation"),
    ],
)
def test_refuses_a_bad_database(tmp_path, text, cause):
    (tmp_path / "compile_commands.json").write_text(text)
    assert cause in refusal("explain", "-p", tmp_path)


def test_refuses_a_bad_command_line(project):
    assert "CMAKE_EXPORT_COMPILE_COMMANDS" in refusal("explain", "-p", project)
    assert "no command for it" in refusal("explain", "-p", "out", "include", cwd=project)
    assert "give a source file" in refusal("explain", "-p")
    assert "give a source file" in refusal("explain")
    assert "--jobs takes a whole number" in refusal("explain", "-p", project, "--jobs", "0")
    assert "-j needs a number" in refusal("explain", "-p", project, "-j")


def test_a_response_file_that_names_itself_fails_only_its_entry(project):
    (project / "out/flags.rsp").write_text("@flags.rsp")
    done = crypto_ext("explain", "-p", "out", "src", cwd=project, check=False)
    assert "nested more than 8 deep" in done.stderr
    assert "1 with cipher idioms, 1 without, 1 failed to compile" in done.stdout
