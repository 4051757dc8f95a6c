"""``reprolib summarize``: a decision in three sentences, or by sections."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from reprolib.cli.batch import Result, is_one_file, run_on_decisions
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
from reprolib.errors import InputError

if TYPE_CHECKING:
    from reprolib.text import Document

commands = typer.Typer()


@commands.command()
def summarize(
    files: Files,
    style: Annotated[
        Literal["triple", "sections"] | None,
        typer.Option(help="Default: triple, or sections if --words is given."),
    ] = None,
    words: Annotated[int | None, option("N", "The most words to use.", min=1)] = None,
    model: Annotated[Path | None, option("FILE", "A role model that you trained.")] = None,
    report: Annotated[
        Path | None, option("FILE.html", "Write the summary beside the decision.")
    ] = None,
    as_json: Json = False,
    lines: Lines = False,
    output: Output = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Summarise English or French decisions, word for word, with paragraph numbers.

    A triple is one Issue, one Reason and the court's Conclusion. A summary by sections has an
    Introduction, Context, Reasoning and Conclusion.
    """
    if report:
        if not is_one_file(files):
            raise InputError("--report writes the page of one decision: name one file")
        check_output(report, [*files, model], page=True)
    check_output(output, [model])
    use_workers(jobs, scheduler)

    from reprolib.roles import load_model
    from reprolib.summaries.summary import as_text

    analyse = partial(
        _analyse,
        report=report,
        style=style or ("sections" if words else "triple"),
        words=words,
        model=load_model(model) if model else None,
    )
    run_on_decisions(
        files,
        analyse,
        show=as_text,
        rows=_rows,
        columns=["section", "paragraph", "start", "end", "text"],
        as_json=as_json,
        output=output,
        lines=lines,
    )


def _analyse(document: "Document", *, report: Path | None, **options: Any) -> Result:
    from reprolib.summaries import summarize

    summary = summarize(document, **options)
    if report:
        from reprolib.pages import write_page
        from reprolib.summaries.report import report_page

        write_page(report_page(summary), report)
    return summary.to_dict()


def _rows(result: Result) -> Iterator[Result]:
    """A row a sentence. An absent role keeps an empty row, so no file drops out of the table."""
    for section in result["sections"]:
        found = [sentence for sentence in result["sentences"] if sentence["section"] == section]
        for sentence in found or [{"section": section, "text": ""}]:
            yield sentence | {"text": one_line(sentence["text"])}
