"""The bundled sample: fictional decisions, model-written and model-labelled.

``README.md`` in this folder gives the format. ``stand_ins`` gives them each corpus's shape.
"""

import re
from pathlib import Path

from reprolib.text import Document, Paragraph, Sentence, Span

FOLDER = Path(__file__).parent
_FIRST_TEST_YEAR = 2013


def cases(language: str = "en") -> list[Document]:
    """The sample's decisions in ``en`` or ``fr``, with each sentence's kind as its label.

    ``meta`` has ``title``, ``year``, ``split``, ``outcome``, ``subjects`` and ``summary``.

    >>> cases()[0].meta["outcome"]
    'dismiss'
    """
    return [_parse(block, language) for block in blocks(f"decisions-{language}.txt")]


def blocks(name: str) -> list[str]:
    """The entries of one of the sample's files, each of which opens with "= "."""
    return re.split(r"(?m)^= ", (FOLDER / name).read_text(encoding="utf-8"))[1:]


def _parse(block: str, language: str) -> Document:
    header, *lines = block.strip().split("\n")
    id, year, outcome, subjects, title = header.split(" | ")
    text, number = "", 0
    sentences: list[Sentence] = []
    paragraphs: list[Paragraph] = []
    emphasis: list[Span] = []
    for line in (line for line in lines if not line.startswith(">")):
        heading = line.startswith("[h]")
        if not heading:
            number += 1
            text += f"{number}. "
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
