"""Mark what was made from the sample, and seal the published run."""

import json
from pathlib import Path
from typing import Any

from reprolib.errors import InputError
from reprolib.written import cells_digest

STAMP = "SAMPLE: fictional, model-written data"
SAMPLE_CORPUS = "sample for "
BANNER = (
    f"> **{STAMP}.** No number in this run is a result. The text was written for the real "
    "corpora, and need not match the tables and figures here."
)
_CAPTION = f'<p style="color: #b00020"><b>{STAMP}</b></p>\n'


def mark_notebook(notebook: Any) -> None:
    """Put the banner above an executed notebook, and the stamp above each of its tables."""
    from nbformat import from_dict

    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        forms = output.get("data", output)
        is_table = "<table" in forms.get("text/html", "")
        if is_table and STAMP not in forms["text/html"]:
            forms["text/html"] = _CAPTION + forms["text/html"]
        for kind in {"text", "text/plain", "text/markdown"} & set(forms):
            if is_table or "\n" in forms[kind].strip():  # a printed table is only lines of text
                forms[kind] = f"{STAMP}\n\n{forms[kind]}"
    banner = {"cell_type": "markdown", "metadata": {}, "source": BANNER}
    named = {"id": "sample"} if notebook.nbformat_minor >= 5 else {}
    notebook.cells.insert(0, from_dict(banner | named))  # type: ignore[no-untyped-call]


def mark_session(*, sample: bool) -> None:
    """Do the same for a notebook that is run by hand, or stop doing so."""
    from html import escape

    import pandas as pd
    from IPython.core.getipython import get_ipython
    from IPython.display import display_markdown
    from pandas.io.formats.style import Styler

    def captioned(table: Any) -> str:
        markup = table._repr_html_() if not isinstance(table, pd.Series) else None
        return _CAPTION + (markup or f"<pre>{escape(repr(table))}</pre>")

    if shell := get_ipython():
        formatter: Any = shell.display_formatter.formatters["text/html"]
        for kind in pd.DataFrame, pd.Series, Styler:
            formatter.pop(kind, None)
            formatter.for_type(kind, captioned if sample else None)
        if sample:
            display_markdown(BANNER, raw=True)


def seal(notebook: Any) -> None:
    """Note in a notebook that its code and outputs, as they stand, are the published run."""
    notebook["metadata"]["reprolib"] = {"published": _run_digest(notebook)}


def check_published(path: Path) -> None:
    """Refuse a notebook whose code or outputs are not those of the published run."""
    try:
        notebook = json.loads(path.read_bytes())
        published = notebook["metadata"]["reprolib"]["published"] == _run_digest(notebook)
    except (ValueError, LookupError, TypeError):
        published = False
    if not published:
        raise InputError(
            f"{path.name}: its code or outputs are not those of the published run. "
            f"Restore it with git, or run `reprolib reproduce {path.name[:2]} --data real`"
        )


def _run_digest(notebook: Any) -> str:
    return cells_digest(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
