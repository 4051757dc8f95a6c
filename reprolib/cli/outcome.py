"""``reprolib outcome``: read who won from a decision."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import typer

from reprolib.cli.batch import Analysis, Result, run_on_decisions
from reprolib.cli.options import (
    Column,
    Files,
    Jobs,
    Json,
    Lines,
    Output,
    Scheduler,
    use_workers,
)
from reprolib.cli.output import one_line

if TYPE_CHECKING:
    from reprolib.text import Document
    from reprolib.text.rulings import Ruling

commands = typer.Typer()


@commands.command()
def outcome(
    files: Files,
    as_json: Json = False,
    lines: Lines = False,
    output: Output = None,
    column: Column = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Read the outcome that a decision states. This does not forecast one.

    Gives allow, dismiss, mixed or unknown for the court and for each judge, with the evidence.
    """
    use_workers(jobs, scheduler)
    analysis = Analysis(_analyse, _show, _rows, ["outcome", "evidence", "opinions"])
    run_on_decisions(files, analysis, as_json=as_json, output=output, lines=lines, column=column)


def _analyse(document: "Document") -> Result:
    from reprolib.text.opinions import with_opinions
    from reprolib.text.rulings import majority_ruling, opinion_rulings

    document = with_opinions(document)
    rulings = opinion_rulings(document)
    opinions = [
        {"judge": opinion.judge, "dissenting": opinion.dissenting, **_fields(ruling)}
        for opinion, ruling in zip(document.opinions, rulings, strict=True)
    ]
    return {**_fields(majority_ruling(document, rulings)), "opinions": opinions}


def _fields(ruling: "Ruling") -> dict[str, Any]:
    text, start, end = ruling.evidence[:3] if ruling.evidence else (None, None, None)
    return {"outcome": ruling.outcome, "evidence": text, "start": start, "end": end}


def _vote(opinion: Result) -> str:
    judge = opinion["judge"] or "Unnamed judge"
    dissent = " (dissenting)" if opinion["dissenting"] else ""
    return f"{judge}{dissent}: {opinion['outcome']}"


def _evidence(result: Result) -> str:
    return one_line(result["evidence"] or "")


def _show(result: Result) -> str:
    unsettled = "No sentence, and no majority of the judges, settles it."
    blocks = [f"Outcome: {result['outcome']}\n  {_evidence(result) or unsettled}"]
    if [opinion["judge"] for opinion in result["opinions"]] != [None]:
        blocks += [f"{_vote(each)}\n  {_evidence(each)}".rstrip() for each in result["opinions"]]
    return "\n\n".join(blocks)


def _rows(result: Result) -> Iterator[Result]:
    votes = "; ".join(map(_vote, result["opinions"]))
    yield {"outcome": result["outcome"], "evidence": _evidence(result), "opinions": votes}
