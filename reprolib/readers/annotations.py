"""Exports of Label Studio, doccano, brat and INCEpTION, as documents with everyone's spans."""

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
    found = {name: chosen for name, tool in TOOLS.items() if (chosen := tool.select(members))}
    if not found:
        return None
    where = names_of(dict.fromkeys(member.root for member in members))
    if len(found) > 1:
        raise InputError(f"{where}: holds exports of {' and '.join(found)}: give one of them")
    [(tool, chosen)] = found.items()
    markings = _named_apart(list(TOOLS[tool].read(chosen, members)))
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
        if keep_empty and marking.missing == UNTOUCHED:
            marking = marking._replace(missing=None)
        grouped.setdefault(marking.key, []).append(marking)
    documents: dict[str, Document] = {}
    for number, group in enumerate(grouped.values(), start=1):
        name = _valid(group[0].document)
        while name in documents:  # each project numbers its own tasks
            name = f"{name} ({number})"
        documents[name] = _document(name, group, wanted, labels)
    return list(documents.values())


def annotators_of(document: Document) -> Sequence[str]:
    """Who rated a document: those whom its export names, or else those who marked a span."""
    marked = sorted({span.annotator for span in document.annotations})
    return list(document.meta.get("annotators", marked))


def names_of(paths: Iterable[str | Path]) -> str:
    """Some paths, short enough to open a message."""
    first, *rest = [*map(str, paths)] or ["no path"]
    return f"{first} and {len(rest)} more" if len(rest) > 1 else " and ".join([first, *rest])


def _named_apart(markings: list[Marking]) -> list[Marking]:
    """People who each ran their own copy of a tool are all its first user: go by their files."""
    rated = [marking for marking in markings if marking.annotator]
    one_name = len({marking.annotator for marking in rated}) == 1
    files_overlap = len({m.key for m in rated}) < len({(m.key, m.source) for m in rated})
    if not (one_name and files_overlap):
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


def _document(name: str, group: list[Marking], layer: Layer, labels: dict[str, str]) -> Document:
    dropped: list[str] = []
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
    marked = text[span.start : span.end]
    start = min(span.start + len(marked) - len(marked.lstrip()), len(text))
    return span._replace(start=start, end=start + len(marked.strip()))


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
