import json
from pathlib import Path

import pandas as pd
import pytest

from reprolib.errors import InputError
from reprolib.keypoints import KeyPointMatcher

FORMAT_1 = Path(__file__).with_name("format-1")


def test_a_matcher_of_format_1_gives_the_scores_that_it_gave_when_saved():
    arguments = pd.DataFrame({"arg_id": ["a"], "argument": ["Online hearings save travel time"]})
    points = {"time": "Online hearings save time", "fair": "Trials must be fair"}
    key_points = pd.DataFrame(points.items(), columns=["key_point_id", "key_point"])
    scores = KeyPointMatcher.load(FORMAT_1).scores(arguments, key_points)["a"]
    assert scores == pytest.approx({"time": 0.9886, "fair": 0.0076}, abs=1e-4)


def test_a_newer_format_is_refused_by_name(tmp_path):
    saved = json.loads((FORMAT_1 / "matcher.json").read_text())
    (tmp_path / "matcher.json").write_text(json.dumps(saved | {"format": 2}))
    with pytest.raises(InputError, match="format 2 needs a newer reprolib"):
        KeyPointMatcher.load(tmp_path)
