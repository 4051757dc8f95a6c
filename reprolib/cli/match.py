"""``reprolib match``: the key point that each argument makes, and each key point's share."""

from pathlib import Path
from typing import Annotated

import typer

from reprolib.cli.checks import check_output
from reprolib.cli.options import Json, Output, Threshold, option
from reprolib.cli.output import one_line, print_json, print_text

commands = typer.Typer()


@commands.command()
def match(
    arguments: Annotated[
        Path, typer.Argument(help="A table: argument, and optionally arg_id, topic and stance.")
    ],
    key_points: Annotated[
        Path | None,
        typer.Argument(help="A table: key_point_id, key_point. Without it, some are proposed."),
    ] = None,
    model: Annotated[
        str, option("DIR", "tuned, quick, or the folder of a saved matcher.")
    ] = "tuned",
    threshold: Threshold = None,
    propose: Annotated[int, option("N", "Key points to propose a topic and stance.", min=1)] = 5,
    output: Output = None,
    json: Json = False,
) -> None:
    """Match arguments to key points, and give each key point's share."""
    from reprolib import keypoints
    from reprolib.keypoints.matching.groups import groups_of
    from reprolib.readers.tables import write_table

    check_output(output, [arguments, key_points], columns=["key_point_id", "score"])
    table = keypoints.read_texts(arguments, "argument")
    points = keypoints.read_texts(key_points, "key_point") if key_points else None
    if points is not None:
        groups_of(table, points)  # refuse tables that do not fit before any model is loaded
    matcher = keypoints.KeyPointMatcher.load(model)
    if points is None:
        segmenter = keypoints.KeyStatementSegmenter.load()
        points = keypoints.propose_key_points(
            table, encoder=matcher.encoder, segmenter=segmenter, count=propose
        )
    matches = matcher.predict(table, points, threshold=threshold)
    shares = keypoints.key_point_shares(matches, table, points)
    used = f"{model} ({matcher.describe()})"
    print_text(f"Model: {used}", err=True)
    if output:
        named = matches["key_point_id"].map(points.set_index("key_point_id")["key_point"])
        write_table(matches.assign(argument=table["argument"].to_numpy(), key_point=named), output)
    if json:
        plain = shares.astype(object).where(shares.notna(), None)
        records = {"matches": matches.to_dict("records"), "shares": plain.to_dict("records")}
        print_json({"model": used, **records})
        return
    for (topic, stance), group in shares.groupby(["topic", "stance"], sort=False):
        if heading := one_line(f"{topic} (stance {stance})" if stance else str(topic)):
            print_text(heading)
        for share, count, point in group[["share", "arguments", "key_point"]].to_numpy():
            print_text(f"{share:5.0%} {count:5}  {one_line(point)}")
