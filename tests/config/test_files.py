import errno
import os
import stat
from pathlib import Path

import pytest

from sidestream.config import UserError
from sidestream.config.files import replacing, write_whole


def test_a_failed_write_leaves_the_earlier_file_and_no_draft():
    write_whole(path := Path("new/list.txt"), b"earlier")
    with pytest.raises(UserError, match=r"cannot write .*No space"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "earlier")


def test_a_link_stays_a_link_and_a_private_file_private():
    Path("real").touch(mode=0o600)
    Path("link").symlink_to("real")
    write_whole(Path("link"), b"new")
    assert Path("link").is_symlink() and Path("real").read_text() == "new"
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o600


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(Path("pipe"), b"rows")
        assert reader.read() == b"rows"
    assert Path("pipe").is_fifo()
