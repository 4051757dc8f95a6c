"""Decisions as bulk sources give them: records with a text field."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from reprolib.errors import InputError
from reprolib.readers.decisions import parse_decision, read_decision
from reprolib.readers.formats.streams import record_format, stream_records
from reprolib.readers.particulars import field_key, find_particulars, from_fields
from reprolib.text import Document

# Each line names forms of one text, so the first that is filled is read.
_FORMS = (
    "text plain_text texte html_with_citations html html_lawbox html_columbia html_anon_2020 "
    "xml_harvard xml",
    "unofficial_text unofficial_text_en unofficial_text_fr",
)
_OTHER_NAMES = """casebody full_text texte_integral raw_text opinion_text judgment_text
    judgement_text decision_text case_text text_en text_fr body content contenu opinions
    sub_opinions paragraphs opinion judgment judgement jugement decision document"""
_TEXTS = [list(map(field_key, group.split())) for group in (*_FORMS, *_OTHER_NAMES.split())]
_KNOWN = frozenset(chain.from_iterable(_TEXTS))
_SAMPLE = 20  # records by which a file's text field is chosen
_LONG = 200  # characters; a shorter "decision" or "body" is a result or a court
_DEEPEST = 4


class NoDecisions(InputError):
    """A table or JSON file that holds something else."""


class Source(NamedTuple):
    """One decision, not yet parsed: a file, or a record with its ``text`` or its ``fault``."""

    path: Path
    number: int | None = None
    id: str | None = None
    text: str | None = None
    stated: Mapping[str, str] = {}
    fault: str | None = None

    def __str__(self) -> str:
        return f"{self.path}, record {self.number}" if self.number else str(self.path)

    def read(self, *, lines: bool = False, particulars: bool = False) -> Document:
        """The decision, in ``lines`` if asked, and with its ``particulars`` as ``meta``."""
        if self.fault:
            raise InputError(self.fault)
        if self.text is None:
            document = read_decision(self.path, lines=lines)
        else:
            document = parse_decision(self.text, id=str(self), lines=lines)
            document = replace(
                document, id=self.id or str(self._replace(path=Path(self.path.stem)))
            )
        if not particulars:
            return document
        found = find_particulars(document, self.path if self.text is None else self.text)
        return replace(document, meta={**found, **self.stated})


def find_sources(path: str | Path, *, column: str | None = None) -> Iterator[Source]:
    """The decisions of a file, one at a time. A bad record fails only when it is read.

    Args:
        path: One decision, or records in JSON, JSON Lines, CSV, TSV or xlsx.
        column: The text's field, with full stops between nested names. By default, a usual one.
    """
    path = Path(path)
    if not record_format(path):
        yield Source(path)
        return
    records = stream_records(path, partial(_is_text, column=column))
    first, broken = [], None
    try:
        for each in islice(records, _SAMPLE):
            first.append(each)
    except InputError as error:  # the records before the damage are still good
        broken = error
    sample = [_flat(record) for _, record in first if isinstance(record, dict)]
    if not first:
        raise broken or NoDecisions(f"{path}: holds no records")
    fields = _text_fields(sample, column, path) if sample else []
    for number, record in chain(first, records):
        source = Source(path, number)
        try:
            if isinstance(record, str):
                raise InputError(f"{source}: {record}")
            yield _with_text(source, _flat(record), fields, column)
        except InputError as error:
            yield source._replace(fault=str(error))
    if broken:
        raise broken


def _with_text(
    source: Source, record: dict[str, Any], fields: Sequence[str], column: str | None
) -> Source:
    if not any(field in record for field in fields):  # a file may join several sources
        fields = _text_fields([record], column, source)
    for field in fields:
        if (text := _text(record.get(field))).strip():
            stated = from_fields(record, field)
            return source._replace(id=stated.pop("id", None), text=text, stated=stated)
    raise InputError(f"{source}: has no text in {fields[0]!r}")


def _is_text(name: str, *, column: str | None) -> bool:
    if column:
        return field_key(name) == field_key(column) or name.startswith(f"{column}.")
    last = name.removesuffix(".data").rpartition(".")[2]  # the old casebody.data
    return len(name) < _LONG and field_key(last) in _KNOWN


def _text_fields(sample: list[dict[str, Any]], column: str | None, where: object) -> list[str]:
    """The fields in which to look for a record's text, in order."""
    sizes: dict[str, int] = {}
    for record in sample:
        for name, value in record.items():
            sizes[name] = max(sizes.get(name, 0), len(_text(value)))
    largest = ", ".join(sorted(filter(None, sizes), key=lambda name: -sizes[name])[:8])[:200]
    if column:
        if named := [name for name in sizes if field_key(name) == field_key(column)]:
            return [column] if column in named else named
        raise NoDecisions(f"{where}: has no field {column!r} (the longest are: {largest})")
    if {"start", "end", "text"} <= sizes.keys() and {"role", "section"} & sizes.keys():
        raise NoDecisions(f"{where}: holds the sentences of an earlier result, not decisions")
    found: dict[tuple[int, str], list[str]] = {}
    for number, group in enumerate(_TEXTS):
        for key in group:
            for name in sizes:
                parent, _, last = name.rpartition(".")
                if field_key(last) == key:
                    found.setdefault((number, parent), []).append(name)
    groups = list(found.values())
    long = [group for group in groups if max(map(sizes.__getitem__, group)) >= _LONG]
    sure = [group for group in groups if re.search("(?i)text|html|casebody", group[0])]
    prose = [group for group in groups if any(_is_prose(each.get(group[0])) for each in sample)]
    candidates = long or [group for group in prose if group in sure] or sure or prose
    if len(candidates) > 1:
        names = ", ".join(group[0] for group in candidates[:8])
        raise InputError(f"{where}: the text could be any of {names}: choose with `column=`")
    if not sizes:
        raise NoDecisions(f"{where}: has no fields")
    if not candidates:
        raise NoDecisions(
            f"{where}: no field has a usual name for a decision's text: "
            f"choose with `column=` (the longest are: {largest})"
        )
    return candidates[0]


def _is_prose(value: Any) -> bool:
    return len(_text(value).split(maxsplit=8)) > 8


def _flat(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested fields under dotted names. A ``casebody`` stays whole."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict) and name != "casebody" and prefix.count(".") < _DEEPEST:
            flat |= _flat(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


def _text(value: Any, depth: int = 0) -> str:
    """A field as one text: a string, a list of paragraphs or opinions, or a ``casebody``."""
    if isinstance(value, str) or depth > _DEEPEST:
        return value if isinstance(value, str) else ""
    if isinstance(value, list):
        return "\n\n".join(filter(None, (_text(part, depth + 1) for part in value)))
    if not isinstance(value, dict):
        return ""
    parts = (value.get(name) for name in ("data", "opinions", "text", "plain_text", "html"))
    text = next(filter(None, (_text(part, depth + 1) for part in parts)), "")
    if "type" not in value or not text or text.lstrip().startswith("<"):
        return text
    # An opinion has a paragraph a line, and need not say in its text that it is a dissent.
    if "dissent" in str(value["type"]).lower() and "dissent" not in text[:200].lower():
        judge = str(value.get("author") or "").partition(",")[0].strip(" .:") or "JUDGE"
        text = f"{judge}, J., dissenting.\n{text}"
    return text if "\n\n" in text else text.replace("\n", "\n\n")
