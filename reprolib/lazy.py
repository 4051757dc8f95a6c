"""A package's names, imported on first use, so that a light module loads without the rest."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any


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
