"""Say where a sentence stands, so that a reader finds it in the court's own copy."""

from reprolib.summaries.summary import SummarySentence, cite
from reprolib.text import Document

_OPENING_WORDS = 6
_PAGE = 3000  # characters; an opening further up than this is no help


def find_place(document: Document, sentence: SummarySentence) -> str:
    """A ``sentence``'s paragraph number, or else how far down the ``document`` it is.

    Where several judges write, the judge comes first.
    """
    judges = [each for each in document.opinions if each.judge]
    author = [f"{each.judge}, " for each in judges if each.start <= sentence.start < each.end]
    prefix = author[0] if author and len(document.opinions) > 1 else ""
    if sentence.paragraph:
        return prefix + cite(sentence.paragraph, sentence.place)
    first = next(each for each in document.sentences if each.paragraph == sentence.place - 1)
    opening = " ".join(first.text.split()[:_OPENING_WORDS])[:100]
    depth = f"{prefix}{sentence.start / len(document.text):.0%} of the way down"
    is_near = sentence.start - first.start < _PAGE
    return f"{depth}, in the paragraph that begins “{opening}”" if is_near else depth
