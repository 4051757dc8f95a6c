"""Find the passages that a judge quotes, which speak for somebody else."""

from reprolib.lazy import late_pattern
from reprolib.text.document import Document, Span

# In characters. Further on, the closing mark has been lost, and some other passage's is found.
_LONGEST, _LONGEST_INLINE = 8000, 1500
_SET_APART = late_pattern(r"(?:^|[:\r\n])[-\s]*\Z")
_MARK = late_pattern(r"""[“«”»"]""")
_OPENS = late_pattern(r"""[“«]|(?<![^\s(\[])"(?![\s,;:)]|\.(?!\.))""")


def quotations(document: Document) -> list[Span]:
    """The passages inside double quotation marks.

    >>> quotations(Document.from_text('She said: "It is late. It fails."'))
    [Span(start=10, end=33, label='quoted', annotator='')]
    """
    spans, opened = [], []
    for mark in _MARK.finditer(document.text):
        if _OPENS.match(document.text, mark.start()):
            opened.append(mark.start())
        elif opened:
            start = opened.pop()
            set_apart = _SET_APART.search(document.text, max(0, start - 12), start)
            if mark.end() - start <= (_LONGEST if set_apart else _LONGEST_INLINE):
                spans.append(Span(start, mark.end(), "quoted"))
    # A long quotation opens each of its paragraphs afresh, and closes only the last.
    unclosed = set(opened)
    spans += [Span(p.start, p.end, "quoted") for p in document.paragraphs if p.start in unclosed]
    return spans


def ends_in_quotation(text: str) -> bool:
    """Whether a quotation is still open at the end of this part of a sentence.

    >>> ends_in_quotation('She said "it is'), ends_in_quotation('She said "no", and')
    (True, False)
    """
    return text.count("“") > text.count("”") or text.count('"') % 2 == 1
