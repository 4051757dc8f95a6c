"""Indian Supreme Court judgments, each with two experts' extractive summaries."""

from collections.abc import Iterator
from pathlib import Path

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.text import Document, split_sentences

IN_EXT_SECTIONS = ("FACTS", "ARGUMENT", "ISSUE", "STATUTE", "ANALYSIS", "RULING")
_EXPERTS = ("A1", "A2")


def in_ext(*, sample: bool = False) -> list[Document]:
    """The 50 lower-cased judgments of Bhattacharya et al. (ICAIL 2021).

    It needs two sources: ``in-ext``, and ``law-ai`` for the summaries' rulings.

    - ``Sentence.label``: ``F`` facts, ``RLC`` ruling of the lower court, ``A`` argument, ``S``
      statute, ``P`` precedent, ``R`` reasoning or ``RPC`` ruling. There is no Issue.
    - ``meta``: ``corpus``, and ``summaries``, which maps ``A1`` and ``A2`` to a list of
      ``(sentence, section)``, with sections from ``IN_EXT_SECTIONS``. The sentences are edited
      extracts, and those of ``RULING`` are split here.

    The two summaries share most of their lines. Their kappa does not measure agreement, and both
    belong on the same side of a split.

    >>> in_ext(sample=True)[0].meta["summaries"]["A1"][-1][1]
    'RULING'
    """
    if sample:
        return list(stand_ins.in_ext(IN_EXT_SECTIONS))
    data = fetch("in-ext") / "data"
    rulings = fetch("law-ai") / "IN-Ext" / "summary" / "segment-wise"
    documents = []
    for path in sorted((data / "judgement").glob("*.txt")):
        rows = [line.rpartition("\t") for line in _lines(path)]
        summaries = {
            expert: [
                *_sections(data / "summary" / expert / path.name),
                *_ruling(rulings / expert / "judgement" / path.name),
            ]
            for expert in _EXPERTS
        }
        texts, labels = [row[0].strip() for row in rows], [row[2] for row in rows]
        meta = {"corpus": "in-ext", "summaries": summaries}
        documents.append(Document.from_sentences(texts, labels=labels, id=path.stem, meta=meta))
    return documents


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    return [line.strip() for line in lines if line.strip()]


def _sections(path: Path) -> Iterator[tuple[str, str]]:
    section = IN_EXT_SECTIONS[0]
    for line in _lines(path):
        if line in IN_EXT_SECTIONS:
            section = line
        else:
            yield line, section


def _ruling(path: Path) -> list[tuple[str, str]]:
    text = " ".join(_lines(path))
    return [(text[start:end], "RULING") for start, end in split_sentences(text)]
