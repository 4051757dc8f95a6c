"""Make the shipped model again: ``python -m reprolib.roles.train [--scores]``."""

from pathlib import Path

import typer

from reprolib.errors import ReprolibError
from reprolib.roles import shipped


def main(out: Path = shipped.PATH, scores: bool = False, sample: bool = False) -> None:
    """Train the default role model; --scores also prints its model card's scores."""
    shipped.remake(out, sample=sample)
    typer.echo(f"Wrote {out}", err=True)
    if scores:
        typer.echo(shipped.scores(out, sample=sample).round(2).to_string(index=False))


if __name__ == "__main__":
    try:
        typer.run(main)
    except ReprolibError as error:
        raise SystemExit(f"reprolib: {error}") from None
