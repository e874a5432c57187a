import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from styleseam import StyleseamError, atomic


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o640])
def test_the_scratch_file_is_never_more_open_than_its_target(tmp_path, mode):
    (target := tmp_path / "private").touch(mode)
    with atomic.replacing(target) as scratch:
        assert not scratch.stat().st_mode & 0o077 & ~mode
        scratch.write_text("secret")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("secret", mode)


@pytest.mark.parametrize("name", ["out", "x" * 255])
def test_what_a_killed_write_leaves_is_cleared_by_the_next(tmp_path, name):
    code = "import os, pathlib, sys; from styleseam import atomic; os.fsync = lambda _: os._exit(9)"
    code += "; atomic.write_text(pathlib.Path(sys.argv[1]), 'half')"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / name]).returncode == 9
    assert list(tmp_path.glob(".*.part"))
    atomic.write_text(tmp_path / name, "whole")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "whole"}


def test_writers_at_once_leave_one_whole_file(tmp_path):
    texts = [letter * 100_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(atomic.write_text, [tmp_path / "out"] * len(texts), texts))
    (only,) = tmp_path.iterdir()
    assert only.read_text() in texts


def test_a_lock_holds_for_a_link_too(tmp_path):
    (tmp_path / "link").symlink_to("out")
    refused = pytest.raises(StyleseamError, match="link: another run")
    with (
        atomic.locked(tmp_path / "out", wait=False),
        refused,
        atomic.locked(tmp_path / "link", wait=False),
    ):
        pass


def test_a_folder_without_locks_still_gets_its_output(tmp_path):
    with mock.patch(
        "filelock.FileLock.acquire", side_effect=OSError(errno.ENOLCK, "No locks available")
    ):
        atomic.write_text(tmp_path / "out", "whole")
    assert (tmp_path / "out").read_text() == "whole"


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(StyleseamError, match="name a plain file"):
        atomic.write_text(tmp_path / "pipe", "text")
    assert (tmp_path / "pipe").is_fifo()
