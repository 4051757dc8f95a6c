"""Find terms in any case or inflection, as fast for a long list as for a short one."""

from collections.abc import Collection, Iterable
from itertools import repeat
from typing import Any

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.references import OTHER, word_kinds
from reprolib.text.tokens import lemma, stop_words, tokenize

_PAIR_SLOTS = 2**17
_INSIDE, _OPENS = 1, 2  # flags of a pair of words: it stands in some term, or begins one
_END = -1  # in the trie, a term ends here


class Lexicon:
    """Terms as sequences of word families. A family is a word's inflections; 0 is every other word.

    The terms are inflected once, so a text needs one look-up a word and no lemmatiser. French has
    too many forms to list, and its words are lemmatised as well.
    """

    def __init__(self, terms: Iterable[str], *, language: str = "en") -> None:
        self.language = language
        phrases = [tokenize(term).words for term in terms]
        families = _families(dict.fromkeys(word for words in phrases for word in words), language)
        # One number holds a word's family and, in its last 8 bits, its kind: one look-up, not two.
        kinds = word_kinds(language)
        self._codes = kinds | {
            form: family << 8 | kinds.get(form, OTHER) for form, family in families.items()
        }
        self._alone = np.zeros(max(families.values(), default=0) + 1, dtype=bool)
        self._pairs = np.zeros(_PAIR_SLOTS, dtype=np.uint8)
        self._trie: dict[int, Any] = {}
        for words in phrases:
            self._add([families[word] for word in words])

    def look_up(self, words: list[str]) -> tuple[Array, Array]:
        """Each word's family, and its letter in ``word_kinds``."""
        codes = np.fromiter(map(self._codes.get, words, repeat(OTHER)), int, len(words))
        families = codes >> 8
        if self.language != "en":
            lemmas = [self._codes.get(_root(word, self.language), 0) >> 8 for word in words]
            families = np.where(families, families, np.array(lemmas, dtype=int))
        return families, codes & 255

    def is_term(self, word: str) -> bool:
        """Whether a case-folded word is a term by itself."""
        return word in self._codes and self._alone.item(self._codes[word] >> 8)

    def find(self, families: Array) -> Array:
        """The first word of each term, and the word after its last."""
        single = np.flatnonzero(self._alone.take(families))
        phrases = []
        for first in np.flatnonzero(self._pairs.take(_slots(families)) >= _OPENS).tolist():
            node, last = self._trie, first
            while last < len(families) and (family := families.item(last)) in node:
                node, last = node[family], last + 1
                if _END in node:
                    phrases += [first, last]
        several = np.array(phrases, dtype=int).reshape(-1, 2)
        return np.concatenate([np.column_stack([single, single + 1]), several])

    def could_join(self, families: Array) -> Array:
        """Whether each word and the next follow each other in some term. It errs towards yes."""
        joins: Array = self._pairs.take(_slots(families)) > 0
        return joins

    def _add(self, families: list[int]) -> None:
        if len(families) == 1:
            self._alone[families[0]] = True
            return
        slots = _slots(np.array(families))
        self._pairs[slots] |= _INSIDE
        self._pairs[slots[0]] |= _OPENS
        node = self._trie
        for family in [*families, _END]:
            node = node.setdefault(family, {})


def _slots(families: Array) -> Array:
    """A hash of each pair of neighbours. A collision only costs a closer look."""
    slots: Array = (families[:-1] * 40_503 + families[1:]) & (_PAIR_SLOTS - 1)
    return slots


def _root(word: str, language: str) -> str:
    """A French word's lemma, with a participle taken back to its verb: "annulé" to "annuler"."""
    found = lemma(word, language)
    if found.endswith("é"):
        return found.removesuffix("é") + "er"
    return found + "r" if found.endswith("i") else found


def _families(words: Collection[str], language: str) -> dict[str, int]:
    """Number the forms of the words. Words that share a form ("found") share a number."""
    forms_of: dict[str, set[str]] = {}
    roots = {} if language == "en" else {_root(word, language): None for word in words}
    for word in words:
        forms = inflections(word)
        if roots:
            forms |= {_root(form, language) for form in forms} & roots.keys()
        forms = forms.union(*(forms_of.get(form, ()) for form in forms))
        forms_of.update(dict.fromkeys(forms, forms))
    numbers: dict[str, int] = {}
    return {
        form: numbers.setdefault(min(forms_of[form]), len(numbers) + 1) for form in sorted(forms_of)
    }


def inflections(word: str) -> set[str]:
    """A word's forms: those that the dictionary lists, and the regular ones, real or not.

    >>> {"steal", "steals", "stole", "stealing"} <= inflections("stolen")
    True
    """
    from lemminflect import getAllInflections, getAllLemmas

    if not word.isalpha():
        return {word}
    bases = {base for group in getAllLemmas(word).values() for base in group}
    forms = {form for base in bases for group in getAllInflections(base).values() for form in group}
    if len(word) > 2 and word not in stop_words("en"):
        # Lawyers make verbs of nouns, and use words that no general dictionary has.
        for base in bases or _possible_bases(word):
            forms |= {base, base + "s"} | (_regular_forms(base) if len(base) > 3 else set())
    return {word} | {form.casefold() for form in forms}


def _possible_bases(word: str) -> set[str]:
    endings = [("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("aux", "al")]
    endings += [(ending, base) for ending in ("ed", "ing") for base in ("", "e")]
    bases = {word.removesuffix(ending) + base for ending, base in endings if word.endswith(ending)}
    return {word} | {base for base in bases if len(base) > 3}


def _regular_forms(base: str) -> set[str]:
    stems = [base.removesuffix("e"), base + base[-1]]
    forms = {base + "es"} | {stem + ending for stem in stems for ending in ("ed", "ing")}
    for ending, others in [("y", "ies ied"), ("um", "a"), ("ix", "ices"), ("al", "aux")]:
        if base.endswith(ending):
            forms |= {base.removesuffix(ending) + other for other in others.split()}
    return forms
