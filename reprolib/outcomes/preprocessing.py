"""The paper's four steps from text to terms (Strickson and De La Iglesia, Table 1)."""

from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from reprolib.text import WORD, lemma, stop_words, words


def preprocess(text: str) -> str:
    """Lower-case, drop numbers and stop words, and lemmatise. One space separates the terms.

    >>> preprocess("The 2 tenants were given notices.")
    'tenant give notice'
    """
    return " ".join(filter(None, map(_term, words(text))))


@lru_cache(maxsize=2**18)
def _term(word: str) -> str:
    return "" if word.isdecimal() or word in stop_words("en") else lemma(word)


def vocabulary_sizes(texts: Iterable[str]) -> pd.Series:
    """How many distinct words are left after each step.

    >>> vocabulary_sizes(["The notice, the 2 notices."]).tolist()
    [5, 4, 3, 2, 1]
    """
    chunks: set[str] = set()
    for text in texts:
        chunks.update(text.split())
    raw = set(WORD.findall(" ".join(chunks)))
    lowered = {word.lower() for word in raw}
    lettered = {word for word in lowered if not word.isdecimal()}
    content = lettered - stop_words("en")
    steps = {
        "no preprocessing": raw,
        "lower case": lowered,
        "numbers removed": lettered,
        "stop words removed": content,
        "lemmatised": set(map(lemma, content)),
    }
    return pd.Series({step: len(left) for step, left in steps.items()}, name="words")
