import signal
import subprocess
import sys

from reprolib.atomic import replacing


def test_cold_runs_are_identical_whatever_the_hash_seed_and_the_jobs(reprolib_command, tmp_path):
    def tables(number):
        out = tmp_path / f"out-{number}"
        done = reprolib_command(
            *["reproduce", "04", "--data", "sample", "--jobs", number, "--out", out],
            PYTHONHASHSEED=number,
            REPROLIB_RESULTS=tmp_path / f"results-{number}",
        )
        assert done.returncode == 0, done.stderr
        return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.csv")}

    first = tables(1)
    assert len(first) > 5 and first == tables(2)


def test_a_process_killed_while_it_writes_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "table.csv").write_text("old")
    code = """import os, pathlib
from reprolib.atomic import replacing
with replacing(pathlib.Path("table.csv")) as partial:
    partial.write_text("half of the n")
    os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGKILL
    assert (tmp_path / "table.csv").read_text() == "old"
    with replacing(tmp_path / "other.csv") as partial:
        partial.write_text("new")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other.csv", "table.csv"]
