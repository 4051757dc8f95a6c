"""Carry roles from a summary to its full text, which Xu et al. (2020) did by hand."""

from collections.abc import Iterator
from dataclasses import replace

from reprolib.corpora import role_of, roles_of
from reprolib.text import Document
from reprolib.text.alignment import align
from reprolib.text.labels import NO_ROLE

# A sentence that two summary sentences draw on takes the rarer role.
_PRECEDENCE = {"issue": 3, "conclusion": 2, "reason": 1, NO_ROLE: -1}


def project_labels(summary: Document, document: Document, *, threshold: float = 0.6) -> Document:
    """Label each sentence like the summary sentence made from it, and the rest ``"other"``.

    Args:
        summary: A document with labelled sentences.
        document: The full text.
        threshold: The share of a summary sentence's words that must be found in the full text.

    >>> summary = Document.from_sentences(["Appeal dismissed."], labels=["conclusion"])
    >>> full = Document.from_text("The notice was late. Appeal dismissed with costs.")
    >>> project_labels(summary, full).labels
    ['other', 'conclusion']
    """
    labels = [NO_ROLE] * len(document.sentences)
    sources = align(summary.texts, document.texts, threshold=threshold)
    for label, found in zip(summary.labels, sources, strict=True):
        for index in found:
            labels[index] = max(labels[index], label or NO_ROLE, key=_rank)
    return document.with_labels(labels)


def summary_and_text(case: Document) -> tuple[Document, Document]:
    """A case of ``in_ext``, ``bva`` or ``scc`` as the paper has it: a summary and a full text.

    In ``bva`` the chosen sentences are the summary. In ``in_ext`` it is the two experts' sentences,
    each taken once, and their roles are projected. In ``scc`` it is the headnote, whose account of
    the majority's opinion is the reason; its "Held" line is a formula, and is left out.
    """
    if case.meta["corpus"] == "bva":
        text = case.with_labels(roles_of(case))
        chosen = [new for new, old in zip(text.sentences, case.labels, strict=True) if old]
        return replace(text, sentences=tuple(chosen)), text
    roles: dict[str, str] = {}
    for sentence, role in _headnote(case) if case.meta["corpus"] == "scc" else _extracts(case):
        roles.setdefault(sentence, role)
    summary = Document.from_sentences(list(roles), labels=list(roles.values()), id=case.id)
    return summary, project_labels(summary, case)


def _extracts(case: Document) -> Iterator[tuple[str, str]]:
    for summary in case.meta["summaries"].values():
        for sentence, section in summary:
            yield sentence, role_of(section, "in-ext")


def _headnote(case: Document) -> Iterator[tuple[str, str]]:
    for paragraph, part in case.meta["headnote"]:
        if part != "held":
            for sentence in Document.from_text(paragraph).texts:
                yield sentence, "reason" if part == "majority" else NO_ROLE


def _rank(label: str) -> int:
    return _PRECEDENCE.get(label, 0)
