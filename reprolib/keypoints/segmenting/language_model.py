"""Ask a language model for the key statements, as the poster asks PaLM and GPT-4."""

import re

from rapidfuzz import fuzz

from reprolib.chat import Chat
from reprolib.errors import InputError
from reprolib.keypoints.segmenting.clauses import split_clauses
from reprolib.keypoints.stems import content_stems
from reprolib.text import Document, Span, word_pattern, words

MAX_CHARACTERS = 50_000
_MOST_LINES = 200
_INSTRUCTION = (
    "List the key statements of the text: the main reasons that it gives for or against the "
    "topic. Leave out greetings, examples and evidence. Copy each statement word for word, one "
    "a line, and write nothing else. If there are none, write NONE."
)
_EXAMPLE = (
    "Topic: Libraries should abolish late fines\nText: Good evening. Fines keep poor families "
    "away. My neighbour stopped going last year. They also cost more to collect than they raise.",
    "Fines keep poor families away.\nThey also cost more to collect than they raise.",
)
_DECORATION = re.compile(r"""^\s*(?:[-*•]|\d+[.)])?[\s"'“*\[]*|[\s"'”*,\]]*$""")


class LanguageModelSegmenter(Chat):
    """A ``Chat`` with the ``model`` at your ``endpoint``, which asks it for key statements."""

    def segment(self, document: Document, topic: str) -> list[Span]:
        """The spans of the source that the model's answer names."""
        return locate(self.answer(document, topic), document)

    def answer(self, document: Document, topic: str) -> str:
        """The model's own words."""
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(
                f"{document.id}: the text is longer than the limit of {MAX_CHARACTERS:,} "
                "characters for a language model"
            )
        prompt = f"Topic: {topic}\nText: {document.text}"
        return self.ask(prompt, instruction=_INSTRUCTION, examples=[_EXAMPLE])


def locate(answer: str, document: Document) -> list[Span]:
    r"""Map each line of an answer to a span of the source. Lines that fit nowhere are dropped.

    A near-quotation keeps its own ends, and a paraphrase takes the clause or sentence that has
    most of its words. Where two spans overlap, the one that was named first stays.

    >>> post = Document.from_text("Hello. Fines keep poor families away. Bye.")
    >>> locate("1. Poor families are kept away by fines\n2. Cats purr", post)
    [Span(start=7, end=37, label='', annotator='')]
    """
    lines = dict.fromkeys(answer.splitlines()[:_MOST_LINES])
    units = [*split_clauses(document), *document.sentences]
    contents = {Span(start, end): content_stems(text) for text, start, end, *_ in units}
    spans: list[Span] = []
    for line in (_DECORATION.sub("", line[:2000]) for line in lines):
        if len(words(line)) < 3:
            continue
        span = _quoted(line, document.text) or _paraphrased(content_stems(line), contents)
        if span and all(span.end <= other.start or other.end <= span.start for other in spans):
            spans.append(span)
    return sorted(spans)


def _quoted(line: str, text: str) -> Span | None:
    found = fuzz.partial_ratio_alignment(line, text, score_cutoff=88)
    if not found:
        return None
    start, end = found.dest_start, found.dest_end
    touched = [
        word for word in word_pattern().finditer(text) if word.end() > start and word.start() < end
    ]
    if not touched:
        return None
    end = touched[-1].end()
    return Span(touched[0].start(), end + text.startswith((".", "?", "!"), end))


def _paraphrased(wanted: set[str], contents: dict[Span, set[str]]) -> Span | None:
    def dice(span: Span) -> float:
        return 2 * len(wanted & contents[span]) / max(1, len(wanted) + len(contents[span]))

    best = max(contents, key=dice, default=None)
    return best if best and len(wanted & contents[best]) > len(wanted) / 2 else None
