"""Put a notebook's results into their folder, and lose nothing that a person has put there."""

import json
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from reprolib.atomic import check_writable
from reprolib.cache import cache_dir
from reprolib.study import places
from reprolib.study.notebooks import Notebook
from reprolib.written import Record, digest

_SCOREBOARD = "figures/scoreboard.csv"


def check_destination(book: Notebook, folder: Path) -> None:
    """Refuse, before the work, a folder in which the results could not be put."""
    record = Record(folder)
    check_writable(folder / "figures" / book.name, folder=True)
    for name in [f"notebooks/{book.path.name}", _SCOREBOARD, *_figures(record, book)]:
        check_writable(folder / name)
        if _vouches(record, name):
            record.check(name)


def publish(book: Notebook, stage: Path, folder: Path, *, source: bytes) -> None:
    """Replace an earlier run's results with those in ``stage``, which were made from ``source``."""
    notebook = f"notebooks/{book.path.name}"
    files = {notebook: (stage / book.path.name).read_bytes()}
    files |= _read(stage / "figures", f"figures/{book.name}")
    models = _read(stage / "models", "models")
    with _lock():
        record = Record(folder)
        if folder == places.checkout():
            record.digests[notebook] = digest(notebook, source)  # its edits are the run's input
            if models:
                _replace(Record(places.build()), models)
        else:
            files |= models
        stale = [*_figures(record, book), f"failed/{book.path.name}"]
        if book.own_data and not models:  # an older model would pass for this run's
            old = (name for name in record.digests if name.endswith(".model"))
            stale += _set_aside(record, [name for name in old if (folder / name).exists()])
        own_rows = files.get(f"figures/{book.name}/scoreboard.csv", b"")
        if joined := join_scoreboards(scoreboards(folder) | {book.name: own_rows}):
            files[_SCOREBOARD] = joined
        _replace(record, files, stale=[*stale, _SCOREBOARD])


def keep_failure(stopped: Path, folder: Path) -> Path:
    """Keep a notebook that failed, for its traceback."""
    with _lock():
        return _replace(Record(folder), {f"failed/{stopped.name}": stopped.read_bytes()})[0]


def scoreboards(folder: Path) -> dict[str, bytes]:
    """Each notebook's part of the scoreboard in a folder of results."""
    paths = folder.glob("figures/[0-9][0-9]_*/scoreboard.csv")
    return {path.parent.name: path.read_bytes() for path in paths}


def join_scoreboards(parts: Mapping[str, bytes]) -> bytes:
    """The parts in order, under one header."""
    cut = [part.partition(b"\n") for _, part in sorted(parts.items()) if part]
    return b"".join([cut[0][0], b"\n", *(rows for _, _, rows in cut)]) if cut else b""


def _figures(record: Record, book: Notebook) -> list[str]:
    """The figures and tables of the notebook's last run, by the record and by its ``run.json``."""
    own = f"figures/{book.name}/"
    names = [name for name in record.digests if name.startswith(own)]
    if not names or record.folder == places.checkout():
        with suppress(OSError, ValueError, LookupError, TypeError):
            tables = json.loads((record.folder / own / "run.json").read_bytes())["tolerances"]
            names += [f"{own}{Path(t).name}.{kind}" for t in tables for kind in ("csv", "png")]
    return names


def _vouches(record: Record, name: str) -> bool:
    """Whether the record can tell an edit. Git also writes to a clone, and older runs kept none."""
    if record.folder == places.checkout():
        return False
    return name in record.digests or not any(record.folder.glob("figures/*/run.json"))


def _replace(record: Record, files: Mapping[str, bytes], stale: Iterable[str] = ()) -> list[Path]:
    """Write the files. The work is done by now, so what may be a person's is set aside."""
    names = sorted({*files, *stale})
    _set_aside(record, [name for name in names if not record.may_replace(name, files.get(name))])
    return record.write(files, stale=names)


def _set_aside(record: Record, names: list[str]) -> list[str]:
    if names:
        under = places.build() if record.folder == places.checkout() else record.folder
        aside = record.set_aside(names, under / "earlier")
        more = f" and {len(names) - 1} more" if names[1:] else ""
        tqdm.write(f"Kept the earlier {names[0]}{more} in {aside}", file=sys.stderr)
    return names


def _read(source: Path, prefix: str) -> dict[str, bytes]:
    paths = (path for path in sorted(source.rglob("*")) if path.is_file())
    return {f"{prefix}/{path.relative_to(source).as_posix()}": path.read_bytes() for path in paths}


def _lock() -> FileLock:
    return FileLock(cache_dir() / "publish.lock")
