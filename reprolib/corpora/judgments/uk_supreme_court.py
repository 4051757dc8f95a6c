"""UK Supreme Court judgments with their press summaries, and a table of recent outcomes."""

import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.corpora.sources import SOURCES
from reprolib.text import Document

if TYPE_CHECKING:
    import pandas as pd

_PARTS = ("background", "judgement", "reasons")
_CITATION = re.compile(r"(?:TERM|Term)\s+(\[\d{4}\] UKSC \d+)")
_TELLING_LINE = 60  # characters; shorter lines recur in unrelated judgments
_SAME_JUDGMENT = 0.5  # the share of its telling lines that a repeat has in common


def uk_abs(
    *, sample: bool = False, split: Literal["train", "test"] | None = None
) -> list[Document]:
    """The distinct judgments of UK-Abs (Shukla et al., AACL 2022): train, then test, or one side.

    Appeals heard together repeat one judgment, not always to the letter. Each is kept once, and
    one that the corpus has on both sides is a test case only.

    - ``sentences``: the corpus's lines, unlabelled. The first judge's heading is cut, and most
      apostrophes and hyphens are gone. ``opinions`` is empty: see ``text.opinions``.
    - ``id``: the docket number, such as ``uksc-2012-0007``.
    - ``meta``: ``corpus``; ``split``; ``summary`` (the court's press summary, which states the
      outcome); ``parts`` (the summary as ``background``, ``judgement`` and ``reasons``; empty for
      training cases); ``ids`` (every docket number of this judgment); ``year`` (the docket's);
      ``citation`` (such as ``[2013] UKSC 32``, or None where the text has lost it).

    >>> list(uk_abs(sample=True, split="test")[0].meta["parts"])
    ['background', 'judgement', 'reasons']
    """
    if sample:
        return [case for case in stand_ins.uk_abs(_PARTS) if split in (None, case.meta["split"])]
    root = fetch("law-ai") / "UK-Abs"
    paths = sorted(root.glob("*-data/judgement/*.txt"))  # test first, so that it keeps a repeat
    texts = [_read(path) for path in paths]
    documents = []
    for first, copies in _repeats(texts).items():
        path = paths[first]
        side = path.parent.parent.name.removesuffix("-data")
        if split not in (None, side):
            continue
        summaries, tested = path.parent.with_name("summary"), side == "test"
        citation = _CITATION.search(texts[first])
        meta = {
            "corpus": "uk-abs",
            "split": side,
            "summary": _read((summaries / "full" if tested else summaries) / path.name).strip(),
            "parts": {
                part: _read(summaries / "segment-wise" / part / path.name).strip()
                for part in (_PARTS if tested else ())
            },
            "ids": tuple(paths[copy].stem for copy in copies),
            "year": int(path.stem.split("-")[1]),
            "citation": citation and citation[1],
        }
        documents.append(Document.from_lines(texts[first], id=path.stem, meta=meta))
    return sorted(documents, key=lambda document: document.meta["split"] == "test")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _repeats(texts: list[str]) -> dict[int, list[int]]:
    """Map the index of each judgment's first copy to the indices of all its copies."""
    groups: dict[int, list[int]] = {}
    seen_in: dict[str, int] = {}
    for index, text in enumerate(texts):
        lines = dict.fromkeys(line for line in text.split("\n") if len(line) > _TELLING_LINE)
        earlier = Counter(seen_in[line] for line in lines if line in seen_in).most_common(1)
        first = earlier[0][0] if earlier and earlier[0][1] > _SAME_JUDGMENT * len(lines) else index
        groups.setdefault(first, []).append(index)
        seen_in.update(dict.fromkeys(lines, first))
    return groups


def uksc_labels(*, sample: bool = False) -> "pd.DataFrame":
    """Damith Premasiri's outcomes of UK Supreme Court cases of 2020 to 2024, a row a case.

    Rows that repeat one press summary are merged. The columns are ``judgement_no``, ``year`` (of
    the decision), ``title``, the press summary's ``background``, ``decision`` and ``reasoning``,
    ``decision_label`` (``allow`` or ``dismiss``), ``legal_area``, and ``ids``: a tuple of single
    docket numbers, to match with ``meta["ids"]`` of ``uk_abs``. There is no full text.

    >>> sorted(uksc_labels(sample=True)["decision_label"].unique())
    ['allow', 'dismiss']
    """
    import pandas as pd

    columns = ["judgement_no", "year", "title", "background", "decision", "reasoning"]
    columns += ["decision_label", "legal_area"]
    if sample:
        return pd.DataFrame(stand_ins.uksc_labels(), columns=[*columns, "ids"])
    workbook = fetch("uksc-labels") / SOURCES["uksc-labels"].file
    table = pd.read_excel(workbook, engine="calamine")[columns]
    dockets: dict[str, list[str]] = {}
    for number, background in zip(table["judgement_no"], table["background"], strict=True):
        court, year, *serials = number.split("-")  # appeals heard together: uksc-2021-0147-0150
        dockets.setdefault(background, []).extend(f"{court}-{year}-{n}" for n in serials)
    table = table.drop_duplicates("background", ignore_index=True)
    table = table.assign(ids=[tuple(dict.fromkeys(dockets[key])) for key in table["background"]])
    return table.drop_duplicates("judgement_no", ignore_index=True)
