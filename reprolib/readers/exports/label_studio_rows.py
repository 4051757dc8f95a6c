"""Label Studio's CSV, TSV and JSON-MIN, a row for each annotation, as the tasks of its JSON.

These do not say which columns were given to the annotators, and which are their answers.
"""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.columns import is_about_ratings, is_prose
from reprolib.readers.exports.members import Member
from reprolib.readers.files import MAX_BYTES

Row = dict[str, Any]

_OWN = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_KINDS = ("labels", "choices", "taxonomy", "rating", "number")
_USUAL_ANSWERS = ("label", "labels", "choice", "choices", "sentiment", "rating")


def is_flat(member: Member) -> bool:
    """Whether a file is one of these exports."""
    timed = "lead_time" in member.fields or {"created_at", "updated_at"} <= member.fields
    has_ids = {"id", "annotation_id", "annotator"} <= member.fields
    return has_ids and (timed or member.suffix == ".json")


def read_tasks(members: Sequence[Member]) -> dict[PurePath, list[Row]]:
    """The tasks of each file."""
    files: dict[PurePath, dict[str, list[Row]]] = {}
    for member in members:
        with member.reading("a Label Studio export"):
            for row in _rows(member):
                files.setdefault(member.path, {}).setdefault(str(row["id"]), []).append(row)
        if member.path not in files:
            raise InputError(f"{member.path}: the export holds no annotations")
    if not members:
        return {}
    with members[0].reading("a Label Studio export"):
        given, answers = _columns([rows for tasks in files.values() for rows in tasks.values()])
        if not (given and answers):
            raise InputError("cannot tell Label Studio's texts from its labels: export as JSON")
    return {
        path: [_task(rows, given, answers) for rows in tasks.values()]
        for path, tasks in files.items()
    }


def _rows(member: Member) -> list[Row]:
    """Each row's filled cells."""
    if member.first_record:
        rows = list(member.records())
    else:
        text = member.text()
        csv.field_size_limit(MAX_BYTES)
        separator = max(",\t;", key=text.partition("\n")[0].count)
        try:
            rows = list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))
        except csv.Error as error:
            raise InputError(str(error)) from None
        if any(None in row for row in rows):
            raise InputError("a row has more cells than the header")
    rows = [{k: _parsed(cell) for k, cell in row.items() if cell not in ("", None)} for row in rows]
    return [row for row in rows if any(str(cell).strip() for cell in row.values())]


def _parsed(cell: Any) -> Any:
    is_json = isinstance(cell, str) and re.match(r'\s*\[?\{\s*"', cell)
    return json.loads(cell) if is_json else cell


def _columns(tasks: Sequence[list[Row]]) -> tuple[list[str], list[str]]:
    """The columns of the task itself, and those that may hold labels."""
    names = dict.fromkeys(name for rows in tasks for row in rows for name in row)
    sizes: dict[str, int] = {}  # of the columns on which a task's rows are alike
    sure, possible, asides = [], [], []
    for name in (name for name in names if name not in _OWN):
        cells = [row[name] for rows in tasks for row in rows if name in row]
        firsts = [str(rows[0][name]) for rows in tasks if name in rows[0]]
        varies = any(row.get(name) != rows[0].get(name) for rows in tasks for row in rows)
        recurs = 3 * len(set(firsts)) <= 2 * len(firsts)
        is_short = not is_prose(list(map(str, cells)), words=6)
        is_aside, is_usual = is_about_ratings(name), name.lower() in _USUAL_ANSWERS
        is_result = any(isinstance(cell, list | dict) and _results(name, cell) for cell in cells)
        if is_result and any(isinstance(cell, str) and '"start"' in cell for cell in cells):
            raise InputError(f"column {name!r} has a damaged list of spans")
        if is_result or (varies and not is_aside and (is_short or recurs or is_usual)):
            sure.append(name)
            continue
        if not varies:
            sizes[name] = sum(map(len, firsts))
        if is_usual or (is_short and recurs and (not is_aside or len(firsts) > 0.9 * len(tasks))):
            possible.append(name)
        if is_aside and not recurs:
            asides.append(name)
    text = max(sizes, key=lambda name: (name == "text", sizes[name]), default=None)
    possible = [name for name in possible if name != text]
    answers = sure or [name for name in possible if name.lower() in _USUAL_ANSWERS] or possible
    return [name for name in sizes if name == text or name not in answers + asides], answers


def _task(rows: Sequence[Row], given: Sequence[str], answers: Sequence[str]) -> Row:
    done = [
        {
            "completed_by": row.get("annotator"),
            "updated_at": row.get("updated_at"),
            "result": [one for name in answers if name in row for one in _results(name, row[name])],
        }
        for row in rows
        if "annotation_id" in row
    ]
    data = {name: rows[0][name] for name in given if name in rows[0]}
    return {"id": rows[0]["id"], "data": data, "annotations": done}


def _results(name: str, cell: Any) -> list[Row]:
    """A cell as the results that it stands for. A single choice is written bare."""
    if not isinstance(cell, list | dict):
        cell = {"choices": [cell]}
    return [
        {"from_name": name, "type": kind, "value": value}
        for value in (cell if isinstance(cell, list) else [cell])
        if isinstance(value, dict)
        for kind in value
        if kind in _KINDS or kind.endswith("labels")
    ]
