"""MkDocs hooks that publish the README, the executed notebooks and the manual.

The site keeps the repository's layout, so the same relative links work in both. Notebooks become
Markdown, and formulas MathML, so that no page needs a script from elsewhere.
"""

import base64
import html
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from urllib.parse import unquote

from latex2mathml.converter import convert
from markdown.extensions.toc import slugify
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files

from reprolib.errors import InputError
from reprolib.study.course import (
    Cell,
    for_students,
    has_solution,
    is_hidden,
    read_lesson,
    solved,
    without_guides,
)
from reprolib.study.marks import check_published
from reprolib.study.places import NOTEBOOKS

ASSETS = ("website.css", "iframe-worker.js")
CODE_OR_LINK = re.compile(
    r"(?ms:^ *```.*?^ *```)|`[^`\n]*`|(!?\[((?:[^\[\]`]|`[^`]*`)*)\])\((?!\w+:)([^)\s]+)\)"
)
FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)
LIST_ITEM = re.compile(r"(?:[-*]|1\.) ")
FIGURE = (
    '<figure><figcaption aria-hidden="true">{alt}</figcaption>'
    '<div><a href="{picture}"><img src="{picture}" alt="{alt}"></a></div></figure>'
)


def on_config(config: MkDocsConfig) -> None:
    """List the notebooks by number, and the manual in the order that its index names the pages."""
    root = Path(config.config_file_path).parent
    index = root / "docs" / "index.md"
    named = ["index.md", *re.findall(r"\]\(([\w-]+\.md)", _read(index) if index.exists() else "")]
    manual = sorted(path.name for path in (root / "docs").glob("*.md"))
    manual.sort(key=lambda name: named.index(name) if name in named else len(named))
    notebooks = sorted((root / "notebooks").glob(NOTEBOOKS))
    try:
        for path in notebooks:
            check_published(path)
    except InputError as error:
        raise Abort(str(error)) from None
    config.nav = [
        {"Home": "README.md"},
        {"The study": [f"notebooks/{path.stem}.md" for path in notebooks]},
        {"Manual": [f"docs/{name}" for name in manual]},
    ]
    output = {"name": "output", "class": "output", "format": _raw_block}
    config.mdx_configs["pymdownx.superfences"] = {"custom_fences": [output]}


@event_priority(100)
def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Replace the files of docs/ with every page, and all that the pages link to."""
    root = Path(config.config_file_path).parent
    contents: dict[str, str | bytes] = {
        f"tools/{name}": Path(__file__).with_name(name).read_bytes() for name in ASSETS
    }
    waiting = ["README.md"]
    for pattern in ("docs/*.md", f"notebooks/{NOTEBOOKS}"):
        waiting += [path.relative_to(root).as_posix() for path in root.glob(pattern)]
    while waiting:
        source = waiting.pop()
        name = _page_name(source)
        if name in contents:
            continue
        if not name.endswith(".md"):
            contents[name] = (root / source).read_bytes()
            continue
        text = _read(root / source) if name == source else _notebook(root / source, contents)
        contents[name] = _relink(text, source, root, waiting)
    theme = [file for file in files if file.src_dir != config.docs_dir]
    return Files(theme + [File.generated(config, n, content=c) for n, c in contents.items()])


def on_page_content(page_html: str, **_: object) -> str:
    """Set each formula as MathML, which browsers draw themselves."""

    def mathml(formula: re.Match[str]) -> str:
        tag, latex = formula.groups()
        math = convert(html.unescape(latex), display="block" if tag == "div" else "inline")
        return f'<{tag} class="arithmatex">{math}</{tag}>'

    return FORMULA.sub(mathml, page_html)


def _raw_block(source: str, *_: object, **__: object) -> str:
    return f'<div class="output">{source}</div>'


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _page_name(path: str) -> str:
    return re.sub(r"\.ipynb$", ".md", path)


def _relink(text: str, source: str, root: Path, linked: list[str]) -> str:
    """Lead links to notebooks' pages, and add the files that they name to ``linked``."""

    def relink(link: re.Match[str]) -> str:
        if link[1] is None:
            return link[0]
        path, _, anchor = link[3].partition("#")
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source), path))
        if path and (root / target).is_dir():
            return link[2]  # a site has no page for a folder
        if (root / target).is_file() and not target.startswith(".."):
            linked.append(target)
        # Jupyter's anchors keep their capitals and punctuation.
        anchor = anchor and f"#{slugify(unquote(anchor), '-')}"
        return f"{link[1]}({_page_name(path)}{anchor})"

    return CODE_OR_LINK.sub(relink, text)


def _notebook(path: Path, contents: dict[str, str | bytes]) -> str:
    """A notebook as Markdown. Its pictures are added to ``contents``."""

    def outputs(cell: Cell) -> list[str]:
        return [_output(output, path.stem, contents) for output in cell["outputs"]]

    def shown(cells: list[Cell]) -> Iterator[str]:
        is_folding = False  # hidden cells in a row share one fold
        for cell in cells:
            if cell["cell_type"] != "code":
                yield _prose(cell["source"])
            elif is_hidden(cell):
                yield "" if is_folding else '??? bookkeeping "Code"'
                yield indent(_code(solved(cell["source"])), "    ")
                yield from outputs(cell)
            else:
                yield from [_code(solved(cell["source"])), *outputs(cell)]
            is_folding = cell["cell_type"] == "code" and is_hidden(cell) and not cell["outputs"]

    _, cells, exercises, assignment = read_lesson(path)
    blocks = [*shown(without_guides(cells))] + ["## Exercises"] * bool(exercises)
    is_solution = False  # the code after a solution shows or checks its answer
    for cell, unsolved in zip(without_guides(exercises), for_students(exercises), strict=True):
        is_solution = is_solution and cell["cell_type"] == "code"
        if has_solution(cell):
            blocks += [_code(unsolved["source"]), '??? success "Solution"']
            is_solution = True
        blocks += [indent(block, "    " * is_solution) for block in shown([cell])]
    if assignment:
        blocks += ["## Assignment", *shown(for_students(assignment))]
    return "\n\n".join(blocks) + "\n"


def _code(source: str) -> str:
    return f"```python\n{source}\n```"


def _prose(source: str) -> str:
    """Add the blank line before a list, which Jupyter can do without and MkDocs cannot."""

    def lines() -> Iterator[str]:
        listing = False
        for line in source.split("\n"):
            if LIST_ITEM.match(line) and not listing:
                yield ""
            listing = bool(LIST_ITEM.match(line)) or (listing and bool(line))
            yield line

    return re.sub(r"\$\$(.+?)\$\$", r"\n\n$$\1$$\n\n", "\n".join(lines()), flags=re.DOTALL)


def _output(output: Cell, notebook: str, contents: dict[str, str | bytes]) -> str:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    if "image/png" in data:
        number = 1 + sum(name.startswith(f"notebooks/{notebook}/") for name in contents)
        picture = f"{notebook}/figure-{number}.png"
        contents[f"notebooks/{picture}"] = base64.b64decode(data["image/png"])
        alt = html.escape(output["metadata"].get("image/png", {}).get("alt", ""))
        return _raw(FIGURE.format(picture=picture, alt=alt))
    if "text/markdown" in data:
        return _prose(data["text/markdown"])
    text = "".join(output.get("text", data.get("text/plain", ""))).rstrip()
    layout = "columns" if re.search(r"\S  +\S", text) else "sentences"  # only sentences may wrap
    markup = data.get("text/html", f'<pre class="{layout}">{html.escape(text)}</pre>')
    markup = re.sub(r"<style scoped>.*?</style>", "", markup, flags=re.DOTALL)  # pandas' own
    return _raw(markup)


def _raw(markup: str) -> str:
    """A block in which nothing is read as Markdown, even inside a folded solution."""
    return f"`````output\n{markup}\n`````"
