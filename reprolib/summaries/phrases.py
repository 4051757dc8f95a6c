"""Find many classes of stock phrases in one pass over a decision."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from reprolib.arrays import Array
from reprolib.text import words


class Phrases:
    """The ``classes`` give their phrases between commas, and a phrase is matched as whole words.

    "*" lets its last word run on, and "^" opens the sentence.

    >>> rows, classes = Phrases({"error": "à tort, err*"}).find([["late"], ["it", "erred"]])
    >>> rows.tolist(), classes.tolist()
    ([1], [0])
    """

    def __init__(self, classes: Mapping[str, str]) -> None:
        self.classes = classes

    def find(self, sentences: Sequence[Sequence[str]]) -> tuple[Array, Array]:
        """For each phrase in these sentences' words, in reading order: its sentence and class."""
        lines = [f" ^{' '.join(tokens[:1])} | {' '.join(tokens)} |" for tokens in sentences]
        found = [(end, kind) for end, kinds in self._matcher.iter("".join(lines)) for kind in kinds]
        ends, classes = np.array(found, dtype=int).reshape(-1, 2).T
        line_ends = np.cumsum([len(line) for line in lines])
        return np.searchsorted(line_ends, ends, side="right"), classes

    @cached_property
    def _matcher(self) -> Any:
        from ahocorasick import Automaton

        matcher = Automaton()
        for kind, phrases in enumerate(self.classes.values()):
            for phrase in map(str.strip, phrases.split(",")):
                key = " " + "^" * phrase.startswith("^") + " ".join(words(phrase))
                key += "" if phrase.endswith("*") else " "
                matcher.add_word(key, (*matcher.get(key, ()), kind))
        matcher.make_automaton()
        return matcher
