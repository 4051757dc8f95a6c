"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Decisions, or folders of them.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Lines = Annotated[bool, typer.Option("--lines", help="Take each line as a sentence.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="TABLE", help="Write a .csv, .tsv, .xlsx or .jsonl."),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Tasks at once. Default: one a core.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send tasks to this Dask cluster.")
]


def use_workers(jobs: int | None, scheduler: str | None) -> None:
    """Put ``--jobs`` and ``--scheduler`` where kernels and :mod:`reprolib.parallel` find them."""
    if jobs:
        os.environ["REPROLIB_JOBS"] = str(jobs)
    if scheduler:
        os.environ["REPROLIB_SCHEDULER"] = scheduler
