import json
import os
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from reprolib.errors import InputError, UnavailableError
from reprolib.evaluation import run_grid
from reprolib.parallel import jobs, parallel_map


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local:
        yield local.scheduler_address


@pytest.fixture
def grid(monkeypatch, tmp_path_factory):
    def experiment(size, seed):
        matrix = np.random.default_rng(seed).normal(size=(size, size))
        return {"trace": np.trace(matrix @ matrix)}

    def run(**settings):
        monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path_factory.mktemp("results")))
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        return run_grid(experiment, {"size": [3, 300], "seed": range(3)})

    return run


def test_results_are_the_same_on_one_core_two_and_a_cluster(grid, cluster):
    alone = grid(REPROLIB_JOBS="1")
    pd.testing.assert_frame_equal(alone, grid(REPROLIB_JOBS="2"), check_exact=True)
    pd.testing.assert_frame_equal(alone, grid(REPROLIB_SCHEDULER=cluster), check_exact=True)


def test_a_killed_worker_loses_no_result(cluster, monkeypatch, tmp_path):
    killed = tmp_path / "killed"

    def square(n):
        if n == 13 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return n * n

    monkeypatch.setenv("REPROLIB_SCHEDULER", cluster)
    assert parallel_map(square, range(30)) == [n * n for n in range(30)]
    assert killed.exists()


def test_a_batch_on_a_cluster_equals_one_here(cluster, reprolib_command, tmp_path):
    for number in range(20):
        ruling = ["allow", "dismiss"][number % 2]
        (tmp_path / f"{number:02}.txt").write_text(f"I would {ruling} the appeal.")
    here = reprolib_command("outcome", ".", "--json", cwd=tmp_path)
    there = reprolib_command("outcome", ".", "--json", "--scheduler", cluster, cwd=tmp_path)
    assert [file["outcome"] for file in json.loads(here.stdout)["files"]][:2] == [
        "allow",
        "dismiss",
    ]
    assert there.stdout == here.stdout


def test_workers_end_with_a_killed_parent():
    code = """import time
from reprolib.parallel import parallel_map
parallel_map(lambda n: print("working", flush=True) or time.sleep(100), range(2))"""
    command, environment = [sys.executable, "-c", code], os.environ | {"REPROLIB_JOBS": "2"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as parent:
        assert parent.stdout.readline().startswith(b"working")
        parent.kill()
        parent.communicate(timeout=60)  # the pipe closes only when every child has ended


def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setenv("REPROLIB_SCHEDULER", "tcp://127.0.0.1:9")
    with pytest.raises(UnavailableError, match=r"127\.0\.0\.1:9"):
        parallel_map(abs, [1, 2])


@pytest.mark.parametrize("setting", ["0", "-1", "two"])
def test_a_bad_number_of_jobs_is_named(monkeypatch, setting):
    monkeypatch.setenv("REPROLIB_JOBS", setting)
    with pytest.raises(InputError, match="REPROLIB_JOBS"):
        jobs()
