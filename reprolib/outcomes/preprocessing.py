"""The paper's four steps from text to terms (Strickson and De La Iglesia, Table 1)."""

from functools import lru_cache

from reprolib.text import lemma, stop_words, words


def preprocess(text: str) -> str:
    """Lower-case, drop numbers and stop words, and lemmatise. One space separates the terms.

    >>> preprocess("The 2 tenants were given notices.")
    'tenant give notice'
    """
    return " ".join(filter(None, map(_term, words(text))))


@lru_cache(maxsize=2**18)
def _term(word: str) -> str:
    return "" if word.isdecimal() or word in stop_words("en") else lemma(word)
