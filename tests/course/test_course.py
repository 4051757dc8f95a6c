import json
import re
from contextlib import suppress

import matplotlib.pyplot as plt
import nbformat
import pytest
from IPython.display import display
from typer.testing import CliRunner

from reprolib.cli import app
from reprolib.errors import InputError
from reprolib.study import places
from reprolib.study.course import (
    blank,
    for_students,
    has_solution,
    read_lesson,
    solved,
    write_course,
)

LESSONS = sorted((places.published() / "notebooks").glob("0[1-8]_*.ipynb"))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = f(x=1)  # SOLUTION", "a = ..."),
        ("a: int = 1  # SOLUTION\nb = 2", "a: int = ...\nb = 2"),
        ("a, b = 1, 2  # SOLUTION", "a, b = ..."),
        ("a = f(\n    1,\n)  # SOLUTION\nb = 2  # SOLUTION", "a = ...\nb = ..."),
        ("a = f(  # SOLUTION\n    1,\n)", "a = ..."),
        ("def f(x):\n    return x == 1  # SOLUTION", "def f(x):\n    return ..."),
        ("def f():\n    # BEGIN SOLUTION\n    a = 1\n\n    # END SOLUTION", "def f():\n    ..."),
        ("# BEGIN SOLUTION\na\n# END SOLUTION\nb\n" * 2, "...\nb\n" * 2),
        ("a = 1  # given", "a = 1  # given"),
    ],
)
def test_blanks(code, expected):
    assert blank(code) == expected
    assert "SOLUTION" not in solved(code)


def test_a_block_keeps_the_names_that_the_check_needs():
    code = "# BEGIN SOLUTION\nhits = 3\nrecall = hits / 4\n# END SOLUTION"
    assert blank(code, later="check(recall, 0.75, hint='hits')") == "recall = ..."


def test_a_functions_body_keeps_no_name():
    code = "def f():\n    # BEGIN SOLUTION\n    found = 1\n    return found\n    # END SOLUTION"
    assert blank(code, later="print(found)") == "def f():\n    ..."


@pytest.mark.parametrize(
    "code",
    [
        "# BEGIN SOLUTION\na = 1",
        "a = 1\n# END SOLUTION",
        "# BEGIN SOLUTION\na\n# BEGIN SOLUTION\nb\n# END SOLUTION",
        "print(1)  # SOLUTION",
        "a = 1  #SOLUTION",
    ],
)
def test_a_stray_mark_is_refused_so_that_no_solution_slips_through(code):
    with pytest.raises(InputError, match="marks no"):
        blank(code)


def test_only_the_instructor_gets_solutions_and_their_outputs(notebooks, tmp_path):
    course = tmp_path / "course"
    texts = {
        path.parent.relative_to(course).as_posix(): path.read_text()
        for path in write_course(course, notebooks=notebooks)
    }
    for part, readers in {
        "33 / 44": ["instructor/exercises"],
        "worked output": ["instructor/exercises"],
        "recall = ...": ["students/exercises"],
        "lesson output": ["students/lessons", "instructor/lessons"],
        "source_hidden": ["students/lessons", "instructor/lessons"],
        "Ask the class": ["instructor/lessons"],
        "Read the errors": ["students/assignments", "instructor/assignments"],
        "errors = ...": ["students/assignments"],
        "55 - 44": ["instructor/assignments"],
        "eleven errors": ["instructor/assignments"],
        "Marking guide": ["instructor/assignments"],
    }.items():
        assert [name for name, text in texts.items() if part in text] == readers


def test_work_in_a_copy_is_not_replaced_but_an_old_copy_is(notebooks, publish, tmp_path):
    write_course(tmp_path, notebooks=notebooks)
    source = notebooks / "01_recall.ipynb"
    source.write_text(source.read_text().replace("Divide.", "Divide by 44."))
    publish(source)
    write_course(tmp_path, notebooks=notebooks)
    sheet = tmp_path / "students" / "exercises" / source.name
    assert "Divide by 44." in sheet.read_text()
    sheet.write_text(sheet.read_text().replace("recall = ...", "recall = 0.7"))
    with pytest.raises(InputError, match="has been edited"):
        write_course(tmp_path, notebooks=notebooks)
    assert "recall = 0.7" in sheet.read_text()


def test_a_copy_that_was_only_opened_is_not_edited(notebooks, publish, tmp_path):
    for path in write_course(tmp_path, notebooks=notebooks):
        opened = nbformat.read(path, as_version=4)
        opened.metadata["language_info"] = {"name": "python", "version": "3.11.2"}
        opened.cells[0].metadata["editable"] = True
        nbformat.write(opened, path)
    source = notebooks / "01_recall.ipynb"
    source.write_text(source.read_text().replace("Divide.", "Divide by 44."))
    publish(source)
    write_course(tmp_path, notebooks=notebooks)
    assert "Divide by 44." in (tmp_path / "students/exercises" / source.name).read_text()


@pytest.mark.parametrize("damage", ["{", "[]", "", json.dumps({"students/../../kept": 1})])
def test_a_damaged_record_vouches_for_nothing(notebooks, tmp_path, damage):
    first, *_ = write_course(tmp_path, notebooks=notebooks)
    (tmp_path / ".written.json").write_text(damage)
    write_course(tmp_path, notebooks=notebooks)
    (tmp_path / ".written.json").write_text(damage)
    first.write_text("mine")
    with pytest.raises(InputError, match="no run wrote it"):
        write_course(tmp_path, notebooks=notebooks)


@pytest.mark.parametrize("changed", ["lesson output", "print(tag)", "published"])
def test_only_the_published_run_is_handed_out(notebooks, tmp_path, changed):
    source = notebooks / "01_recall.ipynb"
    source.write_text(source.read_text().replace(changed, "other"))
    with pytest.raises(InputError, match="not those of the published run"):
        write_course(tmp_path, notebooks=notebooks)


def test_the_studys_copies_are_valid_notebooks_whose_links_lead_somewhere(study, tmp_path):
    written = write_course(tmp_path, notebooks=study / "notebooks")
    assert written
    for path in written:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
        assert [target for target in targets if not (path.parent / target).exists()] == [], path


def test_no_students_copy_holds_a_solution_or_a_guide(study, tmp_path):
    write_course(tmp_path, notebooks=study / "notebooks")
    copies = sorted(tmp_path.glob("students/*/*.ipynb"))
    assert len(copies) >= 2 * len(LESSONS)
    for path in copies:
        for cell in nbformat.read(path, as_version=4).cells:
            assert not re.search(
                r"SOLUTION|(?i:^\W*(marking guide|model answer))", cell.source, re.M
            ), path
            assert "instructor" not in cell.metadata.get("tags", ()), path
            assert path.parent.name == "lessons" or not cell.get("outputs"), path


def test_the_command_says_what_it_wrote(notebooks, tmp_path, monkeypatch):
    monkeypatch.setattr(places, "checkout", lambda: notebooks.parent)
    done = CliRunner().invoke(app, ["course", str(tmp_path / "course")])
    assert done.stdout.startswith("Wrote 6 notebooks")


def is_check(cell):
    return bool(re.search(r"^\s*check\(", cell["source"], re.MULTILINE))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_solutions_pass_their_checks_and_each_blank_fails(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    cells = [cell for cell in read_lesson(path).exercises if cell["cell_type"] == "code"]
    namespace = {"__name__": "exercises", "display": display}
    for index, cell in enumerate(cells):
        if has_solution(cell):
            # The student has solved the earlier exercises, and runs on to this one's check.
            end = next(n for n in range(index + 1, len(cells)) if is_check(cells[n]))
            attempt = dict(namespace)
            for unsolved in for_students(cells)[index:end]:
                with suppress(Exception):
                    exec(unsolved["source"], attempt)
            with pytest.raises((AssertionError, NameError, TypeError, AttributeError)):
                exec(cells[end]["source"], attempt)
            capsys.readouterr()
        exec(cell["source"], namespace)
        assert not is_check(cell) or "Right." in capsys.readouterr().out
    plt.close("all")
    assert sum(map(has_solution, cells)) >= 3
    assert sum(map(is_check, cells)) >= 3
