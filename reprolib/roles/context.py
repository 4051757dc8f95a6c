"""A model that labels each sentence in the light of the whole decision."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.roles import features, scorer
from reprolib.roles.cues import CUES
from reprolib.roles.network import Network
from reprolib.text import Document

LEAST_DOCUMENTS = 2
LEAST_SENTENCES = 10
MOST_LABELS = 100
NO_ROLE = "other"

Labels = Iterable[Iterable[Any]]


class ContextModel(BaseEstimator):
    """Label sentences by their words, their neighbours and their place, with any set of labels.

    Xu et al. (2020) classify each sentence alone. Here that is the first stage. Its out-of-fold
    scores go, with each sentence's position, form and cue words, into recurrent networks that read
    the decision both ways. Samples are whole documents, so results come as one array a document.

    ``networks`` of ``width`` units and ``depth`` layers are averaged. ``predict`` divides each
    probability by its label's frequency to the power ``balance``, which favours rare labels.
    ``merge`` maps labels to the coarser ones to report, while training keeps the detail. Sentences
    labelled ``ignore`` serve only as context.

    >>> def case(topic):
    ...     texts = [f"The {topic} is old.", "It was read.", f"Does a {topic} bind?"]
    ...     texts += ["We think not.", "The appeal is dismissed."]
    ...     return Document.from_sentences(texts, labels=["", "", "issue", "", "conclusion"])
    >>> model = ContextModel(networks=1).fit([case("lease"), case("will"), case("deed")])
    >>> model.predict([case("contract")])[0].tolist()
    ['other', 'other', 'issue', 'other', 'conclusion']
    """

    def __init__(
        self,
        *,
        networks: int = 2,
        width: int = 96,
        depth: int = 2,
        epochs: int = 10,
        balance: float = 0.2,
        merge: Mapping[str, str] | None = None,
        ignore: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.networks = networks
        self.width = width
        self.depth = depth
        self.epochs = epochs
        self.balance = balance
        self.merge = merge
        self.ignore = ignore
        self.random_state = random_state

    def fit(self, documents: Sequence[Document], labels: Labels | None = None) -> Self:
        """Learn from a list of labels for each document; by default, its sentences' own.

        A label of None means that the sentence has no role, and is reported as ``"other"``.
        """
        if min(self.networks, self.epochs, self.depth, self.width) < 1 or self.width % 2:
            raise InputError("networks, epochs and depth must be at least 1, and width even")
        documents, answers = labelled(documents, labels, ignore=self.ignore)
        counts = Counter(label for label in chain(*answers) if label != self.ignore)
        self.labels_ = sorted(counts, key=str)
        self.frequencies_ = np.array([counts[label] / counts.total() for label in self.labels_])
        targets = [self._targets(answer) for answer in answers]

        terms = [[features.terms(text) for text in document.texts] for document in documents]
        self.vocabulary_ = scorer.choose_terms(terms)
        present = scorer.presence(list(chain(*terms)), self.vocabulary_)
        rarity = (1 + np.log((1 + present.shape[0]) / (1 + present.getnnz(axis=0)))) ** 0.75
        self.rarity_ = rarity.astype(np.float16)  # as saved, so that saving changes no answer
        vectors = scorer.weigh(present, self.rarity_)
        folds = np.random.default_rng(self.random_state).permutation(len(terms)) % scorer.FOLDS
        scores, linear = self._stack(vectors, targets, np.repeat(folds, list(map(len, terms))))
        self.linear_ = linear.astype(np.float16)

        described = self._describe(documents, present, vectors, scores)
        spread = described.std(axis=0, dtype=float)
        # A feature that never varied teaches nothing, so it must not move new predictions.
        gain = np.divide(1, np.maximum(spread, 0.05), where=spread > 1e-6, out=0 * spread)
        gain[-len(CUES) :] /= 2
        self.scaling_ = np.array([described.mean(axis=0, dtype=float), gain], dtype=np.float32)
        inputs = by_document(self._scale(described), documents)
        wanted = [np.nan_to_num(target[:, : len(self.labels_)]) for target in targets]
        self.networks_ = [
            self.new_network().fit(inputs, wanted, epochs=self.epochs, seed=(self.random_state, n))
            for n in range(self.networks)
        ]
        return self

    @property
    def classes_(self) -> Array:
        """The labels that are reported, in the order of ``predict_proba``'s columns."""
        return np.array(sorted(set(self._reported()), key=str))

    def predict_proba(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' probabilities: a column for each of ``classes_``."""
        check_is_fitted(self, "networks_")
        documents = _listed(documents)
        if not any(document.sentences for document in documents):
            return [np.zeros((0, len(self.classes_))) for _ in documents]
        terms = (features.terms(text) for document in documents for text in document.texts)
        present = scorer.presence(terms, self.vocabulary_)
        vectors = scorer.weigh(present, self.rarity_)
        scores = vectors @ self.linear_[:-1].astype(np.float32) + self.linear_[-1]
        inputs = self._scale(self._describe(documents, present, vectors, scores))
        merging = self._merging()
        return [
            np.mean([network.predict_proba(rows) for network in self.networks_], axis=0) @ merging
            for rows in by_document(inputs, documents)
        ]

    def predict(self, documents: Sequence[Document]) -> list[Array]:
        """For each document, its sentences' labels."""
        return [self.decide(probabilities) for probabilities in self.predict_proba(documents)]

    def decide(self, probabilities: Array) -> Array:
        """The labels that ``predict`` gives for these rows of probabilities."""
        frequencies = self.frequencies_ @ self._merging()
        best = np.argmax(probabilities / frequencies**self.balance, axis=1)
        return np.asarray(self.classes_[best])

    def save(self, path: str | Path) -> None:
        """Write the model to a file that :func:`load_model` and ``--model`` read."""
        from reprolib.roles.storage import save_model

        check_is_fitted(self, "networks_")
        save_model(self, path)

    def new_network(self) -> Network:
        """An untrained network of this model's size."""
        inputs = self.scaling_.shape[1]
        return Network(inputs, len(self.labels_), width=self.width, depth=self.depth)

    def _targets(self, answer: list[Any]) -> Array:
        """A column for each label, then whether a run of one label starts here, and ends here."""
        column = {label: index for index, label in enumerate(self.labels_)}
        codes = np.array([column.get(label, -1) for label in answer])
        changes = codes[1:] != codes[:-1]
        chosen = codes[:, None] == np.arange(len(column))
        targets = np.column_stack([chosen, np.r_[True, changes], np.r_[changes, True]])
        return np.where(codes[:, None] < 0, np.nan, targets).astype(np.float32)

    def _stack(
        self, vectors: sparse.csr_matrix, targets: list[Array], folds: Array
    ) -> tuple[Array, Array]:
        """What a sentence's words say alone, and what they add to its neighbours' labels."""
        own = [target[:, : len(self.labels_)] for target in targets]
        padded = (np.pad(np.nan_to_num(labels), ((1, 1), (0, 0))) for labels in own)
        neighbours = np.vstack([rows[:-2] + rows[2:] for rows in padded]) / 10
        alone = scorer.stack(vectors, np.vstack(targets), folds)
        added = scorer.stack(vectors, np.vstack(own), folds, given=neighbours)
        return np.hstack([alone[0], added[0]]), np.hstack([alone[1], added[1]])

    def _describe(
        self,
        documents: Sequence[Document],
        present: sparse.csr_matrix,
        vectors: sparse.csr_matrix,
        scores: Array,
    ) -> Array:
        context = [
            np.hstack(
                [features.cohesion(rows), features.position(document), features.form(document)]
            )
            for document, rows in zip(documents, by_document(vectors, documents), strict=True)
            if document.sentences
        ]
        cues = np.minimum((present @ features.cue_columns(self.vocabulary_)).toarray(), 2)
        return np.hstack([scores, np.vstack(context), cues], dtype=np.float32)

    def _scale(self, described: Array) -> Array:
        # Clipping keeps a decision far longer than any in training within what was learnt.
        return np.asarray(np.clip((described - self.scaling_[0]) * self.scaling_[1], -8, 8))

    def _reported(self) -> list[Any]:
        return [(self.merge or {}).get(label, label) for label in self.labels_]

    def _merging(self) -> Array:
        return np.asarray(np.array(self._reported())[:, None] == self.classes_, dtype=float)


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
