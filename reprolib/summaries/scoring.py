"""Summarise cases that a summariser has not seen, and score the summaries."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, repeat

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.evaluation import Estimate, bootstrap, case_folds, f1_from_counts, out_of_fold
from reprolib.evaluation.splits import Fold
from reprolib.summaries.extracts import LEFT_OUT, Extract
from reprolib.summaries.memo import lengths
from reprolib.summaries.rouge_scores import VARIANTS, rouge
from reprolib.summaries.structure import SECTIONS
from reprolib.summaries.summariser import Selection, Summariser


def held_out(
    summariser: Summariser,
    extracts: Sequence[Extract],
    *,
    folds: int = 3,
    same_length: bool = False,
    random_state: int = 0,
) -> list[Selection]:
    """Each case's summary, from a copy of the summariser fitted on the other folds.

    Args:
        summariser: It is copied for each fold, and is not itself fitted.
        extracts: The cases, with their reference summaries.
        folds: How many folds.
        same_length: Whether the budget is the reference's word count, or the summariser's own.
        random_state: Seeds the folds.
    """
    cases = [extract.document.id or n for n, extract in enumerate(extracts)]
    splits = case_folds(cases, folds, random_state=random_state)
    selections = _summarise_folds(summariser, extracts, splits, same_length)
    by_row = dict(zip(_tested(splits), selections, strict=True))
    return [by_row[row] for row in range(len(extracts))]


def compare(
    systems: Mapping[str, Summariser],
    extracts: Sequence[Extract],
    folds: Sequence[Fold],
    *,
    same_length: bool = False,
    variants: Sequence[str] = (),
) -> pd.DataFrame:
    """The tables of :func:`score_summaries` for several systems, indexed by system and row.

    Args:
        systems: The summarisers by name. Each is copied for each fold.
        extracts: The cases, with their reference summaries.
        folds: The rows to train on and the rows to test on, for each fold.
        same_length: Whether the budget is the reference's word count, or the summariser's own.
        variants: Which ROUGE scores to work out.
    """
    rows, tables = _tested(folds), {}
    for name, system in systems.items():
        selections = _summarise_folds(system, extracts, folds, same_length)
        table = score_summaries([extracts[row] for row in rows], selections, variants=variants)
        tables[name] = table.set_axis(rows).sort_index()
    return pd.concat(tables)


def _summarise_folds(
    summariser: Summariser, extracts: Sequence[Extract], folds: Sequence[Fold], same_length: bool
) -> list[Selection]:
    def select(fitted: Summariser, unseen: Sequence[Extract]) -> list[Selection]:
        return [fitted.select(e.document, words=e.words if same_length else None) for e in unseen]

    return list(chain(*out_of_fold(summariser, extracts, folds=folds, predict=select)))


def _tested(folds: Sequence[Fold]) -> list[int]:
    return [int(row) for _, test in folds for row in test]


def score_summaries(
    extracts: Sequence[Extract],
    selections: Sequence[Selection],
    *,
    variants: Sequence[str] = VARIANTS,
) -> pd.DataFrame:
    """A row a case: its ROUGE F1 scores, its sentence-selection F1, and counts by section.

    Args:
        extracts: The reference summaries. English is stemmed.
        selections: Ours, in the same order. For each section, ``hits`` counts the sentences that
            both put under it, ``true`` the reference's and ``chosen`` ours; they add up over cases.
            The counts for ``any`` ignore the sections.
        variants: Which ROUGE scores to work out. They take most of the time.
    """
    return pd.DataFrame(map(_score, extracts, selections, repeat(variants)))


def weighted_f1(scores: pd.DataFrame, sections: Sequence[str] = SECTIONS) -> Estimate:
    """The paper's measure of a system's ``scores``: F1 in the ``sections``, weighted by size."""
    return bootstrap(section_counts(scores, sections), partial(f1_from_counts, average="weighted"))


def section_counts(scores: pd.DataFrame, sections: Sequence[str]) -> Array:
    """Cases x ``sections`` x (hits, true, chosen), from :func:`score_summaries`'s ``scores``."""
    columns = [f"{section} {kind}" for section in sections for kind in ("hits", "true", "chosen")]
    return np.reshape(scores[columns].to_numpy(float), (-1, len(sections), 3))


def _score(
    extract: Extract, selection: Selection, variants: Sequence[str]
) -> dict[str, float | str]:
    document, chosen = extract.document, sorted(selection)
    summary = [document.sentences[position].text for position in chosen]
    stemmed = document.language == "en"
    scores = (
        rouge(extract.sentences, summary, variants=variants, stemmed=stemmed) if variants else {}
    )
    hits = sum(extract.labels[position] != LEFT_OUT for position in chosen)
    row: dict[str, float | str] = {
        "case": document.id,
        **{variant: score.f1 for variant, score in scores.items()},
        "selection F1": 2 * hits / max(len(chosen) + extract.chosen.sum(), 1),
        "length": lengths(document)[chosen].sum() / max(extract.words, 1),
    }
    row |= {"any hits": hits, "any true": extract.chosen.sum(), "any chosen": len(chosen)}
    for section in SECTIONS:
        ours = [position for position in chosen if selection[position] == section]
        row[f"{section} hits"] = sum(extract.labels[position] == section for position in ours)
        row[f"{section} true"] = extract.labels.count(section)
        row[f"{section} chosen"] = len(ours)
    return row
