"""Whole commands, on small and large inputs, beside the scripts in ``peers/``."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import joblib
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.agreement import crowd_ratings
from benchmarks.timing import Commands
from reprolib import corpora
from reprolib.corpora.glossaries import glossaries
from reprolib.corpora.kpa import kpa
from reprolib.corpora.sample.examples import write_examples
from reprolib.pretrained import model_path
from reprolib.text.encoders import MINILM, MPNET


@cache
def judgments(count: int, words: int) -> list[str]:
    """Judgments of the UK Supreme Court, each cut to its last words, where its order is."""
    pieces = (re.findall(r"\S+\s*", case.text) for case in corpora.uk_abs())
    texts = ["".join(each[-words:]) for each in pieces if len(each) >= words][:count]
    assert len(texts) == count
    return texts


def _write_judgments(folder: Path, count: int, words: int) -> tuple[list[Path], str]:
    files = [folder / f"{number:03}.txt" for number in range(count)]
    for file, text in zip(files, judgments(count, words), strict=True):
        file.write_text(text, encoding="utf-8")
    return files, f"{count} × {words:,} words"


def summary(command: str, count: int, words: int, folder: Path) -> Commands:
    files, size = _write_judgments(folder, count, words)
    return Commands("sumy LexRank", size, [command, *files], ["sumy_lexrank", *files])


def labels(command: str, count: int, folder: Path) -> Commands:
    """A user without our rules or model would label sentences with a classifier of their own."""
    files, size = _write_judgments(folder, count, 10_000)
    sentences = [sentence for case in corpora.build()[:100] for sentence in case.sentences]
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LinearSVC())
    model.fit([s.text for s in sentences], [s.label for s in sentences])
    joblib.dump(model, saved := folder / "classifier.joblib")
    theirs = ["saved_classifier", saved, *files]
    return Commands("a saved scikit-learn pipeline", size, [command, *files], theirs)


def match(folder: Path, *, large: bool) -> Commands:
    write_examples(folder)
    tables = [folder / "arguments.csv", folder / "key_points.csv"]
    for table, frame in zip(tables, kpa("test")[:2] if large else (), strict=False):
        frame.to_csv(table, index=False)
    size = "{} arguments, {} key points".format(*(len(pd.read_csv(table)) for table in tables))
    theirs = ["nearest_key_point", model_path(MPNET), *tables]
    return Commands("sentence-transformers", size, ["match", *tables], theirs)


def keystatements(folder: Path, *, large: bool) -> Commands:
    write_examples(folder)
    post, topic = folder / "post.txt", "Small claims should be heard online"
    if large:
        post.write_text(judgments(1, 10_000)[0], encoding="utf-8")
    size = f"{len(post.read_text(encoding='utf-8').split()):,} words"
    theirs = ["nearest_sentences", model_path(MINILM), post, topic]
    ours = ["keystatements", post, "--topic", topic]
    return Commands("sentence-transformers", size, ours, theirs)


def agree(items: int, folder: Path) -> Commands:
    table = folder / "ratings.csv"
    crowd_ratings(items, crowd=2, each=2).to_csv(table, index=False)
    size, peer = f"{items:,} items, 2 annotators", "scikit-learn and krippendorff"
    return Commands(peer, size, ["agree", table], ["kappa_and_alpha", table])


def augment(count: int, folder: Path) -> Commands:
    table, terms = folder / "texts.csv", folder / "terms.txt"
    pd.DataFrame({"text": judgments(count, 2000)}).to_csv(table, index=False)
    terms.write_text("\n".join(glossaries()), encoding="utf-8")
    ours = ["augment", table, "--method", "delete", "--protect", terms]
    return Commands("nlpaug", f"{count} × 2,000 words", ours, ["nlpaug_delete", table, terms])


ROWS: dict[str, Callable[[Path], Commands]] = {
    "command_summarize_small": partial(summary, "summarize", 1, 1000),
    "command_summarize": partial(summary, "summarize", 1, 10_000),
    "command_summarize_large": partial(summary, "summarize", 1, 40_000),
    "command_digest_small": partial(summary, "digest", 1, 10_000),
    "command_digest_large": partial(summary, "digest", 200, 10_000),
    "command_outcome_small": partial(labels, "outcome", 1),
    "command_outcome_large": partial(labels, "outcome", 200),
    "command_roles_small": partial(labels, "roles", 1),
    "command_roles_large": partial(labels, "roles", 200),
    "command_match_small": partial(match, large=False),
    "command_match_large": partial(match, large=True),
    "command_keystatements_small": partial(keystatements, large=False),
    "command_keystatements_large": partial(keystatements, large=True),
    "command_agree_small": partial(agree, 200),
    "command_agree_large": partial(agree, 50_000),
    "command_augment_small": partial(augment, 1),
    "command_augment_large": partial(augment, 500),
}
