"""The summarisers that learn nothing but a length, the weights of the rules, and the oracle."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Self
from zlib import crc32

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import CUES, find_cues
from reprolib.summaries.extracts import LEFT_OUT, Extract
from reprolib.summaries.features import Columns, surface, topics
from reprolib.summaries.memo import lengths
from reprolib.summaries.rouge_scores import tokens
from reprolib.summaries.selection import best_first
from reprolib.summaries.structure import SECTIONS, find_sections
from reprolib.summaries.summariser import Selection, Summariser, in_sections
from reprolib.text import Document


class Lead(Summariser):
    """The decision's first sentences.

    >>> list(Lead().select(Document.from_text("It was late. It is void. Costs follow."), words=6))
    [0, 1]
    """

    def scores(self, document: Document) -> Array:
        return -np.arange(len(document.sentences), dtype=float)


class RandomSentences(Summariser):
    """Sentences drawn by lot, which ``random_state`` and the decision's text seed."""

    def __init__(self, *, random_state: int = 0) -> None:
        self.random_state = random_state

    def scores(self, document: Document) -> Array:
        seed = [self.random_state, crc32(document.text.encode(errors="replace"))]
        return np.random.default_rng(seed).random(len(document.sentences))


class LexRank(Summariser):
    """Continuous LexRank (Erkan and Radev, 2004): PageRank over the sentences' cosines.

    Args:
        damping: The chance that the walk follows a similarity, and does not jump at random.
    """

    def __init__(self, *, damping: float = 0.85) -> None:
        self.damping = damping

    def scores(self, document: Document) -> Array:
        vectors = topics(document)  # the cosines are vectors @ vectors.T, never written out
        rank = np.ones(vectors.shape[0])
        degree = np.maximum(vectors @ (vectors.T @ rank), 1e-9)
        for _ in range(50):
            rank = 1 - self.damping + self.damping * (vectors @ (vectors.T @ (rank / degree)))
        return rank


class SectionLead(Summariser):
    """The baseline of Yousfi-Monod et al. (2010): each section's first sentences.

    Each section is cut to the mean compression ratio that it has in the training extracts.
    """

    def fit(self, extracts: Sequence[Extract]) -> Self:
        """Learn each section's ratio: the words filed under it, over the words in it."""
        kept = np.sum([_words_by_section(e.document, e.labels) for e in extracts], axis=0)
        found = [_words_by_section(e.document, find_sections(e.document)) for e in extracts]
        self.ratios_ = np.minimum(kept / np.maximum(np.sum(found, axis=0), 1), 1)
        return super().fit(extracts)

    def scores(self, document: Document) -> Array:
        return -surface(document)["place in section"]

    def select(self, document: Document, *, words: float | None = None) -> Selection:
        sections, sizes = surface(document)["section"], lengths(document)
        quotas = self.ratios_ * _words_by_section(document, find_sections(document))
        if words is not None:
            quotas *= words / max(quotas.sum(), 1)
        scores, chosen = self._ranking(document), list[int]()
        for section, quota in enumerate(quotas):
            members = np.flatnonzero(sections == section)
            ranked = members[np.argsort(-scores[members], kind="stable")]
            # A sentence is in if its middle is within the quota, and a section gives at least one.
            fits = np.cumsum(sizes[ranked]) - sizes[ranked] / 2 <= quota
            chosen += ranked[: max(fits.sum(), int(quota > 0))].tolist()
        if words is not None:
            priority = scores + 1000 * np.isin(np.arange(len(sizes)), chosen)
            chosen = best_first(document, priority, words)
        return in_sections(document, sorted(chosen))

    def _ranking(self, document: Document) -> Array:
        headings = [document.paragraphs[s.paragraph].heading for s in document.sentences]
        return np.asarray(self.scores(document) - 100 * np.array(headings))


class CuePhrases(SectionLead):
    """Rules in the place of the paper's private system, ASLI: stock phrases rank each section.

    Fitting learns the sections' ratios alone, so the rules stay the same from court to court.

    Args:
        weights: For each section, what each cue adds to a sentence's score, as from
            :func:`choose_weights`. By default, ``WEIGHTS``, which are written for no one court.
    """

    WEIGHTS = (
        {"question": 3, "opening": 2},
        {"party": 1, "past": 1, "date": 0.5, "evidence": -0.5, "quotation": -1},
        {"holding": 3, "question": 2, "inference": 1, "this case": 1, "argument": 0.5}
        | {"citation": -2, "precedent": -1, "quotation": -1},
        {"order": 3, "inference": 1},
    )

    def __init__(self, *, weights: Sequence[Mapping[str, float]] | None = None) -> None:
        self.weights = weights

    def scores(self, document: Document) -> Array:
        weights = self.weights or [{"late": -1, "fragment": -3, **own} for own in self.WEIGHTS]
        cues = _rule_cues(document)
        by_section = [sum(weight * cues[cue] for cue, weight in own.items()) for own in weights]
        return np.asarray(np.choose(surface(document)["section"], np.array(by_section)))


def choose_weights(extracts: Sequence[Extract], *, rules: int = 8) -> list[dict[str, float]]:
    """Weights that suit :class:`CuePhrases` to one court, as a linguist would tune them.

    A weight is what a cue adds to the chance that a sentence is kept for its section, in tenths.

    Args:
        extracts: The court's training cases.
        rules: How many cues each section keeps: those that move the ranking most.
    """
    from sklearn.linear_model import Ridge

    names = np.array(list(_rule_cues(extracts[0].document)))
    cues = np.vstack([np.column_stack(list(_rule_cues(e.document).values())) for e in extracts])
    stands_in = np.concatenate([find_sections(e.document) for e in extracts])
    labels = np.concatenate([e.labels for e in extracts])
    weights = []
    for section in SECTIONS:
        rows, kept = cues[stands_in == section], labels[stands_in == section]
        # Where no summary has this section, a sentence counts under any other.
        wanted = kept == section if section in labels else kept != LEFT_OUT
        if not len(rows):
            weights.append({"late": -1.0})
            continue
        effects = np.abs(Ridge().fit(rows, wanted).coef_) * rows.std(axis=0)
        strongest = np.argsort(-effects, kind="stable")[:rules]
        tenths = np.round(10 * Ridge().fit(rows[:, strongest], wanted).coef_, 1)
        weights.append(dict(zip(names[strongest].tolist(), tenths.tolist(), strict=True)))
    return weights


def _rule_cues(document: Document) -> Columns:
    """The stock phrases, how late in its section a sentence stands, and whether it is a scrap."""
    phrases = {kind: find_cues(document)[kind] for kind in CUES}
    late, fragment = surface(document)["place in section"], lengths(document) < 4
    return phrases | {"late": late, "fragment": fragment}


def oracle(extract: Extract) -> Selection:
    """A ceiling: read the reference, and take the sentences that match most of it for their length.

    It is greedy on ROUGE-2, within the reference's word count.
    """
    wanted = Counter(pairwise(tokens(" ".join(extract.sentences), stemmed=True)))
    sizes, left, chosen = lengths(extract.document), extract.words, []
    bigrams = {
        position: Counter(pair for pair in pairwise(tokens(text, stemmed=True)) if pair in wanted)
        for position, text in enumerate(extract.document.texts)
    }
    while True:
        # Of each sentence that still fits, keep the bigrams that the reference still wants.
        useful = {p: own & wanted for p, own in bigrams.items() if sizes[p] <= left}
        bigrams = {position: own for position, own in useful.items() if own}
        if not bigrams:
            break
        best = max(bigrams, key=lambda position: bigrams[position].total() / (sizes[position] + 3))
        wanted -= bigrams.pop(best)
        left -= sizes[best]
        chosen.append(best)
    found = in_sections(extract.document, sorted(chosen))
    return {p: extract.labels[p] if extract.labels[p] in SECTIONS else found[p] for p in found}


def _words_by_section(document: Document, labels: Sequence[str]) -> Array:
    return np.asarray((np.array(SECTIONS)[:, None] == np.array(labels)) @ lengths(document))
