"""Make the shipped model again: ``python -m reprolib.roles.train [--scores]``."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from reprolib import corpora
from reprolib.errors import ReprolibError
from reprolib.evaluation import f1_interval
from reprolib.parallel import cached_map
from reprolib.roles.context import ContextModel
from reprolib.roles.storage import SHIPPED
from reprolib.roles.teaching import MERGE, UNKNOWN, held_out_cases, training_corpora
from reprolib.text import Document

Corpora = Mapping[str, Sequence[Document]]


def train_without(left_out: str | None, *, training: Corpora) -> ContextModel:
    """The shipped model's recipe, on every corpus but one; None leaves out nothing."""
    documents = [case for name, cases in training.items() if name != left_out for case in cases]
    model = ContextModel(width=64, epochs=5, balance=0.4, merge=MERGE, ignore=UNKNOWN)
    return model.fit(documents)


def role_scores(model: ContextModel, cases: Sequence[Document]) -> dict[str, str]:
    """Each role's F1 and interval, over the sentences whose label is known."""
    truth = np.array([MERGE.get(x, x) for case in cases for x in map(str, case.labels)])
    groups = np.repeat(range(len(cases)), [len(case.sentences) for case in cases])
    known = truth != UNKNOWN
    truth, predicted = truth[known], np.concatenate(model.predict(cases))[known]
    return {
        role: "{:.2f} [{:.2f}, {:.2f}]".format(
            *f1_interval(truth, predicted, groups=groups[known], labels=[role])
        )
        if role in truth
        else "not labelled"
        for role in corpora.ROLE_NAMES[:3]
    }


def main(
    out: Annotated[Path, typer.Option(help="Where to write the model.")] = SHIPPED,
    scores: Annotated[bool, typer.Option(help="Also print the model card's scores.")] = False,
    sample: Annotated[bool, typer.Option(help="Try it on the fictional sample.")] = False,
) -> None:
    """Train the model that `reprolib roles` and `reprolib summarize` use by default."""
    if sample and out == SHIPPED:
        raise typer.BadParameter("--sample needs --out, so that the shipped model is kept")
    training = training_corpora(sample=sample)
    names = list(training) if scores else []
    model, *others = cached_map(train_without, [None, *names], training=training)
    model.save(out)
    typer.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)", err=True)
    if scores:
        rows = {
            f"{name}, left out": role_scores(other, training[name])
            for name, other in zip(names, others, strict=True)
        }
        for name, cases in held_out_cases(sample=sample).items():
            rows[f"{name}, shipped model"] = role_scores(model, cases)
        typer.echo(pd.DataFrame(rows).T.to_string())


if __name__ == "__main__":
    try:
        typer.run(main)
    except ReprolibError as error:
        raise SystemExit(f"reprolib: {error}") from None
