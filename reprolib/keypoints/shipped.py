"""Make the models that ship in ``models/`` again: ``python -m reprolib.keypoints.shipped``.

None of them sees KPA's test split. The ``tuned`` matcher is the one that notebook 07 trains.
"""

from reprolib.corpora.cmv import cmv
from reprolib.corpora.kpa import kpa
from reprolib.corpora.room_for_debate import room_for_debate
from reprolib.evaluation import split_cases
from reprolib.keypoints.matching.finetuning import fine_tune
from reprolib.keypoints.matching.matcher import MODELS, KeyPointMatcher
from reprolib.keypoints.segmenting.segmenter import SHIPPED, KeyStatementSegmenter
from reprolib.text.encoders import SentenceEncoder


def train_segmenter() -> KeyStatementSegmenter:
    """Learn from the opening posts, with notebook 06's training comments as examples."""
    comments = room_for_debate()
    parts = split_cases([comment.meta["thread"] for comment in comments], [12, 8, 7, 73])
    examples = [comments[row] for rows in parts[:2] for row in rows]
    return KeyStatementSegmenter(SentenceEncoder()).fit(cmv(), examples)


if __name__ == "__main__":
    train_segmenter().save(SHIPPED)
    KeyPointMatcher(SentenceEncoder()).fit(kpa("dev")).save(MODELS / "quick")
    KeyPointMatcher(fine_tune(kpa("train"))).fit(kpa("dev")).save(MODELS / "tuned")
