"""Read one sentence: what does it do with an appeal, and in whose voice?"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from reprolib.text.quotations import ends_in_quotation
from reprolib.text.rulings import forms, wording
from reprolib.text.rulings.forms import Outcome, Subject

Voice = Literal["own", "past", "recited", "hypothetical"]

_CONTEXT = 400  # characters either side of a verb that may bear on it
_PAST = ("ed", "held")
_OF_ANY_REQUEST = ("dismissed", "denied", "allowed")
_OF_ANY_DECISION = ("affirmed", "reversed", "quashed")
_MOST_VERBS = 12  # more than this make a table, or a text without stops, and not a sentence


class Disposition(NamedTuple):
    """One thing done with an appeal, the decision below, an application or a cross-appeal.

    ``outcome`` is from the side of whoever brought it, so affirming a decision is ``dismiss``.
    ``voice`` is ``own`` for the writer's ruling and ``past`` for one in a past tense ("we allowed",
    "I would have allowed"). It is ``recited`` for another court's, another judge's or counsel's.
    ``narrow`` marks a ruling on one of several appeals or grounds, and ``named`` has the words,
    simplified, for what is ruled on.
    """

    outcome: Outcome
    subject: Subject
    voice: Voice
    narrow: bool = False
    named: str = ""


class _Words(NamedTuple):
    """The words around a verb: "i would ", " the second", "appeal" and " with costs"."""

    before: str
    named: str
    noun: str
    after: str


def dispositions(sentence: str, *, in_order: bool = False) -> list[Disposition]:
    """Every disposition that a sentence mentions, in English or French.

    Args:
        sentence: Its text.
        in_order: Whether it follows "PAR CES MOTIFS" or the like, where more forms count.

    >>> dispositions("I would allow the appeal in part.")[0][:3]
    ('mixed', 'appeal', 'own')
    >>> dispositions("The Court of Appeal dismissed her appeal.")[0].voice
    'recited'
    """
    if not (in_order or wording.ANY_VERB.found(sentence)):
        return []
    return list(_read(_single_spaced(sentence), in_order))


@lru_cache(maxsize=256)  # a decision's rulings are read for its outcome, and again for its triple
def _read(sentence: str, in_order: bool) -> tuple[Disposition, ...]:
    text = _simplified(sentence)
    found = [*_active(text), *(_passive(text) if wording.PASSIVE_VERB.search(text) else ())]
    if in_order:  # every order dismisses "the remainder of the claim for just satisfaction"
        found = [each for each in found if "satisfaction" not in each.named]
    return *found, *_set_forms(text, in_order=in_order)


def states_ruling(sentence: str) -> bool:
    """Whether the writer rules in this sentence, rather than recounts or supposes a ruling.

    >>> states_ruling("We reverse."), states_ruling("She says that the appeal must be allowed.")
    (True, False)
    """
    return any(
        found.voice in ("own", "past") and found.subject not in ("step", "relief", "ground")
        for found in dispositions(sentence)
    )


def with_lead_ins(sentences: Iterable[str]) -> Iterator[str]:
    """The sentences on one line each, with the words that open a list of orders before each item.

    >>> list(with_lead_ins(["I would:", "(a) allow the appeal;"]))[1]
    'I would: (a) allow the appeal;'
    """
    lead_in = ""
    for sentence in map(_single_spaced, sentences):
        # "THE COURT ORDERS THAT:" governs "The appeal be dismissed", whose number is gone.
        ordered = lead_in and " be " in sentence and wording.ORDERS_THAT.search(lead_in.lower())
        if ordered or (lead_in and wording.LIST_ITEM.match(sentence)):
            yield f"{lead_in} {sentence}"
        else:
            opens = sentence.endswith(":") and len(sentence) < _CONTEXT
            lead_in = sentence if opens and not states_ruling(sentence) else ""
            yield sentence


def _single_spaced(text: str) -> str:
    is_already = text.isprintable() and "  " not in text  # as most are, and this is quick to see
    return text.strip() if is_already else " ".join(text.split())


def _simplified(text: str) -> str:
    text = unicodedata.normalize("NFC", text.lower()).replace("’", "'")
    for clue, pattern, replacement in wording.SIMPLIFICATIONS:
        if clue in text:
            text = pattern.sub(replacement, text)
    return text.strip()


def _active(text: str) -> Iterator[Disposition]:
    """As in "I would dismiss the appeal", "the Court allows it", "we affirm"."""
    subject: Subject | None = None
    for verb in islice(wording.VERB.finditer(text), _MOST_VERBS):
        before, after = _around(text, verb)
        noun = ""
        if target := wording.OBJECT.match(after):
            subject, named, after = _subject(target["noun"]), target["named"], after[target.end() :]
            noun = target["noun"]
            if subject != "decision" and wording.NO_OBJECT.match(text, verb.start()):
                subject = "decision"  # "we reverse the grant of the motion"
        elif subject and (pronoun := wording.PRONOUN.match(after)):
            named, after = "", after[pronoun.end() :]
        elif wording.PRONOUN.match(after) and re.search(r"\bappeals?\b", before):
            subject, named, after = "appeal", "", after.removeprefix(" it").removeprefix(" them")
        elif wording.NO_OBJECT.match(text, verb.start()):
            subject, named = "decision", ""
        elif re.fullmatch(r"(?: it| them)?(?: with costs)?\.", after) and " would" in before:
            subject, named = "application", ""  # of what, the sentence does not say
        else:
            continue
        voice = "own" if wording.PROPER_COURSE.search(before) else _active_voice(before, verb[0])
        negated = bool(wording.NEGATED.search(before))
        words = _Words(before, named, noun, after)
        yield from _disposition(verb[0], subject, voice, words, negated=negated)


def _passive(text: str) -> Iterator[Disposition]:
    """As in "the appeal must be dismissed", "the judgment is affirmed", "the appeal fails"."""
    subject: Subject | None = None
    voice: Voice = "recited"
    for verb in islice(wording.PASSIVE.finditer(text), _MOST_VERBS):
        before, after = _around(text, verb)
        auxiliary = verb["auxiliary"] or verb["modal"] or ""
        target = _grammatical_subject(before)
        if auxiliary and wording.IT.search(before) and verb["participle"] in _OF_ANY_REQUEST:
            subject, target = "appeal" if re.search(r"\bappeal", before) else "application", None
            voice = _passive_voice(before, verb[0], after)
        elif auxiliary or verb["intransitive"]:
            if target is None and not (subject := _implied_subject(before, verb)):
                continue
            voice = _passive_voice(
                before[: target.start("noun") if target else None], verb[0], after
            )
        elif target and wording.HEADLINE.fullmatch(before):
            voice = "recited" if after.startswith(" by") else "own"  # "Appeal dismissed."
        elif not (subject and wording.CARRIES_ON.search(before)):
            continue
        named = " the lowercourt" if before.endswith("lowercourt") else ""
        if target:
            subject = _subject(target["noun"])
            if subject == "application" and verb["participle"] in _OF_ANY_DECISION:
                subject = "decision"  # "summary judgment is affirmed"
            phrase = wording.PHRASE_START.split(before[: target.start("noun")])[-1]
            named = f" {' '.join(phrase.split()[-4:])}{target['qualifier']}".rstrip()
        assert subject
        negated = bool(re.search(r"not\b", verb[0]))
        word = verb["participle"] or verb["intransitive"]
        words = _Words(verb[0], named, target["noun"] if target else "", after)
        yield from _disposition(word, subject, voice, words, negated=negated)


def _implied_subject(before: str, verb: re.Match[str]) -> Subject | None:
    """What the verb alone shows to be ruled on, as in "the termination is affirmed"."""
    phrase = wording.ORDERS_THAT.split(before)[-1].rpartition(", the ")[2]
    if wording.NO_REQUEST.search(phrase):
        return None
    if verb["participle"] in _OF_ANY_DECISION:
        return "decision"
    if verb["auxiliary"] not in ("is", "are", "stands"):
        return None
    is_case = verb["participle"] == "allowed" and re.search(r"\d|\b(?:this|same|present)\b", phrase)
    return "application" if is_case or verb["participle"] == "dismissed" else None


def _grammatical_subject(before: str) -> re.Match[str] | None:
    """The last noun that could be ruled on: "appeal" in "the appeal against the order"."""
    nouns = (wording.SUBJECT.match(before, noun.start()) for noun in wording.NOUN.finditer(before))
    candidates = [noun for noun in nouns if noun]
    free = [noun for noun in candidates if not wording.GOVERNED.search(before[: noun.start()])]
    return free[-1] if free else next(iter(candidates), None)


def _set_forms(text: str, *, in_order: bool) -> Iterator[Disposition]:
    """As in "REVERSED and REMANDED", "CASSE ET ANNULE", "REJETTE le pourvoi"."""
    for subject, outcome, pattern in forms.possible(text, in_order=in_order):
        for found in islice(re.finditer(pattern, text), _MOST_VERBS):
            before, after = _around(text, found)
            clause = found[0] + after.partition(";")[0]
            named = found[0] + after[:20].partition(";")[0]
            about = subject
            if subject == "application" and in_order:
                # "Reçoit l'appel, le dit fondé" rules on the appeal.
                nouns = list(forms.NOUN.finditer(before + found[0]))
                if noun := nouns[-1] if nouns else forms.NOUN.search(clause):
                    about = "appeal" if noun["appeal"] else subject
                    named = noun.string[noun.start() :][:30]
                elif "fond" in found[0]:
                    about = "appeal" if re.match(r"\W*les? ", text) else "relief"
            if about != "decision" and forms.CROSS.search(named) and "principal" not in named:
                about = "cross-appeal"
            if forms.COSTS.search(clause if about == "application" else found[0]):
                continue
            partly = forms.PARTLY.search(clause if outcome == "allow" else clause[:150])
            recited = not in_order and forms.RECITED.search(before)
            said = "mixed" if partly and outcome != "unknown" else outcome
            yield Disposition(said, about, "recited" if recited else "own")


def _around(text: str, found: re.Match[str]) -> tuple[str, str]:
    start, end = found.span()
    return text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]


def _subject(noun: str) -> Subject:
    if noun.startswith("cross"):
        return "cross-appeal"
    if noun.startswith("appeal"):
        return "appeal"
    return "decision" if wording.DECISION.fullmatch(noun) else "application"


def _disposition(
    verb: str, subject: Subject, voice: Voice, words: _Words, *, negated: bool
) -> Iterator[Disposition]:
    """The disposition that a verb makes of its subject, if the two go together.

    The words around it can change the voice, make the ruling a side issue, or limit it to a part.
    """
    before, named, noun, after = words
    on_decision = subject == "decision"
    allowed = verb.startswith(wording.UPSETS_DECISION if on_decision else wording.WINS_REQUEST)
    refused = verb.startswith(wording.UPHOLDS_DECISION if on_decision else wording.LOSES_REQUEST)
    if not (allowed or refused):
        return
    clause = wording.CLAUSE_END.split(after, maxsplit=1)[0]
    if voice == "past" and wording.PRECEDENT.match(after):
        voice = "recited"
    elif wording.INDEFINITE.search(named):
        voice = "recited"  # "an appeal is allowed where ..." states a rule
    elif voice != "recited" and (wording.CONDITION_AFTER.match(after) or (negated and not allowed)):
        voice = "hypothetical"
    side_issue = wording.SIDE_ISSUE.get(subject)
    if side_issue and side_issue.search(f"{named} {clause[:60]}"):
        return
    described = f"{named} {noun}{clause[:60]}".rstrip()
    if subject == "application" and wording.STEP.search(described):
        subject = "step"
    narrow = bool(wording.NARROW_NAME.search(named) or wording.NARROW_CLAUSE.match(clause))
    outcome: Outcome = "allow" if allowed and not negated else "dismiss"
    nearby = f"{' '.join(before.split()[-4:])} {named} {' '.join(clause.split()[:12])}"
    limited = wording.LIMITED_BEFORE.search(before) or wording.LIMITED_AFTER.match(after)
    if subject == "decision":
        limited = limited or wording.IN_OTHER_RESPECTS.search(f"{before[-40:]} {after[:80]}")
    if (limited or wording.PARTLY.search(nearby)) and not negated:
        outcome = "mixed"
    if negated and narrow:
        voice = "hypothetical"  # one ground fails, and another may yet succeed
    yield Disposition(outcome, subject, voice, narrow, described)


def _active_voice(before: str, verb: str) -> Voice:
    """Whose act an active verb is. It is the writer's only if "I" or "we" leads straight to it."""
    writers = list(wording.WRITER.finditer(f"{before}{verb} "))
    if not writers or ends_in_quotation(before):
        return "recited"
    writer = writers[-1]
    between = before[writer.end() :]
    first_person = writer[0] in ("i", "we")
    if not _is_subject(between, verb, first_person=first_person):
        return "recited"
    if wording.REPORTS_COURT.search(before[: writer.end()]):
        return "recited"
    if not first_person and wording.REPORTING.search(before[: writer.start()]):
        return "recited"
    if writer[0] == "the court" and wording.DUTY.fullmatch(between):
        return "recited"
    # In "had it been late I would have allowed it, but I would not", the condition ends at "but".
    if wording.CONDITION.search(before.rpartition(", but ")[2]):
        return "hypothetical"
    if not verb.endswith(_PAST):
        return "own"
    # In a past tense, "the court" is some earlier court.
    earlier = writer[0] not in ("i", "we", "the supreme court") and "unanim" not in between
    return "recited" if earlier and not wording.AT_THE_HEARING.match(before) else "past"


def _is_subject(between: str, verb: str, *, first_person: bool) -> bool:
    """Whether the writer is the subject of a verb, given the words between the two."""
    if verb.endswith("ing"):
        return bool(wording.LEADS_TO_GERUND.fullmatch(between))
    if wording.LEADS_TO_VERB.fullmatch(between):
        return True
    # "I would set the order aside and dismiss ...": a later verb may share the subject.
    if not wording.COORDINATED.search(between):
        return False
    if verb.endswith(_PAST):
        return not wording.OTHER_COURT.search(between)
    needs_s = not first_person and not re.search(" would| to $", between)
    return needs_s == bool(re.search(r"[^s]s\b", verb))


def _passive_voice(before: str, verb: str, after: str) -> Voice:
    """Whose act a passive verb is: the writer's, unless it is reported, history or supposed."""
    writers = list(wording.WRITER.finditer(before))
    reports = list(wording.REPORTING.finditer(before))
    if ends_in_quotation(before) or wording.BY_ANOTHER.match(after):
        return "recited"
    if order := wording.ORDERS_THAT.search(before):
        return "past" if "we ordered" in order[0] else "own"
    if verb.startswith(" be "):
        return "recited"
    if reports and not wording.CONCLUDING_CLAUSE.match(before):
        if not writers:
            return "recited"
        between = before[writers[-1].end() : reports[-1].start()]
        if between and not wording.LEADS_TO_VERB.fullmatch(between):
            return "recited"
        if writers[-1][0] not in ("i", "we") and re.match(r"\w*(?:d|ught)\b", reports[-1][0]):
            return "recited"
    if re.search(r"\b(?:was|were|been)\b", verb):
        return "past" if wording.CONCLUDING.search(before + verb) else "recited"
    supposed = wording.CONDITION.search(before) or wording.DOUBT.search(before)
    tentative = re.search(r"\b(?:would|could|might|may|can)\b(?! not)", verb)
    return "hypothetical" if supposed or tentative else "own"
