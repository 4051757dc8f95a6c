"""The filter on what translation and generation write."""

import numpy as np
import pytest
from typer.testing import CliRunner

from reprolib.augment import UNPROTECTED, Generate, RoundTrip, close_to_original
from reprolib.augment.methods import language_models
from reprolib.cli import app
from reprolib.errors import InputError
from reprolib.text import encoders

TEXT = "The tenant paid the whole rent for the small flat."
CLOSE = "The tenant paid the whole rent for that small flat."
FAR = "The tenant sold the green fish to the old cook."


def all_alike(texts):
    return np.ones((len(texts), 1))


@pytest.fixture
def translates_to(monkeypatch):
    """Stand in for both downloads: the named translator, and the encoder."""
    monkeypatch.setattr(encoders, "SentenceEncoder", encoders.SpellingEncoder)

    def answer(draft):
        monkeypatch.setattr(language_models, "round_trip", lambda _, old, **__: [draft] * len(old))

    return answer


@pytest.mark.parametrize(
    ("original", "rewrite", "passes"),
    [
        ("It was against both the order and costs.", "It was against the order and costs.", True),
        ("She did not pay the rent.", "The rent was not paid.", True),
        ("The café was sold.", "They sold the café.", True),
        ("She paid the rent.", "She hasn’t paid.", False),
        ("She never paid the rent.", "She paid the rent.", False),
        ("The offer was revocable.", "The offer was révocable.", False),
        ("A final payment, and a later one.", "A final payment, and final payment.", False),
        ("We heard counsel.", "We heard counsel and the public.", False),
        ("It says “at an end”.", "It says “at the end”.", False),
        ('It says "at an end" and "void".', 'It says "at an end" or "void".', True),
    ],
)
def test_faults_that_a_perfect_cosine_would_miss(original, rewrite, passes):
    assert close_to_original([original], [rewrite], encoder=all_alike) == [passes]


@pytest.mark.parametrize(
    ("draft", "options", "expected"),
    [(CLOSE, {}, CLOSE), (FAR, {}, TEXT), (FAR, {"min_similarity": 0}, FAR), ("", {}, TEXT)],
)
def test_a_named_model_is_filtered_by_default(translates_to, draft, options, expected):
    translates_to(draft)
    translate = RoundTrip(protection=UNPROTECTED, **options)
    assert translate.rewrite([TEXT]) == [translate.augment(TEXT)[0].text] == [expected]


def test_a_function_needs_no_encoder_unless_it_asks_for_the_filter(monkeypatch):
    own = {"model": lambda prompts: [" fish in a boat."], "protection": UNPROTECTED}
    monkeypatch.setattr(encoders, "SentenceEncoder", None)
    assert Generate(**own).rewrite([TEXT]) == ["The tenant paid the whole fish in a boat."]
    monkeypatch.setattr(encoders, "SentenceEncoder", encoders.SpellingEncoder)
    assert Generate(**own, min_similarity=0.95).rewrite([TEXT]) == [TEXT]


@pytest.mark.parametrize("value", [-0.1, 95, float("nan")])
def test_a_similarity_out_of_range_is_refused(value):
    with pytest.raises(InputError, match="from 0 to 1"):
        RoundTrip(min_similarity=value)


def test_the_command_says_when_nothing_passed(translates_to, tmp_path):
    translates_to(FAR)
    (tmp_path / "case.txt").write_text(TEXT)
    command = ["augment", str(tmp_path / "case.txt"), "--method", "translate", "--no-builtin"]
    result = CliRunner().invoke(app, command)
    assert result.stdout == TEXT and "no new rewrite passed" in result.stderr
    result = CliRunner().invoke(app, [*command, "--min-similarity", "0"])
    assert (result.stdout, result.stderr) == (FAR, "")
