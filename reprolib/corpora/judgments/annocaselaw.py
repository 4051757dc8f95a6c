"""US negligence appeals, with their facts, reasoning and outcomes marked."""

import json
import re
from pathlib import Path

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.parallel import cached_map
from reprolib.text import Document, duplicate_key
from reprolib.text.repetition import repeated

# A sentence with several marks takes the last of these.
_TYPES = (
    "Facts",
    "Procedural History",
    "Relevant Precedents",
    "Application of Law to Facts",
    "Outcome",
)
_OUTCOMES = {"affirm": "dismiss", "reverse": "allow", "mixed": "mixed"}
_SUMMARY = re.compile(r"plain english summary", re.IGNORECASE)
_CASES_A_TASK = 50


def annocaselaw(*, sample: bool = False) -> list[Document]:
    """The appeals from New Mexico, Arkansas and Illinois, without their annotators' summaries.

    A summary gives the outcome away, so the few cases in which it has no regular heading are left
    out. The files' names hold the annotators' names, so the ids are numbers.

    - ``sentences``: split here. A sentence has the label ``Facts``, ``Procedural History``,
      ``Relevant Precedents``, ``Application of Law to Facts`` or ``Outcome`` when half of its word
      trigrams are in the quotations so marked. Only duty, breach and contributory negligence were
      marked, so a sentence with no label may still be a reason.
    - ``meta``: ``corpus``; ``outcome`` (``allow``, ``dismiss`` or ``mixed``).

    >>> annocaselaw(sample=True)[0].meta["outcome"]
    'dismiss'
    """
    if sample:
        return list(stand_ins.annocaselaw())
    files = list(enumerate(sorted(fetch("annocaselaw").glob("data/cases_json/*.json"))))
    tasks = [files[i : i + _CASES_A_TASK] for i in range(0, len(files), _CASES_A_TASK)]
    cases = [case for read in cached_map(_read, tasks) for case in read]
    return list({duplicate_key(case.text.partition("\n")[0]): case for case in cases}.values())


def _read(files: list[tuple[int, Path]]) -> list[Document]:
    cases = []
    for number, path in files:
        record = json.loads(path.read_bytes())
        if summary := _SUMMARY.search(record["text"]):
            meta = {"corpus": "annocaselaw", "outcome": _OUTCOMES[record["class"]]}
            case = Document.from_text(record["text"][: summary.start()], id=str(number), meta=meta)
            labels: list[str | None] = [None] * len(case.sentences)
            for name in _TYPES:
                marked = repeated(case.texts, record["annotations"].get(name, []))
                labels = [name if new else old for new, old in zip(marked, labels, strict=True)]
            cases.append(case.with_labels(labels))
    return cases
