"""Write the sample as the kinds of file that a user has, to try the commands on."""

import codecs
import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reprolib.corpora.judgments.bva import bva
from reprolib.corpora.labels import role_of
from reprolib.corpora.sample import FOLDER, cases
from reprolib.corpora.sources import files_in
from reprolib.text import Document, label_spans
from reprolib.written import Record

_NOTICE = {"en": "Fictional and model-written", "fr": "Texte fictif, écrit par un modèle"}
_EXPORT_NOTICE = b"fictional, model-written and model-labelled"
_SEARCHED_BYTES = 2_000_000
_TELLING_LENGTH = 80  # a shorter sentence may be a formula that real courts use too
_TELLING_SENTENCES = 5


def write_examples(folder: Path) -> list[Path]:
    """Write the example files, unless that would replace someone's own file or edits."""
    files = dict(_examples())
    for name, contents in files.items():
        if name.endswith(".csv") and not contents.isascii():  # for Excel
            files[name] = codecs.BOM_UTF8 + contents
    return Record(folder).write(files)


def is_example(path: Path) -> bool:
    """Whether a file, folder or zip holds the sample's text, however it was sorted or saved."""
    found = bytearray()
    with suppress(Exception):  # what is wrong with a file is for its reader to say
        for contents in _openings(path):
            found += contents.replace(b"\0", b"")  # which makes UTF-16 searchable
            if len(found) > _SEARCHED_BYTES:
                break
    sentences = {text for language in _NOTICE for case in cases(language) for text in case.texts}
    telling = (text.encode() for text in sentences if len(text) >= _TELLING_LENGTH)
    return _EXPORT_NOTICE in found or sum(text in found for text in telling) >= _TELLING_SENTENCES


def _openings(path: Path) -> Iterator[bytes]:
    for file in filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]):
        if zipfile.is_zipfile(file):  # as a workbook is
            with zipfile.ZipFile(file) as archive:
                for name in archive.namelist():
                    with archive.open(name) as member:
                        yield member.read(_SEARCHED_BYTES)
        else:
            with file.open("rb") as opened:
                yield opened.read(_SEARCHED_BYTES)


def _examples() -> Iterator[tuple[str, bytes]]:
    english = cases()
    yield "decision.txt", _decision(english[0])
    yield "decision-fr.txt", _decision(cases("fr")[0])
    for case in english:
        yield f"decisions/{case.id}.txt", _decision(case)
    yield "ratings.csv", _table(["item", "annotator", "label", "document", "text"], _ratings())
    subjects = ((" ".join(case.texts), "; ".join(case.meta["subjects"])) for case in english)
    yield "subjects.csv", _table(["text", "labels"], subjects)
    for name in files_in(FOLDER / "examples"):
        yield name, (FOLDER / "examples" / name).read_bytes()


def _decision(case: Document) -> bytes:
    return f"{case.meta['title']}\n\n{_NOTICE[case.language]}\n\n{case.text}".encode()


def _ratings() -> Iterator[list[str]]:
    """The roles that the simulated raters gave, in the decisions that all four read."""
    for case in bva(sample=True):
        if len(case.meta["annotators"]) < 4:
            continue
        for rater in case.meta["annotators"]:
            spans = (span for span in case.annotations if span.annotator == rater)
            for index, label in enumerate(label_spans(case.sentences, spans)):
                item = f"{case.id}-{index + 1:02}"
                yield [item, rater, role_of(label, "bva"), case.id, case.sentences[index].text]


def _table(header: list[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue().encode()
