"""The bundled sample: fictional decisions, model-written and model-labelled.

``README.md`` in this folder gives the format. Each loader derives its corpus's shape from these.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from reprolib.text import Document, Paragraph, Sentence, Span

FOLDER = Path(__file__).parent
_FIRST_TEST_YEAR = 2013


def cases(language: str = "en") -> list[Document]:
    """The sample's decisions in ``en`` or ``fr``, with each sentence's kind as its label.

    ``meta`` has ``title``, ``year``, ``split``, ``outcome``, ``subjects`` and ``summary``.

    >>> cases()[0].meta["outcome"]
    'dismiss'
    """
    text = (FOLDER / f"decisions-{language}.txt").read_text(encoding="utf-8")
    return [_parse(block, language) for block in re.split(r"^= ", text, flags=re.MULTILINE)[1:]]


def relabelled(
    document: Document, labels: Sequence[str | None] | None = None, **meta: Any
) -> Document:
    """The document with other sentence labels, or none, and other ``meta``."""
    labels = [None] * len(document.sentences) if labels is None else labels
    pairs = zip(document.sentences, labels, strict=True)
    return replace(document, sentences=tuple(s._replace(label=new) for s, new in pairs), meta=meta)


def _parse(block: str, language: str) -> Document:
    header, *lines = block.strip().split("\n")
    id, year, outcome, subjects, title = header.split(" | ")
    text, number = "", 0
    sentences: list[Sentence] = []
    paragraphs: list[Paragraph] = []
    emphasis: list[Span] = []
    for line in (line for line in lines if not line.startswith(">")):
        heading = line.startswith("[h]")
        number += not heading
        text += "" if heading else f"{number}. "
        opening = len(text)
        for kind, marked in re.findall(r"\[([A-Za-z])\] (.+?)(?= \[[A-Za-z]\] |$)", line):
            start = len(text)
            for index, piece in enumerate(marked.split("*")):
                if index % 2:
                    emphasis.append(Span(len(text), len(text) + len(piece), "italic"))
                text += piece
            sentences.append(Sentence(text[start:], start, len(text), len(paragraphs), kind))
            text += " "
        text = text.rstrip()
        paragraphs.append(Paragraph(opening, len(text), None if heading else str(number), heading))
        text += "\n\n"
    meta = {
        "title": title,
        "year": int(year),
        "split": "test" if int(year) >= _FIRST_TEST_YEAR else "train",
        "outcome": outcome,
        "subjects": subjects.split("; "),
        "summary": [line.removeprefix("> ") for line in lines if line.startswith(">")],
    }
    return Document(
        id,
        text[:-1],
        tuple(sentences),
        tuple(paragraphs),
        emphasis=tuple(emphasis),
        language=language,
        meta=meta,
    )
