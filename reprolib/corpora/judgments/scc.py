"""Criminal appeals in the Supreme Court of Canada, with the reporter's headnotes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.parallel import cached_map
from reprolib.readers.formats.blocks import Block, lay_out
from reprolib.text import Document
from reprolib.text.opinions import with_opinions

_FEWEST_WORDS = 500
_PAGES_A_TASK = 50
_BAN = re.compile(r"publication ban", re.IGNORECASE)

# The parts of a report, in the order in which they are printed.
_CATCHWORDS = re.compile(r"[^.]{3,70}?(?:—|–|--| - )")
_HELD = re.compile(r"Held\b(?P<votes>\s*\([^()]{0,400}\)\s*|[^:]{0,400}):")
_PER = re.compile(
    r"(?:\(?\w\)? )?Per (?P<judges>[^:]{1,500}(?=:)|.{1,300}?\bJJ?\.(?! and)(?: \(.*?\))?):?\s*"
)
_AUTHORITIES = re.compile(
    r"Cases Cited|Statutes and Regulations|Authors Cited|\[(?![Pp]age)"
    r"|.* v\. .*\b(?:referred to|applied|distinguished|followed|considered|overruled)\W*$"
)
_HISTORY = re.compile(r"(?:APPEALS?|MOTIONS?|APPLICATIONS?|REFERENCE|REHEARING)\b")
_FIRST_OPINION = re.compile(
    r".{0,300}\bdelivered (?:orally )?by\b"
    r"|.{0,90}(?:J\.|(?i:chief justice|the court)).{0,30}(?:—|--)"
)
_MARGIN_NAME = re.compile(r"//.*//")
_SOLICITORS = re.compile(r"(?:Solicitors?|Procureurs?) (?:for|appointed|de|of)\b")
# The reporter writes "Appeal allowed", where a judge writes "The appeal is allowed".
_REPORTERS_RESULT = re.compile(
    r"(?:(?:\S+['’]s? |Cross-)?[Aa]ppeals?|Judgment|Motions?|Applications?)\b"
    r"(?:(?! is | are | be | was ).){0,150}?\b(?:allowed|dis?missed|quashed|granted|accordingly)\b"
)
_CROWN = re.compile(r"(?i)majesty|the queen|attorney.general|united states|minister|prosecut")


def scc(*, sample: bool = False) -> list[Document]:
    """The appeals of 1970 to 2025 that have a headnote and 500 words of reasons, oldest first.

    ``text`` is the judges' reasons alone, with their ``opinions`` and ``emphasis``. The headnote,
    the history and the reporter's closing "Appeal allowed." are cut, since they give the answer
    away. Reports that mention a publication ban are left out. The texts name private people.

    - ``meta``: ``corpus``; ``citation``; ``date``; ``year``; ``catchwords``; ``dissent``;
      ``outcome`` (``allow``, ``dismiss``, ``mixed`` or None, from the "Held" line);
      ``appellant`` (``crown`` or ``accused``); and ``headnote``, as ``(paragraph, part)`` pairs.
      A part is ``facts``, ``held``, ``majority``, ``concurrence`` or ``dissent``. The paragraphs
      have lost their "Per X J.:", which would match the opinions' headings.

    >>> scc(sample=True)[0].meta["outcome"]
    'dismiss'
    """
    if sample:
        return list(stand_ins.scc())
    pages = sorted(fetch("scc").glob("data/raw/*.html"))  # the folder's name holds their digest
    tasks = [pages[i : i + _PAGES_A_TASK] for i in range(0, len(pages), _PAGES_A_TASK)]
    cases = [case for read in cached_map(_read_pages, tasks) for case in read]
    distinct = {case.meta["citation"]: case for case in cases}
    return sorted(distinct.values(), key=lambda case: (case.meta["date"], case.id))


def _read_pages(pages: list[Path]) -> list[Document]:
    return [case for page in pages if (case := read_report(page))]


def read_report(page: Path) -> Document | None:
    """One of the court's pages as a case, or None if it lacks a part or is under a ban."""
    from lxml import etree, html

    from reprolib.readers.formats.markup import tree_blocks
    from reprolib.readers.formats.style_sheets import class_rules

    root = html.fromstring(page.read_text(encoding="utf-8"))
    content = root.get_element_by_id("document-content", None)
    if content is None or _BAN.search(root.text_content()):
        return None
    rules = class_rules(root)
    etree.strip_elements(content, etree.Comment, "style", "script", with_tail=False)
    blocks = [block for block in tree_blocks(content, rules) if _plain(block)]
    lines = [_plain(block) for block in blocks]

    held = _find(_HELD, lines, 0)
    history = _find(_HISTORY, lines, held)
    first = _find(_FIRST_OPINION, lines, history + 1)
    solicitors = _find(_SOLICITORS, lines, first)
    end = min(solicitors, _find(_REPORTERS_RESULT, lines, max(first + 1, solicitors - 4)))
    reasons = lay_out(b for b in blocks[first:end] if not _MARGIN_NAME.fullmatch(_plain(b)))
    if len(reasons.text.split()) < _FEWEST_WORDS:
        return None

    cover = max((i for i in range(held) if re.match(r"(?i)present|on appeal", lines[i])), default=0)
    opening = _paragraphs(blocks[cover + 1 : held])
    catchwords = [line for line in opening if _CATCHWORDS.match(line)]
    headnote = (
        *((line, "facts") for line in opening if line not in catchwords),
        *_holding(_paragraphs(blocks[held : min(history, _find(_AUTHORITIES, lines, held))])),
    )
    appellant = _appellant(lines[:held])
    meta = _citation_and_date(root) | {
        "corpus": "scc",
        "catchwords": tuple(catchwords),
        "headnote": headnote,
        "outcome": outcome_held(next(text for text, part in headnote if part == "held")),
        "dissent": "dissent" in _HELD.findall(lines[held])[0],
        "appellant": "crown" if _CROWN.search(appellant) else "accused",
    }
    fields: dict[str, Any] = {"emphasis": tuple(reasons.emphasis), "language": "en", "meta": meta}
    case = Document.from_paragraphs(reasons.text, reasons.paragraphs, id=page.stem, **fields)
    return with_opinions(case)


def outcome_held(holding: str) -> str | None:
    """The outcome in a "Held" line. A cross-appeal does not count.

    >>> outcome_held("The appeal should be allowed and the cross-appeal dismissed.")
    'allow'
    """
    holding = re.sub(r"(?<=appeal)s? and (?:the )?cross-appeals?", "", holding.lower())
    this_appeal = r"(?<!cross-)(?<!court of )(?<!quash the )\bappeals?\b"
    verbs = re.findall(this_appeal + r"[^;]{0,120}?\b(allow|dismiss|quash)ed", holding)
    results = {verb == "allow" for verb in verbs}
    if len(results) == 2 or re.search(r"allowed,? (?:but )?(?:only )?in part", holding):
        return "mixed"
    return ("allow" if results.pop() else "dismiss") if results else None


def _holding(paragraphs: list[str]) -> Iterator[tuple[str, str]]:
    """The "Held" line, then each judge's summary. The first that is no dissent is the court's."""
    yield _HELD.sub("", paragraphs[0], count=1).strip(), "held"
    part, majority = "majority", None
    for paragraph in paragraphs[1:]:
        if per := _PER.match(paragraph):
            paragraph, judges = paragraph[per.end() :], per["judges"]
            if "dissent" in judges:
                part = "dissent"
            else:
                majority = majority or judges
                part = "majority" if judges == majority else "concurrence"
        if paragraph:
            yield paragraph, part


def _appellant(cover: list[str]) -> str:
    """The first party marked "Appellant", a word that later reports set on a line of its own."""
    for before, line in pairwise(["", *cover]):
        if marked := re.search(r"Appell[ae]nt", line):
            return line[: marked.start()].strip() or before
    return ""


def _citation_and_date(root: Any) -> dict[str, Any]:
    rows = [row.findall("td") for row in root.xpath("//div[@class='metadata']//tr")]
    facts = dict([" ".join(cell.text_content().split()) for cell in r] for r in rows if len(r) == 2)
    citation = facts.get("Neutral citation") or facts["Report"]
    return {"citation": citation, "date": facts["Date"], "year": int(facts["Date"][:4])}


def _find(pattern: re.Pattern[str], lines: list[str], start: int) -> int:
    """The index of the first line from ``start`` that opens so, or else the end."""
    return next((i for i in range(start, len(lines)) if pattern.match(lines[i])), len(lines))


def _plain(block: Block) -> str:
    return " ".join("".join(run.text for run in block.runs).replace("‑", "-").split())


def _paragraphs(blocks: list[Block]) -> list[str]:
    """Blocks as paragraphs, joined again where a page mark cut one."""
    return [text for text in lay_out(blocks).text.split("\n\n") if text]
