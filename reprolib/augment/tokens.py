"""A text's words and their places as arrays, so that a judgment is read in half a millisecond."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from reprolib.arrays import Array
from reprolib.text.tokens import WORD

SPACE, LETTER, CAPITAL, DIGIT, STOP, SIGN, PLAIN_SPACE = (2**bit for bit in range(7))
CURRENCIES = "$£€¥₹"
_TABLED = 0x2E80  # every script that puts spaces between its words, and common punctuation
_SOFT_HYPHEN = "\xad"
_WHOLE_WORD = regex.compile(rf"(?:{WORD.pattern})(?:{_SOFT_HYPHEN}(?:{WORD.pattern}))*", regex.V1)


class Tokens(NamedTuple):
    """The words of :func:`reprolib.text.words`, case-folded, with their offsets.

    ``kinds[i]`` describes character ``i``. One space is added, so that the characters before the
    first word (index -1) and after the last can be looked up like any other.
    """

    words: list[str]
    starts: Array
    ends: Array
    kinds: Array

    def gaps(self) -> Array:
        """The ``SPACE``, ``STOP`` and ``SIGN`` found before each word, and after the last."""
        gaps: Array = np.bitwise_or.reduceat(self.kinds, np.concatenate([[0], self.ends]))
        gaps[0] |= SPACE
        return gaps


def tokenize(text: str) -> Tokens:
    """Find the words of a text.

    >>> tokens = tokenize("Under s. 72(1)")
    >>> tokens.words, tokens.starts.tolist()
    (['under', 's', '72', '1'], [0, 6, 9, 12])
    """
    codes = np.frombuffer(f"{text} ".encode("utf-32-le", "surrogatepass"), dtype="<u4")
    kinds = _kinds().take(codes, mode="clip")
    if codes.max() >= _TABLED or _SOFT_HYPHEN in text:
        found = list(_WHOLE_WORD.finditer(text))
        edges = np.array([edge for word in found for edge in word.span()], dtype=int)
        joined = " ".join(word[0] for word in found).replace(_SOFT_HYPHEN, "")
    else:
        in_word = np.concatenate([[False], kinds & LETTER > 0])
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        joined = ((codes - 32) * in_word[1:] + 32).astype("<u4").tobytes().decode("utf-32-le")
    return Tokens(fold(joined).split(), edges[::2].copy(), edges[1::2].copy(), kinds)


def fold(text: str) -> str:
    """The one spelling of a word, whatever its capitals, ligatures and way of storing accents."""
    return unicodedata.normalize("NFC", text.casefold())


@cache
def _kinds() -> Array:
    characters = "".join(map(chr, range(_TABLED)))
    kinds = np.zeros(_TABLED + 1, dtype=np.uint8)
    for word in WORD.finditer(characters):
        kinds[word.start() : word.end()] = LETTER
    for kind, test in [(SPACE, str.isspace), (CAPITAL, str.isupper), (DIGIT, str.isdigit)]:
        kinds[np.flatnonzero(list(map(test, characters)))] |= kind
    kinds[list(map(ord, ".;:?!"))] = STOP
    kinds[list(map(ord, CURRENCIES + "§¶%"))] = SIGN
    kinds[ord(" ")] |= PLAIN_SPACE
    return kinds
