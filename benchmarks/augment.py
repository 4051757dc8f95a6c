"""Deletion, swap and synonym replacement against nlpaug, with 1,300 terms protected.

Both sides are set up before the clock starts, and edit a tenth of the words. nlpaug takes the
terms as ``stopwords``, as its documentation says; that protects only the single words among them.
"""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from nlpaug.augmenter.word import RandomWordAug, SynonymAug
from textblob.en import parser

from benchmarks.timing import Result, compare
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


def run() -> Iterator[Result]:
    cases = corpora.singapore(words=2000)
    texts = [case.text for case in cases if len(case.text.split()) == 2000][:DOCUMENTS]
    terms, thesaurus = glossaries(), Thesaurus().load()
    protection = Protection(terms)
    protection.find("Index the terms.")
    options = {"aug_p": 0.1, "aug_max": None, "stopwords": terms}
    with patch.object(SynonymAug, "get_model", return_value=SameThesaurus(thesaurus)):
        their_synonyms = SynonymAug(**options)
    their_synonyms.augment("Load the tagger.")
    size = f"{len(texts)} judgments of 2,000 words, {len(terms):,} terms"

    def row(name: str, ours: Augmenter, theirs: Any, peer: str = "nlpaug") -> Result:
        copy = ours.augment(texts[0])[0]
        assert len(copy.edits) > 100 and protection.count(copy.text) == protection.count(texts[0])
        return compare(
            name,
            peer=peer,
            size=size,
            ours=lambda: [ours.augment(text)[0].text for text in texts],
            theirs=lambda: [theirs.augment(text) for text in texts],
        )

    yield row("augment_delete", Delete(protection=protection), RandomWordAug("delete", **options))
    yield row("augment_swap", Swap(protection=protection), RandomWordAug("swap", **options))
    yield row(
        "augment_synonym",
        Synonym(protection=protection, thesaurus=thesaurus),
        their_synonyms,
        peer="nlpaug, given our thesaurus and TextBlob's tagger",
    )
