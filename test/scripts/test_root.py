"""The private root: its pins, its unpacking, and the ways into it."""

import os
import runpy
import shutil

import pytest

from cases import full
from crypto_ext.support import debian
from crypto_ext.support.mirror import read_lock
from scripts.helpers import message, write
from toolchain import LLVM_VERSION, ROOT, run

MIRRORS = "tools/crypto-ext/crypto_ext/support/mirrors.sh"
UNPACK = """fail() { echo "$*" >&2; exit 1; }
checkout=$1 cache=$1/cache; source "$1/root/fetch.sh"; unpack_tree demo "$1/tree" """
# The tests run in the root. Without its mark, ./run takes it for a host that has no apt.
AS_A_USER = [
    "bwrap",
    "--unshare-user",
    "--uid",
    "1000",
    "--cap-drop",
    "ALL",
    "--dev-bind",
    "/",
    "/",
]
AS_A_USER += ["--tmpfs", "/usr/share/crypto-ext-root"]


@pytest.fixture
def checkout(tmp_path):
    top = tmp_path / "my checkout"
    shutil.copytree(ROOT / "root", top / "root")
    shutil.copy(ROOT / "run", top)
    write(top / "llvm-project-patch/llvm-version.txt", LLVM_VERSION)
    write(top / MIRRORS, (ROOT / MIRRORS).read_text())
    return top


def unpack(checkout, lock):
    """The root has no dpkg-deb on its PATH then, as a host that is not Debian has none."""
    write(checkout / "root/packages.lock", lock)
    script = UNPACK.replace("; unpack_tree", '; have() { [ "$1" = curl ]; }; unpack_tree')
    return run("bash", "-euo", "pipefail", "-c", script, "bash", checkout, check=False)


def test_packages_are_unpacked_and_their_files_listed(mirror, checkout):
    lock = mirror.add_binary("a", "1", {"./bin/a": "first"}, "demo")
    lock += mirror.add_binary("b", "1", {"./usr/bin/b c": "second"}, "demo")
    assert unpack(checkout, lock).stderr == ""
    tree = checkout / "tree"
    assert [(tree / "usr/bin" / name).read_text() for name in ("a", "b c")] == ["first", "second"]
    assert (tree / "usr/share/crypto-ext-root/b.list").read_text() == "./usr/bin/b c\n"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda mirror: mirror.drop("*"), "no longer has pool/a_1.deb; './run pins'"),
        (lambda mirror: mirror.put("pool/a_1.deb", b"other"), "does not have the SHA-256"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_no_tree(mirror, checkout, damage, cause):
    lock = mirror.add_binary("a", "1", {"./bin/a": ""}, "demo")
    damage(mirror)
    assert cause in message(unpack(checkout, lock))
    assert not (checkout / "tree").exists()
    assert list((checkout / "cache/downloads").glob("*.deb*")) == []


def test_the_mirror_is_that_of_a_debian_host(tmp_path):
    listing = write(tmp_path / "list", "http://c.invalid/debian\tpriority:1\n")
    targets = ["noble http://u.invalid/", "trixie http://a.invalid/debian/"]
    targets += ["trixie http://a.invalid/debian/", f"bookworm-security mirror+file:{listing}/"]
    write(tmp_path / "apt-get", "#!/bin/sh\n" + "".join(f"echo {t}\n" for t in targets)).chmod(
        0o755
    )
    found = run("sh", ROOT / MIRRORS, env={"PATH": f"{tmp_path}:/usr/bin"}).stdout
    assert found.split() == ["http://a.invalid/debian", "http://c.invalid/debian"]


def test_pins_follow_the_mirror_and_take_in_dependencies(mirror, checkout, tmp_path, monkeypatch):
    old = mirror.add_source("demo", "1.0")
    mirror.paragraphs["source/Sources"].clear()
    new = mirror.add_source("demo", "1.1")
    wanted = [
        mirror.add_binary("base", "1", {}, "root", Essential="yes"),
        mirror.add_binary("lib", "1", {}, "root", Provides="virtual (= 1)"),
        mirror.add_binary("tool", "2", {}, "root", Depends="virtual:any (>= 1), other | lib, big"),
    ]
    for name in ("other", "big"):
        mirror.add_binary(name, "1", {})
    write(checkout / "root/packages.txt", "# A comment.\ntool\n-big\n")
    write(checkout / "root/packages.lock", "root bookworm tool 1 0 gone\n")
    monkeypatch.setattr(debian, "LOCK", write(tmp_path / "lock", old))
    monkeypatch.setattr(debian, "keyring", lambda: mirror.keyring)
    monkeypatch.setattr("sys.argv", ["pins"])
    runpy.run_path(str(checkout / "root/pins.py"), run_name="__main__")
    assert (checkout / "root/packages.lock").read_text().splitlines(keepends=True)[1:] == wanted
    assert debian.LOCK.read_text().partition("\n")[2] == new


def test_every_wanted_package_is_pinned():
    text = (ROOT / "root/packages.txt").read_text().replace("$LLVM", LLVM_VERSION.partition(".")[0])
    pinned = {package.name for package in read_lock(ROOT / "root/packages.lock")["root"]}
    assert {name for name in text.splitlines() if name[:1].isalpha()} <= pinned


@pytest.mark.parametrize("method", ["bwrap", full("proot")])
def test_an_ordinary_user_enters_the_root_with_their_own_files(tmp_path, method):
    folder = write(tmp_path / "my files/a.c", "int main(void) { return 42; }").parent
    script = "test -f /usr/share/crypto-ext-root/packages.lock && id -u && cc a.c && ./a.out"
    setting = os.environ | {"CRYPTO_EXT_ENTER": method, "CPATH": "/nowhere", "LD": "none"}
    done = run(
        *AS_A_USER, ROOT / "run", "shell", "sh", "-c", script, cwd=folder, env=setting, check=False
    )
    assert (done.returncode, done.stdout, done.stderr) == (42, "1000\n", "")


def test_a_host_with_no_mirror_is_told_what_to_set(tmp_path):
    setting = {"PATH": "/usr/bin", "HOME": str(tmp_path)}
    done = run(*AS_A_USER, ROOT / "run", "bench", env=setting, check=False)
    assert "set DEBIAN_MIRROR" in message(done)


def test_a_host_that_allows_no_way_in_is_told_before_the_long_download(mirror, checkout):
    lock = "".join(mirror.add_binary(kind, "1", {}, kind) for kind in ("bwrap", "proot"))
    write(checkout / "root/packages.lock", lock + "root bookworm large 1 0 absent\n")
    done = run(*AS_A_USER, checkout / "run", "bench", check=False)
    assert "lets neither bubblewrap nor PRoot enter" in message(done)
    assert "use the Dockerfile" in done.stderr
