"""What augmentation must leave alone: terms, citations, statute references, sums and negations."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from reprolib.arrays import Array
from reprolib.augment import references
from reprolib.augment.characters import CURRENCIES, SIGN, SPACE, gap_kinds, read_characters
from reprolib.augment.lexicon import Lexicon
from reprolib.errors import InputError
from reprolib.text import Span, guess_language, word_pattern
from reprolib.text.invisible import INVISIBLE
from reprolib.text.tokens import fold

MAX_TERMS = 100_000
_SIGN_BEFORE = re.compile(rf"[{CURRENCIES}§¶]{{1,2}}\s?\Z")
_SIGN_AFTER = re.compile(r"\s?[%€]")
_TERM_SEPARATOR = re.compile(r"[;\t|=#—]|[,:](?!\d)|\s[(\[]|\s(?:/|//|--?|–)\s")
_COMMENT = re.compile(r"\s#(?!\d).*|^#.*")  # "exhibit #3" has none


@dataclass(frozen=True, init=False, repr=False)
class Protection:
    """The built-in legal terms and patterns, with the user's own ``terms``.

    A term may be several words. Case, inflection, and the spaces or hyphens between its words
    make no difference.

    Args:
        terms: Your own terms.
        builtin: Whether to protect the built-in terms, citations, references and sums too.

    >>> text = "Break Clauses were not read under s. 72(1)."
    >>> [text[span.start : span.end] for span in Protection(["break clause"]).find(text)]
    ['Break Clauses', 'not', 's. 72(1)']
    """

    terms: tuple[str, ...]
    builtin: bool

    def __init__(self, terms: Iterable[str] = (), *, builtin: bool = True) -> None:
        given = [terms] if isinstance(terms, str) else terms
        listed = tuple(sorted({INVISIBLE.sub("", term) for term in given}))
        if len(listed) > MAX_TERMS:
            raise InputError(f"there are more protected terms than the limit of {MAX_TERMS:,}")
        for term in listed:
            if not word_pattern().search(term):
                raise InputError(f"the protected term {term!r} has no letter or digit")
        object.__setattr__(self, "terms", listed)
        object.__setattr__(self, "builtin", builtin)

    def scan(self, text: str, *, language: str | None = None) -> "Scan":
        """Read a text once, for any number of copies."""
        return Scan(text, self, language)

    def find(self, text: str) -> list[Span]:
        """The protected stretches of a text, in order."""
        return self.scan(text).spans

    def count(self, text: str) -> Counter[str]:
        """How often each protected stretch occurs, in lower case."""
        return Counter(self.scan(text).mentions)

    def audit(self, original: str, copy: str) -> dict[str, int]:
        """Count the ``original``'s distinct terms, those kept in the ``copy``, and those added.

        >>> Protection().audit("It was theft, not a trick.", "It was fraud, not a trick.")
        {'terms': 2, 'kept': 1, 'added': 1}
        """
        scan = self.scan(original)
        before, after = set(scan.mentions), set(scan.of(copy).mentions)
        return {"terms": len(before), "kept": len(before & after), "added": len(after - before)}

    def __repr__(self) -> str:
        return f"Protection(<{len(self.terms)} terms>, builtin={self.builtin})"


UNPROTECTED = Protection(builtin=False)


class Scan:
    """One text's words, and which of them are protected."""

    def __init__(self, text: str, protection: Protection, language: str | None) -> None:
        self.text, self.protection = text, protection
        tokens, self.characters = read_characters(text)
        self.words, self.starts, self.ends = tokens
        self.language = language or guess_language(" ".join(self.words[:80]))
        self.lexicon = _lexicon(protection, self.language)
        self._families, listed = self.lexicon.look_up(self.words)
        self._kinds = references.kinds_in_context(tokens, self.characters, listed)
        gaps = gap_kinds(tokens, self.characters)
        self.spaced = gaps[1:] & SPACE > 0  # whether white space follows each word
        found = self.lexicon.find(self._families)
        if protection.builtin:
            cited = references.find_references(tokens, self._kinds, gaps)
            found = np.concatenate([found, cited])
        self.ranges = _merge(found)
        # Step up where a range begins and down where it ends: the running sum is 0 outside them.
        steps = np.zeros(len(self.words) + 1, dtype=int)
        steps[self.ranges[:, 0]] += 1
        steps[self.ranges[:, 1]] -= 1
        self.unprotected = np.cumsum(steps[:-1]) == 0
        # Part of "cross-appeal", "tenant's" or "US$" is no word to edit by itself.
        clear = gaps & (SPACE | SIGN) == SPACE
        self.editable = np.flatnonzero(self.unprotected & clear[:-1] & clear[1:])

    def of(self, text: str) -> "Scan":
        """Another text, read with the same terms and in the same language."""
        return Scan(text, self.protection, self.language)

    def word(self, index: int) -> str:
        """A word as it is written."""
        return self.text[self.starts[index] : self.ends[index]]

    def new_joins(self, order: Array) -> Array:
        """Where, with the words in this order, new neighbours might form something protected."""
        joins = self.lexicon.could_join(self._families[order])
        if self.protection.builtin:
            joins |= references.could_join(self._kinds[order])
        return np.flatnonzero(joins & (order[1:] != order[:-1] + 1))

    @cached_property
    def offsets(self) -> Array:
        """From the first letter of each protected stretch to its last."""
        return np.column_stack([self.starts[self.ranges[:, 0]], self.ends[self.ranges[:, 1] - 1]])

    @cached_property
    def mentions(self) -> list[str]:
        """Each protected stretch, in lower case, with plain spaces and no outer brackets."""
        written = (INVISIBLE.sub("", self.text[span.start : span.end]) for span in self.spans)
        return [" ".join(fold(term.strip("()[]")).split()) for term in written]

    @cached_property
    def spans(self) -> list[Span]:
        """Each protected stretch, with its currency sign and the brackets that it leaves open."""
        text, spans, reached = self.text, [], 0
        for start, end in self.offsets.tolist():
            brackets = [] if text[start:end].isalpha() else [("(", ")"), ("[", "]")]
            for opener, closer in brackets:
                inner = text[start:end]
                if closer in inner.partition(opener)[0] and text[reached:start].endswith(opener):
                    start -= 1
                if opener in inner.rpartition(closer)[2] and text.startswith(closer, end):
                    end += 1
            if sign := _SIGN_BEFORE.search(text, max(reached, start - 3), start):
                start = sign.start()
            if text[end - 1].isdigit() and (sign := _SIGN_AFTER.match(text, end)):
                end = sign.end()
            spans.append(Span(start, end))
            reached = end
        return spans


def read_terms(path: str | Path) -> list[str]:
    """The terms in the file at ``path``, one a line. ``#`` starts a comment.

    A line that may hold several, such as ``theft; fraud`` or ``power of attorney (POA)``, gives
    each part as well as the whole, since protecting too much is the safe mistake.
    """
    from reprolib.readers.files import read_text

    lines = INVISIBLE.sub("", read_text(path)).splitlines()
    lines = [_COMMENT.sub("", line.strip()) for line in lines]
    lines = [re.sub(r"^\d+[.)]\s+(?=\D)", "", line) for line in lines]
    parts = [part for line in lines for part in (line, *_TERM_SEPARATOR.split(line))]
    terms = list(filter(word_pattern().search, dict.fromkeys(map(str.strip, parts))))
    if not 0 < len(terms) <= MAX_TERMS:
        raise InputError(f"{path}: holds {len(terms):,} terms; it needs from 1 to {MAX_TERMS:,}")
    return terms


def builtin_terms(language: str = "en") -> list[str]:
    """The legal terms and negations that are protected by default. French adds to the English."""
    lists = [files(__package__) / f"terms-{code}.txt" for code in dict.fromkeys(["en", language])]
    lines = [line for file in lists for line in file.read_text(encoding="utf-8").splitlines()]
    entries = ",".join(line for line in lines if not line.startswith("#")).split(",")
    return [entry.strip() for entry in entries if entry.strip()]


@lru_cache(maxsize=16)
def _lexicon(protection: Protection, language: str) -> Lexicon:
    builtin = builtin_terms(language) if protection.builtin else []
    return Lexicon([*builtin, *protection.terms], language=language)


def _merge(ranges: Array) -> Array:
    """Join the ranges that overlap. Those that only touch stay apart."""
    if not len(ranges):
        return ranges
    ranges = ranges[np.argsort(ranges[:, 0], kind="stable")]
    reach = np.maximum.accumulate(ranges[:, 1])
    gaps = ranges[1:, 0] >= reach[:-1]
    firsts, lasts = np.concatenate([[True], gaps]), np.concatenate([gaps, [True]])
    return np.column_stack([ranges[firsts, 0], reach[lasts]])
