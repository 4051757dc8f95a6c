"""Compare role models by cross-validation over cases, on any labelled documents."""

from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import case_folds, f1_interval
from reprolib.parallel import cached_map
from reprolib.roles.context import LEAST_DOCUMENTS, NO_ROLE, ContextModel, Labels, labelled
from reprolib.roles.features import terms
from reprolib.roles.forest import forest_pipeline
from reprolib.roles.sentences import SentenceBySentence
from reprolib.text import Document, words


def role_models(*, random_state: int = 0) -> dict[str, Any]:
    """A trivial baseline, the paper's forest, a linear model and the context model.

    The forest has class weights in place of a sampler, which suit classes of any size, and the
    5,000 commonest terms, which keep it quick on full texts.
    """
    forest = forest_pipeline(random_state=random_state, class_weight="balanced", min_samples_leaf=3)
    svm = LinearSVC(C=0.5, class_weight="balanced", dual=True, tol=0.1, random_state=random_state)
    return {
        "commonest label": SentenceBySentence(DummyClassifier()),
        "random forest": SentenceBySentence(
            forest.set_params(tfidf__min_df=1, tfidf__max_features=5000)
        ),
        "linear SVM": SentenceBySentence(make_pipeline(TfidfVectorizer(analyzer=terms), svm)),
        "context model": ContextModel(random_state=random_state),
    }


def cross_predict(
    models: Mapping[str, Any],
    documents: Sequence[Document],
    labels: Labels | None = None,
    *,
    folds: int = 5,
    ignore: str | None = None,
    random_state: int = 0,
) -> pd.DataFrame:
    """A row a sentence: its ``case``, its ``truth``, and each model's label from the other cases.

    A document that repeats an earlier one is left out, or it would be tested on its own text.
    Sentences labelled ``ignore`` serve as context, and are neither learnt from nor scored.
    """
    distinct: dict[tuple[str, ...], tuple[Document, list[Any]]] = {}
    for document, answer in zip(*labelled(documents, labels, ignore=ignore), strict=True):
        distinct.setdefault(tuple(words(" ".join(document.texts))), (document, answer))
    cases = list(distinct.values())
    if len(cases) <= LEAST_DOCUMENTS:
        raise InputError(
            f"cross-validation needs at least {LEAST_DOCUMENTS + 1} different documents, "
            f"and there are {len(cases)}"
        )
    splits = case_folds(range(len(cases)), min(folds, len(cases)), random_state=random_state)
    fresh = [clone(model).set_params(ignore=ignore) for model in models.values()]
    results = iter(cached_map(_predict_fold, product(fresh, splits), cases=cases))
    table = {
        "case": np.repeat(range(len(cases)), [len(answer) for _, answer in cases]),
        "truth": np.array(list(chain.from_iterable(answer for _, answer in cases))),
    }
    for name in models:
        found = dict(chain.from_iterable(next(results) for _ in splits))
        table[name] = np.concatenate([found[case] for case in range(len(cases))])
    known = [label != ignore for _, answer in cases for label in answer]
    return pd.DataFrame(table)[known].reset_index(drop=True)


def compare_models(
    documents: Sequence[Document],
    labels: Labels | None = None,
    *,
    models: Mapping[str, Any] | None = None,
    folds: int = 5,
    ignore: str | None = None,
    random_state: int = 0,
) -> pd.DataFrame:
    """Each model's cross-validated macro F1 over the labels but ``"other"``, with its interval.

    >>> from reprolib import corpora
    >>> baseline = {"commonest label": SentenceBySentence(DummyClassifier())}
    >>> compare_models(corpora.bva(sample=True), models=baseline)
                 model  value  low  high
    0  commonest label    0.0  0.0   0.0
    """
    models = models or role_models(random_state=random_state)
    found = cross_predict(
        models, documents, labels, folds=folds, ignore=ignore, random_state=random_state
    )
    roles = sorted(set(found["truth"]) - {NO_ROLE})
    return pd.DataFrame(
        {"model": name}
        | f1_interval(found["truth"], found[name], groups=found["case"], labels=roles)._asdict()
        for name in models
    )


def _predict_fold(
    task: tuple[Any, tuple[Array, Array]], *, cases: list[tuple[Document, list[Any]]]
) -> list[tuple[int, Array]]:
    model, (train, test) = task
    try:
        fitted = clone(model).fit([cases[i][0] for i in train], [cases[i][1] for i in train])
    except InputError as error:
        raise InputError(f"once a fold's documents are set aside, {error}") from None
    return list(zip(test.tolist(), fitted.predict([cases[i][0] for i in test]), strict=True))
