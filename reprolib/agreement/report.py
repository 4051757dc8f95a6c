"""An ``Agreement`` as text, as data for JSON, and as a page for an adjudication meeting."""

from collections.abc import Iterable, Iterator, Sequence
from math import isnan, nan
from typing import Any, NamedTuple

import pandas as pd

from reprolib.agreement.adjudication import disagreements
from reprolib.agreement.cohen import landis_koch
from reprolib.agreement.measure import Agreement

MOST_PRINTED_PAIRS = 50
MOST_JSON_PAIRS = 10_000
MOST_DISPUTES = 2000
MOST_CONFUSED_LABELS = 30
_TITLES = {
    "observed": "Observed agreement",
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "krippendorff_alpha": "Krippendorff's alpha",
    "gwet_ac1": "Gwet's AC1",
}
_PER_LABEL = ("cohen_kappa", "krippendorff_alpha", "gwet_ac1")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def as_dict(found: Agreement) -> dict[str, Any]:
    """Plain data. Each measure is a number, and ``intervals`` has its two ends."""

    def measures(rows: Iterable[tuple[str, Sequence[float]]]) -> dict[str, Any]:
        estimates = dict(rows)
        values = {name: value for name, (value, _, _) in estimates.items()}
        return values | {"intervals": {name: ends for name, (_, *ends) in estimates.items()}}

    return {
        "items": found.items,
        "annotators": found.annotators,
        "dropped": found.dropped,
        "unit": found.unit,
        "resampled": found.resampled,
        "weights": found.weights,
        **measures(zip(found.overall.index, found.overall.to_numpy().tolist(), strict=True)),
        "per_label": {
            label: {"ratings": found.label_counts[label], **measures(rows.items())}
            for label, rows in _by_label(found).items()
        },
        "per_annotator": {
            name: {"items": items, "observed": observed, "cohen_kappa": kappa}
            for name, items, observed, kappa in found.per_annotator.itertuples()
        },
        "pairs": len(found.per_pair),
        "per_pair": [
            {
                "annotators": [first, second],
                "items": items,
                "observed": observed,
                **measures([("cohen_kappa", estimate)]),
            }
            for first, second, items, observed, *estimate in _busiest(found, MOST_JSON_PAIRS)
        ],
        "notes": found.notes,
    }


def as_text(found: Agreement) -> str:
    """Aligned tables for a terminal."""
    blocks = [_summary(found)]
    for title, header, rows in _tables(found):
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)) for row in (header, *rows) if any(row))
        blocks.append("\n".join([title, *(f"  {line}".rstrip() for line in lines)]))
    return "\n\n".join([*blocks, "\n".join(found.notes) or "Nothing was dropped."])


def as_page(found: Agreement, ratings: pd.DataFrame, *, title: str) -> str:
    """One self-contained HTML page: the measures, the confusion, and the disputes in context."""
    from reprolib.pages import render

    by_word = found.unit == "words"
    disputes = disagreements(
        ratings,
        context=12 if by_word else 1,
        join_runs=by_word,
        limit=MOST_DISPUTES + 1,
        order=list(found.confusion.index) if found.weights else None,
        weights=found.weights or "linear",
    )
    shown = found.label_counts[found.confusion.index].nlargest(MOST_CONFUSED_LABELS).index
    shown = found.confusion.index[found.confusion.index.isin(shown)]
    shares = found.confusion.div(found.confusion.sum(axis=1).clip(lower=1), axis=0)
    return render(
        "agreement.html",
        title=title,
        summary=_summary(found),
        tables=_tables(found),
        notes=found.notes,
        labels=shown,
        all_labels=len(found.confusion),
        confusion=[
            (label, zip(found.confusion.loc[label, shown], shares.loc[label, shown], strict=True))
            for label in shown
        ],
        disputed=found.disputed,
        items=found.items,
        unit=found.unit,
        ordered=bool(found.weights),
        disputes=disputes.head(MOST_DISPUTES).to_dict("records"),
        cut=len(disputes) > MOST_DISPUTES,
    )


def _summary(found: Agreement) -> str:
    unit = found.unit.removesuffix("s") if found.items == 1 else found.unit
    return (
        f"{found.items:,} {unit}, {found.annotators:,} annotators. "
        f"In brackets: 95% intervals, from a bootstrap over {found.resampled}."
    )


def _tables(found: Agreement) -> list[Table]:
    remarks = {"cohen_kappa": "; ".join(_remarks_on_kappa(found))}
    remarks["krippendorff_alpha"] = "ordinal" if found.weights else ""
    overall = [
        [title, _estimate(*found.overall.loc[name]), remarks.get(name, "")]
        for name, title in _TITLES.items()
    ]
    labels = [
        [str(label), f"{found.label_counts[label]:,}", *(_estimate(*row[m]) for m in _PER_LABEL)]
        for label, row in _by_label(found).items()
    ]
    pairs = [
        [f"{first} and {second}", f"{items:,}", f"{observed:.3f}", _estimate(*estimate)]
        for first, second, items, observed, *estimate in _busiest(found, MOST_PRINTED_PAIRS)
    ]
    annotators = [
        [str(name), f"{items:,}", f"{observed:.3f}", _estimate(kappa, nan, nan)]
        for name, items, observed, kappa in found.per_annotator.itertuples()
    ]
    per_pair = "Per pair"
    if len(pairs) < len(found.per_pair):
        per_pair += f": the {len(pairs)} of {len(found.per_pair):,} that share the most items"
    label_header = ["Label", "Ratings", *(_TITLES[name] for name in _PER_LABEL)]
    kappa = ["Items", "Observed", _TITLES["cohen_kappa"]]
    tables = [
        Table("Overall", ["", "", ""], overall),
        Table("Per label, against the rest", label_header, labels),
        Table("Per annotator, against the others, lowest first", ["Annotator", *kappa], annotators),
        Table(per_pair, ["Pair", *kappa], pairs),
    ]
    return [table for table in tables if table.rows]


def _remarks_on_kappa(found: Agreement) -> Iterator[str]:
    kappa = found.overall.value["cohen_kappa"]
    if found.weights and not isnan(kappa):
        yield f"{found.weights} weights"
    if found.annotators > 2:
        yield "mean over pairs"
    if not isnan(kappa):
        yield "unreliable here" if found.thin_pairs else f"{landis_koch(kappa)} (Landis and Koch)"


def _by_label(found: Agreement) -> dict[Any, dict[str, Sequence[float]]]:
    labels: dict[Any, dict[str, Sequence[float]]] = {}
    for (label, measure), *estimate in found.per_label.itertuples():
        labels.setdefault(label, {})[measure] = estimate
    return labels


def _busiest(found: Agreement, count: int) -> list[tuple[Any, ...]]:
    pairs = found.per_pair
    if len(pairs) > count:
        pairs = pairs.nlargest(count, "items")
    return list(pairs.itertuples(index=False, name=None))


def _estimate(value: float, low: float, high: float) -> str:
    if isnan(value):
        return "undefined"
    return f"{value:z.3f}" if isnan(low) else f"{value:z.3f} [{low:z.3f}, {high:z.3f}]"
