"""Options that several commands share, and a short way to declare one."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer


def option(metavar: str, help: str, **limits: Any) -> Any:
    """An option whose value is shown as ``metavar``, within the limits ``min`` and ``max``."""
    return typer.Option(metavar=metavar, help=help, **limits)


Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Decisions, files of records, or folders.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Lines = Annotated[bool, typer.Option("--lines", help="Take each line as a sentence.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="TABLE", help="Write a .csv, .tsv, .xlsx or .jsonl."),
]
Column = Annotated[str | None, option("NAME", "The field of a record that holds the decision.")]
Endpoint = Annotated[
    str | None, option("URL", "Send each decision to this OpenAI-compatible server, to choose.")
]
Jobs = Annotated[int | None, option("N", "Tasks at once. Default: one a core.", min=1)]
Scheduler = Annotated[str | None, option("ADDRESS", "Send tasks to this Dask cluster.")]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="Least score. Default: the model's own.")
]


def use_workers(jobs: int | None, scheduler: str | None) -> None:
    """Put ``--jobs`` and ``--scheduler`` where kernels and :mod:`reprolib.parallel` find them."""
    if jobs:
        os.environ["REPROLIB_JOBS"] = str(jobs)
    if scheduler:
        os.environ["REPROLIB_SCHEDULER"] = scheduler
