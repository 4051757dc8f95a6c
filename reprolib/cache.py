"""Keep results on disk, keyed on data, parameters and code, so that a second run is quick."""

import gc
import os
import pickle
import zlib
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from platformdirs import user_cache_path

from reprolib.atomic import replacing
from reprolib.fingerprint import fingerprint

P = ParamSpec("P")
R = TypeVar("R")

MISSING = object()
CHECKSUM_BYTES = 4


def cache_dir() -> Path:
    """The folder of downloads and results. ``REPROLIB_CACHE`` moves it."""
    return Path(os.environ.get("REPROLIB_CACHE") or user_cache_path("reprolib")).expanduser()


def results_dir() -> Path:
    """Where computed results are kept. It can be deleted at any time."""
    return Path(os.environ.get("REPROLIB_RESULTS") or cache_dir() / "results")


def result_path(*key: object) -> Path:
    """The file that holds, or will hold, the result with this key."""
    return results_dir() / f"{fingerprint(key)}.pickle"


def store(path: Path, result: R) -> R:
    """Keep a result, whole or not at all, after its checksum."""
    pickled = pickle.dumps(result, protocol=pickle.HIGHEST_PROTOCOL)
    with replacing(path) as partial, partial.open("wb") as file:
        file.writelines([checksum(pickled), pickled])
    return result


def load(path: Path) -> Any:
    """Read a result that this user's own run kept: ``MISSING`` if it is absent or damaged."""
    try:
        with path.open("rb", buffering=0) as file:  # a buffer would copy it all once more
            expected, pickled = file.read(CHECKSUM_BYTES), file.read()
    except FileNotFoundError:
        return MISSING
    return _unpickle(pickled) if pickled and checksum(pickled) == expected else MISSING


def _unpickle(pickled: bytes) -> Any:
    """Load without the collector, whose searches of a corpus take four fifths of the time."""
    if not gc.isenabled():
        return pickle.loads(pickled)
    gc.disable()
    try:
        return pickle.loads(pickled)
    finally:
        gc.freeze()  # these two move the new objects to the oldest generation, unsearched
        gc.unfreeze()
        gc.enable()


def checksum(contents: bytes) -> bytes:
    """What tells a whole entry from one that was cut short or changed on the disk."""
    return zlib.crc32(contents).to_bytes(CHECKSUM_BYTES)


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Compute a pure function once for each set of arguments and each version of its code.

    Pass data by value: a path counts by its name, not by what the file holds.
    """

    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> R:
        path = result_path(function, args, sorted(kwargs.items()))
        result: R = load(path)
        return store(path, function(*args, **kwargs)) if result is MISSING else result

    return lookup
