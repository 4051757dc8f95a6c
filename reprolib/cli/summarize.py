"""``reprolib summarize``: a decision in three sentences, or by sections."""

from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reprolib.cli.batch import Result, is_one_file, refuse_to_overwrite, run_on_decisions
from reprolib.cli.options import Files, Jobs, Json, Lines, Output, Scheduler, use_workers
from reprolib.errors import InputError

if TYPE_CHECKING:
    from reprolib.text import Document

commands = typer.Typer()


class Style(StrEnum):
    triple = "triple"
    sections = "sections"


@commands.command()
def summarize(
    files: Files,
    style: Annotated[
        Style | None, typer.Option(help="Default: triple, or sections if --words is given.")
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most words to use.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A role model that you trained.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write the summary beside the decision."),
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
        check_report(report, [*files, *filter(None, [model])])
    if output and model:
        refuse_to_overwrite(output, [model])
    use_workers(jobs, scheduler)

    from reprolib.roles import load_model
    from reprolib.summaries.summary import as_text

    analyse = partial(
        _analyse,
        report=report,
        style=style.value if style else "sections" if words else "triple",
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


def check_report(report: Path, inputs: list[Path]) -> None:
    """Refuse a name that is no page's: ``--report a.txt b.txt`` would destroy the first file."""
    refuse_to_overwrite(report, inputs)
    if report.is_dir() or report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{report}: --report needs the name of a page, such as report.html")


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
            yield sentence | {"text": " ".join(sentence["text"].split())}
