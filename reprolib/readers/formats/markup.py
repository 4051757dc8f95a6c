"""The blocks of an HTML or Akoma Ntoso tree, which share their inline tags and their CSS."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from reprolib.readers.formats.blocks import QUOTATION_INDENT, Block, Run, list_number

_BLOCKS = frozenset(
    """p div li ol ul dl dt dd td th tr table caption blockquote pre center hr section article main
    body header address h1 h2 h3 h4 h5 h6 heading subheading crossHeading block paragraph
    subparagraph level content intro wrapUp item listIntroduction""".split()  # noqa: SIM905
)
_TAG_STYLES = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite"), "italic"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("heading", "subheading", "crossHeading"), "heading"),
    **dict.fromkeys(("header", "coverPage"), "cover"),
    "u": "underline",
    "sup": "superscript",
    "pre": "preformatted",
}
_CSS_STYLES = {
    "bold": r"font-weight:(?:bold|[6-9]00)",
    "italic": r"font-style:(?:italic|oblique)",
    "underline": r"text-decoration[\w-]*:[^;]*underline",
    "superscript": r"vertical-align:super",
    "capitals": r"text-transform:uppercase",
}
_CSS_RESETS = {
    "bold": "font-weight:normal",
    "italic": "font-style:normal",
    "capitals": "text-transform:none",
}
_POINTS = {"in": 72, "cm": 28.3, "mm": 2.83, "pt": 1, "px": 0.75, "em": 12}
_INSET = ("blockquote", "embeddedStructure", "quotedStructure", "subparagraph")
_LINE_ENDS = str.maketrans("\r\n", "  ")


class _Look(NamedTuple):
    adds: frozenset[str]
    removes: frozenset[str]
    left: float


def tree_blocks(root: Any, rules: dict[str, str]) -> Iterator[Block]:
    """Walk a tree without namespaces, from which all that is not the decision has been taken."""
    runs: list[Run] = []
    inherited = [frozenset[str]()]  # the styles of each open element
    edges = [0.0]  # its left edge
    counts = [0]  # and the last number of each open list
    only_a_number = False

    def add(text: str | None) -> None:
        nonlocal only_a_number
        if text and (runs or not text.isspace()):
            styles = inherited[-1]
            shown = text if "preformatted" in styles else text.translate(_LINE_ENDS)
            runs.append(Run(shown, styles))
            only_a_number = only_a_number and text.isspace()

    def finish() -> Iterator[Block]:
        if runs and not only_a_number:  # a number waits for the paragraph that it belongs to
            last = next((run.styles for run in reversed(runs) if run.text.strip()), inherited[-1])
            yield Block(runs.copy(), "heading" in last, edges[-1], "cover" in last)
            runs.clear()

    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag = element.tag
        if tag in _BLOCKS:
            yield from finish()
        if event == "end":
            inherited.pop()
            edges.pop()
            if tag in ("ol", "ul"):
                counts.pop()
            elif tag == "num":
                runs.append(Run(" "))
                only_a_number = True
            add(element.tail)
            continue
        classes = element.get("class", "")
        css = "".join(rules.get(name, "") for name in classes.split()) + element.get("style", "")
        look = _look(tag, classes, css)
        inherited.append(inherited[-1] - look.removes | look.adds)
        edges.append(edges[-1] + look.left)
        if tag in ("ol", "ul"):
            counts.append(_integer(element.get("start"), 1) - 1)
        elif tag == "li":
            counts[-1] = _integer(element.get("value"), counts[-1] + 1)
            if number := _item_number(element, counts[-1], nested=len(counts) > 2):
                runs[:] = [Run(number)]
                only_a_number = True
        elif tag in ("br", "eol") and runs:
            runs.append(Run("\n"))
        elif tag == "marker":
            add(" ")
        add(element.text)
    yield from finish()


def _integer(text: str | None, default: int) -> int:
    found = re.match(r"\s*(\d{1,6})", text or "")
    return int(found[1]) if found else default


def _item_number(item: Any, count: int, *, nested: bool) -> str:
    parent = item.getparent()
    unmarked = re.search(
        r"list-style[\w-]*:\s*none", parent.get("style", "") + item.get("style", "")
    )
    if unmarked or (parent.tag != "ol" and not item.get("value")):
        return ""
    style = item.get("type") or parent.get("type", "1")
    number = list_number(count, style)
    nested = nested and not item.get("value")  # old pages leave their lists unclosed
    return f"({number}) " if nested or style != "1" else f"{number}. "


@lru_cache(maxsize=4096)
def _look(tag: str, classes: str, css: str) -> _Look:
    css = "".join(css.lower().split())
    adds = {style for style, pattern in _CSS_STYLES.items() if re.search(pattern, css)}
    removes = {style for style, reset in _CSS_RESETS.items() if reset in css}
    if tag in _TAG_STYLES:
        adds.add(_TAG_STYLES[tag])
    if tag == "p" and re.search("(?i)heading|newspeech", classes):
        adds.add("heading")
    margin = max(0, _left_edge(css)) if tag in _BLOCKS else 0
    left = QUOTATION_INDENT if tag in _INSET else margin
    return _Look(frozenset(adds - removes), frozenset(removes), left)


def _left_edge(css: str) -> float:
    """Where a paragraph's leftmost line starts: a hanging number is no indent."""
    pattern = r"(margin-left|padding-left|text-indent):(-?\d*\.?\d+)(in|cm|mm|pt|px|em)"
    lengths = {name: float(size) * _POINTS[unit] for name, size, unit in re.findall(pattern, css)}
    hanging = min(0, lengths.pop("text-indent", 0))
    return sum(lengths.values()) + hanging
