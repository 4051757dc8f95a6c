"""The design behind Xu et al.'s (2020) Tables 4 and 5: train on summaries, test on both kinds."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from reprolib.arrays import Array
from reprolib.evaluation import Estimate, bootstrap, case_folds, ratio
from reprolib.roles.forest import SamplingError
from reprolib.roles.projection import summary_and_text
from reprolib.text import Document

QUARTERS = 4
IRC = ("issue", "reason", "conclusion")


def sentence_table(cases: Iterable[Document], *, random_state: int = 0) -> pd.DataFrame:
    """A row for each sentence of ``in_ext`` or ``bva``, with its ``case`` and ``quarter``.

    ``source`` is ``summary`` or ``full text``. The labels are in ``four-way`` and ``binary``.
    """
    table = pd.DataFrame(
        [
            (case.id, source, " ".join(sentence.text.split()), sentence.label)
            for case in cases
            for source, part in zip(("summary", "full text"), summary_and_text(case), strict=True)
            for sentence in part.sentences
        ],
        columns=["case", "source", "text", "four-way"],
    )
    table["binary"] = np.where(table["four-way"] == "other", "other", "IRC")
    folds = case_folds(table["case"], QUARTERS, random_state=random_state)
    table["quarter"] = sum(n * table.index.isin(rows) for n, (_, rows) in enumerate(folds))
    return table


def run_quarter(model: Any, sentences: pd.DataFrame, task: str, quarter: int) -> dict[str, Any]:
    """Test on one quarter's summaries and full texts, validate on the next, and train on the rest.

    Gives ``predicted``, indexed like ``sentences``, and the sampler's ``note``. Where the sampler
    leaves nothing to learn from, the quarter has ``failed``, and has no predictions.
    """
    summaries = sentences[sentences["source"] == "summary"]
    turn = (summaries["quarter"] - quarter) % QUARTERS
    train, validation = summaries[turn > 1], summaries[turn == 1]
    test = sentences[sentences["quarter"] == quarter]
    tuned = has_fit_parameter(model, "validation")
    options = {"validation": (validation["text"], validation[task])} if tuned else {}
    try:
        fitted = clone(model).fit(train["text"].tolist(), train[task].tolist(), **options)
    except SamplingError as error:
        return {"predicted": pd.Series(dtype=str), "failed": True, "note": str(error)}
    predicted = pd.Series(fitted.predict(test["text"].tolist()), index=test.index)
    return {"predicted": predicted, "failed": False, "note": getattr(fitted, "note_", "")}


def f1_gap(
    first: pd.DataFrame,
    second: pd.DataFrame,
    *,
    roles: Sequence[str] = IRC,
    against: Sequence[str] | None = None,
) -> Estimate:
    """Mean F1 of ``roles`` in ``first``, minus that of ``against`` (the same roles) in ``second``.

    Both have ``case``, ``truth`` and ``predicted``. They are paired by case, so their rows may
    differ: summaries and full texts, or one model and several pooled.

    >>> rows = pd.DataFrame({"case": [1, 2], "truth": "issue", "predicted": "issue"})
    >>> f1_gap(rows, rows.assign(predicted="other"), roles=["issue"])
    1.000 [1.000, 1.000]
    """
    cases = sorted(set(first["case"].unique()) & set(second["case"].unique()))
    counts = np.hstack([_tally(first, roles, cases), _tally(second, against or roles, cases)])

    def gap(totals: Array) -> Array:
        f1 = ratio(2 * totals[..., 0], totals[..., 1] + totals[..., 2], empty=0)
        return np.asarray(f1[:, : len(roles)].mean(axis=1) - f1[:, len(roles) :].mean(axis=1))

    return bootstrap(counts, gap)


def _tally(rows: pd.DataFrame, roles: Sequence[str], cases: list[Any]) -> Array:
    """Cases x roles x (hits, true, predicted)."""
    marks = [(rows["truth"] == role, rows["predicted"] == role) for role in roles]
    frames = (pd.concat([true & guess, true, guess], axis=1) for true, guess in marks)
    return np.stack([frame.groupby(rows["case"]).sum().loc[cases] for frame in frames], axis=1)
