"""``reprolib collect``: download judgments from Find Case Law."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from reprolib.cli.options import Json, option
from reprolib.cli.output import print_json, print_text

commands = typer.Typer()


@commands.command()
def collect(
    folder: Annotated[Path, typer.Argument(help="Where the judgments go, as Akoma Ntoso XML.")],
    licensed: Annotated[
        bool,
        typer.Option(
            "--i-hold-the-licence", help="Confirm that you may do computational analysis."
        ),
    ] = False,
    court: Annotated[
        list[str] | None, option("CODE", "Such as ewca/civ; may be repeated. Default: uksc.")
    ] = None,
    query: Annotated[str | None, typer.Option(help="Words that the text must hold.")] = None,
    party: Annotated[str | None, typer.Option(help="A word of a party's name.")] = None,
    judge: Annotated[str | None, typer.Option(help="A word of a judge's name.")] = None,
    limit: Annotated[int | None, option("N", "Only the newest N.", min=1)] = None,
    as_json: Json = False,
) -> None:
    """Download judgments from Find Case Law, under its licence. Run it again to resume."""
    from tqdm import tqdm

    from reprolib.corpora import find_case_law

    judgments = find_case_law.collect(
        folder,
        licensed=licensed,
        courts=court or ["uksc"],
        query=query,
        party=party,
        judge=judge,
        limit=limit,
    )
    counts = Counter(saved=0, kept=0, missing=0)
    for entry, fate in tqdm(judgments, total=limit, unit="judgment", leave=False, disable=None):
        counts[fate] += 1
        if fate == "missing":
            print_text(f"reprolib: {entry.uri} is listed, but no XML was given for it", err=True)
    if as_json:
        print_json(counts)
    else:
        print_text(f"{folder}: " + ", ".join(f"{n} {fate}" for fate, n in counts.items()))
    if counts["missing"]:
        raise typer.Exit(1)
