"""Checks of where a result is to go, made before the work and before any file is replaced."""

from collections.abc import Iterable
from pathlib import Path

from reprolib.errors import InputError


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Stop before a result takes the place of one of the user's own files."""
    if not output or not output.exists():
        return
    if any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: is an input; write the result to another file")


def refuse_json_with_output(as_json: bool, output: Path | None) -> None:
    """Stop a command that can give its results in only one of the two ways."""
    if as_json and output:
        raise InputError("--json prints the results and --output writes them: choose one")


def check_report(report: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse a name that is no page's: ``--report a.txt b.txt`` would destroy the first file."""
    refuse_to_overwrite(report, inputs)
    if report.is_dir() or report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report}: --report needs the name of a page, such as report.html")
