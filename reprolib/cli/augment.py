"""``reprolib augment``: edited copies of a text, or of each text in a table."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reprolib.cli.checks import check_output, refuse_json_with_output
from reprolib.cli.options import Json, Output, option
from reprolib.cli.output import print_json, print_text
from reprolib.errors import InputError, UnavailableError

if TYPE_CHECKING:
    from reprolib.augment import Thesaurus

commands = typer.Typer()

_METHODS = (
    "Words: delete, swap, insert, synonym, stopwords, counterfactual. Sentences: shuffle, drop, "
    "clip, borrow. With the 'study' extra: word2vec, fasttext, mask, translate, generate."
)


@commands.command()
def augment(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A text, or a table of texts.")],
    method: Annotated[str, option("NAME", _METHODS)],
    protect: Annotated[list[Path] | None, option("TERMS", "Your terms, one a line.")] = None,
    copies: Annotated[int, option("N", "Copies of each text.", min=1, max=1000)] = 1,
    rate: Annotated[float | None, option("R", "The share of words or sentences to edit.")] = None,
    seed: Annotated[int, option("N", "The same seed gives the same copies.")] = 0,
    builtin: Annotated[bool, typer.Option(help="Protect the built-in terms and patterns.")] = True,
    mine: Annotated[int, option("N", "Also protect each label's N best terms.", min=0)] = 0,
    thesaurus: Annotated[Path | None, option("FILE", "Your synonyms, not WordNet's.")] = None,
    domain: Annotated[list[str] | None, option("NAME", "Only synonyms of time, place...")] = None,
    model: Annotated[str | None, option("NAME", "A language model, by name or folder.")] = None,
    min_similarity: Annotated[float | None, option("S", "A rewrite's least cosine.")] = None,
    vectors: Annotated[Path | None, option("FILE", "Word vectors in GloVe's format.")] = None,
    column: Annotated[str | None, option("NAME", "The table's column of texts.")] = None,
    labels: Annotated[str | None, option("NAME", "The table's column of labels.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Mark edits as [-old-]{+new+}.")] = False,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Make edited copies of a text, or of a table's texts, that keep every legal term."""
    from reprolib import augment as library
    from reprolib.augment.methods import options_of
    from reprolib.augment.originals import read_originals

    uses_synonyms = "thesaurus" in options_of(method)
    refuse_json_with_output(as_json, output)
    check_output(output, [file, *(protect or ()), thesaurus, vectors], columns=["copy"])
    if (thesaurus or domain) and not uses_synonyms:
        raise InputError(f"--thesaurus and --domain are for synonym and insert, not for {method}")
    originals = read_originals(file, column=column, labels=labels)
    originals.check_size(copies)
    texts, classes, table = originals.texts, originals.labels, originals.table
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
        min_similarity=min_similarity,
        vectors=vectors,
    ).fit(texts, classes)
    made: list[str] = []
    repeats = 0
    for text, own in zip(texts, classes or [[]] * len(texts), strict=True):
        batch = augmenter.augment(text, copies=copies, labels=own)
        repeats += copies - len(set(map(str, batch)) - {text})
        made += map(repr if diff else str, batch)
    if repeats and rate != 0:
        notice = f"{repeats} of {len(made)} copies repeat their text or another copy"
        cause = f"{method} found too little to edit"
        if "min_similarity" in options_of(method):
            cause = "no new rewrite passed the checks on terms and similarity"
        print_text(f"reprolib: {notice}: {cause}", err=True)
    if as_json:
        rows = {} if table is None else {"rows": table.index.repeat(copies).tolist()}
        print_json({"texts": made, **rows})
    elif table is None and not output:
        _print_copies(made)
    else:
        originals.write_copies(made, copies, output)


def _thesaurus(path: Path | None, domains: list[str]) -> "Thesaurus":
    from reprolib.augment import Thesaurus

    if path:
        return Thesaurus.from_file(path, domains=domains).load()
    try:
        return Thesaurus(domains=domains).load()
    except UnavailableError as error:
        print_text(f"reprolib: using the small built-in thesaurus, because {error}", err=True)
        return Thesaurus.sample(domains=domains).load()


def _print_copies(made: list[str]) -> None:
    """Print the copies of one text, with a blank line between them."""
    text = "".join(copy.removesuffix("\n") + "\n\n" for copy in made[:-1]) + made[-1]
    if sys.stdout.isatty():
        print_text(text.replace("\r\n", "\n").removesuffix("\n"))
    else:
        typer.echo(text.encode(), nl=False)  # as bytes, so that line ends stay as they were
