"""The names that people give to the columns of their tables, as ``aliases`` for ``read_table``.

Where a table has several of a column's names, the first in the list is taken.
"""

import re
import unicodedata
from collections.abc import Sequence

# One of these words in a column's name, in English or French, says that it holds no one's labels.
_ABOUT_RATINGS = re.compile(
    r"""(?: note | comment | commentaire | remark | remarque | observation | memo | feedback
    | rationale | justification | explanation | explication | reasoning | why | pourquoi
    | confidence | conf | confiance | certainty | certitude | uncertain(?:ty)? | (?:un)?sure
    | doubt | doute | difficulty | difficulte | flag(?:ged)?
    | consensus | gold | truth | finale? | majority | majorite | majoritaire | adjudicat\w+
    | resolved | resolution | reconciled | arbitrage | retenue? | definiti(?:f|ve) | reference
    | (?:dis)?agree(?:d|ment)? | (?:des)?accord | match
    | date | time | timestamp | duration | duree | temps | status | statut | count
    | page | paragraphe? | mean | average | median | moyenne | mediane | total
    )s?""",
    re.VERBOSE,
)
_WHOLE_TEXTS = ("body", "content", "judgment")
_SUBJECTS = ("subjects", "subject", "class", "category")

# Few names for labels and texts, since any other column of a wide table may be an annotator's.
RATINGS = {
    "item": ("item id", "sentence id", "id"),
    "annotator": ("annotator id", "rater", "coder", "worker", "worker id", "annotateur"),
    "label": ("rating", "role", "étiquette"),
    "document": ("document id", "doc", "doc id", "case", "case id"),
    "text": ("sentence", "texte"),
}
LABELLED_TEXTS = RATINGS | {
    "label": ("labels", *RATINGS["label"], *_SUBJECTS),
    "text": (*RATINGS["text"], *_WHOLE_TEXTS),
}
# A "document" may be a text here, but more often holds an id, so any other name comes first.
TEXTS_TO_AUGMENT = {
    "labels": ("label", *_SUBJECTS),
    "text": (*RATINGS["text"], *_WHOLE_TEXTS, "document"),
}
KEY_POINT_ANALYSIS = {
    "argument": ("arguments", "text"),
    "arg_id": ("argument_id", "id"),
    "key_point": ("key_points", "text"),
    "key_point_id": ("id",),
}


def name_words(name: str) -> list[str]:
    """The words of a column's name, in lower case and without accents.

    >>> name_words("finalLabel_2 (Inès)")
    ['final', 'label', '2', 'ines']
    """
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", plain).lower())


def is_about_ratings(name: str) -> bool:
    """Whether a column's name is that of notes, confidence, a settled label or bookkeeping."""
    words = name_words(name)
    return words in (["id"], ["start"], ["end"]) or any(map(_ABOUT_RATINGS.fullmatch, words))


def is_prose(cells: Sequence[str], *, words: int = 3) -> bool:
    """Whether these cells have at least so many ``words`` on average."""
    return sum(len(cell.split(maxsplit=50)) for cell in cells) >= words * max(1, len(cells))
