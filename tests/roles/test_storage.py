import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reprolib.errors import InputError
from reprolib.roles import load_model
from reprolib.text import Document

FORMAT_1 = Path(__file__).with_name("format-1.model")
TEXT = (
    "1. The tenant gave notice in May 2019. The issue is whether “notice” includes an e-mail.\n\n"
    "2. In my view it does, because the Act is silent. I would dismiss the appeal with costs."
)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def with_header(path, **changes):
    contents = members(FORMAT_1)
    header = json.loads(contents["model.json"])
    for name, value in changes.items():
        (header if name in header else header["settings"])[name] = value
    return write(path, contents | {"model.json": json.dumps(header)})


def test_saving_changes_no_answer_and_no_byte(model, saved, cases, tmp_path):
    loaded = load_model(saved)
    assert loaded.get_params() == model.get_params()
    assert np.array_equal(loaded.predict_proba(cases)[-1], model.predict_proba(cases)[-1])
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


def test_a_model_of_format_1_still_gives_its_answers():
    """Never make these two files again: users' saved models must keep their meaning."""
    [probabilities] = load_model(FORMAT_1).predict_proba([Document.from_text(TEXT)])
    assert np.allclose(probabilities, np.loadtxt(FORMAT_1.with_suffix(".txt")), atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "has format 2, and this release reads up to 1: upgrade"),
        ({"format": "something else"}, "not a role model"),
        ({"version": "one"}, "damaged"),
        ({"labels": ["a", "b"]}, "damaged"),
        ({"vocabulary": ["a"]}, "damaged"),
        ({"width": 10**9}, "damaged"),
        ({"depth": 50}, "damaged"),
        ({"balance": "much"}, "damaged"),
        ({"unheard_of": 1}, "damaged"),
    ],
)
def test_a_wrong_header_is_explained(changes, message, tmp_path):
    with pytest.raises(InputError, match=f"odd.model: .*{message}"):
        load_model(with_header(tmp_path / "odd.model", **changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"item,label\n", "not a role model"),
        (pickle.dumps({"a": 1}), "not a role model"),
        (FORMAT_1.read_bytes()[:-200], "damaged or incomplete"),
    ],
    ids=["empty", "table", "pickle", "cut short"],
)
def test_other_files_are_explained(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "file")


def test_numbers_that_are_missing_or_not_finite_are_damage(tmp_path):
    contents = members(FORMAT_1)
    not_finite = contents | {"networks": b"\xff" * len(contents["networks"])}
    del contents["linear"]
    for broken in (contents, not_finite):
        with pytest.raises(InputError, match="damaged"):
            load_model(write(tmp_path / "m", broken))


def test_a_file_that_expands_hugely_is_refused(tmp_path):
    huge = write(tmp_path / "m", members(FORMAT_1) | {"linear": bytes(51_000_000)})
    with pytest.raises(InputError, match="unpacks to more than the limit of 50 MB"):
        load_model(huge)


@given(
    name=st.sampled_from(
        ["version", "settings", "labels", "vocabulary", "networks", "width", "balance", "merge"]
    ),
    value=st.recursive(
        st.none() | st.integers() | st.floats() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("issue"), inner),
        max_leaves=4,
    ),
)
def test_any_header_gives_a_working_model_or_a_clear_error(name, value, tmp_path):
    try:
        model = load_model(with_header(tmp_path / "m", **{name: value}))
    except InputError as error:
        assert str(error).startswith(str(tmp_path))
    else:
        assert len(model.predict([Document.from_text(TEXT)])[0]) == 4
