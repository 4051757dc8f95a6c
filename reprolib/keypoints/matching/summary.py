"""What users want from matching: each key point's share, and key points where none are given."""

import re

import numpy as np
import pandas as pd

from reprolib.errors import InputError
from reprolib.keypoints.matching.features import encode_groups, without_direction
from reprolib.keypoints.matching.groups import Group, groups_of
from reprolib.keypoints.segmenting.clauses import split_clauses
from reprolib.keypoints.segmenting.segmenter import KeyStatementSegmenter
from reprolib.text import Document, words
from reprolib.text.encoders import Encoder

NO_MATCH = "no match"
_MOST_CANDIDATES = 200
_IDEAL_WORDS = 8
_RELATED = 0.35  # a cosine below this says nothing for a candidate
_SAME_POINT = 0.7
_LOOSE_ENDS = re.compile(r"^(?:and|but|because|since|so|yet) | ?[,;:]$")


def key_point_shares(
    matches: pd.DataFrame, arguments: pd.DataFrame, key_points: pd.DataFrame
) -> pd.DataFrame:
    """For each topic and stance, how many arguments each key point has, largest first.

    A last row counts those with no match, so a group's shares add up to 1.

    Args:
        matches: What ``KeyPointMatcher.predict`` gave.
        arguments: The table that it was given.
        key_points: Likewise.

    >>> arguments = pd.DataFrame({"arg_id": [1, 2], "argument": ["Too dear.", "Hello."]})
    >>> key_points = pd.DataFrame({"key_point_id": ["k"], "key_point": ["Cost"]})
    >>> matches = pd.DataFrame({"arg_id": [1, 2], "key_point_id": ["k", None]})
    >>> key_point_shares(matches, arguments, key_points)[["key_point", "share"]].values.tolist()
    [['Cost', 0.5], ['no match', 0.5]]
    """
    chosen, rows = matches.set_index("arg_id")["key_point_id"], []
    for group in groups_of(arguments, key_points):
        topic, stance, own, points = group
        counts = chosen.loc[own["arg_id"]].value_counts()
        named = points[["key_point_id", "key_point"]].to_numpy().tolist()
        firsts = set(group.first_listings().tolist())
        parts = [(id, text, counts.get(id, 0)) for id, text in named]
        parts = [part for at, part in enumerate(parts) if at in firsts or part[2]]
        parts.sort(key=lambda part: -part[2])
        parts.append((None, NO_MATCH, len(own) - counts.sum()))
        rows += [(topic, stance, id, text, n, n / len(own)) for id, text, n in parts]
    columns = ["topic", "stance", "key_point_id", "key_point", "arguments", "share"]
    return pd.DataFrame(rows, columns=columns)


def propose_key_points(
    arguments: pd.DataFrame,
    *,
    encoder: Encoder,
    segmenter: KeyStatementSegmenter,
    count: int = 5,
) -> pd.DataFrame:
    """Up to ``count`` key points for each topic and stance, quoted from the arguments.

    The candidates are the key statements of the longer arguments and the clauses of the short.
    Each turn takes the one that adds most to how well the arguments are represented, with a
    preference for the brief. The result has the columns of a table of key points.

    Args:
        arguments: Has ``arg_id`` and ``argument``, and perhaps ``topic`` and ``stance``.
        encoder: Turns texts into unit vectors.
        segmenter: Finds the key statements of arguments that have over two sentences.
        count: The most key points for each topic and stance.
    """
    if count < 1:
        raise InputError("at least one key point must be proposed")
    keys = [column for column in ("topic", "stance") if column in arguments]
    anything = pd.DataFrame({"key_point_id": ["-"], "key_point": ["-"]})
    groups = [
        group._replace(key_points=pd.DataFrame({"key_point": _candidates(group, segmenter)}))
        for group in groups_of(arguments, anything)
    ]
    rows = []
    for group, (own, candidates, topic) in zip(groups, encode_groups(groups, encoder), strict=True):
        if group.topic:
            own = without_direction(own, topic[0])
            candidates = without_direction(candidates, topic[0])
        texts = group.key_points["key_point"].tolist()
        brevity = np.array([max(len(words(text)), _IDEAL_WORDS) for text in texts]) ** -0.5
        cosines, best_cosine = own @ candidates.T, np.full((len(own), 1), _RELATED, np.float32)
        for turn in range(count):
            # A candidate gains by each argument that is closer to it than to those chosen so far.
            gains = np.maximum(cosines - best_cosine, 0).sum(axis=0) * brevity
            if turn and gains.max() <= 0:
                break
            best = gains.argmax()
            best_cosine = np.maximum(best_cosine, cosines[:, [best]])
            brevity[candidates @ candidates[best] > _SAME_POINT] = 0
            rows.append({"key_point": texts[best], **group.arguments[keys].iloc[0]})
    table = pd.DataFrame(rows)
    table.insert(0, "key_point_id", [f"kp_{number + 1}" for number in range(len(table))])
    return table


def _candidates(group: Group, segmenter: KeyStatementSegmenter) -> list[str]:
    texts = list(dict.fromkeys(map(str, group.arguments["argument"])))
    documents = [Document.from_text(text) for text in texts]
    long = [document for document in documents if len(document.sentences) > 2]
    topics = [group.topic if words(group.topic) else document.text for document in long]
    found = segmenter.predict(long, topics) if long else []
    statements = [d.text[a:b] for d, own in zip(long, found, strict=True) for a, b, _ in own]
    statements += [c.text for d in documents if len(d.sentences) <= 2 for c in split_clauses(d)]
    tidy = dict.fromkeys(_LOOSE_ENDS.sub("", " ".join(text.split())) for text in statements)
    usable = [text for text in tidy if len(words(text)) >= 3] or texts
    return sorted(usable, key=lambda text: abs(len(words(text)) - _IDEAL_WORDS))[:_MOST_CANDIDATES]
