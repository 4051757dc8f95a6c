"""A stronger extractor: one model reads each sentence, and a second reads the first in context."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.ndimage import convolve1d, gaussian_filter1d
from sklearn.preprocessing import normalize

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.summaries.cues import LEARNT_FROM, find_cues
from reprolib.summaries.extracts import Extract
from reprolib.summaries.features import HASHES, cohesion, likeness, phrase_counts
from reprolib.summaries.memo import lengths, once_per_document
from reprolib.summaries.selection import cover
from reprolib.summaries.summariser import Selection, Summariser, in_sections
from reprolib.text import Document

FORMAT = 1
_INNER_FOLDS = 5
_FITTED = (
    "terms_",
    "rarity_",
    "weights_",
    "base_",
    "mean_",
    "scale_",
    "anchors_",
    "dual_",
    "ratio_",
)
_BEFORE = np.array([0, 0, 0, 0, 1, 0.6, 0.3])


class Extractor(Summariser):
    """Estimates each sentence's chance of being in an extract, then fills a word budget.

    The first stage is ridge regression on a sentence's phrases. It predicts whether the sentence
    is extracted, under which heading, and its label where the training documents have labels. The
    second is kernel ridge regression, on ``anchors`` training sentences, over those predictions
    for the sentence and its neighbours, with position, cohesion and cue phrases. It learns from
    predictions made for held-out cases. ``brevity`` favours short sentences, which cost less of
    the budget, and ``novelty`` is the control of redundancy in :func:`cover`.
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
        """Fit both stages. This takes extracts of at least two cases."""
        if len(extracts) < 2:
            raise InputError(f"the extractor needs extracts of 2 cases, and got {len(extracts)}")
        super().fit(extracts)
        documents = [extract.document for extract in extracts]
        uses = np.concatenate([np.unique(phrase_counts(d).indices) for d in documents])
        cases_using = np.bincount(uses, minlength=HASHES)
        commonest = np.argsort(-cases_using, kind="stable")[: self.max_terms]
        self.terms_ = np.sort(commonest[cases_using[commonest] >= 2]).astype(np.int32)
        if not len(self.terms_):
            raise InputError("the training cases have no word in common")
        counts = sparse.vstack([phrase_counts(d) for d in documents], format="csr")[:, self.terms_]
        self.rarity_ = 1 + np.log(counts.shape[0] / counts.getnnz(axis=0))
        phrases, targets = self._weighted(counts), _targets(extracts)
        self.base_ = targets.mean(axis=0)
        self.weights_ = _ridge(phrases, targets - self.base_)

        case = np.repeat(np.arange(len(documents)), [len(d.sentences) for d in documents])
        held_out = np.zeros_like(targets)
        for fold in range(min(_INNER_FOLDS, len(documents))):
            test = case % _INNER_FOLDS == fold
            base = targets[~test].mean(axis=0)
            held_out[test] = phrases[test] @ _ridge(phrases[~test], targets[~test] - base) + base
        table = np.vstack([_in_context(d, held_out[case == n]) for n, d in enumerate(documents)])
        self._fit_kernel(table, targets[:, 0] - self.base_[0])
        return self

    def scores(self, document: Document) -> Array:
        """Each sentence's estimated chance of being in an extract."""
        phrases = self._weighted(phrase_counts(document)[:, self.terms_])
        table = _in_context(document, phrases @ self.weights_ + self.base_)
        chances = np.concatenate([block @ self.dual_ for block in self._kernel(table)])
        return np.asarray(chances + self.base_[0])

    def select(self, document: Document, *, words: float | None = None) -> Selection:
        chances = self.scores(document) - self.brevity * np.log((1 + lengths(document)) / 25)
        budget = self._budget(document, words)
        return in_sections(document, cover(document, chances, budget, novelty=self.novelty))

    def save(self, path: Path) -> None:
        """Write the fitted model as plain arrays, which hold no text and run no code."""
        arrays = {name: np.asarray(getattr(self, name)) for name in _FITTED}
        arrays |= {name: arrays[name].astype(np.float16) for name in ("weights_", "anchors_")}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, format=FORMAT, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what :meth:`save` wrote."""
        model = cls()
        with np.load(path) as arrays:
            if arrays.get("format") != FORMAT:
                raise InputError(f"{path}: not an extractor in format {FORMAT}")
            for name in _FITTED:
                values = arrays[name]
                setattr(model, name, values.astype(np.float32) if values.itemsize == 2 else values)
        return model

    def _weighted(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        counts.data = (1 + np.log(counts.data)) * self.rarity_[counts.indices]
        return normalize(counts)

    def _fit_kernel(self, table: Array, target: Array, *, penalty: float = 6) -> None:
        """Kernel ridge regression in Nyström's approximation, which is linear in the sentences."""
        self.mean_, self.scale_ = table.mean(axis=0), np.maximum(table.std(axis=0), 0.01)
        drawn = table[
            np.random.default_rng(self.random_state).permutation(len(table))[: self.anchors]
        ]
        self.anchors_ = self._standard(drawn).astype(np.float16).astype(np.float32)  # as saved
        system = penalty * np.vstack(list(self._kernel(drawn))) + 0.01 * np.eye(len(drawn))
        moments, done = np.zeros(len(drawn)), 0
        for block in self._kernel(table):
            system += block.T @ block
            moments += block.T @ target[done : done + len(block)]
            done += len(block)
        self.dual_ = np.linalg.solve(system, moments)

    def _standard(self, table: Array) -> Array:
        return np.asarray(np.clip((table - self.mean_) / self.scale_, -5, 5), dtype=np.float32)

    def _kernel(self, table: Array) -> Iterator[Array]:
        """Each row's similarity to the anchors, in blocks that stay small."""
        for start in range(0, len(table), 2000):
            rows = self._standard(table[start : start + 2000])
            distance = np.square(rows).sum(axis=1)[:, None] - 2 * rows @ self.anchors_.T
            distance += np.square(self.anchors_).sum(axis=1)
            yield np.exp(-0.7 * distance / table.shape[1]).astype(float)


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


def _ridge(
    rows: sparse.csr_matrix, targets: Array, *, penalty: float = 3, steps: int = 15
) -> Array:
    """Ridge weights by conjugate gradients, for all targets in each pass over the rows."""
    residual = rows.T @ targets
    weights, direction = np.zeros_like(residual), residual.copy()
    size = np.square(residual).sum(axis=0) + 1e-30
    for _ in range(steps):
        pushed = rows.T @ (rows @ direction) + penalty * direction
        step = size / ((direction * pushed).sum(axis=0) + 1e-30)
        weights += step * direction
        residual -= step * pushed
        previous, size = size, np.square(residual).sum(axis=0) + 1e-30
        direction = residual + size / previous * direction
    return np.asarray(weights)


def _smooth(columns: Array, width: float) -> Array:
    return np.asarray(gaussian_filter1d(columns, width, axis=0))


def _in_context(document: Document, first: Array) -> Array:
    """The second stage's view: the first stage's predictions here, nearby and so far."""
    strong = np.clip(first - 0.2, 0, 1) ** 2 + 1e-6
    return np.column_stack(
        [
            _unlearnt(document),
            first,
            _smooth(first, 2),
            _smooth(first, 8) - first.mean(axis=0),
            convolve1d(first, _BEFORE, axis=0, mode="constant"),
            convolve1d(first, _BEFORE[::-1], axis=0, mode="constant"),
            np.cumsum(strong, axis=0) / strong.sum(axis=0),
            *(likeness(document, weights) for weights in strong.T),
        ]
    ).astype(np.float32)


@once_per_document
def _unlearnt(document: Document) -> Array:
    sizes = lengths(document)
    place, count, size = np.arange(len(sizes)), len(sizes), np.log1p(sizes)
    wording = np.column_stack([size, *cohesion(document).values()])
    cues = np.column_stack([find_cues(document)[kind] for kind in LEARNT_FROM])
    last_cue = np.maximum.accumulate(np.where(cues > 0, place[:, None], -30), axis=0)
    return np.column_stack(
        [
            place / count,
            (np.cumsum(sizes) - sizes) / max(sizes.sum(), 1),
            np.log1p(place),
            np.log1p(count - place),
            np.full(count, np.log(count)),
            np.r_[0, size[:-1]],
            np.r_[size[1:], 0],
            wording,
            _smooth(wording, 2.5),
            cues,
            _smooth(cues, 2),
            np.log1p(np.minimum(place[:, None] - last_cue, 30)),
        ]
    ).astype(np.float32)
