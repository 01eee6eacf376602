import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from plaudit.errors import DataError
from plaudit.jobs import workers
from plaudit.tables.reader import open_tables

JOB = ("analyze", "a.csv", "b.csv", "-o", "out/", "--tasks", "rating")


def save_reviews(rows_each):
    for name in "ab":
        Path(f"{name}.csv").write_text("text,body\n" + "".join(f"Review {name}{n},x\n" for n in range(rows_each)))


def parts():
    return {part.name: part.stat().st_mtime_ns for part in Path("out").glob("part-*.parquet")}


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_job_killed_again_and_again_gives_the_rows_of_an_unbroken_one(cli, fake):
    save_reviews(12_500)
    for _ in range(3):
        before = parts()
        command = [sys.executable, fake.__file__, *JOB, "--threads", "2"]
        job = subprocess.Popen(command, env=os.environ | {"FAKE_SECONDS_PER_CALL": "0.3"}, stderr=subprocess.PIPE)
        while len(parts()) == len(before):
            assert job.poll() is None, job.stderr.read()
            time.sleep(0.01)
        job.kill()
        job.communicate(timeout=60)  # the workers share the pipe, so this also waits for them to end
        assert before.items() < parts().items()
    with pytest.raises(DataError, match="unfinished job"), open_tables("out"):
        pass

    finished = cli(*JOB, "--threads", 2)
    assert "Resuming" in finished.err
    assert "25,000 rows: 25,000 ok" in finished.err
    cli(*JOB, "-o", "unbroken.parquet")
    assert pq.read_table("out").equals(pq.read_table("unbroken.parquet"))
    assert {path.name for path in Path("out").iterdir()} - {".lock"} == {"_job.json", *parts()}


def test_a_job_resumes_after_a_full_disk(cli, monkeypatch):
    save_reviews(2500)
    write = workers.write_parquet

    def fill_disk(path, pairs, schema):
        if path.name == "part-000001.parquet":
            path.write_bytes(b"PAR1")
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, pairs, schema)

    with monkeypatch.context() as full:
        full.setattr(workers, "write_parquet", fill_disk)
        status, _, err = cli(*JOB, "--threads", 1)
    assert (status, list(parts())) == (2, ["part-000000.parquet"])
    assert "No space left" in err
    assert "run the same command" in err
    assert "2,000 of 5,000 rows are done" in cli(*JOB, "--threads", 1).err
    assert pq.read_table("out")["row"].to_pylist() == [*range(2500)] * 2


def test_a_damaged_part_is_written_again(cli):
    save_reviews(2)
    cli(*JOB)
    Path("out/part-000000.parquet").write_bytes(b"")
    assert "4 rows: 4 ok" in cli(*JOB).err


@pytest.mark.parametrize(
    ("more", "what"),
    [
        (["--model", "other"], "model"),
        (["--tasks", "title"], "choice of tasks"),
        (["--text-column", "body"], "choice of column"),
        ([], "input"),
    ],
)
def test_a_changed_job_is_not_resumed(cli, more, what):
    save_reviews(2)
    cli(*JOB)
    before = parts()
    if what == "input":
        Path("b.csv").write_text(Path("b.csv").read_text().replace("b1", "b2"))
    status, _, err = cli(*JOB, *more)
    assert (status, parts()) == (2, before)
    assert f"different {what}" in err


def test_a_second_run_is_kept_out_until_the_first_has_ended(cli, fake):
    save_reviews(2)
    command = [sys.executable, fake.__file__, *JOB]
    with subprocess.Popen(command, env=os.environ | {"FAKE_SECONDS_PER_CALL": "300"}) as first:
        while first.poll() is None and not Path("out/_job.json").exists():
            time.sleep(0.01)
        status, _, err = cli(*JOB)
        first.kill()
    assert (status, "Another run is writing out" in err, parts()) == (2, True, {})
    assert "4 rows: 4 ok" in cli(*JOB).err


def test_a_model_that_no_task_needs_may_change(cli):
    save_reviews(2)
    cli(*JOB, "--tasks", "statements")
    before = parts()
    assert (cli(*JOB, "--tasks", "statements", "--model", "another rating model").status, parts()) == (0, before)


def test_a_folder_of_other_files_is_left_alone(cli):
    save_reviews(2)
    status, _, err = cli("analyze", "a.csv", "-o", "./")
    assert (status, sorted(path.name for path in Path().iterdir())) == (2, ["a.csv", "b.csv"])
    assert "not an empty folder" in err
