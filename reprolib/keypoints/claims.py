"""The checks of the central claims of Zelch et al. (2025), by the poster's own two scores.

``counts`` holds each system's table from ``count_categories``, with a row for each text.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.evaluation import Estimate, bootstrap, verdict
from reprolib.evaluation.findings import Finding
from reprolib.keypoints.segmenting.scores import relaxed_f1, strict_f1

Counts = Mapping[str, pd.DataFrame]
SYSTEMS = ("paragraph", "sentence", "unit tagger", "claim and premise tagger")


def mean_score(
    counts: Counts,
    f1: Callable[[Array], Array],
    plus: Sequence[str],
    minus: Sequence[str] = (),
    *,
    threads: Sequence[str] | None = None,
) -> Estimate:
    """The mean score of some systems, or its paired difference from that of others.

    Args:
        counts: Each system's counts, a row a text.
        f1: Turns summed counts into a score.
        plus: The systems to average.
        minus: The systems whose average is subtracted.
        threads: Each text's thread, which is what the interval resamples.
    """
    stacked = np.stack([counts[system] for system in [*plus, *minus]], axis=1)
    signs = np.array([1 / len(plus) for _ in plus] + [-1 / len(minus) for _ in minus])
    return bootstrap(stacked, lambda totals: f1(totals) @ signs, groups=threads)


def coarse_is_better(counts: Counts, threads: Sequence[str]) -> Finding:
    """In ``counts``, paragraphs beat sentences. The interval resamples ``threads``."""
    return _judge(counts, ["paragraph"], ["sentence"], threads)


def filtering_helps(counts: Counts, threads: Sequence[str]) -> Finding:
    """In ``counts``, the filter raises the systems' mean. The interval resamples ``threads``."""
    return _judge(counts, [f"{system}, filtered" for system in SYSTEMS], SYSTEMS, threads)


def _judge(
    counts: Counts, plus: Sequence[str], minus: Sequence[str], threads: Sequence[str]
) -> Finding:
    """Judge the texts that have key statements. The others may not change the verdict."""
    labelled = counts[plus[0]]["statements"].to_numpy() > 0
    own = {system: table[labelled] for system, table in counts.items()}
    finding = _by_both_scores(own, plus, minus, np.asarray(threads)[labelled].tolist())
    if _by_both_scores(counts, plus, minus, threads).verdict != finding.verdict:
        return Finding(finding.difference, "not testable", "it turns on the texts without labels")
    return finding


def _by_both_scores(
    counts: Counts, plus: Sequence[str], minus: Sequence[str], threads: Sequence[str]
) -> Finding:
    """Either score alone can be gamed, so a verdict needs both. The difference is the strict."""
    strict, relaxed = (
        mean_score(counts, f1, plus, minus, threads=threads) for f1 in (strict_f1, relaxed_f1)
    )
    if verdict(strict) != verdict(relaxed):
        return Finding(strict, "inconclusive", f"relaxed F1 alone would give: {verdict(relaxed)}")
    return Finding(strict, verdict(strict))
