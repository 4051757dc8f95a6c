"""Find the order with which one opinion ends, and make one outcome of its items."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reprolib.lazy import late_pattern
from reprolib.text.document import Sentence
from reprolib.text.reasons import opens_order
from reprolib.text.rulings import forms, wording
from reprolib.text.rulings.forms import Outcome
from reprolib.text.rulings.movers import is_against_claim, is_dispositive, opens_with_defence
from reprolib.text.rulings.sentence import Disposition, dispositions, with_lead_ins
from reprolib.text.voices import WRITER

# Statements this many sentences apart, or fewer, are parts of one order.
ONE_ORDER = 3
_LONGEST_ORDER = 12  # sentences
_LONGEST_PLAIN = 250  # characters
_COURTS_ORDER = late_pattern(r"majority|^\W*(?i:appeals?\s+(?:allowed|dismissed)|by\s+the\s+court)")
_SUBSTITUTES = late_pattern(
    r"(?i)\b(?:(?:replaced|substituted)(?: \w+)? (?:with|by)|in its (?:place|stead)"
    r"|(?:altered|amended|varied) to read|following(?: order)? is substituted)\b[^.:]{0,60}:"
)
_IN_CAPITALS = late_pattern(r"\b(?:GRANT|DENIE|DISMISS|AFFIRM|REVERSE|VACATE)")
_REVERSES_SO_FAR = late_pattern(r"(?s)^(?!.*affirm).*\breverse\b.{0,80}to\s+the\s+extent")
_UNDECIDED = late_pattern(r"(?i)\babate|\babeyance|extension\s+of\s+time|\bcondon")
_FIRST_ARTICLE = late_pattern(r"\W*Article (?:1er|1|unique)\s?:")


class Statement(NamedTuple):
    """A disposition, with its sentence and that sentence's position."""

    position: int
    sentence: Sentence
    disposition: Disposition


Found = tuple[Outcome, Sentence | None]


def closing_order(sentences: Sequence[Sentence], decision: str) -> Found:
    """The outcome of an opinion's own sentences, and the one that shows it.

    Args:
        sentences: The opinion, without its quotations and footnotes.
        decision: The decision's whole text, which says who the parties are.
    """
    start = _operative_part(sentences)
    if start is not None:
        return _formal_order(sentences[start:], decision)
    found = statements(sentences)
    personal = [s for s in found if WRITER.search(s.sentence.text)]
    if personal:  # the court's own order may follow the last opinion, even a dissent
        found = [s for s in found if not records_order(s.sentence.text)] or personal
    on_whole = [s for s in personal if not s.disposition.narrow]
    whole = {
        s.sentence: s.disposition.outcome for s in on_whole if s.disposition.subject == "appeal"
    }
    if not found or {"allow", "dismiss"} <= set(whole.values()):
        # Nobody decides one appeal both ways: a dissent has lost its heading.
        return "unknown", None
    last = found[-1]
    if last.disposition.subject == "application":
        found = [s for s in found if last.position - s.position <= _LONGEST_ORDER]
    elif not last.disposition.narrow:
        found = [s for s in found if last.position - s.position <= ONE_ORDER]
    return combined(_for_claimant(found, decision)[::-1])


def records_order(sentence: str) -> bool:
    """Whether a sentence gives the whole court's order, and not its writer's vote."""
    return bool(_COURTS_ORDER.search(sentence)) and not re.search(r"\bI\s+would\b", sentence)


def statements(sentences: Sequence[Sentence]) -> list[Statement]:
    """The writer's most telling statements: on the appeal if any, and in the present if any."""
    found = list(_all_statements(sentences))
    near_end = 0.9 * len(sentences) - 10
    closing = [s for s in found if s.position >= near_end]
    # Far from the end, the weaker forms are remarks on some step along the way.
    plain = [s for s in found if s.position >= near_end or _is_plain(s)]
    brief = [s for s in plain if s.position >= near_end or len(s.sentence.text) < _LONGEST_PLAIN]
    stressed = [s for s in plain if s.position >= near_end or _IN_CAPITALS.search(s.sentence.text)]
    lesser = stressed if any(s.disposition.subject == "appeal" for s in found) else plain
    final = [s for s in closing if not _UNDECIDED.search(s.sentence.text)]
    late = [s for s in final if s.position >= len(sentences) / 2]
    refusals = [s for s in closing if s.disposition.outcome == "dismiss"]
    # American courts announce the result at the start too.
    opening = [
        s for s in plain if s.position < len(sentences) / 6 and WRITER.search(s.sentence.text)
    ]
    decided = _of(closing, "decision")
    chosen = (
        _of(brief if decided else plain, "appeal")
        or _of(closing, "appeal", "past")
        or decided
        or _of(closing, "verdict")
        or _of(opening, "decision")
        or _of(plain, "appeal", "past")
        or _of(lesser, "decision")
        or _of(closing, "decision", "past")
        or _of(closing, "application")
        or _of(closing, "application", "past")
        or _of(refusals, "step")
        or _of(lesser, "application")
        or _of(late, "relief")
        or _of(late, "step")
    )
    return _completed(_foremost(chosen), closing)


def combined(items: Sequence[Statement]) -> Found:
    """One outcome for the parts of an order. The first part that shows it is the evidence."""
    by_sentence: dict[Sentence, set[Outcome]] = {}
    for statement in items:
        by_sentence.setdefault(statement.sentence, set()).add(statement.disposition.outcome)
    first = next(iter(by_sentence), None)
    outcomes = set().union(*by_sentence.values())
    if len(outcomes) <= 1:
        return next(iter(outcomes), "unknown"), first
    both_ways = (s for s, said in by_sentence.items() if len(said) > 1 or "mixed" in said)
    return "mixed", next(both_ways, first)


def _operative_part(sentences: Sequence[Sentence]) -> int | None:
    """Where "PAR CES MOTIFS" or its like opens the order. Early on, it opens another court's."""
    for position in reversed(range(max(0, len(sentences) // 3 - 10), len(sentences))):
        text = sentences[position].text
        if opens_order(text) or _FIRST_ARTICLE.match(text):
            return position
    return None


def _formal_order(order: Sequence[Sentence], decision: str) -> Found:
    if forms.ANSWERS.search(order[0].text):
        return "unknown", order[order[0].text.rstrip("*").endswith(":") and len(order) > 1]
    found = list(_all_statements(order, in_order=True))
    items = (
        _of(found, "appeal")
        or _of(found, "decision")
        or _of(found, "verdict")
        or _of(found, "application")
        or _of(found, "relief")
        or _of(found, "step")
    )
    outcome, evidence = combined(_for_claimant(_foremost(items), decision))
    limited = evidence and forms.SO_FAR.search(evidence.text.lower())
    if outcome == "allow" and limited and any(forms.REST_REFUSED.search(s.text) for s in order):
        return "mixed", evidence
    return outcome, evidence


def _all_statements(
    sentences: Sequence[Sentence], *, in_order: bool = False
) -> Iterator[Statement]:
    """An order that is put in place of the one below is not the ruling on the appeal."""
    resumes = 0
    for position, text in enumerate(with_lead_ins(each.text for each in sentences)):
        if position < resumes:
            continue
        if substitute := ":" in text and _SUBSTITUTES.search(text):
            text = text[: substitute.end()]
        found = dispositions(text, in_order=in_order)
        if substitute and any(each.voice == "own" for each in found):
            resumes = position + _LONGEST_ORDER
        for each in found:
            yield Statement(position, sentences[position], each)


def _of(found: Sequence[Statement], subject: str, voice: str = "own") -> list[Statement]:
    return [s for s in found if (s.disposition.subject, s.disposition.voice) == (subject, voice)]


def _is_plain(statement: Statement) -> bool:
    plain = statement.disposition.voice == "own" and not statement.disposition.narrow
    text = statement.sentence.text
    return plain or bool(WRITER.search(text) or _IN_CAPITALS.search(text))


def _foremost(items: list[Statement]) -> list[Statement]:
    """A ruling on the appellate court outranks the trial court's, and one on the case a motion."""

    def leads(disposition: Disposition) -> bool:
        if disposition.subject == "decision":
            return "lowercourt" in disposition.named
        is_main = is_dispositive(disposition.named) or wording.WHOLE_CASE.search(disposition.named)
        return disposition.subject == "application" and bool(is_main)

    leading = [s for s in items if leads(s.disposition)]
    return (
        leading if leading and items[-1].position - leading[-1].position <= ONE_ORDER * 2 else items
    )


def _completed(items: list[Statement], closing: Sequence[Statement]) -> list[Statement]:
    """Add what makes a win partial: a ground dismissed, or the petition "partly allowed"."""
    if not items:
        return items
    last = items[-1]
    near = [s for s in closing if abs(s.position - last.position) <= ONE_ORDER]
    if last.disposition.subject == "appeal" and last.disposition.narrow:
        return [*_of(near, "ground"), *items]
    if last.disposition.subject == "decision":
        if last.disposition.outcome == "allow":  # "to the extent that" was all that was appealed
            items = [s for s in items[:-1] if not _REVERSES_SO_FAR.search(s.sentence.text)] + [last]
        partly = (s for s in _of(near, "application") if s.disposition.outcome == "mixed")
        return [*(s for s in partly if "motion" not in s.disposition.named), *items]
    return items


def _for_claimant(items: Sequence[Statement], decision: str) -> list[Statement]:
    """Turn the rulings on a defendant's motions round. Those on nobody's count only if alone."""
    sides = [
        (
            s,
            s.disposition.subject == "application"
            and is_against_claim(s.disposition.named, decision),
        )
        for s in items
    ]
    known = [(item, against) for item, against in sides if against is not None]
    turned = []
    for item, against in known or [(item, opens_with_defence(decision)) for item in items]:
        said = item.disposition
        if against:
            said = said._replace(outcome=forms.OPPOSITE.get(said.outcome, said.outcome))
        turned.append(item._replace(disposition=said))
    return turned
