"""Summarise any decision, word for word, as a triple or by sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from reprolib.errors import InputError
from reprolib.roles import ContextModel, default_model
from reprolib.summaries.cues import find_cues
from reprolib.summaries.features import Array
from reprolib.summaries.memo import lengths
from reprolib.summaries.numbering import paragraph_numbers
from reprolib.summaries.selection import cover
from reprolib.summaries.shipped import default_extractor
from reprolib.summaries.structure import (
    CONCLUSION,
    CONTEXT,
    INTRODUCTION,
    REASONING,
    SECTIONS,
    find_sections,
)
from reprolib.summaries.triple import ROLES, find_triple
from reprolib.summaries.voices import find_court, quoted, reports_others, stands_alone
from reprolib.text import Document

Style = Literal["triple", "sections"]
# Without a budget, a summary by sections is this share of the decision, within these word counts.
SHARE, FEWEST_WORDS, MOST_WORDS = 0.2, 150, 500
_STORY = 0.4  # the share of the spare words that Introduction and Context get first
_NO_ROLE = ("other", "none", "")


class Quotation(NamedTuple):
    """One sentence of a summary. ``text`` is exactly ``document.text[start:end]``.

    ``paragraph`` is the number that the court printed, or None. ``place`` counts paragraphs from 1.
    """

    text: str
    start: int
    end: int
    section: str
    paragraph: str | None
    place: int


@dataclass(frozen=True)
class Summary:
    """The chosen ``sentences``, in the order of ``sections``. ``str`` gives it as text."""

    document: Document
    style: Style
    sections: tuple[str, ...]
    sentences: tuple[Quotation, ...]
    budget: int | None = None

    @property
    def absent(self) -> list[str]:
        """The roles or sections for which no sentence was found."""
        found = {sentence.section for sentence in self.sentences}
        return [section for section in self.sections if section not in found]

    @property
    def words(self) -> int:
        """The summary's length, in words between spaces."""
        return sum(len(sentence.text.split()) for sentence in self.sentences)

    def to_dict(self) -> dict[str, Any]:
        """What ``reprolib summarize --json`` prints."""
        return {
            "style": self.style,
            "language": self.document.language,
            "words": self.words,
            "budget": self.budget,
            "sections": list(self.sections),
            "absent": self.absent,
            "sentences": [sentence._asdict() for sentence in self.sentences],
        }

    def __str__(self) -> str:
        return as_text(self.to_dict())


def summarize(
    document: Document,
    *,
    style: Style = "triple",
    words: int | None = None,
    model: ContextModel | None = None,
) -> Summary:
    """Summarise an English or French decision in at most ``words`` words.

    ``model`` is a role model of your own. If its labels are not Issue, Reason and Conclusion,
    they take the place of the roles and of the sections.

    >>> print(summarize(Document.from_text('''
    ... 1. The issue in this appeal is whether a notice served two days late is valid.
    ...
    ... 2. Counsel submits that the appeal should be dismissed.
    ...
    ... 3. In my view a late notice is void, because the Act allows no extension.
    ...
    ... 4. I would allow the appeal.''')))
    Issue: The issue in this appeal is whether a notice served two days late is valid. [para 1]
    Reason: In my view a late notice is void, because the Act allows no extension. [para 3]
    Conclusion: I would allow the appeal. [para 4]
    """
    if style not in ("triple", "sections"):
        raise InputError(f"the style is triple or sections, not {style!r}")
    if words is not None and words < 1:
        raise InputError(f"a summary needs at least 1 word, not {words}")
    if not document.sentences:
        raise InputError(f"{document.id or 'the decision'}: there is no sentence to summarise")
    knows_language = model is not None or document.language == "en"
    model = model or default_model()
    probabilities = model.predict_proba([document])[0] * knows_language
    chances = dict(zip(map(str, model.classes_), probabilities.T, strict=True))
    salience = default_extractor().scores(document)
    budget = float(words or np.inf)
    if style == "sections" and words is None:
        budget = np.clip(SHARE * lengths(document).sum(), FEWEST_WORDS, MOST_WORDS)

    roles = {label.strip().lower(): column for label, column in chances.items()}
    if not all(role in roles for role in ROLES):
        labels = model.decide(probabilities).astype(str)
        sections = tuple(label for label in chances if label.lower() not in _NO_ROLE)
        ranking = {label: chances[label] + salience for label in sections}
        chosen = _by_label(document, labels, ranking, budget, one_each=style == "triple")
    elif style == "triple":
        triple = find_triple(document, roles, salience, words=budget)
        sections, chosen = ROLES, {n: role for role, n in triple.items() if n is not None}
    else:
        triple = find_triple(document, roles, salience, words=words or np.inf)
        if words is None:  # French sentences can be longer than a whole English summary
            core = lengths(document)[[n for n in triple.values() if n is not None]].sum()
            budget = max(budget, 1.5 * core)
        sections, chosen = SECTIONS, _by_section(document, triple, salience, budget)

    order = sorted(chosen, key=lambda position: (sections.index(chosen[position]), position))
    numbers = paragraph_numbers(document)
    quotations = tuple(
        Quotation(text, start, end, chosen[position], numbers[paragraph], paragraph + 1)
        for position in order
        for text, start, end, paragraph, _ in [document.sentences[position]]
    )
    return Summary(document, style, sections, quotations, words)


def as_text(summary: Mapping[str, Any]) -> str:
    """Lay out :meth:`Summary.to_dict` for a person to read."""
    blocks = []
    for section in summary["sections"]:
        lines = [
            f"{' '.join(each['text'].split())} [{cite(each['paragraph'], each['place'])}]"
            for each in summary["sentences"]
            if each["section"] == section
        ] or [none_found(summary["budget"])]
        if summary["style"] == "triple":
            blocks.append(f"{title(section)}: {lines[0]}")
        else:
            blocks.append("\n".join([title(section), *(f"- {line}" for line in lines)]))
    return ("\n" if summary["style"] == "triple" else "\n\n").join(blocks)


def title(section: str) -> str:
    """A section's name, with a capital."""
    return section[:1].upper() + section[1:]


def cite(paragraph: str | None, place: int) -> str:
    """Where a sentence stands. A count of ours must not pass for the court's number."""
    return f"para {paragraph}" if paragraph else f"unnumbered, block {place}"


def none_found(budget: int | None) -> str:
    """What stands in the place of an absent role or section."""
    return f"none found that fits in {budget} words." if budget else "none found in this decision."


def _by_section(
    document: Document, triple: Mapping[str, int | None], salience: Array, budget: float
) -> dict[int, str]:
    """The triple, then the best sentence of context, then whatever adds most."""
    court, sizes, sections = (
        find_court(document),
        lengths(document),
        np.array(find_sections(document)),
    )
    homes = zip(triple.values(), (INTRODUCTION, REASONING, CONCLUSION), strict=True)
    chosen = {position: section for position, section in homes if position is not None}
    allowed = court.lead & stands_alone(document) & ~quoted(document)
    # Out of its place, counsel's argument would pass for the court's reasoning.
    allowed &= ~(reports_others(document) & np.isin(sections, [REASONING, CONCLUSION]))
    salience = salience * np.where(find_cues(document)["dependent"], 0.8, 1)
    for section in (CONTEXT, *SECTIONS):
        fits = allowed & (sections == section) & (sizes <= budget - sizes[list(chosen)].sum())
        fits[list(chosen)] = False
        if section not in chosen.values() and fits.any():
            chosen[int(np.where(fits, salience, -np.inf).argmax())] = section
    # The extractor is surest of the opening facts, which would crowd out the reasons.
    story = allowed & np.isin(sections, [INTRODUCTION, CONTEXT])
    spent = sizes[list(chosen)].sum()
    rounds = [
        (story, spent + _STORY * (budget - spent)),
        (allowed & ~story, budget),
        (allowed, budget),
    ]
    filled = list(chosen)
    for pool, words in rounds:
        filled = cover(document, salience, words, given=filled, allowed=pool, slack=0.06 * budget)
    return {position: chosen.get(position, str(sections[position])) for position in filled}


def _by_label(
    document: Document,
    labels: Array,
    ranking: Mapping[str, Array],
    budget: float,
    *,
    one_each: bool,
) -> dict[int, str]:
    """Each label's best sentence, then each label's second best, and so on while they fit."""
    sizes, whole = lengths(document), stands_alone(document)
    prose = [not document.paragraphs[sentence.paragraph].heading for sentence in document.sentences]
    usable = find_court(document).majority & prose
    turns: list[tuple[int, float, int]] = []
    for label, scores in ranking.items():
        members = np.flatnonzero(usable & (labels == label))
        merit = scores[members] + 0.5 * whole[members]
        turns += [(n, -merit[m], int(members[m])) for n, m in enumerate(np.argsort(-merit))]
    chosen: dict[int, str] = {}
    said: set[Sequence[str]] = set()
    for *_, position in sorted(turns):
        key = (labels[position],) if one_each else tuple(document.sentences[position].text.split())
        if sizes[position] <= budget and key not in said:
            chosen[position] = str(labels[position])
            said.add(key)
            budget -= sizes[position]
    return chosen
