"""Run the study, and publish each notebook with its figures once it has succeeded."""

import sys
import time
from collections.abc import Mapping, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tqdm import tqdm

from reprolib.atomic import check_writable
from reprolib.corpora.fetching import announce_downloads
from reprolib.errors import InputError
from reprolib.parallel import ONE_THREAD, jobs
from reprolib.study import places, publishing
from reprolib.study.data import Choice, choose_data, data_mode
from reprolib.study.marks import SAMPLE_CORPUS
from reprolib.study.notebooks import (
    Notebook,
    NotebookError,
    execute,
    find_notebooks,
    parse_parameters,
    tidy,
)

# Two notebooks at a time keep the cores busy through serial cells, within a laptop's memory.
_LANES = 2
# The longest notebook, which is mostly serial, goes first, and the short ones fill the gaps at the
# end. The last long one can use every core, so that none is idle once the other lane has ended.
_LONG = ("07", "03", "04", "06", "08", "05")


class Result(NamedTuple):
    """How one notebook ended. ``folder`` holds its ``notebooks`` and ``figures``."""

    name: str
    folder: Path
    data: Choice
    error: str = ""


def reproduce(
    numbers: Sequence[str] = (),
    *,
    data: str | None = None,
    out: Path | None = None,
    parameters: Mapping[str, str] | None = None,
    verifying: bool = False,
) -> list[Result]:
    """Run these notebooks, or all. One that fails changes nothing and does not stop the rest.

    Only a run on real data with the published parameters replaces the committed study. When
    ``verifying``, the overview has the published rows of the notebooks that are not run.
    """
    mode = data_mode(data)
    notebooks = find_notebooks(places.published() / "notebooks", numbers)
    values = parse_parameters(parameters or {}, notebooks)
    if out:
        if places.is_published(out / "notebooks") or places.is_published(out / "figures"):
            raise InputError(f"{out}: holds the published study; give `out=` a folder of its own")
        check_writable(out, folder=True)

    topics = [book for book in notebooks if not book.reads_scoreboard]
    overviews = [book for book in notebooks if book.reads_scoreboard]
    if mode != "sample":
        public = [book for book in topics if not values.get(book.own_data)]
        announce_downloads(
            [source for book in public for source in book.sources],
            [model for book in public for model in book.models],
        )
    choices = {
        book.name: choose_data(book.sources, book.models, mode, own_data=values.get(book.own_data))
        for book in topics
    }
    # A notebook that reads the others' scoreboard goes last, and shares their data.
    sample = mode == "sample" or any(choice.reason for choice in choices.values())
    if out and mode == "auto" and not topics:
        sample = bool(_rows_of(out, sample=True)) and not _rows_of(out, sample=False)
    choices |= {book.name: Choice(sample) for book in overviews}
    folders = {name: _destination(c, out=out, published=not values) for name, c in choices.items()}
    for book in notebooks:
        publishing.check_destination(book, folders[book.name])
    lanes = max(1, min(_LANES, jobs(), len(topics)))
    turns = {number: turn for turn, number in enumerate(_LONG)}
    queue = sorted(topics, key=lambda book: turns.get(book.name[:2], len(turns)))

    def run(book: Notebook) -> Result:
        choice, folder = choices[book.name], folders[book.name]
        rows = _rows_of(folder, sample=choice.sample) if book.reads_scoreboard else {}
        if verifying:
            fresh = {name: part for name, part in rows.items() if name in choices}
            rows = publishing.scoreboards(places.published()) | fresh
        if book.reads_scoreboard and choice.sample and not rows:
            lack = f"{folder} has no scoreboard of the sample: run another notebook with it"
            return Result(book.name, folder, choice, f"{book.name}: {lack}")
        board = publishing.join_scoreboards(rows)
        failures = folder if out else places.build()
        cores = jobs() if book.name.startswith(_LONG[-1]) else jobs() // lanes
        return _run(book, choice, folder, failures, values, board=board, cores=cores)

    with ThreadPool(lanes) as pool:
        results = pool.map(run, queue, chunksize=1)
    return [*map(run, overviews), *sorted(results, key=lambda result: result.name)]


def _destination(choice: Choice, *, out: Path | None, published: bool) -> Path:
    if out:
        return out.resolve()
    if choice.sample:
        return places.build() / "sample"
    return (places.checkout() if published else None) or places.build() / "real"


def _rows_of(folder: Path, *, sample: bool) -> dict[str, bytes]:
    """One kind's parts of the scoreboard, since one folder can hold runs of both."""
    mark = f",{SAMPLE_CORPUS}".encode()
    parts = publishing.scoreboards(folder).items()
    return {name: part for name, part in parts if (mark in part.replace(b'"', b"")) == sample}


def _run(
    book: Notebook,
    choice: Choice,
    folder: Path,
    failures: Path,
    values: Mapping[str, Any],
    *,
    board: bytes,
    cores: int,
) -> Result:
    started, source = time.monotonic(), book.path.read_bytes()
    doing = "running on the sample" if choice.sample else "running"
    tqdm.write(f"{book.name}: {doing}", file=sys.stderr)
    with TemporaryDirectory(prefix="reprolib-") as temporary:
        stage = Path(temporary)
        executed = stage / book.path.name
        (stage / "scoreboard.csv").write_bytes(board)
        settings = ONE_THREAD | {
            "REPROLIB_DATA": "sample" if choice.sample else "real",
            "REPROLIB_JOBS": str(cores),
            "REPROLIB_FIGURES": str(stage / "figures"),
            "REPROLIB_MODELS": str(stage / "models"),
            "REPROLIB_SCOREBOARD": str(stage / "scoreboard.csv") if board else "",
            "REPROLIB_OTHER_PARAMETERS": " ".join(values),
        }
        try:
            execute(book, executed, parameters=values, settings=settings)
        except NotebookError as error:
            if executed.exists():  # a kernel that died leaves none
                tidy(executed, sample=choice.sample, published=False)
                kept = publishing.keep_failure(executed, failures)
                tqdm.write(f"{book.name}: failed; see {kept}", file=sys.stderr)
            return Result(book.name, folder, choice, str(error))
        tidy(executed, sample=choice.sample, published=not values)
        publishing.publish(book, stage, folder, source=source)
    tqdm.write(f"{book.name}: done in {time.monotonic() - started:.0f} s", file=sys.stderr)
    return Result(book.name, folder, choice)
