"""Checks of where a result is to go, made before the work and before any file is replaced."""

import csv
import hashlib
import json
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path

from reprolib.atomic import check_writable
from reprolib.errors import InputError
from reprolib.written import Record, file_digest

# Every report opens with this policy.
_REPORT_MARK = b"content=\"default-src 'none'; style-src 'unsafe-inline'"
# The running command's outputs, each with its digest from before the work.
_outputs: dict[Path, str] = {}


def check_output(
    output: Path | None,
    inputs: Iterable[Path | None],
    *,
    columns: Collection[str] = (),
    page: bool = False,
) -> None:
    """Refuse an output that cannot be written, or that would replace a file of the user's own.

    In ``--consensus raters/*.csv`` the name was forgotten, and the first input stands in its place.
    So a table is replaced only if it has the ``columns`` that the command writes, and a ``page``
    only if it is a report. A result that has been edited since it was written is never replaced.
    """
    if not output:
        return
    from reprolib.readers.writing import table_format

    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: is an input; write the result to another file")
    if not page:
        table_format(output)
    elif output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: --report needs the name of a page, such as report.html")
    check_writable(output)
    _outputs[output] = file_digest(output)
    if not output.exists() or not output.stat().st_size:
        return
    record, name = _record_of(output), output.resolve().name
    if record.path.exists():
        record.digests.setdefault(name, record.path.read_bytes().hex())  # once a bare digest
    if record.digests and not record.may_replace(name):
        raise InputError(
            f"{output}: has been edited since it was written. Give a new name, or delete the file"
        )
    if not (_is_report(output) if page else not columns or set(columns) <= read_header(output)):
        raise InputError(
            f"{output}: exists, and is no earlier result of this command. "
            "Was the output's name left out? Give a new name, or delete the file"
        )


def note_outputs() -> None:
    """Keep the digest of each result that the command wrote, so that the next can tell an edit."""
    while _outputs:
        output, before = _outputs.popitem()
        with suppress(OSError):  # the result is written, even where the cache cannot be
            if (written := file_digest(output)) != before:
                _record_of(output).save({output.resolve().name: written})


def refuse_json_with_output(as_json: bool, output: Path | None) -> None:
    """Stop a command that can give its results in only one of the two ways."""
    if as_json and output:
        raise InputError("--json prints the results and --output writes them: choose one")


def _record_of(output: Path) -> Record:
    """In the cache, so the user's folder gains no hidden file; one an output, so no runs race."""
    from reprolib.cache import results_dir

    target = output.resolve()
    key = hashlib.sha256(bytes(target)).hexdigest()
    return Record(target.parent, results_dir() / "outputs" / key)


def _is_report(page: Path) -> bool:
    with page.open("rb") as file:
        return _REPORT_MARK in file.read(1000)


def read_header(table: Path) -> set[object]:
    """The first row of a table as the commands write one, however long the rest is."""
    suffix = table.suffix.lower()
    try:
        if suffix == ".xlsx":
            from openpyxl import load_workbook

            with closing(load_workbook(table, read_only=True)) as workbook:
                return set(next(workbook.worksheets[0].values))
        with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            if suffix == ".jsonl":
                return set(json.loads(file.readline()))
            return set(next(csv.reader(file, delimiter="\t" if suffix == ".tsv" else ",")))
    except Exception:  # whatever cannot be read was not written by a command
        return set()
