"""Words, lemmas, stems and stop words, for English and French."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # most texts need neither NumPy nor regex, and commands start sooner without
    from reprolib.arrays import Array

# Letters keep their combining marks, and scripts written without spaces count by character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD = rf"(?:{_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+)"
# General punctuation parts words, as the "?" does that it becomes in Latin-1.
_BEYOND_LATIN_1 = re.compile("[^\0-\xff\u2000-\u206f]")
_LOWER_OR_BLANK = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(256)))
_SOFT_HYPHEN = "\xad"
SPACED_SCRIPTS_END = 0x2E80  # no script before this code point is written without spaces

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


@cache
def word_pattern(*, rejoined: bool = False) -> re.Pattern[str]:
    """A word or number in any script. ``rejoined`` takes it on across soft hyphens."""
    import regex

    pattern = f"{_WORD}(?:{_SOFT_HYPHEN}{_WORD})*" if rejoined else _WORD
    return regex.compile(pattern, regex.V1)  # type: ignore[no-any-return]


def words(text: str) -> list[str]:
    """The lower-cased words and numbers of a text, in any script.

    >>> words("Décision annulée: s. 72(1)")
    ['décision', 'annulée', 's', '72', '1']
    """
    if text.isascii() or not _BEYOND_LATIN_1.search(text):  # the same words, far sooner
        return (
            text.encode("latin-1", "replace").translate(_LOWER_OR_BLANK).decode("latin-1").split()
        )
    return word_pattern().findall(unicodedata.normalize("NFC", text).lower())


class Tokens(NamedTuple):
    """Words, and where each starts and ends in its text."""

    words: list[str]
    starts: "Array"
    ends: "Array"


def tokenize(text: str) -> Tokens:
    """Each word of a text with its offsets, for finding terms and editing in place.

    So that no spelling hides a term, words go through :func:`fold`, and one that a soft hyphen
    breaks is joined again.

    >>> tokens = tokenize("Under s. 72(1)")
    >>> tokens.words, tokens.starts.tolist()
    (['under', 's', '72', '1'], [0, 6, 9, 12])
    """
    import numpy as np

    codes = code_points(f" {text} ")
    if codes.max() >= SPACED_SCRIPTS_END or _SOFT_HYPHEN in text:
        found = list(word_pattern(rejoined=True).finditer(text))
        edges = np.array([edge for word in found for edge in word.span()], dtype=int)
        spaced = " ".join(word[0] for word in found).replace(_SOFT_HYPHEN, "")
    else:
        # Here a word is just a run of word characters, which an array finds far sooner.
        blanked = _blanking_table().take(codes)
        in_word = blanked != ord(" ")
        edges = np.flatnonzero(in_word[1:] != in_word[:-1])
        spaced = blanked.tobytes().decode("utf-32-le")  # code points back into text
    return Tokens(fold(spaced).split(), starts=edges[::2].copy(), ends=edges[1::2].copy())


def fold(text: str) -> str:
    """The one spelling of a word, whatever its capitals, ligatures and way of storing accents."""
    return unicodedata.normalize("NFC", text.casefold())


def code_points(text: str) -> "Array":
    """The Unicode number of each character of a text."""
    import numpy as np

    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


@cache
def _blanking_table() -> "Array":
    """For each code point of the spaced scripts, itself if a word takes it, or else a space's."""
    import numpy as np

    table = np.full(SPACED_SCRIPTS_END, ord(" "), dtype="<u4")
    for run in word_pattern().finditer("".join(map(chr, range(SPACED_SCRIPTS_END)))):
        table[run.start() : run.end()] = range(run.start(), run.end())
    return table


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
