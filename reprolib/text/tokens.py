"""Words, lemmas, stems and stop words, for English and French."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

import regex

# Letters keep their combining marks, and scripts written without spaces count by character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
WORD = regex.compile(rf"{_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+", regex.V1)
_ASCII_WORD = re.compile(r"[a-z0-9]+")

_STOP_WORDS = {
    "en": """a about above after again against all also am an and any are as at be because been
        before being below between both but by can could did do does doing down during each few
        for from further had has have having he her here hers herself him himself his how i if in
        into is it its itself just may me might more most must my myself no nor not now of off on
        once only or other our ours out over own s same shall she should so some such t than that
        the their theirs them themselves then there these they this those through to too under
        until up upon us very was we were what when where which while who whom whose why will with
        would you your yours""",
    "fr": """a à afin ainsi alors après au aucun aucune aussi autre aux avait avant avec avoir c ce
        cela celle celui ces cet cette comme d dans de depuis des dès donc dont du elle elles en
        entre est et étaient était été être eux il ils j je l la laquelle le lequel les leur leurs
        lors lui mais même n ne ni non nous on ont ou où par pas peut plus pour qu que qui s sa
        sans se selon ses si soit son sont sous sur tous tout toute un une vous y""",
}


def words(text: str) -> list[str]:
    """The lower-cased words and numbers of a text, in any script.

    >>> words("Décision annulée: s. 72(1)")
    ['décision', 'annulée', 's', '72', '1']
    """
    if text.isascii():  # the same words, three times sooner
        return _ASCII_WORD.findall(text.lower())
    return WORD.findall(unicodedata.normalize("NFC", text).lower())  # type: ignore[no-any-return]


def duplicate_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation.

    >>> duplicate_key("Appeal  allowed.") == duplicate_key("appeal allowed")
    True
    """
    return " ".join(words(text))


@cache
def stop_words(language: str = "en") -> frozenset[str]:
    """The function words of a language, negations included."""
    return frozenset(_STOP_WORDS[language].split())


def guess_language(text: str) -> str:
    """``"en"`` or ``"fr"``, by whose function words the opening uses more.

    >>> guess_language("Le pourvoi est rejeté.")
    'fr'
    """
    opening = words(text[:5000])
    return max(_STOP_WORDS, key=lambda code: sum(map(stop_words(code).__contains__, opening)))


@lru_cache(maxsize=2**18)
def lemma(word: str, language: str = "en") -> str:
    """A word's dictionary form, in lower case.

    >>> lemma("Dismissed")
    'dismiss'
    """
    import simplemma

    return simplemma.lemmatize(word.lower(), lang=language).lower() if word else word


@cache
def _porter() -> Any:
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer()


@lru_cache(maxsize=2**18)
def stem(word: str) -> str:
    """Porter's stem of a lower-cased word. Short words stay whole, as in ROUGE.

    >>> stem("appeals"), stem("was")
    ('appeal', 'was')
    """
    return str(_porter().stem(word)) if len(word) > 3 else word
