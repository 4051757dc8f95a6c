"""Names imported and patterns compiled on first use, so that a command starts quickly."""

import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, cast


def late_imports(
    package: str, names: Sequence[str], modules: Sequence[str]
) -> Callable[[str], Any]:
    """A ``__getattr__`` for a ``package``, which seeks its ``names`` in its ``modules`` in turn."""

    def find(name: str) -> Any:
        for each in modules if name in names else ():
            if hasattr(module := import_module(f"{package}.{each}"), name):
                return getattr(module, name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find


def late_pattern(pattern: str) -> re.Pattern[str]:
    """``re.compile(pattern)``, put off until it is used. Most decisions need few of the patterns.

    >>> late_pattern("(?i)appeals?").findall("Appeal allowed.")
    ['Appeal']
    """
    return cast(re.Pattern[str], _LatePattern(pattern))


class _LatePattern:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern), name))
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return late_pattern, (self.pattern,)
