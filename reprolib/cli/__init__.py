"""The ``reprolib`` command. Each module parses, calls and prints; late imports keep it quick."""

import os
import sys
from io import TextIOWrapper

import typer

from reprolib.cli import (
    agree,
    augment,
    collect,
    course,
    data,
    digest,
    keystatements,
    match,
    outcome,
    roles,
    study,
    summarize,
    train,
)
from reprolib.cli.checks import note_outputs
from reprolib.cli.output import explain
from reprolib.errors import ReprolibError

app = typer.Typer(
    help="A reproducible study of legal NLP, and its methods for your own files.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
_TOPICS = agree, roles, summarize, outcome, digest, collect, keystatements, match, augment
for module in study, data, *_TOPICS, course, train:
    app.add_typer(module.commands)


@app.callback()
def _around_every_command(context: typer.Context) -> None:
    context.call_on_close(note_outputs)


def main(*command: str) -> None:
    """Run a command, and turn what the user can mend into one line and a non-zero exit."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # decisions are in any script
    try:
        app([*command, *sys.argv[1:]], prog_name="reprolib")
    except (ReprolibError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"reprolib: {explain(error)}")
