"""Label Studio's JSON export: a list of tasks, each with every annotator's results."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.exports.marking import Layer, Marking, as_name, text_key, whole_text
from reprolib.readers.exports.members import Member
from reprolib.readers.exports.offsets import CHARACTERS, UTF16, Offsets, as_range
from reprolib.text import Span

SKIPPED = "Ratings missing because the annotator skipped the task"
_LINK = re.compile(r"(?:[a-z][a-z\d-]*://|/data/)\S+")
_TASK_FIELDS = ("annotations", "completions", "predictions")


def select(members: Sequence[Member]) -> list[Member]:
    """The files that are Label Studio's."""
    for member in members:
        if {"annotation_id", "annotator", "lead_time"} <= member.first_record.keys():
            raise InputError(f"{member.path}: this is Label Studio's JSON-MIN: export as JSON")
    return [
        member
        for member in members
        if "data" in member.first_record and any(key in member.first_record for key in _TASK_FIELDS)
    ]


def read(chosen: Sequence[Member], _: Sequence[Member]) -> Iterator[Marking]:
    """Each annotation, oldest first. Predictions and drafts are nobody's rating."""
    for member in chosen:
        seen: Counter[str] = Counter()
        for number, task in enumerate(member.records(), start=1):
            name = str(task.get("id", number) if isinstance(task, dict) else number)
            with member.reading("a Label Studio task", f"task {name:.40}"):
                done = task.get("annotations") or task.get("completions") or []
                done = sorted(done, key=lambda one: one.get("updated_at") or "")
                text, work = _text_and_layers(task["data"], done)
                key = text_key(text, seen)
                if not done:
                    yield Marking(key, name, text, "", {}, member.path)
                for one, layers in zip(done, work, strict=True):
                    missing = SKIPPED if _skipped(one) else None
                    yield Marking(key, name, text, _annotator(one), layers, member.path, missing)


def _skipped(annotation: dict[str, Any]) -> bool:
    return bool(annotation.get("was_cancelled") or annotation.get("skipped"))


def _annotator(annotation: dict[str, Any]) -> str:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    if who is None or who == "":
        raise InputError("an annotation has no 'completed_by', so its annotator is unknown")
    return as_name(who)


def _text_and_layers(
    data: dict[str, Any], done: Sequence[dict[str, Any]]
) -> tuple[str, list[dict[Layer, list[Span]]]]:
    """The project names the field that holds the text, so take the likeliest that the spans fit."""
    results = [[] if _skipped(one) else one.get("result") or [] for one in done]
    targets = {result.get("to_name") for own in results for result in own}
    fields = [key for key, value in data.items() if isinstance(value, str)]
    fields.sort(key=lambda key: (key not in targets, key != "text", -len(data[key])))
    errors = []
    for field in fields:
        offsets = Offsets(data[field])
        try:
            return data[field], [_layers(own, offsets) for own in results]
        except InputError as error:
            errors.append(error)
    raise errors[0] if errors else InputError("the task's data holds no text")


def _layers(results: Sequence[dict[str, Any]], offsets: Offsets) -> dict[Layer, list[Span]]:
    layers: dict[Layer, list[Span]] = {}
    unquoted = []
    for result in results:
        kind, value = result.get("type"), result.get("value")
        name = as_name(result.get("from_name", ""))
        if kind in ("hypertextlabels", "paragraphlabels") or (
            kind == "labels" and "startOffset" in result["value"]
        ):
            raise InputError("its spans are on HTML or dialogue, and only a Text tag can be read")
        if kind in ("choices", "rating") and value and "start" not in value:
            classes = value["choices"] if kind == "choices" else [value["rating"]]
            layers[Layer(name, whole=True)] = whole_text(offsets.text, classes)
        elif kind == "labels" and value:
            if _LINK.fullmatch(offsets.text):
                raise InputError("it holds a link in place of its text: put the texts in the tasks")
            place = as_range(value["start"], value["end"])
            labels = [as_name(label) for label in value.get("labels") or [""]]
            spans = layers.setdefault(Layer(name), [])
            if value.get("text"):
                found = offsets.by_quote([place], value["text"])[0]
                spans += [Span(*found, label) for label in labels]
            else:
                unquoted.append((place, labels, spans))
    places = offsets.by_edges([place for place, _, _ in unquoted], [CHARACTERS, UTF16])
    for found, (_, labels, spans) in zip(places, unquoted, strict=True):
        spans += [Span(*found, label) for label in labels]
    return layers
