"""A user's export or table as one project, and which steps of the study its data allows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from reprolib.agreement import consensus
from reprolib.errors import InputError
from reprolib.readers.annotations import read_members
from reprolib.readers.columns import LABELLED_TEXTS
from reprolib.readers.exports.members import find_members
from reprolib.readers.ratings import ratings_from, read_ratings
from reprolib.readers.tables import read_table, split_labels, unify_labels
from reprolib.roles.context import MOST_LABELS
from reprolib.text import Document, duplicate_key
from reprolib.text.labels import NO_ROLE, is_role

UNSETTLED = "(unsettled)"  # a sentence with tied votes, or none: context, and never an example
LEAST_DOCUMENTS = 5
LEAST_TEXTS = 20
LEAST_OF_A_LABEL = 5
MOST_TEXTS = 3000


@dataclass(frozen=True)
class Project:
    """``ratings`` has a row for each label given. ``sources`` are an export's own documents."""

    name: str
    ratings: pd.DataFrame
    sources: Sequence[Document] = ()
    notes: Sequence[str] = ()

    @classmethod
    def from_documents(
        cls, name: str, documents: Sequence[Document], *, unit: str = ""
    ) -> "Project":
        """The project ``name``, of ``documents`` with their annotators' spans, by ``unit``."""
        ratings = ratings_from(documents, unit=unit or None, nested=True)
        return cls(name, ratings, documents, ratings.attrs["notes"])

    @property
    def several_labels(self) -> bool:
        """Whether one person may give a text more than one label."""
        return bool(self.ratings.attrs.get("several"))

    def counts(self) -> pd.Series:
        """How many documents, items, annotators, labels and ratings were read."""
        ratings = self.ratings
        return pd.Series(
            {
                "documents": ratings["document"].nunique(),
                ratings.attrs["unit"]: len(ratings.drop_duplicates(["document", "item"])),
                "annotators": ratings["annotator"].nunique(),
                "labels": ratings["label"].nunique(),
                "ratings": ratings["label"].count(),
            }
        )

    def settle(self) -> pd.DataFrame:
        """Each item's majority label, missing for a tie; or a row for each of its labels."""
        if "several" in self.ratings.attrs:  # a table without annotators has nothing to settle
            return self.ratings.drop(columns="annotator").assign(tie=False)
        return consensus(self.ratings)

    def documents(self, settled: pd.DataFrame) -> list[Document]:
        """The decisions, with the ``settled`` labels. Copies of one decision count once."""
        sources = {source.id: source for source in self.sources}
        found: dict[str, Document] = {}
        for name, rows in settled.groupby("document", sort=False):
            labels = rows["label"].fillna(UNSETTLED)
            labels = labels.mask(labels.str.lower() == NO_ROLE, NO_ROLE)
            if name in sources:  # which keep their paragraphs and headings
                document = sources[name].with_labels(labels)
            else:
                order = _reading_order(rows["item"].tolist())
                texts, ordered = rows["text"].iloc[order].tolist(), labels.iloc[order].tolist()
                document = Document.from_sentences(texts, labels=ordered, id=str(name))
            if labels.ne(UNSETTLED).any():
                found.setdefault(duplicate_key(document.text), document)
        return list(found.values())

    def steps(self) -> pd.DataFrame:
        """Whether each step ``runs`` and, if not, what it ``needs``. With none, an error."""
        settled = self.settle()
        needs = {
            "agreement": self._agreement_needs(),
            "roles": self._roles_need(settled),
            "classification": self._classification_needs(settled),
        }
        if all(needs.values()):
            lacks = "; ".join(f"{step} needs {need}" for step, need in needs.items())
            raise InputError(f"{self.name}: too little data: {lacks}")
        rows = [(step, not need, need) for step, need in needs.items()]
        return pd.DataFrame(rows, columns=["step", "runs", "needs"]).set_index("step")

    def _agreement_needs(self) -> str:
        raters = self.ratings.groupby(["document", "item"])["annotator"].nunique()
        shared = int((raters > 1).sum())
        return "" if shared >= 2 else f"2 items that two annotators both rated (found {shared})"

    def _roles_need(self, settled: pd.DataFrame) -> str:
        if lack := self._texts_need(settled):
            return lack
        if self.several_labels or settled["document"].nunique() == len(settled):
            return "sentences with one label each, and a 'document' column that groups them"
        documents = self.documents(settled)
        if len(documents) < LEAST_DOCUMENTS:
            return f"{LEAST_DOCUMENTS} different documents (found {len(documents)})"
        spread = Counter(label for d in documents for label in set(d.labels) - {UNSETTLED})
        if len(spread) > MOST_LABELS:
            return f"at most {MOST_LABELS} labels (found {len(spread)})"
        if (common := sum(count >= 3 for count in spread.values())) < 2:
            return f"2 labels that each occur in 3 documents (found {common})"
        labels = [label for document in documents for label in document.labels]
        return _amount_needed([label for label in labels if label != UNSETTLED])

    def _classification_needs(self, settled: pd.DataFrame) -> str:
        if lack := self._texts_need(settled):
            return lack
        texts = labelled_texts(settled)
        if 1 < (count := texts["document"].nunique()) < min(LEAST_DOCUMENTS, len(texts)):
            return f"{LEAST_DOCUMENTS} documents, to split by (found {count})"
        return _amount_needed(texts["labels"].tolist())

    def _texts_need(self, settled: pd.DataFrame) -> str:
        if self.ratings.attrs["unit"] == "words":
            return "labels on sentences, and most spans are shorter (`unit='sentences'`)"
        if missing := int((settled["text"] == "").sum()):
            return f"a 'text' column with each item's text ({missing:,} have none)"
        return ""


def load_project(
    path: str | Path,
    *,
    unit: str = "",
    layer: str = "",
    feature: str = "",
    keep_empty: bool = False,
    blank: str = "",
    notebook: str | None = None,
) -> Project:
    """Read an annotation export, a table of ratings, or a table of texts with their labels.

    Args:
        path: A file, folder or zip.
        unit: What an export's spans label: "sentences" or "words".
        layer: The kind of annotation to read, where an export has several.
        feature: The layer's feature that holds the labels.
        keep_empty: In doccano and brat, count a document with no spans as rated.
        blank: The label of an empty cell, in a table without annotators.
        notebook: The calling notebook. The ``consensus.csv`` that its run replaces is refused.
    """
    path = Path(path).expanduser()
    name = path.resolve().stem
    if path.resolve().parts[-2:] == (notebook, "consensus.csv"):
        raise InputError(f"{path}: a run replaces this file, so give a copy another name")
    options: dict[str, Any] = {
        "layer": layer or None,
        "feature": feature or None,
        "keep_empty": keep_empty,
    }
    if (documents := read_members(find_members([path]), **options)) is not None:
        return Project.from_documents(name, documents, unit=unit)
    if path.is_file() and path.suffix.lower() != ".zip" and not (unit or any(options.values())):
        table = read_table(path, optional=list(LABELLED_TEXTS), aliases=LABELLED_TEXTS)
        if "annotator" not in table and ("label" in table or "item" not in table):
            return _from_labelled_texts(name, table, path, blank=blank)
    ratings = read_ratings(path, unit=unit or None, **options)
    return Project(name, ratings, notes=ratings.attrs["notes"])


def labelled_texts(settled: pd.DataFrame, *, random_state: int = 0) -> pd.DataFrame:
    """A row for each different text: its ``text``, ``labels`` and ``document``.

    Past ``MOST_TEXTS`` it is a random part, since the comparison's cost grows with the cube.

    Args:
        settled: The table that :meth:`Project.settle` gives.
        random_state: The seed of that random part.
    """
    known = settled.dropna(subset="label")
    texts = known.groupby(known["text"].map(duplicate_key), sort=False).agg(
        text=("text", "first"), labels=("label", list), document=("document", "first")
    )
    several = known.duplicated(["document", "item"]).any()
    if several:
        texts["labels"] = [sorted(set(labels)) for labels in texts["labels"]]
    else:  # a sentence that recurs takes its commonest label, and not all of them
        texts["labels"] = [[mode(labels)] for labels in texts["labels"]]
    kept = np.random.default_rng(random_state).permutation(len(texts))[:MOST_TEXTS]
    return texts.iloc[np.sort(kept)].reset_index(drop=True)


def role_names(labels: Iterable[str]) -> list[str]:
    """The labels that name a role, and so count towards a role model's score.

    >>> role_names(["Reason", "None", "Issue", "Reason"])
    ['Issue', 'Reason']
    """
    return sorted({label for label in labels if is_role(label) and label != UNSETTLED})


def _amount_needed(labels: Sequence[str | None] | Sequence[list[str]]) -> str:
    if len(labels) < LEAST_TEXTS:
        return f"{LEAST_TEXTS} different labelled texts (found {len(labels)})"
    counts = pd.Series(labels).explode().value_counts()
    if (common := int((counts >= LEAST_OF_A_LABEL).sum())) < 2:
        return f"2 labels with {LEAST_OF_A_LABEL} texts each (found {common})"
    return ""


def _from_labelled_texts(name: str, table: pd.DataFrame, path: Path, *, blank: str) -> Project:
    if "text" not in table or "label" not in table:
        raise InputError(
            f"{path}: the columns 'text' and 'label' are needed, or 'item' and the annotators' "
            f"(the header seems to be: {', '.join(table.columns)[:120]})"
        )
    notes = []
    if textless := int((table["text"] == "").sum()):
        notes.append(f"Rows dropped for having no text: {textless:,}.")
    table = table[table["text"] != ""]
    rows = table.index.to_series().astype(str)
    items = table.get("item", rows)
    documents = table.get("document", items)
    if (documents == "").any():
        raise InputError(f"{path}: row {(documents == '').idxmax()} names no document or item")
    ratings = pd.DataFrame({"item": items, "document": documents, "text": table["text"]})
    if ratings.drop_duplicates().duplicated(["document", "item"]).any():
        ratings["item"] = rows  # the ids name documents, and not texts
    labels = pd.Series(split_labels(table["label"].tolist()), index=table.index, dtype=object)
    ratings = ratings.assign(annotator=name, label=labels.map(lambda own: own or [blank]))
    ratings = ratings.explode("label").astype(str)
    ratings["label"] = ratings["label"].map(unify_labels(ratings["label"]))

    if empty := int((ratings["label"] == "").sum()):
        # Where "no role" is written out, an empty cell can only mean "not yet labelled".
        only_roles = all(map(is_role, set(ratings["label"]) - {""}))
        if empty > len(ratings) / 2 and "document" in table and only_roles:
            raise InputError(
                f"{path}: most labels are empty, which may mean no role or not yet labelled: "
                "add `blank='other'`, or remove the rows that are not labelled"
            )
        notes.append(f"Rows with no label, so not learnt from: {empty:,} (see `blank='other'`).")
    if empty == len(ratings):
        raise InputError(f"{path}: no row has both a text and a label")
    ratings["label"] = ratings["label"].mask(ratings["label"] == "")
    ratings = ratings.drop_duplicates().reset_index(drop=True)
    ratings.attrs = {"unit": "texts", "several": ratings.duplicated(["document", "item"]).any()}
    return Project(name, ratings, notes=notes)


def _reading_order(items: Sequence[str]) -> list[int]:
    """By the numbers in the ids: in a sheet sorted by label, a row's place would give it away."""
    rows = list(range(len(items)))
    if len({re.sub(r"\d+", "", item) for item in items}) > 1:
        return rows
    return sorted(rows, key=lambda row: [int(n) for n in re.findall(r"\d{1,18}", items[row])])
