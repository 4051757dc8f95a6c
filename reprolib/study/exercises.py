"""The self-check that follows each exercise."""

from collections.abc import Mapping
from math import isclose
from numbers import Real
from traceback import walk_tb
from typing import Any


class WrongAnswerError(AssertionError):
    """An answer that does not pass its check yet."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # Jupyter then shows the explanation without a traceback


def check(
    answer: Any, expected: Any, *, hint: str, mistakes: Mapping[Any, str] | None = None
) -> None:
    """Say whether an answer is right, and explain one that is not.

    ``expected`` is a value, or a function that judges the answer. A number may be rounded to
    two decimals. ``mistakes`` explains the wrong answers that people often give.

    >>> check(0.3333, 1 / 3, hint="Divide the hits by all three items.")
    Right.
    """
    if answer is ... or answer is None:
        raise WrongAnswerError(f"Not answered yet: replace the three dots. {hint}")
    try:
        right = bool(expected(answer)) if callable(expected) else _same(answer, expected)
        known = [why for wrong, why in (mistakes or {}).items() if _same(answer, wrong)]
        if right and known:  # rounding has made the two alike
            right = _same(answer, expected, exactly=True)
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        running = [frame.f_code for frame, _ in walk_tb(error.__traceback__)]
        if getattr(answer, "__code__", None) in running:
            raise  # the student's own function failed, and its traceback shows where
        raise WrongAnswerError(f"That is not the kind of answer asked for. {hint}") from error
    if not right:
        raise WrongAnswerError(" ".join(["Not yet.", *known, hint]))
    print("Right.")


def _same(answer: Any, expected: Any, *, exactly: bool = False) -> bool:
    if isinstance(expected, Real) and isinstance(answer, Real):
        is_rounded = answer != 0 and isclose(round(float(answer), 2), answer)
        tolerance = 0 if exactly else 0.005 if is_rounded else 0.001
        return isclose(answer, expected, abs_tol=tolerance + 1e-9)
    if isinstance(expected, list | tuple) and not isinstance(answer, str):
        pairs = zip(answer, expected, strict=False)
        return len(answer) == len(expected) and all(_same(*p, exactly=exactly) for p in pairs)
    return bool(answer == expected)
