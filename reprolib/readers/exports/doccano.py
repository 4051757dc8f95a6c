"""doccano's JSONL export: a file for each member of the project, a line for each document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.exports import offsets
from reprolib.readers.exports.marking import (
    UNTOUCHED,
    Layer,
    Marking,
    as_name,
    text_key,
    whole_text,
)
from reprolib.readers.exports.members import Member
from reprolib.text import Span

# The export says neither what it counts nor what a span holds. Its usual way comes first.
_COUNTINGS = offsets.UTF16, offsets.CHARACTERS, offsets.GRAPHEMES, offsets.UTF16_CRLF_AS_ONE
_LABEL_FIELDS = ("entities", "label", "labels", "cats")


def select(members: Sequence[Member]) -> list[Member]:
    """The files that are doccano's. A table in JSON Lines has an item, and no list of labels."""
    return [member for member in members if _is_document(member.first_record)]


def read(chosen: Sequence[Member], _: Sequence[Member]) -> Iterator[Marking]:
    """Each member's file lists every document, so an empty list may mean "never opened"."""
    named = [member for member in chosen if member.path.stem != "all"]
    if not named:
        raise InputError(
            f"{chosen[0].path}: this export of a shared doccano project names no annotators: "
            "agreement needs a project that does not share annotations, with a file a member"
        )
    for member in named:
        seen: Counter[str] = Counter()
        for number, record in enumerate(member.records(), start=1):
            with member.reading("a doccano document", f"document {number}"):
                text = as_name(record["text"] if "text" in record else record["data"])
                layers = _layers(record, text)
                name = as_name(record.get("id", number))
                missing = None if layers else UNTOUCHED
                key = text_key(text, seen)
                yield Marking(key, name, text, member.path.stem, layers, member.path, missing)


def _label_lists(record: dict[str, Any]) -> list[list[Any]]:
    return [record[field] for field in _LABEL_FIELDS if isinstance(record.get(field), list)]


def _is_document(record: dict[str, Any]) -> bool:
    lists = _label_lists(record)
    has_text = isinstance(record.get("text", record.get("data")), str)
    has_spans = any(isinstance(mark, list | dict) for marks in lists for mark in marks)
    is_table = any(key.strip().lower() in ("item", "annotator") for key in record)
    return bool(lists) and has_text and (has_spans or "Comments" in record or not is_table)


def _layers(record: dict[str, Any], text: str) -> dict[Layer, list[Span]]:
    lists = _label_lists(record)
    if not lists:
        raise KeyError("label")
    marks = [
        (mark["start_offset"], mark["end_offset"], mark["label"])
        if isinstance(mark, dict)
        else mark
        for marks in lists
        for mark in marks
    ]
    triples = [mark for mark in marks if isinstance(mark, list | tuple)]
    ranges = [offsets.as_range(start, end) for start, end, _ in triples]
    places = offsets.Offsets(text).by_edges(ranges, _COUNTINGS)
    spans = [Span(*place, as_name(mark[2])) for place, mark in zip(places, triples, strict=True)]
    classes = whole_text(text, [mark for mark in marks if not isinstance(mark, list | tuple)])
    layers = {Layer("spans"): spans, Layer("classes", whole=True): classes}
    return {layer: found for layer, found in layers.items() if found}
