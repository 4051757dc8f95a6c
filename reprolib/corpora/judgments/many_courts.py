"""Decisions of many courts, with every sentence that could stand in a three-sentence summary.

The labels are model-labelled, by reading each decision whole with no system's choice in view. The
two ``*-triples.jsonl`` files hold them as offsets, with a checksum of the text that they count.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from zlib import crc32

from reprolib.corpora.fetching import fetch
from reprolib.corpora.judgments.scc import read_report
from reprolib.corpora.sample import stand_ins
from reprolib.errors import InputError
from reprolib.parallel import cached_map
from reprolib.text import Document, Span
from reprolib.text.labels import ROLES

_REGIONS = {"US": "United States", "CA": "Canada"} | {
    country: region
    for region, countries in {
        "Commonwealth and Ireland": "AU IE IN NZ ZA",
        "France, Belgium, Luxembourg": "BE FR LU",
        "European courts": "CoE EU",
    }.items()
    for country in countries.split()
}
# No rule, feature or setting was chosen by looking at these collections.
_KEPT_OUT = """BE/CourTravail FR/CouncilState IE/SupremeCourt IN/HighCourtAWS US/AK-Courts
    US/FederalDistrictCourts US/MI-Courts US/OH-Courts US/TX-Courts ZA/SAFLII-CaseLaw"""
_DECISIONS_A_TASK = 25


def many_courts(*, sample: bool = False) -> list[Document]:
    """The labelled decisions of 32 collections, read as a user's plain text is.

    - ``annotations``: each sentence that is acceptable as the ``issue``, ``reason`` or
      ``conclusion``, best first; a role may have none. ``outside`` marks what is not the court's
      reasons, such as a cover page or a dissent. The texts name private people.
    - ``meta``: ``corpus``; ``collection``, such as ``US/TaxCourt``; ``region``; ``split``
      (``test`` for ten whole collections, or ``train``); ``outcome`` (``allow``, ``dismiss``,
      ``mixed``, or ``other`` where nobody wins in that sense).

    >>> sorted({span.label for span in many_courts(sample=True)[0].annotations})
    ['conclusion', 'issue', 'reason']
    """
    if sample:
        return [_as_collection(case, case.meta["collection"]) for case in stand_ins.many_courts()]
    return _load("many-courts", _read_records)


def scc_triples(*, sample: bool = False) -> list[Document]:
    """A random draw of :func:`scc`'s appeals of up to 9,000 words, labelled as ``many_courts``."""
    if sample:
        return [_as_collection(case, "CA/SCC") for case in stand_ins.scc_triples()]
    return _load("scc", _read_reports)


def _load(corpus: str, read: Callable[..., list[Document]]) -> list[Document]:
    lines = Path(__file__).with_name(f"{corpus}-triples.jsonl").read_text(encoding="utf-8")
    rows = [json.loads(line) for line in lines.splitlines()]
    tasks = [rows[i : i + _DECISIONS_A_TASK] for i in range(0, len(rows), _DECISIONS_A_TASK)]
    return [case for cases in cached_map(read, tasks, folder=fetch(corpus)) for case in cases]


def _read_reports(rows: list[dict[str, Any]], *, folder: Path) -> list[Document]:
    reports = ((read_report(folder / "data" / "raw" / f"{row['id']}.html"), row) for row in rows)
    return [_labelled(case, row, "CA/SCC") for case, row in reports if case]


def _read_records(rows: list[dict[str, Any]], *, folder: Path) -> list[Document]:
    from reprolib.readers.decisions import parse_decision

    cases = []
    for row in rows:
        path = Path(row["id"])
        collection = "/".join(path.parts[1:3])
        # The offsets count a byte order mark, which the reader would drop.
        text = json.loads((folder / path).read_bytes())["text"].replace("\ufeff", " ")
        case = parse_decision(text, id=f"{collection}/{path.stem}")
        cases.append(_labelled(replace(case, meta={"corpus": "many-courts"}), row, collection))
    return cases


def _labelled(case: Document, row: dict[str, Any], collection: str) -> Document:
    if crc32(case.text.encode()) != row["crc32"]:
        raise InputError(f"{case.id}: the text is not the one that was labelled")
    spans = (Span(start, end, label) for label in (*ROLES, "outside") for start, end in row[label])
    case = replace(case, annotations=tuple(spans), meta={**case.meta, "outcome": row["outcome"]})
    return _as_collection(case, collection)


def _as_collection(case: Document, collection: str) -> Document:
    region = _REGIONS[collection.partition("/")[0]]
    split = "test" if collection in _KEPT_OUT.split() else "train"
    return replace(
        case, meta={**case.meta, "collection": collection, "region": region, "split": split}
    )
