"""``reprolib summarize``: a decision in three sentences, or by sections."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from reprolib.cli.batch import Analysis, Result, only_decision, run_on_decisions
from reprolib.cli.checks import check_output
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
from reprolib.errors import InputError

if TYPE_CHECKING:
    from reprolib.chat import Chat
    from reprolib.summaries.summary import Summary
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
    model: Annotated[
        str | None,
        option("FILE|NAME", "A role model that you trained, or the model for --endpoint."),
    ] = None,
    endpoint: Endpoint = None,
    report: Annotated[
        Path | None, option("FILE.html", "Write the summary beside the decision.")
    ] = None,
    as_json: Json = False,
    lines: Lines = False,
    output: Output = None,
    column: Column = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Summarise English or French decisions, word for word, with paragraph numbers.

    A triple is one Issue, one Reason and the court's Conclusion. A summary by sections has an
    Introduction, Context, Reasoning and Conclusion.
    """
    chat = language_model(endpoint, model) if endpoint is not None else None
    if chat and (words or style == "sections"):
        raise InputError("--endpoint chooses a triple, so it takes no --words or --style sections")
    saved = Path(model) if model and not chat else None
    if report:
        if not only_decision(files, column):
            raise InputError("--report writes the page of one decision: name one file")
        check_output(report, [*files, saved], page=True)
    check_output(output, [saved])
    use_workers(jobs or (1 if chat else None), scheduler)

    from reprolib.summaries.summary import as_text

    options: dict[str, Any] = {
        "style": style or ("sections" if words else "triple"),
        "words": words,
    }
    if saved:
        from reprolib.roles import load_model

        options["model"] = load_model(saved)
    analyse = partial(_analyse, chat=chat, report=report, **options)
    columns = ["section", "paragraph", "start", "end", "text"]
    analysis = Analysis(analyse, as_text, _rows, columns, particulars=bool(report))
    run_on_decisions(files, analysis, as_json=as_json, output=output, lines=lines, column=column)


def language_model(endpoint: str | None, model: str | None) -> "Chat | None":
    """The model that ``--endpoint`` and ``--model`` name, if they do."""
    if endpoint is None and model is None:
        return None
    if endpoint is None or model is None:
        raise InputError("a language model needs both --endpoint and --model")
    from reprolib.chat import Chat

    return Chat(endpoint, model)


def summary_of(document: "Document", chat: "Chat | None", **options: Any) -> "Summary":
    """A decision's summary: by the language model if there is one, or else on this machine."""
    if chat:
        from reprolib.summaries.language_model import pick_triple

        return pick_triple(document, chat)
    from reprolib.summaries.summary import summarize

    return summarize(document, **options)


def _analyse(document: "Document", *, report: Path | None, **options: Any) -> Result:
    summary = summary_of(document, **options)
    if report:
        from reprolib.atomic import write_whole
        from reprolib.summaries.report import report_page

        write_whole(report, report_page(summary))
    return summary.to_dict()


def _rows(result: Result) -> Iterator[Result]:
    """A row a sentence. An absent role keeps an empty row, so no file drops out of the table."""
    for section in result["sections"]:
        found = [sentence for sentence in result["sentences"] if sentence["section"] == section]
        for sentence in found or [{"section": section, "text": ""}]:
            yield sentence | {"text": one_line(sentence["text"])}
