"""Rulings of the French Cour de cassation, with the court's own summaries."""

import html
import json

from reprolib.corpora.fetching import fetch
from reprolib.corpora.sample import stand_ins
from reprolib.corpora.sources import SOURCES
from reprolib.text import Document


def cassation(*, sample: bool = False) -> list[Document]:
    """The 153 rulings that have a summary, from Judilibre; nearly all are the social chamber's.

    - ``sentences``: split here, unlabelled. ``language`` is ``fr``.
    - ``meta``: ``corpus``; ``summary`` (the *sommaire*, which has no sections); ``outcome`` (in
      the court's words: mostly ``Cassation`` or ``Rejet``); ``year``.

    >>> cassation(sample=True)[0].language
    'fr'
    """
    if sample:
        return list(stand_ins.cassation())
    records = json.loads((fetch("cassation") / SOURCES["cassation"].file).read_bytes())
    return [
        Document.from_text(
            html.unescape(record["texte"]),
            id=key,
            language="fr",
            meta={
                "corpus": "cassation",
                "summary": html.unescape(record["sommaire"]).strip(),
                "outcome": record["sol"],
                "year": int(record["date"][:4]),
            },
        )
        for key, record in records.items()
        if record["sommaire"]
    ]
