"""CSV, JSON Lines and xlsx as sheets of text cells, before any header is looked for."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from reprolib.errors import InputError
from reprolib.readers.files import MAX_BYTES, OLD_OFFICE, ZIP, decode, open_zip, read_bytes
from reprolib.readers.writing import FORMULA
from reprolib.text.invisible import TERMINAL_CODE

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
HEADER_WITHIN = 50

Row = tuple[str, ...]
_NO_SEPARATOR = "\x1f"
_FILLED_PAST_COLUMN_Z = re.compile(rb"""r=["']([A-Z]{2,})\d+["'][^<>]*(?<!/)>""")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Sheet(NamedTuple):
    """``top`` is enough to find the header in. ``rows()`` gives all, from row ``first`` on."""

    top: list[Row]
    rows: Callable[[], list[Row]]
    name: str = ""
    first: int = 1


def read_sheets(path: Path) -> list[Sheet]:
    """A workbook's visible sheets, or a text file as each separator would cut it.

    The content says what the format is, not the name.
    """
    data = read_bytes(path)
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{path}: encrypted, or an old .xls file: save it as plain .xlsx or CSV")
    if data.startswith(ZIP):
        return _worksheets(data, path)
    if data.startswith(b"%PDF"):
        raise InputError(f"{path}: this is a PDF, and a table is needed (CSV, xlsx or JSON Lines)")
    text = TERMINAL_CODE.sub("", decode(data, path))  # first, since a code can hold semicolons
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty")
    if re.match(r'\s*(\[\s*)?\{\s*"', text) or path.suffix.lower() in (".json", ".jsonl"):
        rows = _records(text, path)
        return [Sheet(rows[:1], lambda: rows, first=0)]
    csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole judgment
    separators = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    return [
        Sheet(top_rows(text, separator), partial(_delimited, text, separator, path))
        for separator in _NO_SEPARATOR + separators
    ]


def check_size(rows: int, columns: int, path: Path) -> None:
    """Refuse a table that is past the limits."""
    if rows > MAX_ROWS:
        raise InputError(f"{path}: the table has more than the limit of {MAX_ROWS:,} rows")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{path}: the table has more than the limit of {MAX_CELLS:,} cells")


def _reader(text: str, separator: str, **dialect: Any) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)
    if re.search(r"'\s*[-=+@]", text):  # one search spares most files a look at every cell
        return (tuple(map(unescaped, row)) for row in rows)
    return map(tuple, rows)


def unescaped(cell: str) -> str:
    """A cell without the apostrophe that was put in front to keep it from running as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def top_rows(text: str, separator: str) -> list[Row]:
    """The first rows of a delimited text, among which its header is."""
    return list(islice(_reader(text[:200_000], separator), HEADER_WITHIN))


def _delimited(text: str, separator: str, path: Path) -> list[Row]:
    rows: list[Row] = []
    if '"' not in text:
        check_size(text.count("\n") - 1, 1, path)

    def parse(text: str, **dialect: Any) -> list[Row]:
        rows.clear()
        reader = _reader(text, separator, strict=True, **dialect)
        cells = 0
        for row in reader:
            rows.append(row)
            cells += len(row)
            if cells > MAX_CELLS or len(rows) > MAX_ROWS + HEADER_WITHIN:
                check_size(len(rows), cells // len(rows) + 1, path)
        return rows

    with suppress(csv.Error):
        return parse(text)
    with suppress(csv.Error):  # stray spaces after a closing quote
        return parse(re.sub(rf'" +(?=[{separator}\r\n]|$)', '"', text))
    if separator in ("\t", _NO_SEPARATOR):  # such files often use no quoting at all
        return parse(text, quoting=csv.QUOTE_NONE)
    raise InputError(
        f"{path}: row {len(rows) + 1} has a quotation mark that does not close its cell "
        '(inside a quoted cell, write "" for ")'
    )


def _records(text: str, path: Path) -> list[Row]:
    """JSON Lines, or one JSON list of objects. The header is row 0, so a row is its line."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    is_one_list = text.lstrip().startswith("[")
    lines = [text] if is_one_list else io.StringIO(text, newline=None)
    columns: dict[str, int] = {}
    spellings: dict[str, tuple[int, str]] = {}
    rows: list[Row] = [()]
    for number, line in enumerate(lines, start=1):
        try:
            parsed = decoder.decode(line) if line.strip() else {}
        except (ValueError, RecursionError) as error:
            place = getattr(error, "lineno", 1) if is_one_list else number
            raise InputError(f"{path}: line {place} is not valid JSON") from None
        for record in parsed if is_one_list else [parsed]:
            if not isinstance(record, dict):
                raise InputError(f"{path}: row {len(rows)} is not a JSON object")
            row = [""] * len(spellings)
            for key, value in record.items():
                if key not in columns:
                    folded = key.strip().casefold()  # "Label" and "label" are one column
                    spellings.setdefault(folded, (len(spellings), _json_cell(key)))
                    columns[key] = spellings[folded][0]
                    row += [""] * (len(spellings) - len(row))
                    check_size(max(len(rows), len(row)), len(row), path)
                row[columns[key]] = _json_cell(value)
            rows.append(tuple(row))
            check_size(len(rows) - 1, len(row), path)
    rows[0] = tuple(name for _, name in spellings.values())
    return rows


def _json_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(one, str) for one in value) and len(value) <= 1:
        value = value[0] if value else None  # tools write one label as ["Issue"]
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if text.isascii() and "\x1b" not in text:
        return text
    return TERMINAL_CODE.sub("", _SURROGATE.sub("\ufffd", text))


def _worksheets(data: bytes, path: Path) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    archive = open_zip(data, path)
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(f"{path}: this is not a table: save it as xlsx, CSV or JSON Lines")
    _check_extent(archive, path)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        raise InputError(f"{path}: the workbook is damaged ({error})") from None
    return [
        Sheet(_cells(sheet, HEADER_WITHIN), partial(_cells, sheet), sheet.name, sheet.start[0] + 1)
        for sheet in sheets
        if sheet.start is not None
    ]


def _check_extent(archive: ZipFile, path: Path) -> None:
    """One cell in a far corner makes a tiny file, and a sheet too large for any memory."""
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            sheet = archive.read(name)
            # An upper bound on the width: "AB" counts as the end of the A's, 26 * 2.
            letters = set(_FILLED_PAST_COLUMN_Z.findall(sheet))
            widths = [26 ** (len(column) - 1) * (column[0] - ord("A") + 2) for column in letters]
            # The last value ends in </v> or </is>, and the r="B7" before it gives its row.
            last_value = max(sheet.rfind(b"v>"), sheet.rfind(b"is>"), 0)
            address = sheet.rfind(b" r=", 0, last_value)
            row = re.match(rb"\D*(\d{1,12})", sheet[address : address + 30])
            check_size(int(row[1]) if row else 0, max(widths, default=1), path)


def _cells(sheet: Any, count: int | None = None) -> list[Row]:
    rows = sheet.to_python(nrows=count)
    top, left = sheet.start
    # A cell merged down a column, as a document's name often is, speaks for each of its rows.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    for index, row in enumerate(rows):
        rows[index] = tuple([cell if type(cell) is str else _as_shown(cell) for cell in row])
    return rows  # type: ignore[no-any-return]


def _as_shown(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision, and 7 in the place of 7.0
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)
