"""The kind of each character of a text, as flags in an array, which is quick to test in bulk."""

from functools import cache

import numpy as np

from reprolib.arrays import Array
from reprolib.text.invisible import INVISIBLE, invisible_stretches
from reprolib.text.tokens import SPACED_SCRIPTS_END, Tokens, code_points, tokenize

SPACE, CAPITAL, DIGIT, STOP, SIGN, PLAIN_SPACE = (2**bit for bit in range(6))
CURRENCIES = "$£€¥₹"


def read_characters(text: str) -> tuple[Tokens, Array]:
    """A text's words as a reader sees them, and each character's flags.

    The flags end with those of one more space, so the places before the first word (index -1) and
    after the last can be looked up too. What is invisible has none.
    """
    kinds = _kind_by_code_point().take(code_points(text + " "), mode="clip")
    if not (hidden := invisible_stretches(text)):
        return tokenize(text), kinds
    visible = np.ones(len(kinds), dtype=bool)
    for start, end in hidden:
        visible[start:end] = False
    words, starts, ends = tokenize(INVISIBLE.sub("", text))
    places = np.flatnonzero(visible)
    return Tokens(words, places[starts], places[ends - 1] + 1), kinds * visible


def gap_kinds(tokens: Tokens, characters: Array) -> Array:
    """The ``SPACE``, ``STOP`` and ``SIGN`` found before each word, and after the last."""
    gaps: Array = np.bitwise_or.reduceat(characters, np.concatenate([[0], tokens.ends]))
    gaps[0] |= SPACE
    return gaps


@cache
def _kind_by_code_point() -> Array:
    characters = list(map(chr, range(SPACED_SCRIPTS_END)))
    kinds = np.zeros(len(characters) + 1, dtype=np.uint8)  # the last stands for all later ones
    for kind, test in [(SPACE, str.isspace), (CAPITAL, str.isupper), (DIGIT, str.isdigit)]:
        kinds[np.flatnonzero(list(map(test, characters)))] |= kind
    kinds[code_points(".;:?!")] = STOP
    kinds[code_points(CURRENCIES + "§¶%")] = SIGN
    kinds[ord(" ")] |= PLAIN_SPACE
    return kinds
