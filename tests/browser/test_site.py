import shutil
from pathlib import Path

import nbformat
import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config

from reprolib.study.marks import seal

ROOT = Path(__file__).parents[2]
PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
LESSONS = [path.stem for path in sorted(ROOT.glob("notebooks/0[1-8]_*.ipynb"))]
SCROLLING = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.textContent)"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The site, in which a notebook that is being rewritten counts as published."""
    unwanted = shutil.ignore_patterns(".*", "build", "__pycache__")
    study = shutil.copytree(ROOT, tmp_path_factory.mktemp("site") / "study", ignore=unwanted)
    for path in study.glob("notebooks/*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        seal(notebook)
        nbformat.write(notebook, path)
    config = load_config(str(study / "mkdocs.yml"))
    config.plugins.on_startup(command="build", dirty=False)
    build(config)
    return Path(config.site_dir)


def visit(page, path, screen):
    page.set_viewport_size(screen)
    page.goto(path.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]


def test_the_front_page_fits_a_phone(page, site):
    visit(page, site / "index.html", PHONE)
    assert page.locator("article table").first.bounding_box()["width"] <= PHONE["width"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_phone_shows_claims_beside_verdicts_and_legible_figures(page, site, lesson):
    visit(page, site / f"notebooks/{lesson}.html", PHONE)
    figures = page.locator(".output img").evaluate_all(
        "all => all.map(e => [e.alt, e.getBoundingClientRect().width / e.naturalWidth])"
    )
    assert figures
    for alt, scale in figures:
        assert len(alt.split()) >= 4
        assert scale >= 0.75, alt
    boards = page.locator(".output:has(.scoreboard)")
    assert bool(boards.count()) == (ROOT / "figures" / lesson / "scoreboard.csv").exists()
    assert boards.evaluate_all(SCROLLING) == []


def test_a_desktop_shows_whole_lines_of_code_and_a_fold_opens(page, site):
    visit(page, site / "notebooks/02_agreement.html", DESKTOP)
    fold = page.locator("details.bookkeeping").first
    assert not fold.locator("code").first.is_visible()
    fold.locator("summary").click()
    assert fold.locator("code").first.is_visible()

    page.locator("details").evaluate_all("all => all.forEach(e => e.open = true)")
    code = page.locator("pre > code")
    code.evaluate_all("all => all.forEach(e => e.append('\\n' + 'x'.repeat(100)))")
    assert code.evaluate_all(SCROLLING) == []
