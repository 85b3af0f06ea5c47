import errno
import os

import pytest

from psg_lsp.errors import PsgError
from psg_lsp.files import read_text, replace_text


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.md").write_text("the old text")
    return tmp_path / "a.md"


def test_permissions_and_symbolic_links_are_kept(file):
    file.chmod(0o640)
    (link := file.with_name("link.md")).symlink_to(file)
    replace_text(link, "the old text", "new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


def test_hard_links_are_kept(file):
    (link := file.with_name("link.md")).hardlink_to(file)
    replace_text(link, "the old text", "new")
    assert file.read_text() == "new"


def test_a_file_that_changed_meanwhile_is_left_alone(file):
    with pytest.raises(PsgError, match="changed while"):
        replace_text(file, "an older text", "new")
    assert file.read_text() == "the old text"


def test_a_full_disk_leaves_the_file_whole(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PsgError, match="not written: No space"):
        replace_text(file, "the old text", "new")
    assert [path.read_text() for path in file.parent.iterdir()] == ["the old text"]


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.md")
    with pytest.raises(PsgError, match="not a regular file"):
        read_text(tmp_path / "pipe.md")
