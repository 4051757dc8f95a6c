"""Read how each judge would decide a case, and from that how the court did."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from reprolib.lazy import late_pattern
from reprolib.text.document import Document, Opinion, Sentence
from reprolib.text.opinions import (
    judges_behind,
    only_concurs,
    sentence_range,
    surnames,
    with_opinions,
)
from reprolib.text.reasons import front_order, reasons_ranges
from reprolib.text.rulings.forms import Outcome
from reprolib.text.rulings.orders import (
    ONE_ORDER,
    closing_order,
    combined,
    records_order,
    statements,
)
from reprolib.text.rulings.sentence import dispositions, states_ruling
from reprolib.text.voices import SAYS_DISSENT, marked_as_quoted

# An opinion whose heading is lost usually speaks for others too: it takes three to outvote it.
_UNNAMED_LEAD = 2.5
# "I agree" is a vote at the start of an opinion, and only a remark deep inside one.
_OPENING_SENTENCES = 4
_AGREES = late_pattern(
    r"\b(?:I|[Ww]e),? (?:(?:also|too|\w+ly),? ){0,2}(?:agree|concur|am in (?:\w+ )?agreement)\b"
    r"|^(?:Agreed|So do I)\."
)
_LAST_LINES = 20
_LARGEST_BENCH = 50
_OUTVOTED = late_pattern(r"\b(?:I|[Ww]e) would\b.{0,30}\bhave (?:allowed|dismissed)")
_RESERVES = late_pattern(
    r"(?i)\b(?:but|however|save|except|although|while|disagree|unable|regret)\b"
)
_JUDGE = late_pattern(
    r"\b(?:Lord|Lady|Sir|Dame|Justice)(?: [A-Z][\w'’-]+){1,3}|\b[A-Z][\w'’-]+ (?:L?J|JA|CJ|MR)\b"
)


class Ruling(NamedTuple):
    """An outcome with the sentence that shows it, and the opinion in which that stands.

    A verdict, or an answer to a referred question, is ``unknown`` and has its sentence too.
    """

    outcome: Outcome = "unknown"
    evidence: Sentence | None = None
    opinion: Opinion | None = None


def court_ruling(document: Document) -> Ruling:
    r"""The outcome that most of a document's judges support, or ``unknown``.

    >>> text = "The judge dismissed the claim. I would allow the appeal.\n\nLORD ASH:\n\nI agree."
    >>> ruling = court_ruling(Document.from_text(text))
    >>> ruling.outcome, ruling.evidence.text
    ('allow', 'I would allow the appeal.')
    """
    document = with_opinions(document)
    return majority_ruling(document, opinion_rulings(document))


def majority_ruling(document: Document, rulings: Sequence[Ruling]) -> Ruling:
    """Count the ``opinion_rulings`` of a document. Dissents have no vote, and a tie is unknown."""
    counted = [
        (ruling, judges_behind(document, ruling.opinion) if ruling.opinion.judge else _UNNAMED_LEAD)
        for ruling in rulings
        if ruling.opinion and not ruling.opinion.dissenting and ruling.outcome != "unknown"
    ]
    counted = [
        (ruling, judges)
        for ruling, judges in counted
        if ruling.opinion and not only_concurs(document, ruling.opinion)
    ] or counted
    votes: dict[Outcome, float] = defaultdict(float)
    for ruling, judges in counted:
        votes[ruling.outcome] += judges
    leaders = [outcome for outcome in votes if votes[outcome] == max(votes.values())]
    outvoted = all(
        ruling.evidence and _OUTVOTED.search(ruling.evidence.text) for ruling, _ in counted
    )
    if len(leaders) != 1 or outvoted:
        # A verdict, or an answer to a question, has no winner but is still the ruling.
        answers = (r for r in rulings[:1] if r.evidence and r.outcome == "unknown")
        return next(answers, None) or _reported_ruling(document)
    majority = [ruling for ruling, _ in counted if ruling.outcome == leaders[0]]
    return next(filter(is_stated, majority), majority[0])


def opinion_rulings(document: Document) -> list[Ruling]:
    r"""A ruling for each opinion. A judge who only agrees takes the outcome of the one agreed with.

    >>> text = "LORD ASH:\n\nThe appeal fails.\n\nLADY ELM:\n\nI agree with Lord Ash."
    >>> [(r.opinion.judge, r.outcome) for r in opinion_rulings(Document.from_text(text))]
    [('Lord Ash', 'dismiss'), ('Lady Elm', 'dismiss')]
    """
    document = with_opinions(document)
    parts = _own_words(document)
    for index, opinion in enumerate(document.opinions):
        # "I dissent" under no dissenter's heading: whatever "I" would do is not the court's ruling.
        if not opinion.judge and SAYS_DISSENT.search(document.text, opinion.start, opinion.end):
            parts[index] = [each for each in parts[index] if not re.search(r"\bI\b", each.text)]
    rulings = [
        Ruling(*closing_order(part, document.text), opinion)
        for part, opinion in zip(parts, document.opinions, strict=True)
    ]
    if not 1 < len(rulings) <= _LARGEST_BENCH:
        return rulings
    # Twice, since a judge may agree with a later one, who agrees with a third.
    for _ in range(2):
        for index, ruling in enumerate(rulings):
            if ruling.outcome == "unknown":
                rulings[index] = _by_agreement(ruling, parts[index], rulings)
    return rulings


def announced_ruling(document: Document) -> Ruling:
    """The outcome that a press summary or a headnote announces: its first ruling, not its last.

    >>> summary = "The Supreme Court dismisses the appeal. Lord Ash would have allowed the appeal."
    >>> announced_ruling(Document.from_text(summary)).outcome
    'dismiss'
    """
    return _first_ruling(document.sentences)


def sentences_of(document: Document, opinion: Opinion) -> Sequence[Sentence]:
    """The sentences of one opinion of a document."""
    part = sentence_range(document, opinion)
    return document.sentences[part.start : part.stop]


def is_stated(ruling: Ruling) -> bool:
    """Whether a ruling's evidence states it, rather than agrees with another judge."""
    return ruling.evidence is not None and states_ruling(ruling.evidence.text)


def _own_words(document: Document) -> list[list[Sentence]]:
    """Each opinion without its quotations, notes and annexes. An indent may well hold the order."""
    is_quoted = marked_as_quoted(document)
    notes = {index for index, paragraph in enumerate(document.paragraphs) if paragraph.note}
    return [
        [
            document.sentences[index]
            for index in reasons_ranges(document)[opinion]
            if not is_quoted[index] and document.sentences[index].paragraph not in notes
        ]
        for opinion in document.opinions
    ]


def _first_ruling(sentences: Sequence[Sentence]) -> Ruling:
    for position, sentence in enumerate(sentences):
        found = dispositions(sentence.text)
        if any(d.subject == "appeal" and d.voice in ("own", "past") for d in found):
            reach = ONE_ORDER * (2 if any(d.narrow for d in found) else 1)
            return Ruling(*combined(statements(sentences[position : position + reach])))
    return Ruling()


def _reported_ruling(document: Document) -> Ruling:
    """What an order, headnote or closing line says, when the opinions do not."""
    order = [document.sentences[i] for i in front_order(document)] if document.opinions else []
    if (ordered := Ruling(*closing_order(order, document.text))).evidence:
        return ordered
    front = Opinion(None, 0, document.opinions[0].start if document.opinions else 0)
    last_lines = document.sentences[-_LAST_LINES:] if len(document.opinions) > 1 else ()
    closing = [sentence for sentence in last_lines if records_order(sentence.text)]
    return _first_ruling([*sentences_of(document, front), *closing])


def _by_agreement(
    ruling: Ruling, sentences: Sequence[Sentence], rulings: Sequence[Ruling]
) -> Ruling:
    """The ruling with the outcome of those whom its opening sentences agree with, if it is one."""
    assert ruling.opinion
    others = [other for other in rulings if other.opinion != ruling.opinion]
    opening = sentences[:_OPENING_SENTENCES]
    for position, sentence in enumerate(opening):
        text = " ".join(sentence.text.split())
        agrees = _AGREES.search(text)
        if not agrees or _RESERVES.search(text):
            continue
        rest = text[agrees.end() :]
        # "I have read the speech of Lord Ash. I agree with it."
        so_far = " ".join(word for each in opening[: position + 1] for word in each.text.split())
        mentions = _JUDGE.findall(rest) or _JUDGE.findall(so_far)
        own = surnames(ruling.opinion.judge or "")
        names = [name for name in surnames(",".join(mentions)) if name not in own]
        with_a_point = re.match(r" that\b", rest)
        with_court_below = not names and re.match(
            r" with the (?:\w+ )?(?:judge|court|trib)\b", rest
        )
        if with_a_point or with_court_below:
            continue
        followed = _followed(names, others, dissenting=ruling.opinion.dissenting)
        outcomes = {other.outcome for other in followed} - {"unknown"}
        if len(outcomes) == 1:
            return ruling._replace(outcome=outcomes.pop(), evidence=sentence)
    return ruling


def _followed(names: list[str], others: list[Ruling], *, dissenting: bool) -> list[Ruling]:
    """The rulings of the judges named, or else of all who came out on the writer's side."""
    sides = [(other, other.opinion) for other in others if other.opinion]
    if not names:
        return [other for other, opinion in sides if opinion.dissenting == dissenting]
    named = [
        other
        for other, opinion in sides
        # Some copies drop the apostrophe from "Lord Hope's".
        if any(name in names or f"{name}s" in names for name in surnames(opinion.judge or ""))
    ]
    return named or [other for other, opinion in sides if opinion.judge is None and not dissenting]
