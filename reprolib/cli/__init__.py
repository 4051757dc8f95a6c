"""The ``reprolib`` command. Each module parses, calls and prints; late imports keep it quick."""

import os
import pkgutil
import sys
from importlib import import_module

import typer

from reprolib.errors import ReprolibError

app = typer.Typer(
    help="A reproducible study of legal NLP, and its methods for your own files.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _module in pkgutil.iter_modules(__path__):
    if hasattr(_found := import_module(f"{__name__}.{_module.name}"), "commands"):
        app.add_typer(_found.commands)


def main() -> None:
    """Run a command, and turn what the user can mend into one line and a non-zero exit."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        app(prog_name="reprolib")
    except (ReprolibError, OSError, ModuleNotFoundError) as error:
        from reprolib.cli.output import explain

        sys.exit(f"reprolib: {explain(error)}")
