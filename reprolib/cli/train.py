"""``reprolib train``: make the models that ship in the package again."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from reprolib.atomic import check_writable
from reprolib.cli.output import print_text
from reprolib.errors import InputError

commands = typer.Typer()


class Topic(StrEnum):
    """The topics with a ``shipped`` module, which has the models' ``PATH`` and their ``remake``."""

    roles = "roles"
    summaries = "summaries"
    keypoints = "keypoints"


@commands.command()
def train(
    topics: Annotated[
        list[Topic] | None, typer.Argument(help="Whose models to make. Default: all.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write one topic's model here, and keep the shipped one.")
    ] = None,
    scores: Annotated[
        bool, typer.Option("--scores", help="Also print the model card's scores.")
    ] = False,
    sample: Annotated[
        bool, typer.Option("--sample", help="Try the recipe on the fictional sample.")
    ] = False,
) -> None:
    """Train the models that ship in the package again."""
    topics = topics or list(Topic)
    if out and len(topics) > 1:
        raise InputError(f"--out takes one topic's model: name one of {', '.join(Topic)}")
    for topic in topics:
        shipped = import_module(f"reprolib.{topic}.shipped")
        target = out or shipped.PATH
        if sample and target.resolve() == shipped.PATH.resolve():
            raise InputError("--sample needs an --out of its own, so the shipped model is kept")
        check_writable(target, folder=shipped.PATH.is_dir())
        shipped.remake(target, sample=sample)
        print_text(f"Wrote {target}", err=True)
        if scores and hasattr(shipped, "scores"):
            print_text(shipped.scores(target, sample=sample).round(2).to_string(index=False))
