"""Write tables in which a user's text stays text."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from reprolib.atomic import replacing
from reprolib.errors import InputError
from reprolib.text.invisible import TERMINAL_CODE

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
# A cell that opens with = + - or @, even after apostrophes, and is not just a number.
FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?$)'*\s*[-=+@]")

Rows = Iterable[Sequence[Any]]
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_XLSX_ROWS = 1_048_576
_XLSX_CELL_LENGTH = 32_767
_ROWS_FOR_WIDTHS = 20
_WIDEST_COLUMN = 60  # characters


def write_rows(rows: Rows, columns: Sequence[str], path: Path | None) -> None:
    """Write rows as they come, in the format that ``path`` ends in, or as CSV to standard output.

    In CSV and TSV a cell that a spreadsheet would run as a formula gets an apostrophe in front,
    which ``read_table`` takes off again. Such a file opens with a byte-order mark, without which
    Excel garbles accents.

    >>> write_rows([["=1+1", -1], ["late", None]], ["text", "score"], None)
    text,score
    '=1+1,-1
    late,
    """
    rows = ([_plain(cell) for cell in row] for row in rows)
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a table is UTF-8, whatever the locale
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        _write_delimited(chain([columns], rows), sys.stdout)
        return
    suffix = table_format(path)
    try:
        with replacing(path) as partial:
            if suffix == ".xlsx":
                _write_workbook(chain([columns], rows), partial, path)
                return
            encoding = "utf-8" if suffix == ".jsonl" else "utf-8-sig"
            with partial.open("w", encoding=encoding, errors="replace", newline="") as file:
                if suffix == ".jsonl":
                    file.writelines(_json_line(row, columns) for row in rows)
                else:
                    _write_delimited(
                        chain([columns], rows), file, "\t" if suffix == ".tsv" else ","
                    )
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None


def table_format(path: Path) -> str:
    """The ending of a table's name, if it is that of a format that can be written."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table's name must end in {', '.join(TABLE_SUFFIXES)}")
    return path.suffix.lower()


def _write_delimited(rows: Rows, file: TextIO, separator: str = ",") -> None:
    """Write CSV that no spreadsheet runs and no terminal obeys."""
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)


def _plain(cell: Any) -> Any:
    cell = cell.tolist() if hasattr(cell, "tolist") else cell  # NumPy's numbers
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return _CONTROL.sub(" ", TERMINAL_CODE.sub("", re.sub(r"\r\n?", "\n", text)))


def _inert(cell: str) -> str:
    cell = _printable(cell)
    return f"'{cell}" if FORMULA.match(cell) else cell


def _json_line(row: Sequence[Any], columns: Sequence[str]) -> str:
    return json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str) + "\n"


def _write_workbook(rows: Rows, partial: Path, path: Path) -> None:
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    rows = iter(rows)
    top = list(islice(rows, _ROWS_FOR_WIDTHS))
    for column, cells in enumerate(zip(*top, strict=False), start=1):
        width = min(max(len(str(cell)) for cell in cells) + 2, _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(column)].width = width

    def as_cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        cell = WriteOnlyCell(sheet, _printable(str(value)))
        cell.data_type = "s"  # never a formula
        return cell

    # In memory, since an archive that fails on the disk complains again when it is collected.
    archive = io.BytesIO()
    try:
        for number, row in enumerate(chain(top, rows)):
            if number >= _XLSX_ROWS or any(len(str(value)) > _XLSX_CELL_LENGTH for value in row):
                raise InputError(f"{path}: too many rows or too long a cell for xlsx: write CSV")
            sheet.append([as_cell(value) for value in row])
        workbook.save(archive)
    except SerialisationError as error:  # from the sheet's own temporary file
        raise InputError(f"{path}: cannot be written (no room for it: {error})") from None
    finally:
        with suppress(Exception):  # closed already, or as broken as the error above says
            sheet.close()
    partial.write_bytes(archive.getbuffer())
