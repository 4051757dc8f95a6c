"""Spread a stream of short tasks over the cores, holding only a few at a time."""

import gc
import multiprocessing
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from reprolib.parallel import end_with, jobs, parallel_stream

T = TypeVar("T")
R = TypeVar("R")

_ITEMS_A_TASK = 4
_FEWEST_FOR_WORKERS = 9  # items; fewer are quicker in this process
_CLUSTER_ROUND = 64  # tasks


def in_workers(function: Callable[[T], R], items: Iterator[T]) -> Iterator[R]:
    """``map(function, items)``, in order. Items are drawn only a little ahead of the results."""
    first = list(islice(items, _FEWEST_FOR_WORKERS))
    items = chain(first, items)
    tasks = iter(lambda: list(islice(items, _ITEMS_A_TASK)), [])
    work = partial(_each, function)
    if os.environ.get("REPROLIB_SCHEDULER"):
        while some := list(islice(tasks, _CLUSTER_ROUND)):
            yield from chain.from_iterable(parallel_stream(work, some))
    elif len(first) < _FEWEST_FOR_WORKERS or jobs() == 1:
        yield from map(function, items)
    else:
        yield function(next(items))  # this loads the models, which forked workers then share
        yield from chain.from_iterable(_in_processes(work, tasks))


def _each(function: Callable[[T], R], items: list[T]) -> list[R]:
    return [function(item) for item in items]


def _in_processes(work: Callable[[T], R], tasks: Iterator[T]) -> Iterator[R]:
    count = jobs()
    gc.freeze()  # or each worker's collector would copy every shared page
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(count, context, initializer=end_with, initargs=(os.getpid(),))
    waiting: deque[T] = deque()
    results: deque[Future[R]] = deque()
    try:
        with suppress(BrokenExecutor):
            while True:
                for task in islice(tasks, 3 * count - len(waiting)):
                    waiting.append(task)
                    results.append(pool.submit(work, task))
                if not waiting:
                    return
                yield results.popleft().result()
                waiting.popleft()
        yield from map(work, chain(waiting, tasks))  # a worker died, and nothing is lost
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()
