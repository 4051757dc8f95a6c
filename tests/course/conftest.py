import base64
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from reprolib.study import places
from reprolib.study.marks import seal

PICTURE = base64.b64encode(b"a picture").decode()
HIDDEN = {"jupyter": {"source_hidden": True}}
GUIDE = {"tags": ["instructor"]}


@pytest.fixture
def publish():
    """Seal notebooks as they stand, as a run on real data does."""

    def publish(*paths):
        for path in paths:
            notebook = nbformat.read(path, as_version=4)
            seal(notebook)
            nbformat.write(notebook, path)

    return publish


@pytest.fixture
def study(tmp_path, publish):
    """A copy of the clone, in which a notebook that is being rewritten counts as published."""
    unwanted = shutil.ignore_patterns(".*", "build", "__pycache__")
    copy = shutil.copytree(places.published(), tmp_path / "study", ignore=unwanted)
    publish(*(copy / "notebooks").glob("*.ipynb"))
    return copy


@pytest.fixture
def notebooks(tmp_path, publish):
    """A folder with one short executed notebook."""

    def printed(text):
        return [new_output("stream", text=text)]

    alt = {"image/png": {"alt": 'Recall of "Issue" [is] *high*'}}
    figure = new_output("display_data", {"image/png": PICTURE}, metadata=alt)
    cells = [
        new_markdown_cell(
            "# 01. Recall\n\n**Goals**\n- Work out $r = h / n$.\n\n"
            "See [the manual](../docs/index.md) and [the end](01_recall.ipynb#What-held)."
        ),
        new_code_cell("print(tag)", outputs=printed("<b>[a](b)\n\n*lesson output*")),
        new_code_cell("run.claim(True)", metadata=HIDDEN),
        new_code_cell("plot()", metadata=HIDDEN, outputs=[figure]),
        new_markdown_cell("Ask the class.", metadata=GUIDE),
        new_markdown_cell("## What held\n\nAll.\n\n## Exercises\n\nAs in [01](01_recall.ipynb)."),
        new_code_cell("recall = 33 / 44  # SOLUTION\nrecall", outputs=printed("worked output")),
        new_code_cell("check(recall, 0.75, hint='Divide.')", outputs=printed("Right.")),
        new_markdown_cell("## Assignment\n\nRead the errors."),
        new_code_cell("errors = 55 - 44  # SOLUTION\nerrors", outputs=printed("eleven errors")),
        new_markdown_cell("Marking guide: two marks.", metadata=GUIDE),
    ]
    (folder := tmp_path / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=cells), folder / "01_recall.ipynb")
    publish(folder / "01_recall.ipynb")
    return folder
