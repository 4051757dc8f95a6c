"""A decision with a reference summary, and each sentence's class: a section, or left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.summaries.structure import (
    CONCLUSION,
    CONTEXT,
    INTRODUCTION,
    REASONING,
    find_sections,
)
from reprolib.text import Document, label_spans, split_sentences
from reprolib.text.alignment import align

LEFT_OUT = "left out"

# The section that each corpus's own headings stand for. Cassation's summaries have none.
SECTION_OF = {
    "in-ext": {
        "ISSUE": INTRODUCTION,
        "FACTS": CONTEXT,
        "ARGUMENT": REASONING,
        "STATUTE": REASONING,
        "ANALYSIS": REASONING,
        "RULING": CONCLUSION,
    },
    "bva": {
        "Issue": INTRODUCTION,
        "Procedural History": CONTEXT,
        "Service History": CONTEXT,
        "Evidential Support": REASONING,
        "Reasoning": REASONING,
        "Outcome": CONCLUSION,
    },
    "uk-abs": {"background": CONTEXT, "reasons": REASONING, "judgement": CONCLUSION},
    "scc": {
        "facts": CONTEXT,
        "majority": REASONING,
        "concurrence": REASONING,
        "dissent": REASONING,
        "held": CONCLUSION,
    },
}
# Courts write their summaries afresh, so a sentence's source shares fewer of its words.
PARAPHRASE = 0.4


@dataclass(frozen=True)
class Extract:
    """A reference summary's ``sentences`` and ``sections``, tied to their ``document``.

    For each of the document's sentences, ``labels`` holds its section in the summary or
    ``LEFT_OUT``, and ``filed_under`` the summary's own heading for it, if any. ``others`` are other
    people's extracts of the same case, which may help training but are never scored against.
    """

    document: Document
    sentences: tuple[str, ...]
    sections: tuple[str, ...]
    labels: tuple[str, ...]
    filed_under: tuple[str, ...]
    others: tuple["Extract", ...] = ()

    @classmethod
    def from_summary(
        cls,
        document: Document,
        sentences: Sequence[str],
        sections: Sequence[str] | None = None,
        *,
        headings: Sequence[str] | None = None,
        threshold: float = 0.6,
    ) -> Self:
        """Align a summary with its source.

        Args:
            document: The decision.
            sentences: The summary.
            sections: Each sentence's section. By default, that of its source.
            headings: The summary's own heading for each sentence. By default, its section.
            threshold: The share of a sentence's words that its sources must account for.

        >>> document = Document.from_text("The notice was late. It rained. The appeal is allowed.")
        >>> Extract.from_summary(document, ["Appeal is allowed."], ["conclusion"]).labels
        ('left out', 'left out', 'conclusion')
        """
        alignment = align(sentences, document.texts, threshold=threshold)
        if sections is None:
            found = find_sections(document)
            sections = [found[sources[0]] if sources else REASONING for sources in alignment]
        labels, filed = [LEFT_OUT] * len(document.sentences), [""] * len(document.sentences)
        for sources, section, heading in zip(
            alignment, sections, headings or sections, strict=True
        ):
            for source in sources:
                labels[source], filed[source] = section, heading
        return cls(document, tuple(sentences), tuple(sections), tuple(labels), tuple(filed))

    @property
    def words(self) -> int:
        """The summary's length, in words between spaces."""
        return sum(len(sentence.split()) for sentence in self.sentences)

    @property
    def chosen(self) -> Array:
        """1 for each of the document's sentences that the summary draws on, and 0 for the rest."""
        return np.array([label != LEFT_OUT for label in self.labels], dtype=float)


def reference_extract(document: Document, *, without: Collection[str] = ()) -> Extract:
    """The summary of a case from ``scc``, ``in_ext``, ``bva``, ``uk_abs`` or ``cassation``.

    Args:
        document: The case. Where several people summarised it, the first one's summary counts.
        without: Headings of the corpus to leave out.
    """
    meta = document.meta
    if meta.get("corpus") == "bva":
        found = [_from_annotations(document, name, without) for name in meta["annotators"]]
    elif meta.get("corpus") == "in-ext":
        found = [_from_lines(document, lines, without) for lines in meta["summaries"].values()]
    elif "headnote" in meta:
        lines = [(line, part) for text, part in meta["headnote"] for line in _split(text)]
        found = [_from_lines(document, lines, without)]
    elif meta.get("parts"):
        lines = [(line, part) for part, text in meta["parts"].items() for line in _split(text)]
        found = [_from_lines(document, lines, without, threshold=PARAPHRASE)]
    elif "summary" in meta:
        found = [Extract.from_summary(document, _split(meta["summary"]), threshold=PARAPHRASE)]
    else:
        raise InputError(f"{document.id} has no reference summary: use Extract.from_summary")
    return replace(found[0], others=tuple(found[1:]))


def _from_lines(
    document: Document, lines: Sequence[tuple[str, str]], without: Collection[str], **options: float
) -> Extract:
    sentences = [sentence for sentence, heading in lines if heading not in without]
    headings = [heading for _, heading in lines if heading not in without]
    sections = [SECTION_OF[document.meta["corpus"]][heading] for heading in headings]
    return Extract.from_summary(document, sentences, sections, headings=headings, **options)


def _from_annotations(document: Document, name: str, without: Collection[str]) -> Extract:
    section_of = SECTION_OF["bva"]
    spans = [s for s in document.annotations if s.annotator == name and s.label not in without]
    filed = [label or "" for label in label_spans(document.sentences, spans)]
    return Extract(
        document,
        sentences=tuple(" ".join(document.text[span.start : span.end].split()) for span in spans),
        sections=tuple(section_of[span.label] for span in spans),
        labels=tuple(section_of.get(label, LEFT_OUT) for label in filed),
        filed_under=tuple(filed),
    )


def _split(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]
