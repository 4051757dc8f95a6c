"""Time two ways of doing one job, on the same cores, with nothing kept from run to run.

Each run has a new process and an empty cache of results. In one process, a second run would find
its words stemmed and its workers started, and can be seven times as quick as the first.
"""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from joblib.externals.loky import get_reusable_executor

ENOUGH_SECONDS = 8
MOST_RUNS = 3


class Result(NamedTuple):
    """One row of ``results.csv``."""

    name: str
    peer: str
    size: str
    ours_s: float
    peer_s: float
    ratio: float


class Calls(NamedTuple):
    """Two functions of ``data``, and a ``check`` that raises unless their answers agree.

    A call on ``toy``, which shares no text with ``data``, first loads libraries and models.
    """

    peer: str
    size: str
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    data: Any
    toy: Any = None
    check: Callable[[Any, Any], object] | None = None


class Commands(NamedTuple):
    """The arguments of ``reprolib``, and a script of ``peers/`` with its own."""

    peer: str
    size: str
    ours: Sequence[object]
    theirs: Sequence[object]


def time_calls(prepare: Callable[[], Calls]) -> Result:
    """The row that is named after ``prepare``, which each run calls before the clock starts."""

    def run(side: str) -> tuple[float, Any]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_call, prepare, side).result()

    (ours_s, ours), (peer_s, theirs) = _best(run, "ours"), _best(run, "theirs")
    calls = prepare()
    if calls.check:
        calls.check(ours, theirs)
    return _row(prepare.__name__, calls, ours_s, peer_s)


def time_commands(name: str, commands: Commands) -> Result:
    """A row for two whole commands, from the start of Python to its exit."""
    script, *arguments = commands.theirs
    peer = Path(__file__).with_name("peers") / f"{script}.py"
    ours_s, _ = _best(_execute, ["-m", "reprolib", *commands.ours])
    peer_s, _ = _best(_execute, [peer, *arguments])
    return _row(name, commands, ours_s, peer_s)


def _best(run: Callable[[Any], tuple[float, Any]], job: object) -> tuple[float, Any]:
    """The least time of up to three runs, and the last one's answer."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        with TemporaryDirectory() as empty:
            os.environ["REPROLIB_RESULTS"] = empty
            seconds, answer = run(job)
            del os.environ["REPROLIB_RESULTS"]
        times.append(seconds)
    return min(times), answer


def _call(prepare: Callable[[], Calls], side: str) -> tuple[float, Any]:
    calls = prepare()
    function = getattr(calls, side)
    if calls.toy is not None:
        function(calls.toy)
    start = time.perf_counter()
    answer = function(calls.data)
    seconds = time.perf_counter() - start
    get_reusable_executor(reuse=True).shutdown()  # or this process waits minutes for idle workers
    return seconds, answer


def _execute(arguments: Sequence[object]) -> tuple[float, bytes]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode or not done.stdout:
        raise RuntimeError(f"{done.args} gave no answer: {done.stderr.decode()}")
    return seconds, done.stdout


def _row(name: str, job: Calls | Commands, ours_s: float, peer_s: float) -> Result:
    ratio = round(peer_s / ours_s, 1)
    return Result(name, job.peer, job.size, round(ours_s, 5), round(peer_s, 5), ratio)
