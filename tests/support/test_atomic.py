import os
import stat
from pathlib import Path

import pytest

from plaudit.support.atomic import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and pipes")


def write(target, text="new"):
    with replacing(target) as draft:
        draft.write_text(text)


def write_folder(target):
    with replacing(target) as draft:
        draft.mkdir()
        (draft / "file").write_text("new")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_output_has_the_permissions_of_one_made_in_place(tmp_path, monkeypatch):
    tmp_path.chmod(0o2775)  # a team's folder, which hands its group down
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/file").touch()
    modes, make = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (modes.append(mode), make(path, mode)))
    write_folder(tmp_path / "ours")
    for name in ("", "file"):
        assert mode_of(tmp_path / "ours" / name) == mode_of(tmp_path / "plain" / name)
    assert set(modes) == {0o777}  # Windows hands the owner-only access of 0o700 down to whatever is made inside
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ours", "plain"]


@pytest.mark.parametrize(("make", "mode"), [(write, 0o600), (write, 0o664), (write_folder, 0o750)])
def test_a_replaced_output_keeps_its_mode(tmp_path, make, mode):
    make(target := tmp_path / "output")
    target.chmod(mode)
    make(target)
    assert mode_of(target) == mode


def test_a_draft_is_out_of_others_reach(tmp_path):
    with replacing(tmp_path / "private") as draft:
        draft.touch()
        assert [mode_of(path) for path in tmp_path.iterdir()] == [0o700]


@pytest.mark.parametrize(("make", "inside"), [(write, ""), (write_folder, "file")])
def test_a_link_is_written_through(tmp_path, make, inside):
    (link := tmp_path / "latest").symlink_to(Path("archive", "monday"))
    make(link)
    (stored := tmp_path / "archive" / "monday" / inside).write_text("old")
    make(link)
    assert (link.is_symlink(), stored.read_text()) == (True, "new")


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "results.jsonl")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write(pipe)
        assert (reader.read(), pipe.is_fifo()) == ("new", True)
