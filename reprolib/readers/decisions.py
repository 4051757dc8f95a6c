"""A decision, in any of the formats that people download, as one Document."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from bs4.dammit import EncodingDetector

from reprolib.errors import InputError
from reprolib.readers.files import MB, OLD_OFFICE, ZIP, decode, read_bytes
from reprolib.readers.formats.blocks import PAGE_NUMBER, Block, Layout, lay_out
from reprolib.text import Document, Opinion, Paragraph, Span, split_paragraphs
from reprolib.text.opinions import with_opinions

SUFFIXES = (".txt", ".text", ".md", ".html", ".htm", ".xhtml", ".xml", ".docx", ".pdf")
MAX_DECISION_BYTES = 100 * MB
MAX_CHARACTERS = 10_000_000
MAX_SENTENCES = 150_000

_PROLOGUE = r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).){0,2000}-->\s*)*"
_HTML = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|(?:html|head|body|meta|div|p|h1)[\s>])")
_FRAGMENT = re.compile(
    _PROLOGUE + r"<(h[2-6]|section|article|main|header|center|pre|table|span|font|blockquote|[ou]l"
    r"|[abi]|strong|em|style|title|opinion)[\s>].*?</\1\s*>"
)
_UNWRITABLE = re.compile(r"[\0\ud800-\udfff]")  # JSON can hold these, and UTF-8 text cannot
_XML = re.compile(r"\s*<(?:\?xml|(?:\w+:)?akomaNtoso|!DOCTYPE)")
_APPEARANCE = re.compile(
    r"(?is).*\(instructed by|(?:solicitors?|counsel|procureurs?) (?:for|de)\b[^.:]{0,120}:"
    r"|(?:this )?judgment was handed down"
)
_CLOSED_LINE = re.compile(r"\n(?:(?<=[.?!]\n)|(?<=[.?!]\r\n))")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_JUDGES_LINE = 250


def read_decision(path: str | Path, *, lines: bool = False) -> Document:
    """Read plain text, HTML, Akoma Ntoso, DOCX or PDF.

    Offsets count characters of ``document.text``. For plain text that is the file as it stands;
    for other formats it has a paragraph a line, with blank lines between.

    Args:
        path: The decision's file. Its content decides the format.
        lines: Take each line of plain text, or each paragraph of another format, as a sentence.
    """
    path = Path(path)
    content = _file_content(read_bytes(path, limit=MAX_DECISION_BYTES), path)
    return _document(content, path, id=path.stem, lines=lines)


def parse_decision(text: str, *, id: str = "text", lines: bool = False) -> Document:
    """Read a decision that is already in memory, such as a record's field, as a file is read.

    Args:
        text: Plain text, HTML (a page or a fragment) or Akoma Ntoso.
        id: The document's id, which also names it in an error.
        lines: Take each line of plain text, or each paragraph of markup, as a sentence.
    """
    if len(text) > MAX_DECISION_BYTES:
        _check_limits(id, characters=len(text))
    text = _UNWRITABLE.sub(" ", text.removeprefix("\ufeff"))
    return _document(_text_content(text, id), id, id=id, lines=lines)


def _document(
    content: str | Iterable[Block], path: str | Path, *, id: str, lines: bool
) -> Document:
    is_plain = isinstance(content, str)
    if isinstance(content, str):
        _check_limits(path, characters=len(content))
        _check_limits(path, sentences=len(_CLOSED_LINE.findall(content)))  # at the fewest
        opinions = with_opinions(Document(id, content)).opinions
        headings = [opinion.start for opinion in opinions if opinion.judge]
        layout = Layout(content, split_paragraphs(content, headings=headings), [])
    else:
        layout = lay_out(_within_limit(content, path))
        opinions = with_opinions(Document(id, layout.text)).opinions
    text = layout.text
    paragraphs = [p for p in layout.paragraphs if not PAGE_NUMBER.fullmatch(text, p.start, p.end)]
    if not any(_LETTER.search(text, p.start, p.end) for p in paragraphs):
        raise InputError(f"{path}: the file is empty, or holds no words")
    if lines and is_plain:
        document = Document.from_lines(text, id=id, opinions=opinions)
        _check_limits(path, sentences=len(document.sentences))
        return document

    paragraphs = _with_judges_as_headings(text, paragraphs, opinions)
    body = max(layout.body, _body_start(text, paragraphs, opinions))
    is_courts = [p.end > body and not _is_appearance(text, p) for p in paragraphs]
    if is_plain or not any(is_courts):  # plain text is kept whole, so nothing of a user's is lost
        marked = zip(paragraphs, is_courts, strict=True)
        paragraphs = [p if own else p._replace(heading=True) for p, own in marked]
    else:
        paragraphs = [p for p, own in zip(paragraphs, is_courts, strict=True) if own]
    if lines:
        document = Document.from_spans(text, (Span(p.start, p.end) for p in paragraphs), id=id)
    else:
        document = Document.from_paragraphs(text, paragraphs, id=id)
    _check_limits(path, sentences=len(document.sentences))
    return replace(
        document, paragraphs=tuple(paragraphs), opinions=opinions, emphasis=tuple(layout.emphasis)
    )


def _check_limits(path: str | Path, *, characters: int = 0, sentences: int = 0) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"{path}: the text is past the limit of {MAX_CHARACTERS:,} characters")
    if sentences > MAX_SENTENCES:
        raise InputError(f"{path}: the text is past the limit of {MAX_SENTENCES:,} sentences")


def _within_limit(blocks: Iterable[Block], path: str | Path) -> Iterator[Block]:
    characters = 0
    for count, block in enumerate(blocks, start=1):
        characters += sum(len(run.text) for run in block.runs)
        _check_limits(path, characters=characters, sentences=count)
        yield block


def _file_content(data: bytes, path: Path) -> str | Iterable[Block]:
    """Plain text, or another format's blocks. The content decides, since downloads get misnamed."""
    suffix = path.suffix.lower()
    if re.search(rb"%PDF-\d", data[:1024]) and (suffix == ".pdf" or data.startswith(b"%PDF")):
        from reprolib.readers.formats.pdf import pdf_blocks

        return pdf_blocks(data, path)
    if data.startswith(ZIP):
        from reprolib.readers.formats.word import word_blocks

        return word_blocks(data, path)
    if data.startswith(OLD_OFFICE):
        raise InputError(f"{path}: encrypted, or an old .doc file: save it as plain DOCX")
    if data.startswith(rb"{\rtf"):
        raise InputError(f"{path}: RTF is not read: save it as DOCX or plain text")
    if suffix in (".pdf", ".docx"):
        raise InputError(f"{path}: the file is damaged, or is no {suffix[1:].upper()} at all")

    declared = EncodingDetector.find_declared_encoding(data[:4096], is_html=True)
    return _text_content(decode(data, path, encoding=declared), path, suffix)


def _text_content(text: str, path: str | Path, suffix: str = "") -> str | Iterable[Block]:
    is_akoma_ntoso = _XML.match(text) and "akomaNtoso" in text[:4096]
    is_html = _HTML.match(text) or _FRAGMENT.match(text) or suffix in (".html", ".htm", ".xhtml")
    if not is_akoma_ntoso and is_html:
        from reprolib.readers.formats.web_pages import web_page_blocks

        return web_page_blocks(text, path) if "<" in text else text
    if _XML.match(text) or suffix == ".xml":
        from reprolib.readers.formats.akoma_ntoso import akoma_ntoso_blocks

        return akoma_ntoso_blocks(text, path)
    if suffix in (".csv", ".tsv", ".json", ".jsonl"):
        raise InputError(f"{path}: this is a table, and a decision is needed: save one as .txt")
    return text


def _with_judges_as_headings(
    text: str, paragraphs: list[Paragraph], opinions: Iterable[Opinion]
) -> list[Paragraph]:
    starts = {opinion.start for opinion in opinions if opinion.judge}
    return [
        paragraph._replace(heading=True)
        if paragraph.start in starts
        and paragraph.end - paragraph.start < _LONGEST_JUDGES_LINE
        and text[paragraph.end - 1] in ":)-—–"
        else paragraph
        for paragraph in paragraphs
    ]


def _body_start(text: str, paragraphs: list[Paragraph], opinions: tuple[Opinion, ...]) -> int:
    """Where the first opinion starts, unless what comes before it could be reasons too."""
    start = opinions[0].start if opinions else 0
    numbered = sum(p.end < start and bool(p.number) and not p.heading for p in paragraphs)
    restarts = next((p.number for p in paragraphs if p.end > start and p.number), None) == "1"
    return start if restarts or (numbered < 2 and start < len(text) / 2) else 0


def _is_appearance(text: str, paragraph: Paragraph) -> bool:
    short = paragraph.end - paragraph.start < 400 and not paragraph.number
    return short and bool(_APPEARANCE.match(text, paragraph.start, paragraph.end))
