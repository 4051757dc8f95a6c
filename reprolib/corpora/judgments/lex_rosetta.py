"""French and US decisions, each divided into its functional parts by two people."""

import csv
from collections import defaultdict
from collections.abc import Iterator

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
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
        for id, text, spans in (stand_ins.lex_rosetta(language) if sample else _marked(folder))
    ]


def _marked(name: str) -> Iterator[tuple[str, str, list[Span]]]:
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
