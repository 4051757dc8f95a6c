"""Training the context model, beside one fit of Xu et al.'s forest on the same sentences."""

from collections.abc import Iterator

from benchmarks.timing import Result, compare
from reprolib import corpora
from reprolib.roles import ContextModel
from reprolib.roles.comparison import SentenceBySentence
from reprolib.roles.forest import forest_pipeline

# The forest's time grows faster than the data, and on all of `build` it takes minutes.
CASES = 150


def run() -> Iterator[Result]:
    train = [case for case in corpora.build() if case.meta["split"] == "train"][:CASES]
    forest = SentenceBySentence(forest_pipeline())  # 100 trees, and no grid search
    yield compare(
        "roles_training",
        peer="scikit-learn random forest",
        size=f"{sum(len(case.sentences) for case in train):,} sentences, 13 roles",
        ours=lambda: ContextModel().fit(train),
        theirs=lambda: forest.fit(train),
    )
