from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

ROOT = Path(__file__).parents[2]


def built(root, site):
    """Build strictly, so that a link to a missing page or heading fails."""
    config = load_config(str(root / "mkdocs.yml"), site_dir=str(site), strict=True)
    config.plugins.on_startup(command="build", dirty=False)
    build(config)
    pages = (path for path in site.rglob("*.html") if path.name != "404.html")
    return {path: BeautifulSoup(path.read_bytes(), "lxml") for path in pages}


@pytest.fixture
def page(notebooks, tmp_path):
    (tmp_path / "mkdocs.yml").write_text((ROOT / "mkdocs.yml").read_text())
    (tmp_path / "tools").symlink_to(ROOT / "tools")
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.md").write_text("# Manual\n\n[01](../notebooks/01_recall.ipynb)")
    (tmp_path / "README.md").write_text("# Home\n\n[The manual](docs/index.md)")
    site = tmp_path / "site"
    return built(tmp_path, site)[site / "notebooks" / "01_recall.html"].article


def test_a_notebook_becomes_a_page(page):
    assert page.li.math
    assert page.select_one(".output").text == "<b>[a](b)\n\n*lesson output*"
    assert page.img["src"] == "01_recall/figure-1.png"
    assert page.img["alt"] == 'Recall of "Issue" [is] *high*'
    assert page.find("a", string="the end")["href"] == "01_recall.html#what-held"


def test_a_solution_is_folded_with_its_output_and_check(page):
    folded = page.select_one("details.success").extract()
    assert not folded.has_attr("open")
    for part in ("33 / 44", "worked output", "0.75"):
        assert part in folded.text
        assert part not in page.text
    assert "recall = ..." in page.text


def test_hidden_cells_are_folded_but_their_outputs_are_not(page):
    [folded] = page.select("details.bookkeeping:not([open])")
    assert [code.text.strip() for code in folded.select("code")] == ["run.claim(True)", "plot()"]
    assert not page.img.find_parent("details")


def test_an_assignment_is_shown_without_its_solution_or_guide(page):
    assert "Read the errors" in page.text
    assert "errors = ..." in page.text
    for part in ("55 - 44", "eleven errors", "Marking guide", "Ask the class"):
        assert part not in page.text


def test_only_the_published_run_becomes_a_page(page, notebooks, tmp_path):
    source = notebooks / "01_recall.ipynb"
    source.write_text(source.read_text().replace("lesson output", "sample output"))
    with pytest.raises(Abort, match="not those of the published run"):
        built(tmp_path, tmp_path / "site")


def test_the_whole_site_needs_nothing_from_elsewhere(study, tmp_path):
    pages = built(study, tmp_path / "site")
    for notebook in (ROOT / "notebooks").glob("*.ipynb"):
        assert tmp_path / "site/notebooks" / f"{notebook.stem}.html" in pages
    for path, page in pages.items():
        loaded = [tag.get("src") or tag["href"] for tag in page.select("[src], link[href]")]
        assert [name for name in loaded if not (path.parent / name).is_file()] == [], path
