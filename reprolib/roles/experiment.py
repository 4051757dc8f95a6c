"""The design behind Xu et al.'s (2020) Tables 4 and 5: train on summaries, test on both kinds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from reprolib.evaluation import case_folds
from reprolib.roles.forest import SamplingError
from reprolib.roles.projection import summary_and_text
from reprolib.text import Document
from reprolib.text.labels import NO_ROLE

QUARTERS = 4


def sentence_table(cases: Iterable[Document], *, random_state: int = 0) -> pd.DataFrame:
    """A row a sentence of ``in_ext``, ``bva`` or ``scc``, with its ``case`` and ``quarter``.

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
    table["binary"] = np.where(table["four-way"] == NO_ROLE, NO_ROLE, "IRC")
    folds = case_folds(table["case"], QUARTERS, random_state=random_state)
    table["quarter"] = 0
    for quarter, (_, rows) in enumerate(folds):
        table.loc[rows, "quarter"] = quarter
    return table


def run_quarter(model: Any, corpus: pd.DataFrame, task: str, quarter: int) -> dict[str, Any]:
    """Test on one quarter's summaries and full texts, validate on the next, and train on the rest.

    Gives ``predicted``, indexed like ``corpus``, and the sampler's ``note``. Where the sampler
    leaves nothing to learn from, the quarter has ``failed``, and has no predictions.

    Args:
        model: A classifier of texts. It gets the validation data if its ``fit`` takes them.
        corpus: A :func:`sentence_table`.
        task: ``four-way`` or ``binary``.
        quarter: The one to test on, from 0 to 3.
    """
    summaries = corpus[corpus["source"] == "summary"]
    quarters_after = (summaries["quarter"] - quarter) % QUARTERS
    train, validation = summaries[quarters_after > 1], summaries[quarters_after == 1]
    test = corpus[corpus["quarter"] == quarter]
    tuned = has_fit_parameter(model, "validation")
    options = {"validation": (validation["text"], validation[task])} if tuned else {}
    try:
        fitted = clone(model).fit(train["text"].tolist(), train[task].tolist(), **options)
    except SamplingError as error:
        return {"predicted": pd.Series(dtype=str), "failed": True, "note": str(error)}
    predicted = pd.Series(fitted.predict(test["text"].tolist()), index=test.index)
    return {"predicted": predicted, "failed": False, "note": getattr(fitted, "note_", "")}
