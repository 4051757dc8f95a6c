"""The fitted ranker: plain arrays that score a decision's sentences for each role."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np

from reprolib.arrays import Array
from reprolib.learning.storage import write_arrays
from reprolib.roles.network import Network, softmax
from reprolib.summaries.triple.features import BUCKETS, Terms, View, standard_cosines
from reprolib.text.labels import ROLES

PATH = Path(__file__).with_name("ranker.npz")
WIDTH = 32
_RARE = 4  # few sentences are acceptable, so their log odds start this far below zero


class RankingNetwork(Network):
    """Two scores for each role: a sentence's rank among the others, and its odds by itself."""

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs, 2 * len(ROLES), width=WIDTH, depth=1)

    def error(self, scores: Array, targets: Array) -> Array:
        """The gradient of a softmax over the whole decision, and of a logistic loss a sentence.

        The softmax has one more choice, "none found", whose score is always zero. Half of its loss
        asks for every acceptable sentence, and half is content with any one of them.
        """
        ranks, odds = np.hsplit(scores, 2)
        shares = softmax(np.vstack([ranks, np.zeros_like(ranks[:1])]), axis=0)[:-1]
        every = targets / np.maximum(targets.sum(axis=0), 1)
        any_one = shares * (targets > 0)
        any_one /= any_one.sum(axis=0) + 1e-20
        alone = sigmoid(odds - _RARE) - (targets > 0)
        return np.hstack([shares - (every + any_one) / 2, 0.3 * alone])


@dataclass(frozen=True)
class Ranker:
    """Linear models of a sentence's terms, stacked into networks that also see its context.

    Args:
        vocabulary: The hashes of the terms that have weights.
        linear: A column for each linear model: a row for each of those terms, then the intercepts.
        scaling: The mean of each input of the networks, and the gain that standardises it.
        networks: A row of weights for each network.
        calibration: For each role, the slope and intercept from a score to a chosen one's log odds.
    """

    vocabulary: Array
    linear: Array
    scaling: Array
    networks: Array
    calibration: Array

    def scores(self, view: View) -> Array:
        """A row a sentence and a column a role. "None found" scores zero."""
        table = in_context(view, self.term_scores(view.terms))
        return network_scores(self.networks, scaled(table, self.scaling))

    def term_scores(self, terms: Terms) -> Array:
        """What each linear model says of each sentence."""
        rows, columns, values = known_terms(terms, self._columns)
        products = (weights.take(columns) * values for weights in self._linear)
        sums = np.column_stack([np.bincount(rows, each, terms.sentences) for each in products])
        return np.asarray(sums + self.linear[-1])

    def chances(self, best: Array) -> Array:
        """The chance that each role's sentence is acceptable, given the three ``best`` scores."""
        slopes, intercepts = self.calibration.T
        return sigmoid(slopes * best + intercepts)

    def save(self, path: Path) -> None:
        """Write the arrays to ``path``."""
        write_arrays(path, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what :meth:`save` wrote to ``path``. No command takes a ranker from a user."""
        with np.load(path) as arrays:
            return cls(**arrays)

    @cached_property
    def _columns(self) -> Array:
        return columns_of(self.vocabulary)

    @cached_property
    def _linear(self) -> Array:
        return np.ascontiguousarray(self.linear.T, dtype=np.float32)


@cache
def default_ranker() -> Ranker:
    """The ranker that ships in the package."""
    return Ranker.load(PATH)


def columns_of(vocabulary: Array) -> Array:
    """For every possible hash, its place in the ``vocabulary``, or -1."""
    columns = np.full(BUCKETS, -1, np.int32)
    columns[vocabulary] = np.arange(len(vocabulary))
    return columns


def known_terms(terms: Terms, columns: Array) -> tuple[Array, Array, Array]:
    """The row, column and value of each known term. A long sentence's terms count for less."""
    values = 1 / np.sqrt(np.bincount(terms.rows, minlength=terms.sentences) + 10, dtype=np.float32)
    found = columns.take(terms.hashes)
    rows = terms.rows[found >= 0]
    return rows, found[found >= 0], values.take(rows)


def in_context(view: View, term_scores: Array) -> Array:
    """The networks' input: the facts, the linear scores, and how these compare within a decision.

    The last columns are a sentence's cosine similarity to the likely Issues, Reasons and
    Conclusions, since a Reason answers the Issue and a court says its main points more than once.
    """
    standard = (term_scores - term_scores.mean(axis=0)) / (term_scores.std(axis=0) + 1e-3)
    behind_best = term_scores - term_scores.max(axis=0)
    likely = softmax(standard[:, : len(ROLES)], axis=0).astype(np.float32)
    cosines = standard_cosines(view.topics, likely)
    return np.hstack([view.facts, term_scores, standard, behind_best, cosines], dtype=np.float32)


def scaled(table: Array, scaling: Array) -> Array:
    """Standardised inputs. Clipping keeps a very long decision within what was learnt."""
    mean, gain = scaling
    return np.asarray(np.clip((table - mean) * gain, -8, 8))


def network_scores(networks: Array, inputs: Array) -> Array:
    """The mean over the ``networks``, and over the two scores that each gives a role."""
    network, outputs = RankingNetwork(inputs.shape[1]), []
    for network.weights in networks:
        outputs += np.hsplit(network.scores(inputs), 2)
    return np.asarray(np.mean(outputs, axis=0, dtype=float))


def sigmoid(log_odds: Array) -> Array:
    """Log odds as probabilities."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
