"""The names that people give to the columns of their tables, as ``aliases`` for ``read_table``.

Where a table has several of a column's names, the first in the list is taken.
"""

_WHOLE_TEXTS = ("body", "content", "judgment")
_SUBJECTS = ("subjects", "subject", "class", "category")

# Few names for labels and texts, since any other column of a wide table may be an annotator's.
RATINGS = {
    "item": ("item id", "sentence id", "id"),
    "annotator": ("annotator id", "rater", "coder", "worker", "worker id"),
    "label": ("rating", "role"),
    "document": ("document id", "doc", "doc id", "case", "case id"),
    "text": ("sentence",),
}
LABELLED_TEXTS = RATINGS | {
    "label": ("labels", *RATINGS["label"], *_SUBJECTS),
    "text": (*RATINGS["text"], *_WHOLE_TEXTS),
}
# Nothing groups these texts, so a "document" is a text and not an id.
TEXTS_TO_AUGMENT = {
    "labels": ("label", *_SUBJECTS),
    "text": (*RATINGS["text"], "document", *_WHOLE_TEXTS),
}
KEY_POINT_ANALYSIS = {
    "argument": ("arguments", "text"),
    "arg_id": ("argument_id", "id"),
    "key_point": ("key_points", "text"),
    "key_point_id": ("id",),
}
