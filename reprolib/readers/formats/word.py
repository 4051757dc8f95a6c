"""Word documents, with the paragraph numbers that Word works out as it shows them."""

import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from lxml import etree

from reprolib.errors import InputError
from reprolib.readers.files import MAX_BYTES, open_zip
from reprolib.readers.formats.blocks import QUOTATION_INDENT, Block, Run, list_number

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

Properties = dict[str, str]

_STYLES = {"b": "bold", "i": "italic", "u": "underline", "caps": "capitals"}
_STYLES |= dict.fromkeys(("vanish", "strike", "dstrike"), "hidden")
_SECOND_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {f"{W}tab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_FORMATS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_NOT_THE_DECISION = re.compile(r"(?i)toc ?\d|toc heading|header$|footer$|(foot|end)note text")


def word_blocks(data: bytes, path: Path) -> Iterator[Block]:
    """The body's blocks, with tracked changes accepted. Notes and page headers are elsewhere."""
    names = open_zip(data, path, limit=MAX_BYTES).namelist()
    if not any(name.startswith("word/") for name in names):
        raise InputError(f"{path}: this archive is no Word document: save the decision as DOCX")
    try:
        yield from _blocks(docx.Document(io.BytesIO(data)))
    except (OpcError, KeyError, ValueError, AttributeError, etree.XMLSyntaxError):
        raise InputError(f"{path}: the Word document is damaged: save it again as DOCX") from None


def _blocks(document: Any) -> Iterator[Block]:
    styles = {
        style.get(f"{W}styleId"): style for style in document.styles.element.iter(f"{W}style")
    }

    @cache
    def of_style(name: str, depth: int = 0) -> Properties:
        if name not in styles or depth > 20:
            return {}
        own = _properties(styles[name])
        return of_style(own.get("basedOn", ""), depth + 1) | own

    parts = [
        r.target_part
        for r in document.part.rels.values()
        if r.reltype == RELATIONSHIP_TYPE.NUMBERING
    ]
    numbering = _Numbering(parts[0].element if parts else etree.Element("none"))
    body = document.element.body
    unwanted = (f"{W}del", f"{W}moveFrom", _SECOND_COPY)
    for mark in body.xpath(".//w:pPr/w:rPr/w:del | .//w:pPr/w:rPr/w:moveFrom"):
        mark.tag = f"{W}deleted"  # a deleted paragraph takes no number
    etree.strip_elements(body, *unwanted, f"{W}pPrChange", f"{W}rPrChange")
    for box in reversed(list(body.iter(f"{W}txbxContent"))):  # read after its paragraph, not in it
        next(box.iterancestors(f"{W}p"), box.getparent()).addnext(box)
    for paragraph in body.iter(f"{W}p"):
        own = _properties(paragraph.find(f"{W}pPr"))
        style = of_style(own.get("pStyle", ""))
        settings = style | own
        if _NOT_THE_DECISION.match(style.get("name", "")):
            continue
        runs = []
        for run in paragraph.iter(f"{W}r"):
            direct = _properties(run.find(f"{W}rPr"))
            looks = _looks(style | of_style(direct.get("rStyle", "")) | direct)
            if "hidden" not in looks:
                runs.append(Run("".join(map(_characters, run)), looks))
        if not runs and paragraph.find(f"{W}pPr/{W}rPr/{W}deleted") is not None:
            continue
        number, level = numbering.advance(settings)
        if any(run.text.strip() for run in runs):
            name = style.get("name", "").lower()
            heading = "heading" in name or settings.get("outlineLvl", "9") != "9"
            left = _left_edge(style | level | own)
            if "quot" in name:
                left += QUOTATION_INDENT
            yield Block([Run(f"{number} "), *runs], heading, left)


def _properties(parent: Any) -> Properties:
    """Word's nested settings as one flat mapping, so that ``|`` does the inheriting."""
    found: Properties = {}
    for element in () if parent is None else parent.iterdescendants(f"{W}*"):
        name = element.tag.removeprefix(W)
        if name == "ind":
            found |= {f"ind.{key.removeprefix(W)}": value for key, value in element.items()}
            if "ind.firstLine" in found:
                found.setdefault("ind.hanging", "0")
        else:
            found[name] = element.get(f"{W}val", "on")
    return found


def _looks(settings: Properties) -> frozenset[str]:
    off = ("0", "false", "off", "none")
    looks = [look for name, look in _STYLES.items() if settings.get(name, "0") not in off]
    return frozenset([*looks, settings.get("vertAlign", "baseline")])


def _characters(element: Any) -> str:
    return (element.text or "") if element.tag == f"{W}t" else _CHARACTERS.get(element.tag, "")


def _left_edge(settings: Properties) -> float:
    left = settings.get("ind.left", settings.get("ind.start", "0"))
    return (_integer(left) - _integer(settings.get("ind.hanging", "0"))) / 20  # in points


def _integer(text: str) -> int:
    found = re.match(r"-?\d{1,6}", text)
    return int(found[0]) if found else 0


class _Numbering:
    """Word's counters. Lists that share a definition share one count, until one restarts it."""

    def __init__(self, root: Any) -> None:
        definitions = {d.get(f"{W}abstractNumId"): d for d in root.iter(f"{W}abstractNum")}
        linked = {_properties(d).get("styleLink"): key for key, d in definitions.items()}
        self.lists: dict[str, tuple[str, dict[int, Properties]]] = {}
        self.counts: dict[str, dict[int, int]] = {}
        for instance in root.iter(f"{W}num"):
            key = _properties(instance).get("abstractNumId", "")
            key = linked.get(_properties(definitions.get(key)).get("numStyleLink", ""), key)
            levels: dict[int, Properties] = {}
            defined = definitions[key].findall(f"{W}lvl") if key in definitions else []
            for level in [*defined, *instance.findall(f"{W}lvlOverride")]:
                depth = _integer(level.get(f"{W}ilvl", "0"))
                levels[depth] = levels.get(depth, {}) | _properties(level)
            self.lists[instance.get(f"{W}numId")] = key, levels

    def advance(self, paragraph: Properties) -> tuple[str, Properties]:
        """Count a paragraph, and give its printed number with its level's settings."""
        key, levels = self.lists.get(paragraph.get("numId", ""), ("", {}))
        by_style = (
            d for d, level in levels.items() if level.get("pStyle", "") == paragraph.get("pStyle")
        )
        depth = _integer(paragraph["ilvl"]) if "ilvl" in paragraph else next(by_style, 0)
        if depth not in levels:
            return "", {}
        level = levels[depth]
        counts = self.counts.setdefault(key, {})
        for deeper in [other for other in counts if other > depth]:
            # A level starts again after any higher one, unless it names which.
            if depth < _integer(levels.get(deeper, {}).get("lvlRestart", "9")):
                del counts[deeper]
        if "startOverride" in level:
            level["start"] = level.pop("startOverride")
            counts.pop(depth, None)
        counts[depth] = counts.get(depth, _integer(level.get("start", "1")) - 1) + 1

        def printed(place: re.Match[str]) -> str:
            """In a level's pattern, such as "%1.%2", each place stands for one level's count."""
            its_depth = int(place[1]) - 1
            its_level = levels.get(its_depth, {})
            count = counts.get(its_depth, _integer(its_level.get("start", "1")))
            style = "1" if "isLgl" in level else _FORMATS.get(its_level.get("numFmt", ""), "1")
            return list_number(count, style)

        if level.get("numFmt") in ("bullet", "none"):
            return "•" if level["numFmt"] == "bullet" else "", level
        number = re.sub(r"%(\d)", printed, level.get("lvlText", ""))
        return f"{number}." if number.isdigit() else number, level
