"""Singapore judgments, labelled with the subjects of their catchwords."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from reprolib.cache import cached
from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import cases
from reprolib.errors import InputError
from reprolib.text import Document

_LAST_TRAINING_YEAR = 2012
_PARTIES = re.compile(r"^\*\*Parties\*\*.*", re.MULTILINE)
# The header ends at the date, or failing that at the judge's name or the first paragraph.
# Conversion from PDF has left spaces inside words ("Dec ember") and taken others away.
_BODY = re.compile(
    r"^[ *]*\d{1,2}\s*[A-Z][a-z ]{2,10},?\s*\d{4}\b.{0,40}$"
    r"|^(?=[ *]*[A-Z][\w .]{3,40} (?:J|JA|JC|CJ|AR)\b.{0,70}:[ *]*$|1\xa0)",
    re.MULTILINE,
)
_SUBJECT = re.compile(r"^_([^_–\n]+)", re.MULTILINE)
_FOOTER = re.compile(r"Copyright © Government of Singapore|Source: \[link\]")
# Notes about missing pictures stand inside the judgment, mostly in trade mark cases.
_NOTE = re.compile(r"\[LawNet [^\]]{1,400}\]")
_MARKUP = re.compile(r"</?span[^>]*>|[_*\\]+")
_ROOM_FOR_A_WORD = 20  # characters, with its markup


class _Report(NamedTuple):
    id: str
    year: int
    subjects: list[str]
    text: str


def singapore(
    *, sample: bool = False, words: int | None = None, sentences: bool = False
) -> list[Document]:
    """The labelled judgments of the Supreme Court of Singapore, 2008 to 2014 (Singapore Law Watch).

    The published files hold their own labels, so ``text`` is the judgment alone: no title, header,
    catchwords, editorial note or Markdown. ``words`` keeps only so many of its first words, and
    ``sentences`` splits it, which is slow for whole judgments.

    - ``meta``: ``corpus``; ``year``; ``split`` (``train`` up to 2012, then ``test``); ``subjects``,
      a tuple with the first item of each line of catchwords, in its commonest spelling.

    >>> singapore(sample=True, words=3)[0].text
    '1. This appeal'
    """
    if words is not None and words < 1:
        raise InputError(f"words is {words}; it must be at least 1")
    if sample:
        reports = [
            _Report(c.id, c.meta["year"], c.meta["subjects"], _opening(c.text, words))
            for c in cases()
        ]
    else:
        reports = _reports(fetch("singapore"), words)  # the folder's name holds its digest
    spellings = Counter(subject for report in reports for subject in report.subjects)
    names = {_key(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
    documents = []
    for id, year, subjects, text in reports:
        meta = {
            "corpus": "singapore",
            "year": year,
            "split": "train" if year <= _LAST_TRAINING_YEAR else "test",
            "subjects": tuple(dict.fromkeys(names[_key(subject)] for subject in subjects)),
        }
        documents.append(
            Document.from_text(text, id=id, meta=meta)
            if sentences
            else Document(id, text, meta=meta)
        )
    return documents


def _key(subject: str) -> str:
    return "".join(subject.lower().replace("&", "and").split())


@cached
def _reports(folder: Path, words: int | None) -> list[_Report]:
    reports = []
    for path in sorted(folder.glob("*/report.md")):
        subjects, body = split_report(path.read_text(encoding="utf-8"))
        if subjects:
            # Cleaning is most of the work, so spare the part that will be dropped.
            body = body if words is None else body[: (words + 50) * _ROOM_FOR_A_WORD]
            body = _MARKUP.sub("", _FOOTER.split(body, maxsplit=1)[0]).replace("\xa0", " ")
            text = _opening(_NOTE.sub("", body).strip(), words)
            reports.append(_Report(path.parent.name, int(path.parent.name[:4]), subjects, text))
    return reports


def _opening(text: str, words: int | None) -> str:
    if words is not None and len(parts := text.split(maxsplit=words)) > words:
        return text[: -len(parts[-1])].rstrip()
    return text


def split_report(report: str) -> tuple[list[str], str]:
    r"""A report's subjects as it spells them, and the Markdown after its header.

    >>> split_report("**Parties** :A — B\n\n_Tort_ – _Nuisance_\n\n8May 2008\n1 The fence fell.")
    (['Tort'], '\n1 The fence fell.')
    """
    parties = _PARTIES.search(report)
    body = parties and _BODY.search(report, parties.end())
    if not parties or not body:
        return [], ""
    subjects = _SUBJECT.findall(report, parties.end(), body.start())
    return [subject.strip() for subject in subjects if subject.strip()], report[body.end() :]
