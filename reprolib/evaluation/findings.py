"""What the check of a paper's claim gives."""

from typing import NamedTuple

from reprolib.evaluation.intervals import Estimate


class Finding(NamedTuple):
    """A claim's ``difference``, its ``verdict``, and the ``reason`` if the two seem at odds."""

    difference: Estimate
    verdict: str
    reason: str = ""
