"""The role model that ships with the package, its recipe, and its model card's scores."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reprolib.roles.context import ContextModel, load_model
from reprolib.text import Document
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
    from reprolib.parallel import cached_map
    from reprolib.roles.training_data import training_corpora

    [model] = cached_map(_train_without, [None], training=training_corpora(sample=sample))
    model.save(out)


def scores(path: Path = PATH, *, sample: bool = False) -> "pd.DataFrame":
    """The model card's F1 and interval, with a row for each set of ``cases`` and each ``role``.

    Each corpus is scored by a model trained without it. A role that it never labels has no row.

    Args:
        path: The model to score on the held-out cases.
        sample: Whether to use the fictional sample.
    """
    from reprolib.evaluation import estimate_table, f1_interval
    from reprolib.parallel import cached_map
    from reprolib.roles.training_data import MERGE, UNKNOWN, held_out_cases, training_corpora

    shipped, training = load_model(path), training_corpora(sample=sample)
    without = cached_map(_train_without, training, training=training)
    tests = {
        f"{name}, left out": (model, training[name])
        for name, model in zip(training, without, strict=True)
    }
    for name, cases in held_out_cases(sample=sample).items():
        tests[f"{name}, shipped model"] = (shipped, cases)

    estimates = {}
    for name, (model, cases) in tests.items():
        labels = np.array([MERGE.get(str(label), label) for case in cases for label in case.labels])
        known = labels != UNKNOWN
        truth, predicted = labels[known], np.concatenate(model.predict(cases))[known]
        groups = np.repeat(range(len(cases)), [len(case.sentences) for case in cases])[known]
        for role in ROLES:
            if role in truth:
                estimates[name, role] = f1_interval(truth, predicted, groups=groups, labels=[role])
    return estimate_table(estimates, "cases", "role")


def _train_without(
    left_out: str | None, *, training: Mapping[str, Sequence[Document]]
) -> ContextModel:
    """The recipe, on every corpus but one; None leaves out nothing."""
    from reprolib.roles.training_data import MERGE, UNKNOWN

    documents = [case for name, cases in training.items() if name != left_out for case in cases]
    model = ContextModel(width=64, epochs=5, balance=0.4, merge=MERGE, ignore=UNKNOWN)
    return model.fit(documents)
