"""Read how each judge would decide a case, and from that how the court did."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from reprolib.text.document import Document, Opinion, Sentence
from reprolib.text.opinions import judges_behind, sentence_range, surnames, with_opinions
from reprolib.text.rulings.sentence import (
    Disposition,
    Outcome,
    dispositions,
    states_ruling,
    with_lead_ins,
)
from reprolib.text.voices import SAYS_DISSENT, WRITER, quoted

# Statements this many sentences apart, or fewer, are parts of one order.
_ONE_ORDER = 3
# An opinion whose heading is lost usually speaks for others too: it takes three to outvote it.
_UNNAMED_LEAD = 2.5
# "I agree" is a vote at the start of an opinion, and only a remark deep inside one.
_OPENING_SENTENCES = 4
_AGREES = re.compile(
    r"\b(?:I|[Ww]e),? (?:(?:also|too|\w+ly),? ){0,2}(?:agree|concur|am in (?:\w+ )?agreement)\b"
    r"|^(?:Agreed|So do I)\."
)
_LAST_LINES = 20
_LARGEST_BENCH = 50
_COURTS_ORDER = re.compile(r"majority|^\W*(?i:appeals?\s+(?:allowed|dismissed)|by\s+the\s+court)")
_OUTVOTED = re.compile(r"\b(?:I|[Ww]e) would\b.{0,30}\bhave (?:allowed|dismissed)")
_RESERVES = re.compile(
    r"\b(?:but|however|save|except|although|while|disagree|unable|regret)\b", re.I
)
_JUDGE = re.compile(
    r"\b(?:Lord|Lady|Sir|Dame|Justice)(?: [A-Z][\w'’-]+){1,3}|\b[A-Z][\w'’-]+ (?:L?J|JA|CJ|MR)\b"
)


class Ruling(NamedTuple):
    """An outcome with the sentence that shows it, and the opinion in which that stands."""

    outcome: Outcome = "unknown"
    evidence: Sentence | None = None
    opinion: Opinion | None = None


class _Statement(NamedTuple):
    position: int
    sentence: Sentence
    disposition: Disposition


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
    votes: dict[Outcome, float] = defaultdict(float)
    for ruling, judges in counted:
        votes[ruling.outcome] += judges
    leaders = [outcome for outcome in votes if votes[outcome] == max(votes.values())]
    outvoted = all(
        ruling.evidence and _OUTVOTED.search(ruling.evidence.text) for ruling, _ in counted
    )
    if len(leaders) != 1 or outvoted:
        return _reported_ruling(document)
    majority = [ruling for ruling, _ in counted if ruling.outcome == leaders[0]]
    return next(filter(is_stated, majority), majority[0])


def opinion_rulings(document: Document) -> list[Ruling]:
    r"""A ruling for each opinion. A judge who only agrees takes the outcome of the one agreed with.

    >>> text = "LORD ASH:\n\nThe appeal fails.\n\nLADY ELM:\n\nI agree with Lord Ash."
    >>> [(r.opinion.judge, r.outcome) for r in opinion_rulings(Document.from_text(text))]
    [('Lord Ash', 'dismiss'), ('Lady Elm', 'dismiss')]
    """
    document = with_opinions(document)
    own = replace(document, sentences=_own_words(document))
    parts = [sentences_of(own, opinion) for opinion in document.opinions]
    for index, opinion in enumerate(document.opinions):
        # "I dissent" under no dissenter's heading: whatever "I" would do is not the court's ruling.
        if not opinion.judge and SAYS_DISSENT.search(document.text, opinion.start, opinion.end):
            parts[index] = [each for each in parts[index] if not re.search(r"\bI\b", each.text)]
    rulings = [
        _closing_ruling(part)._replace(opinion=opinion)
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


def _own_words(document: Document) -> tuple[Sentence, ...]:
    """The sentences that are not quoted. An indent may well hold the order itself."""
    pairs = zip(document.sentences, quoted(document, by_indent=False), strict=True)
    return tuple(sentence for sentence, is_quoted in pairs if not is_quoted)


def _statements(sentences: Sequence[Sentence]) -> list[_Statement]:
    """The writer's most telling statements: on the appeal if any, and in the present if any."""
    found = [
        _Statement(position, sentences[position], disposition)
        for position, text in enumerate(with_lead_ins(sentence.text for sentence in sentences))
        for disposition in dispositions(text)
    ]
    on_appeal = any(statement.disposition.subject == "appeal" for statement in found)
    closing = 0.9 * len(sentences) - 10
    for subject, voice in product(("appeal", "decision", "application"), ("own", "past")):
        kind = [
            s for s in found if (s.disposition.subject, s.disposition.voice) == (subject, voice)
        ]
        # Far from the end, the weaker forms are remarks on some step along the way.
        weak = subject != "appeal" and (on_appeal or voice == "past")
        if chosen := [s for s in kind if s.position >= closing or (not weak and _is_plain(s))]:
            return chosen
    return []


def _is_plain(statement: _Statement) -> bool:
    plain = statement.disposition.voice == "own" and not statement.disposition.narrow
    return plain or bool(WRITER.search(statement.sentence.text))


def _closing_ruling(sentences: Sequence[Sentence]) -> Ruling:
    """An opinion's last ruling, together with the other parts of the same order."""
    statements = _statements(sentences)
    personal = [s for s in statements if WRITER.search(s.sentence.text)]
    if personal:  # the court's own order may follow the last opinion, even a dissent
        statements = [s for s in statements if not _records_order(s.sentence.text)] or personal
    whole = {s.sentence: s.disposition.outcome for s in personal if not s.disposition.narrow}
    if not statements or {"allow", "dismiss"} <= set(whole.values()):
        return Ruling()  # nobody decides one appeal both ways: a dissent has lost its heading
    last = statements[-1]
    if not last.disposition.narrow:
        statements = [s for s in statements if last.position - s.position <= _ONE_ORDER]
    return _combined(statements[::-1])


def _records_order(sentence: str) -> bool:
    return bool(_COURTS_ORDER.search(sentence)) and not re.search(r"\bI\s+would\b", sentence)


def _first_ruling(sentences: Sequence[Sentence]) -> Ruling:
    for position, sentence in enumerate(sentences):
        found = dispositions(sentence.text)
        if any(d.subject == "appeal" and d.voice in ("own", "past") for d in found):
            reach = _ONE_ORDER * (2 if any(d.narrow for d in found) else 1)
            return _combined(_statements(sentences[position : position + reach]))
    return Ruling()


def _reported_ruling(document: Document) -> Ruling:
    """What the headnote or the closing line of a law report says, when the opinions do not."""
    front = Opinion(None, 0, document.opinions[0].start if document.opinions else 0)
    last_lines = document.sentences[-_LAST_LINES:] if len(document.opinions) > 1 else ()
    closing = [sentence for sentence in last_lines if _records_order(sentence.text)]
    return _first_ruling([*sentences_of(document, front), *closing])


def _combined(statements: Iterable[_Statement]) -> Ruling:
    """One outcome for the parts of an order. The first part that shows it is the evidence."""
    by_sentence: dict[Sentence, set[Outcome]] = {}
    for statement in statements:
        by_sentence.setdefault(statement.sentence, set()).add(statement.disposition.outcome)
    first = next(iter(by_sentence))
    outcomes = set().union(*by_sentence.values())
    if len(outcomes) == 1:
        return Ruling(outcomes.pop(), first)
    both_ways = (s for s, said in by_sentence.items() if len(said) > 1 or "mixed" in said)
    return Ruling("mixed", next(both_ways, first))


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
