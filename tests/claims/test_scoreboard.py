"""The published scoreboard has few verdicts, and each has a check that is shown able to fail."""

from pathlib import Path

import pandas as pd
import pytest

HERE = Path(__file__).parent
PAPERS = {
    "xu": ("statistics", "agreement", "roles"),
    "yousfi_monod": ("summaries",),
    "strickson": ("outcomes",),
    "zelch": ("keystatements", "keypoints"),
    "csanyi": ("augment",),
}
FINDINGS = pd.read_csv(HERE.parent.parent / "figures/scoreboard.csv").dropna(subset="verdict")


@pytest.mark.parametrize("paper", PAPERS)
def test_a_paper_has_two_to_four_claims_and_a_test_of_each(paper):
    claims = {name for name in FINDINGS.measure if name.partition(".")[0] in PAPERS[paper]}
    assert 2 <= len(claims) <= 4
    tests = (HERE / f"test_{paper}.py").read_text(encoding="utf-8")
    assert [name for name in claims if name not in tests] == []


def test_each_verdict_is_of_one_paper_and_one_corpus():
    topics = {topic for own in PAPERS.values() for topic in own}
    assert set(FINDINGS.measure.str.partition(".")[0]) <= topics
    assert not FINDINGS.corpus.str.contains(",|all ").any()
    assert not FINDINGS.duplicated(["measure", "corpus"]).any()
