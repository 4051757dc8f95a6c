"""A model that labels each sentence in the light of the whole decision."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.learning.context import position
from reprolib.learning.stacking import fit_first_stage
from reprolib.learning.storage import loading, require
from reprolib.learning.tfidf import (
    SparseRows,
    count_rows,
    count_terms,
    inverse_document_frequency,
    row_numbers,
    sum_by,
    tfidf,
    tfidf_weights,
)
from reprolib.roles import features, storage
from reprolib.roles.cues import CUES
from reprolib.roles.network import Network
from reprolib.text import Document
from reprolib.text.labels import NO_ROLE

LEAST_DOCUMENTS = 2
LEAST_SENTENCES = 10
MOST_LABELS = 100

_FOLDS = 4
_PENALTY = 2.5

Labels = Iterable[Iterable[Any]]


# It follows scikit-learn's interface without its base class, which takes a second to import.
@dataclass(kw_only=True, eq=False)
class ContextModel:
    """Label sentences by their words, their neighbours and their place, with any set of labels.

    Xu et al. (2020) classify each sentence alone. Here that is the first stage. Its out-of-fold
    scores go, with each sentence's position, form and cue words, into recurrent networks that read
    the decision both ways. Samples are whole documents, so results come as one array a document.

    Args:
        networks: How many networks are averaged.
        width: The units in a layer; an even number.
        depth: The recurrent layers in a network.
        epochs: The passes over the training documents.
        balance: ``predict`` divides each probability by its label's frequency to this power.
        merge: Maps labels to the coarser ones to report. Training keeps the detail.
        ignore: A label whose sentences serve only as context.
        double_precision: Train the networks in it, which takes nearly twice as long. In single,
            rounding errors grow until about one label in a hundred depends on the machine.
        random_state: The seed of the folds and the networks.

    >>> def case(topic):
    ...     texts = [f"The {topic} is old.", "It was read.", f"Does a {topic} bind?"]
    ...     texts += ["We think not.", "The appeal is dismissed."]
    ...     return Document.from_sentences(texts, labels=["", "", "issue", "", "conclusion"])
    >>> model = ContextModel(networks=1).fit([case("lease"), case("will"), case("deed")])
    >>> model.predict([case("contract")])[0].tolist()
    ['other', 'other', 'issue', 'other', 'conclusion']
    """

    networks: int = 2
    width: int = 96
    depth: int = 2
    epochs: int = 10
    balance: float = 0.2
    merge: Mapping[str, str] | None = None
    ignore: str | None = None
    double_precision: bool = False
    random_state: int = 0

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings, by name. None is an estimator, so ``deep`` changes nothing."""
        return {name: getattr(self, name) for name in sorted(self.__dataclass_fields__)}

    def set_params(self, **settings: Any) -> Self:
        """Change some ``settings``, as a grid search does."""
        if unknown := settings.keys() - self.get_params():
            raise InputError(f"a ContextModel has no setting called {min(unknown)!r}")
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()

    def fit(
        self,
        documents: Sequence[Document],
        labels: Labels | None = None,
        *,
        words: Container[str] | None = None,
    ) -> Self:
        """Learn from a list of ``labels`` for each of the ``documents``; by default, their own.

        A label of None means that the sentence has no role, and is reported as ``"other"``.
        If ``words`` are given, the model stores no others, so it can be kept free of names.
        """
        if min(self.networks, self.epochs, self.depth, self.width) < 1 or self.width % 2:
            raise InputError("networks, epochs and depth must be at least 1, and width even")
        documents, answers = labelled(documents, labels, ignore=self.ignore)
        counts = Counter(label for label in chain(*answers) if label != self.ignore)
        self.labels_ = sorted(counts, key=str)
        self.frequencies_ = np.array([counts[label] / counts.total() for label in self.labels_])
        targets = [self._targets(answer) for answer in answers]

        terms = [[features.terms(text) for text in document.texts] for document in documents]
        self.vocabulary_ = features.choose_vocabulary(terms, words)
        binary_counts = count_terms(chain(*terms), self.vocabulary_).sign()
        # Numbers are rounded as they will be saved, so that saving changes no answer.
        self.idf_ = (inverse_document_frequency(binary_counts) ** 0.75).astype(np.float16)
        vectors = tfidf(binary_counts, self.idf_)
        scores, linear = self._first_stage(vectors, targets)
        self.linear_ = linear.astype(np.float16)

        column_of = self._columns()
        context = map(partial(_context, column_of), documents, by_document(vectors, documents))
        table = np.hstack([scores, np.vstack(list(context))], dtype=np.float32)
        self.scaling_ = _fit_scaling(table)
        precision = np.float64 if self.double_precision else np.float32
        inputs = by_document(self._scale(table).astype(precision), documents)
        wanted = [np.nan_to_num(target[:, : len(self.labels_)]) for target in targets]
        self.networks_ = [
            self._network().fit(inputs, wanted, epochs=self.epochs, seed=(self.random_state, n))
            for n in range(self.networks)
        ]
        return self

    @property
    def classes_(self) -> Array:
        """The labels that are reported, in the order of ``predict_proba``'s columns."""
        return np.array(sorted(set(self._reported()), key=str))

    def predict_proba(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' probabilities: a column for each of ``classes_``."""
        self._check_fitted()
        column_of = self._columns()
        return [self._probabilities(document, column_of) for document in _listed(documents)]

    def predict(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' labels."""
        return [self.decide(probabilities) for probabilities in self.predict_proba(documents)]

    def decide(self, probabilities: Array) -> Array:
        """The labels that ``predict`` gives for these rows of probabilities."""
        frequencies = self.frequencies_ @ self._merging()
        best = np.argmax(probabilities / frequencies**self.balance, axis=1)
        return np.asarray(self.classes_[best])

    def save(self, path: str | Path) -> None:
        """Write the model to ``path``, for :func:`load_model` and ``--model``."""
        self._check_fitted()
        settings = self.get_params()
        del settings["double_precision"]  # format 1 has no place for it
        saved = storage.SavedModel(
            settings=settings,
            labels=self.labels_,
            vocabulary=self.vocabulary_,
            frequencies=self.frequencies_,
            idf=self.idf_,
            linear=self.linear_,
            scaling=self.scaling_,
            networks=np.array([network.weights for network in self.networks_]),
        )
        storage.write(path, saved)

    def _check_fitted(self) -> None:
        if not hasattr(self, "networks_"):
            from sklearn.exceptions import NotFittedError

            raise NotFittedError("this ContextModel is not fitted yet: call fit first")

    def _columns(self) -> dict[str, int]:
        return dict(zip(self.vocabulary_, range(len(self.vocabulary_)), strict=True))

    def _probabilities(self, document: Document, column_of: Mapping[str, int]) -> Array:
        if not document.sentences:
            return np.zeros((0, len(self.classes_)))
        counts = count_rows(map(features.terms, document.texts), column_of)
        rows, terms = row_numbers(counts), counts.indices
        weights = tfidf_weights(np.sign(counts.data), self.idf_[terms].astype(np.float32), rows)
        scores = sum_by(rows, weights[:, None] * self.linear_[terms], counts.shape[0])
        context = _context(column_of, document, counts._replace(data=weights))
        inputs = self._scale(np.hstack([scores + self.linear_[-1], context], dtype=np.float32))
        learnt = np.mean([network.predict_proba(inputs) for network in self.networks_], axis=0)
        return np.asarray(learnt @ self._merging())

    def _network(self) -> Network:
        """An untrained network of this model's size."""
        inputs = self.scaling_.shape[1]
        return Network(inputs, len(self.labels_), width=self.width, depth=self.depth)

    def _targets(self, answer: list[Any]) -> Array:
        """A column for each label, then whether a run of one label starts here, and ends here."""
        column = {label: index for index, label in enumerate(self.labels_)}
        codes = np.array([column.get(label, -1) for label in answer])
        one_hot = codes[:, None] == np.arange(len(column))
        changes = codes[1:] != codes[:-1]
        starts_run, ends_run = np.append(True, changes), np.append(changes, True)
        targets = np.column_stack([one_hot, starts_run, ends_run]).astype(np.float32)
        targets[codes < 0] = np.nan  # an ignored sentence
        return targets

    def _first_stage(self, vectors: Any, targets: list[Array]) -> tuple[Array, Array]:
        """What a sentence's words say alone, and what they add to its neighbours' labels."""
        case_folds = np.random.default_rng(self.random_state).permutation(len(targets)) % _FOLDS
        folds = np.repeat(case_folds, list(map(len, targets)))
        fit = partial(fit_first_stage, vectors, folds=folds, penalty=_PENALTY)
        one_hot = [target[:, : len(self.labels_)] for target in targets]
        # A tenth makes these columns about as large as the terms' weights.
        neighbours = np.vstack(list(map(_neighbours_labels, one_hot))) / 10
        scores_alone, model_alone = fit(np.vstack(targets))
        scores_added, model_added = fit(np.vstack(one_hot), controls=neighbours)
        return np.hstack([scores_alone, scores_added]), np.hstack([model_alone, model_added])

    def _scale(self, table: Array) -> Array:
        mean, gain = self.scaling_
        # Clipping keeps a decision far longer than any in training within what was learnt.
        return np.asarray(np.clip((table - mean) * gain, -8, 8))

    def _reported(self) -> list[Any]:
        return [(self.merge or {}).get(label, label) for label in self.labels_]

    def _merging(self) -> Array:
        """The 0/1 matrix that adds up the learnt labels' columns into the reported ones."""
        return np.asarray(np.array(self._reported())[:, None] == self.classes_, dtype=float)


def load_model(path: str | Path) -> ContextModel:
    """Read the model that :meth:`ContextModel.save` wrote to ``path``."""
    with loading(path, "a role model"):
        saved = storage.read(path)
        require(len(saved.labels) <= MOST_LABELS)
        model = ContextModel(**saved.settings)
        model.labels_, model.frequencies_ = saved.labels, saved.frequencies
        model.vocabulary_, model.idf_ = saved.vocabulary, saved.idf
        model.linear_, model.scaling_ = saved.linear, saved.scaling
        model.networks_ = [model._network() for _ in saved.networks]
        for network, weights in zip(model.networks_, saved.networks, strict=True):
            network.weights = weights.reshape(network.size)
        [trial] = model.predict_proba([Document.from_sentences(["The appeal is allowed."])])
        require(np.isfinite(trial).all())
        model.decide(trial)
    return model


def _context(column_of: Mapping[str, int], document: Document, vectors: SparseRows) -> Array:
    """What the second stage sees beside the first's scores: cohesion, position, form and cues."""
    place = position([len(text.split()) for text in document.texts])
    cues = features.cues(vectors, column_of)
    return np.hstack([features.cohesion(vectors), place, features.form(document), cues])


def _neighbours_labels(one_hot: Array) -> Array:
    """For each sentence of a document, the labels before it and after it, added up."""
    padded = np.pad(np.nan_to_num(one_hot), ((1, 1), (0, 0)))
    return np.asarray(padded[:-2] + padded[2:])


def _fit_scaling(table: Array) -> Array:
    """Each column's mean, and the gain that standardises it."""
    deviation = table.std(axis=0, dtype=float)
    gain = 1 / np.maximum(deviation, 0.05)
    gain[deviation <= 1e-6] = 0  # it never varied, so it must not move new predictions
    gain[-len(CUES) :] /= 2  # the many cue columns count for half
    return np.array([table.mean(axis=0, dtype=float), gain], dtype=np.float32)


def labelled(
    documents: Sequence[Document], labels: Labels | None = None, *, ignore: str | None = None
) -> tuple[list[Document], list[list[Any]]]:
    """The documents that can teach something, with their labels; or how much more is needed."""
    documents = _listed(documents)
    given = [document.labels for document in documents] if labels is None else list(labels)
    if len(given) != len(documents) or any(isinstance(answer, str) for answer in given):
        raise InputError(f"a list of labels is needed for each of the {len(documents)} documents")
    kept, answers = [], []
    for document, answer in zip(documents, map(_plain, given), strict=True):
        if len(answer) != len(document.sentences):
            raise InputError(f"{len(answer)} labels were given for {document!r}")
        if any(label != ignore for label in answer):
            kept.append(document)
            answers.append(answer)
    known = [label for label in chain(*answers) if label != ignore]
    kinds = len(set(known))
    if len(kept) < LEAST_DOCUMENTS or len(known) < LEAST_SENTENCES or kinds < 2:
        raise InputError(
            f"too little to train on: at least {LEAST_DOCUMENTS} documents, {LEAST_SENTENCES} "
            f"labelled sentences and 2 different labels are needed, and there are {len(kept)}, "
            f"{len(known)} and {kinds}"
        )
    if kinds > MOST_LABELS:
        raise InputError(f"there are {kinds} different labels, and the limit is {MOST_LABELS}")
    return kept, answers


def _plain(answer: Iterable[Any]) -> list[Any]:
    """Labels as Python's own values. None, or the NaN of a table, is no role."""
    values = (label.item() if isinstance(label, np.generic) else label for label in answer)
    return [NO_ROLE if label is None or label != label else label for label in values]


def _listed(documents: Iterable[Document]) -> list[Document]:
    if isinstance(documents, Document):
        raise InputError("a list of Documents is needed: for one, pass [document]")
    listed = list(documents)
    if not all(isinstance(document, Document) for document in listed):
        raise InputError("a list of Documents is needed: make them with Document.from_text")
    return listed


def by_document(rows: Any, documents: Sequence[Document]) -> list[Any]:
    """Cut rows, one a sentence, into a block for each document."""
    ends = np.cumsum([0, *(len(document.sentences) for document in documents)])
    return [rows[start:end] for start, end in pairwise(ends)]
