"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reprolib import corpora
from reprolib.cli import app
from reprolib.summaries import summarize

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text(), re.M | re.S)


def run(command):
    done = CliRunner().invoke(app, shlex.split(command, comments=True), catch_exceptions=False)
    assert done.exit_code == 0, f"reprolib {command}: {done.output}"
    return done.stdout


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("data sample .")
    namespace = {"__name__": "example"}
    for language, code in blocks(page):
        if language == "python":
            exec(code, namespace)
            continue
        for command, shown in re.findall(r"^\$ reprolib (.*)\n((?:[^$].*\n)*)", code, re.M):
            printed = " ".join(run(command).split())
            # A page may wrap the output that it shows, and skip parts of it with three dots.
            for part in " ".join(shown.split()).split("..."):
                assert part.strip() in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", ["README.md", "notebooks/00_overview.ipynb"])
def test_the_real_triple_is_what_summarize_gives(page, mirror):
    text = (ROOT / page).read_text(encoding="utf-8")
    if page.endswith(".ipynb"):
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    quoted = " ".join(" ".join(re.findall(r"^> (.*)", text, re.M)).split())
    [case] = [case for case in corpora.bva() if case.id == "0730652"]
    summary = summarize(case)
    said = [f"**{s.section.title()}:** {' '.join(s.text.split())}" for s in summary.sentences]
    assert quoted == " ".join(said)
