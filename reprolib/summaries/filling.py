"""Fill a summary's sections, or a role model's own labels, up to a word budget."""

from collections.abc import Mapping, Sequence

import numpy as np

from reprolib.arrays import Array
from reprolib.summaries.cues import find_cues
from reprolib.summaries.memo import lengths
from reprolib.summaries.structure import (
    CONCLUSION,
    CONTEXT,
    INTRODUCTION,
    REASONING,
    SECTIONS,
    find_sections,
)
from reprolib.summaries.voices import find_court, quoted, reports_others, stands_alone
from reprolib.text import Document
from reprolib.text.citing import paragraph_numbers

_STORY = 0.4  # the share of the spare words that Introduction and Context get first


def fill_sections(
    document: Document,
    triple: Mapping[str, int | None],
    salience: Array,
    budget: float,
    *,
    thorough: bool,
) -> dict[int, str]:
    """The triple, the best sentence of each other section, then whatever adds most.

    Only a ``thorough`` summary fills its budget with sentences that an editor would hardly take.
    """
    from reprolib.summaries.selection import cover  # it needs SciPy, which a triple does not

    sizes, sections = lengths(document), np.array(find_sections(document))
    homes = zip(triple.values(), (INTRODUCTION, REASONING, CONCLUSION), strict=True)
    chosen = {position: section for position, section in homes if position is not None}
    allowed = find_court(document).lead & stands_alone(document) & ~quoted(document)
    # Out of its place, counsel's argument would pass for the court's reasoning.
    allowed &= ~(reports_others(document) & np.isin(sections, [REASONING, CONCLUSION]))
    # Where paragraphs are numbered, what stands before the first is the parties and the bench.
    numbers = paragraph_numbers(document)
    first = next((index for index, number in enumerate(numbers) if number), 0)
    before = np.array([sentence.paragraph < first for sentence in document.sentences])
    allowed &= ~(before & (sections == INTRODUCTION))
    salience = salience * np.where(find_cues(document)["dependent"], 0.8, 1)
    for section in (CONTEXT, *SECTIONS):
        fits = allowed & (sections == section) & (sizes <= budget - sizes[list(chosen)].sum())
        fits[list(chosen)] = False
        if section not in chosen.values() and fits.any():
            chosen[int(np.where(fits, salience, -np.inf).argmax())] = section
    # The extractor is surest of the opening facts, which would crowd out the reasons.
    story = np.isin(sections, [INTRODUCTION, CONTEXT])
    likely = allowed & (salience >= np.median(salience))
    spent = sizes[list(chosen)].sum()
    rounds = [
        (likely & story, spent + _STORY * (budget - spent)),
        (likely & ~story, budget),
        (likely, budget),
    ]
    if thorough:
        rounds.append((allowed, budget))
    filled = list(chosen)
    for pool, words in rounds:
        filled = cover(document, salience, words, given=filled, allowed=pool, slack=0.06 * budget)
    return {position: chosen.get(position, str(sections[position])) for position in filled}


def fill_labels(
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
