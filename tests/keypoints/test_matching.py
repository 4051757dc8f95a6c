import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from reprolib import keypoints
from reprolib.cli.match import commands
from reprolib.corpora.cmv import cmv
from reprolib.corpora.kpa import kpa
from reprolib.corpora.sample import FOLDER
from reprolib.errors import InputError
from reprolib.keypoints import KeyPointMatcher, average_precisions
from reprolib.keypoints.matching.opposites import contradicts
from reprolib.keypoints.matching.precision import top_half
from reprolib.text.encoders import MINILM, MPNET, SentenceEncoder, SpellingEncoder

TRAIN, DEV, TEST = (kpa(split, sample=True) for split in ("train", "dev", "test"))
ARGUMENTS = "arg_id,argument,topic,stance\n1,fines hurt the poor,Fines,1\n"
KEY_POINTS = "key_point_id,key_point,topic,stance\nk,Fines hurt the poor,Fines,1\n"


def mean_scores(predictions, split):
    return average_precisions(predictions, split)[keypoints.MEASURES].mean().tolist()


def gold_scores(split):
    return {
        arg_id: dict(zip(group.key_points["key_point_id"], row, strict=True))
        for group in keypoints.groups_of(split.arguments, split.key_points)
        for arg_id, row in zip(
            group.arguments["arg_id"],
            np.nan_to_num(group.label_matrix(split.labels), nan=0.5),
            strict=True,
        )
    }


@pytest.fixture(scope="module")
def matcher():
    return KeyPointMatcher(SpellingEncoder()).fit(TRAIN)


@pytest.fixture
def match(matcher, tmp_path):
    matcher.save(tmp_path / "model")

    def run(arguments, key_points, *options):
        (tmp_path / "a.csv").write_text(arguments, encoding="utf-8")
        (tmp_path / "k.csv").write_text(key_points, encoding="utf-8")
        files = [tmp_path / "a.csv", tmp_path / "k.csv", "--model", tmp_path / "model"]
        return CliRunner().invoke(commands, [*map(str, files), *options], catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("scores", "labels", "expected", "reason"),
    [
        ([6, 5, 4, 3, 2, 1], [1, None, 1, 0, 0, 0], [5 / 9, 1, 5 / 6, 1], "the worked example"),
        ([2, 2, 1, 1], [1, 0, 1, 1], [0.25, 0.25, 0.5, 0.5], "tied pairs share their precision"),
        ([3, 2, 1], [0, 1, 1], [0, 0, 0, 0], "half is rounded down"),
        ([0.5, None, None, None], [1, 0, 0, 0], [0.25, 0.25, 0.5, 0.5], "no answer goes on top"),
    ],
)
def test_one_group(scores, labels, expected, reason):
    result = top_half(np.array(scores, float), np.array(labels, float))
    assert list(result.values()) == pytest.approx(expected), reason


def test_unknown_ids_are_ignored_and_other_groups_refused():
    assert mean_scores({"arg_8_0": {"unknown": 1}}, TEST) == [0, 0, 0, 0]
    with pytest.raises(InputError, match="another topic or stance"):
        average_precisions({"arg_8_0": {"kp_9_a": 1}}, TEST)


def test_on_a_tie_the_first_listed_wins():
    right = mean_scores({"arg_8_0": {"kp_8_a": 1, "kp_8_b": 1}}, TEST)
    assert right[0] > mean_scores({"arg_8_0": {"kp_8_b": 1, "kp_8_a": 1}}, TEST)[0] == 0


@pytest.mark.parametrize(
    ("name", "sizes", "ceiling"),
    [("dev", [932, 36, 3458], 0.9703), ("test", [723, 33, 3426], 0.9901)],
)
def test_the_official_scorers_values_for_the_labels(mirror, name, sizes, ceiling):
    split = kpa(name)
    assert list(map(len, split)) == sizes
    assert mean_scores(gold_scores(split), split)[:2] == pytest.approx([ceiling, 1], abs=5e-5)
    assert mean_scores({}, split) == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("removed", "expected"),
    [(False, [0.3270, 0.4639, 0.6917, 0.7386]), (True, [0.6009, 0.7619, 0.8269, 0.9073])],
)
def test_the_official_scorers_values_for_minilm(mirror, downloaded, removed, expected):
    split = kpa("test")
    scores = keypoints.cosine_scores(*split[:2], encoder=downloaded(MINILM), topic_removed=removed)
    assert mean_scores(scores, split) == pytest.approx(expected, abs=5e-4)


def test_no_topic_is_in_two_splits(mirror):
    topics = [kpa(split).arguments["topic"].unique() for split in ("train", "dev", "test")]
    assert len(set(np.concatenate(topics))) == sum(map(len, topics)) == 31


def test_a_topics_matches_depend_on_no_other_topic_and_change_no_weight(matcher):
    before = json.dumps([matcher.weights_, matcher.thresholds_])
    whole = matcher.predict(*TEST[:2])
    part = matcher.predict(TEST.arguments[:8], TEST.key_points)
    pd.testing.assert_frame_equal(whole[:8], part)
    assert json.dumps([matcher.weights_, matcher.thresholds_]) == before


def test_a_crowds_order_and_copies_change_nothing(matcher):
    texts = TRAIN.arguments["argument"].tolist()
    points = TRAIN.key_points[["key_point_id", "key_point"]]

    def scores(texts):
        arguments = pd.DataFrame({"arg_id": range(len(texts)), "argument": texts})
        return dict(zip(texts, matcher.predict(arguments, points)["score"], strict=True))

    assert scores(texts) == pytest.approx(scores(texts[::-1] + texts[:1] * 50), abs=1e-5)


def test_fine_tuning_gives_the_same_weights_on_any_number_of_cores(tiny, tmp_path, monkeypatch):
    adapters = set()
    for jobs in "12":
        monkeypatch.setenv("REPROLIB_JOBS", jobs)
        monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path / jobs))
        adapters.add(keypoints.fine_tune(TRAIN, base=tiny, layers=1, epochs=2).adapter)
    assert len(adapters) == 1


def test_fine_tuning_learns_and_survives_saving(tiny, tmp_path):
    tuned = keypoints.fine_tune(TRAIN, base=tiny, layers=1, epochs=25, learning_rate=0.02)
    before, after = (
        mean_scores(keypoints.cosine_scores(*TRAIN[:2], encoder=e, topic_removed=True), TRAIN)[0]
        for e in (SentenceEncoder(tiny), tuned)
    )
    assert after > before
    fitted = KeyPointMatcher(tuned).fit(DEV)
    fitted.save(tmp_path)
    assert KeyPointMatcher.load(tmp_path).scores(*TEST[:2]) == fitted.scores(*TEST[:2])
    with pytest.raises(InputError, match="adapter is damaged"):
        SentenceEncoder(tiny, b"cut short")(["text"])


def test_shares_add_up(matcher):
    shares = keypoints.key_point_shares(matcher.predict(*TEST[:2]), *TEST[:2])
    assert shares.groupby(["topic", "stance"])["share"].sum().tolist() == pytest.approx([1] * 3)
    assert shares["arguments"].sum() == len(TEST.arguments)


def test_proposed_key_points_are_quoted_and_can_be_matched(matcher):
    post, *others = cmv(sample=True)
    segmenter = keypoints.KeyStatementSegmenter(SpellingEncoder()).fit(others)
    long = pd.DataFrame([["long", post.text, post.meta["topic"], 1]], columns=list(TEST.arguments))
    arguments = pd.concat([TEST.arguments, long])
    points = keypoints.propose_key_points(
        arguments, encoder=SpellingEncoder(), segmenter=segmenter, count=2
    )
    assert points.groupby(["topic", "stance"]).size().between(1, 2).all()
    assert all(point in " ".join(arguments["argument"]) for point in points["key_point"])
    assert "plumber" not in " ".join(points["key_point"])
    assert matcher.predict(arguments, points)["key_point_id"].notna().any()


@pytest.mark.parametrize(
    ("arguments", "key_points"),
    [
        (ARGUMENTS, KEY_POINTS),
        (ARGUMENTS.replace("Fines,1", " FINES ,pro"), KEY_POINTS),
        (ARGUMENTS.replace("Fines,1", "Fines.,+1.00"), KEY_POINTS),
        (ARGUMENTS, "key_point_id,key_point\nk,Fines hurt the poor\n"),
        ("ID;Text\n1;fines hurt the poor\n", KEY_POINTS),
        (ARGUMENTS.replace("Fines,1", ","), KEY_POINTS.replace("Fines,1", ",")),
    ],
)
def test_tables_as_people_write_them(match, arguments, key_points):
    result = match(arguments, key_points, "--json")
    [row] = json.loads(result.stdout)["matches"]
    assert (row["arg_id"], row["key_point_id"]) == ("1", "k")
    assert "spelling only" in result.stderr


def test_no_match_is_null_and_the_table_keeps_the_order(match, tmp_path):
    arguments = ARGUMENTS + "007,zebras gallop,Fines,1\n"
    result = match(arguments, KEY_POINTS, "--json", "-o", str(tmp_path / "out.csv"))
    assert [row["key_point_id"] for row in json.loads(result.stdout)["matches"]] == ["k", None]
    assert pd.read_csv(tmp_path / "out.csv", dtype=str)["arg_id"].tolist() == ["1", "007"]
    assert "50%     1  no match" in match(arguments, KEY_POINTS).stdout
    with pytest.raises(InputError, match="is an input"):
        match(arguments, KEY_POINTS, "-o", str(tmp_path / "k.csv"))


@pytest.mark.parametrize(
    ("arguments", "key_points", "message"),
    [
        (
            ARGUMENTS + "1,again,Fines,1\n",
            KEY_POINTS,
            "a.csv: the arg_id '1' is repeated, in rows 2",
        ),
        (ARGUMENTS, KEY_POINTS + "k,Again,Fines,1\n", "k.csv: the key_point_id 'k' is repeated"),
        (
            ARGUMENTS + "2,too dear,Tax,1\n",
            KEY_POINTS,
            "k.csv: .* no key point for the topic 'Tax'",
        ),
        (ARGUMENTS + "2,they work,Fines,-1\n", KEY_POINTS, "'Fines' and the stance -1"),
        (ARGUMENTS + "2,,Fines,1\n", KEY_POINTS, "a.csv: row 3 has no argument"),
        (ARGUMENTS + "2,they work,,1\n", KEY_POINTS, "a.csv: row 3 has no topic"),
        ("arg_id,argument\n1,x\n", KEY_POINTS + "j,Dear,Tax,1\n", "a topic column is needed"),
        (KEY_POINTS, ARGUMENTS, "a.csv"),
    ],
)
def test_bad_tables(match, arguments, key_points, message):
    with pytest.raises(InputError, match=message):
        match(arguments, key_points)


def test_a_folder_that_holds_no_matcher(tmp_path):
    with pytest.raises(InputError, match="no matcher is saved there"):
        KeyPointMatcher.load(tmp_path)
    (tmp_path / "matcher.json").write_text("[]")
    with pytest.raises(InputError, match="damaged"):
        KeyPointMatcher.load(tmp_path)


@pytest.mark.parametrize(("model", "encoder"), [("tuned", MPNET), ("quick", MINILM)])
def test_the_shipped_models(downloaded, model, encoder):
    downloaded(encoder)
    files = [str(FOLDER / "examples" / name) for name in ("arguments.csv", "key_points.csv")]
    result = json.loads(CliRunner().invoke(commands, [*files, "--model", model, "--json"]).stdout)
    found = [row["key_point_id"] for row in result["matches"]]
    meant = ["travel", "travel", "cost", "cost", "speed", "speed", None]
    assert encoder in result["model"]
    assert all(ours in (theirs, None) for ours, theirs in zip(found, meant, strict=True))
    assert any(found)


def test_rows_without_ids_take_their_numbers(tmp_path):
    (tmp_path / "a.csv").write_text("Argument\nFines hurt, and badly.\n\nFines are fair.\n")
    table = keypoints.read_texts(tmp_path / "a.csv", "argument")
    assert table[["arg_id", "argument"]].to_numpy().tolist() == [
        ["2", "Fines hurt, and badly."],
        ["4", "Fines are fair."],
    ]


TRAVEL, COST, SPEED = (
    f"Online hearings {claim}" for claim in ("save travel", "cost the state less", "are quicker")
)
JOURNEYS = [
    "Nobody would have to take two buses to reach a court.",
    "People in remote villages are spared a long journey.",
]


def shares_of(matcher, texts, points):
    arguments = pd.DataFrame(enumerate(texts), columns=["arg_id", "argument"])
    key_points = pd.DataFrame(enumerate(points), columns=["key_point_id", "key_point"])
    matches = matcher.predict(arguments, key_points)
    shares = keypoints.key_point_shares(matches, arguments, key_points)
    return shares.loc[shares["arguments"] > 0, ["key_point", "arguments"]].to_numpy().tolist()


@pytest.mark.parametrize(("model", "encoder"), [("tuned", MPNET), ("quick", MINILM)])
def test_a_key_point_alone_or_repeated_and_its_opposite(downloaded, model, encoder):
    downloaded(encoder)
    matcher = KeyPointMatcher.load(model)
    for points in ([TRAVEL], [TRAVEL, TRAVEL], [TRAVEL, COST, SPEED, f"{TRAVEL.lower()}."]):
        assert shares_of(matcher, JOURNEYS, points) == [[TRAVEL, 2]]
    others = ["My cat likes tuna.", "Online hearings exclude people without a computer."]
    assert shares_of(matcher, others, [TRAVEL]) == [["no match", 2]]
    against = ["Online hearings cost the state far more.", "Online hearings are much slower."]
    assert shares_of(matcher, against, [TRAVEL, COST, SPEED]) == [["no match", 2]]


def test_a_matcher_of_format_1_takes_a_lone_key_point():
    matcher = KeyPointMatcher.load(Path(__file__).with_name("format-1"))
    texts = ["They save a lot of travel.", "Zebras gallop."]
    assert shares_of(matcher, texts, [TRAVEL]) == [[TRAVEL, 1], ["no match", 1]]


@pytest.mark.parametrize(
    ("argument", "key_point", "opposite"),
    [
        ("Online hearings cost the state far more than courtrooms.", COST, True),
        ("Online hearings are more expensive for the state.", COST, True),
        ("Online hearings don't save any travel.", TRAVEL, True),
        ("They are not faster.", SPEED, True),
        ("Uniforms increase bullying.", "Uniforms reduce bullying", True),
        ("Vaccines are dangerous.", "Vaccines are safe", True),
        ("Fines work.", "Fines do not work", True),
        ("Online hearings are cheaper for the state.", COST, False),
        ("Online hearings not only save travel but time.", TRAVEL, False),
        ("Courtrooms are slower than online hearings.", SPEED, False),
        ("Online hearings are quicker, because nobody waits.", SPEED, False),
        ("Uniforms curb bullying.", "Uniforms reduce bullying", False),
        ("Vaccines are not dangerous.", "Vaccines are safe", False),
        ("Vaccines protect lives.", "Vaccines save lives", False),
    ],
)
def test_opposite_claims(argument, key_point, opposite):
    assert contradicts(argument, key_point) == opposite
