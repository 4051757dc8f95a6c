"""``reprolib course``: the notebooks as lessons and exercises for a class."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def course(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")],
) -> None:
    """Write the students' notebooks, without solutions, and the instructor's, with them."""
    from reprolib.study.course import write_course

    written = write_course(folder)
    print(f"Wrote {len(written)} notebooks to {folder / 'students'} and {folder / 'instructor'}")
