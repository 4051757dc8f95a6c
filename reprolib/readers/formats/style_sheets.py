"""What a page's own style sheets give each class, and what the page hides or strikes out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

_STRUCK_TAGS = ("del", "s", "strike")
_DECLARATION = re.compile(
    r"(?i)(?<![\w-])(display|visibility|text-decoration)(?:-line)?\s*:([^;]*)"
)
_UNSEEN = re.compile(r"(?i)display:\s*none|visibility:\s*hidden|line-through")
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->")
_ON_EVERY_SCREEN = re.compile(r"(?i)[^()]*\b(?:screen|all)\b[^()]*")
_NAME = re.compile(r"[.#]?[\w-]+")
_SIMPLE_SELECTOR = re.compile(r"[\w.#\s>-]+")


def class_rules(root: Any) -> dict[str, str]:
    """The declarations of each class in a tree's style sheets.

    >>> from lxml import etree
    >>> class_rules(etree.XML("<style>#judgment .Quote, p.q { margin-left: 1in }</style>"))
    {'Quote': ' margin-left: 1in ;', 'q': ' margin-left: 1in ;'}
    """
    rules: dict[str, str] = {}
    for selector, declarations in _rules(root):
        if name := re.search(r"\.([\w-]+)\s*$", selector):
            rules[name[1]] = f"{rules.get(name[1], '')}{declarations};"
    return rules


def unseen(root: Any) -> list[Any]:
    """The elements of a tree that are hidden or struck out.

    >>> from lxml import etree
    >>> page = etree.XML('<p><style>.a {display:none}</style><b class="a"/><i/><del/></p>')
    >>> [element.tag for element in unseen(page)]
    ['del', 'b']
    """
    styles: dict[Any, dict[str, str]] = defaultdict(dict)
    rules = [rule for rule in _rules(root) if _DECLARATION.search(rule[1])]
    if any(_UNSEEN.search(declarations) for _, declarations in rules):
        named = _by_name(root)
        for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
            for element in _selected(selector, named):
                _declare(styles[element], declarations)
    for element in root.xpath(".//*[@style]"):
        if element in styles or _UNSEEN.search(element.get("style")):
            _declare(styles[element], element.get("style"))
    styled = [element for element, own in styles.items() if _UNSEEN.search(";".join(own.values()))]
    return [*root.iter(*_STRUCK_TAGS), *root.xpath(".//*[@hidden]"), *styled]


def _declare(style: dict[str, str], declarations: str) -> None:
    for name, value in _DECLARATION.findall(declarations):
        if "!important" in value or "!important" not in style.get(name.lower(), ""):
            style[name.lower()] = f"{name}:{value}"


def _rules(root: Any) -> Iterator[tuple[str, str]]:
    """Each simple selector with its declarations, but for those meant for print or one width."""
    for sheet in root.iter("style"):
        applies = [bool(_ON_EVERY_SCREEN.fullmatch(sheet.get("media") or "all"))]
        selectors = ""
        pieces = re.split(r"([{}])", _COMMENT.sub(" ", sheet.text or ""))
        for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{":
                selectors = text.rpartition(";")[2].strip()
                applies.append(selectors[:1] != "@" or bool(_ON_EVERY_SCREEN.fullmatch(selectors)))
            elif len(applies) > 1:
                if all(applies):
                    simple = filter(_SIMPLE_SELECTOR.fullmatch, selectors.split(","))
                    yield from ((selector, text) for selector in simple)
                applies.pop()
                selectors = ""


def _specificity(selector: str) -> tuple[int, ...]:
    return selector.count("#"), selector.count("."), len(_NAME.findall(selector))


def _by_name(root: Any) -> dict[str, set[Any]]:
    """The elements that each tag, ``.class`` and ``#id`` names."""
    named = defaultdict(set)
    for element in root.iter():
        classes = [f".{name}" for name in element.get("class", "").split()]
        for name in (element.tag, f"#{element.get('id')}", *classes):
            named[name].add(element)
    return named


def _selected(selector: str, named: dict[str, set[Any]]) -> set[Any]:
    found: set[Any] = set()
    for depth, (child, step) in enumerate(re.findall(r"(>?)\s*([.#]?\w[\w.#-]*)", selector)):
        names = [name if name[0] in ".#" else name.lower() for name in _NAME.findall(step)]
        outer, found = found, set.intersection(*(named[name] for name in names))
        if depth and child:
            found = {element for element in found if element.getparent() in outer}
        elif depth:
            found = {element for element in found if not outer.isdisjoint(element.iterancestors())}
    return found
