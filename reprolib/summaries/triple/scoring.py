"""Score triples on collections that the ranker never saw, beside simple baselines."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from reprolib.evaluation import case_folds
from reprolib.summaries.memo import lengths, sentence_words
from reprolib.summaries.triple.choice import choose, find_triple, reasons_to_check
from reprolib.summaries.triple.features import topics_of
from reprolib.summaries.triple.labels import acceptable, grades
from reprolib.summaries.triple.ranker import default_ranker
from reprolib.summaries.triple.training import Example, examples_of, fit_ranker
from reprolib.summaries.voices import find_court
from reprolib.text import Document
from reprolib.text.labels import ROLES
from reprolib.text.repetition import repeated
from reprolib.text.rulings import states_ruling

Chosen = Mapping[str, int | None]
_FEWEST_WORDS = 8  # of a Reason that counts as repeated


def score_triples(cases: Sequence[Document], *, folds: int = 3) -> pd.DataFrame:
    """A row for each ``test``, ``system`` and case, with whether each role's choice is acceptable.

    The test ``kept out`` trains on the ``train`` split and scores the other. The test ``all``
    cross-validates the ranker over every collection. A row also has the case's ``id``,
    ``language``, ``region`` and ``collection``, the chosen sentences, ``outcome right`` and
    ``outcome wrong`` (NaN where nobody wins), and the ranker's reasons to ``check``.

    Args:
        cases: Decisions labelled as in ``corpora.many_courts``.
        folds: How many groups of whole collections the cross-validation has.
    """
    examples = [examples_of(case) for case in cases]
    is_test = np.array([case.meta["split"] == "test" for case in cases])
    seen, unseen = np.flatnonzero(~is_test).tolist(), np.flatnonzero(is_test).tolist()
    rows = _ranked("kept out", [examples[n] for n in seen], [examples[n] for n in unseen])
    for train, test in case_folds([case.meta["collection"] for case in cases], folds):
        rows += _ranked("all", [examples[n] for n in train], [examples[n] for n in test])
    tested = [cases[n] for n in unseen]
    by_ridge = ridge_triples([cases[n] for n in seen], tested)
    for case, chosen in zip(tested, by_ridge, strict=True):
        rows.append(_row("kept out", "simple rules", case, simple_triple(case)))
        rows.append(_row("kept out", "TF-IDF ridge", case, chosen))
    return pd.DataFrame(rows)


def simple_triple(case: Document) -> Chosen:
    """A ``case``'s first sentence with "whether", its most central, and its last that rules."""
    asking = (
        row
        for row, words in enumerate(sentence_words(case))
        if "whether" in words or " savoir si " in " ".join(words)
    )
    topics, texts = topics_of(case), case.texts
    ruling = (row for row in reversed(range(len(texts))) if states_ruling(texts[row]))
    central = int(np.argmax(topics @ topics.sum(axis=0)))
    return {"issue": next(asking, None), "reason": central, "conclusion": next(ruling, None)}


def ridge_triples(train: Sequence[Document], test: Sequence[Document]) -> list[Chosen]:
    """Each ``test`` case's best sentences by ridge regression on TF-IDF, fitted on ``train``."""
    tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True, dtype=np.float32)
    vectors = tfidf.fit_transform(text for case in train for text in case.texts)
    ridge = Ridge(3).fit(vectors, np.vstack([grades(case) for case in train]).clip(max=1))
    best = (ridge.predict(tfidf.transform(case.texts)).argmax(axis=0) for case in test)
    return [dict(zip(ROLES, rows.tolist(), strict=True)) for rows in best]


def reasons_in_headnote(case: Document) -> dict[str, float]:
    """Whether the majority's headnote of an ``scc`` ``case`` repeats each system's Reason."""
    headnote = [text for text, part in case.meta["headnote"] if part == "majority"]
    is_repeated = np.array(repeated(case.texts, headnote)) & (lengths(case) >= _FEWEST_WORDS)
    systems = {"central": simple_triple(case), "ranker": find_triple(case, default_ranker()).chosen}
    return {"random": float(is_repeated.mean())} | {
        name: float(chosen["reason"] is not None and is_repeated[chosen["reason"]])
        for name, chosen in systems.items()
    }


def _ranked(
    name: str, train: list[list[Example]], test: list[list[Example]]
) -> list[dict[str, Any]]:
    ranker, rows = fit_ranker([example for examples in train for example in examples]), []
    for (case, view, _), _ in test:
        triple = choose(case, ranker.scores(view))
        check = "; ".join(reasons_to_check(case, triple, ranker))
        rows.append(_row(name, "ranker", case, triple.chosen) | {"check": check})
    return rows


def _row(test: str, system: str, case: Document, chosen: Chosen) -> dict[str, Any]:
    right = acceptable(case, chosen)
    read, labelled = find_court(case).ruling.outcome, case.meta["outcome"]
    has_winner = np.nan if labelled == "other" else 1.0
    return {
        "test": test,
        "system": system,
        "id": case.id,
        "language": case.language,
        "region": case.meta["region"],
        "collection": case.meta["collection"],
        **dict(zip(ROLES, right, strict=True)),
        "all three": all(right),
        "outcome right": has_winner * (read == labelled),
        "outcome wrong": has_winner * (read not in (labelled, "unknown")),
        **{f"{role} text": "" if n is None else case.texts[n] for role, n in chosen.items()},
    }
