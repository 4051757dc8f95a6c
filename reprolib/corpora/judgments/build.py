"""Indian judgments with 13 rhetorical roles (BUILD; SemEval-2023 task 6A)."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from reprolib.cache import cached
from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.corpora.sources import SOURCES
from reprolib.text import Document, Span


def build(*, sample: bool = False) -> list[Document]:
    """The judgments of Kalamkar et al. (LREC 2022, OpenNyAI), in their sentences: train, then dev.

    Repeated and unannotated judgments are left out. The task's test set is hidden, so dev is ours.

    - ``Sentence.label``: ``PREAMBLE``, ``FAC``, ``RLC``, ``ISSUE``, ``ARG_PETITIONER``,
      ``ARG_RESPONDENT``, ``ANALYSIS``, ``STA``, ``PRE_RELIED``, ``PRE_NOT_RELIED``, ``RATIO``,
      ``RPC`` or ``NONE``. A sentence keeps its line breaks, but no space at either end.
    - ``meta``: ``corpus``, ``split`` (``train`` or ``dev``), ``group`` (``Criminal`` or ``Tax``).

    >>> sorted({document.meta["split"] for document in build(sample=True)})
    ['dev', 'train']
    """
    if sample:
        return list(stand_ins.build())
    return _read(fetch("build") / SOURCES["build"].file)  # the folder's name holds its digest


@cached
def _read(path: Path) -> list[Document]:
    distinct: dict[str, Document] = {}
    with ZipFile(path) as archive:
        for split in ("dev", "train"):  # a text on both sides would stay in dev alone
            for record in json.loads(archive.read(f"datasets/{split}.json")):
                text = record["data"]["text"]
                if text not in distinct and (spans := sorted(_spans(record))):
                    meta = {"corpus": "build", "split": split, "group": record["meta"]["group"]}
                    distinct[text] = Document.from_spans(
                        text, spans, id=str(record["id"]), meta=meta
                    )
    return sorted(distinct.values(), key=lambda document: document.meta["split"] == "dev")


def _spans(record: dict[str, Any]) -> Iterator[Span]:
    for result in record["annotations"][0]["result"]:
        value = result["value"]
        quoted = record["data"]["text"][value["start"] : value["end"]]
        if quoted.strip():
            start = value["start"] + len(quoted) - len(quoted.lstrip())
            yield Span(start, start + len(quoted.strip()), value["labels"][0])
