"""Summarise any decision, word for word, as a triple or by sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.summaries.memo import lengths
from reprolib.summaries.triple.choice import find_triple, reasons_to_check
from reprolib.summaries.triple.ranker import default_ranker
from reprolib.summaries.voices import find_court
from reprolib.text import Document
from reprolib.text.citing import paragraph_numbers
from reprolib.text.labels import ROLES, is_role
from reprolib.text.rulings import Outcome

if TYPE_CHECKING:
    from reprolib.roles import ContextModel

Style = Literal["triple", "sections"]
# Without a budget, a summary by sections is this share of the decision, within these word counts.
SHARE, FEWEST_WORDS, MOST_WORDS = 0.2, 150, 500


class SummarySentence(NamedTuple):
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
    """The chosen ``sentences``, in the order of ``sections``. ``str`` gives it as text.

    ``outcome`` is the court's, as ``reprolib outcome`` reads it. ``check`` has a few words on each
    reason to check the summary against the decision, and is empty when there is none.
    """

    document: Document
    style: Style
    sections: tuple[str, ...]
    sentences: tuple[SummarySentence, ...]
    budget: int | None = None
    outcome: Outcome = "unknown"
    check: tuple[str, ...] = ()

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
            "outcome": self.outcome,
            "check": list(self.check),
            "sentences": [sentence._asdict() for sentence in self.sentences],
        }

    def __str__(self) -> str:
        return as_text(self.to_dict())


def summarize(
    document: Document,
    *,
    style: Style = "triple",
    words: int | None = None,
    model: "ContextModel | None" = None,
) -> Summary:
    """Summarise an English or French decision.

    Args:
        document: The decision.
        style: ``triple`` for an Issue, a Reason and a Conclusion, or ``sections``.
        words: The most words to use.
        model: A role model of your own. If its labels are not Issue, Reason and Conclusion,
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
    budget = float(words or np.inf)
    if style == "sections" and words is None:
        budget = np.clip(SHARE * lengths(document).sum(), FEWEST_WORDS, MOST_WORDS)
    roles = None
    if model is not None:
        [probabilities] = model.predict_proba([document])
        chances = dict(zip(map(str, model.classes_), probabilities.T, strict=True))
        roles = {label.strip().lower(): column for label, column in chances.items()}
        if not all(role in roles for role in ROLES):
            from reprolib.summaries.filling import fill_labels

            labels, salience = model.decide(probabilities).astype(str), _salience(document)
            ranking = {label: chances[label] + salience for label in chances if is_role(label)}
            chosen = fill_labels(document, labels, ranking, budget, one_each=style == "triple")
            return _summary(document, style, tuple(ranking), chosen, words)

    triple = find_triple(document, default_ranker(), words=words or np.inf, roles=roles)
    check = reasons_to_check(document, triple, default_ranker())
    chosen = {index: role for role, index in triple.chosen.items() if index is not None}
    if style == "triple":
        return _summary(document, style, ROLES, chosen, words, check)
    from reprolib.summaries.filling import fill_sections  # a triple starts sooner without these
    from reprolib.summaries.structure import SECTIONS

    if words is None:  # French sentences can be longer than a whole English summary
        budget = max(budget, 1.5 * lengths(document)[list(chosen)].sum())
    chosen = fill_sections(
        document, triple.chosen, _salience(document), budget, thorough=bool(words)
    )
    return _summary(document, style, SECTIONS, chosen, words, check)


def _salience(document: Document) -> Array:
    from reprolib.summaries.shipped import default_extractor  # it is slow to import

    return default_extractor().scores(document)


def from_triple(
    document: Document, triple: Mapping[str, int | None], *, check: Sequence[str] = ()
) -> Summary:
    """The summary of sentences that were chosen elsewhere, such as by a language model.

    Args:
        document: The decision.
        triple: The index of the ``issue``, ``reason`` and ``conclusion``, or None for none found.
        check: Reasons to check the summary.
    """
    chosen = {index: role for role in ROLES if (index := triple.get(role)) is not None}
    return _summary(document, "triple", ROLES, chosen, None, check)


def find_roles(document: Document) -> tuple[list[str], list[float]]:
    """Each sentence's role and its probability, by the shipped models.

    The three sentences of the ``document``'s triple have their roles in it.
    """
    from reprolib.roles import default_model  # it is slow to import

    model = default_model()
    [probabilities] = model.predict_proba([document])
    labels = model.decide(probabilities).tolist()
    chances = probabilities[
        np.arange(len(labels)), np.searchsorted(model.classes_, labels)
    ].tolist()
    if document.sentences:
        triple = find_triple(document, default_ranker())
        for role, chance in zip(ROLES, default_ranker().chances(triple.scores), strict=True):
            if (index := triple.chosen[role]) is not None:
                known = chances[index] if labels[index] == role else 0.0
                labels[index], chances[index] = role, max(known, float(chance))
    return labels, chances


def _summary(
    document: Document,
    style: Style,
    sections: tuple[str, ...],
    chosen: Mapping[int, str],
    budget: int | None,
    check: Sequence[str] = (),
) -> Summary:
    numbers, sentences = paragraph_numbers(document), []
    for position in sorted(chosen, key=lambda n: (sections.index(chosen[n]), n)):
        text, start, end, paragraph, _ = document.sentences[position]
        section, number = chosen[position], numbers[paragraph]
        sentences.append(SummarySentence(text, start, end, section, number, paragraph + 1))
    outcome = find_court(document).ruling.outcome
    return Summary(document, style, sections, tuple(sentences), budget, outcome, tuple(check))


def as_text(summary: Mapping[str, Any]) -> str:
    """Lay out :meth:`Summary.to_dict` for a person to read."""
    cited: dict[str, list[tuple[str, str]]] = {section: [] for section in summary["sections"]}
    for each in summary["sentences"]:
        cited[each["section"]].append((each["text"], cite(each["paragraph"], each["place"])))
    return lay_out(cited, summary["check"], summary["style"], summary["budget"])


def lay_out(
    cited: Mapping[str, Sequence[tuple[str, str]]],
    check: Sequence[str],
    style: Style = "triple",
    budget: int | None = None,
) -> str:
    """Each section's ``cited`` sentences with their places, then the reasons to ``check`` them."""
    blocks = []
    for section, found in cited.items():
        lines = [f"{' '.join(text.split())} [{place}]" for text, place in found]
        lines = lines or [none_found(budget)]
        if style == "triple":
            blocks.append(f"{title(section)}: {lines[0]}")
        else:
            blocks.append("\n".join([title(section), *(f"- {line}" for line in lines)]))
    if check:
        blocks.append(f"Check this: {'; '.join(check)}.")
    return ("\n" if style == "triple" else "\n\n").join(blocks)


def title(section: str) -> str:
    """A section's name, with a capital."""
    return section[:1].upper() + section[1:]


def cite(paragraph: str | None, place: int) -> str:
    """Where a sentence stands. A count of ours must not pass for the court's number."""
    return f"para {paragraph}" if paragraph else f"unnumbered, block {place}"


def none_found(budget: int | None) -> str:
    """What stands in the place of an absent role or section."""
    return f"none found that fits in {budget} words." if budget else "none found in this decision."
