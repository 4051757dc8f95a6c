"""Choose between the real corpora and the bundled sample."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reprolib.errors import InputError, UnavailableError
from reprolib.study.marks import STAMP

MODES = ("auto", "real", "sample")


class Choice(NamedTuple):
    """``reason`` says why a run that wanted real data has the sample."""

    sample: bool
    reason: str = ""


def data_mode(mode: str | None = None) -> str:
    """The mode asked for, else the one in ``REPROLIB_DATA``, else ``auto``."""
    mode = mode or os.environ.get("REPROLIB_DATA") or "auto"
    if mode not in MODES:
        raise InputError(f"the data mode {mode!r} is not one of {', '.join(MODES)}")
    return mode


def choose_data(
    sources: Iterable[str], models: Iterable[str], mode: str, *, own_data: object = None
) -> Choice:
    """Get what a notebook needs. Under ``auto``, what cannot be reached means the sample.

    A user's own file needs nothing, and is real unless it was made from the example files.
    """
    if own_data:
        from reprolib.corpora.sample.examples import is_example

        return Choice(sample=is_example(Path(str(own_data)).expanduser()))
    if mode == "sample":
        return Choice(sample=True)

    from reprolib.corpora import fetch
    from reprolib.pretrained import model_path

    try:
        for source in sources:
            fetch(source)
        for model in models:
            model_path(model)
    except UnavailableError as error:
        if mode == "real":
            raise
        return Choice(sample=True, reason=str(error))
    return Choice(sample=False)


def uses_sample(*sources: str) -> bool:
    """Get the corpora of an assignment, and say whether it must run on the sample instead."""
    sample, reason = choose_data(sources, (), data_mode())
    if sample:
        print(f"{STAMP}. No number below is a result. {reason}".strip())
    return sample
