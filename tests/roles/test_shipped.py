import csv
import io
import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from typer.testing import CliRunner

from reprolib import corpora
from reprolib.cli import app
from reprolib.errors import InputError
from reprolib.readers.decisions import read_decision
from reprolib.roles import default_model, load_model, shipped
from reprolib.roles.training_data import held_out_cases, training_corpora
from reprolib.text import Document

# Fictional, model-written decisions: the facts, the issue, the reasons and the ruling.
DECISIONS = {
    "US": [
        "Dana Orr sued her employer for unpaid overtime in March 2018.",
        "The district court granted summary judgment for the employer.",
        "The question presented is whether a dispatcher is an exempt employee under the Act.",
        "Orr argues that her duties were clerical.",
        "We conclude that she was not exempt, because she exercised no independent judgment.",
        "The judgment of the district court is reversed and the case is remanded.",
    ],
    "UK": [
        "The appellant was the tenant of a flat in Leeds from 2011.",
        "The judge made an order for possession in June 2019.",
        "The issue in this appeal is whether a notice sent by e-mail was validly served.",
        "Mr Hale submitted that the lease required service by post.",
        "In my view the clause is permissive, and so the notice was valid.",
        "For these reasons I would dismiss the appeal.",
    ],
    "Canada": [
        "The applicant is a citizen of Peru who arrived in Canada in 2016.",
        "The officer refused her application on May 2, 2020.",
        "The sole issue is whether the officer's decision was reasonable.",
        "The applicant submits that the medical evidence was ignored.",
        "I find that the decision is unreasonable, since it does not address that evidence.",
        "The application for judicial review is allowed.",
    ],
}


def roles(*arguments):
    return CliRunner().invoke(app, ["roles", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def decision(tmp_path):
    (tmp_path / "decision.txt").write_text(" ".join(DECISIONS["UK"]))
    return tmp_path / "decision.txt"


def test_the_shipped_model_is_small():
    assert shipped.PATH.stat().st_size <= 5_000_000


@pytest.mark.parametrize("country", DECISIONS)
def test_it_reads_a_short_decision(country):
    [found] = default_model().predict([Document.from_sentences(DECISIONS[country])])
    assert found.tolist() == ["other", "other", "issue", "other", "reason", "conclusion"]


@pytest.mark.parametrize("retype", [str.lower, str.upper, lambda text: textwrap.fill(text, 30)])
def test_case_and_wrapping_change_nothing(retype):
    texts = corpora.build(sample=True)[0].texts
    pair = [Document.from_sentences(texts), Document.from_sentences(list(map(retype, texts)))]
    assert np.allclose(*default_model().predict_proba(pair))


@pytest.mark.parametrize(
    ("file", "issue", "conclusion"),
    [
        ("uksc-2013-32.xml", "The issue in this appeal is", "this appeal must be dismissed"),
        ("canlii-scc-1998-838.html", "The issue in this appeal is", "dismiss the appeal"),
        ("bailii-ukhl-1991-5.html", "the question raised is whether", "dismiss each of these"),
    ],
)
def test_it_reads_real_decisions(shared, file, issue, conclusion):
    document = read_decision(shared / "formats" / file)
    found = list(zip(document.texts, default_model().predict([document])[0], strict=True))
    assert any(issue in text and role == "issue" for text, role in found)
    assert any(conclusion in text and role == "conclusion" for text, role in found)
    assert sum(role == "other" for _, role in found) > 0.7 * len(found)


def test_no_test_case_is_in_the_shipped_models_training():
    training, tests = training_corpora(sample=True), held_out_cases(sample=True)
    for name, test in (("build", "build dev"), ("uk-abs", "uk-abs test")):
        seen, unseen = ({case.id for case in side} for side in (training[name], tests[test]))
        assert seen and unseen and not seen & unseen


def test_the_recipe_runs_on_the_sample(tmp_path):
    shipped.remake(tmp_path / "m", sample=True)
    assert load_model(tmp_path / "m").get_params() == default_model().get_params()


def test_json_gives_each_sentence_its_place_and_role(decision):
    sentences = json.loads(roles(decision, "--json").stdout)["sentences"]
    assert [decision.read_text()[s["start"] : s["end"]] for s in sentences] == DECISIONS["UK"]
    assert (sentences[2]["role"], sentences[-1]["role"]) == ("issue", "conclusion")


def test_lines_are_taken_as_they_are(decision):
    assert len(roles(decision, "--lines").stdout.splitlines()) == 1
    assert roles(decision).stdout.splitlines()[-1] == f"conclusion  {DECISIONS['UK'][-1]}"


def test_a_saved_model_is_used_and_never_overwritten(decision, model, saved):
    sentences = json.loads(roles(decision, "--model", saved, "--json").stdout)["sentences"]
    [expected] = model.predict_proba([read_decision(decision)])
    assert all(s["probability"] in row.round(3) for s, row in zip(sentences, expected, strict=True))
    with pytest.raises(InputError, match="is an input"):
        roles(decision, "--model", saved, "--output", saved)


def test_one_bad_file_does_not_stop_a_folder(decision):
    (decision.parent / "bad.txt").write_text("")
    result = roles(decision.parent)
    assert result.exit_code == 1 and "bad.txt" in result.stderr
    assert [row["text"] for row in csv.DictReader(io.StringIO(result.stdout))] == DECISIONS["UK"]


def test_the_command_needs_no_extra(decision):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['gensim', 'matplotlib', 'imblearn']));"
        "from reprolib.cli import app; app(['roles', sys.argv[1]], standalone_mode=False);"
        "assert 'torch' not in sys.modules"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, decision], capture_output=True, text=True
    )
    assert result.returncode == 0 and "conclusion" in result.stdout
