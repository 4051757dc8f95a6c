"""Run an experiment for every combination of its settings."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

import pandas as pd

from reprolib.parallel import cached_map


def run_grid(
    experiment: Callable[..., Any], grid: Mapping[str, Iterable[Any]], **shared: Any
) -> pd.DataFrame:
    """Call ``experiment(**settings, **shared)`` for each combination, in parallel and cached.

    An experiment returns a dict (one row) or a list of dicts. A setting given as a mapping passes
    its values, such as estimators, and shows its keys in the table.

    >>> run_grid(lambda n, power: {"result": n**power}, {"n": [2, 3], "power": {"square": 2}})
       n   power  result
    0  2  square       4
    1  3  square       9
    """
    axes = [
        list(values.items()) if isinstance(values, Mapping) else [(v, v) for v in values]
        for values in grid.values()
    ]
    cells = [dict(zip(grid, cell, strict=True)) for cell in product(*axes)]
    settings = [{name: value for name, (_, value) in cell.items()} for cell in cells]
    results = cached_map(_run_cell, settings, experiment=experiment, shared=shared)
    return pd.DataFrame(
        {name: shown for name, (shown, _) in cell.items()} | dict(row)
        for cell, result in zip(cells, results, strict=True)
        for row in ([result] if isinstance(result, Mapping) else result)
    )


def _run_cell(
    settings: dict[str, Any], *, experiment: Callable[..., Any], shared: dict[str, Any]
) -> Any:
    return experiment(**settings, **shared)
