"""Describe a labelled corpus, as Xu et al. (2020) do in Tables 1 and 3 and Figure 1."""

from collections.abc import Iterable

import pandas as pd

from reprolib.text import Document, words
from reprolib.text.labels import NO_ROLE


def sentence_table(documents: Iterable[Document], *, unlabelled: str = NO_ROLE) -> pd.DataFrame:
    """A row for each sentence: its document, role, length in words, and position from 0 to 1.

    A role is the label in ``documents``, as it is written, or else ``unlabelled``.

    >>> document = Document.from_sentences(["Is it late?", "It is."], labels=["issue", ""], id="a")
    >>> sentence_table([document])
      document   role  words  position
    0        a  issue      3      0.25
    1        a  other      2      0.75
    """
    rows = [
        (
            document.id,
            sentence.label or unlabelled,
            len(words(sentence.text)),
            (place + 0.5) / len(document.sentences),
        )
        for document in documents
        for place, sentence in enumerate(document.sentences)
    ]
    return pd.DataFrame(rows, columns=["document", "role", "words", "position"])


def role_statistics(sentences: pd.DataFrame) -> pd.DataFrame:
    """For each role in a :func:`sentence_table`: its sentences, their share and mean length, the
    documents that have it and their share, and how many times larger the largest role is.

    >>> document = Document.from_sentences(["Is it late?", "It is."], labels=["issue", ""], id="a")
    >>> role_statistics(sentence_table([document]))
           sentences  share  mean_words  documents  coverage  imbalance
    role
    issue          1    0.5         3.0          1       1.0        1.0
    other          1    0.5         2.0          1       1.0        1.0
    """
    roles = sentences.groupby("role")
    counts, documents = roles.size(), roles["document"].nunique()
    return pd.DataFrame(
        {
            "sentences": counts,
            "share": counts / len(sentences),
            "mean_words": roles["words"].mean(),
            "documents": documents,
            "coverage": documents / sentences["document"].nunique(),
            "imbalance": counts.max() / counts,
        }
    )
