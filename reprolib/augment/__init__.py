"""Text augmentation that never damages a legal term (Csányi and Orosz, 2021).

>>> from reprolib.augment import Delete, Protection
>>> delete = Delete(rate=1, protection=Protection(["quiet enjoyment"]))
>>> delete.augment("The tenant has not had any quiet enjoyment since.")[0].text
'tenant not quiet enjoyment.'
"""

from typing import TYPE_CHECKING

from reprolib.augment.base import Augmenter
from reprolib.augment.edits import Augmented, Edit
from reprolib.augment.methods import METHODS, make_augmenter
from reprolib.augment.methods.embeddings import FastText, Word2Vec
from reprolib.augment.methods.in_turn import InTurn
from reprolib.augment.methods.rewriting import Generate, MaskedWords, RoundTrip
from reprolib.augment.methods.sentences import (
    BorrowSentences,
    Clip,
    DropSentences,
    ShuffleSentences,
)
from reprolib.augment.methods.similarity import close_to_original
from reprolib.augment.methods.thesaurus import Thesaurus
from reprolib.augment.methods.words import (
    Counterfactual,
    Delete,
    DropStopWords,
    Insert,
    Swap,
    Synonym,
)
from reprolib.augment.protection import UNPROTECTED, Protection, read_terms
from reprolib.lazy import late_imports

if TYPE_CHECKING:
    from reprolib.augment.subjects import *  # noqa: F403

_SUBJECTS = [
    "BinaryRelevance", "Chain", "LabelPowerset", "LabelSmote", "MultiLabelKNN", "ScaledRidge",
    "SubjectBlend", "SubjectRidge", "TextSampler", "TunedThreshold", "WordWeights",
    "compare_augmenters", "controls", "label_matrix", "mean_f1", "mine_terms", "run_trials",
]  # fmt: skip
__all__ = [
    "METHODS", "UNPROTECTED", "Augmented", "Augmenter", "BorrowSentences", "Clip",
    "Counterfactual", "Delete", "DropSentences", "DropStopWords", "Edit", "FastText", "Generate",
    "InTurn", "Insert", "MaskedWords", "Protection", "RoundTrip", "ShuffleSentences", "Swap",
    "Synonym", "Thesaurus", "Word2Vec", "close_to_original", "make_augmenter", "read_terms",
]  # fmt: skip
__all__ += _SUBJECTS
# scikit-learn takes longer to load than a command takes to run.
__getattr__ = late_imports(__name__, _SUBJECTS, ["subjects"])
