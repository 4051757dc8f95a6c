"""A stronger extractor: one model reads each sentence, and a second reads the first in context."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy.ndimage import convolve1d, gaussian_filter1d

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.learning import storage
from reprolib.learning.context import position
from reprolib.learning.stacking import fit_first_stage, linear_scores
from reprolib.learning.tfidf import tfidf
from reprolib.summaries.cues import CUES, find_cues
from reprolib.summaries.extracts import Extract
from reprolib.summaries.features import cohesion, learn_phrases, phrase_counts, relative_cosines
from reprolib.summaries.memo import lengths
from reprolib.summaries.selection import cover
from reprolib.summaries.summariser import Selection, Summariser, in_sections
from reprolib.text import Document
from reprolib.text.memo import once_per_document

FORMAT = 2  # the features are part of the format
_FITTED = ("terms_", "idf_", "linear_", "mean_", "scale_", "anchors_", "dual_", "base_", "ratio_")
_FOLDS = 5
_PENALTY, _KERNEL_PENALTY = 3, 6
_GAMMA = 0.7  # of the Gaussian kernel, before it is divided by the number of features
_JITTER = 0.01  # keeps the equations solvable when two anchors are the same
_BATCH = 2000  # sentences whose kernel is held at once
_PREVIOUS_THREE = np.array([0, 0, 0, 0, 1, 0.6, 0.3])  # a filter: the nearest counts most
_CUE_REACH = 30  # sentences; a cue further back is as good as none


class Extractor(Summariser):
    """Estimates each sentence's chance of being in an extract, then fills a word budget.

    The first stage is ridge regression on a sentence's phrases. It predicts whether the sentence
    is extracted, under which heading, and its label where the training documents have labels. The
    second is kernel ridge regression over those predictions for the sentence and its neighbours,
    with position, cohesion and cue phrases. It learns from predictions made for held-out cases.

    Args:
        max_terms: How many phrases the first stage knows: those used in most cases.
        anchors: How many training sentences the kernel compares a sentence with.
        brevity: How much to favour short sentences, which cost less of the budget.
        novelty: The control of redundancy in :func:`cover`.
        random_state: The seed that draws the anchors.
    """

    def __init__(
        self,
        *,
        max_terms: int = 20_000,
        anchors: int = 2500,
        brevity: float = 0.05,
        novelty: float = 0.25,
        random_state: int = 0,
    ) -> None:
        self.max_terms = max_terms
        self.anchors = anchors
        self.brevity = brevity
        self.novelty = novelty
        self.random_state = random_state

    def fit(self, extracts: Sequence[Extract]) -> Self:
        """Fit both stages, on ``extracts`` of at least two cases."""
        if len(extracts) < 2:
            raise InputError(f"the extractor needs extracts of 2 cases, and got {len(extracts)}")
        super().fit(extracts)
        documents = [extract.document for extract in extracts]
        self.terms_, self.idf_, vectors = learn_phrases(documents, self.max_terms)
        targets = _targets(extracts)

        case = np.repeat(np.arange(len(documents)), [len(d.sentences) for d in documents])
        held_out, self.linear_ = fit_first_stage(vectors, targets, case % _FOLDS, penalty=_PENALTY)
        # Those scores are centred on zero, and the second stage reads them as chances.
        held_out += targets.mean(axis=0)
        self.linear_[-1] += targets.mean(axis=0)
        table = np.vstack([_in_context(d, held_out[case == n]) for n, d in enumerate(documents)])
        self._fit_second_stage(table, targets[:, 0])
        return self

    def scores(self, document: Document) -> Array:
        """Each sentence's estimated chance of being in an extract."""
        vectors = tfidf(phrase_counts(document)[:, self.terms_], self.idf_)
        table = self._standardise(_in_context(document, linear_scores(vectors, self.linear_)))
        chances = np.concatenate([self._kernel(rows) @ self.dual_ for rows in _batches(table)])
        return np.asarray(chances + self.base_)

    def select(self, document: Document, *, words: float | None = None) -> Selection:
        chances = self.scores(document) - self.brevity * np.log((1 + lengths(document)) / 25)
        budget = self._budget(document, words)
        return in_sections(document, cover(document, chances, budget, novelty=self.novelty))

    def save(self, path: Path) -> None:
        """Write the fitted model to ``path``, as an npz of plain arrays that hold no text."""
        arrays = {name: getattr(self, name) for name in _FITTED} | {"format": FORMAT}
        arrays |= {name: arrays[name].astype(np.float16) for name in ("linear_", "anchors_")}
        storage.write_arrays(path, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what :meth:`save` wrote to ``path``."""
        model = cls()
        with storage.loading(path, "an extractor"):
            arrays = storage.read_arrays(path)
            storage.check_format(arrays["format"].item(), newest=FORMAT)
            if arrays["format"] < FORMAT:
                raise InputError("this extractor was fitted on other features: fit it again")
            [terms], [anchors, columns] = arrays["terms_"].shape, arrays["anchors_"].shape
            model.terms_ = storage.finite_array(arrays["terms_"], terms)
            model.idf_ = storage.finite_array(arrays["idf_"], terms)
            model.linear_ = storage.finite_array(arrays["linear_"], terms + 1, None)
            model.mean_ = storage.finite_array(arrays["mean_"], columns)
            model.scale_ = storage.finite_array(arrays["scale_"], columns)
            model.anchors_ = storage.finite_array(arrays["anchors_"], anchors, columns).astype("f4")
            model.dual_ = storage.finite_array(arrays["dual_"], anchors)
            model.base_ = storage.number(arrays["base_"].item())
            model.ratio_ = storage.number(arrays["ratio_"].item())
            storage.require(model.terms_.dtype.kind == "i" and model.ratio_ > 0)
            storage.require((model.idf_ > 0).all() and (model.scale_ > 0).all())
            storage.finite_array(model.scores(Document.from_sentences(["It is void."])), 1)
        return model

    def _fit_second_stage(self, table: Array, chosen: Array) -> None:
        """Kernel ridge regression in Nyström's approximation, which is linear in the sentences.

        The normal equations are summed batch by batch. scikit-learn's ``Nystroem`` would hold the
        whole kernel, and spend longer on whitening it than this takes in all.
        """
        self.mean_, self.scale_ = table.mean(axis=0), np.maximum(table.std(axis=0), 0.01)
        self.base_ = float(chosen.mean())
        drawn = np.random.RandomState(self.random_state).permutation(len(table))[: self.anchors]
        anchors = self._standardise(table[drawn])
        self.anchors_ = anchors.astype(np.float16).astype(np.float32)  # as they are saved
        gram = _KERNEL_PENALTY * self._kernel(self.anchors_) + _JITTER * np.eye(len(drawn))
        moments = np.zeros(len(drawn))
        for rows, wanted in zip(_batches(table), _batches(chosen - self.base_), strict=True):
            kernel = self._kernel(self._standardise(rows)).astype(float)
            gram += kernel.T @ kernel
            moments += kernel.T @ wanted
        self.dual_ = np.linalg.solve(gram, moments)

    def _standardise(self, table: Array) -> Array:
        return np.asarray(np.clip((table - self.mean_) / self.scale_, -5, 5), dtype=np.float32)

    def _kernel(self, rows: Array) -> Array:
        """The Gaussian kernel between each row and each anchor."""
        squared_distance = np.square(rows).sum(axis=1)[:, None] - 2 * rows @ self.anchors_.T
        squared_distance += np.square(self.anchors_).sum(axis=1)
        return np.asarray(np.exp(-_GAMMA * squared_distance / rows.shape[1]))


def _batches(rows: Array) -> list[Array]:
    return np.split(rows, range(_BATCH, len(rows), _BATCH))


def _targets(extracts: Sequence[Extract]) -> Array:
    """The share of people who chose each sentence, then a column for each heading and label."""
    votes = [np.mean([each.chosen for each in (e, *e.others)], axis=0) for e in extracts]
    columns = [np.concatenate(votes)]
    for names in (
        np.array([heading for extract in extracts for heading in extract.filed_under]),
        np.array([label or "" for extract in extracts for label in extract.document.labels]),
    ):
        columns += [names == name for name in np.unique(names) if name]
    return np.column_stack(columns).astype(float)


def _smooth(columns: Array, width: float) -> Array:
    return np.asarray(gaussian_filter1d(columns, width, axis=0))


def _in_context(document: Document, scores: Array) -> Array:
    """The second stage's input: the first stage's ``scores`` here, nearby and so far."""
    confident = np.clip(scores - 0.2, 0, 1) ** 2 + 1e-6  # next to nothing for a weak score
    return np.column_stack(
        [
            _fixed_features(document),
            scores,
            _smooth(scores, 2),
            _smooth(scores, 8) - scores.mean(axis=0),
            convolve1d(scores, _PREVIOUS_THREE, axis=0, mode="constant"),
            convolve1d(scores, _PREVIOUS_THREE[::-1], axis=0, mode="constant"),
            np.cumsum(confident, axis=0) / confident.sum(axis=0),  # the share that has gone by
            relative_cosines(document, confident),
        ]
    ).astype(np.float32)


@once_per_document
def _fixed_features(document: Document) -> Array:
    """What needs no first stage: position, length, cohesion and cue phrases."""
    log_length = np.log1p(lengths(document))
    wording = np.column_stack([log_length, *cohesion(document).values()])
    cues = np.column_stack([find_cues(document)[kind] for kind in CUES])
    place = np.arange(len(cues))[:, None]
    last_cue = np.maximum.accumulate(np.where(cues > 0, place, -_CUE_REACH), axis=0)
    return np.column_stack(
        [
            position(lengths(document)),
            np.append(0, log_length[:-1]),
            np.append(log_length[1:], 0),
            wording,
            _smooth(wording, 2.5),
            cues,
            _smooth(cues, 2),
            np.log1p(np.minimum(place - last_cue, _CUE_REACH)),
        ]
    ).astype(np.float32)
