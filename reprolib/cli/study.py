"""``reprolib reproduce`` and ``reprolib verify``."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprolib.cli.options import Jobs, Scheduler, use_workers
from reprolib.cli.output import print_text
from reprolib.errors import InputError

if TYPE_CHECKING:
    from reprolib.study.runner import Result

commands = typer.Typer()
Numbers = Annotated[
    list[str] | None, typer.Argument(metavar="[NN]...", help="Notebooks, such as 02. Default: all.")
]
_SHOWN_DIFFERENCES = 12


@commands.command(context_settings={"ignore_unknown_options": True})
def reproduce(
    numbers: Numbers = None,
    data: Annotated[
        str | None,
        typer.Option(metavar="auto|real|sample", help="Default: REPROLIB_DATA, or auto."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the results here.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run the notebooks and make their figures again.

    -p NAME VALUE, as often as you like, sets a notebook's parameter. Such a run, like one on the
    sample, goes under build/ and leaves the published study as it is.
    """
    from reprolib.study import runner

    use_workers(jobs, scheduler)
    wanted, parameters = _take_parameters(numbers or [])
    results = runner.reproduce(wanted, data=data, out=out, parameters=parameters)
    for result in results:
        if not result.error:
            kind = "the fictional SAMPLE" if result.data.sample else "real data"
            where = os.path.relpath(result.folder / "notebooks" / f"{result.name}.ipynb")
            print_text(f"{result.name} ran on {kind}: {where}")
    if fallen := [result for result in results if result.data.reason]:
        print_text("\nThese ran on the sample, so their numbers are not results of the study:")
        for result in fallen:
            print_text(f"  {result.name}: {result.data.reason}")
        print_text(
            "For the real data, connect to the internet, or set REPROLIB_MIRROR to a folder "
            "written by `reprolib data mirror`, and run again."
        )
    _stop_on_failure(results)


@commands.command()
def verify(
    numbers: Numbers = None,
    cold: Annotated[bool, typer.Option("--cold", help="Use no cached result.")] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run the study again into build/, and compare each table with the published one."""
    from tempfile import TemporaryDirectory

    from reprolib.study import places, runner
    from reprolib.study.verify import compare_notebook

    use_workers(jobs, scheduler)
    out = places.build() / "verify"
    with TemporaryDirectory(prefix="reprolib-") as empty:
        if cold:
            os.environ["REPROLIB_RESULTS"] = empty
        results = runner.reproduce(numbers or [], data="real", out=out, verifying=True)
    differing = 0
    for name in [result.name for result in results if not result.error]:
        differences = list(compare_notebook(name, places.published() / "figures", out / "figures"))
        differing += bool(differences)
        print_text(f"{name}: {f'{len(differences)} differences' if differences else 'the same'}")
        differences.sort(key=lambda difference: ", verdict: " not in difference)
        for difference in differences[:_SHOWN_DIFFERENCES]:
            print_text(f"  {difference}")
    _stop_on_failure(results)
    if differing:
        raise typer.Exit(1)


def _take_parameters(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    """Typer has no repeatable option of two values, so each ``-p`` arrives among the arguments."""
    numbers, parameters, rest = [], {}, iter(arguments)
    for argument in rest:
        if argument == "-p":
            name, value = next(rest, None), next(rest, None)
            if name is None or value is None:
                raise InputError("-p takes a name and a value, as in: -p seed 7")
            parameters[name] = value
        elif argument.startswith("-"):
            raise InputError(f"there is no option {argument}; see reprolib reproduce --help")
        else:
            numbers.append(argument)
    return numbers, parameters


def _stop_on_failure(results: list["Result"]) -> None:
    if errors := [result.error for result in results if result.error]:
        for error in errors:
            print_text(f"reprolib: {' '.join(error.split())}", err=True)
        raise typer.Exit(1)
