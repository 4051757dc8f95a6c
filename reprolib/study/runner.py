"""Run the study, and publish each notebook with its figures once it has succeeded."""

import shutil
import sys
import time
from collections.abc import Mapping, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from filelock import FileLock
from tqdm import tqdm

from reprolib.atomic import replacing
from reprolib.cache import cache_dir
from reprolib.errors import InputError
from reprolib.parallel import ONE_THREAD, jobs
from reprolib.study import places
from reprolib.study.data import Choice, choose_data, data_mode
from reprolib.study.notebooks import (
    Notebook,
    NotebookError,
    execute,
    find_notebooks,
    parse_parameters,
)

# Two notebooks at a time keep the cores busy through serial cells, within a laptop's memory.
_LANES = 2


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
) -> list[Result]:
    """Run these notebooks, or all. One that fails changes nothing and does not stop the rest.

    Only a run on real data with the published parameters replaces the committed study.
    """
    mode = data_mode(data)
    notebooks = find_notebooks(places.published() / "notebooks", numbers)
    values = parse_parameters(parameters or {}, notebooks)
    if out and out.resolve() in (places.published(), places.published() / "figures"):
        raise InputError(f"{out}: holds the published study; give `out=` a folder of its own")

    topics = [book for book in notebooks if not book.reads_scoreboard]
    choices = [
        Choice(sample=False)
        if values.get(book.own_data)
        else choose_data(book.sources, book.models, mode)
        for book in topics
    ]
    lanes = max(1, min(_LANES, jobs(), len(topics)))

    def run(book: Notebook, choice: Choice) -> Result:
        folder = _destination(choice, out=out, published=not values)
        return _run(book, choice, folder, values, cores=jobs() // lanes)

    with ThreadPool(lanes) as pool:
        results = pool.starmap(run, zip(topics, choices, strict=True), chunksize=1)
    # A notebook that reads the others' scoreboard goes last, and shares their data.
    sample = mode == "sample" or any(choice.sample for choice in choices)
    return [run(book, Choice(sample)) for book in notebooks if book.reads_scoreboard] + results


def _destination(choice: Choice, *, out: Path | None, published: bool) -> Path:
    if out:
        return out.resolve()
    if choice.sample:
        return places.build() / "sample"
    return (places.checkout() if published else None) or places.build() / "real"


def _run(
    book: Notebook, choice: Choice, folder: Path, values: Mapping[str, Any], *, cores: int
) -> Result:
    started = time.monotonic()
    doing = "running on the sample" if choice.sample else "running"
    tqdm.write(f"{book.name}: {doing}", file=sys.stderr)
    scoreboard = folder / "figures" / "scoreboard.csv"
    with TemporaryDirectory(prefix="reprolib-") as temporary:
        stage = Path(temporary)
        settings = ONE_THREAD | {
            "REPROLIB_DATA": "sample" if choice.sample else "real",
            "REPROLIB_JOBS": str(cores),
            "REPROLIB_FIGURES": str(stage / "figures"),
            "REPROLIB_MODELS": str(stage / "models"),
            "REPROLIB_SCOREBOARD": str(scoreboard) if scoreboard.exists() else "",
            "REPROLIB_OTHER_PARAMETERS": " ".join(values),
        }
        try:
            execute(book, stage / book.path.name, parameters=values, settings=settings)
        except NotebookError as error:
            for stopped in stage.glob("*.ipynb"):  # a kernel that died leaves none
                kept = _copy(stopped, places.build() / "failed" / stopped.name)
                tqdm.write(f"{book.name}: failed; see {kept}", file=sys.stderr)
            return Result(book.name, folder, choice, str(error))
        _publish(stage, folder, book.path)
    tqdm.write(f"{book.name}: done in {time.monotonic() - started:.0f} s", file=sys.stderr)
    return Result(book.name, folder, choice)


def _publish(stage: Path, folder: Path, notebook: Path) -> None:
    figures = folder / "figures" / notebook.stem
    models = (places.build() if folder == places.checkout() else folder) / "models"
    cache_dir().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_dir() / "publish.lock"):
        fresh = _copy_folder(stage / "figures", figures)
        for path in figures.glob("*"):
            if path.suffix in (".csv", ".png", ".json") and path not in fresh:
                path.unlink()
        _copy_folder(stage / "models", models)
        _copy(stage / notebook.name, folder / "notebooks" / notebook.name)
        _join_scoreboards(folder / "figures")


def _copy_folder(source: Path, target: Path) -> list[Path]:
    files = [path for path in source.rglob("*") if path.is_file()]
    return [_copy(path, target / path.relative_to(source)) for path in files]


def _copy(source: Path, target: Path) -> Path:
    with replacing(target) as partial:
        shutil.copyfile(source, partial)
    return target


def _join_scoreboards(figures: Path) -> None:
    parts = [
        path.read_bytes().partition(b"\n") for path in sorted(figures.glob("*/scoreboard.csv"))
    ]
    if parts:
        with replacing(figures / "scoreboard.csv") as partial:
            partial.write_bytes(b"".join([parts[0][0], b"\n", *(rows for _, _, rows in parts)]))
