"""Deletion, swap and synonym replacement against nlpaug, with 1,300 terms protected.

Both sides are set up before the clock starts, and edit a tenth of the words. nlpaug takes the
terms as ``stopwords``, as its documentation says; that protects only the single words among them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from nlpaug.augmenter.word import RandomWordAug, SynonymAug
from textblob.en import parser

from benchmarks.timing import Calls
from reprolib import corpora
from reprolib.augment import Augmenter, Delete, Protection, Swap, Synonym, Thesaurus
from reprolib.corpora.glossaries import glossaries

DOCUMENTS = 20


class SameThesaurus:
    """Stands where nlpaug keeps NLTK's WordNet and tagger, which need downloads of their own.

    A look-up in a dictionary and TextBlob's lexicon tagger do less work than those two.
    """

    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus

    def predict(self, word: str, pos: str | None = None) -> list[str]:
        return self.thesaurus.synonyms(word.lower())

    def pos_tag(self, tokens: list[str]) -> Any:
        return parser.find_tags(tokens)


def augment_delete() -> Calls:
    return _calls(Delete, lambda **options: RandomWordAug("delete", **options))


def augment_swap() -> Calls:
    return _calls(Swap, lambda **options: RandomWordAug("swap", **options))


def augment_synonym() -> Calls:
    thesaurus = Thesaurus().load()
    with patch.object(SynonymAug, "get_model", return_value=SameThesaurus(thesaurus)):
        calls = _calls(partial(Synonym, thesaurus=thesaurus), SynonymAug)
    return calls._replace(peer="nlpaug, given our thesaurus and TextBlob's tagger")


def _calls(method: Callable[..., Augmenter], peer: Callable[..., Any]) -> Calls:
    cases = corpora.singapore(words=2000)
    texts = [case.text for case in cases if len(case.text.split()) == 2000][:DOCUMENTS]
    terms = glossaries()
    protection = Protection(terms)
    ours, theirs = method(protection=protection), peer(aug_p=0.1, aug_max=None, stopwords=terms)

    def check(copies: list[str], _: object) -> None:
        for text, copy in zip(texts, copies, strict=True):
            assert copy != text and protection.count(copy) == protection.count(text)

    return Calls(
        peer="nlpaug",
        size=f"{len(texts)} judgments of 2,000 words, {len(terms):,} terms",
        ours=lambda texts: [ours.augment(text)[0].text for text in texts],
        theirs=lambda texts: [theirs.augment(text) for text in texts],
        data=texts,
        toy=["The tired herons waded slowly along quiet rivers and hunted small fishes. " * 5],
        check=check,
    )


ROWS = [augment_delete, augment_swap, augment_synonym]
