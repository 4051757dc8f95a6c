"""The checks of the central claims of Csányi and Orosz (2021), a survey without experiments."""

from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.augment.protection import Protection
from reprolib.augment.subjects.comparison import mean_f1
from reprolib.evaluation import bootstrap, mean_interval, ratio, verdict
from reprolib.evaluation.findings import Finding

FEWEST_JUDGED = 10


def count_losses(audit: Protection, original: str, copy: str) -> dict[str, int]:
    """The ``original``'s mentions of the terms of ``audit``, and how many its ``copy`` has lost."""
    before, after = audit.count(original), audit.count(copy)
    return {"mentions": before.total(), "lost": (before - after).total()}


def protection_spares_terms(protected: pd.DataFrame, unprotected: pd.DataFrame) -> Finding:
    """``protected`` copies lose fewer mentions for each edit than ``unprotected`` ones.

    Both have a row for each text, with ``lost`` and ``edits``. Counting by the edit gives no
    credit to a list that only leaves less to edit.
    """

    def saved(totals: Array) -> Array:
        losses = ratio(totals[..., 0], totals[..., 1])
        return np.asarray(losses[..., 1] - losses[..., 0])

    sides = [side[["lost", "edits"]] for side in (protected, unprotected)]
    difference = bootstrap(np.stack(sides, axis=1), saved)
    return Finding(difference, verdict(difference))


def rewrite_digest(original: str, rewrite: str) -> str:
    """The key of the judgement on one ``rewrite`` of an ``original``."""
    return sha256(f"{original}\n{rewrite}".encode()).hexdigest()[:12]


def meaning_kept(originals: Sequence[str], rewrites: Sequence[str]) -> Array:
    """Whether each of the ``rewrites`` says what the ``originals`` do: 1, 0, or NaN if not judged.

    The judgements are model-labelled, and cover only the rewrites of notebook 08.
    """
    with (files(__package__) / "meaning.csv").open(encoding="utf-8") as file:
        judged = pd.read_csv(file, dtype={"digest": str}).set_index("digest")["kept"]
    return np.asarray(judged.reindex(list(map(rewrite_digest, originals, rewrites))), dtype=float)


def rewriting_is_unusable(legal: Array, ordinary: Array) -> Finding:
    """Most rewrites of ``legal`` sentences change the meaning, by :func:`meaning_kept`.

    The positive control is that most rewrites of ``ordinary`` ones, which have no term, keep it.
    """
    difference = 0.5 - mean_interval(legal)
    if min(np.isfinite(side).sum() for side in (legal, ordinary)) < FEWEST_JUDGED:
        return Finding(difference, "not testable", "too few of these rewrites have been judged")
    if verdict(difference) != "does not hold" and not mean_interval(ordinary).low > 0.5:
        return Finding(difference, "not testable", "the model also garbles sentences without terms")
    return Finding(difference, verdict(difference))


def trains_better(trials: pd.DataFrame, first: Sequence[str], second: Sequence[str]) -> Finding:
    """In ``trials``, the remedies ``first`` beat the ``second``, on average.

    Thresholds are tuned on both sides, or any copy at all would gain by its weight alone.
    """
    tuned = trials[trials["threshold"] == "tuned"]
    difference = mean_f1(*(tuned[tuned["remedy"].isin(own)] for own in (first, second)))
    return Finding(difference, verdict(difference))
