"""Compare role models by cross-validation over cases, on any labelled documents."""

from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.evaluation import case_folds, estimate_table, f1_interval, out_of_fold
from reprolib.roles.context import LEAST_DOCUMENTS, ContextModel, Labels, by_document, labelled
from reprolib.roles.features import terms
from reprolib.roles.forest import forest_pipeline
from reprolib.text import Document, duplicate_key
from reprolib.text.labels import is_role

_PLACES = 20
_COSTS = (0.1, 0.5)
_SMOOTHINGS = (0.0, 0.25, 0.5, 0.75)


class SentenceBySentence(BaseEstimator):
    """Any ``classifier`` of texts, behind :class:`ContextModel`'s interface of whole documents."""

    def __init__(self, classifier: Any, *, ignore: str | None = None) -> None:
        self.classifier = classifier
        self.ignore = ignore

    def fit(self, documents: Sequence[Document], labels: Labels | None = None) -> Self:
        """Learn from every sentence but those labelled ``ignore``."""
        documents, answers = labelled(documents, labels, ignore=self.ignore)
        pairs = zip(_texts(documents), chain(*answers), strict=True)
        texts, known = zip(*(pair for pair in pairs if pair[1] != self.ignore), strict=True)
        self.classifier_ = clone(self.classifier).fit(list(texts), list(known))
        self.classes_ = self.classifier_.classes_
        return self

    def predict(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' labels."""
        return by_document(np.asarray(self.classifier_.predict(_texts(documents))), documents)


class SmoothedSVM(BaseEstimator):
    """The simplest use of context: a linear SVM on a sentence's terms and place in the document.

    Its scores are blended with the neighbours'. The blend and the SVM's ``C`` are chosen for macro
    F1 on a quarter of the training documents. The interface is :class:`ContextModel`'s.

    Args:
        ignore: A label whose sentences serve only as context.
        random_state: The seed of the validation quarter and the solver.
    """

    def __init__(self, *, ignore: str | None = None, random_state: int = 0) -> None:
        self.ignore = ignore
        self.random_state = random_state

    def fit(self, documents: Sequence[Document], labels: Labels | None = None) -> Self:
        """Learn from a list of ``labels`` for each of the ``documents``; by default, their own."""
        documents, answers = labelled(documents, labels, ignore=self.ignore)
        self.tfidf_ = TfidfVectorizer(analyzer=terms, min_df=2, binary=True)
        rows = _with_places(self.tfidf_.fit_transform(_texts(documents)), documents)
        truth = np.array(list(chain(*answers)))
        known = np.array([label != self.ignore for label in chain(*answers)])
        order = np.random.default_rng(self.random_state).permutation(len(documents))
        held_out = np.repeat(order % 4 == 0, list(map(len, answers)))
        train, check = known & ~held_out, known & held_out
        svms = {cost: self._svm(cost).fit(rows[train], truth[train]) for cost in _COSTS}

        def validation_f1(settings: tuple[float, float]) -> float:
            found = np.concatenate(_smoothed(svms[settings[0]], settings[1], rows, documents))
            return float(f1_score(truth[check], found[check], average="macro"))

        cost, self.smoothing_ = max(product(_COSTS, _SMOOTHINGS), key=validation_f1)
        self.svm_ = self._svm(cost).fit(rows[known], truth[known])
        self.classes_ = self.svm_.classes_
        return self

    def predict(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' labels."""
        rows = _with_places(self.tfidf_.transform(_texts(documents)), documents)
        return _smoothed(self.svm_, self.smoothing_, rows, documents)

    def _svm(self, cost: float) -> LinearSVC:
        return LinearSVC(
            C=cost, class_weight="balanced", dual=True, tol=0.1, random_state=self.random_state
        )


def _with_places(vectors: Any, documents: Sequence[Document]) -> Any:
    """Add a column for each twentieth of a document."""
    places = [n * _PLACES // len(d.sentences) for d in documents for n in range(len(d.sentences))]
    return sparse.hstack([vectors, 0.5 * np.eye(_PLACES)[places]], format="csr")


def _smoothed(
    svm: LinearSVC, share: float, rows: Any, documents: Sequence[Document]
) -> list[Array]:
    scores = svm.decision_function(rows)
    if scores.ndim == 1:  # two labels share one score
        scores = np.column_stack([-scores, scores])
    blends = (
        (1 - share) * own + share * gaussian_filter1d(own, 2, axis=0)
        for own in by_document(scores, documents)
    )
    return [svm.classes_[blend.argmax(axis=1)] for blend in blends]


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

    Args:
        models: Estimators with :class:`ContextModel`'s interface, by name.
        documents: At least three different ones.
        labels: A list for each document; by default, its sentences' own.
        folds: The number of folds, if there are that many documents.
        ignore: A label whose sentences serve as context, and are neither learnt from nor scored.
        random_state: The seed of the folds.
    """
    distinct: dict[str, tuple[Document, list[Any]]] = {}
    for document, answer in zip(*labelled(documents, labels, ignore=ignore), strict=True):
        distinct.setdefault(duplicate_key(" ".join(document.texts)), (document, answer))
    cases, answers = zip(*distinct.values(), strict=True)
    if len(cases) <= LEAST_DOCUMENTS:
        raise InputError(
            f"cross-validation needs at least {LEAST_DOCUMENTS + 1} different documents, "
            f"and there are {len(cases)}"
        )
    splits = case_folds(range(len(cases)), min(folds, len(cases)), random_state=random_state)
    tested = np.concatenate([test for _, test in splits])
    table = {
        "case": np.repeat(range(len(cases)), list(map(len, answers))),
        "truth": np.array(list(chain(*answers))),
    }
    for name, model in models.items():
        ignoring = clone(model).set_params(ignore=ignore)
        try:
            by_fold = out_of_fold(ignoring, cases, answers, folds=splits, cache=True)
        except InputError as error:
            raise InputError(f"once a fold's documents are set aside, {error}") from None
        by_case = dict(zip(tested, chain(*by_fold), strict=True))
        table[name] = np.concatenate([by_case[case] for case in range(len(cases))])
    known = [label != ignore for label in chain(*answers)]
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
    """Each model's cross-validated macro F1 over the labels that name a role, with its interval.

    The arguments are those of :func:`cross_predict`; ``models`` defaults to :func:`role_models`.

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
    roles = [label for label in sorted(set(found["truth"])) if is_role(str(label))]
    estimates = {
        name: f1_interval(found["truth"], found[name], groups=found["case"], labels=roles)
        for name in models
    }
    return estimate_table(estimates, "model")


def _texts(documents: Sequence[Document]) -> list[str]:
    return [text for document in documents for text in document.texts]
