"""The ``reprolib`` command. Each module parses, calls and prints; late imports keep it quick."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper

import typer

from reprolib.cli.checks import note_outputs
from reprolib.cli.output import explain
from reprolib.errors import ReprolibError

_TOPICS = "agree roles summarize outcome digest collect keystatements match augment"
# Each module but the first is named for its command, so that one can be loaded without the rest.
_MODULES = ("study", "data", *_TOPICS.split(), "course", "train")


def _app(modules: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        help="A reproducible study of legal NLP, and its methods for your own files.",
        callback=_around_every_command,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in modules:
        app.add_typer(import_module(f"reprolib.cli.{module}").commands)
    return app


def __getattr__(name: str) -> typer.Typer:
    """``app``, which has every command."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _app(_MODULES)


def _around_every_command(context: typer.Context) -> None:
    context.call_on_close(note_outputs)


def main(*command: str) -> None:
    """Run a command, and turn what the user can mend into one line and a non-zero exit."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Imports and documents make many objects and few cycles, and at exit none needs collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # decisions are in any script
    arguments = [*command, *sys.argv[1:]]
    named = [name for name in arguments[:1] if name in _MODULES[1:]]
    try:
        _app(named or _MODULES)(arguments, prog_name="reprolib")
    except (ReprolibError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"reprolib: {explain(error)}")
