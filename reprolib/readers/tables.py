"""The one reader and the one writer of tables: CSV, TSV, xlsx and JSON Lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reprolib.errors import InputError
from reprolib.readers.formats.sheets import Row, Sheet, check_size, read_sheets
from reprolib.readers.writing import write_rows
from reprolib.text.invisible import ZERO_WIDTH

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = re.compile(r"[-+]?[\d.,]*")
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_LIST = re.compile(rf"\[(?:{_QUOTED}(?:, ?{_QUOTED})*)?\]")  # as JSON and pandas write one
_INVISIBLE = dict.fromkeys(map(ord, ZERO_WIDTH))


class _Header(NamedTuple):
    sheet: Sheet
    position: int
    names: list[str]
    found: int = 0  # how many of the wanted columns it has
    width: int = 0  # how many names it has in all


def read_table(
    path: str | Path,
    *,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    aliases: Mapping[str, Sequence[str]] | None = None,
) -> "pd.DataFrame":
    """A table as people save it, with every cell as text and ``""`` for an empty one.

    A column that is asked for is found whatever its case, spaces and underscores, and takes the
    name asked for. Other columns keep their own. The index holds each row's number as a
    spreadsheet shows it, for messages, and ``attrs["header"]`` each column's name as it was typed.

    Args:
        path: A CSV, TSV, xlsx, JSON Lines or JSON file.
        required: The columns without which the table is refused.
        optional: The columns to look for besides.
        aliases: Other names under which to find each of these columns.
    """
    path = Path(path)
    wanted = {name: (name, *(aliases or {}).get(name, ())) for name in (*required, *optional)}
    header = _choose([_find_header(sheet, wanted) for sheet in read_sheets(path)], required, path)
    table = _below(header, path)
    if table.empty:
        raise InputError(f"{path}: the table has a header and no rows")
    first, *rest = table.iloc[-1]
    if _key(first) in ("total", "totals") and rest and all(map(_NUMBER.fullmatch, rest)):
        raise InputError(f"{path}: row {table.index[-1]} is a row of totals: remove it")
    return table


def unify_labels(labels: Iterable[str]) -> dict[str, str]:
    """Map each way of typing a label to the commonest. Use it as ``column.map(...)``.

    Letter case, spaces, a closing full stop, a decimal comma and a final ``.0`` make no difference.

    >>> unify_labels(["Issue", "issue ", "Issue", "None", "2.0"])
    {'Issue': 'Issue', '2.0': '2', 'None': 'None', 'issue ': 'Issue'}
    """
    counts = Counter(labels.tolist() if hasattr(labels, "tolist") else labels)
    commonest: dict[str, str] = {}
    unified = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        tidy = " ".join(unicodedata.normalize("NFKC", label).translate(_INVISIBLE).split())
        tidy = re.sub(r"^(-?\d+)(?:\.0+|,00?)$", r"\1", tidy)  # 1,000 may be a thousand
        key = re.sub(r"^(-?\d+),(\d\d?)$", r"\1.\2", tidy).casefold().removesuffix(".")
        unified[label] = commonest.setdefault(key or tidy, tidy)
    return unified


def split_labels(cells: Iterable[str]) -> list[list[str]]:
    """Each cell's labels, unified. Semicolons or bars part them, or they are a JSON list.

    Commas part them only where a part recurs in another mix, as "Wills, probate" here does not.

    >>> split_labels(["Tort, Land", "Tort", ""]), split_labels(["Wills, probate", "Tort"])
    ([['Tort', 'Land'], ['Tort'], []], [['Wills, probate'], ['Tort']])
    """
    cells = list(cells)
    distinct = {cell.casefold() for cell in cells}
    parts = Counter(part.strip() for cell in distinct for part in cell.split(","))
    by_commas = max(parts.values(), default=0) > 1 and not re.search("[;|]", "".join(distinct))

    def split(cell: str) -> list[str]:
        if _LIST.fullmatch(cell):
            return [label[1:-1] for label in re.findall(_QUOTED, cell)]
        return re.split("," if by_commas else "[;|]", cell)

    rows = [[label for label in split(cell) if label.strip()] for cell in cells]
    unified = unify_labels(label for row in rows for label in row)
    return [list(dict.fromkeys(unified[label] for label in row)) for row in rows]


def write_table(frame: "pd.DataFrame", path: str | Path | None) -> None:
    """Write ``frame`` without its index, in the format that ``path`` ends in, or print it."""
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    write_rows(cells, [str(name) for name in frame.columns], None if path is None else Path(path))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).translate(_INVISIBLE)).lower()


def _find_header(sheet: Sheet, wanted: Mapping[str, Sequence[str]]) -> _Header:
    """The first row with the most wanted names; failing any, the first as wide as the table."""
    widths = Counter(sum(map(bool, map(str.strip, row))) for row in sheet.top)
    usual = max((width for width in widths if width), key=lambda w: (widths[w], w), default=1)
    best = _Header(sheet, 0, [])
    for position, row in enumerate(sheet.top):
        names = [" ".join(cell.translate(_INVISIBLE).split()) for cell in row]
        keys = [_key(name) for name in names]
        found = 0
        for name, spellings in wanted.items():
            if key := next((key for key in map(_key, spellings) if key in keys), None):
                names[keys.index(key)] = name
                found += 1
        width = sum(map(bool, names))
        # A title can be a column's name too, but then it stands alone above a wider row.
        adjacent = not any(map(any, sheet.top[best.position + 1 : position]))
        below_title = adjacent and best.width == 1 and found == best.found and found > 0
        widens = below_title and 1 < usual <= width
        if found > best.found or widens or (not best.names and width >= usual):
            best = _Header(sheet, position, names, found, width)
    return best


def _choose(headers: Sequence[_Header], required: Sequence[str], path: Path) -> _Header:
    best = max(headers, key=lambda header: (header.found, header.width), default=None)
    if best is None or not best.names:
        raise InputError(f"{path}: the table is empty")
    if missing := [name for name in required if name not in best.names]:
        found = ", ".join(filter(None, best.names))
        raise InputError(
            f"{path}: no column named {' or '.join(map(repr, missing))} "
            f"(the header seems to be: {found[:120]})"
        )
    sheets = [h.sheet.name for h in headers if h.names and h.found == best.found]
    if best.sheet.name and len(sheets) > 1:
        raise InputError(
            f"{path}: more than one sheet could be the table ({', '.join(sheets)}): "
            "keep one, or hide the others"
        )
    named = Counter(name.casefold() for name in best.names if name)
    if repeated := [name for name, count in named.items() if count > 1]:
        raise InputError(f"{path}: more than one column is named {repeated[0]!r}")
    return best


def _below(header: _Header, path: Path) -> "pd.DataFrame":
    import pandas as pd  # here, since commands that only write should not wait for it

    rows = header.sheet.rows()
    names, typed = header.names, rows[header.position]
    first = header.sheet.first + header.position + 1
    del rows[: header.position + 1]
    check_size(len(rows), len(names), path)
    last_named = max(index for index, name in enumerate(names) if name)
    numbers: list[int] = []
    kept: list[Row] = []
    for number, row in enumerate(rows, start=first):
        # Joined files repeat their header, and a table copied from Markdown ends in a fence.
        if row == typed or "".join(row).strip() in ("", "```"):
            continue
        if len(row) != len(names):
            if len(row) > len(names) and "".join(row[last_named + 1 :]).strip():
                raise InputError(
                    f"{path}: row {number} has more cells than the header: "
                    "put quotation marks around a cell that holds the separator"
                )
            row = (row + ("",) * len(names))[: len(names)]
        numbers.append(number)
        kept.append(row)

    columns = {}
    for index, name in enumerate(names):
        cells = [row[index].strip() for row in kept]
        if name:
            columns[name] = cells
        elif index and 2 * sum(map(bool, cells)) > len(cells):
            # Not a note in the margin, nor the row numbers that pandas and R write first.
            raise InputError(f"{path}: column {index + 1} has values but no name in the header")
    table = pd.DataFrame(columns, index=pd.Index(numbers, name="row"), dtype=str)
    table.attrs["header"] = {name: cell.strip() for name, cell in zip(names, typed, strict=False)}
    return table
