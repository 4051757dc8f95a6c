"""Give a command that reads one decision its behaviour for many files, folders and records."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import typer

from reprolib.cli.checks import check_output, read_header, refuse_json_with_output
from reprolib.cli.output import explain, print_json, print_text, to_json
from reprolib.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reprolib.readers.records import Source
    from reprolib.text import Document

Result = Mapping[str, Any]

# Each command's table has one of these sets of columns.
_RESULTS = ({"file", "start", "end"}, {"file", "outcome", "evidence"}, {"file", "outcome", "check"})
_MOST_UNANSWERED = 5  # decisions in a row, after which a language model is taken to be down


class Analysis(NamedTuple):
    """What a command does with each decision.

    ``analyse`` makes the object that ``--json`` prints, ``show`` its text for a person, and
    ``rows`` its lines of the table, under ``columns``.
    """

    analyse: Callable[["Document"], Result]
    show: Callable[[Result], str]
    rows: Callable[[Result], Iterable[Result]]
    columns: Sequence[str]
    particulars: bool = False
    any_language: bool = False


def run_on_decisions(
    paths: Sequence[Path],
    analysis: Analysis,
    *,
    as_json: bool = False,
    output: Path | None = None,
    lines: bool = False,
    column: str | None = None,
) -> None:
    """Print one decision's result, or one table for many. A bad one does not stop the rest."""
    from reprolib.readers.formats.streams import record_format
    from reprolib.readers.writing import write_rows

    work = partial(_analyse, analysis=analysis, lines=lines)
    if not output and (only := only_decision(paths, column)):
        _, result = work(only)
        if isinstance(result, Exception):
            raise result
        if as_json:
            print_json(result)
        else:
            print_text(analysis.show(result))
        return
    refuse_json_with_output(as_json, output)
    files = find_decisions(paths, column)
    _check_table(output, paths, files, analysis.columns)
    origin = ["file", "record", "id"] if any(map(record_format, files)) else ["file"]
    run = _Run(origin, keep_errors=as_json)
    results = run.results(work, _sources(files, column))
    if as_json:
        typer.echo('{"files": [', nl=False)
        for index, (source, result) in enumerate(results):  # one at a time, to bound the memory
            typer.echo((", " if index else "") + to_json({**source, **result}), nl=False)
        typer.echo('], "errors": [', nl=False)
        for index, error in enumerate(run.errors()):
            typer.echo((", " if index else "") + error, nl=False)
        typer.echo("]}")
    elif (first := list(islice(results, 1))) or not output:  # with nothing read, an old one stays
        table = (
            [*source.values(), *map(row.get, analysis.columns)]
            for source, result in chain(first, results)
            for row in analysis.rows(result)
        )
        write_rows(table, [*origin, *analysis.columns], output)
    if run.failed:
        unit = "decisions" if "record" in origin else "files"
        print_text(f"reprolib: {run.failed} of {run.count} {unit} failed", err=True)
        raise typer.Exit(1)


def only_decision(paths: Sequence[Path], column: str | None) -> "Source | None":
    """The decision, if the arguments name a file that is just one. A list of one is a list."""
    from reprolib.readers.records import find_sources

    if len(paths) != 1 or paths[0].is_dir():
        return None
    first = next(find_sources(paths[0], column=column))
    return None if first.number else first


def find_decisions(paths: Sequence[Path], column: str | None = None) -> list[Path]:
    """Each file once. A folder gives its decisions at any depth, without hidden and lock files."""
    from reprolib.readers.decisions import SUFFIXES
    from reprolib.readers.exports.members import visible_files

    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            inside = sorted(visible_files(path))
            found = [file for file in inside if _holds_decisions(file, column)]
            if not found:
                raise InputError(
                    f"{path}: holds no decision ({', '.join(sorted(SUFFIXES))}), "
                    "and no records with a usual text field or the one in `column=`"
                )
            if others := sorted({file.suffix.lower() for file in set(inside) - set(found)}):
                kinds = ", ".join(suffix or "no ending" for suffix in others)
                print_text(f"{path}: passed over files that are no decisions ({kinds})", err=True)
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _holds_decisions(file: Path, column: str | None) -> bool:
    """A folder may also hold tables of metadata, and earlier results."""
    from reprolib.readers.decisions import SUFFIXES
    from reprolib.readers.formats.streams import record_format
    from reprolib.readers.records import NoDecisions, find_sources

    if not record_format(file):
        return file.suffix.lower() in SUFFIXES
    try:
        next(find_sources(file, column=column))
    except Exception as error:  # a damaged file is reported in its turn
        return not isinstance(error, NoDecisions) and file.stat().st_size > 0
    return True


def _check_table(
    output: Path | None, paths: Sequence[Path], files: list[Path], columns: Sequence[str]
) -> None:
    """In ``-o folder/*`` the name was forgotten, and a file of the user's stands in its place."""
    if not output:
        return
    beside = [path for path in paths if path.parent == output.parent]
    suspect = len(beside) > 1 or any(path.suffix == output.suffix for path in beside)
    if suspect and output.is_file():
        header = read_header(output)
        suspect = not any(names <= header for names in _RESULTS)
    check_output(output, files, columns=["file", *columns] if suspect else ())


def _sources(files: list[Path], column: str | None) -> Iterator["Source"]:
    from reprolib.readers.records import Source, find_sources

    for file in files:
        try:
            yield from find_sources(file, column=column)
        except Exception as error:  # whatever one file does, the others' results are kept
            yield Source(file, fault=_message(error, Source(file)))


def _message(error: Exception, source: "Source") -> str:
    message = explain(error) or type(error).__name__
    return message if source.path.name in message else f"{source}: {message}"


def _analyse(
    source: "Source", *, analysis: Analysis, lines: bool, folder: Path | None = None
) -> tuple["Source", Result | Exception]:
    """A decision's result or its error, with the source less its text."""
    from reprolib.text import check_language

    result: Result | Exception
    try:
        located = source._replace(path=folder / source.path) if folder else source
        document = located.read(lines=lines, particulars=analysis.particulars)
        if not analysis.any_language:
            check_language(document.text, source)
        result = analysis.analyse(document)
    except Exception as error:  # whatever one decision does, the others' results are kept
        kind = UnavailableError if isinstance(error, UnavailableError) else InputError
        result = kind(_message(error, source))
    return source._replace(text=None), result


class _Run:
    """Counts and reports the failures among the results. Those for ``--json`` wait on disk."""

    def __init__(self, origin: Sequence[str], *, keep_errors: bool) -> None:
        from tempfile import SpooledTemporaryFile

        self.origin, self.keep_errors = origin, keep_errors
        self.count = self.failed = 0
        self._errors = SpooledTemporaryFile(1_000_000, "w+", encoding="utf-8")  # noqa: SIM115

    def results(
        self, work: Callable[..., tuple["Source", Result | Exception]], sources: Iterator["Source"]
    ) -> Iterator[tuple[Result, Result]]:
        from tqdm import tqdm

        from reprolib.cli.workers import in_workers

        if os.environ.get("REPROLIB_SCHEDULER"):  # its workers have a working folder of their own
            work = partial(work, folder=Path.cwd())
        tqdm.monitor_interval = 0  # no thread, since workers are forked
        progress = tqdm(in_workers(work, sources), unit=" decisions", leave=False, disable=None)
        unanswered = 0
        for source, result in progress:
            self.count += 1
            origin = dict(
                zip(self.origin, (str(source.path), source.number, source.id), strict=False)
            )
            if not isinstance(result, Exception):
                unanswered = 0
                yield origin, result
                continue
            self.failed += 1
            progress.clear()
            print_text(f"reprolib: {result}", err=True)
            if self.keep_errors:
                print(to_json({**origin, "error": str(result)}), file=self._errors)
            unanswered += isinstance(result, UnavailableError)
            if unanswered == _MOST_UNANSWERED:
                print_text(f"reprolib: stopped after {unanswered} requests failed", err=True)
                return

    def errors(self) -> Iterator[str]:
        with self._errors:
            self._errors.seek(0)
            yield from map(str.rstrip, self._errors)
