"""Time two ways of doing one job, in one process, on the same cores."""

import os
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

ENOUGH_SECONDS = 1.5
MOST_RUNS = 5


class Result(NamedTuple):
    name: str
    peer: str
    size: str
    ours_s: float
    peer_s: float
    ratio: float


def seconds(job: Callable[[], object]) -> float:
    """The best of up to five runs, each with an empty cache of results."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_SECONDS:
        with tempfile.TemporaryDirectory() as empty:
            os.environ["REPROLIB_RESULTS"] = empty
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
            del os.environ["REPROLIB_RESULTS"]
    return min(times)


def compare(
    name: str, *, peer: str, size: str, ours: Callable[[], object], theirs: Callable[[], object]
) -> Result:
    """One row of ``results.csv``."""
    ours_s, peer_s = seconds(ours), seconds(theirs)
    return Result(name, peer, size, round(ours_s, 5), round(peer_s, 5), round(peer_s / ours_s, 1))
