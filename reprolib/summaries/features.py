"""What a summariser can see of a sentence. Every feature costs time in step with the text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from sys import intern
from typing import TYPE_CHECKING, Any

import numpy as np

from reprolib.arrays import Array
from reprolib.errors import InputError
from reprolib.learning.context import mean_cosines, neighbour_cosines
from reprolib.learning.tfidf import count_terms, inverse_document_frequency, tfidf
from reprolib.summaries.memo import lengths, sentence_words
from reprolib.summaries.structure import SECTIONS, find_sections
from reprolib.text import Document, label_spans, stop_words
from reprolib.text.memo import once_per_document

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

Columns = dict[str, Array]
EMPHASES = ("bold", "italic", "underline", "indent")
HASHES = 2**20
_ROOT = 6  # letters; a stemmer that needs no language


@once_per_document
def surface(document: Document) -> Columns:
    """Position, length and counts of sentences, paragraphs and sections.

    >>> surface(Document.from_text("It was late. It is void."))["place in document"]
    array([0. , 0.5])
    """
    count = len(document.sentences)
    section = np.array([SECTIONS.index(name) for name in find_sections(document)])
    in_section, section_size = _runs(section)
    in_paragraph, paragraph_size = _runs(np.array([s.paragraph for s in document.sentences]))
    return {
        "section": section,
        "place in document": np.arange(count) / count,
        "place in section": in_section / section_size,
        "place in paragraph": in_paragraph,
        "words": lengths(document),
        "sentences in paragraph": paragraph_size,
        "sentences in section": section_size,
    }


@once_per_document
def emphasis(document: Document) -> Columns:
    """Whether any of a sentence is bold, italic, underlined or indented."""
    marked = {kind: [s for s in document.emphasis if s.label == kind] for kind in EMPHASES}
    return {
        kind: np.array([bool(label) for label in label_spans(document.sentences, spans, share=0)])
        for kind, spans in marked.items()
    }


@once_per_document
def roots(document: Document) -> list[list[str]]:
    """Each sentence's words, cut to their first letters."""
    return [[intern(word[:_ROOT]) for word in sentence] for sentence in sentence_words(document)]


@once_per_document
def phrase_counts(document: Document) -> "csr_matrix":
    """Sentences by hashed roots, pairs of roots and opening words."""

    def phrases(sentence: list[str]) -> list[str]:
        plain = [root if root.isalpha() else "0" for root in sentence]
        openings = ("^" + " ".join(plain[:size]) for size in (1, 2, 3))
        return [*plain, *map(" ".join, pairwise(plain)), *openings]

    return hashed(map(phrases, roots(document)))


def learn_phrases(documents: Sequence[Document], most: int) -> tuple[Array, Array, "csr_matrix"]:
    """The ``documents``' commonest phrases, up to ``most``; their IDF; the sentences' TF-IDF."""
    from scipy.sparse import vstack

    uses = np.concatenate([np.unique(phrase_counts(d).indices) for d in documents])
    cases_using = np.bincount(uses, minlength=HASHES)
    commonest = np.argsort(-cases_using, kind="stable")[:most]
    terms = np.sort(commonest[cases_using[commonest] >= 2]).astype(np.int32)
    if not len(terms):
        raise InputError("the training cases have no word in common")
    counts = vstack([phrase_counts(d) for d in documents], format="csr")[:, terms]
    idf = inverse_document_frequency(counts)
    return terms, idf, tfidf(counts, idf)


@once_per_document
def pair_counts(document: Document) -> "csr_matrix":
    """Sentences by the document's own pairs of adjacent roots."""
    return _counted([list(pairwise(sentence)) for sentence in roots(document)])


@once_per_document
def topics(document: Document) -> "csr_matrix":
    """Unit TF-IDF vectors within the document, whose products are cosine similarities."""
    stop = stop_words(document.language)
    counts = _counted([[w[:_ROOT] for w in s if w not in stop] for s in sentence_words(document)])
    return tfidf(counts, inverse_document_frequency(counts))


def relative_cosines(document: Document, weights: Array) -> Array:
    """:func:`mean_cosines` for each column of ``weights``, where 1 is the document's average."""
    vectors = topics(document)
    average = mean_cosines(vectors, np.ones((len(weights), 1))).mean()
    return np.asarray(mean_cosines(vectors, weights) / max(average, 1e-3))


@once_per_document
def cohesion(document: Document) -> Columns:
    """How a sentence's wording stands to the rest of its document."""
    sentences = roots(document)
    place, edge = np.arange(len(sentences)), max(5, len(sentences) // 10)
    parts = np.column_stack([np.ones(len(place)), place < edge, place >= len(place) - edge])
    with_whole, with_opening, with_close = relative_cosines(document, parts).T
    with_previous, with_next = neighbour_cosines(topics(document))
    pairs, stop = pair_counts(document), stop_words(document.language)
    sentences_using = Counter(chain.from_iterable(map(set, sentences)))
    first_use = {root: n for n in place[::-1] for root in sentences[n]}
    size = np.maximum([len(sentence) for sentence in sentences], 1)
    return {
        "central": with_whole,
        "like opening": with_opening,
        "like close": with_close,
        "like previous": with_previous,
        "like next": with_next,
        "repeated pairs": pairs @ (pairs.getnnz(axis=0) > 1) / size,
        "new words": [sum(first_use[r] == n for r in s) for n, s in enumerate(sentences)] / size,
        "rare words": [sum(sentences_using[root] == 1 for root in s) for s in sentences] / size,
        "numbers": 1 - [sum(map(str.isalpha, s)) for s in sentences] / size,
        "stop words": [sum(map(stop.__contains__, s)) for s in sentence_words(document)] / size,
        "word length": [sum(map(len, s)) for s in sentences] / size,
    }


def hashed(sentences: Iterable[Sequence[str]]) -> "csr_matrix":
    """Count each sentence's terms in ``HASHES`` columns."""
    from sklearn.feature_extraction import FeatureHasher

    return FeatureHasher(HASHES, input_type="string", alternate_sign=False).transform(sentences)


def _counted(sentences: Sequence[Sequence[Any]]) -> "csr_matrix":
    """Counts of the sentences' own terms."""
    return count_terms(sentences, dict.fromkeys(chain(*sentences))).astype(float)


def _runs(values: Array) -> tuple[Array, Array]:
    """Each item's place in its run of equal values, and that run's length."""
    starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]])
    sizes = np.diff(np.r_[starts, len(values)])
    return np.arange(len(values)) - np.repeat(starts, sizes), np.repeat(sizes, sizes)
