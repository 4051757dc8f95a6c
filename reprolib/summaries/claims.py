"""The checks of the central claims of Yousfi-Monod et al. (2010).

A corpus's ``scores`` are the tables of ``score_summaries`` on the same cases, indexed by system.
The checks read the systems "PRODSUM", "rules", "section lead" and "random".
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from reprolib.arrays import Array
from reprolib.evaluation import Estimate, bootstrap, f1_from_counts
from reprolib.evaluation.findings import Finding
from reprolib.evaluation.intervals import verdict
from reprolib.summaries.scoring import section_counts
from reprolib.summaries.structure import CONTEXT, REASONING, SECTIONS

_OTHER_VIEWS = {
    "the sign turns on the short sections, which are formulas": (CONTEXT, REASONING),
    "the sign turns on our mapping to sections": ("any",),
}


def gain(
    scores: pd.DataFrame, first: str, second: str, sections: Sequence[str] = SECTIONS
) -> Estimate:
    """In ``scores``, the ``first`` system's weighted F1 on ``sections`` minus the ``second``'s."""
    return bootstrap(_paired(scores, first, second, sections), _lead)


def feature_helps(scores: pd.DataFrame, without: str) -> Finding:
    """In ``scores``, PRODSUM beats the system named ``without``, which lacks a feature."""
    return _judge(partial(gain, scores, "PRODSUM", without), _no_skill(scores))


def beats_rules(home: pd.DataFrame) -> Finding:
    """PRODSUM beats the rules on ``home``, the scores of the corpus that they were tuned for."""
    return _judge(partial(gain, home, "PRODSUM", "rules"), _no_skill(home) or _straw_man(home))


def adapts_better(home: pd.DataFrame, abroad: pd.DataFrame) -> Finding:
    """PRODSUM leads the rules ``abroad``, and by more than at ``home``: the smaller margin counts.

    Growth alone would not do, since even a guess gains on rules that fail abroad.
    """

    def smaller_margin(totals: Array) -> Array:
        at_home, away = _lead(totals).T
        return np.asarray(np.minimum(away, away - at_home))

    def difference(sections: Sequence[str]) -> Estimate:
        here, there = (_paired(s, "PRODSUM", "rules", sections) for s in (home, abroad))
        # Each corpus's counts have a slot of their own, so that each keeps its own F1.
        slots = [np.stack([here, 0 * here], axis=1), np.stack([0 * there, there], axis=1)]
        return bootstrap(np.concatenate(slots), smaller_margin)

    return _judge(difference, _no_skill(abroad) or _straw_man(home))


def _judge(difference: Callable[[Sequence[str]], Estimate], failed_control: str) -> Finding:
    estimate = difference(SECTIONS)
    if failed_control:
        return Finding(estimate, "not testable", failed_control)
    if verdict(estimate) != "inconclusive":
        for reason, sections in _OTHER_VIEWS.items():
            if difference(sections).value * estimate.value <= 0:
                return Finding(estimate, "not testable", reason)
    return Finding(estimate, verdict(estimate))


def _no_skill(scores: pd.DataFrame) -> str:
    return "" if gain(scores, "PRODSUM", "random").low > 0 else "PRODSUM does not beat chance"


def _straw_man(home: pd.DataFrame) -> str:
    skilled = gain(home, "rules", "section lead").low > 0
    return "" if skilled else "the rules do not beat the baseline at home"


def _paired(scores: pd.DataFrame, first: str, second: str, sections: Sequence[str]) -> Array:
    return np.stack([section_counts(scores.loc[[s]], sections) for s in (first, second)], axis=1)


def _lead(totals: Array) -> Array:
    f1 = f1_from_counts(totals, average="weighted")
    return np.asarray(f1[..., 0] - f1[..., 1])
