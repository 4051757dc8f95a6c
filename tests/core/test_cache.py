"""A change of code, parameter or data never gets a stale result."""

import gc
import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from reprolib.cache import cached
from reprolib.fingerprint import PACKAGE, fingerprint
from reprolib.parallel import cached_map
from reprolib.text import Document, Opinion, Span


def cell(source):
    """What a notebook's cell defines as `step`."""
    namespace = {"__name__": "a_notebook"}
    exec(source, namespace)
    return namespace["step"]


def python(code, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
    )


def test_a_result_is_computed_once_for_each_argument(capsys):
    double = cached(cell("def step(x):\n print('computing')\n return 2 * x"))
    assert [double(1), double(1), double(2)] == [2, 2, 4]
    assert capsys.readouterr().out.count("computing") == 2


@pytest.mark.parametrize(
    "damage",
    [lambda kept: b"", lambda kept: kept[:20], lambda kept: kept.replace(b"void", b"good")],
)
def test_a_damaged_result_is_computed_again(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_RESULTS", str(tmp_path))
    step = cell("def step(x): return f'Notice {x} is void.'")
    for _ in range(2):
        assert [cached(step)(1)] == cached_map(step, [1]) == ["Notice 1 is void."]
        for path in tmp_path.iterdir():
            path.write_bytes(damage(path.read_bytes()))


@pytest.mark.parametrize(
    "source",
    [
        "def step(): return {}",
        "def step(x={}): return x",
        "SEED = {}\ndef step(): return [SEED for _ in 'ab']",
        "def inner(): return {}\ndef step(): return inner()",
        "SEED = {}\ndef step():\n class Model: seed = SEED\n return Model",
        "def step(n): return step(n - 1) if n else {}",
        "def make(n): return lambda: n\nstep = make({})",
        "import functools\n@functools.cache\ndef inner(): return {}\ndef step(): return inner()",
        "class Model:\n def fit(self): return {}\nstep = Model().fit",
        "class Model:\n @property\n def size(self): return {}\nstep = Model",
    ],
)
def test_a_notebooks_code_is_in_the_key(source):
    assert fingerprint(cell(source.format(1))) == fingerprint(cell(source.format(1)))
    assert fingerprint(cell(source.format(1))) != fingerprint(cell(source.format(2)))


@pytest.mark.parametrize(
    "make",
    [
        lambda n: LogisticRegression(C=n),
        lambda n: partial(round, ndigits=n),
        lambda n: np.array([0] * 5000 + [n] + [0] * 5000),
        lambda n: pd.DataFrame({"label": ["a", str(n)]}),
        lambda n: Document.from_text("It is void.", meta={"year": n}),
        lambda n: {"a", str(n)},
        lambda n: ["a"] * 50 + [n],
        lambda n: [0] * 50 + [(1, True, 1.0)[n]],
        lambda n: (list, tuple, list)[n](range(50)),
        lambda n: [np.zeros(1, ("i1", "u1")[n - 1])] * 50,
        lambda n: [Span(0, 1)] * 50 + [Span(0, n)],
        lambda n: [(Span, Opinion)[n - 1](0, 0, 0, 0)] * 50,
        lambda n: Document.from_sentences(["It is void."] * 50).with_labels([None] * 49 + [str(n)]),
    ],
)
def test_data_and_parameters_are_in_the_key(make):
    assert fingerprint(make(1)) == fingerprint(make(1)) != fingerprint(make(2))


def test_a_global_that_shares_an_attributes_name_is_not_in_the_key():
    source = "predict = {}\ndef step(model): return model.predict()"
    assert fingerprint(cell(source.format(1))) == fingerprint(cell(source.format(2)))


def test_a_result_read_back_has_the_key_that_it_had_when_made():
    make = cached(cell("def step(kind): return [kind(0, n, 'ab' * 2) for n in range(50)]"))
    assert fingerprint(make(Span)) == fingerprint(make(Span))
    assert gc.isenabled()


def test_the_key_follows_imports_and_data_files_but_not_the_hash_seed(tmp_path):
    copy = tmp_path / "reprolib"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    code = """from reprolib.text import split_sentences
from reprolib.fingerprint import fingerprint
print(fingerprint((split_sentences, set("abcdef"))))"""

    def key(seed):
        return python(code, cwd=tmp_path, PYTHONHASHSEED=seed).stdout

    first = key("1")
    assert first and key("2") == first
    with (copy / "text" / "abbreviations.py").open("a") as module:
        module.write("LEADING = frozenset()\n")
    second = key("1")
    (copy / "text" / "words.txt").write_text("estoppel")
    assert len({first, second, key("1")}) == 3


def test_a_killed_grid_resumes_from_what_was_finished(tmp_path):
    code = """import os, signal
from reprolib.parallel import cached_map
def square(n):
    if n == int(os.getenv("DIE_AT")):
        os.kill(os.getpid(), signal.SIGKILL)
    print("computing", n, flush=True)
    return n * n
print(cached_map(square, range(4)))"""
    assert python(code, DIE_AT="2", REPROLIB_RESULTS=str(tmp_path)).returncode == -signal.SIGKILL
    resumed = python(code, DIE_AT="9", REPROLIB_RESULTS=str(tmp_path))
    assert resumed.stdout.splitlines() == ["computing 2", "computing 3", "[0, 1, 4, 9]"]
