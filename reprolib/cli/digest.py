"""``reprolib digest``: a row for each decision, with its particulars, outcome and triple."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reprolib.cli.batch import Analysis, Result, run_on_decisions
from reprolib.cli.options import (
    Column,
    Endpoint,
    Files,
    Jobs,
    Json,
    Lines,
    Output,
    Scheduler,
    option,
    use_workers,
)
from reprolib.cli.output import one_line
from reprolib.cli.summarize import language_model, summary_of

if TYPE_CHECKING:
    from reprolib.chat import Chat
    from reprolib.text import Document

commands = typer.Typer()

_FACTS = ("name", "court", "date", "citation", "judges", "outcome")
_LONGEST_CELL = 32_000  # characters, just within Excel's limit


@commands.command()
def digest(
    files: Files,
    output: Output = None,
    column: Column = None,
    endpoint: Endpoint = None,
    model: Annotated[str | None, option("NAME", "The model that --endpoint is to use.")] = None,
    as_json: Json = False,
    lines: Lines = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Make a table of cases: name, court, date, citation, judges, outcome and three sentences.

    What the source does not state is left empty. The column `check` says which rows to read first.
    """
    from reprolib.text.labels import ROLES

    chat = language_model(endpoint, model)
    use_workers(jobs or (1 if chat else None), scheduler)
    columns = [*_FACTS, *(name for role in ROLES for name in (role, f"{role}_place")), "check"]
    analyse = partial(_analyse, chat=chat, columns=columns)
    show, rows = partial(_show, ROLES), partial(_rows, ROLES)
    analysis = Analysis(analyse, show, rows, columns, particulars=True)
    run_on_decisions(files, analysis, as_json=as_json, output=output, lines=lines, column=column)


def _analyse(document: "Document", *, chat: "Chat | None", columns: Sequence[str]) -> Result:
    from reprolib.summaries.places import find_place

    summary = summary_of(document, chat)
    row: dict[str, Any] = {name: document.meta.get(name) for name in columns}
    for sentence in summary.sentences:
        row[sentence.section] = one_line(sentence.text)
        row[f"{sentence.section}_place"] = find_place(document, sentence)
    return row | {"outcome": summary.outcome, "check": list(summary.check)}


def _rows(roles: Sequence[str], result: Result) -> Iterator[Result]:
    long = [role for role in roles if len(result[role] or "") > _LONGEST_CELL]
    check = [*result["check"], *(f"the {role} is cut short to fit its cell" for role in long)]
    cut = {role: result[role][:_LONGEST_CELL] for role in long}
    yield {**result, **cut, "check": "; ".join(check)}


def _show(roles: Sequence[str], result: Result) -> str:
    from reprolib.summaries.summary import lay_out

    facts = [f"{name.title()}: {result[name]}" for name in _FACTS if result[name]]
    cited = {r: [(result[r], result[f"{r}_place"])] if result[r] else [] for r in roles}
    return "\n".join([*facts, lay_out(cited, result["check"])])
