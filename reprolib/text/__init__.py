"""Documents whose every sentence can be traced to its place in the source text."""

from reprolib.text.document import Document, Opinion, Sentence, Span, label_spans
from reprolib.text.languages import check_language, guess_language, other_language
from reprolib.text.paragraphs import Paragraph, split_paragraphs
from reprolib.text.sentences import split_sentences
from reprolib.text.tokens import duplicate_key, lemma, stem, stop_words, word_pattern, words

__all__ = [
    "Document",
    "Opinion",
    "Paragraph",
    "Sentence",
    "Span",
    "check_language",
    "duplicate_key",
    "guess_language",
    "label_spans",
    "lemma",
    "other_language",
    "split_paragraphs",
    "split_sentences",
    "stem",
    "stop_words",
    "word_pattern",
    "words",
]
