"""French and US decisions, each divided into its functional parts by two people."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from random import Random

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import cases
from reprolib.text import Document, Span

# Where one annotator's spans overlap, the authors let a later type here cover an earlier one.
LEX_ROSETTA_TYPES = (
    "Out of Scope",
    "Background",
    "Analysis",
    "Introductory Summary",
    "Outcome",
    "Heading",
)
_COUNTRIES = {"fr": ("France", "France-FR-1"), "en": ("United States", "United_States-EN-1")}


def lex_rosetta(*, sample: bool = False) -> list[Document]:
    """The 100 French and 101 US decisions that Savelka et al.'s (ICAIL 2021) first annotator read.

    - ``text``: read with universal newlines, as the offsets need. It is not split into sentences.
    - ``annotations``: the raw spans of ``A1`` and ``A2``, which may overlap, with labels from
      ``LEX_ROSETTA_TYPES``.
    - ``meta``: ``corpus``, ``country`` (``France`` or ``United States``), ``annotators``.

    >>> lex_rosetta(sample=True)[0].meta["country"]
    'France'
    """
    return [
        Document(
            id,
            text,
            annotations=tuple(sorted(spans)),
            language=language,
            meta={"corpus": "lex-rosetta", "country": country, "annotators": ("A1", "A2")},
        )
        for language, (country, folder) in _COUNTRIES.items()
        for id, text, spans in (_sample(language) if sample else _real(folder))
    ]


def _real(name: str) -> Iterator[tuple[str, str, list[Span]]]:
    folder = fetch("lex-rosetta") / "data" / name
    spans = defaultdict(list)
    for number in (1, 2):
        with (folder / f"annotator-{number}.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                label = row["Type"].partition(" ")[2]  # after its level: "L1 Analysis"
                span = Span(int(row["Start"]), int(row["End"]), label, f"A{number}")
                spans[row["Document"]].append(span)
    for document, marked in sorted(spans.items()):
        if any(span.annotator == "A1" for span in marked):
            text = (folder / "texts" / document).read_text(encoding="utf-8")
            yield document.removesuffix(".txt"), text, marked


_SAMPLE = {
    **dict.fromkeys("FL", "Background"),
    **dict.fromkeys("ABSPR", "Analysis"),
    **dict.fromkeys("DO", "Out of Scope"),
    "I": "Introductory Summary",
    "C": "Outcome",
    "H": "Heading",
}
_LATE_BOUNDARY = 0.2  # the chance that a simulated annotator lets a part run on for a sentence


def _sample(language: str) -> Iterator[tuple[str, str, list[Span]]]:
    for case in cases(language):
        random = Random(case.id)
        spans: list[Span] = []
        for annotator in ("A1", "A2"):
            for index, sentence in enumerate(case.sentences):
                label = _SAMPLE[(sentence.label or "").upper()]
                if index and (label == spans[-1].label or random.random() < _LATE_BOUNDARY):
                    spans[-1] = spans[-1]._replace(end=sentence.end)
                else:
                    spans.append(Span(sentence.start, sentence.end, label, annotator))
        yield case.id, case.text, spans
