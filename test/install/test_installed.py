"""Installations and packages, used by someone who has neither the checkout nor its cache."""

import json
import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from crypto_ext.needs import NEEDS
from toolchain import LLVM_VERSION, ROOT, run


@pytest.fixture
def user(project, tmp_path):
    """Runs commands from a read-only prefix, as an ordinary user with a new home, with no network,
    in a root that holds only BusyBox."""
    programs = tmp_path / "busybox"
    programs.mkdir()
    for name in run("busybox", "--list").stdout.split():
        (programs / name).symlink_to("busybox")
    (programs / "busybox").unlink(missing_ok=True)
    shutil.copy(shutil.which("busybox"), programs)

    def command(prefix, *argv, check=True, **variables):
        confine = ["bwrap", "--unshare-user", "--unshare-net", "--uid", "1000", "--cap-drop", "ALL"]
        confine += ["--ro-bind", programs, "/bin", "--dev", "/dev", "--bind", "/proc", "/proc"]
        confine += ["--tmpfs", "/tmp", "--ro-bind", prefix, prefix, "--bind", project, project]
        path = f"{prefix / 'bin'}:{prefix / 'lib/crypto-ext/bin'}:/bin"
        confine += ["--setenv", "PATH", path]
        environment = {"HOME": str(project), **variables}
        done = run(*confine, *argv, env=environment, check=check, timeout=None)
        return done.stdout if check else done

    return command


def compile_run_time_and_benchmark(user, prefix):
    assert "FAILED" not in user(prefix, "crypto-ext", "doctor")
    cycles = []
    for flag in ("-mno-crypto-ext", "-mcrypto-ext"):
        user(prefix, "crypto-ext-clang", "-O2", flag, "check.c", "cipher.c", "-o", "check")
        user(prefix, "crypto-ext", "run", "check")
        time = ["time", "--json", "--mcpu=cx-1w", "--function=encrypt_blocks", "check"]
        cycles.append(json.loads(user(prefix, "crypto-ext", *time))["cycles"])
    assert cycles[0] > 1.5 * cycles[1]
    bench = ["bench", "--json", "--suite=kernels", "--kernel=aes128", "--mcpu=cx-1w", "--bytes=64"]
    (row,) = json.loads(user(prefix, "crypto-ext", *bench))["rows"]
    assert row["baseline_cycles"] > 1.5 * row["cycles"]


def run_the_tutorial(user, prefix):
    """Synthesis is left out, since Yosys would have to be fetched."""
    page = (prefix / "share/doc/crypto-ext/docs/tutorial.md").read_text()
    printed = None
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page):
        if language in ("c", "toml"):
            Path(text.split()[1]).write_text(text)
        elif language == "sh":
            printed = None if "--ext each" in text else user(prefix, "sh", "-ec", text).split("\n")
        elif printed:
            words = [line.split() for line in printed]
            assert [line for line in text.splitlines() if line.split() not in words] == []


def test_an_installation_stands_alone(user, prefix):
    compile_run_time_and_benchmark(user, prefix)


def test_every_command_starts(user, prefix):
    commands = re.findall(r"^    (\S+)  ", user(prefix, "crypto-ext", "--help"), re.M)
    assert len(commands) > 10
    for command in commands:
        assert f"usage: crypto-ext {command}" in user(prefix, "crypto-ext", command, "--help")
    assert "core2" in user(prefix, "crypto-ext", "cores")
    assert "selected: " in user(prefix, "crypto-ext", "explain", "cipher.c")


def test_the_commands_that_read_a_program_or_a_source_find_their_tools(user, prefix):
    user(prefix, "crypto-ext-clang", "-O2", "-g", "check.c", "cipher.c", "-o", "check")
    scope = ["--function=encrypt_blocks", "--", "check"]
    assert "cipher.c" in user(prefix, "crypto-ext", "profile", "--mcpu=cx-1w", *scope)
    assert "window" in user(prefix, "crypto-ext", "sweep", "--vary=window=16,32", *scope)
    assert "Speedup" in user(prefix, "crypto-ext", "mca", "cipher.c")
    user(prefix, "crypto-ext", "report", "--section=own-program", *scope)
    assert "cipher.c" in user(prefix, "cat", "report/report.html")


@pytest.mark.full
def test_the_commands_that_build_kernels_find_them(user, prefix):
    assert "server handshakes a second" in user(prefix, "crypto-ext", "size", "--clock=1GHz")
    small = ["--bytes=64", "--mcpu=cx-1w"]
    check = ["ct-check", "--suite=kernels", "--kernel=chacha20", "--runs=2", *small]
    assert ": pass" in user(prefix, "crypto-ext", *check)
    bench = ["bench", "--suite=mlir", "--kernel=idea", "--chart=chart.svg", *small]
    assert "idea" in user(prefix, "crypto-ext", *bench)
    assert "<svg" in user(prefix, "cat", "chart.svg")


def test_every_program_keeps_to_its_own_libraries(user, prefix):
    private = prefix / "lib/crypto-ext"
    listing = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_LIBRARY_PATH": "/usr/lib/x86_64-linux-gnu"}
    names = {path.name for path in (private / "programs").iterdir()}
    launchers = [path for path in private.glob("[bhl]*/*") if path.name in names and path.is_file()]
    assert len(launchers) == len(names) > 20
    for launcher in launchers:
        libraries = re.findall(r"=> (.*?)(?: \(0x\w+\))?$", run(launcher, env=listing).stdout, re.M)
        assert libraries
        assert all(Path(each).resolve().is_relative_to(private) for each in libraries), launcher


def test_a_program_taken_out_of_its_installation_says_so(prefix, tmp_path):
    done = run(shutil.copy(prefix / "bin/crypto-ext-clang", tmp_path), check=False)
    assert done.returncode == 127
    assert "must stay in its installation" in done.stderr


def test_the_default_benchmark_needs_no_network(user, prefix):
    done = user(prefix, "crypto-ext", "bench", "--kernel=rc4", "--bytes=64", check=False)
    assert done.returncode == 0, done.stderr
    assert "rc4" in done.stdout
    assert re.search(r"left out libtomcrypt: .*set DEBIAN_MIRROR", done.stderr)


def test_compare_draws_and_drives_a_build(user, prefix):
    build = "$CC -O2 check.c cipher.c -o check"
    options = ["--no-gates", "--html=page.html", "--chart=chart.png", "--function=encrypt_blocks"]
    assert "Fastest: full" in user(
        prefix, "crypto-ext", "compare", *options, "--build", build, "--", "./check"
    )
    assert "image/svg" in user(prefix, "cat", "page.html")
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


def test_no_name_is_the_systems(prefix):
    for pattern in ("bin/*", "lib/*", "share/crypto-ext", "share/doc/*", "share/meson/cross/*"):
        names = [path.name for path in prefix.glob(pattern)]
        assert names
        assert all(name.startswith(("crypto-ext", "xcrypt-")) for name in names)
    assert {path.name for path in prefix.iterdir()} == {"bin", "lib", "share"}


def test_nothing_names_the_checkout(prefix):
    assert run("grep", "-rlF", f"{ROOT}/", prefix, check=False).stdout == ""
    assert all(path.resolve(strict=True).is_relative_to(prefix) for path in prefix.rglob("*"))


def test_everyone_may_read_it_whatever_the_umask(prefix):
    for path in prefix.rglob("*"):
        mode = path.stat().st_mode
        assert mode & stat.S_IROTH, path
        assert bool(mode & stat.S_IXOTH) == bool(mode & stat.S_IXUSR), path


def test_names_what_is_inside_and_carries_its_licences(prefix):
    qemu = run(prefix / "lib/crypto-ext/libexec/qemu-riscv64", "--version").stdout.split()[2]
    version = run(prefix / "bin/crypto-ext", "--version").stdout
    assert re.fullmatch(
        rf"crypto-ext [\d.]+\nLLVM {LLVM_VERSION} .*\nQEMU {qemu}, from .*\n", version
    )
    docs = prefix / "share/doc/crypto-ext"
    assert version.rpartition(", from ")[2].strip() in (docs / "copyright").read_text()
    for plugin in prefix.glob("lib/crypto-ext/lib/libxcrypt-*.so"):
        assert plugin.name in (docs / "copyright").read_text()
    assert "GNU GENERAL PUBLIC LICENSE" in (docs / "qemu/COPYING").read_text()
    for folder, package in [("host", "libc6"), ("host", "python3-numpy"), ("sysroot", "picolibc")]:
        assert package in (docs / folder / "versions.txt").read_text()
        assert list((docs / folder).glob(f"{package}*.copyright"))
        assert (docs / folder / "common-licenses/LGPL-2.1").exists()
    assert "LLVM Exceptions" in (docs / "llvm/LICENSE.TXT").read_text()


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["install"], "install takes one directory"),
        (["install", ""], "install takes one directory"),
        (["install", "--prefix=x"], "install takes one directory"),
        (["install", "file/below"], "file is not a directory"),
        (["package", "a", "b"], "package takes at most a directory"),
        (["package", "file"], "file is not a directory"),
    ],
)
def test_refuses_a_bad_destination(tmp_path, argv, cause):
    (tmp_path / "file").touch()
    done = run(ROOT / "run", *argv, cwd=tmp_path, check=False)
    assert done.returncode != 0
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]


@pytest.mark.full
def test_the_packages(user, tmp_path):
    tarball, deb = run(ROOT / "run", "package", tmp_path / "my packages").stdout.splitlines()

    def packages(field):
        return set(re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", deb, field).stdout))

    assert packages("Depends") == set()
    assert packages("Suggests") < {need.package for need in NEEDS}
    listing = run("dpkg-deb", "--contents", deb).stdout.splitlines()
    assert {line.split()[1] for line in listing} == {"root/root"}

    run("dpkg-deb", "--extract", deb, tmp_path / "the deb")
    (tmp_path / "the tarball").mkdir()
    run("busybox", "tar", "-xf", tarball, "--strip-components=1", cwd=tmp_path / "the tarball")
    run("diff", "-r", "--no-dereference", tmp_path / "the deb/usr", tmp_path / "the tarball")
    compile_run_time_and_benchmark(user, tmp_path / "the tarball")
    run_the_tutorial(user, tmp_path / "the tarball")


@pytest.mark.full
def test_an_installation_from_a_clone(user, tmp_path):
    """It has what is committed, and shares only the cache."""
    clone, prefix = tmp_path / "a clone", tmp_path / "my tools"
    run("git", "clone", ROOT.as_uri(), clone)
    subprocess.run([clone / "run", "install", prefix], check=True)
    shutil.rmtree(clone)
    compile_run_time_and_benchmark(user, prefix)
    run_the_tutorial(user, prefix)
