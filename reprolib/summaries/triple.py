"""A case in three sentences: an Issue, a Reason and a Conclusion (the goal of Xu et al., 2020)."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import find_cues
from reprolib.summaries.features import cohesion, topics
from reprolib.summaries.memo import lengths, sentence_words
from reprolib.summaries.structure import CONCLUSION, INTRODUCTION, REASONING, find_sections
from reprolib.summaries.voices import (
    find_court,
    quoted,
    recounts_ruling_below,
    reports_others,
    stands_alone,
)
from reprolib.text import Document
from reprolib.text.labels import ROLES
from reprolib.text.rulings import dispositions, states_ruling

_SHORTLIST = 12
_LIKELY = 0.5


def find_triple(
    document: Document, roles: Mapping[str, Array], salience: Array, *, words: float = np.inf
) -> dict[str, int | None]:
    """The index of each role's sentence, or None where the decision has none that fits ``words``.

    ``roles`` holds each sentence's chance of each role, and ``salience`` its chance of being in an
    extract. The Conclusion is the ruling that most of the judges support. The Issue and the Reason
    come from the leading opinion, and are chosen as a pair that is about one thing.
    """
    sizes = lengths(document)
    conclusion = _conclusion(document, roles["conclusion"])
    if conclusion is not None and sizes[conclusion] > words:
        conclusion = None
    # A French ruling states what is challenged in a sentence that leads into counsel's grounds.
    whole = stands_alone(document) | (find_cues(document)["grievance"] > 0)
    usable = find_court(document).lead & whole
    if conclusion is not None:
        words -= sizes[conclusion]
        usable[conclusion] = False
    usable &= sizes <= words

    merit = _general_merit(document, salience)
    issues = _shortlist(merit + _as_issue(document, roles["issue"]), usable)
    reasons = _shortlist(merit + _as_reason(document, roles["reason"]), usable)
    for position in filter(None, list(reasons)):  # a ruling said over again explains nothing
        if states_ruling(document.sentences[position].text) and sizes[position] < 25:
            del reasons[position]
    vectors = topics(document)

    def worth(pair: tuple[int | None, int | None]) -> tuple[float, ...]:
        issue, reason = pair
        if issue is None or reason is None:
            return issue is not None, reason is not None, issues[issue] + reasons[reason]
        if issue == reason or sizes[issue] + sizes[reason] > words:
            return (-1,)
        similarity = vectors[issue].multiply(vectors[reason]).sum()
        # A near copy of the question is no answer to it, and an answer follows its question.
        together = 3 * min(similarity, 0.4) - 6 * max(similarity - 0.7, 0) - 2 * (reason < issue)
        together -= _other_grounds_between(document, issue, reason)
        return True, True, issues[issue] + reasons[reason] + together

    issue, reason = max(product(issues, reasons), key=worth)
    return dict(zip(ROLES, (issue, reason, conclusion), strict=True))


def _conclusion(document: Document, chances: Array) -> int | None:
    court, cues = find_court(document), find_cues(document)
    if court.ruling.evidence:
        return document.sentences.index(court.ruling.evidence)
    if (court.majority != court.lead).any():
        return None  # several judges and no count of their votes: any one may be outvoted
    # No appeal is decided in so many words, as at first instance, so the role model looks.
    own = court.lead & ~quoted(document) & ~reports_others(document) & (cues["costs"] == 0)
    for position, sentence in reversed(list(enumerate(sentence_words(document)))):
        if own[position] and sentence[:3] in (["par", "ces", "motifs"], ["pour", "ces", "motifs"]):
            # A French order is given in that sentence or, after a colon, in the next.
            leads_on = len(sentence) <= 5 or document.sentences[position].text.endswith(":")
            return min(position + 1, len(own) - 1) if leads_on else position
    own &= [not document.paragraphs[sentence.paragraph].heading for sentence in document.sentences]
    for candidate in _shortlist(np.where(chances >= _LIKELY, chances, -np.inf), own):
        if candidate is not None:
            text = document.sentences[candidate].text
            if states_ruling(text) or not dispositions(text):
                return candidate
    return None


def _general_merit(document: Document, salience: Array) -> Array:
    """Any sentence that stands for a case is salient, self-contained and of a fair length."""
    cues, sizes = find_cues(document), np.maximum(lengths(document), 1)
    standing = np.clip((salience - salience.mean()) / max(salience.std(), 0.01), -2, 3)
    return np.asarray(
        0.8 * standing
        + 0.7 * np.minimum(cohesion(document)["central"], 2.5)
        - 2.5 * np.maximum(np.log(20 / sizes), 0)
        - 1.0 * np.maximum(np.log(sizes / 70), 0)
        - 0.3 * cues["dependent"]
        - 0.7 * cues["points back"]
        - 2.5 * _leads_in(document)
        - 3 * cohesion(document)["numbers"]
    )


def _leads_in(document: Document) -> Array:
    """Whether each sentence only announces what the next one says."""
    endings = (
        ["as", "follows"],
        ["as", "under"],
        ["comme", "suit"],
        ["la", "suivante"],
        ["is", "this"],
    )
    return np.array([sentence[-2:] in endings for sentence in sentence_words(document)])


def _as_issue(document: Document, chances: Array) -> Array:
    cues, lead = find_cues(document), find_court(document).lead
    sections = np.array(find_sections(document))
    place = np.cumsum(lead)  # counted from the start of the leading opinion
    early = (place <= max(12, lead.sum() / 10)) | (sections == INTRODUCTION)
    marked = np.array([text.endswith("?") for text in document.texts])
    # "The issue is as follows", and within a few sentences the question itself.
    heralds = np.convolve(cues["issue"] * _leads_in(document), [0, 1, 1, 1, 1])[: len(lead)] > 0
    announced = heralds * np.maximum(marked, cues["whether"])
    states = np.maximum.reduce([cues["asks"], cues["issue"] * cues["is whether"], announced])
    # A bare question may be a witness's or a rhetorical one.
    hints = np.maximum.reduce([cues["question"], cues["is whether"], marked])
    # With no question put, the opening's account of what is challenged is the nearest thing to one.
    frames = early * np.maximum(cues["opening"], cues["challenge"])
    frames = np.maximum(frames, recounts_ruling_below(document))
    score = (
        2 * chances
        + np.maximum(2 * states, 0.7 * hints)
        + 1.0 * np.maximum(cues["this appeal"] * states, announced)
        + 0.8 * np.maximum(cues["whether"], announced)
        + 0.8 * frames
        + 2.0 * cues["grievance"]
        - 0.5 * np.log1p(place)
        - 1.0 * cues["past"] * (1 - cues["present"]) * (1 - frames)
        - 1.5 * cues["holding"] * (1 - cues["grievance"])
        - 2.0 * cues["negation"] * states * (1 - cues["whether"]) * (1 - cues["grievance"])
        - 1.0 * cues["citation"]
        - 1.0 * cues["secondary"]
        - 1.5 * quoted(document) * (1 - np.maximum(announced, cues["grievance"]))
    )
    present = (states + frames + hints * (early + cues["whether"]) > 0) | (chances >= _LIKELY)
    return np.where(present & ((sections != CONCLUSION) | (states > 0)), score, -np.inf)


def _as_reason(document: Document, chances: Array) -> Array:
    cues, lead = find_cues(document), find_court(document).lead
    sections = np.array(find_sections(document))
    argued = (sections == REASONING) | (sections == CONCLUSION)
    explains = np.maximum(cues["inference"], cues["cause"])
    score = (
        2 * chances
        + 1.5 * cues["holding"]
        + 0.5 * explains
        + 0.8 * np.cumsum(lead) / max(lead.sum(), 1)
        + 0.5 * argued
        - 1.2 * cues["order"]
        - 1.5 * cues["asks"]
        - 0.8 * cues["citation"]
        - 2.0 * cues["aside"]
        - 0.5 * cues["argument"]
    )
    # A court that rules has reasons, though it may give them without any stock phrase.
    plain = (find_court(document).ruling.outcome != "unknown") * (1 - cues["order"])
    plain *= np.maximum(cues["writer"], cues["present"] * (1 - cues["past"]))
    present = (cues["holding"] + argued * (explains + plain) > 0) | (chances >= _LIKELY / 2)
    return np.where(present & ~quoted(document) & ~reports_others(document), score, -np.inf)


def _shortlist(scores: Array, usable: Array) -> dict[int | None, float]:
    """The best usable sentences with their scores, and None for going without."""
    scores = np.where(usable, scores, -np.inf)
    best = np.argsort(-scores, kind="stable")[:_SHORTLIST].tolist()
    return {**{n: float(scores[n]) for n in best if scores[n] > -np.inf}, None: 0.0}


def _other_grounds_between(document: Document, issue: int, reason: int) -> float:
    """A French ruling takes its grounds of appeal in turn, so a reason answers the last one put."""
    return 3.0 * find_cues(document)["grievance"][issue + 1 : reason].any()
