"""Write the sample as the kinds of file that a user has, to try the commands on."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reprolib.atomic import replacing
from reprolib.corpora.judgments.bva import bva
from reprolib.corpora.labels import role_of
from reprolib.corpora.sample import FOLDER, cases
from reprolib.corpora.sources import files_in
from reprolib.errors import InputError
from reprolib.text import Document, label_spans

_NOTICE = {"en": "Fictional and model-written", "fr": "Texte fictif, écrit par un modèle"}


def write_examples(folder: Path) -> list[Path]:
    """Write the example files, unless that would replace a file with other contents."""
    files = {folder / name: contents for name, contents in _examples()}
    for path, contents in files.items():
        if path.exists() and path.read_bytes() != contents:
            raise InputError(f"{path} exists and differs from the example; choose another folder")
    for path, contents in files.items():
        with replacing(path) as partial:
            partial.write_bytes(contents)
    return list(files)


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
