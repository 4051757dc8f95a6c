"""``reprolib keystatements``: the statements of a text that argue directly about a topic."""

from pathlib import Path
from typing import Annotated

import typer

from reprolib.cli.options import Json, Lines, Threshold, option
from reprolib.cli.output import one_line, print_json, print_text
from reprolib.errors import InputError

commands = typer.Typer()


@commands.command()
def keystatements(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An argumentative text in English.")],
    topic: Annotated[str, option("TEXT", "What the text argues about.")],
    threshold: Threshold = None,
    endpoint: Annotated[
        str | None, option("URL", "Send the text to this OpenAI-compatible server instead.")
    ] = None,
    model: Annotated[str | None, option("NAME", "The model that --endpoint is to use.")] = None,
    answers: Annotated[
        Path | None, option("DIR", "Keep its answers here. Default: the cache.")
    ] = None,
    lines: Lines = False,
    json: Json = False,
) -> None:
    """Find the key statements of an argumentative text."""
    if (endpoint is None) != (model is None) or (answers and endpoint is None):
        raise InputError("a language model needs both --endpoint and --model")
    if endpoint is not None and threshold is not None:
        raise InputError("--threshold has no meaning with --endpoint, which gives no scores")

    from dataclasses import replace

    from reprolib.keypoints import KeyStatementSegmenter, LanguageModelSegmenter
    from reprolib.readers.decisions import read_decision
    from reprolib.text import words

    if not words(topic):
        raise InputError("--topic has no words: say what the text argues about")
    document = replace(read_decision(file, lines=lines), id=str(file))
    found: list[tuple[int, int, float | None]]
    if endpoint is not None and model is not None:
        spans = LanguageModelSegmenter(endpoint, model, answers=answers).segment(document, topic)
        found = [(span.start, span.end, None) for span in spans]
    elif document.language != "en":
        raise InputError(f"{file}: the text seems to be French, and the model knows English only")
    else:
        found = [*KeyStatementSegmenter.load().segment(document, topic, threshold=threshold)]
    segments = [
        {"text": document.text[start:end], "start": start, "end": end, "score": score}
        for start, end, score in found
    ]
    if json:
        print_json({"topic": topic, "segments": segments})
        return
    for start, end, _ in found:
        print_text(one_line(document.text[start:end]))
    if not found:
        print_text(f"{file}: no key statement was found", err=True)
