"""``reprolib agree``: how far annotators agree, from an export or a table."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from reprolib.cli.checks import check_output
from reprolib.cli.options import Json, option
from reprolib.cli.output import print_json, print_text
from reprolib.errors import InputError, name_options

commands = typer.Typer()


@commands.command()
def agree(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...",
            help="Tables of ratings, or an export of Label Studio, doccano, brat or INCEpTION.",
        ),
    ],
    json: Json = False,
    report: Annotated[
        Path | None, option("FILE.html", "Write a page for an adjudication meeting.")
    ] = None,
    consensus: Annotated[
        Path | None,
        option("TABLE", "Write majority labels, ties marked: .csv, .tsv, .xlsx, .jsonl."),
    ] = None,
    unit: Annotated[
        Literal["sentences", "words"] | None,
        typer.Option(help="What spans label. Default: sentences, unless most spans are too short."),
    ] = None,
    layer: Annotated[
        str | None, option("NAME", "The INCEpTION layer or Label Studio control to read.")
    ] = None,
    feature: Annotated[str | None, option("NAME", "The layer's feature that holds labels.")] = None,
    keep_empty: Annotated[
        bool,
        typer.Option(
            "--keep-empty", help="In doccano and brat, count a document with no spans as rated."
        ),
    ] = False,
    missing: Annotated[
        list[str] | None, option("TEXT", "A cell that means no rating, such as NA. Repeatable.")
    ] = None,
    annotator: Annotated[
        list[str] | None, option("NAME", "Compare only these annotators. Repeatable.")
    ] = None,
    label: Annotated[
        list[str] | None, option("NAME", "List only these labels; all items count. Repeatable.")
    ] = None,
    order: Annotated[
        str | None, option("A,B,C", "Ordered labels, lowest first: weighted kappa, ordinal alpha.")
    ] = None,
    weights: Annotated[
        Literal["linear", "quadratic"] | None,
        typer.Option(help="Kappa's weights, with --order. Default: linear."),
    ] = None,
    seed: Annotated[int, option("N", "The bootstrap's seed.", min=0)] = 0,
) -> None:
    """Measure how far annotators agree: overall, per label and per pair."""
    from reprolib import agreement
    from reprolib.agreement.report import as_dict, as_page, as_text
    from reprolib.atomic import write_whole
    from reprolib.readers.annotations import names_of
    from reprolib.readers.ratings import read_ratings
    from reprolib.readers.tables import write_table

    check_output(report, paths, page=True)
    check_output(consensus, paths, columns=["votes", "tie"])
    # A table among the inputs would be read as one more annotator the next time.
    if consensus and any(consensus.resolve().is_relative_to(path.resolve()) for path in paths):
        raise InputError(f"{consensus}: is inside a folder of inputs; write it elsewhere")
    ratings = read_ratings(
        *paths,
        unit=unit,
        layer=layer,
        feature=feature,
        keep_empty=keep_empty,
        missing=missing,
        annotators=annotator or (),
    )
    ratings.attrs["notes"] = tuple(map(name_options, ratings.attrs["notes"]))
    known = {name.casefold(): name for name in ratings["label"].unique()}

    def as_in_file(names: list[str]) -> list[str]:
        return [known.get(name.strip().casefold(), name.strip()) for name in names]

    try:
        found = agreement.measure_agreement(
            ratings,
            labels=as_in_file(label or []),
            order=None if order is None else as_in_file(order.split(",")),
            weights=weights,
            random_state=seed,
        )
    except InputError as error:
        causes = " ".join(ratings.attrs["notes"])
        message = f"{error}. {causes}" if causes else error
        raise InputError(f"{names_of(paths)}: {message}") from None
    if consensus:
        write_table(agreement.consensus(ratings), consensus)
    if report:
        title = names_of(path.resolve().name for path in paths)
        write_whole(report, as_page(found, ratings, title=title))
    if json:
        print_json(as_dict(found))
    else:
        print_text(as_text(found))
