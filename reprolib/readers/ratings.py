"""Annotation exports and tables as one long table of ratings, a row for each label given."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.readers.annotations import annotators_of, names_of, read_members
from reprolib.readers.exports.members import find_members
from reprolib.readers.rating_tables import COLUMNS, read_rating_tables
from reprolib.readers.writing import TABLE_SUFFIXES
from reprolib.text import Document, Span, label_spans
from reprolib.text.labels import NO_ROLE, is_role

UNITS = ("sentences", "words")
MOST_RATINGS = 10_000_000
MOST_OVERLAPPING_LABELS = 50
# A word is what lies between spaces. Its first letter or digit decides, so "(Smith)" is Smith's.
_WORD = re.compile(r"(?:[^\s\w]*+(\w)|(\S))\S*")


def read_ratings(
    *paths: str | Path,
    unit: str | None = None,
    layer: str | None = None,
    feature: str | None = None,
    keep_empty: bool = False,
    missing: Sequence[str] | None = None,
    annotators: Sequence[str] = (),
) -> pd.DataFrame:
    """The ratings in an annotation export, or in long or wide tables.

    The columns are ``item``, ``annotator``, ``label``, ``document`` and ``text``. Where a table
    names no documents, each item is its own. ``attrs["notes"]`` says what was left out.

    Args:
        *paths: Tables, or an export's files, folders or zips.
        unit: What an export's spans label, as in :func:`ratings_from`.
        layer: The INCEpTION layer or Label Studio control to read, where there are several.
        feature: The layer's feature that holds the labels.
        keep_empty: In doccano and brat, count a document with no spans as rated, and not missing.
        missing: The cells of a table that stand for no rating, besides empty ones.
        annotators: Keep only these people.
    """
    members = find_members(paths)
    documents = read_members(members, layer=layer, feature=feature, keep_empty=keep_empty)
    if documents is None:
        tables = [
            Path(member.path)
            for member in members
            if member.path == member.root or member.suffix in TABLE_SUFFIXES
        ]
        if not tables:
            raise InputError(f"{names_of(paths)}: holds no annotation export and no table")
        if not all(table.exists() for table in tables):
            raise InputError(
                f"{names_of(paths)}: a zip with no annotation export: unzip its tables"
            )
        if unit or layer or feature or keep_empty:
            raise InputError(
                f"{names_of(paths)}: is a table, and `unit=`, `layer=`, `feature=` and "
                "`keep_empty=` are for annotation exports"
            )
        return read_rating_tables(tables, missing=missing, annotators=annotators)
    try:
        if missing:
            raise InputError("is an annotation export, and `missing=` is for tables")
        return ratings_from(documents, unit=unit, annotators=annotators, nested=True)
    except InputError as error:
        raise InputError(f"{names_of(paths)}: {error}") from None


def ratings_from(
    documents: Sequence[Document],
    *,
    unit: str | None = None,
    unlabelled: str = NO_ROLE,
    annotators: Sequence[str] = (),
    nested: bool = False,
) -> pd.DataFrame:
    """Each annotator's label for each sentence or word, with its offsets.

    A sentence takes the label that covers most of it, if that is half or more. A word takes that
    of the shortest span that it starts in.

    Args:
        documents: Documents with their annotators' spans.
        unit: "sentences" or "words". By default sentences, unless most spans are too short.
        unlabelled: The label of what no span labels.
        annotators: Keep only these people.
        nested: Give a word's other labels, if any has some, in the column ``outer``.

    >>> spans = Span(0, 11, "Issue", "ann"), Span(0, 18, "Issue", "bob")
    >>> document = Document.from_text("Is it late? It is.", id="a", annotations=spans)
    >>> ratings_from([document])
      item annotator  label document         text  start  end
    0  a:1       ann  Issue        a  Is it late?      0   11
    1  a:2       ann  other        a       It is.     12   18
    2  a:1       bob  Issue        a  Is it late?      0   11
    3  a:2       bob  Issue        a       It is.     12   18
    """
    if unit not in (None, *UNITS):
        raise InputError(f"the unit is 'sentences' or 'words', not {unit!r}")
    if len({document.id for document in documents}) < len(documents):
        raise InputError("two documents have the same id")
    everyone = sorted({name for document in documents for name in annotators_of(document)})
    if unknown := [name for name in annotators if name not in everyone]:
        raise InputError(f"no annotator is named {unknown[0]!r}: there are {', '.join(everyone)}")
    work = [(document, _spans_by(document, annotators)) for document in documents]
    spans = [span for _, by in work for own in by.values() for span in own]
    notes = Counter(reason for document in documents for reason in document.meta.get("dropped", ()))
    whole = any(document.meta.get("whole") for document in documents)
    if whole and unit:
        raise InputError("whole texts were classified, so there is no `unit=` to choose")
    lost = 0 if whole or unit == "words" else sum(_lost_spans(*one) for one in work)
    if unit is None and 2 * lost > len(spans):
        unit = "words"
    elif lost:
        notes["Spans that label no sentence, being too short or overlapped (`unit='words'`)"] = lost

    unit = "texts" if whole else unit or "sentences"
    ratings = _rate(work, unit, _blank_label(unlabelled, [span.label for span in spans], unit))
    if not nested:
        ratings = ratings.drop(columns="outer", errors="ignore")
    ratings.attrs = {"unit": unit, "notes": tuple(f"{why}: {n:,}." for why, n in notes.items())}
    return ratings


def _blank_label(unlabelled: str, used: Sequence[str], unit: str) -> str:
    """A sentence marked "Other" or "None" is like one left blank. A word so marked is a find."""
    same = [label for label in used if label.casefold() == unlabelled.casefold()]
    if unit == "words":
        return "(unlabelled)" if same else unlabelled
    if not same and unlabelled == NO_ROLE:
        same = [label for label in used if label and not is_role(label)]
    return same[0] if same else unlabelled


def _rate(
    work: Sequence[tuple[Document, dict[str, list[Span]]]], unit: str, unlabelled: str
) -> pd.DataFrame:
    columns: dict[str, list[object]] = {name: [] for name in (*COLUMNS, "start", "end")}
    outer: dict[int, tuple[str, ...]] = {}  # by row
    for document, by_annotator in work:
        words = list(_WORD.finditer(document.text)) if unit == "words" and by_annotator else []
        places = [word.span() for word in words] if unit == "words" else _sentences(document)
        if len(columns["item"]) + len(places) * len(by_annotator) > MOST_RATINGS:
            raise InputError(f"there are more than the limit of {MOST_RATINGS:,} ratings")
        shared: dict[str, Sequence[object]] = {
            "item": [f"{document.id}:{number}" for number in range(1, len(places) + 1)],
            "document": [document.id] * len(places),
            "text": [document.text[start:end] for start, end in places],
            "start": [start for start, _ in places],
            "end": [end for _, end in places],
        }
        anchors = np.array([word.start(word.lastindex or 0) for word in words], dtype=int)
        for annotator, own in by_annotator.items():
            if unit == "words":
                labels, nested = _label_words(anchors, own)
                outer |= {len(columns["label"]) + word: more for word, more in nested.items()}
            elif unit == "texts":
                labels = [own[0].label if own else None]
            else:
                labels = label_spans(document.sentences, _joined(own))
            columns["label"] += [label or unlabelled for label in labels]
            columns["annotator"] += [annotator] * len(places)
            for name, values in shared.items():
                columns[name] += values
    if outer:
        columns["outer"] = [outer.get(row, ()) for row in range(len(columns["label"]))]
    return pd.DataFrame(columns)


def _sentences(document: Document) -> list[tuple[int, int]]:
    return [(sentence.start, sentence.end) for sentence in document.sentences]


def _spans_by(document: Document, only: Sequence[str]) -> dict[str, list[Span]]:
    names = [name for name in annotators_of(document) if not only or name in only]
    spans: dict[str, list[Span]] = {name: [] for name in names}
    for span in document.annotations:
        if span.annotator in spans:
            spans[span.annotator].append(span)
    return spans


def _lost_spans(document: Document, by_annotator: dict[str, list[Span]]) -> int:
    """How many spans give their label to none of the sentences that they touch."""
    starts, ends = np.array(_sentences(document)).reshape(-1, 2).T
    lost = 0
    for spans in by_annotator.values():
        labelled: dict[str | None, list[int]] = {}
        for index, label in enumerate(label_spans(document.sentences, _joined(spans))):
            labelled.setdefault(label, []).append(index)
        firsts = np.searchsorted(ends, [span.start for span in spans], side="right")
        lasts = np.searchsorted(starts, [span.end for span in spans])
        for span, first, last in zip(spans, firsts, lasts, strict=True):
            own = labelled.get(span.label, [])
            lost += bisect_left(own, first) >= bisect_left(own, last)
    return lost


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Overlapping spans of one label as one, so that few lie over any place in the text."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.label, span.start)):
        if joined and joined[-1].label == span.label and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    starts, ends = sorted(span.start for span in joined), sorted(span.end for span in joined)
    if any(start < end for start, end in zip(starts[MOST_OVERLAPPING_LABELS:], ends, strict=False)):
        raise InputError(f"more than the limit of {MOST_OVERLAPPING_LABELS} labels overlap")
    return joined


def _label_words(
    anchors: Array, spans: Sequence[Span]
) -> tuple[list[str | None], dict[int, tuple[str, ...]]]:
    """Each word's label, from its shortest span; and the other labels of those with any."""
    _joined(spans)  # for its limit
    shortest_first = sorted(spans, key=lambda s: (s.start - s.end, s.label), reverse=True)
    reach = np.searchsorted(anchors, [(span.start, span.end) for span in shortest_first]).tolist()
    opening: dict[int, list[int]] = {}
    for rank, (first, _) in enumerate(reach):
        opening.setdefault(first, []).append(rank)
    labels: list[str | None] = [None] * len(anchors)
    outer: dict[int, tuple[str, ...]] = {}
    ranks: list[int] = []  # a heap of the spans that have opened
    until: dict[str, int] = {}  # the word at which each open label ends
    for here, stop in pairwise(sorted({edge for edges in reach for edge in edges})):
        for rank in opening.get(here, ()):
            heappush(ranks, rank)
            label = shortest_first[rank].label
            until[label] = max(until.get(label, 0), reach[rank][1])
        while ranks and reach[ranks[0]][1] <= here:
            heappop(ranks)
        until = {label: end for label, end in until.items() if end > here}
        if ranks:
            inner = shortest_first[ranks[0]].label
            labels[here:stop] = [inner] * (stop - here)
            if others := tuple(sorted(until.keys() - {inner, ""})):
                outer |= dict.fromkeys(range(here, stop), others)
    return labels, outer
