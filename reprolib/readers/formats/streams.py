"""JSON, JSON Lines, CSV and xlsx, one record at a time."""

import bz2
import codecs
import csv
import gzip
import io
import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from reprolib.errors import InputError
from reprolib.readers.files import MB
from reprolib.readers.formats.sheets import HEADER_WITHIN, read_sheets, top_rows, unescaped

SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx")
MAX_RECORD = 100 * MB

# A record's number, or None if it is the whole file, and its fields or what is wrong with it.
Numbered = tuple[int | None, dict[str, Any] | str]
IsText = Callable[[str], bool]

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HEAD = 200_000
_FULL_XLSX_CELL = 32_767
_PARTS = re.compile(r"(?:^|\.)(?:casebody|sub_opinions|paragraphs|sentences|sections|pages)\b")
_CASE_NAMES = {"name", "case_name", "caseName", "title", "citation"}
_MOST_PATHS = 5000
_DEEPEST = 4
_LONGEST_NUMBER = 40
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"\S")
_TOO_LONG = f"is past the limit of {MAX_RECORD / MB:g} MB"

# A stream cannot be tried in one encoding and then in another, so each stray byte falls back.
codecs.register_error(
    "windows-1252",
    lambda e: (e.object[e.start : e.end].decode("cp1252", "replace"), e.end),  # type: ignore[attr-defined]
)


def record_format(path: Path) -> str | None:
    """The ending of a file of records, under any compression, or None for another file."""
    suffix = (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()
    return suffix if suffix in SUFFIXES else None


def stream_records(path: Path, is_text: IsText) -> Iterator[Numbered]:
    """Each record of a file. ``is_text`` knows a text's field by name, which shows where they are.

    A record's number is its line in JSON Lines, its row in a table, and its place in a JSON list.
    """
    kind = record_format(path)
    try:
        if kind == ".xlsx":
            yield from _workbook(path, is_text)
            return
        with _open(path) as file:
            head = file.read(_HEAD).lstrip()
        if not head:
            raise InputError(f"{path}: the file is empty")
        if kind in (".csv", ".tsv"):
            yield from _delimited(path, head, is_text)
        elif re.match(r"\{.*\}\s*\n\{", head) or (kind != ".json" and not _is_laid_out(head)):
            yield from _json_lines(path)
        else:
            yield from _json(path, head, is_text)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"{path}: cannot be read ({getattr(error, 'strerror', 0) or error})"
        ) from None


def _is_laid_out(head: str) -> bool:
    return bool(re.match(r"\[\s*\{|\{\s*\n", head))


def _open(path: Path) -> IO[str]:
    file = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    try:
        wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    except BaseException:
        file.close()
        raise
    return io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "windows-1252", newline="")


def _lines(file: IO[str], path: Path) -> Iterator[str]:
    while line := file.readline(MAX_RECORD):
        if len(line) == MAX_RECORD:
            raise InputError(f"{path}: a line {_TOO_LONG}")
        yield line.replace("\0", " ")


def _as_record(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "is not a JSON object"


def _json_lines(path: Path) -> Iterator[Numbered]:
    with _open(path) as file:
        for number, line in enumerate(_lines(file, path), start=1):
            if line := line.lstrip("\ufeff").strip():  # joined files keep their byte-order marks
                try:
                    yield number, _as_record(json.loads(line, strict=False))
                except (ValueError, RecursionError):
                    yield number, "is not valid JSON"


class _Json:
    """Python's parser on a moving window. Stricter ones refuse the NaN that pandas leaves."""

    def __init__(self, file: IO[str], path: Path) -> None:
        self.file, self.path = file, path
        self.text, self.at = "", 0

    def values(self) -> Iterator[Any]:
        """Each value that stands at the top, whole."""
        while self._peek():
            yield self._value()

    def parts(self) -> Iterator[tuple[str, Any]]:
        """Each item of a list, and each other field, under a name such as ``results.item``."""
        while self._peek():
            yield from self._parts("")

    def _parts(self, name: str) -> Iterator[tuple[str, Any]]:
        closer = {"[": "]", "{": "}"}.get(self._peek())
        if not closer or name.count(".") > _DEEPEST:
            yield name[1:], self._value()
            return
        self.at += 1
        while self._peek() != closer:
            if closer == "]":
                yield f"{name}.item"[1:], self._value()
            else:
                key = self._value()
                self._skip(":")
                yield from self._parts(f"{name}.{key}")
            if self._peek() != closer:
                self._skip(",")
        self.at += 1

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except ValueError:
                if not self._read_on():
                    raise
                continue
            # At the window's edge, a number may have been cut in two.
            if len(self.text) - end > _LONGEST_NUMBER or not self._read_on():
                self.at = end
                return value

    def _skip(self, mark: str) -> None:
        if self._peek() != mark:
            raise ValueError(mark)
        self.at += 1

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self.text, self.at)):
            self.at = len(self.text)
            if not self._read_on():
                return ""
        self.at = found.start()
        return found[0]

    def _read_on(self) -> bool:
        held = len(self.text) - self.at
        if held > MAX_RECORD:
            raise InputError(f"{self.path}: a record is damaged, or {_TOO_LONG}")
        if more := self.file.read(max(held, _HEAD)):
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def _json(path: Path, head: str, is_text: IsText) -> Iterator[Numbered]:
    number = 0
    try:
        place = "item" if head[0] == "[" else _find_list(path, is_text)
        with _open(path) as file:
            reader = _Json(file, path)
            items = (value for name, value in reader.parts() if name == place)
            values = items if place else reader.values()
            first = [] if place else list(islice(values, 2))
            for number, value in enumerate(chain(first, values), start=1):
                yield None if len(first) == 1 else number, _as_record(value)
    except InputError:
        raise
    except (ValueError, RecursionError):
        where = f" after record {number}, and the rest cannot be read" if number else ""
        raise InputError(f"{path}: the JSON is damaged{where}") from None


def _count_text(name: str, value: Any, sizes: Counter[str]) -> None:
    if isinstance(value, str):
        sizes[name] += len(value)
    elif isinstance(value, dict):
        for key, inner in value.items():
            _count_text(f"{name}.{key}", inner, sizes)
    elif isinstance(value, list):
        for inner in value:
            _count_text(f"{name}.item", inner, sizes)


def _find_list(path: Path, is_text: IsText) -> str:
    """Where an object holds its list of records, or "" if it is a record itself."""
    sizes: Counter[str] = Counter()
    # Damage is reported on the second reading, after the records that come before it.
    with _open(path) as file, suppress(ValueError):
        for name, value in _Json(file, path).parts():
            _count_text(name, value, sizes)
            if len(sizes) > _MOST_PATHS:
                break
    lists: dict[str, int] = {}
    own = 0
    for prefix, size in sizes.items():
        holder, in_list, field = prefix.partition(".item.")
        is_part = _PARTS.search(holder) or (holder == "opinions" and _CASE_NAMES & sizes.keys())
        if in_list and not is_part:
            lists[holder] = lists.get(holder, 0) + size * (is_text(field) or is_text(prefix))
        elif is_text(prefix.removesuffix(".item")):
            own += size
    with_text = [holder for holder, size in lists.items() if size > own]
    if len(with_text) > 1:
        raise InputError(
            f"{path}: more than one list holds texts ({', '.join(with_text)}): keep one"
        )
    if with_text or (len(lists) == 1 and not own and not _CASE_NAMES & sizes.keys()):
        return f"{(with_text or list(lists))[0]}.item"
    return ""


def _header(top: Iterable[Iterable[str]], is_text: IsText) -> tuple[bool, int, int]:
    """Whether a row names a text, its width, and minus its position: the best header is the max."""
    rows = [(any(map(is_text, row)), sum(map(bool, row)), -n) for n, row in enumerate(top)]
    named = [row for row in rows if row[0]]
    return max(named[:2]) if named else next((row for row in rows if row[1]), (False, 0, 0))


def _delimited(path: Path, head: str, is_text: IsText) -> Iterator[Numbered]:
    csv.field_size_limit(MAX_RECORD)
    separators = "\t,;|" if record_format(path) == ".tsv" else ",;\t|"
    separator = max(separators, key=lambda each: _header(top_rows(head, each), is_text)[:2])
    # CourtListener's bulk files put a backslash before a quotation mark.
    escape = "\\" if "html_lawbox" in head.partition("\n")[0] and '\\"' in head else None

    def rows(file: IO[str]) -> Iterator[list[str] | str]:
        dialect: dict[str, Any] = {"delimiter": separator, "escapechar": escape, "strict": True}
        reader = csv.reader(_lines(file, path), skipinitialspace=True, **dialect)
        while True:
            try:
                yield list(map(unescaped, next(reader)))
            except StopIteration:
                return
            except csv.Error:
                yield f"has a quotation mark that does not close its cell (line {reader.line_num})"

    with _open(path) as file:
        yield from _under_header(rows(file), is_text)


def _workbook(path: Path, is_text: IsText) -> Iterator[Numbered]:
    sheets = read_sheets(path)
    chosen = [sheet for sheet in sheets if _header(sheet.top, is_text)[0]] or sheets[:1]
    if len(chosen) > 1 and chosen[0].name:
        names = ", ".join(sheet.name for sheet in chosen)
        raise InputError(f"{path}: more than one sheet holds texts ({names}): hide the others")
    for sheet in chosen[:1]:
        rows = (
            f"has a cell that Excel cut off at {_FULL_XLSX_CELL:,} characters: use CSV"
            if _FULL_XLSX_CELL in map(len, row)
            else list(row)
            for row in sheet.rows()
        )
        yield from _under_header(rows, is_text, first=sheet.first)


def _under_header(
    rows: Iterator[list[str] | str], is_text: IsText, first: int = 1
) -> Iterator[Numbered]:
    top = list(islice(rows, HEADER_WITHIN))
    position = -_header([[] if isinstance(row, str) else row for row in top], is_text)[2]
    names = list(top[position]) if top else []
    # Two columns of one name must both be seen, since either could be the text.
    keys = [name if name not in names[:n] else f"{n + 1}.{name}" for n, name in enumerate(names)]
    width = max((n + 1 for n, name in enumerate(names) if name), default=0)
    for number, row in enumerate(chain(top[position + 1 :], rows), start=first + position + 1):
        if isinstance(row, str):
            yield number, row
        elif row == names or "".join(row).strip() in ("", "```"):
            continue
        elif len(row) < width or any(row[len(names) :]):
            yield number, f"has {len(row)} cells, and the header has {len(names)}"
        else:
            yield number, dict(zip(keys, row, strict=False))
