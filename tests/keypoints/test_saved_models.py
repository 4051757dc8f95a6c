import json
import re
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save

from reprolib import keypoints
from reprolib.corpora.cmv import cmv
from reprolib.corpora.kpa import kpa
from reprolib.errors import InputError
from reprolib.keypoints import KeyPointMatcher, KeyStatementSegmenter
from reprolib.keypoints.segmenting.segmenter import SHIPPED
from reprolib.keypoints.shipped import remake

FORMAT_1 = Path(__file__).with_name("format-1")


def test_a_matcher_of_format_1_gives_the_scores_that_it_gave_when_saved():
    arguments = pd.DataFrame({"arg_id": ["a"], "argument": ["Online hearings save travel time"]})
    points = {"time": "Online hearings save time", "fair": "Trials must be fair"}
    key_points = pd.DataFrame(points.items(), columns=["key_point_id", "key_point"])
    scores = KeyPointMatcher.load(FORMAT_1).scores(arguments, key_points)["a"]
    assert scores == pytest.approx({"time": 0.9886, "fair": 0.0076}, abs=1e-4)


def refused(load, path, reason="damaged"):
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*({reason})") as error:
        load()
    assert "\n" not in str(error.value)
    assert str(error.value).count(str(path)) == 1


def edited(source, keys, value):
    """A file's JSON with one field changed, or removed if the value is ``...``."""
    saved = json.loads(source.read_text())
    parent = reduce(getitem, keys[:-1], saved)
    if value is ...:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value
    return json.dumps(saved)


@pytest.mark.parametrize("kind", ["matcher", "segmenter"])
def test_a_file_that_is_cut_short_or_of_another_kind_or_newer(kind, tmp_path):
    path, own, other = tmp_path / "matcher.json", FORMAT_1 / "matcher.json", SHIPPED
    if kind == "segmenter":
        own, other = other, own

    def load():
        return (
            KeyPointMatcher.load(tmp_path)
            if kind == "matcher"
            else KeyStatementSegmenter.load(path)
        )

    for content in (own.read_bytes()[:700], other.read_bytes(), b"[]", b"\xff\x00PK", b""):
        path.write_bytes(content)
        refused(load, path, "damaged|empty")
    path.write_text(edited(own, ["format"], 3))
    refused(load, path, "format 3.*upgrade reprolib")
    path.write_bytes(own.read_bytes())
    assert load().weights_


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["format"], "1"),
        (["encoder"], ...),
        (["encoder"], "spelling"),
        (["encoder"], {"name": 7, "adapter": False}),
        (["encoder"], {"name": "x", "adapter": "no"}),
        (["encoder"], {"name": "x"}),
        (["encoder", "spelling"], 0),
        (["encoder", "spelling"], 10**15),
        (["thresholds", "rivals"], ...),
        (["thresholds", "rivals"], 7),
        (["thresholds", "rivals"], np.nan),
        (["weights"], []),
        (["weights", "topic, rivals"], ...),
        (["weights", "topic, rivals", "cosine"], ...),
        (["weights", "topic, rivals", "cosine"], "1.5"),
        (["weights", "topic, rivals", "cosine"], np.nan),
        (["weights", "topic, rivals", "unknown"], 1),
    ],
)
def test_a_matcher_with_a_bad_field(keys, value, tmp_path):
    path = tmp_path / "matcher.json"
    path.write_text(edited(FORMAT_1 / "matcher.json", keys, value))
    refused(lambda: KeyPointMatcher.load(tmp_path), path, "damaged|do not fit")


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["encoder"], ...),
        (["encoder"], 7),
        (["encoder"], ""),
        (["threshold"], "high"),
        (["threshold"], 7),
        (["weights", "opinion"], ...),
        (["weights", "opinion"], np.nan),
        (["wording"], [{}, {}]),
        (["wording", 1], ...),
        (["wording", 0, "7"], ...),
        (["wording", 1, "385"], ...),
        (["wording", 1, "7"], np.inf),
    ],
)
def test_a_segmenter_with_a_bad_field(keys, value, tmp_path):
    path = tmp_path / "segmenter.json"
    path.write_text(edited(SHIPPED, keys, value))
    refused(lambda: KeyStatementSegmenter.load(path), path, "damaged|do not fit|from 0 to 1")


def test_a_segmenter_whose_encoder_has_another_size(tiny, tmp_path):
    path = tmp_path / "segmenter.json"
    path.write_text(edited(SHIPPED, ["encoder"], tiny))
    segmenter = KeyStatementSegmenter.load(path)
    refused(lambda: segmenter.predict(cmv(sample=True)[:1]), path, "not for this encoder")


def test_a_bad_adapter(tiny, tmp_path):
    encoder = {"name": tiny, "adapter": True}
    (tmp_path / "matcher.json").write_text(edited(FORMAT_1 / "matcher.json", ["encoder"], encoder))
    path, layer = tmp_path / "adapter.safetensors", "encoder.layer.1.output.dense"
    up, down = np.zeros((64, 8), np.float16), np.zeros((8, 64), np.float16)

    def adapter(layer=layer, **matrices):
        return save({f"{layer}.{name}": matrix.copy() for name, matrix in matrices.items()})

    refused(lambda: KeyPointMatcher.load(tmp_path), path, "")
    for content in (
        b"",
        adapter(),
        adapter(up=up, down=down)[:-10],
        (Path(tiny) / "model.safetensors").read_bytes(),
        adapter(up=up),
        adapter(up=up, down=down, scale=up),
        adapter(up=up, down=down > 0),
        adapter(up=up, down=down[:4]),
        adapter(up=up[:1], down=down),
        adapter(up=up + np.nan, down=down),
        adapter("encoder.layer.9.output.dense", up=up, down=down),
    ):
        path.write_bytes(content)
        refused(lambda: KeyPointMatcher.load(tmp_path), path, "damaged|empty")
    path.write_bytes(adapter(up=up, down=down))
    assert KeyPointMatcher.load(tmp_path).encoder.adapter == path.read_bytes()


def test_the_recipe_of_the_shipped_models_runs_on_the_sample(tmp_path):
    remake(tmp_path, sample=True)
    assert any(KeyStatementSegmenter.load(tmp_path / "segmenter.json").predict(cmv(sample=True)))
    test = kpa("test", sample=True)
    for name, tuned in (("quick", False), ("tuned", True)):
        matcher = KeyPointMatcher.load(tmp_path / name)
        assert bool(matcher.encoder.adapter) == tuned
        assert len(matcher.predict(*test[:2])) == len(test.arguments)


def test_the_linker_keeps_the_posters_name_too():
    assert keypoints.Matcher is keypoints.Linker
