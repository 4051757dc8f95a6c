"""Training the context model, beside one fit of Xu et al.'s forest on the same sentences."""

from benchmarks.timing import Calls
from reprolib import corpora
from reprolib.roles import ContextModel
from reprolib.roles.comparison import SentenceBySentence
from reprolib.roles.forest import forest_pipeline
from reprolib.text import Document

# The forest's time grows faster than the data, and on all of `build` it takes minutes.
CASES = 150


def roles_training() -> Calls:
    train = [case for case in corpora.build() if case.meta["split"] == "train"][:CASES]

    def ours(cases: list[Document]) -> None:
        ContextModel().fit(cases)

    def theirs(cases: list[Document]) -> None:
        SentenceBySentence(forest_pipeline()).fit(cases)  # 100 trees, and no grid search

    size = f"{sum(len(case.sentences) for case in train):,} sentences, 13 roles"
    return Calls("scikit-learn random forest", size, ours, theirs, train)


ROWS = [roles_training]
