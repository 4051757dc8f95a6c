"""Does augmentation beat the controls? The experiment, for the study's corpus or for your own."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from reprolib.arrays import Array
from reprolib.augment.base import Augmenter
from reprolib.augment.methods import make_augmenter
from reprolib.augment.protection import Protection
from reprolib.augment.subjects.features import WordWeights
from reprolib.augment.subjects.ridge import SubjectRidge
from reprolib.augment.subjects.sampling import LabelSmote, TextSampler, label_matrix
from reprolib.augment.subjects.thresholds import macro_f1
from reprolib.errors import InputError
from reprolib.evaluation import Estimate, f1_counts, f1_from_counts, split_cases, verdict
from reprolib.evaluation.intervals import case_codes, percentile_interval, resample_cases
from reprolib.parallel import cached_map
from reprolib.text import duplicate_key

CONTROLS = ("nothing", "class weights", "duplication")
MAX_TRAINING_TEXTS = 4000

Trials: TypeAlias = pd.DataFrame | Sequence[pd.DataFrame]


def controls(**sampling: Any) -> dict[str, Any]:
    """The cheap remedies that augmentation has to beat; ``sampling`` is for the duplicates."""
    return dict(zip(CONTROLS, [None, "balanced", TextSampler(**sampling)], strict=True))


def run_trials(
    train: tuple[Sequence[str], Any],
    test: tuple[Sequence[str], Any],
    remedies: Mapping[str, Any],
    *,
    sizes: Iterable[int | None] = (None,),
    seeds: Iterable[int] = (0,),
    groups: Sequence[Any] | None = None,
) -> pd.DataFrame:
    """The test macro F1 of TF-IDF and :class:`SubjectRidge` with each remedy, size and seed.

    Each trial gets a row with the default ``threshold`` and one with the tuned. ``resamples`` holds
    its F1 on one shared set of bootstrap samples, for :func:`mean_f1`.

    Args:
        train: Texts, and their table of labels.
        test: The same, to score on.
        remedies: By name, each None, "balanced" or a sampler.
        sizes: How many training texts to use; None is all.
        seeds: Each draws both the training texts and their copies.
        groups: Each test text's case.
    """
    truth = np.asarray(test[1], bool)
    cells = [
        (min(size or len(train[0]), len(train[0])), seed) for size, seed in product(sizes, seeds)
    ]
    cells = sorted(dict.fromkeys(cells), key=lambda cell: -cell[0])  # the slowest go first
    shared = {"texts": list(train[0]), "labels": np.asarray(train[1], bool), "test": list(test[0])}
    answers = cached_map(_predict_with_each, cells, remedies=dict(remedies), **shared)
    cases = range(len(truth)) if groups is None else groups
    times_drawn = np.array([*resample_cases(case_codes(cases, len(truth)))], dtype=float)
    times_drawn = times_drawn.reshape(-1, len(truth))  # a lone case has no resamples
    rows = []
    for (size, seed), predictions in zip(cells, answers, strict=True):
        for (name, rule), predicted in predictions.items():
            totals = np.tensordot(times_drawn, f1_counts(truth, predicted), axes=1)
            rows.append(
                (name, size, seed, rule, macro_f1(truth, predicted), f1_from_counts(totals))
            )
    return pd.DataFrame(rows, columns=["remedy", "size", "seed", "threshold", "f1", "resamples"])


def mean_f1(plus: Trials, minus: Trials = ()) -> Estimate:
    """The mean F1 of the trials ``plus``, or its paired difference from that of ``minus``.

    A list of tables stands for the sum of their means, as in a difference of differences.
    The interval resamples the test cases and, at each size, the seeds.
    """
    difference = _sum_of_means(plus) - _sum_of_means(minus)
    # Identical trials must differ by exactly 0; adding 0 turns -0.0 into 0.0.
    value, *resampled = np.round(difference, 12) + 0
    return percentile_interval(value, resampled)


def _sum_of_means(trials: Trials) -> Any:
    """The F1 on the test cases, followed by the F1 on each resample of them."""
    tables = [trials] if isinstance(trials, pd.DataFrame) else trials
    return sum(
        _mean_over_seeds(own) * len(own) / len(table)
        for table in tables
        for _, own in table.groupby("size")
    )


def _mean_over_seeds(trials: pd.DataFrame) -> Array:
    scores = np.column_stack([trials["f1"], trials["resamples"].tolist()])
    by_seed = pd.DataFrame(scores).groupby(trials["seed"].to_numpy()).mean().to_numpy()
    seeds, columns = by_seed.shape
    # The draws depend only on the size and the seeds, so two remedies stay paired.
    drawn = np.random.default_rng(trials["size"].iloc[0]).integers(seeds, size=(seeds, columns))
    drawn[:, 0] = np.arange(seeds)
    return np.asarray(np.take_along_axis(by_seed, drawn, axis=0).mean(axis=0))


def compare_augmenters(
    texts: Sequence[str],
    labels: Any,
    *,
    methods: Iterable[str | Augmenter] = ("delete", "drop", "borrow"),
    protection: Protection = Protection(),  # noqa: B008 (it is immutable)
    groups: Sequence[Any] | None = None,
    test_share: float = 0.3,
    seeds: int = 3,
    random_state: int = 0,
) -> pd.DataFrame:
    """Split labelled texts by case, and score each method and control on the held-out side.

    Each row has the macro F1 (``value``, ``low``, ``high``) with tuned thresholds, its paired
    ``gain`` over plain duplication, and the ``verdict`` on "this beats duplication".

    Args:
        texts: Repeated ones count once, with all their labels.
        labels: For each text one label or a list of them, or a 0/1 table.
        methods: Augmenters, or their names.
        protection: What the methods given by name must keep.
        groups: Each text's case.
        test_share: The share of the cases to hold out.
        seeds: How many draws of the copies to average.
        random_state: The seed of the split.
    """
    texts, table, groups = _distinct(texts, labels, groups)
    train, test = split_cases(groups, [1 - test_share, test_share], random_state=random_state)
    if len(train) > MAX_TRAINING_TEXTS:
        raise InputError(
            f"{len(train):,} texts would be trained on, and the limit is {MAX_TRAINING_TEXTS:,}: "
            "compare on a random part of them"
        )
    counts = table[train].sum(axis=0)
    if np.count_nonzero(counts) < 2 or len(train) < 4 or len(test) < 2:
        raise InputError("the comparison needs two labels, four texts to train on and two to test")
    sampling: dict[str, Any] = {"target": int(np.ceil(counts.mean()))}
    remedies = controls(**sampling) | {"SMOTE": LabelSmote(**sampling)}
    for method in methods:
        made = make_augmenter(method, protection=protection) if isinstance(method, str) else method
        name = method if isinstance(method, str) else type(method).__name__
        remedies[repr(method) if name in remedies else name] = TextSampler(made, **sampling)
    sides = [([texts[row] for row in rows], table[rows]) for rows in (train, test)]
    trials = run_trials(
        sides[0], sides[1], remedies, seeds=range(seeds), groups=[groups[row] for row in test]
    )
    tuned = dict(list(trials[trials["threshold"] == "tuned"].groupby("remedy", sort=False)))
    commonest = np.tile(np.arange(len(counts)) == counts.argmax(), (len(test), 1))
    rows = [{"remedy": "commonest label", "value": macro_f1(table[test], commonest)}]
    for name, own in tuned.items():
        gain = mean_f1(own, tuned["duplication"])
        gains = dict(zip(["gain", "gain_low", "gain_high"], gain, strict=True))
        judged = "" if name == "duplication" else verdict(gain)
        rows.append({"remedy": name, **mean_f1(own)._asdict(), **gains, "verdict": judged})
    return pd.DataFrame(rows).fillna({"verdict": ""})


def _distinct(
    texts: Sequence[str], labels: Any, groups: Sequence[Any] | None
) -> tuple[list[str], Array, list[Any]]:
    """Merge the texts that have the same words, so that none is on both sides of the split."""
    table, texts = label_matrix(labels), list(texts)
    cases = list(range(len(texts)) if groups is None else groups)
    if not len(texts) == len(table) == len(cases):
        raise InputError(f"{len(texts)} texts need as many labels, and as many groups if any")
    codes = case_codes([duplicate_key(text) for text in texts])
    firsts = np.unique(codes, return_index=True)[1]
    merged = table.groupby(codes).any().to_numpy(dtype=bool)
    return [texts[row] for row in firsts], merged, [cases[row] for row in firsts]


def _predict_with_each(
    cell: tuple[int, int], *, texts: list[str], labels: Array, test: list[str], remedies: Any
) -> dict[tuple[str, str], Array]:
    size, seed = cell
    rows = np.sort(np.random.default_rng(seed).permutation(len(texts))[:size])
    texts, labels = [texts[row] for row in rows], labels[rows]
    # Fitted on the originals, so that a word does not look common for having been copied.
    weights = WordWeights()
    X, unseen = weights.fit_transform(texts), weights.transform(test)
    predictions = {}
    for name, remedy in remedies.items():
        if remedy is None or isinstance(remedy, str):
            model = SubjectRidge(class_weight=remedy).fit(X, labels, sources=[np.arange(size)])
        elif isinstance(remedy, LabelSmote):
            smote = clone(remedy).set_params(random_state=seed)
            more, y = smote.fit_resample(X, labels)
            model = SubjectRidge().fit(more, y, sources=[smote.sample_indices_, smote.partners_])
        else:
            sampler = clone(remedy).set_params(random_state=seed)
            if sampler.augmenter:
                sampler.augmenter.random_state = seed
            longer, y = sampler.fit_resample(texts, labels)
            copies = [weights.transform(longer[size:])] if longer[size:] else []
            more = sparse.vstack([X, *copies], format="csr")
            model = SubjectRidge().fit(more, y, sources=[sampler.sample_indices_])
        predictions[name, "default"] = model.decision_function(unseen) > 0
        predictions[name, "tuned"] = model.predict(unseen)
    return predictions
