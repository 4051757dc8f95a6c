"""``reprolib roles``: the role of each sentence in a decision."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprolib.cli.batch import Analysis, Result, run_on_decisions
from reprolib.cli.checks import check_output
from reprolib.cli.options import (
    Column,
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
    column: Column = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Label each sentence as issue, reason, conclusion or other."""
    use_workers(jobs, scheduler)
    check_output(output, [model])
    own = None
    if model:
        from reprolib.roles import load_model

        own = load_model(model)
    # A model that a user trained may know another language.
    analysis = Analysis(partial(_label, model=own), _show, _rows, COLUMNS, any_language=bool(model))
    run_on_decisions(files, analysis, as_json=as_json, output=output, lines=lines, column=column)


def _label(document: "Document", *, model: "ContextModel | None") -> Result:
    if model is None:
        from reprolib.summaries.summary import find_roles

        labels, chances = find_roles(document)
    else:
        [probabilities] = model.predict_proba([document])
        names = model.classes_.tolist()
        labels = model.decide(probabilities).tolist()
        chances = [row[names.index(role)] for role, row in zip(labels, probabilities, strict=True)]
    return {
        "sentences": [
            {
                "text": sentence.text,
                "start": sentence.start,
                "end": sentence.end,
                "role": role,
                "probability": round(float(chance), 3),
            }
            for sentence, role, chance in zip(document.sentences, labels, chances, strict=True)
        ]
    }


def _rows(result: Result) -> list[Result]:
    return list(result["sentences"])


def _show(result: Result) -> str:
    sentences = result["sentences"]
    width = max((len(str(sentence["role"])) for sentence in sentences), default=0)
    return "\n".join(f"{s['role']!s:<{width}}  {one_line(s['text'])}" for s in sentences)
