"""Edits to single words: EDA's four (Wei and Zou, 2019) and two from TauJud (Guo et al., 2020)."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from reprolib.arrays import Array
from reprolib.augment.base import Augmenter, Draw
from reprolib.augment.characters import CAPITAL, SPACE
from reprolib.augment.edits import Change, removals
from reprolib.augment.methods.thesaurus import Thesaurus
from reprolib.augment.protection import Scan
from reprolib.text import stop_words

_GENDERED = """he/she him/her his/hers himself/herself mr/ms man/woman men/women male/female
    boy/girl boys/girls father/mother fathers/mothers son/daughter sons/daughters brother/sister
    brothers/sisters husband/wife husbands/wives uncle/aunt nephew/niece widower/widow sir/madam
    grandfather/grandmother grandson/granddaughter boyfriend/girlfriend gentleman/lady
    chairman/chairwoman businessman/businesswoman policeman/policewoman mr/mrs mr/mdm"""
GENDER = tuple(tuple(pair.split("/")) for pair in _GENDERED.split())


@dataclass(kw_only=True)
class Delete(Augmenter):
    """Random deletion. A word goes with one plain space, so line breaks stay.

    >>> Delete().augment("The notice was not served in time.")
    [The notice...not...]
    """

    checks_itself = True

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        candidates, total = self._candidates(scan)
        kept = np.ones(len(scan.words), dtype=bool)
        kept[draw.choose(candidates, min(draw.count(total), len(kept) - 1))] = False
        # Put words back wherever the two that their going brings together might form a term.
        while len(joins := scan.new_joins(order := np.flatnonzero(kept))):
            for before, after in zip(order[joins].tolist(), order[joins + 1].tolist(), strict=True):
                kept[before:after] = True
        return removals(scan, scan.starts[~kept], scan.ends[~kept])

    def _candidates(self, scan: Scan) -> tuple[Array, int]:
        """The words whose going leaves no "()" or ",." behind, and what the rate is a share of."""
        free_before = scan.characters[scan.starts - 1] & SPACE > 0
        free_after = scan.characters[scan.ends] & SPACE > 0
        close = np.concatenate([[False], scan.starts[1:] - scan.ends[:-1] == 1, [False]])
        tidy = (free_before & (free_after | close[:-1])) | (free_after & close[1:])
        return scan.editable[tidy[scan.editable]], len(scan.words)


@dataclass(kw_only=True)
class DropStopWords(Delete):
    """Delete ``rate`` of the function words."""

    rate: float = 0.5

    def _candidates(self, scan: Scan) -> tuple[Array, int]:
        candidates, _ = super()._candidates(scan)
        listed = stop_words(scan.language)
        candidates = candidates[[scan.words[index] in listed for index in candidates.tolist()]]
        return candidates, len(candidates)


@dataclass(kw_only=True)
class Swap(Augmenter):
    """Random swap. Each chosen word changes places with the chosen word next to it."""

    checks_itself = True

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        count = min((draw.count(len(scan.words)) + 1) // 2, len(scan.editable) // 2)
        pairs = draw.choose(scan.editable, 2 * count).reshape(-1, 2)
        while True:  # give up the swaps whose new neighbours might form a term
            order = np.arange(len(scan.words))
            order[pairs] = pairs[:, ::-1]
            if not len(joins := scan.new_joins(order)):
                break
            risky = np.zeros(len(order), dtype=bool)
            risky[joins] = risky[joins + 1] = True
            pairs = pairs[~risky[pairs].any(axis=1)]
        places = pairs.ravel()
        starts, ends = scan.starts[places].tolist(), scan.ends[places].tolist()
        words = [scan.text[start:end] for start, end in zip(starts, ends, strict=True)]
        words[::2], words[1::2] = words[1::2], words[::2]
        return list(zip(starts, ends, words, strict=True))


@dataclass(kw_only=True)
class Replacer(Augmenter):
    """A method that replaces words with others that it looks up one at a time."""

    @abstractmethod
    def _alternatives(self, scan: Scan, index: int) -> Sequence[str]:
        """Words, in lower case, that could take the place of word ``index``."""

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        chosen = islice(self._replacements(scan, draw), draw.count(len(scan.words)))
        return [replace_word(scan, index, new) for index, new in sorted(chosen)]

    def _replacements(self, scan: Scan, draw: Draw) -> Iterator[tuple[int, str]]:
        """The words that have an alternative, in random order, each with one of them."""
        listed = stop_words(scan.language)
        order = draw.random.permutation(scan.editable).tolist()
        capitals = (scan.characters[scan.starts] & CAPITAL).tolist()
        for index, chance in zip(order, draw.random.random(len(order)).tolist(), strict=True):
            if scan.words[index] in listed or not (options := self._alternatives(scan, index)):
                continue
            new = options[int(chance * len(options))]
            if not fits(scan, index, new):
                options = [word for word in options if fits(scan, index, word)] or [""]
                new = options[draw.random.integers(len(options))]
            if new and not (capitals[index] and in_name(scan, index)):
                yield index, new


@dataclass(kw_only=True)
class Synonym(Replacer):
    """Synonyms from a ``thesaurus``, by lemma and part of speech, keeping inflection and case.

    >>> thesaurus = Thesaurus.from_text("verb: buy, purchase")
    >>> Synonym(thesaurus=thesaurus).augment("She bought the flat.")
    [She [-bought-]{+purchased+} the flat.]
    """

    thesaurus: Thesaurus = Thesaurus()  # noqa: RUF009 (it is immutable)

    def _alternatives(self, scan: Scan, index: int) -> Sequence[str]:
        return self.thesaurus.synonyms(scan.words[index], scan.words[index - 1] if index else "")


@dataclass(kw_only=True)
class Insert(Synonym):
    """Random insertion: a synonym of an unprotected word goes before some unprotected word."""

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        new = [
            word for _, word in islice(self._replacements(scan, draw), draw.count(len(scan.words)))
        ]
        starts = scan.starts[draw.choose(scan.editable, len(new))].tolist()
        return [(start, start, f"{word} ") for start, word in zip(starts, new, strict=True)]


@dataclass(kw_only=True)
class Counterfactual(Augmenter):
    """Exchange the two words of all ``pairs``, by default those that mark gender.

    A half-swapped text would contradict itself, so any rate above 0 swaps them all, and a text
    has only one counterfactual.

    >>> Counterfactual().augment("Mr Tan gave her his car.")[0].text
    'Ms Tan gave him her car.'
    """

    pairs: Sequence[Sequence[str]] = GENDER

    attempts = 1

    def _propose(self, scan: Scan, draw: Draw) -> list[Change]:
        opposite: dict[str, str] = {}
        for first, second in self.pairs:
            opposite.setdefault(first.casefold(), second)
            opposite.setdefault(second.casefold(), first)
        changes = []
        for index, word in enumerate(scan.words):
            if word not in opposite or not scan.unprotected[index]:
                continue
            gap = scan.text[scan.ends[index] : scan.ends[index] + 1]
            if (index and not scan.spaced[index - 1]) or not (scan.spaced[index] or gap in "'’"):
                continue
            new = opposite[word]
            if (word, new) in (("her", "him"), ("his", "hers")) and gap.isspace():
                following = scan.words[index + 1 : index + 2] or ["the"]
                if following[0] not in stop_words("en") - {"own", "other", "only", "very"}:
                    new = "his" if word == "her" else "her"  # it owns the next word
            changes.append(replace_word(scan, index, new))
        return changes


def fits(scan: Scan, index: int, new: str) -> bool:
    """Whether a word is new, is no protected term and, after "a" or "an", begins the right way."""
    before = scan.words[index - 1] if index else ""
    if before in ("a", "an") and (new[0] in "aeiou") != (before == "an"):
        return False
    return new != scan.words[index] and not scan.lexicon.is_term(new)


def replace_word(scan: Scan, index: int, new: str) -> Change:
    """The change that writes ``new`` in a word's place, with that word's capitals."""
    start, end = scan.starts.item(index), scan.ends.item(index)
    old = scan.text[start:end]
    if old[0].isupper():
        new = new.upper() if len(old) > 1 and old.isupper() else new[0].upper() + new[1:]
    return start, end, new


def in_name(scan: Scan, index: int) -> bool:
    """Whether a word has a capital beside another, as in "Mr Brown" and "Green Street"."""
    return scan.word(index).istitle() and any(
        scan.word(other).istitle() and scan.words[other] not in stop_words("en")
        for other in (index - 1, index + 1)
        if 0 <= other < len(scan.words)
    )
