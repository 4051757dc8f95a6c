"""Each check passes on Xu et al.'s own tables, and gives no "holds" to a system that guesses."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from reprolib.agreement import kappa_by_document
from reprolib.agreement.claims import reason_is_hardest
from reprolib.evaluation.intervals import verdict
from reprolib.roles import claims

ROLES = ["issue", "reason", "conclusion"]
LABELS = [*ROLES, "other"]
MODELS = [*claims.FORESTS, *claims.NETWORKS]
CHECKS = {
    "roles.can_be_found": claims.can_be_found,
    "roles.neural_beats_forest": claims.neural_beats_forest,
    "roles.full_texts_are_harder": claims.full_texts_are_harder,
}
AGREEMENT = {"agreement.reason_is_hardest": reason_is_hardest}

TABLE_2 = {"summary": [0.698, 0.602, 0.698], "full text": [0.598, 0.591, 0.616]}
TABLE_4 = {  # on summaries, then on full texts
    "RF": [[0.48, 0.39, 0.58], [0.19, 0.10, 0.23]],
    "RF over": [[0.56, 0.46, 0.61], [0.23, 0.08, 0.20]],
    "RF under": [[0.55, 0.48, 0.59], [0.15, 0.07, 0.15]],
    "RF under, replacing": [[0.52, 0.50, 0.63], [0.10, 0.08, 0.17]],
    "RF SMOTEENN": [[0.49, 0.09, 0.58], [0.14, 0.08, 0.21]],
    "RF SMOTETomek": [[0.57, 0.46, 0.61], [0.23, 0.09, 0.24]],
    "LSTM": [[0.59, 0.52, 0.67], [0.13, 0.09, 0.17]],
    "CNN": [[0.64, 0.54, 0.67], [0.23, 0.10, 0.20]],
    "fastText": [[0.59, 0.52, 0.67], [0.27, 0.14, 0.22]],
}
# The paper only draws its labels' shares. Its weighted F1s put the three roles together at about
# 0.6 of summaries and 0.05 of full texts. Equal shares are the kindest to a guesser.
SHARES = {"summary": 0.2, "full text": 0.02}


def paper_table(**changes):
    always = [[2 * share / (1 + share)] * 3 for share in SHARES.values()]
    scores = {
        (source, model, role): [f1]
        for model, sides in (TABLE_4 | {claims.ALWAYS: always} | changes).items()
        for source, side in zip(SHARES, sides, strict=True)
        for role, f1 in zip(ROLES, side, strict=True)
    }
    return pd.DataFrame(scores).sort_index(axis=1)


def predictions(answer):
    """What ``answer(truth, model, generator)`` says of 40 cases with the paper's shares."""
    generator, parts = np.random.default_rng(0), []
    for (source, share), size in zip(SHARES.items(), [600, 4000], strict=True):
        truth = generator.choice(LABELS, size, p=[share] * 3 + [1 - 3 * share])
        rows = pd.DataFrame({"case": np.arange(size) % 40, "source": source, "truth": truth})
        parts += [rows.assign(model=m, predicted=answer(truth, m, generator)) for m in MODELS]
    return pd.concat(parts, ignore_index=True)


def reads(truth, model, generator):
    right = generator.random(len(truth)) < (0.7 if model in claims.NETWORKS else 0.5)
    return np.where(right, truth, generator.choice(LABELS, len(truth)))


GUESSERS = {
    "uniform": lambda truth, model, generator: generator.choice(LABELS, len(truth)),
    "by frequency": lambda truth, model, generator: generator.permutation(truth),
    "always reason": lambda truth, model, generator: "reason",
    "always other": lambda truth, model, generator: "other",
    "bolder networks": lambda truth, model, generator: (
        generator.choice(ROLES, len(truth)) if model in claims.NETWORKS else "other"
    ),
}


@pytest.mark.parametrize("measure", CHECKS)
def test_a_check_passes_on_table_4(measure):
    assert CHECKS[measure](paper_table()).item() > 0.04


@pytest.mark.parametrize("measure", CHECKS)
def test_the_collapsed_sampler_decides_nothing(measure):
    collapsed = paper_table(**{"RF SMOTEENN": [[0] * 3] * 2})
    assert CHECKS[measure](collapsed).item() == CHECKS[measure](paper_table()).item()


@pytest.mark.parametrize("measure", CHECKS)
def test_a_check_holds_for_models_that_read(measure):
    assert verdict(claims.judge(CHECKS[measure], predictions(reads), ROLES)) == "holds"


@pytest.mark.parametrize("guesser", GUESSERS)
@pytest.mark.parametrize("measure", CHECKS)
def test_no_check_holds_for_a_guesser(measure, guesser):
    found = claims.judge(CHECKS[measure], predictions(GUESSERS[guesser]), ROLES)
    assert verdict(found) != "holds"


@pytest.mark.parametrize("model", ["CNN", claims.ALWAYS])
def test_the_scores_that_are_judged_are_scikit_learns(model):
    rows = predictions(reads).query("source == 'summary' and model == 'CNN'")
    said = {role: rows["predicted"] if model == "CNN" else [role] * len(rows) for role in ROLES}
    f1 = [f1_score(rows["truth"], said[role], labels=[role], average="macro") for role in ROLES]
    found = claims.judge(lambda table: claims.mean_f1(table, "summary", model), rows, ROLES)
    assert found.value == pytest.approx(np.mean(f1))


@pytest.mark.parametrize("source", TABLE_2)
@pytest.mark.parametrize("measure", AGREEMENT)
def test_reason_is_hardest_in_table_2(measure, source):
    assert AGREEMENT[measure](pd.DataFrame([TABLE_2[source]], columns=ROLES)).value > 0


def test_reason_is_not_hardest_for_annotators_who_guess():
    index = pd.MultiIndex.from_product(
        [range(30), range(100), ["A", "B"]], names=["document", "item", "annotator"]
    )
    labels = np.random.default_rng(0).choice(LABELS, len(index))
    ratings = index.to_frame(index=False).astype(str).assign(label=labels)
    assert verdict(reason_is_hardest(kappa_by_document(ratings))) != "holds"


def test_a_boilerplate_issue_cannot_make_reason_the_hardest():
    kappas = pd.DataFrame([[1.0, 0.5, 0.3], [1.0, 0.6, 0.4]], columns=ROLES)
    assert verdict(reason_is_hardest(kappas)) == "does not hold"
