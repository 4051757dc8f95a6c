"""``reprolib data``: list, fetch and mirror the corpora, and write the example files."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from reprolib.atomic import check_writable
from reprolib.errors import InputError, ReprolibError, UnavailableError

commands = typer.Typer()
data = typer.Typer(help="List, fetch and mirror the corpora.", no_args_is_help=True)
commands.add_typer(data, name="data")

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME]...", help="Sources; all of them by default.")
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")]


@data.command("list")
def list_sources(
    json: Annotated[bool, typer.Option("--json", help="Print every field as JSON.")] = False,
) -> None:
    """Show each source: its size, where it would come from, its licence and its makers."""
    from dataclasses import asdict

    from reprolib.cli.output import print_json
    from reprolib.corpora import SOURCES
    from reprolib.corpora.fetching import location

    if json:
        rows = [asdict(source) | {"location": location(source)} for source in SOURCES.values()]
        print_json({"sources": rows})
        return
    width = max(len(source.licence) for source in SOURCES.values())
    print(f"{'source':16} {'MB':>5}  {'from':8}  {'licence':{width}}  made by")
    for source in SOURCES.values():
        print(
            f"{source.name:16} {source.size / 1e6:5.1f}  {location(source):8}  "
            f"{source.licence:{width}}  {source.makers}"
        )


@data.command()
def fetch(names: Names = None) -> None:
    """Bring sources into the cache, check their digests, and print their folders."""
    from reprolib.corpora import fetching

    fetching.announce_downloads(sources := _chosen(names))
    _for_each(sources, fetching.fetch)


@data.command()
def mirror(
    folder: Folder,
    names: Names = None,
    models: Annotated[
        bool, typer.Option("--models", help="Add the pretrained models that the notebooks use.")
    ] = False,
    model: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Add this Hugging Face model.")
    ] = None,
) -> None:
    """Write a folder to hand to a class, who name it in REPROLIB_MIRROR."""
    from reprolib.corpora.fetching import announce_downloads
    from reprolib.corpora.mirrors import mirror_model, mirror_source
    from reprolib.pretrained import mirrored

    sources, wanted = _chosen(names), list(model or ())
    if models:
        from reprolib.study import places
        from reprolib.study.notebooks import find_notebooks

        notebooks = find_notebooks(places.published() / "notebooks")
        wanted += [name for notebook in notebooks for name in notebook.models]
    check_writable(folder, folder=True)
    announce_downloads(sources, [name for name in wanted if not mirrored(name, folder).is_dir()])
    folder.mkdir(parents=True, exist_ok=True)
    _for_each(
        dict.fromkeys(sources + wanted),
        lambda name: (mirror_source if name in sources else mirror_model)(name, folder),
    )


@data.command()
def sample(folder: Folder) -> None:
    """Write fictional decisions, ratings and other files to try the commands on."""
    from reprolib.corpora.sample.examples import write_examples

    print(f"Wrote {len(write_examples(folder))} example files to {folder}")


def _chosen(names: list[str] | None) -> list[str]:
    from reprolib.corpora.sources import SOURCES, source_named

    return [source_named(name).name for name in dict.fromkeys(names or SOURCES)]


def _for_each(names: Iterable[str], get: Callable[[str], Path]) -> None:
    """Get all that can be had, and only then fail, with the first cause and the others' names."""
    failures: dict[str, ReprolibError] = {}
    for name in names:
        try:
            print(f"{name}\t{get(name)}", flush=True)
        except (InputError, UnavailableError) as error:
            failures[name] = error
    if failures:
        first, *others = failures
        also = f" (also failed: {', '.join(others)})" if others else ""
        raise type(failures[first])(f"{failures[first]}{also}")
