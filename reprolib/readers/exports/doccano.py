"""doccano's JSONL export: a line for each document.

Each member has a file, except in early versions, where each mark names its ``user``.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.exports import offsets
from reprolib.readers.exports.label_studio_rows import is_flat
from reprolib.readers.exports.marking import (
    UNTOUCHED,
    Layer,
    Marking,
    as_name,
    plain_text,
    whole_text,
)
from reprolib.readers.exports.members import Member
from reprolib.text import Span

# The export says neither what it counts nor what a span holds. Its usual way comes first.
_COUNTINGS = offsets.UTF16, offsets.CHARACTERS, offsets.GRAPHEMES, offsets.UTF16_CRLF_AS_ONE
_LABEL_FIELDS = ("entities", "label", "labels", "cats", "annotations")


def select(members: Sequence[Member]) -> list[Member]:
    """The files that are doccano's. A table in JSON Lines has an item, and no list of labels."""
    return [m for m in members if _is_document(m.first_record) and not is_flat(m)]


def read(chosen: Sequence[Member], _members: Sequence[Member]) -> Iterator[Marking]:
    """Each member's file lists every document, so an empty list may mean "never opened"."""
    files = [(member, list(member.records())) for member in chosen]
    users = [_users(member, records) for member, records in files]
    if not any(users):
        raise InputError(
            f"{chosen[0].path}: this export of a shared doccano project names no annotators: "
            "agreement needs a project that does not share annotations, with a file a member"
        )
    numbers = [used for _, records in files if (used := _label_numbers(records))]
    if len(numbers) > 1 and len(set().union(*numbers)) == sum(map(len, numbers)):
        raise InputError(
            f"{chosen[0].path}: each doccano file numbers its labels in its own way: "
            "export them with text labels"
        )
    for (member, records), everyone in zip(files, users, strict=True):
        seen: Counter[str] = Counter()
        for number, record in enumerate(records, start=1):
            place = f"document {number}"
            with member.reading("a doccano document", place):
                text = as_name(record["text"] if "text" in record else record["data"])
                name, plain = as_name(record.get("id", number)), plain_text(text)
                seen[plain] += 1
                key = plain, seen[plain]  # by the text, since ids differ between projects
                work: dict[str, list[Any]] = {user: [] for user in everyone}
                for mark in _marks(record) if everyone else ():
                    work[_user(mark) or member.path.stem].append(mark)
                for user, marks in work.items():
                    layers, faults = _layers(marks, text)
                    missing = None if layers else UNTOUCHED
                    yield Marking(
                        key, name, text, user, layers, member.path, missing, (), faults, place
                    )


def _users(member: Member, records: Sequence[Any]) -> list[str]:
    """Those whom the marks name, or else the file's owner. A shared project's file has none."""
    users = set()
    for number, record in enumerate(records, start=1):
        with member.reading("a doccano document", f"document {number}"):
            users |= set(map(_user, _marks(record)))
    return sorted(users - {""}) or [member.path.stem] * (member.path.stem != "all")


def _user(mark: Any) -> str:
    return as_name(mark.get("user", "")) if isinstance(mark, dict) else ""


def _label_numbers(records: Sequence[Any]) -> set[int]:
    """Early versions write a label's number in the database, which differs between projects."""
    labels = [mark.get("label") for record in records for mark in _marks(record) if _user(mark)]
    return {label for label in labels if isinstance(label, int)}


def _marks(record: dict[str, Any]) -> list[Any]:
    if not (lists := _label_lists(record)):
        raise KeyError("label")
    return [mark for marks in lists for mark in marks]


def _label_lists(record: dict[str, Any]) -> list[list[Any]]:
    lists = {field: record[field] for field in _LABEL_FIELDS if isinstance(record.get(field), list)}
    if not all(map(_user, lists.get("annotations", ()))):  # other tools have such a field too
        del lists["annotations"]
    return list(lists.values())


def _is_document(record: dict[str, Any]) -> bool:
    lists = _label_lists(record)
    has_text = isinstance(record.get("text", record.get("data")), str)
    has_spans = any(isinstance(mark, list | dict) for marks in lists for mark in marks)
    is_table = any(key.strip().lower() in ("item", "annotator") for key in record)
    return bool(lists) and has_text and (has_spans or "Comments" in record or not is_table)


def _layers(marks: Sequence[Any], text: str) -> tuple[dict[Layer, list[Span]], list[offsets.Fault]]:
    triples, classes = [], []
    for mark in marks:
        if isinstance(mark, list):
            triples.append(mark)
        elif not isinstance(mark, dict):
            classes.append(mark)
        elif _user(mark) and not any(key.startswith("start") for key in mark):
            classes.append(mark["label"])
        else:
            triples.append([mark["start_offset"], mark["end_offset"], mark["label"]])
    counted = offsets.Offsets(text)
    places = counted.by_edges([(start, end) for start, end, _ in triples], _COUNTINGS)
    spans = [Span(*at, as_name(mark[2])) for at, mark in zip(places, triples, strict=True) if at]
    layers = {Layer("spans"): spans, Layer("classes", whole=True): whole_text(text, classes)}
    return {layer: found for layer, found in layers.items() if found}, counted.faults
