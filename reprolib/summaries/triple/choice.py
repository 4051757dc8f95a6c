"""From the ranker's scores to three sentences, and to the reasons for checking them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.memo import lengths
from reprolib.summaries.triple.cues import has_cue
from reprolib.summaries.triple.features import view
from reprolib.summaries.triple.ranker import Ranker
from reprolib.summaries.voices import find_court, quoted, reports_speech
from reprolib.text import Document
from reprolib.text.labels import ROLES
from reprolib.text.rulings import dispositions, states_ruling
from reprolib.text.rulings.forms import OPPOSITE
from reprolib.text.voices import REPORTS_ARGUMENT

NONE_FOUND = -1.0  # the score that a sentence must beat
_LAST_RESORT = NONE_FOUND + 0.1
_QUOTED_RULING = 1.0  # what the sentence that `outcome` quotes gains as the Conclusion
_ASIDE = 1.5  # what a sentence loses for "I need not decide" or, as Reason, "the judge held"
_LONGEST_LEAD_IN = 12  # words, as in "For these reasons, the Court:"
_SURE_ENOUGH = 0.5  # the chance that all three are acceptable, below which a triple is flagged
_DOUBTFUL = _SURE_ENOUGH ** (1 / len(ROLES))  # so a flagged triple has a role below this


class Triple(NamedTuple):
    """For each role, its sentence's index or None, and that sentence's score."""

    chosen: dict[str, int | None]
    scores: Array


def find_triple(
    document: Document,
    ranker: Ranker,
    *,
    words: float = np.inf,
    roles: Mapping[str, Array] | None = None,
) -> Triple:
    """Choose a decision's Issue, Reason and Conclusion.

    Args:
        document: The decision.
        ranker: The model that scores its sentences.
        words: The most words that the three may have. The Conclusion gets its share first.
        roles: Each sentence's chance of each role by a user's model, which sways the ranking.
    """
    scores = ranker.scores(view(document))
    if roles:
        chances = np.column_stack([roles[role] for role in ROLES]).clip(0.01, 0.99)
        scores += np.log(chances / (1 - chances))
    return choose(document, scores, words=words)


def choose(document: Document, scores: Array, *, words: float = np.inf) -> Triple:
    """The best sentence for each role that speaks for the court. None serves twice."""
    scores, sizes = _adjusted(document, scores), lengths(document)
    chosen: dict[str, int | None] = dict.fromkeys(ROLES)
    best = np.full(len(ROLES), NONE_FOUND)
    for role in ("conclusion", "issue", "reason"):
        column = ROLES.index(role)
        own = scores[:, column]
        for index in np.argsort(-own, kind="stable")[: (own > NONE_FOUND).sum()].tolist():
            is_free = sizes[index] <= words and index not in chosen.values()
            if is_free and not _would_mislead(document, index, role):
                chosen[role], best[column] = index, own[index]
                words -= sizes[index]
                break
    return Triple(chosen, best)


def _adjusted(document: Document, scores: Array) -> Array:
    """The scores, with what the labels hold too few examples of to teach."""
    scores, sizes, ruling = scores.copy(), lengths(document), find_court(document).ruling
    concludes = has_cue(document, "for these reasons")
    for row in np.flatnonzero(sizes[:-1] <= _LONGEST_LEAD_IN):
        if document.sentences[row].text.endswith(":"):  # it only announces the next sentence
            scores[row], scores[row + 1] = -np.inf, np.logaddexp(scores[row], scores[row + 1])
            if concludes[row]:
                scores[row + 1, -1] = max(scores[row + 1, -1], _LAST_RESORT)
    rivals = scores[:, :-1].max(axis=1) > NONE_FOUND
    scores[rivals & has_cue(document, "aside"), :-1] -= _ASIDE
    scores[rivals & reports_speech(document) & ~has_cue(document, "writer"), 1] -= _ASIDE
    notes = [document.paragraphs[sentence.paragraph].note for sentence in document.sentences]
    scores[~find_court(document).majority | notes] = -np.inf
    if ruling.evidence:
        cited = document.sentences.index(ruling.evidence)
        # A reporter's "Affirmed." or "JUDGMENT AFFIRMED" should yield to the court's own sentence.
        is_prose = sizes[cited] > 3 and not ruling.evidence.text.isupper()
        scores[cited, -1] = max(scores[cited, -1] + _QUOTED_RULING * is_prose, _LAST_RESORT)
    return scores


def _would_mislead(document: Document, index: int, role: str) -> bool:
    """Whether a sentence is a quoted Reason, or a Conclusion that is not the court's outcome."""
    ruling, sentence = find_court(document).ruling, document.sentences[index]
    if role == "reason":
        return bool(quoted(document)[index])
    if role == "issue" or sentence == ruling.evidence:
        return False
    stated = {found.outcome for found in dispositions(sentence.text)}
    is_anothers = REPORTS_ARGUMENT.search(sentence.text) or (
        stated and not ruling.evidence and has_cue(document, "court below")[index]
    )
    for_the_loser = stated == {OPPOSITE.get(ruling.outcome)}
    return for_the_loser or bool(is_anothers and not states_ruling(sentence.text))


def reasons_to_check(document: Document, triple: Triple, ranker: Ranker) -> list[str]:
    """Why a reader should check this triple: nothing, if it is more likely right than wrong."""
    chances = ranker.chances(triple.scores)
    reasons = []
    if chances.prod() < _SURE_ENOUGH:
        for role, chance in zip(ROLES, chances, strict=True):
            if triple.chosen[role] is None:
                reasons.append(f"no {role.title()} was found")
            elif chance < _DOUBTFUL:
                reasons.append(f"the {role.title()} is uncertain")
    if find_court(document).ruling.outcome == "unknown":
        reasons.append("the outcome could not be read")
    return reasons
