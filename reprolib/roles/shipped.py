"""The role model that ships with the package, its recipe, and its model card's scores."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reprolib.roles.context import ContextModel, load_model
from reprolib.text.labels import ROLES

if TYPE_CHECKING:
    import pandas as pd

PATH = Path(__file__).with_name("default.model")


@cache
def default_model() -> ContextModel:
    """The model that ships in the package. Every caller shares it: clone it to fit it again.

    >>> default_model().classes_.tolist()
    ['conclusion', 'issue', 'other', 'reason']
    """
    return load_model(PATH)


def remake(out: Path, *, sample: bool = False) -> None:
    """Train the model again and write it to ``out``; ``sample`` tries it on fictional cases."""
    from reprolib.roles.training_data import MERGE, UNKNOWN, common_words, training_corpora

    documents = [case for cases in training_corpora(sample=sample).values() for case in cases]
    model = ContextModel(width=64, epochs=5, balance=0.4, merge=MERGE, ignore=UNKNOWN)
    model.fit(documents, words=common_words(documents)).save(out)


def scores(path: Path = PATH, *, sample: bool = False) -> "pd.DataFrame":
    """The model card's F1 and interval, with a row for each set of ``cases`` and each ``role``.

    Args:
        path: The model to score on the held-out cases.
        sample: Whether to use the fictional sample.
    """
    from reprolib.evaluation import estimate_table, f1_interval
    from reprolib.roles.training_data import MERGE, UNKNOWN, held_out_cases

    model, estimates = load_model(path), {}
    for name, cases in held_out_cases(sample=sample).items():
        labels = np.array([MERGE.get(str(label), label) for case in cases for label in case.labels])
        known = labels != UNKNOWN
        truth, predicted = labels[known], np.concatenate(model.predict(cases))[known]
        groups = np.repeat(range(len(cases)), [len(case.sentences) for case in cases])[known]
        for role in ROLES:
            if role in truth:
                estimates[name, role] = f1_interval(truth, predicted, groups=groups, labels=[role])
    return estimate_table(estimates, "cases", "role")
