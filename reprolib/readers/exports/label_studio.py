"""Label Studio's export: a list of tasks, each with every annotator's results."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.columns import is_prose
from reprolib.readers.exports import label_studio_rows
from reprolib.readers.exports.marking import Layer, Marking, as_name, plain_text, whole_text
from reprolib.readers.exports.members import Member
from reprolib.readers.exports.offsets import CHARACTERS, UTF16, Fault, Offsets
from reprolib.text import Span

SKIPPED = "Ratings missing because the annotator skipped the task"
_LINK = re.compile(r"(?:[a-z][a-z\d-]*://|/data/)\S+")
_UPLOAD = re.compile(r"\A\S*?upload/\d+/[\da-f]{8}-(?=\S+\Z)")  # differs for each upload of a file
_TASK_FIELDS = ("annotations", "completions", "predictions")
_CLASS_KINDS = ("choices", "taxonomy", "rating", "number", "pairwise")

Work = tuple[dict[Layer, list[Span]], list[Fault]]


def select(members: Sequence[Member]) -> list[Member]:
    """The files that are Label Studio's."""
    return [
        member
        for member in members
        if label_studio_rows.is_flat(member)
        or (isinstance(member.first_record.get("data"), dict) and member.fields & {*_TASK_FIELDS})
    ]


def read(chosen: Sequence[Member], _members: Sequence[Member]) -> Iterator[Marking]:
    """Each annotation, oldest first. Predictions and drafts are nobody's rating."""
    flat = label_studio_rows.read_tasks(list(filter(label_studio_rows.is_flat, chosen)))
    tasks: list[list[Marking]] = []
    contents: list[dict[str, str]] = []
    kinds = set()
    for member in chosen:
        for number, task in enumerate(flat.get(member.path) or member.records(), start=1):
            name = str(task.get("id", number) if isinstance(task, dict) else number)
            with member.reading("a Label Studio task", f"task {name:.40}"):
                done = task.get("annotations") or task.get("completions") or []
                done = sorted(done, key=lambda one: one.get("updated_at") or "")
                results = [[] if _skipped(one) else one.get("result") or [] for one in done]
                kinds |= {str(result.get("type")) for own in results for result in own}
                text, work = _text_and_work(task["data"], results)
                text = _UPLOAD.sub("", text)
                blank = Marking(None, name, text, "", {}, member.path, place=f"task {name:.40}")
                markings = [
                    blank._replace(
                        annotator=_annotator(one),
                        layers=layers,
                        faults=faults,
                        missing=SKIPPED if _skipped(one) else None,
                    )
                    for one, (layers, faults) in zip(done, work, strict=True)
                ]
                tasks.append(markings or [blank])
                data = task["data"].items()
                contents.append({key: plain_text(_UPLOAD.sub("", str(v))) for key, v in data})
    if kinds and not kinds & {"labels", *_CLASS_KINDS}:
        unread = ", ".join(sorted(kinds))
        raise InputError(f"{chosen[0].path}: Label Studio's {unread:.80} results cannot be read")
    yield from _matched(tasks, contents, classified="labels" not in kinds)


def _matched(
    tasks: Sequence[list[Marking]], contents: Sequence[dict[str, str]], *, classified: bool
) -> Iterator[Marking]:
    """Match tasks across files by what they hold, since ids differ between projects.

    Every text counts, as in a premise with its hypothesis. A short field may be a project's own
    row number, so it counts only where it tells tasks apart and leaves most of them matched.
    """
    sources = [task[0].source for task in tasks]
    keys: list[Hashable] = [plain_text(task[0].text) for task in tasks]

    def repeats(keys: Sequence[Hashable]) -> int:
        return len(keys) - len(set(zip(sources, keys, strict=True)))

    def matches(keys: Sequence[Hashable]) -> int:
        return len(keys) - repeats(keys) - len(set(keys))

    needs_every_text = classified and repeats(keys) > 0
    first = contents[0] if contents else {}
    fields = [field for field in first if all(content.get(field) for content in contents)]
    fields.sort(key=lambda field: first[field].isdigit())
    texts = [field for field in fields if is_prose([content[field] for content in contents])]
    for field in dict.fromkeys([*texts, *fields]):
        finer: list[Hashable] = [(key, c[field]) for key, c in zip(keys, contents, strict=True)]
        if field in texts or (repeats(keys) and 2 * matches(finer) >= matches(keys)):
            keys = finer
    seen: Counter[Hashable] = Counter()
    for task, content, source, key in zip(tasks, contents, sources, keys, strict=True):
        seen[source, key] += 1
        text = task[0].text
        if needs_every_text:
            text = "\n\n".join(dict.fromkeys([plain_text(text), *map(content.__getitem__, texts)]))
        for marking in task:
            yield marking._replace(key=(key, seen[source, key]), text=text)


def _skipped(annotation: dict[str, Any]) -> bool:
    return bool(annotation.get("was_cancelled") or annotation.get("skipped"))


def _annotator(annotation: dict[str, Any]) -> str:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    if who is None or who == "":
        raise InputError("an annotation has no 'completed_by', so its annotator is unknown")
    return as_name(who)


def _text_and_work(
    data: dict[str, Any], results: Sequence[Sequence[dict[str, Any]]]
) -> tuple[str, list[Work]]:
    """The project names the field that holds the text, so take the likeliest that the spans fit."""
    targets = {result.get("to_name") for own in results for result in own}
    fields = [key for key, value in data.items() if isinstance(value, str)]
    fields.sort(key=lambda key: (key not in targets, key != "text", -len(data[key])))
    readings: list[tuple[int, str, list[Work]]] = []
    for field in fields:
        if readings and _LINK.fullmatch(data[field]):
            continue
        offsets = Offsets(data[field])
        work = [_work(own, offsets) for own in results]
        if not offsets.faults:
            return data[field], work
        readings.append((sum(not fault.moved for fault in offsets.faults), data[field], work))
    if not readings:
        raise InputError("the task's data holds no text")
    return min(readings, key=lambda reading: reading[0])[1:]


def _work(results: Sequence[dict[str, Any]], offsets: Offsets) -> Work:
    layers: dict[Layer, list[Span]] = {}
    unquoted, earlier_faults = [], len(offsets.faults)
    for result in results:
        kind, value = result.get("type"), result.get("value")
        name = as_name(result.get("from_name", ""))
        if kind in ("hypertextlabels", "paragraphlabels") or (
            kind == "labels" and "startOffset" in result["value"]
        ):
            raise InputError("its spans are on HTML or dialogue, and only a Text tag can be read")
        if kind in _CLASS_KINDS and value and "start" not in value:
            given = value["selected" if kind == "pairwise" else kind]
            if kind == "taxonomy":
                given = [" > ".join(path) for path in given]
            classes = given if isinstance(given, list) else [given]
            layers[Layer(name, whole=True)] = whole_text(offsets.text, classes)
        elif kind == "labels" and value:
            if _LINK.fullmatch(offsets.text):
                raise InputError("it holds a link in place of its text: put the texts in the tasks")
            place = value["start"], value["end"]
            labels = [as_name(label) for label in value.get("labels") or [""]]
            spans = layers.setdefault(Layer(name), [])
            if value.get("text"):
                quoted = offsets.by_quote([place], value["text"])
                spans += [Span(*found, label) for found in quoted for label in labels]
            else:
                unquoted.append((place, labels, spans))
    places = offsets.by_edges([place for place, _, _ in unquoted], [CHARACTERS, UTF16])
    for found, (_, labels, spans) in zip(places, unquoted, strict=True):
        spans += [Span(*found, label) for label in labels] if found else []
    return layers, offsets.faults[earlier_faults:]
