"""The one form that every corpus and every user's file takes."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import chain
from typing import Any, NamedTuple, Self

from reprolib.text.furniture import Abridged, find_lines, terminal_codes
from reprolib.text.languages import guess_language
from reprolib.text.paragraphs import Paragraph, split_paragraphs
from reprolib.text.sentences import sentences_between


class Sentence(NamedTuple):
    """A sentence, from its first character to its last. ``paragraph`` indexes the paragraphs.

    ``text`` is ``document.text[start:end]``, less any page mark, running header, line number,
    footnote, colour code or line-end hyphen that interrupts it. ``Document.pieces`` gives the
    stretches that are left: compare those with offsets from elsewhere. A footnote has sentences of
    its own, whose paragraph is a ``note``. Sentences are in order of ``start``, so a note's may lie
    between the ends of the one before them.
    """

    text: str
    start: int
    end: int
    paragraph: int = 0
    label: str | None = None


class Span(NamedTuple):
    """A labelled stretch of text: an annotation, or bold, italic, underline or indent."""

    start: int
    end: int
    label: str = ""
    annotator: str = ""


class Opinion(NamedTuple):
    """One judge's part of a decision. ``judge`` is None where the text names nobody."""

    judge: str | None
    start: int
    end: int
    dissenting: bool = False


@dataclass(frozen=True, repr=False)
class Document:
    """A text with its structure. All offsets count characters of ``text``.

    >>> document = Document.from_text("1. The notice was late. It is void.", id="smith")
    >>> document.sentences[1]
    Sentence(text='It is void.', start=24, end=35, paragraph=0, label=None)
    >>> document.paragraphs[0].number
    '1'
    """

    id: str
    text: str
    sentences: tuple[Sentence, ...] = ()
    paragraphs: tuple[Paragraph, ...] = ()
    opinions: tuple[Opinion, ...] = ()
    emphasis: tuple[Span, ...] = ()
    annotations: tuple[Span, ...] = ()
    language: str = "en"
    meta: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_text(cls, text: str, *, id: str = "", **fields: Any) -> Self:
        """Split plain text into paragraphs and sentences.

        Args:
            text: The text, which is kept as it is.
            id: A name for the document.
            **fields: Any other field, such as ``meta``. The ``language`` is guessed if not given.
        """
        return cls.from_paragraphs(text, split_paragraphs(text), id=id, **fields)

    @classmethod
    def from_paragraphs(
        cls, text: str, paragraphs: Iterable[Paragraph], *, id: str = "", **fields: Any
    ) -> Self:
        """Split a text's known paragraphs into sentences. A heading is one sentence."""
        paragraphs = tuple(paragraphs)
        sentences = tuple(sorted(_sentences(text, paragraphs), key=lambda each: each.start))
        fields.setdefault("language", guess_language(text))
        return cls(id, text, sentences, paragraphs, **fields)

    @classmethod
    def from_spans(cls, text: str, spans: Iterable[Span], *, id: str = "", **fields: Any) -> Self:
        """Take each span of a text as a sentence, with its label, and as a paragraph."""
        sentences = tuple(
            Sentence(text[span.start : span.end], span.start, span.end, index, span.label or None)
            for index, span in enumerate(spans)
        )
        paragraphs = tuple(Paragraph(sentence.start, sentence.end) for sentence in sentences)
        fields.setdefault("language", guess_language(text))
        return cls(id, text, sentences, paragraphs, **fields)

    @classmethod
    def from_lines(cls, text: str, *, id: str = "", **fields: Any) -> Self:
        """Take each line of a text that is not blank as a sentence."""
        plain = Abridged(text, terminal_codes(text))
        sentences, paragraphs = [], []
        for index, line in enumerate(find_lines(plain.text)):
            start, end = plain.in_source(*line.span())
            sentences.append(Sentence(line[0], start, end, index))
            paragraphs.append(Paragraph(start, end, gaps=plain.gaps_within(*line.span())))
        fields.setdefault("language", guess_language(text))
        return cls(id, text, tuple(sentences), tuple(paragraphs), **fields)

    @classmethod
    def from_sentences(
        cls,
        texts: Sequence[str],
        *,
        labels: Sequence[str] | None = None,
        id: str = "",
        **fields: Any,
    ) -> Self:
        """Join ready-made sentences, one a line.

        Args:
            texts: The sentences.
            labels: A label for each of them.
            id: A name for the document.
            **fields: As in ``from_text``.
        """
        spans, start = [], 0
        for text, label in zip(texts, [""] * len(texts) if labels is None else labels, strict=True):
            spans.append(Span(start, start + len(text), label))
            start += len(text) + 1
        return cls.from_spans("\n".join(texts), spans, id=id, **fields)

    @property
    def texts(self) -> list[str]:
        """Each sentence's text."""
        return [sentence.text for sentence in self.sentences]

    @property
    def labels(self) -> list[str | None]:
        """Each sentence's label."""
        return [sentence.label for sentence in self.sentences]

    def pieces(self, sentence: Sentence) -> list[Span]:
        r"""The stretches of ``text`` that, joined, are exactly a sentence's text.

        >>> document = Document.from_text("It was too\n- 2 -\nlate.")
        >>> [piece[:2] for piece in document.pieces(document.sentences[0])]
        [(0, 11), (17, 22)]
        """
        gaps = self.paragraphs[sentence.paragraph].gaps if self.paragraphs else ()
        first, last = (bisect_left(gaps, (edge,)) for edge in (sentence.start, sentence.end))
        edges = [sentence.start, *chain.from_iterable(gaps[first:last]), sentence.end]
        return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def with_labels(self, labels: Iterable[str | None] | None) -> Self:
        """The same document with these sentence labels, or with none."""
        labels = [None] * len(self.sentences) if labels is None else labels
        pairs = zip(self.sentences, labels, strict=True)
        return replace(self, sentences=tuple(old._replace(label=new) for old, new in pairs))

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.sentences)} sentences>"


def _sentences(text: str, paragraphs: Sequence[Paragraph]) -> Iterator[Sentence]:
    for index, paragraph in enumerate(paragraphs):
        own = Abridged(text, paragraph.gaps, paragraph.start, paragraph.end)
        whole = 0, len(own.text)
        for start, end in [whole] if paragraph.heading else sentences_between(own.text, *whole):
            yield Sentence(own.text[start:end], *own.in_source(start, end), index)


def label_spans(
    units: Sequence[Sentence | Span | Paragraph], spans: Iterable[Span], *, share: float = 0.5
) -> list[str | None]:
    """Give each unit the label that covers most of it, if that is at least ``share`` of it.

    Args:
        units: Sentences or other stretches of the text, in reading order.
        spans: The labelled stretches. Ties go to the one that starts first.
        share: The least part of a unit that a label must cover.

    >>> label_spans([Span(0, 10), Span(11, 20)], [Span(2, 12, "issue")])
    ['issue', None]
    """
    waiting = sorted(spans, reverse=True)
    current: list[tuple[int, Span]] = []
    labels: list[str | None] = []
    for unit in units:
        while waiting and waiting[-1].start < unit.end:
            heappush(current, (waiting[-1].end, waiting.pop()))
        while current and current[0][0] <= unit.start:
            heappop(current)
        if not current:
            labels.append(None)
            continue
        covered: dict[str, int] = {}
        reached: dict[str, int] = {}  # overlapping spans of one label count once
        for span in sorted(span for _, span in current):
            start = max(span.start, reached.get(span.label, unit.start))
            reached[span.label] = max(start, min(span.end, unit.end))
            covered[span.label] = covered.get(span.label, 0) + reached[span.label] - start
        best = max(covered, key=covered.__getitem__)
        enough = covered[best] >= max(1, share * (unit.end - unit.start))
        labels.append(best if enough else None)
    return labels
