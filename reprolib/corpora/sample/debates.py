"""Fictional forum posts, model-written and model-labelled, in the shape of both debate corpora."""

import re

from reprolib.corpora.sample import blocks
from reprolib.text import Document, Span

_UNIT = re.compile(r"\{(?P<kind>[KCP]) (?P<text>[^|}]+)(?:\|(?P<gist>[^}]+))?\}")


def posts(corpus: str) -> list[Document]:
    """The posts that stand in for ``cmv`` or ``room-for-debate``."""
    entries = enumerate(blocks("debates.txt"))
    return [_parse(block, number) for number, block in entries if block.startswith(corpus)]


def _parse(block: str, number: int) -> Document:
    header, marked = block.strip().split("\n", 1)
    corpus, topic = header.split(" | ")
    marked = marked.replace("\n", "\n\n")
    units, statements, gists = [], [], []
    for unit in _UNIT.finditer(marked):
        start = len(_UNIT.sub(r"\g<text>", marked[: unit.start()]))
        end = start + len(unit["text"])
        units.append(Span(start, end, "premise" if unit["kind"] == "P" else "claim"))
        if unit["kind"] == "K":
            statements.append(Span(start, end))
            gists.append(unit["gist"])
    meta: dict[str, object] = {"corpus": corpus, "topic": topic, "thread": topic}
    meta["key_statements"] = tuple(statements)
    if corpus == "room-for-debate":
        units = [span._replace(label="premise") for span in statements]
        meta["gists"] = tuple(gists)
    else:
        meta["opening"] = True
    text = _UNIT.sub(r"\g<text>", marked)
    return Document.from_text(text, id=f"post-{number}", annotations=tuple(units), meta=meta)
