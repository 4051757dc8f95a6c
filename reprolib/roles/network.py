"""A small recurrent network that reads a decision's sentences forwards and backwards.

Its gates depend on the input alone (the minimal GRU of Feng et al., 2024, "Were RNNs All We
Needed?"), so a whole decision passes through a layer in a few array operations. That makes it
quick enough to train in NumPy, and the core install needs no PyTorch.

Each step returns its output and a function that takes the output's gradient to the input's.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from reprolib.arrays import Array

Step = tuple[Array, Callable[[Array], Array]]

LEAST_UPDATES = 300  # a handful of documents needs more passes than a corpus does
LEARNING_RATE = 0.004
WEIGHT_DECAY = 0.1
DROPOUT = 0.3
INPUT_DROPOUT = 0.15


class Network:
    """An input layer, ``depth`` two-way recurrent layers, and a softmax over ``classes``."""

    def __init__(self, inputs: int, classes: int, *, width: int, depth: int) -> None:
        self.width, self.depth = width, depth
        recurrent = [(width, 2 * width), (2 * width, width)] * depth
        # A layer's last row is its bias. Layers are views of one vector, for the optimiser.
        self.shapes = [(i + 1, o) for i, o in [(inputs, width), *recurrent, (width, classes)]]
        self.size = sum(rows * columns for rows, columns in self.shapes)
        self.weights: Array = np.zeros(0, np.float32)

    def predict_proba(self, features: Array) -> Array:
        """A row of probabilities for each sentence of one document."""
        return softmax(self.scores(features).astype(float), axis=1)

    def scores(self, features: Array) -> Array:
        """The last layer's output for each sentence of one document."""
        return self._forward(features, np.empty_like(self.weights), noise=None)[0]

    def error(self, scores: Array, targets: Array) -> Array:
        """The cross-entropy's gradient in the scores. An unlabelled row's target is all zero."""
        return np.asarray(softmax(scores, axis=1) * targets.sum(axis=1, keepdims=True) - targets)

    def gradient(self, features: Array, targets: Array, noise: Array | None = None) -> Array:
        """The gradient of one document's loss in the weights."""
        gradient = np.empty_like(self.weights)
        scores, backward = self._forward(features, gradient, noise)
        backward(self.error(scores, targets))
        return gradient

    def fit(
        self,
        documents: Sequence[Array],
        targets: Sequence[Array],
        *,
        epochs: int,
        seed: Sequence[int],
    ) -> "Network":
        """Train by AdamW, a document an update, with a rate that falls to zero.

        The arithmetic is in double precision if the ``documents`` are. The result is in single.
        """
        generator = np.random.default_rng(seed)
        self.weights = np.zeros(self.size, np.result_type(documents[0], np.float32))
        for layer in self._layers(self.weights):
            layer[:-1] = generator.uniform(-1, 1, layer[:-1].shape) / np.sqrt(len(layer))
        epochs = max(epochs, ceil(LEAST_UPDATES / len(documents)))
        order = np.concatenate([generator.permutation(len(documents)) for _ in range(epochs)])
        # Drawing dropout masks would cost as much as the rest, so they are cut from one pool.
        widest = max(self.width, self.shapes[0][0])
        needed = max(map(len, documents)) * widest * (self.depth + 2)
        pool = generator.random(2 * needed, dtype=np.float32)
        # Adam's fading sums of the gradient and of its square. New arrays are slow to come by
        # at this size, so the gradient's own is used for each step of the arithmetic.
        mean, square = np.zeros_like(self.weights), np.zeros_like(self.weights)
        for step, index in enumerate(order, start=1):
            noise = pool[generator.integers(needed) :]
            gradient = self.gradient(documents[index], targets[index], noise)
            mean *= 0.9
            mean += gradient
            square *= 0.999
            square += np.square(gradient, out=gradient)
            square += 1e-12
            rate = LEARNING_RATE * (1 - step / (len(order) + 1))
            # What each sum's weights add up to so far, which turns the sums into means.
            of_mean, of_square = (1 - 0.9**step) / 0.1, (1 - 0.999**step) / 0.001
            change = np.divide(mean, np.sqrt(square, out=gradient), out=gradient)
            change *= rate * of_square**0.5 / of_mean
            self.weights *= 1 - rate * WEIGHT_DECAY
            self.weights -= change
        self.weights = self.weights.astype(np.float32)
        return self

    def _layers(self, vector: Array) -> list[Array]:
        ends = np.cumsum([0, *(rows * columns for rows, columns in self.shapes)])
        cuts = zip(pairwise(ends), self.shapes, strict=True)
        return [vector[start:end].reshape(shape) for (start, end), shape in cuts]

    def _forward(self, features: Array, gradient: Array, noise: Array | None) -> Step:
        """The scores, and the backward pass that fills ``gradient``. ``noise`` makes dropout."""
        layers = zip(self._layers(self.weights), self._layers(gradient), strict=True)

        def dense(inputs: Array, dropout: float = 0) -> Step:
            nonlocal noise
            mask = None
            if noise is not None and dropout:
                kept = noise[: inputs.size].reshape(inputs.shape) > dropout
                mask, noise = kept * np.float32(1 / (1 - dropout)), noise[inputs.size :]
            return _dense(inputs, *next(layers), mask)

        first, back_first = dense(features, INPUT_DROPOUT)
        hidden, blocks = np.maximum(first, 0), []
        for _ in range(self.depth):
            gates, back_gates = dense(hidden, DROPOUT)
            memory, back_memory = _minimal_gru(gates)
            mixed, back_mixed = dense(np.hstack([hidden, memory]))
            hidden = hidden + np.maximum(mixed, 0)  # a residual connection
            blocks.append((back_gates, back_memory, back_mixed, mixed > 0))
        scores, back_scores = dense(hidden, DROPOUT)

        def backward(error: Array) -> Array:
            error = back_scores(error)
            for back_gates, back_memory, back_mixed, active in reversed(blocks):
                # The error reaches a block's input by three paths.
                directly, of_memory = np.hsplit(back_mixed(error * active), 2)
                error = error + directly + back_gates(back_memory(of_memory))
            return back_first(error * (first > 0))

        return scores, backward


def softmax(scores: Array, axis: int) -> Array:
    """Scores as probabilities that add up to 1 along an axis. SciPy's is slow to import."""
    powers = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis=axis, keepdims=True))


def _dense(inputs: Array, layer: Array, gradient: Array, mask: Array | None) -> Step:
    inputs = inputs if mask is None else inputs * mask

    def backward(error: Array) -> Array:
        np.matmul(inputs.T, error, out=gradient[:-1])
        gradient[-1] = error.sum(axis=0)
        return np.asarray(error @ layer[:-1].T if mask is None else error @ layer[:-1].T * mask)

    return inputs @ layer[:-1] + layer[-1], backward


def _minimal_gru(gates: Array) -> Step:
    """memory[t] = keep[t] * memory[t - 1] + (1 - keep[t]) * new[t], half of it backwards."""
    width = gates.shape[1] // 2
    # The offsets give the units memories that start between two and fifty sentences long.
    offsets = np.tile(np.linspace(0, 2, width // 2, dtype=gates.dtype), 2)
    keep = 0.5 + 0.5 * np.tanh(_reverse_half(gates[:, :width]) + offsets)
    new = np.tanh(_reverse_half(gates[:, width:]))
    memory = scan(keep, (1 - keep) * new)

    def backward(error: Array) -> Array:
        # Each memory also feeds the next, so its error is the same recurrence run from the end:
        # of_memory[t] = keep[t + 1] * of_memory[t + 1] + error[t]
        next_keep = np.roll(keep, -1, axis=0)
        of_memory = scan(next_keep[::-1], _reverse_half(error)[::-1].copy())[::-1]
        of_new = of_memory * (1 - keep)
        # The slope of keep is 2 * keep * (1 - keep), and it multiplies (memory[t - 1] - new).
        # Since keep * (memory[t - 1] - new) equals memory - new, no earlier memory is needed.
        of_keep_gate = 2 * of_new * (memory - new)
        of_new_gate = of_new * (1 - new * new)  # the slope of tanh
        return np.hstack([_reverse_half(of_keep_gate), _reverse_half(of_new_gate)])

    return _reverse_half(memory), backward


def _reverse_half(units: Array) -> Array:
    """Reverse time for the second half of the units."""
    half = units.shape[1] // 2
    return np.concatenate([units[:, :half], units[::-1, half:]], axis=1)


def scan(keep: Array, added: Array) -> Array:
    """Solve ``x[t] = keep[t] * x[t - 1] + added[t]`` in place, without a loop over ``t``.

    Two steps in a row are one step of the same form. So we join each even step to the odd one after
    it, solve that problem of half the length, and then take one step on to each even place.

    >>> scan(np.full(3, 0.5), np.ones(3))
    array([1.  , 1.5 , 1.75])
    """
    if len(added) > 1:
        even, odd = slice(0, len(added) - 1, 2), slice(1, None, 2)
        added[odd] = scan(keep[odd] * keep[even], keep[odd] * added[even] + added[odd])
        added[2::2] += keep[2::2] * added[1:-1:2]
    return added
