"""Change My View threads, with claims, premises and their links."""

import re
from dataclasses import replace
from pathlib import Path

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample.debates import posts
from reprolib.text import Document, Paragraph, Sentence, Span
from reprolib.text.furniture import find_lines
from reprolib.text.sentences import sentences_between

_UNIT = re.compile(r"^(T\d+)\t(\w+) (\d+) \d+\t(.*)$", re.MULTILINE)
_LINK = re.compile(r"^R\d+\t\w+ Arg1:(T\d+) Arg2:(T\d+)", re.MULTILINE)
_POST = re.compile(r"^Content (\S+) .* (\d+) (\d+) *$", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S(?:.*\S)?(?: *\n.*\S)*")


def cmv(*, sample: bool = False, replies: bool = False) -> list[Document]:
    """The 37 opening posts annotated by Hidey et al. (2017); with ``replies``, the replies too.

    - ``annotations``: the units, each a ``claim`` or a ``premise``.
    - ``meta``: ``corpus``; ``topic`` (the title); ``thread``, to split by; ``opening``; and
      ``key_statements``, the spans of the units that are linked directly to the title.

    The 113 files repeat their posts, and each post is taken from the first file that has it.

    >>> post = cmv(sample=True)[0]
    >>> post.meta["topic"], len(post.meta["key_statements"])
    ('Small claims should be heard online', 2)
    """
    if sample:
        return posts("cmv")
    found: dict[str, Document] = {}
    for path in sorted(fetch("cmv").glob("v2.0/*/*.txt"), key=Path.as_posix):
        _add_posts(path, found, replies=replies)
    return list(found.values())


def _add_posts(path: Path, found: dict[str, Document], *, replies: bool) -> None:
    text, brat, metadata = (
        path.with_suffix(suffix).read_text(encoding="utf-8")
        for suffix in (".txt", ".ann", ".metadata")
    )
    units = {
        name: _anchored(text, quote.strip(), int(start), kind)
        for name, kind, start, quote in _UNIT.findall(brat)
    }
    titles = [name for name, unit in units.items() if unit.label == "main_claim"]
    linked = [units[source] for source, target in _LINK.findall(brat) if target in titles]
    places = _POST.findall(metadata)
    title = text.partition("\n")[0]
    thread = places[0][0]
    for id, first, last in places if replies else places[:1]:
        if id in found:
            continue
        # The stated offsets can be a few characters out, but a post is made of whole lines.
        start = len(title) if id == thread else _line_break_near(text, int(first))
        body = text[start : _line_break_near(text, int(last))]
        start, body = start + len(body) - len(body.lstrip()), body.strip()
        inside = {
            unit: Span(unit.start - start, unit.end - start, unit.label)
            for unit in sorted(units.values())
            if start <= unit.start and unit.end <= start + len(body) and unit.label != "main_claim"
        }
        meta = {
            "corpus": "cmv",
            "topic": re.sub(r"^\W*CMV\W*|\W*CMV\W*$", "", title.strip(), flags=re.IGNORECASE),
            "thread": thread,
            "opening": id == thread,
            "key_statements": tuple(Span(*inside[u][:2]) for u in inside if u in linked),
        }
        found[id] = replace(_split(body), id=id, annotations=tuple(inside.values()), meta=meta)


def _split(text: str) -> Document:
    """No sentence runs over a line's end, but only blank lines are the writer's paragraphs."""
    paragraphs = tuple(Paragraph(*block.span()) for block in _PARAGRAPH.finditer(text))
    sentences = tuple(
        Sentence(text[start:end], start, end, index)
        for index, paragraph in enumerate(paragraphs)
        for line in find_lines(text, paragraph.start, paragraph.end)
        for start, end in sentences_between(text, *line.span())
    )
    return Document("", text, sentences, paragraphs)


def _anchored(text: str, quote: str, start: int, kind: str) -> Span:
    """Place a unit on the nearest copy of its quote, since some files' offsets have drifted."""
    if text.startswith(quote, start):
        return Span(start, start + len(quote), kind)
    copies = re.finditer(r"\s*".join(map(re.escape, quote.split())), text)
    nearest = min(copies, key=lambda copy: abs(copy.start() - start), default=None)
    return Span(*nearest.span(), kind) if nearest else Span(start, start + len(quote), kind)


def _line_break_near(text: str, offset: int) -> int:
    gaps = [gap.start() for gap in re.finditer(r"\n(?=\n)|(?<=\n)\n|\Z", text)]
    return min(gaps, key=lambda gap: abs(gap - offset))
