"""Fit a ranker on decisions whose acceptable sentences are listed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from reprolib.arrays import Array
from reprolib.learning.stacking import fit_first_stage
from reprolib.summaries.triple.choice import choose
from reprolib.summaries.triple.features import BUCKETS, View, view
from reprolib.summaries.triple.labels import acceptable, grades
from reprolib.summaries.triple.ranker import (
    Ranker,
    RankingNetwork,
    columns_of,
    in_context,
    known_terms,
    network_scores,
    scaled,
)
from reprolib.text import Document, Span
from reprolib.text.labels import ROLES

FOLDS = 4
EPOCHS = 4
_LEAST_COLLECTIONS = 3  # that use a term; fewer, and it is one court's habit or a name
_PENALTY = 3.0
_UNLISTED_SHARE = 0.3  # of the sentences with no role, which is enough for the linear models
_ABRIDGED_SENTENCES = (3, 30)
_ROLE_KEPT = 0.8


class Example(NamedTuple):
    """A labelled decision, with its view and its sentences' grades."""

    case: Document
    view: View
    grades: Array


def examples_of(case: Document) -> list[Example]:
    """A labelled ``case``, and then an abridged copy of it."""
    return [Example(each, view(each), grades(each)) for each in (case, _abridged(case))]


def fit_ranker(examples: Sequence[Example]) -> Ranker:
    """Fit both stages and the calibration, each on what the last says of collections it never saw.

    Each fold of collections is left out of one network, and the ranker averages those networks.
    """
    folds = _folds(examples)
    vocabulary = _vocabulary(examples)
    term_scores, linear = _first_stage(examples, vocabulary, folds)
    tables = [in_context(each.view, s) for each, s in zip(examples, term_scores, strict=True)]
    scaling = _fit_scaling(np.vstack(tables))
    # In single precision, a last digit that depends on the machine grows until choices change.
    inputs = [scaled(table, scaling).astype(float) for table in tables]

    networks = []
    for fold in range(FOLDS):
        rows = np.flatnonzero(folds != fold).tolist()
        network = RankingNetwork(scaling.shape[1])
        targets = [examples[row].grades for row in rows]
        network.fit([inputs[row] for row in rows], targets, epochs=EPOCHS, seed=[fold])
        networks.append(network.weights)
    unseen = [
        (example.case, network_scores(networks[fold][None], rows))
        for example, rows, fold in zip(examples, inputs, folds, strict=True)
        if "abridged" not in example.case.meta
    ]
    return Ranker(vocabulary, linear, scaling, np.array(networks), _calibrate(unseen))


def _abridged(case: Document) -> Document:
    """A few of a decision's sentences. Few real ones are so short, or lack a role altogether."""
    generator, graded = np.random.default_rng(crc32(case.id.encode())), grades(case)
    kept = generator.random(len(graded)) < generator.integers(*_ABRIDGED_SENTENCES) / len(graded)
    kept |= (graded == 2).any(axis=1)
    kept &= ~graded[:, generator.random(len(ROLES)) > _ROLE_KEPT].any(axis=1)
    text, spans = "", []
    rows = np.flatnonzero(kept).tolist() or [0]
    for _, paragraph in groupby(rows, key=lambda row: case.sentences[row].paragraph):
        for row in paragraph:
            start, text = len(text), text + " ".join(case.sentences[row].text.split()) + " "
            listed = (role for role, grade in zip(ROLES, graded[row], strict=True) if grade)
            spans += [Span(start, len(text) - 1, role) for role in listed]
        text += "\n\n"
    short = Document.from_text(text, language=case.language, meta={**case.meta, "abridged": True})
    return replace(short if short.sentences else case, annotations=tuple(spans))


def _folds(examples: Sequence[Example]) -> Array:
    """Deal out whole collections, the largest first, each to the fold that has least."""
    _, collections, sizes = np.unique(
        [each.case.meta["collection"] for each in examples], return_inverse=True, return_counts=True
    )
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(FOLDS)
    for collection in np.argsort(-sizes, kind="stable"):
        fold_of[collection] = filled.argmin()
        filled[fold_of[collection]] += min(sizes[collection], np.median(sizes))
    return np.asarray(fold_of[collections])


def _vocabulary(examples: Sequence[Example]) -> Array:
    used: dict[str, Array] = {}
    for each in examples:
        own = used.setdefault(each.case.meta["collection"], np.zeros(BUCKETS, bool))
        own[each.view.terms.hashes] = True
    return np.flatnonzero(sum(used.values()) >= _LEAST_COLLECTIONS).astype(np.int32)


def _first_stage(
    examples: Sequence[Example], vocabulary: Array, folds: Array
) -> tuple[list[Array], Array]:
    """Each decision's out-of-fold scores by ridge regression on terms, and the mean model."""
    columns, blocks = columns_of(vocabulary), []
    for each in examples:
        rows, found, values = known_terms(each.view.terms, columns)
        shape = (each.view.terms.sentences, len(vocabulary))
        blocks.append(sparse.csr_matrix((values, (rows, found)), shape=shape))
    sizes = [len(each.grades) for each in examples]
    targets = np.vstack([each.grades for each in examples], dtype=float).clip(max=1)
    skipped = np.random.default_rng(0).random(len(targets)) > _UNLISTED_SHARE
    copies = np.repeat(["abridged" in each.case.meta for each in examples], sizes)
    targets[copies | (skipped & ~targets.any(axis=1))] = np.nan
    vectors = sparse.vstack(blocks, format="csr", dtype=float)
    scores, model = fit_first_stage(vectors, targets, np.repeat(folds, sizes), penalty=_PENALTY)
    return np.split(scores, np.cumsum(sizes)[:-1]), model.astype(np.float16)


def _fit_scaling(table: Array) -> Array:
    """Each column's mean, and its gain. A rare flag is not blown up to the size of the rest."""
    is_flag = ((table == 0) | (table == 1)).all(axis=0)
    deviation = np.maximum(table.std(axis=0, dtype=float), np.where(is_flag, 0.4, 0.02))
    return np.array([table.mean(axis=0, dtype=float), 1 / deviation], dtype=np.float32)


def _calibrate(unseen: Sequence[tuple[Document, Array]]) -> Array:
    """Platt's scaling for each role, from decisions scored by networks that never saw them."""
    triples = [(case, choose(case, scores)) for case, scores in unseen]
    # One sure failure and one sure success let this be fitted where every choice was right.
    best = np.array([*(triple.scores for _, triple in triples), [-5] * 3, [15] * 3])
    right = np.array([*(acceptable(case, t.chosen) for case, t in triples), [0] * 3, [1] * 3])
    fits = [LogisticRegression().fit(x[:, None], y) for x, y in zip(best.T, right.T, strict=True)]
    return np.array([(fit.coef_[0, 0], fit.intercept_[0]) for fit in fits])
