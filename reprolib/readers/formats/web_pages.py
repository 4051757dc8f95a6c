"""The decision in a saved web page, without the site around it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from reprolib.errors import InputError
from reprolib.readers.formats.blocks import Block
from reprolib.readers.formats.markup import tree_blocks
from reprolib.readers.formats.style_sheets import class_rules, unseen

_NEVER_TEXT = "title script style noscript template svg iframe button select textarea nav dialog"
_FURNITURE_ROLES = re.compile(
    "navigation|banner|contentinfo|search|complementary|menu|tablist|dialog|doc-(?:foot|end)note"
)
_NAMED = r"(?i)(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(?:{})(?![a-z])"  # in a class or an id
_NOTE_NAMES = re.compile(
    _NAMED.format(
        r"sr-only|visually-hidden|(?:star-)?pagination|page-?(?:num(?:ber)?|label)"
        r"|(?:mso|sd)?(?:foot|end)note\w*|ftn\d+"
    )
)
_LAYOUT_NAMES = re.compile(
    _NAMED.format(
        "nav(?:bar|igation)?|menu|breadcrumbs?|sidebar|toolbar|toc"
        "|(?:page|site)-?header|(?:page|site)?-?footer"
    )
)
# These name a site's widgets, and just as well a section of a judgment.
_WIDGET_NAMES = re.compile(_NAMED.format("cookies?|consent|share|social|skip"))
_WIDGET_TALK = re.compile(
    r"(?i)\b(?:(?:we|this (?:web)?site) (?:\w+ ){0,3}(?:uses?|stores?|sets?) (?:\w+ ){0,3}cookies"
    r"|(?:our|your) (?:use of cookies|cookie|privacy)|(?:accept|reject) (?:all )?cookies)"
    r"|^\W*(?:share(?: (?:this|on|via)\b|\W*$)|follow us|skip to|©|copyright)"
)
_WORD_NOTE = re.compile(r"(?i)mso-element:\s*(?:foot|end)note")
_SITE_TALK = re.compile(
    r"(?i)\W*(?:you are here|cite as:|url:|(?:we|this (?:web)?site) uses? cookies)"
)
_SENTENCE_END = re.compile(r"""\w[.;?]["”’)]*(?:\s|$)""")
_LATER_PARAGRAPH = re.compile(r"\s*\[?(?!1\b)\d{1,3}[.\]]\s.*[a-z]\.", re.DOTALL)
_FORMATTING = re.compile(r"(?i)<(/?)(font|span|b|i|u|em|strong|small|big|center|a)(?:\s[^<>]*)?>")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,4}|[ivx]{1,5}|[*†‡])[\])]?\s*")
_NOTE_TARGET = re.compile(r"(?i)note|fn|ftn|edn")
_CONTAINERS = ("p", "li", "td", "div", "dd", "small")


def web_page_blocks(text: str, path: str | Path) -> Iterator[Block]:
    """The page's blocks, without navigation, scripts, footnotes, and hidden or struck words."""
    # Browsers read on after these closing tags, and the parser would stop.
    text = re.sub(r"(?i)</(?:body|html)\s*>", "", text)
    root, whole = _parse(text)
    if not whole:
        root, whole = _parse(_without_unclosed_tags(text))
    if not whole:
        raise InputError(f"{path}: the HTML is damaged, or nested too deeply to read")
    if root is None:
        return iter(())
    rules = class_rules(root)
    hidden = [element for element in unseen(root) if element.tag not in ("html", "body")]
    etree.strip_elements(root, *_NEVER_TEXT.split(), with_tail=False)
    size = len(_text(root))
    for element in hidden:
        # A page may hide all its text until a script shows it.
        if len(_text(element)) < 0.9 * size:
            element.clear(keep_tail=True)
    size = len(_text(root))
    for element in list(filter(_is_furniture, root.iterdescendants())):
        # A class such as "sidebar-layout" can sit on the very element that holds the decision.
        if _is_out_of_sight(element) or not _holds_most(element, size):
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


def _parse(text: str) -> tuple[Any, bool]:
    """The tree, and whether the parser read to the end."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    return etree.fromstring(text.encode(), parser), not parser.error_log.filter_from_fatals()


def _without_unclosed_tags(text: str) -> str:
    """Old pages open a ``<font>`` in each paragraph and close none, which nests them all."""
    unclosed = Counter[str]()
    for closing, name in _FORMATTING.findall(text):
        unclosed[name.lower()] += -1 if closing else 1

    def kept(tag: re.Match[str]) -> str:
        may_hide = re.search("(?i)none|hidden|line-through|white", tag[0])
        return tag[0] if tag[1] or may_hide or unclosed[tag[2].lower()] < 100 else ""

    return _FORMATTING.sub(kept, text)


def _text(element: Any) -> str:
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def _holds_most(element: Any, size: int) -> bool:
    text = _text(element)
    return len(text) > size / 2 and bool(re.search(r"[a-z]\.", text))


def _is_out_of_sight(element: Any) -> bool:
    classes = element.get("class", "").split()
    return (
        bool(_WORD_NOTE.search(element.get("style", "")))
        or ("tab-pane" in classes and "active" not in classes)
        or (element.tag == "font" and element.get("color", "").lower() == "white")
    )


def _is_furniture(element: Any) -> bool:
    is_landmark = element.tag in ("header", "footer", "aside")
    if not (is_landmark or element.attrib):
        return False
    names = f"{element.get('class', '')} {element.get('id', '')}"
    if _is_out_of_sight(element) or _FURNITURE_ROLES.match(element.get("role", "")):
        return True
    if _NOTE_NAMES.search(names):
        return True
    if element.tag in ("header", "footer") and element.xpath("ancestor::article|ancestor::section"):
        return element.tag == "footer" and _is_widget(element)
    if element.tag == "header" and element.xpath("ancestor::main"):
        return False
    if is_landmark or _LAYOUT_NAMES.search(names):
        return not _is_section(element)
    return bool(_WIDGET_NAMES.search(names)) and _is_widget(element) and not _is_section(element)


def _is_widget(element: Any) -> bool:
    """Whether an element speaks for the site, or has links and no sentence."""
    text = " ".join(" ".join(element.itertext()).split())
    if len(text) < 1500 and _WIDGET_TALK.search(text):
        return True
    return bool(element.xpath("descendant-or-self::a[@href]")) and not _SENTENCE_END.search(text)


def _is_section(element: Any) -> bool:
    """Whether an element carries on the numbered paragraphs, or has its id from its heading."""
    if len(element.findall(".//a[@href]")) > 2 * len(_SENTENCE_END.findall(_text(element))) + 1:
        return False
    if _LATER_PARAGRAPH.match(_text(next(element.iter("p"), element))):
        return True
    heading = next(element.iter(*_HEADINGS), None)
    title = "" if heading is None else re.sub(r"[\W\d_]", "", _text(heading).lower())
    has_prose = heading is element or bool(_SENTENCE_END.search(_text(element)))
    return (
        bool(title) and has_prose and title in re.sub(r"[\W_]", "", element.get("id", "").lower())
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
