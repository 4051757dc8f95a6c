"""A judgment as the study sees it: labelled, cut into opinions, and with its leaks closed."""

import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from reprolib.outcomes.leaks import without_disposition, without_outcome_words
from reprolib.text import Document
from reprolib.text.opinions import with_opinions
from reprolib.text.rulings import (
    Outcome,
    announced_ruling,
    majority_ruling,
    opinion_rulings,
    sentences_of,
)
from reprolib.text.rulings.forms import OPPOSITE


class Speech(NamedTuple):
    """One judge's opinion, with that judge's own outcome."""

    outcome: Outcome
    dissenting: bool
    sentences: Sequence[str]


class Case(NamedTuple):
    """``announced`` is a press summary's or reporter's outcome; ``stated`` the judgment's own."""

    id: str
    split: str
    announced: Outcome
    stated: Outcome
    speeches: Sequence[Speech]

    @property
    def text(self) -> str:
        """Every sentence, one a line."""
        return "\n".join(sentence for speech in self.speeches for sentence in speech.sentences)

    @property
    def majority(self) -> list[Sequence[str]]:
        """The sentences of each opinion that is not a dissent."""
        return [speech.sentences for speech in self.speeches if not speech.dissenting]

    @property
    def development(self) -> bool:
        """Whether it is in the fixed half of the training cases on which we tried out features."""
        return self.split == "train" and zlib.crc32(self.id.encode()) % 6 in (0, 1, 3)


def read_case(document: Document) -> Case:
    """Label a judgment from its own text, and from the ``outcome`` or ``summary`` in its meta.

    >>> read_case(Document.from_text("The notice was late. The appeal fails.")).stated
    'dismiss'
    """
    document = with_opinions(document)
    rulings = opinion_rulings(document)
    speeches = [
        Speech(
            ruling.outcome, opinion.dissenting, [s.text for s in sentences_of(document, opinion)]
        )
        for opinion, ruling in zip(document.opinions, rulings, strict=True)
    ]
    summary = Document.from_text(document.meta.get("summary", ""))
    announced = document.meta.get("outcome") or announced_ruling(summary).outcome
    stated = majority_ruling(document, rulings).outcome
    return Case(document.id, document.meta.get("split", ""), announced, stated, speeches)


def vote(case: Case, speech: Speech) -> Outcome:
    """The announced outcome of the ``case``, or its opposite if the ``speech`` is a dissent.

    It is unknown where the judge's own order says otherwise, as in a dissent in part.
    """
    if case.announced not in OPPOSITE:
        return "unknown"
    expected = OPPOSITE[case.announced] if speech.dissenting else case.announced
    return expected if speech.outcome in (expected, "unknown") else "unknown"


def _edited(case: Case, edit: Callable[[Sequence[str]], Sequence[str]]) -> Case:
    speeches = [speech._replace(sentences=edit(speech.sentences)) for speech in case.speeches]
    return case._replace(speeches=speeches)


def drop_outcome_words(case: Case) -> Case:
    """The case without "allow", "dismiss", "restore", "remit" and their like."""
    return _edited(case, without_outcome_words)


def drop_disposition(case: Case) -> Case:
    """The case without any sentence that states an order, and without the outcome words."""
    return _edited(case, without_disposition)


def drop_endings(case: Case, *, share: float = 0.1) -> Case:
    """The case without the last ``share`` of each opinion, where part of an order may be left."""
    return _edited(case, lambda sentences: sentences[: int(len(sentences) * (1 - share))])


def keep_opening(case: Case, *, share: float = 0.2) -> Case:
    """Only the first ``share`` of the case's first opinion, where the facts are told."""
    first = case._replace(speeches=case.speeches[:1])
    return _edited(first, lambda sentences: sentences[: round(len(sentences) * share)])
