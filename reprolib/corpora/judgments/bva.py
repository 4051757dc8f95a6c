"""Decisions of the US Board of Veterans' Appeals, with extracts chosen by up to four people."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from reprolib.cache import cached
from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.corpora.sources import SOURCES
from reprolib.text import Document, Span, label_spans

# In the order that settles a tied vote.
BVA_TYPES = (
    "Issue",
    "Outcome",
    "Reasoning",
    "Evidential Support",
    "Procedural History",
    "Service History",
)


def bva(*, sample: bool = False) -> list[Document]:
    """The 117 annotated decisions of Zhong et al. (ICAIL 2019), on post-traumatic stress disorder.

    The 84 decisions that nobody annotated are left out, since they are not negatives.

    - ``text``: as published, hard-wrapped and with CRLFs, which the offsets count.
    - ``annotations``: everyone's spans. ``label`` is one of ``BVA_TYPES``; ``annotator`` is
      ``A1`` to ``A4``, the same person throughout.
    - ``Sentence.label``: the type that most annotators gave to at least half of the sentence, if
      at least half of the decision's annotators did so; otherwise None.
    - ``meta``: ``corpus``, and ``annotators`` (the one, two or four who read the decision).

    >>> bva(sample=True)[0].meta["annotators"]
    ('A1', 'A2', 'A3', 'A4')
    """
    if sample:
        return list(map(_with_consensus, stand_ins.bva()))
    return _read(fetch("bva") / SOURCES["bva"].file)  # the folder's name holds its digest


@cached
def _read(path: Path) -> list[Document]:
    data = json.loads(path.read_bytes())
    types = {kind["_id"]: kind["name"] for kind in data["types"]}
    owners = sorted({mark["owner"] for mark in data["annotations"]})
    spans = defaultdict(list)
    for mark in data["annotations"]:
        annotator = f"A{owners.index(mark['owner']) + 1}"
        span = Span(mark["start"], mark["end"], types[mark["type"]], annotator)
        spans[mark["document"]].append(span)
    cases = (
        Document.from_text(
            record["plainText"],
            id=record["name"].removesuffix(".txt"),
            annotations=tuple(sorted(spans[record["_id"]])),
        )
        for record in data["documents"]
        if record["_id"] in spans
    )
    return list(map(_with_consensus, cases))


def _with_consensus(document: Document) -> Document:
    annotators = tuple(sorted({span.annotator for span in document.annotations}))
    ballots = [
        label_spans(document.sentences, (s for s in document.annotations if s.annotator == name))
        for name in annotators
    ]
    labels = []
    for given in zip(*ballots, strict=True):
        votes = Counter(given)
        best = max(BVA_TYPES, key=votes.__getitem__)
        labels.append(best if 2 * votes[best] >= len(annotators) else None)
    return replace(document.with_labels(labels), meta={"corpus": "bva", "annotators": annotators})
