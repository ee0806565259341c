"""Archives that reach outside their folder, or are damaged."""

import io
import tarfile

import pytest

from crypto_ext.errors import Error
from crypto_ext.support.unpack import extract_top

DATA = bytes(range(256)) * 64


def archive_of(folder, *members):
    """Each member is a name, or a name, a type and what it links to."""
    with tarfile.open(folder / "demo.tar.xz", "w:xz") as archive:
        for member in members:
            info = tarfile.TarInfo()
            if isinstance(member, str):
                info.name, info.size = member, len(DATA)
            else:
                info.name, info.type, info.linkname = member
            archive.addfile(info, io.BytesIO(DATA))
    (folder / "cache").mkdir()
    return folder / "demo.tar.xz"


def test_links_inside_the_folder_are_kept(tmp_path):
    links = ("top/soft", tarfile.SYMTYPE, "file"), ("top/hard", tarfile.LNKTYPE, "top/file")
    extract_top(archive_of(tmp_path, "top/file", *links), tmp_path / "cache/demo")
    assert [path.read_bytes() for path in (tmp_path / "cache/demo").iterdir()] == [DATA] * 3


@pytest.mark.parametrize(
    "members",
    [
        ["../../mine"],
        ["{}/mine"],
        [("up", tarfile.SYMTYPE, "../.."), "up/mine"],
        [("same", tarfile.SYMTYPE, "../../mine"), "same"],
        [("same", tarfile.LNKTYPE, "../../mine"), "same"],
    ],
)
def test_nothing_is_written_outside_the_folder(tmp_path, members):
    (tmp_path / "mine").write_text("kept")
    members = [each.format(tmp_path) if isinstance(each, str) else each for each in members]
    with pytest.raises(Error, match="which is no file of its own"):
        extract_top(archive_of(tmp_path, *members), tmp_path / "cache/demo")
    assert (tmp_path / "mine").read_text() == "kept"


@pytest.mark.parametrize("length", [0, 20, 300])
def test_a_truncated_archive_is_named(tmp_path, length):
    archive = archive_of(tmp_path, "top/file")
    archive.write_bytes(archive.read_bytes()[:length])
    with pytest.raises(Error, match=r"demo\.tar\.xz is not a whole tar archive"):
        extract_top(archive, tmp_path / "cache/demo")
