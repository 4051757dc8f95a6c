"""Give a command that reads one decision its behaviour for many files and for folders."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from reprolib.cli.checks import check_output, refuse_json_with_output
from reprolib.cli.output import explain, print_json, print_text, to_json
from reprolib.errors import InputError

if TYPE_CHECKING:
    from reprolib.text import Document

Result = Mapping[str, Any]
Analyse = Callable[["Document"], Result]

# A worker takes a second to start, so a few files are quicker without one.
_FILES_A_TASK = 16


def run_on_decisions(
    paths: Sequence[Path],
    analyse: Analyse,
    *,
    show: Callable[[Result], str],
    rows: Callable[[Result], Iterable[Mapping[str, Any]]],
    columns: Sequence[str],
    as_json: bool = False,
    output: Path | None = None,
    lines: bool = False,
) -> None:
    """Print one decision's result, or one table for many. A bad file does not stop the rest.

    ``analyse`` makes the object that ``--json`` prints, ``show`` its text for a person, and
    ``rows`` its lines of the table, under ``columns``.
    """
    from reprolib.readers.decisions import read_decision
    from reprolib.readers.writing import write_rows

    if is_one_file(paths) and not output:
        result = analyse(read_decision(paths[0], lines=lines))
        if as_json:
            print_json(result)
        else:
            print_text(show(result))
        return
    refuse_json_with_output(as_json, output)
    files = find_decisions(paths)
    # No table is a decision, so only `-o folder/*` can take one of the user's for the output.
    beside = [path for path in paths if output and path.parent == output.parent]
    check_output(output, files, columns=["file"] if len(beside) > 1 else ())
    errors: list[Result] = []
    results = _results(files, analyse, lines, errors)
    if as_json:
        typer.echo('{"files": [', nl=False)
        for index, (file, result) in enumerate(results):  # one at a time, to bound the memory
            comma = ", " if index else ""
            typer.echo(comma + to_json({"file": file, **result}), nl=False)
        typer.echo(f'], "errors": {to_json(errors)}}}')
    elif (first := list(islice(results, 1))) or not output:  # nothing read: the old output stays
        results = chain(first, results)
        table = ([file, *map(row.get, columns)] for file, found in results for row in rows(found))
        write_rows(table, ["file", *columns], output)
    if errors:
        print_text(f"reprolib: {len(errors)} of {len(files)} files failed", err=True)
        raise typer.Exit(1)


def is_one_file(paths: Sequence[Path]) -> bool:
    """Whether the arguments name a single decision."""
    return len(paths) == 1 and not paths[0].is_dir()


def find_decisions(paths: Sequence[Path]) -> list[Path]:
    """Each file once. A folder gives its decisions at any depth, without hidden and lock files."""
    from reprolib.readers.decisions import SUFFIXES

    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            inside = sorted(
                file
                for file in path.rglob("*")
                if file.is_file()
                and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            )
            found = [file for file in inside if file.suffix.lower() in SUFFIXES]
            if not found:
                raise InputError(f"{path}: holds no decision ({', '.join(sorted(SUFFIXES))})")
            if others := sorted({file.suffix.lower() for file in inside} - set(SUFFIXES)):
                kinds = ", ".join(suffix or "no ending" for suffix in others)
                print_text(f"{path}: passed over files that are no decisions ({kinds})", err=True)
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _results(
    files: list[Path], analyse: Analyse, lines: bool, errors: list[Result]
) -> Iterator[tuple[str, Result]]:
    from tqdm import tqdm

    from reprolib.parallel import parallel_stream

    # A cluster's workers have a working folder of their own.
    sent = [file.absolute() for file in files] if os.environ.get("REPROLIB_SCHEDULER") else files
    tasks = [sent[first : first + _FILES_A_TASK] for first in range(0, len(sent), _FILES_A_TASK)]
    work = partial(_analyse_files, analyse=analyse, lines=lines)
    results = chain.from_iterable(parallel_stream(work, tasks))
    progress = tqdm(files, unit="file", leave=False, disable=None)
    for file, result in zip(progress, results, strict=True):
        if isinstance(result, str):
            errors.append({"file": str(file), "error": result})
            progress.clear()
            print_text(f"reprolib: {result}", err=True)
        else:
            yield str(file), result


def _analyse_files(files: list[Path], *, analyse: Analyse, lines: bool) -> list[Result | str]:
    from reprolib.readers.decisions import read_decision

    results: list[Result | str] = []
    for file in files:
        try:
            results.append(analyse(read_decision(file, lines=lines)))
        except Exception as error:  # whatever one file does, the others' results are kept
            message = explain(error) or type(error).__name__
            results.append(message if file.name in message else f"{file}: {message}")
    return results
