"""The fictional decisions in the shape of each corpus of judgments, with simulated annotators."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, product
from random import Random
from typing import Any, NamedTuple

from reprolib.corpora.sample import cases
from reprolib.text import Document, Span
from reprolib.text.opinions import with_opinions


class _Labels(NamedTuple):
    build: str
    lex_rosetta: str
    in_ext: str = ""
    in_ext_section: str = ""


# What each corpus would call each kind of sample sentence. in-ext has no headings or formalities.
_KINDS = {
    "F": _Labels("FAC", "Background", "F", "FACTS"),
    "L": _Labels("RLC", "Background", "RLC", "FACTS"),
    "A": _Labels("ARG_PETITIONER", "Analysis", "A", "ARGUMENT"),
    "B": _Labels("ARG_RESPONDENT", "Analysis", "A", "ARGUMENT"),
    "I": _Labels("ISSUE", "Introductory Summary", "F", "ISSUE"),
    "S": _Labels("STA", "Analysis", "S", "STATUTE"),
    "P": _Labels("PRE_RELIED", "Analysis", "P", "ANALYSIS"),
    "R": _Labels("ANALYSIS", "Analysis", "R", "ANALYSIS"),
    "D": _Labels("ANALYSIS", "Out of Scope", "R", "ANALYSIS"),
    "C": _Labels("RPC", "Outcome", "RPC", "RULING"),
    "H": _Labels("NONE", "Heading"),
    "O": _Labels("NONE", "Out of Scope"),
}
# For each kind of sentence, the chance that a simulated rater gives it each of bva's types.
_BVA_CHANCES = {
    "I": {"Issue": 0.96},
    "C": {"Outcome": 0.92},
    "c": {"Outcome": 0.25},
    "R": {"Reasoning": 0.7, "Evidential Support": 0.12},
    "r": {"Reasoning": 0.15, "Evidential Support": 0.15},
    "F": {"Evidential Support": 0.45, "Service History": 0.25},
    "L": {"Procedural History": 0.85, "Outcome": 0.04},
}
_HEADNOTE_PARTS = dict.fromkeys("FLI", "facts") | {"C": "held", "R": "majority", "D": "dissent"}
_TRIPLE_ROLES = {"I": "issue", "R": "reason", "C": "conclusion", "d": "outside", "D": "outside"}
_ANNOCASELAW_TYPES = {
    "F": "Facts",
    "L": "Procedural History",
    "P": "Relevant Precedents",
    "R": "Application of Law to Facts",
    "C": "Outcome",
}
_LATE_BOUNDARY = 0.2  # the chance that a simulated annotator lets a part run on for a sentence
_WHIMS = {"A1": 0.0, "A2": 0.15}  # the chance that an expert reverses the choice of a sentence
_LEAD_IN = re.compile(r"^(?:in (?:my|our) \w+|however|accordingly|but|and|so|yet),? ")


def _labels_of(kind: str | None) -> _Labels:
    return _KINDS[str(kind).upper()]


def build() -> Iterator[Document]:
    for case in cases():
        labels = ["RATIO" if kind == "R" else _labels_of(kind).build for kind in case.labels]
        meta = {
            "corpus": "build",
            "split": "dev" if case.meta["split"] == "test" else "train",
            "group": "Criminal" if "Criminal Law" in case.meta["subjects"] else "Tax",
        }
        yield replace(case.with_labels(labels), meta=meta)


def bva() -> Iterator[Document]:
    for case, raters in zip(cases(), cycle([4, 2, 4, 1])):
        random, spans = Random(case.id), []
        for rater, sentence in product(range(1, raters + 1), case.sentences):
            chances = _BVA_CHANCES.get(sentence.label or "", {})
            weights = [*chances.values(), 1 - sum(chances.values())]
            if label := random.choices([*chances, ""], weights)[0]:
                spans.append(Span(sentence.start, sentence.end, label, f"A{rater}"))
        yield replace(case, annotations=tuple(sorted(spans)))


def cassation() -> Iterator[Document]:
    for case in cases("fr"):
        meta = {
            "corpus": "cassation",
            "summary": " ".join(case.meta["summary"]),
            "outcome": "Rejet" if case.meta["outcome"] == "dismiss" else "Cassation",
            "year": case.meta["year"],
        }
        yield replace(case.with_labels(None), meta=meta)


def in_ext(sections: Sequence[str]) -> Iterator[Document]:
    for case in cases():
        kept = [
            (s.text.lower(), str(s.label)) for s in case.sentences if _labels_of(s.label).in_ext
        ]
        random, summaries = Random(case.id), {}
        for expert, whim in _WHIMS.items():
            extract = [
                (_edited(text, random), _labels_of(kind).in_ext_section)
                for text, kind in kept
                if kind == "C" or kind.isupper() != (random.random() < whim)
            ]
            summaries[expert] = sorted(extract, key=lambda pair: sections.index(pair[1]))
        yield Document.from_sentences(
            [text for text, _ in kept],
            labels=[_labels_of(kind).in_ext for _, kind in kept],
            id=case.id,
            meta={"corpus": "in-ext", "summaries": summaries},
        )


def _edited(text: str, random: Random) -> str:
    """Change a sentence lightly, as a summariser does."""
    text = re.sub(r"\b(?:i|we)\b", "the court", _LEAD_IN.sub("", text))
    head, _, tail = text.rpartition(", ")
    return f"{head}." if len(head) > 1.5 * len(tail) and random.random() < 0.5 else text


def lex_rosetta(language: str) -> Iterator[tuple[str, str, list[Span]]]:
    for case in cases(language):
        random = Random(case.id)
        spans: list[Span] = []
        for annotator, (index, sentence) in product(("A1", "A2"), enumerate(case.sentences)):
            label = _labels_of(sentence.label).lex_rosetta
            if index and (label == spans[-1].label or random.random() < _LATE_BOUNDARY):
                spans[-1] = spans[-1]._replace(end=sentence.end)
            else:
                spans.append(Span(sentence.start, sentence.end, label, annotator))
        yield case.id, case.text, spans


def scc() -> Iterator[Document]:
    for case, appellant in zip(cases(), cycle(["accused", "accused", "crown"])):
        chosen = (s for s in case.sentences if s.label in _HEADNOTE_PARTS)
        meta = {
            "corpus": "scc",
            "citation": case.id,
            "date": f"{case.meta['year']}-01-01",
            "year": case.meta["year"],
            "catchwords": tuple(case.meta["subjects"]),
            "headnote": tuple((s.text, _HEADNOTE_PARTS[str(s.label)]) for s in chosen),
            "outcome": case.meta["outcome"],
            "dissent": any(kind in ("D", "d") for kind in case.labels),
            "appellant": appellant,
        }
        yield with_opinions(replace(case.with_labels(None), meta=meta))


def uk_abs(parts: Sequence[str]) -> Iterator[Document]:
    for case in cases():
        summary, tested = case.meta["summary"], case.meta["split"] == "test"
        meta = {
            "corpus": "uk-abs",
            "split": case.meta["split"],
            "summary": "\n".join(summary),
            "parts": dict(zip(parts, summary, strict=True)) if tested else {},
            "ids": (case.id,),
            "year": case.meta["year"],
            "citation": None,
        }
        yield replace(case.with_labels(None), meta=meta)


def uksc_labels() -> Iterator[list[Any]]:
    for case in cases():
        meta = case.meta
        if meta["outcome"] != "mixed":
            heading = case.id, meta["year"], meta["title"]
            areas = " , ".join(meta["subjects"])
            yield [*heading, *meta["summary"], meta["outcome"], areas, (case.id,)]


def annocaselaw() -> Iterator[Document]:
    for case in cases():
        labels = [_ANNOCASELAW_TYPES.get(str(kind)) for kind in case.labels]
        meta = {"corpus": "annocaselaw", "outcome": case.meta["outcome"]}
        yield replace(case.with_labels(labels), meta=meta)


def many_courts() -> Iterator[Document]:
    """Every other English decision, and the French ones. ``scc_triples`` has some of the rest."""
    english = zip(cases()[::2], cycle(["US/TaxCourt", "US/OH-Courts", "US/MN-Courts"]))
    french = zip(cases("fr"), cycle(["FR/CASS", "FR/CouncilState"]))
    for case, collection in [*english, *french]:
        meta = {"corpus": "many-courts", "outcome": case.meta["outcome"]}
        yield replace(_with_triples(case), meta=meta | {"collection": collection})


def scc_triples() -> Iterator[Document]:
    for case, report in list(zip(cases(), scc(), strict=True))[1::4]:
        yield replace(report, annotations=_with_triples(case).annotations)


def _with_triples(case: Document) -> Document:
    chosen = (s for s in case.sentences if s.label in _TRIPLE_ROLES)
    spans = tuple(Span(s.start, s.end, _TRIPLE_ROLES[str(s.label)]) for s in chosen)
    return replace(case.with_labels(None), annotations=spans)
