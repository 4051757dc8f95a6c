import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from reprolib.cli import app


@pytest.fixture(params=[390, 1280])
def open_report(request, page, tmp_path, monkeypatch):
    """Run a command on the example files, and open its report on a phone or a desktop."""
    monkeypatch.chdir(tmp_path)

    def open_report(*command):
        for arguments in ["data", "sample", "."], [*command, "--report", "report.html"]:
            assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
        page.set_viewport_size({"width": request.param, "height": 500})
        page.goto((tmp_path / "report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= request.param

    return open_report


def test_the_agreement_report_leads_to_the_worst_disagreement(page, open_report):
    open_report("agree", "ratings.csv")
    worst = page.locator("article").first
    expect(worst).not_to_be_in_viewport()
    page.get_by_role("link", name="Go to the disagreements").click()
    expect(worst).to_be_in_viewport()
    assert worst.locator("li").count() >= 2


def test_the_summary_leads_to_its_sentence_in_the_decision(page, open_report):
    open_report("summarize", "decision.txt")
    quoted = page.locator("aside p:has(a)").last
    quoted.get_by_role("link").click()
    marked = page.locator("main mark:target")
    expect(marked).to_be_in_viewport()
    expect(marked).to_have_text(quoted.locator("span").inner_text())
