"""Judgments in Akoma Ntoso (LegalDocML), as Find Case Law publishes them."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from reprolib.errors import InputError
from reprolib.readers.formats.blocks import Block
from reprolib.readers.formats.markup import tree_blocks
from reprolib.readers.formats.style_sheets import class_rules, unseen


def akoma_ntoso_blocks(text: str, path: str | Path) -> Iterator[Block]:
    """The judgment's blocks, without its metadata, contents, footnotes and struck words."""
    if "<!ENTITY" in text:
        raise InputError(f"{path}: the XML declares entities, which are never loaded or expanded")
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: the XML is damaged at line {error.lineno}") from None
    judgment = next(root.iter("{*}akomaNtoso"), None)
    if judgment is None:
        found = root.tag.rpartition("}")[2]
        raise InputError(f"{path}: the XML is not Akoma Ntoso (its root is <{found}>)")
    etree.strip_elements(judgment, etree.Entity, with_tail=False)
    for element in judgment.iter():
        element.tag = element.tag.rpartition("}")[2].rpartition(":")[2] or "span"
    rules = class_rules(judgment)
    for element in unseen(judgment):
        element.clear(keep_tail=True)
    etree.strip_elements(judgment, "meta", "toc", "authorialNote", "noteRef", with_tail=False)
    return tree_blocks(judgment, rules)
