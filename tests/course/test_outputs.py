import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup

from reprolib.evaluation.intervals import Estimate
from reprolib.study import check
from reprolib.study.exercises import WrongAnswerError
from reprolib.study.run import Run


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_FIGURES", str(tmp_path))
    return Run("01_tiny", sample=False, tolerance=0, record={}, by_hand=tmp_path)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(0.44, 4 / 9), (0.444, 4 / 9), (0.13, 1 / 8), (0.12, 1 / 8), ([0.67, 0.5], (2 / 3, 0.5))],
)
def test_a_rightly_rounded_answer_passes(answer, expected, capsys):
    check(answer, expected, hint="")
    assert capsys.readouterr().out == "Right.\n"


@pytest.mark.parametrize(
    ("answer", "expected"), [(0.45, 4 / 9), (0.4, 4 / 9), (0.441, 4 / 9), (0.66, 2 / 3), (0, 0.004)]
)
def test_a_wrongly_rounded_answer_fails(answer, expected):
    with pytest.raises(WrongAnswerError, match="Not yet"):
        check(answer, expected, hint="")


@pytest.mark.parametrize("mistake", [0.44, 0.4375])
def test_rounding_lets_no_listed_mistake_pass(mistake):
    check(0.444, 4 / 9, hint="", mistakes={mistake: "That is recall."})
    with pytest.raises(WrongAnswerError, match="That is recall"):
        check(0.44, 4 / 9, hint="", mistakes={mistake: "That is recall."})


def test_a_typo_in_a_students_function_shows_its_own_error():
    def counts_words(function):
        return function("a b") + 1 == 3

    with pytest.raises(AttributeError, match="spilt"):
        check(lambda text: len(text.spilt()), counts_words, hint="")
    with pytest.raises(WrongAnswerError, match="not the kind of answer"):
        check(lambda text: ..., counts_words, hint="")


def test_the_scoreboard_shows_every_claim_whole_beside_its_verdict(run):
    for number in range(70):
        run.score(f"f1_{number}", "bva", 0.5, baseline=0.25, note="F1")
    claim = "Reasons are <b>hard " * 10 + "to find"
    run.finding("hard", "bva", Estimate(0.2, 0.1, 0.3), note=claim)
    rows = BeautifulSoup(run.scoreboard()._repr_html_(), "lxml").select("tbody tr")
    first, *others = ([cell.text for cell in row.select("td")] for row in rows)
    assert first == ["holds", claim, "bva", "0.200 (0.100 to 0.300)"]
    assert others == [["", "F1", "bva", "0.500; baseline 0.250"]] * 70


def test_the_scoreboard_shows_no_empty_column(run):
    run.score("f1", "bva", 0.5, note="F1")
    assert "verdict" not in repr(run.scoreboard())


def test_a_figures_title_is_its_alt_text(run, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda forms, **_: shown.append(forms))
    plt.switch_backend("agg")
    figure, ax = plt.subplots(figsize=(1, 1))
    ax.set_title('"Reason" is\n<rare>', loc="left")
    run.figure("roles", figure, {"share": [0.1]})
    assert BeautifulSoup(shown[0]["text/html"], "lxml").img["alt"] == '"Reason" is <rare>'
