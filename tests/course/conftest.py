import base64

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

PICTURE = base64.b64encode(b"a picture").decode()


@pytest.fixture
def notebooks(tmp_path):
    """A folder with one short executed notebook."""

    def printed(text):
        return [new_output("stream", text=text)]

    cells = [
        new_markdown_cell(
            "# 01. Recall\n\n**Goals**\n- Work out $r = h / n$.\n\n"
            "See [the manual](../docs/index.md) and [the end](01_recall.ipynb#What-held)."
        ),
        new_code_cell("print(tag)", outputs=printed("<b>[a](b)\n\n*lesson output*")),
        new_code_cell("plot()", outputs=[new_output("display_data", {"image/png": PICTURE})]),
        new_markdown_cell("## What held\n\nAll.\n\n## Exercises\n\nAs in [01](01_recall.ipynb)."),
        new_code_cell("recall = 33 / 44  # SOLUTION\nrecall", outputs=printed("worked output")),
        new_code_cell("check(recall, 0.75, hint='Divide.')", outputs=printed("Right.")),
    ]
    (folder := tmp_path / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=cells), folder / "01_recall.ipynb")
    return folder
