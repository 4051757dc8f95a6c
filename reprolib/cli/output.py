"""Results for standard output, and messages for standard error."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

import typer

from reprolib.errors import name_options

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_text(text: str, *, err: bool = False) -> None:
    """Print text that may hold a user's, without the characters that steer a terminal."""
    typer.echo(_CONTROL.sub(" ", text), err=err)


def one_line(text: str) -> str:
    """A text with single spaces in place of its line breaks and runs of white space."""
    return " ".join(text.split())


def print_json(result: Mapping[str, Any]) -> None:
    """Print one JSON object, with ``null`` for undefined numbers."""
    typer.echo(to_json(result))


def to_json(result: Any) -> str:
    """A result as strict JSON."""
    return json.dumps(_plain(result), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return _plain(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def explain(error: Exception) -> str:
    """One line that names the cause and, where there is one, the remedy."""
    if isinstance(error, ModuleNotFoundError):
        package = (error.name or "").partition(".")[0]
        extra = "dask" if package in ("dask", "distributed") else "study"
        return (
            f"this needs {package}, which comes with the '{extra}' extra: "
            f"run pip install '.[{extra}]' in a clone of reprolib"
        )
    if isinstance(error, FileExistsError):  # only making a folder raises this
        return f"{error.filename}: is a file, not a folder"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return name_options(one_line(_CONTROL.sub(" ", str(error))))
