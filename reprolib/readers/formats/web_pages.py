"""The decision in a saved web page, without the site around it."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from reprolib.errors import InputError
from reprolib.readers.formats.blocks import Block
from reprolib.readers.formats.markup import class_rules, tree_blocks

_NEVER_TEXT = "title script style noscript template svg iframe button select textarea nav dialog"
_FURNITURE_ROLES = re.compile(
    "navigation|banner|contentinfo|search|complementary|menu|tablist|dialog|doc-(?:foot|end)note"
)
_FURNITURE_NAMES = re.compile(
    r"(?i)(?<![a-z])(?:nav(?:bar|igation)?|menu|breadcrumbs?|sidebar|toolbar|cookies?|consent"
    r"|share|social|skip|sr-only|visually-hidden|(?:page|site)-?header|(?:page|site)?-?footer|toc"
    r"|(?:star-)?pagination|page-?(?:num(?:ber)?|label)|(?:mso|sd)?(?:foot|end)note\w*|ftn\d+)(?![a-z])"
)
_HIDDEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden|mso-element:\s*(?:foot|end)note")
_SITE_TALK = re.compile(
    r"(?i)\W*(?:you are here|cite as:|url:|(?:we|this (?:web)?site) uses? cookies)"
)
_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,4}|[ivx]{1,5}|[*†‡])[\])]?\s*")
_NOTE_TARGET = re.compile(r"(?i)note|fn|ftn|edn")
_CONTAINERS = ("p", "li", "td", "div", "dd", "small")


def web_page_blocks(text: str, path: str | Path) -> Iterator[Block]:
    """The page's blocks, without navigation, scripts, hidden text and footnotes."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers read on after these closing tags, and the parser would stop.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", text).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{path}: the HTML is damaged, or nested too deeply to read")
    if root is None:
        return iter(())
    rules = class_rules(sheet.text or "" for sheet in root.iter("style"))
    etree.strip_elements(root, *_NEVER_TEXT.split(), with_tail=False)
    size = len(_text(root))
    for element in list(filter(_is_furniture, root.iterdescendants())):
        # A class such as "has-sidebar" can sit on the very element that holds the decision.
        if _is_hidden(element) or not _holds_most(element, size):
            element.clear(keep_tail=True)
    for element in [*_footnotes(root), *_link_lists(root)]:
        element.clear(keep_tail=True)
    for cell in root.iterfind(".//tr/td[1]"):  # a table can set numbers beside their paragraphs
        if len(cell) < 3 and (number := _text(cell).strip()).isdigit() and len(number) < 4:
            cell.clear(keep_tail=True)
            cell.text = f"{number}."
    size = len(_text(root))
    main = root.xpath("//main | //*[@role='main']")
    body = next((element for element in main if _holds_most(element, size)), root)
    body.tail = None
    for header in body.iter("header"):  # in HTML any section can have one, so it is no cover page
        header.tag = "div"
    return tree_blocks(body, rules)


def _text(element: Any) -> str:
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _holds_most(element: Any, size: int) -> bool:
    text = _text(element)
    return len(text) > size / 2 and bool(re.search(r"[a-z]\.", text))


def _is_hidden(element: Any) -> bool:
    classes = element.get("class", "").split()
    return element.tag != "body" and (
        element.get("hidden") is not None
        or bool(_HIDDEN.search(element.get("style", "")))
        or ("tab-pane" in classes and "active" not in classes)
        or (element.tag == "font" and element.get("color", "").lower() == "white")
    )


def _is_furniture(element: Any) -> bool:
    if element.tag in ("header", "footer", "aside"):
        in_decision = next(element.iterancestors("article", "section", "main"), None) is not None
        return not (element.tag == "header" and in_decision)
    return bool(element.attrib) and bool(
        _is_hidden(element)
        or _FURNITURE_ROLES.match(element.get("role", ""))
        or _FURNITURE_NAMES.search(f"{element.get('class', '')} {element.get('id', '')}")
    )


def _footnotes(root: Any) -> Iterator[Any]:
    """Each mark that links to a note further down the page, and that note."""
    marks: dict[str, str] = {}
    opening = cache(lambda note: _text(note).lstrip()[:12])  # one block may hold all the notes
    for element in root.iter():
        target = element.get("href", "").partition("#")[2]
        if mark := marks.get(element.get("id")) or marks.get(element.get("name")):
            note = element if element.tag in _CONTAINERS else _container(element)
            if note is not None and (note.tag == "li" or mark in opening(note)):
                yield note
        elif target and _NOTE_MARK.fullmatch(_text(element)):
            raised = element.getparent().tag == "sup" or element.find(".//sup") is not None
            if raised or _NOTE_TARGET.search(target):
                marks[target] = _text(element).strip().strip("[]()")
                yield element


def _container(element: Any) -> Any:
    return next(element.iterancestors(*_CONTAINERS), None)


def _link_lists(root: Any) -> Iterator[Any]:
    """Short blocks that are mostly links and no sentence: menus, on pages that do not mark them."""
    for block in dict.fromkeys(map(_container, root.iterfind(".//a[@href]"))):
        if block is None or len(block) > 100 or len(text := " ".join(_text(block).split())) > 600:
            continue
        linked = sum(len(_text(link).strip()) for link in block.iterfind(".//a[@href]"))
        is_prose = re.search(r"""[.;?]["”’)]*$|^\[?\d+\]?$""", text)
        if _SITE_TALK.match(text) or (linked > 0.4 * len(text) and not is_prose):
            yield block
