"""The rules that the teaching page sets for every lesson."""

import re

import matplotlib.pyplot as plt
import pytest
from IPython.display import display

from reprolib.study import places
from reprolib.study.course import has_solution, is_hidden, read_lesson, solved, without_guides

LESSONS = sorted((places.published() / "notebooks").glob("0[1-8]_*.ipynb"))


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return read_lesson(request.param)


def code(cells):
    return [cell for cell in cells if cell["cell_type"] == "code"]


def visible_code(lesson):
    cells = code(lesson.cells + lesson.exercises + lesson.assignment)
    return [solved(cell["source"]) for cell in cells if not is_hidden(cell)]


def test_there_is_an_assignment_with_a_solution_and_a_marking_guide(lesson):
    guides = [cell for cell in lesson.assignment if not without_guides([cell])]
    assert any(map(has_solution, lesson.assignment))
    assert any("marking guide" in cell["source"].lower() for cell in guides)


def test_the_assignment_runs_without_its_lesson(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    namespace = {"__name__": "assignment", "display": display}
    assert code(lesson.assignment)
    for cell in code(lesson.assignment):
        exec(cell["source"], namespace)
    plt.close("all")


def test_no_visible_cell_is_over_twenty_lines(lesson):
    assert [source for source in visible_code(lesson) if len(source.splitlines()) > 20] == []


def test_the_bookkeeping_is_folded_away(lesson):
    bookkeeping = re.compile(r"\brun\.(claim|score|finding)\(")
    assert list(filter(bookkeeping.search, visible_code(lesson))) == []
