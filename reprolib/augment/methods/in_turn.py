"""Several methods as one."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

from reprolib.augment.base import Augmenter, Draw, Labels
from reprolib.augment.edits import Change
from reprolib.augment.protection import Protection, Scan
from reprolib.errors import InputError


@dataclass(kw_only=True)
class InTurn(Augmenter):
    """Apply the ``steps`` one after another, each at its own rate and under this ``protection``.

    The copy shows as one edit of the whole text.

    >>> from reprolib.augment import Counterfactual, DropSentences
    >>> steps = [DropSentences(), Counterfactual()]
    >>> InTurn(steps=steps).augment("It rained. He denies the theft.")[0].text
    'She denies the theft.'
    """

    steps: Sequence[Augmenter]

    checks_itself = True  # each step has checked its own changes

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(step.protection not in (self.protection, Protection()) for step in self.steps):
            raise InputError("give the protection to InTurn itself, which passes it to each step")

    def fit(self, texts: Sequence[str], labels: Sequence[Labels] | None = None) -> Self:
        """Fit each step on the training ``texts`` and their ``labels``."""
        self.steps_ = [copy(step).fit(texts, labels) for step in self.steps]
        return self

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        text = scan.text
        for step in getattr(self, "steps_", self.steps):
            seed = int(draw.random.integers(2**31))
            seeded = copy(step).set_params(protection=self.protection, random_state=seed)
            text = seeded.augment(text, labels=draw.labels)[0].text
        return [(0, len(scan.text), text)]
