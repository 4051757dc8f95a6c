"""Make the students' and the instructor's copies of the notebooks, from their one source.

A notebook ends in ``## Exercises`` and ``## Assignment``. There, ``name = value  # SOLUTION``
is left to the student as ``name = ...``, and a block between ``# BEGIN SOLUTION`` and
``# END SOLUTION`` as ``...``. Students get no cell that is tagged ``instructor``.
"""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any, NamedTuple

from reprolib.errors import InputError
from reprolib.study import places
from reprolib.study.marks import check_published
from reprolib.written import Record

Cell = dict[str, Any]

_MARK = re.compile(r"#\s*(?:BEGIN |END )?SOLUTION\b")
_BLOCK = re.compile(
    r"^([ \t]*)# BEGIN SOLUTION *\n((?:(?!.*# BEGIN SOLUTION).*\n)*?)[ \t]*# END SOLUTION *$",
    re.MULTILINE,
)
_LINE_MARK = re.compile(r" *# SOLUTION *$", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?!\w+:|#)([^)\s]+)\)")
_OPENINGS = {
    "exercises": (
        "# {title}: exercises\n\nThese follow {lesson}, but run on their own and need no download. "
        "Replace each `...`, then run the check below it."
    ),
    "assignments": (
        "# {title}: assignment\n\nThis follows {lesson}, but runs on its own. "
        "Replace each `...`, and add a cell for each written answer."
    ),
}


class Lesson(NamedTuple):
    """A notebook in three parts. Cells are as in the file, with ``source`` as one string."""

    name: str
    cells: list[Cell]
    exercises: list[Cell]
    assignment: list[Cell]


def read_lesson(path: Path) -> Lesson:
    """Cut a notebook at ``## Exercises`` and ``## Assignment``, which go to no part."""
    cells = json.loads(path.read_bytes())["cells"]
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    cells, assignment = _cut(cells, "Assignment")
    cells, exercises = _cut(cells, "Exercises")
    if any(map(has_solution, cells)):
        raise InputError(f"{path.name}: a solution stands before the heading '## Exercises'")
    return Lesson(path.stem, cells, exercises, assignment)


def _cut(cells: list[Cell], title: str) -> tuple[list[Cell], list[Cell]]:
    # What follows the title, as in "## Assignment: Read the errors", stays as a line of text.
    heading = re.compile(rf"^## {title}(?::|[ \t]*$)", re.MULTILINE)
    for index, cell in enumerate(cells):
        if cell["cell_type"] == "markdown" and heading.search(cell["source"]):
            before, after = (
                [cell | {"source": text.strip()}] if text.strip() else []
                for text in heading.split(cell["source"], maxsplit=1)
            )
            return cells[:index] + before, after + cells[index + 1 :]
    return cells, []


def is_hidden(cell: Cell) -> bool:
    """Whether a cell's source is folded away."""
    return bool(cell["metadata"].get("jupyter", {}).get("source_hidden"))


def without_guides(cells: list[Cell]) -> list[Cell]:
    """The cells that are not tagged for the instructor alone."""
    return [cell for cell in cells if "instructor" not in cell["metadata"].get("tags", ())]


def has_solution(cell: Cell) -> bool:
    """Whether a student has something to fill in here."""
    return cell["cell_type"] == "code" and bool(_MARK.search(cell["source"]))


def for_students(exercises: list[Cell]) -> list[Cell]:
    """The same cells, with blanks for their solutions, and with no outputs or guides."""
    cells, later = [], ""
    for cell in reversed(without_guides(exercises)):
        if cell["cell_type"] == "code":
            code = blank(cell["source"], later=later)
            later = "" if has_solution(cell) else f"{code}\n{later}"
            cell = cell | {"source": code, "outputs": [], "execution_count": None}
        cells.append(cell)
    return cells[::-1]


def blank(code: str, *, later: str = "") -> str:
    """The code with three dots for each solution.

    A block keeps the names that the rest of the code, or the ``later`` code, needs from it.

    >>> blank("hits = 3\\nrecall = hits / 4  # SOLUTION")
    'hits = 3\\nrecall = ...'
    """

    def dots(block: re.Match[str]) -> str:
        if any(isinstance(node, ast.Return) for node in ast.parse(dedent(block[2])).body):
            return f"{block[1]}..."  # a function's own variables are needed nowhere else
        needed = _names(_BLOCK.sub(r"\1...", code) + "\n" + later, ast.Load)
        names = [name for name in _names(dedent(block[2]), ast.Store) if name in needed]
        return "\n".join(f"{block[1]}{name} = ..." for name in names) or f"{block[1]}..."

    code = _BLOCK.sub(dots, code)
    lines = code.split("\n")
    nodes = ast.walk(ast.parse(code)) if _LINE_MARK.search(code) else ()
    statements = [n for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign | ast.Return)]
    # By statement and not by line, since a formatter may spread one over several.
    for statement in sorted(statements, key=lambda node: -node.lineno):
        place = slice(statement.lineno - 1, statement.end_lineno)
        if _LINE_MARK.search("\n".join(lines[place])):
            statement.value = ast.Constant(...)
            lines[place] = [" " * statement.col_offset + ast.unparse(statement)]
    if stray := next((line for line in lines if _MARK.search(line)), None):
        raise InputError(f"{stray.strip()!r} marks no assignment, return or closed block")
    return "\n".join(lines)


def _names(code: str, use: type[ast.expr_context]) -> list[str]:
    """The variables that code reads or sets, apart from those of its comprehensions and loops."""
    nodes = list(ast.walk(ast.parse(code)))
    loops = (node for node in nodes if isinstance(node, ast.comprehension | ast.For))
    own = {
        name.id for loop in loops for name in ast.walk(loop.target) if isinstance(name, ast.Name)
    }
    names = (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use))
    return [name for name in dict.fromkeys(names) if name not in own]


def solved(code: str) -> str:
    """The code with its solutions, and without their marks.

    >>> solved("recall = 3 / 4  # SOLUTION")
    'recall = 3 / 4'
    """
    return _LINE_MARK.sub("", _BLOCK.sub(lambda block: block[2].rstrip("\n"), code))


def write_course(folder: Path, *, notebooks: Path | None = None) -> list[Path]:
    """Write ``students`` and ``instructor``, each with its lessons, exercises and assignments.

    It replaces what an earlier call wrote, but nothing that someone has worked in since.
    """
    paths = sorted((notebooks or places.published() / "notebooks").glob(places.NOTEBOOKS))
    record = Record(folder)
    files = {name: contents for path in paths for name, contents in _copies(path)}
    earlier = [name for name in record.digests if name.startswith(("students/", "instructor/"))]
    return record.write(files, stale=earlier)


def _copies(path: Path) -> Iterator[tuple[str, bytes]]:
    check_published(path)
    name, cells, exercises, assignment = read_lesson(path)
    title = cells[0]["source"].partition("\n")[0].lstrip("# ") if cells else name
    parts = {"exercises": exercises, "assignments": assignment}
    sheets = {folder: sheet for folder, sheet in parts.items() if sheet}
    lesson = [_relinked(cell, "") for cell in cells]
    if sheets:
        links = " and ".join(f"[{folder}](../{folder}/{path.name})" for folder in sheets)
        lesson.append(_markdown(f"## Exercises\n\nGo on to this lesson's notebook in {links}."))
    yield f"students/lessons/{path.name}", _notebook(path, without_guides(lesson))
    yield f"instructor/lessons/{path.name}", _notebook(path, lesson)
    for folder, sheet in sheets.items():
        back = f"[the lesson](../lessons/{path.name})"
        opening = _markdown(_OPENINGS[folder].format(title=title, lesson=back))
        sheet = [opening, *(_relinked(cell, "../lessons/") for cell in sheet)]
        try:
            yield f"students/{folder}/{path.name}", _notebook(path, for_students(sheet))
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from error
        yield f"instructor/{folder}/{path.name}", _notebook(path, sheet)


def _relinked(cell: Cell, lessons: str) -> Cell:
    """Lead links to the lessons' copies. The manual and the code are not handed out."""

    def relink(link: re.Match[str]) -> str:
        lesson = re.match(r"\d\d_\w+\.ipynb", link[2])
        return f"[{link[1]}]({lessons}{link[2]})" if lesson else link[1]

    is_prose = cell["cell_type"] == "markdown"
    return cell | {"source": _LINK.sub(relink, cell["source"])} if is_prose else cell


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "id": "course", "metadata": {}, "source": text}


def _notebook(original: Path, cells: list[Cell]) -> bytes:
    notebook = json.loads(original.read_bytes()) | {"cells": cells}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
