"""The self-check that follows each exercise."""

from collections.abc import Mapping
from math import isclose
from numbers import Real
from typing import Any


class WrongAnswerError(AssertionError):
    """An answer that does not pass its check yet."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # Jupyter then shows the explanation without a traceback


def check(
    answer: Any, expected: Any, *, hint: str, mistakes: Mapping[Any, str] | None = None
) -> None:
    """Say whether an answer is right, and explain one that is not.

    ``expected`` is a value, or a function that judges the answer. Numbers need three decimals.
    ``mistakes`` explains the wrong answers that people often give.

    >>> check(0.3333, 1 / 3, hint="Divide the hits by all three items.")
    Right.
    """
    if answer is ... or answer is None:
        raise WrongAnswerError(f"Not answered yet: replace the three dots. {hint}")
    try:
        right = bool(expected(answer)) if callable(expected) else _same(answer, expected)
        known = [why for wrong, why in (mistakes or {}).items() if _same(answer, wrong)]
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise WrongAnswerError(f"That is not the kind of answer asked for. {hint}") from error
    if not right:
        raise WrongAnswerError(" ".join(["Not yet.", *known, hint]))
    print("Right.")


def _same(answer: Any, expected: Any) -> bool:
    if isinstance(expected, Real) and isinstance(answer, Real):
        return isclose(answer, expected, abs_tol=1e-3)
    if isinstance(expected, list | tuple) and not isinstance(answer, str):
        return len(answer) == len(expected) and all(map(_same, answer, expected))
    return bool(answer == expected)
