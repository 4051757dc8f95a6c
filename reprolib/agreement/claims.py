"""Xu et al.'s (2020) claim about annotators, as a number that is above zero if it holds."""

import pandas as pd

from reprolib.evaluation import Estimate, mean_interval


def reason_is_hardest(kappas: pd.DataFrame, *, random_state: int = 0) -> Estimate:
    """How far Reason's mean kappa lies below that of the nearer of the other two roles.

    Args:
        kappas: A row for each document, and a column for each role.
        random_state: The seed of the bootstrap.
    """
    return min(
        mean_interval(kappas[role] - kappas["reason"], random_state=random_state)
        for role in ("issue", "conclusion")
    )
