"""WebAnno TSV 3: a row for each token, and a column for each feature of each layer."""

import re
from collections.abc import Iterator

from reprolib.errors import InputError
from reprolib.readers.exports.marking import Layer
from reprolib.readers.exports.offsets import UTF16, Offsets, as_range, utf16_length
from reprolib.text import Span

_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t")
_STACKED = re.compile(r"(?:\\.|[^\\|])+")
_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_ESCAPED = re.compile(r"\\(->|[][\\|_;*tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_MOST_LOST = 100_000  # characters between sentences, beyond the file's own size


def read_tsv(content: str) -> tuple[str, dict[Layer, list[Span]], list[Span]]:
    """The text, the spans of each layer and the sentences. Text between sentences is not stored."""
    columns: list[Layer | None] = []
    tokens: dict[int, Span] = {}  # by line, each with its text as its label
    marks: dict[tuple[Layer, str], Span] = {}
    pieces: list[str] = []
    waiting: list[str] = []  # a sentence's lines, until its first token gives its place
    sentences: list[Span] = []
    length = 0
    for number, line in enumerate(re.split(r"\r*\n", content), start=1):
        if line.startswith("#T_"):
            columns += _columns(line.strip())
        elif line.startswith("#Text="):
            waiting.append(line.removeprefix("#Text="))
        elif line.strip() and not line.startswith("#"):
            if not (row := _ROW.match(line)):
                raise InputError(f"line {number} is not a row of WebAnno TSV: {line[:40]!r}")
            start, end = as_range(row[2], row[3])
            if waiting:
                if not length <= start <= len(content) + _MOST_LOST:
                    raise InputError(f"line {number}: the offset {start} does not fit the text")
                sentence, waiting = _unescape("\n".join(waiting)).lstrip(), []
                pieces += ["\n" * (start - length), sentence]
                length = start + utf16_length(sentence)
                sentences.append(Span(start, length))
            token, *cells = line[row.end() :].split("\t")
            if len(cells) < len(columns):
                raise InputError(f"line {number} has fewer columns than the header declares")
            tokens[number] = Span(start, end, _unescape(token))
            for layer, cell in zip(columns, cells, strict=False):
                if layer is None:
                    continue
                for label, tie in _values(cell, number):
                    so_far = marks.get((layer, tie), Span(start, end))
                    marks[layer, tie] = Span(min(so_far.start, start), max(so_far.end, end), label)
    text = "".join(pieces)
    offsets = Offsets(text)

    def in_characters(span: Span) -> Span:
        found = offsets.convert([(span.start, span.end)], UTF16)
        return Span(*found[0], span.label) if found else Span(0, -1, span.label)

    for number, span in tokens.items():
        start, end, token, _ = in_characters(span)
        if end < 0 or text[start:end].split() != token.split():
            raise InputError(f"line {number}: the token {token[:40]!r} is not at its offsets")
    layers: dict[Layer, list[Span]] = {}
    for (layer, _), span in marks.items():
        layers.setdefault(layer, []).append(in_characters(span))
    return text, layers, [in_characters(sentence) for sentence in sentences]


def _columns(declaration: str) -> list[Layer | None]:
    """A column for each feature. Relations, chains and links to other spans hold no labels."""
    kind, _, names = declaration.partition("=")
    name, *features = names.split("|")
    features = [feature for feature in features if feature] or [""]
    links = [feature.startswith("ROLE_") for feature in features]  # each has a column of targets
    return [
        None if kind != "#T_SP" or link or targets else Layer(name, feature)
        for feature, link, targets in zip(features, links, [False, *links], strict=False)
    ]


def _values(cell: str, row: int) -> Iterator[tuple[str, str]]:
    """Each span in a cell: its label, if it has one, and what ties it to other rows."""
    for index, stacked in enumerate(_STACKED.findall(cell.strip())):
        if stacked != "_" and (found := _VALUE.fullmatch(stacked)):
            yield "" if found[1] == "*" else _unescape(found[1]), found[2] or f"{row}.{index}"


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: _CONTROLS.get(found[1], found[1]), text)
