"""Spread tasks over this machine's cores, or over a Dask cluster.

Each task gets one thread, so cores are never oversubscribed and sums never change their order:
results are the same whatever the number of jobs.
"""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from reprolib import cache
from reprolib.errors import InputError, UnavailableError
from reprolib.fingerprint import fingerprint

T = TypeVar("T")
R = TypeVar("R")

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
_CLUSTER_ROUND = 64


def jobs() -> int:
    """How many tasks run at once: ``REPROLIB_JOBS``, or else one a core."""
    from joblib import cpu_count

    setting = os.environ.get("REPROLIB_JOBS") or str(cpu_count())
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"REPROLIB_JOBS is {setting!r}; it must be a whole number from 1 up")
    return int(setting)


def parallel_map(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """``[function(item) for item in items]``, in parallel.

    >>> parallel_map(abs, [-2])
    [2]
    """
    return list(parallel_stream(function, items))


def parallel_stream(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield each item's result in order, with only a few held in memory at a time."""
    items = list(items)
    scheduler = os.environ.get("REPROLIB_SCHEDULER")
    if not items or (not scheduler and (len(items) == 1 or jobs() == 1)):
        yield from map(function, items)
        return

    from joblib import Parallel, delayed, parallel_config

    tasks = (delayed(_as_only_task)(function, item) for item in items)
    if scheduler:
        with _cluster(scheduler):
            # Dask's backend returns lists only, so rounds keep memory bounded.
            while batch := list(islice(tasks, _CLUSTER_ROUND)):
                with parallel_config(backend="dask"):
                    results = Parallel(n_jobs=-1)(batch)
                yield from results
        return
    # joblib renews a worker that has grown, as on importing PyTorch. No task is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    with parallel_config(
        backend="loky", inner_max_num_threads=1, initializer=end_with, initargs=(os.getpid(),)
    ):
        workers = Parallel(n_jobs=jobs(), return_as="generator", max_nbytes=None)
    yield from workers(tasks)


def cached_map(function: Callable[..., R], items: Iterable[Any], **shared: Any) -> list[R]:
    """``function(item, **shared)`` for each item, in parallel, keeping each result as it ends."""
    items = list(items)
    common = fingerprint((function, sorted(shared.items())))
    paths = [cache.result_path(common, item) for item in items]
    kept = {path: cache.load(path) for path in paths}
    missing = {
        path: item for path, item in zip(paths, items, strict=True) if kept[path] is cache.MISSING
    }
    results = parallel_stream(partial(function, **shared), missing.values())
    for path, result in zip(missing, results, strict=True):
        kept[path] = cache.store(path, result)
    return [kept[path] for path in paths]


def end_with(parent: int) -> None:
    """End this process when its parent ends, even if that is killed without warning."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()


def _as_only_task(function: Callable[[T], R], item: T) -> R:
    """Run in a worker, which must start neither workers nor threads of its own."""
    from threadpoolctl import threadpool_limits

    if os.environ.get("REPROLIB_JOBS") != "1" or os.environ.get("REPROLIB_SCHEDULER"):
        os.environ.update(ONE_THREAD, REPROLIB_JOBS="1", REPROLIB_SCHEDULER="")
        threadpool_limits(1)
    return function(item)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from distributed import Client

    try:
        client = Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}") from error
    with client:
        yield
