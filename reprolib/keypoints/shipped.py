"""The recipe of the models that ship in ``models/``.

None of them sees KPA's test split. The ``tuned`` matcher is the one that notebook 07 trains.
"""

from pathlib import Path

from reprolib.corpora.cmv import cmv
from reprolib.corpora.kpa import kpa
from reprolib.corpora.room_for_debate import room_for_debate
from reprolib.evaluation import split_cases
from reprolib.keypoints.matching.finetuning import fine_tune
from reprolib.keypoints.matching.matcher import MODELS, KeyPointMatcher
from reprolib.keypoints.matching.stand_in import tiny_model
from reprolib.keypoints.segmenting.segmenter import KeyStatementSegmenter
from reprolib.text.encoders import MINILM, MPNET, SentenceEncoder

PATH = MODELS


def remake(out: Path, *, sample: bool = False) -> None:
    """Train the segmenter and both matchers again, and save them.

    Args:
        out: The folder for ``segmenter.json``, ``quick`` and ``tuned``.
        sample: Try the recipe on the fictional sample, with a stand-in for the encoders.
    """
    train, dev = kpa("train", sample=sample), kpa("dev", sample=sample)
    small, large = MINILM, MPNET
    if sample:
        small = large = tiny_model(train.arguments["argument"])
    # The examples of wording are notebook 06's training comments: the first two of its parts.
    comments = room_for_debate(sample=sample)
    shares = [1, 1, 1, 1] if sample else [12, 8, 7, 73]
    parts = split_cases([comment.meta["thread"] for comment in comments], shares)
    examples = [comments[row] for rows in parts[:2] for row in rows]
    segmenter = KeyStatementSegmenter(SentenceEncoder(small)).fit(cmv(sample=sample), examples)
    segmenter.save(out / "segmenter.json")
    KeyPointMatcher(SentenceEncoder(small)).fit(dev).save(out / "quick")
    KeyPointMatcher(fine_tune(train, base=large)).fit(dev).save(out / "tuned")


if __name__ == "__main__":
    from reprolib.cli import main

    main("train", "keypoints")
