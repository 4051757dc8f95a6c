"""``reprolib roles``: the role of each sentence in a decision."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprolib.cli.batch import Result, run_on_decisions
from reprolib.cli.checks import check_output
from reprolib.cli.options import (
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

if TYPE_CHECKING:
    from reprolib.roles import ContextModel
    from reprolib.text import Document

commands = typer.Typer()

COLUMNS = ("start", "end", "role", "probability", "text")


@commands.command()
def roles(
    files: Files,
    lines: Lines = False,
    model: Annotated[
        Path | None, option("FILE", "A saved model, in place of the shipped one.")
    ] = None,
    as_json: Json = False,
    output: Output = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Label each sentence as issue, reason, conclusion or other."""
    from reprolib.roles import default_model, load_model

    use_workers(jobs, scheduler)
    check_output(output, [model])
    run_on_decisions(
        files,
        partial(_label, model=load_model(model) if model else default_model()),
        show=_show,
        rows=lambda result: result["sentences"],
        columns=COLUMNS,
        as_json=as_json,
        output=output,
        lines=lines,
    )


def _label(document: "Document", *, model: "ContextModel") -> Result:
    [probabilities] = model.predict_proba([document])
    names = model.classes_.tolist()
    chosen = model.decide(probabilities).tolist()
    return {
        "sentences": [
            {
                "text": sentence.text,
                "start": sentence.start,
                "end": sentence.end,
                "role": role,
                "probability": round(float(row[names.index(role)]), 3),
            }
            for sentence, role, row in zip(document.sentences, chosen, probabilities, strict=True)
        ]
    }


def _show(result: Result) -> str:
    sentences = result["sentences"]
    width = max((len(str(sentence["role"])) for sentence in sentences), default=0)
    return "\n".join(f"{s['role']!s:<{width}}  {one_line(s['text'])}" for s in sentences)
