"""Make the students' and the instructor's copies of the notebooks, from their one source.

A notebook's last section is ``## Exercises``. There, ``name = expression  # SOLUTION`` is left to
the student as ``name = ...``, and a block between ``# BEGIN SOLUTION`` and ``# END SOLUTION`` as
``...``.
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

_HEADING = re.compile(r"^## Exercises[ \t]*$", re.MULTILINE)
_MARK = re.compile(r"#\s*(?:BEGIN |END )?SOLUTION\b")
_BLOCK = re.compile(
    r"^([ \t]*)# BEGIN SOLUTION *\n((?:(?!.*# BEGIN SOLUTION).*\n)*?)[ \t]*# END SOLUTION *$",
    re.MULTILINE,
)
_LINE_MARK = re.compile(r" *# SOLUTION *$", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\((?!\w+:|#)([^)\s]+)\)")


class Lesson(NamedTuple):
    """A notebook, cut at its exercises. Cells are as in the file, with ``source`` as one string."""

    name: str
    cells: list[Cell]
    exercises: list[Cell]


def read_lesson(path: Path) -> Lesson:
    """Cut a notebook at the heading ``## Exercises``, which itself goes to neither part."""
    cells = json.loads(path.read_bytes())["cells"]
    cells = [cell | {"source": "".join(cell["source"])} for cell in cells]
    lesson = Lesson(path.stem, cells, [])
    for index, cell in enumerate(cells):
        if cell["cell_type"] == "markdown" and _HEADING.search(cell["source"]):
            before, after = (
                [cell | {"source": text.strip()}] if text.strip() else []
                for text in _HEADING.split(cell["source"], maxsplit=1)
            )
            lesson = Lesson(path.stem, cells[:index] + before, after + cells[index + 1 :])
            break
    if any(map(has_solution, lesson.cells)):
        raise InputError(f"{path.name}: a solution stands before the heading '## Exercises'")
    return lesson


def has_solution(cell: Cell) -> bool:
    """Whether a student has something to fill in here."""
    return cell["cell_type"] == "code" and bool(_MARK.search(cell["source"]))


def for_students(exercises: list[Cell]) -> list[Cell]:
    """The same cells, with blanks for their solutions and with no outputs."""
    cells, later = [], ""
    for cell in reversed(exercises):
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
    """Write ``students`` and ``instructor``, each with its ``lessons`` and ``exercises``.

    It replaces what an earlier call wrote, but nothing that someone has worked in since.
    """
    paths = sorted((notebooks or places.published() / "notebooks").glob("[0-9][0-9]_*.ipynb"))
    record = Record(folder)
    for path in paths:
        check_published(path)
    files = {name: contents for path in paths for name, contents in _copies(path)}
    earlier = [name for name in record.digests if name.startswith(("students/", "instructor/"))]
    return record.write(files, stale=earlier)


def _copies(path: Path) -> Iterator[tuple[str, bytes]]:
    name, cells, exercises = read_lesson(path)
    lesson = [_relinked(cell, "") for cell in cells]
    if exercises:
        link = f"[a notebook of their own](../exercises/{path.name})"
        lesson.append(_markdown(f"## Exercises\n\nThe exercises are in {link}."))
    title = cells[0]["source"].partition("\n")[0].lstrip("# ") if cells else name
    opening = _markdown(
        f"# {title}: exercises\n\nThese follow [the lesson](../lessons/{path.name}), but run on "
        "their own and need no download. Replace each `...`, then run the check below it."
    )
    for reader in ("students", "instructor"):
        yield f"{reader}/lessons/{path.name}", _notebook(path, lesson)
        if exercises:
            try:
                sheet = for_students(exercises) if reader == "students" else exercises
            except InputError as error:
                raise InputError(f"{path.name}: {error}") from error
            sheet = [opening, *(_relinked(cell, "../lessons/") for cell in sheet)]
            yield f"{reader}/exercises/{path.name}", _notebook(path, sheet)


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
