"""Exports of Label Studio, doccano, brat and INCEpTION, as documents with everyone's spans."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from reprolib.errors import InputError
from reprolib.readers.exports import brat, doccano, inception, label_studio
from reprolib.readers.exports.marking import UNTOUCHED, Layer, Marking, distinct_names, plain_text
from reprolib.readers.exports.members import Member, find_members
from reprolib.readers.exports.offsets import line_feed_places
from reprolib.readers.tables import unify_labels
from reprolib.text import Document, Span

TOOLS = {"INCEpTION": inception, "brat": brat, "Label Studio": label_studio, "doccano": doccano}
_REPLACED = "Annotations dropped for a later one of the same document by the same annotator"
_NO_CHOICE = "Ratings missing because the annotator chose no class"
_NO_LABEL = "Spans dropped for having no label or no text"
_UNRATED = "Documents that nobody rated"
_UNSHARED = "Documents that are in only one of the files, which share no task"
_NOT_READ = {  # each tool's own fields
    "Prodigy": re.compile(r"_(?:input_hash|task_hash|view_id|session_id|annotator_id)"),
    "Argilla": re.compile(r"_server_id|annotation_agent|.+\.responses(?:\.users)?"),
}
_NOT_SPACE = re.compile(r"\S|\Z")


def read_annotations(
    *paths: str | Path,
    layer: str | None = None,
    feature: str | None = None,
    keep_empty: bool = False,
) -> list[Document]:
    """The documents of an export of Label Studio, doccano, brat or INCEpTION.

    Each document has every annotator's spans in ``annotations``. ``meta["annotators"]`` names
    those who rated it, and ``meta["dropped"]`` has a reason for each thing left out.

    Args:
        *paths: The export's files, folders or zips.
        layer: The INCEpTION layer or Label Studio control to read, where there are several.
        feature: The layer's feature that holds the labels.
        keep_empty: In doccano and brat, count a document with no spans as rated, and not missing.
    """
    members = find_members(paths)
    documents = read_members(members, layer=layer, feature=feature, keep_empty=keep_empty)
    if documents is None:
        raise InputError(f"{names_of(paths)}: not an export of {', '.join(TOOLS)}")
    return documents


def read_members(
    members: Sequence[Member], *, layer: str | None, feature: str | None, keep_empty: bool
) -> list[Document] | None:
    """As :func:`read_annotations`, or None where no file belongs to a tool."""
    for member in members:
        _refuse_other_tools(member)
    found = {name: chosen for name, tool in TOOLS.items() if (chosen := tool.select(members))}
    if not found:
        return None
    where = names_of(dict.fromkeys(member.root for member in members))
    if len(found) > 1:
        raise InputError(f"{where}: holds exports of {' and '.join(found)}: give one of them")
    [(tool, chosen)] = found.items()
    markings = _named_apart(list(TOOLS[tool].read(chosen, members)))
    reasons = _report_faults(markings)
    try:
        wanted = _choose_layer(markings, layer, feature)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    typed = [span.label for marking in markings for span in marking.layers.get(wanted, ())]
    # A layer whose spans carry no values is itself the label.
    labels = unify_labels(map(str, typed)) if any(typed) else {"": _short(wanted.name)}
    labels = {typed: _valid(label) for typed, label in labels.items()}

    grouped: dict[Hashable, list[Marking]] = {}
    for marking in markings:
        if keep_empty and marking.missing == UNTOUCHED and not marking.faults:
            marking = marking._replace(missing=None)
        grouped.setdefault(marking.key, []).append(marking)
    rated = [marking for marking in markings if marking.annotator]
    alone = len({m.annotator for m in rated}) == 1 < len({m.source for m in rated})
    unshared = [_UNSHARED] * (alone and tool == "Label Studio")
    documents: dict[str, Document] = {}
    for number, group in enumerate(grouped.values(), start=1):
        name = _valid(group[0].document)
        while name in documents:  # each project numbers its own tasks
            name = f"{name} ({number})"
        faults = [reasons[fault.moved] for marking in group for fault in marking.faults]
        documents[name] = _document(name, group, wanted, labels, faults + unshared)
    return list(documents.values())


def annotators_of(document: Document) -> Sequence[str]:
    """Who rated a document: those whom its export names, or else those who marked a span."""
    marked = sorted({span.annotator for span in document.annotations})
    return list(document.meta.get("annotators", marked))


def names_of(paths: Iterable[str | Path]) -> str:
    """Some paths, short enough to open a message."""
    first, *rest = [*map(str, paths)] or ["no path"]
    return f"{first} and {len(rest)} more" if len(rest) > 1 else " and ".join([first, *rest])


def _refuse_other_tools(member: Member) -> None:
    if {"item", "annotator", "label"} <= member.fields:  # a table, whatever it was made from
        return
    tools = [tool for tool, own in _NOT_READ.items() if any(map(own.fullmatch, member.fields))]
    if tools or {"fields", "responses"} <= member.fields:
        raise InputError(
            f"{member.path}: this is an export of {tools[0] if tools else 'Argilla'}, which cannot "
            "be read: make a table with the columns item, annotator and label"
        )


def _report_faults(markings: Sequence[Marking]) -> dict[bool, str]:
    """What to say of the moved spans, and of the dropped ones. More than a few are refused."""
    faults = [
        (fault.moved, _valid(": ".join(filter(None, [str(m.source), m.place, fault.message]))))
        for m in markings
        for fault in m.faults
    ]
    read = sum(len(spans) for marking in markings for spans in marking.layers.values())
    spans = read + sum(not moved for moved, _ in faults)
    if faults and (len(faults) > max(2, spans / 10) or 2 * len(faults) >= spans):
        raise InputError(
            f"{faults[0][1]} ({len(faults):,} of {spans:,} spans do not fit: was the text changed?)"
        )
    what = {True: "moved to their quote nearby", False: "dropped for not fitting their text"}
    return {moved: f"Spans {what[moved]} (first, {where})" for moved, where in reversed(faults)}


def _named_apart(markings: list[Marking]) -> list[Marking]:
    """People who each ran their own copy of a tool are all its first user: go by their files."""
    rated = [marking for marking in markings if marking.annotator]
    users = {(marking.source, marking.annotator) for marking in rated}
    one_name = len({name for _, name in users}) == 1
    a_number_each = len(dict(users)) == len(users) and all(name.isdigit() for _, name in users)
    slots = {(m.key, m.annotator, m.source) for m in rated}
    files_overlap = len({slot[:2] for slot in slots}) < len(slots)
    if not (files_overlap and (one_name or a_number_each)):
        return markings
    names = distinct_names({marking.source: marking.source.stem for marking in markings})
    return [m._replace(annotator=m.annotator and names[m.source]) for m in markings]


def _choose_layer(markings: Sequence[Marking], layer: str | None, feature: str | None) -> Layer:
    valued: dict[Layer, bool] = {}
    for marking in markings:
        for kind, spans in marking.layers.items():
            if spans:
                valued[kind] = valued.get(kind, False) or any(span.label for span in spans)
    if not valued:
        raise InputError("the export holds no annotations")
    kinds = list(valued)
    if layer is None:  # spans before classes, and a project's own layers before built-in ones
        kinds = [kind for kind in kinds if not kind.whole] or kinds
        kinds = [kind for kind in kinds if "custom." in kind.name] or kinds
    name = _choose("layer", layer, [kind.name for kind in kinds])
    kinds = [kind for kind in kinds if kind.name == name]
    if feature is None:
        kinds = [kind for kind in kinds if valued[kind]] or kinds[:1]
    name = _choose("feature", feature, [kind.feature for kind in kinds])
    return next(kind for kind in kinds if kind.feature == name)


def _choose(what: str, asked: str | None, names: Sequence[str]) -> str:
    names = sorted(set(names))
    fitting = [
        name
        for name in names
        if asked is None or asked.casefold() in (name.casefold(), _short(name).casefold())
    ]
    if len(fitting) == 1:
        return fitting[0]
    problem = f"more than one {what} has labels" if fitting else f"no {what} is named {asked!r}"
    raise InputError(f"{problem}: choose with `{what}=` among {', '.join(names) or 'none'}")


def _short(layer: str) -> str:
    return layer.rpartition(".")[2]


def _valid(text: str) -> str:
    """JSON can hold half an emoji, which no file or terminal can. Offsets stay as they are."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _document(
    name: str, group: list[Marking], layer: Layer, labels: dict[str, str], dropped: list[str]
) -> Document:
    latest: dict[str, Marking] = {}
    for marking in _on_one_text(group):
        if marking.missing or (layer.whole and marking.annotator and not marking.layers.get(layer)):
            dropped.append(marking.missing or _NO_CHOICE)
        elif marking.annotator:
            if marking.annotator in latest:
                dropped.append(_REPLACED)
            latest[_valid(marking.annotator)] = marking
    first = next(iter(latest.values()), group[0])
    text, spans = _valid(first.text), []
    for annotator, marking in latest.items():
        for span in marking.layers.get(layer, ()):
            span = _trimmed(text, span._replace(label=labels[span.label], annotator=annotator))
            if span.label and (span.start < span.end or layer.whole):
                spans.append(span)
            else:
                dropped.append(_NO_LABEL)
    if sentences := [Span(0, len(text))] if layer.whole else first.sentences:
        document = Document.from_spans(text, [_trimmed(text, s) for s in sentences], id=name)
    else:
        document = Document.from_text(text, id=name)
    if not latest:
        dropped.append(_UNRATED)
    meta = {"annotators": tuple(sorted(latest)), "dropped": tuple(dropped), "whole": layer.whole}
    return replace(document, annotations=tuple(sorted(spans)), meta=meta)


def _trimmed(text: str, span: Span) -> Span:
    first = _NOT_SPACE.search(text, span.start, span.end)
    start, end = first.start() if first else min(span.end, len(text)), min(span.end, len(text))
    while end > start and text[end - 1].isspace():
        end -= 1
    return span._replace(start=start, end=end)


def _on_one_text(group: list[Marking]) -> list[Marking]:
    """Copies of a document may differ in their line ends, and in nothing else."""
    if all(marking.text == group[0].text for marking in group):
        return group
    plain, moved = plain_text(group[0].text), []
    for marking in group:
        if plain_text(marking.text) != plain:
            raise InputError(
                f"{marking.source}: its text differs from that of {group[0].source}, "
                "so their spans cannot be compared"
            )
        move = line_feed_places(marking.text)
        layers = {layer: [*map(move, spans)] for layer, spans in marking.layers.items()}
        sentences = [*map(move, marking.sentences)]
        moved.append(marking._replace(text=plain, layers=layers, sentences=sentences))
    return moved
