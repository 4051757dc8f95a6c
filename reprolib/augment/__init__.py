"""Text augmentation that never damages a legal term (Csányi and Orosz, 2021).

>>> from reprolib.augment import Delete, Protection
>>> delete = Delete(rate=1, protection=Protection(["quiet enjoyment"]))
>>> delete.augment("The tenant has not had any quiet enjoyment since.")[0].text
'tenant not quiet enjoyment.'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reprolib.augment.base import Augmenter
from reprolib.augment.edits import Augmented, Edit
from reprolib.augment.embeddings import FastText, Word2Vec
from reprolib.augment.methods import METHODS, InTurn, make_augmenter
from reprolib.augment.protection import UNPROTECTED, Protection, read_terms
from reprolib.augment.rewriting import Generate, MaskedWords, RoundTrip
from reprolib.augment.sentences import BorrowSentences, Clip, DropSentences, ShuffleSentences
from reprolib.augment.thesaurus import Thesaurus
from reprolib.augment.words import Counterfactual, Delete, DropStopWords, Insert, Swap, Synonym

# These need scikit-learn, which takes longer to import than a command takes to run.
if TYPE_CHECKING:
    from reprolib.augment.subjects.blend import SubjectBlend, subject_cues
    from reprolib.augment.subjects.comparison import (
        compare_augmenters,
        controls,
        mean_f1,
        run_trials,
    )
    from reprolib.augment.subjects.features import WordWeights
    from reprolib.augment.subjects.mining import mine_terms
    from reprolib.augment.subjects.multilabel import (
        BinaryRelevance,
        Chain,
        LabelPowerset,
        MultiLabelKNN,
        TunedThreshold,
    )
    from reprolib.augment.subjects.ridge import SubjectRidge
    from reprolib.augment.subjects.sampling import LabelSmote, TextSampler, label_matrix

_LATE = ("sampling", "features", "multilabel", "mining", "ridge", "comparison", "blend")

__all__ = [
    "METHODS", "UNPROTECTED", "Augmented", "Augmenter", "BinaryRelevance", "BorrowSentences",
    "Chain", "Clip", "Counterfactual", "Delete", "DropSentences", "DropStopWords", "Edit",
    "FastText", "Generate", "InTurn", "Insert", "LabelPowerset", "LabelSmote", "MaskedWords",
    "MultiLabelKNN", "Protection", "RoundTrip", "ShuffleSentences", "SubjectBlend", "SubjectRidge",
    "Swap", "Synonym", "TextSampler", "Thesaurus", "TunedThreshold", "Word2Vec", "WordWeights",
    "compare_augmenters", "controls", "label_matrix", "make_augmenter", "mean_f1", "mine_terms",
    "read_terms", "run_trials", "subject_cues",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module in _LATE if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.subjects.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
