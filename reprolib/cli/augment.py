"""``reprolib augment``: edited copies of a text, or of each text in a table."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reprolib.cli.options import Json, Output
from reprolib.cli.output import print_json, print_text
from reprolib.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reprolib.augment import Thesaurus

commands = typer.Typer()

MAX_CHARACTERS = 20_000_000  # of one text
MAX_OUTPUT = 500_000_000
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl")
_PLAIN = ("", ".txt", ".text", ".md")
_METHODS = (
    "Words: delete, swap, insert, synonym, stopwords, counterfactual. Sentences: shuffle, drop, "
    "clip, borrow. With the 'study' extra: word2vec, fasttext, mask, translate, generate."
)


def _option(help: str, metavar: str = "NAME", **limits: Any) -> Any:
    return typer.Option(help=help, metavar=metavar, **limits)


@commands.command()
def augment(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A text, or a table of texts.")],
    method: Annotated[str, _option(_METHODS)],
    protect: Annotated[list[Path] | None, _option("Your terms, one a line.", "TERMS")] = None,
    copies: Annotated[int, _option("Copies of each text.", "N", min=1, max=1000)] = 1,
    rate: Annotated[float | None, _option("The share of words or sentences to edit.", "R")] = None,
    seed: Annotated[int, _option("The same seed gives the same copies.", "N")] = 0,
    builtin: Annotated[bool, typer.Option(help="Protect the built-in terms and patterns.")] = True,
    mine: Annotated[int, _option("Also protect each label's N best terms.", "N", min=0)] = 0,
    thesaurus: Annotated[Path | None, _option("Your synonyms, not WordNet's.", "FILE")] = None,
    domain: Annotated[list[str] | None, _option("Only synonyms of time, place...")] = None,
    model: Annotated[str | None, _option("A language model, by name or folder.")] = None,
    vectors: Annotated[Path | None, _option("Word vectors in GloVe's format.", "FILE")] = None,
    column: Annotated[str | None, _option("The table's column of texts.")] = None,
    labels: Annotated[str | None, _option("The table's column of labels.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Mark edits as [-old-]{+new+}.")] = False,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Make edited copies of a text, or of a table's texts, that keep every legal term."""
    from reprolib import augment as library
    from reprolib.augment.methods import options_of
    from reprolib.cli.batch import refuse_to_overwrite

    uses_synonyms = "thesaurus" in options_of(method)
    if output and as_json:
        raise InputError("--json prints the results and --output writes them: choose one")
    if output:
        refuse_to_overwrite(output, filter(None, [file, *(protect or ()), thesaurus, vectors]))
    if (thesaurus or domain) and not uses_synonyms:
        raise InputError(f"--thesaurus and --domain are for synonym and insert, not for {method}")
    table, column, texts, classes = _read(file, column, labels)
    if max(map(len, texts)) > MAX_CHARACTERS or sum(map(len, texts)) * copies > MAX_OUTPUT:
        limits = f"{MAX_CHARACTERS:,} characters a text, and {MAX_OUTPUT:,} in all the copies"
        raise InputError(f"{file}: is past the limit of {limits}")
    if (mine or method == "borrow") and classes is None:
        raise InputError(f"{file}: --mine and borrow need a table with a column of labels")

    terms = [term for path in protect or () for term in library.read_terms(path)]
    if mine:
        terms += library.mine_terms(texts, classes, per_label=mine)["term"].tolist()
    augmenter = library.make_augmenter(
        method,
        rate=rate,
        protection=library.Protection(terms, builtin=builtin),
        random_state=seed,
        thesaurus=_thesaurus(thesaurus, domain or []) if uses_synonyms else None,
        model=model,
        vectors=vectors,
    ).fit(texts, classes)
    made: list[str] = []
    repeats = 0
    for text, own in zip(texts, classes or [[]] * len(texts), strict=True):
        batch = augmenter.augment(text, copies=copies, labels=own)
        repeats += copies + 1 - len({text, *map(str, batch)})
        made += map(repr if diff else str, batch)
    if repeats and rate != 0:
        notice = f"{repeats} of {len(made)} copies repeat their text or another copy"
        print_text(f"reprolib: {notice}: {method} found too little to edit", err=True)
    _write(made, copies, table, column, output, as_json)


def _read(
    file: Path, column: str | None, labels: str | None
) -> tuple[Any, str, list[str], list[list[str]] | None]:
    """The table if the file is one, its column of texts, the texts and their labels."""
    if file.suffix.lower() in _TABLES or column or labels:
        from reprolib.augment.tables import read_texts

        table, column, classes = read_texts(file, column=column, labels=labels)
        return table, column, table[column].tolist(), classes
    if file.suffix.lower() in _PLAIN:
        from reprolib.readers.files import read_text

        return None, "text", [read_text(file)], None
    from reprolib.readers.decisions import read_decision

    return None, "text", [read_decision(file).text], None


def _thesaurus(path: Path | None, domains: list[str]) -> "Thesaurus":
    from reprolib.augment import Thesaurus

    if path:
        return Thesaurus.from_file(path, domains=domains).load()
    try:
        return Thesaurus(domains=domains).load()
    except UnavailableError as error:
        print_text(f"reprolib: using the small built-in thesaurus, because {error}", err=True)
        return Thesaurus.sample(domains=domains).load()


def _write(
    made: list[str], copies: int, table: Any, column: str, output: Path | None, as_json: bool
) -> None:
    if as_json:
        rows = {} if table is None else {"rows": table.index.repeat(copies).tolist()}
        print_json({"texts": made, **rows})
    elif table is None and not output:
        text = "".join(copy + "\n" * (2 - copy.endswith("\n")) for copy in made[:-1]) + made[-1]
        if sys.stdout.isatty():
            print_text(text.replace("\r\n", "\n").removesuffix("\n"))
        else:
            typer.echo(text.encode(), nl=False)  # as bytes, so that line ends stay as they were
    else:
        import pandas as pd

        from reprolib.readers.writing import write_rows

        table = pd.DataFrame({column: [""]}) if table is None else table
        new = table.loc[table.index.repeat(copies)].assign(**{column: made})
        number = "copy"
        while number in map(str.lower, new.columns):  # the table may be this command's own output
            number += "_of_copy"
        new[number] = list(range(1, copies + 1)) * len(table)
        header = [table.attrs.get("header", {}).get(name, name) for name in new.columns]
        write_rows(new.to_numpy().tolist(), header, output)
