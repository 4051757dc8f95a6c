"""Find the study's notebooks, read what each declares, and execute one with papermill."""

import ast
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from reprolib.errors import InputError, ReprolibError, name_parameters
from reprolib.study import marks, places

_PORTABLE = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


class NotebookError(ReprolibError):
    """A notebook that stopped before its end."""


@dataclass(frozen=True)
class Notebook:
    """A notebook with its parameters' defaults and what its ``study.begin`` declares.

    ``own_data`` is the name of the parameter, if any, that points it at a user's file.
    """

    path: Path
    parameters: Mapping[str, Any]
    sources: Sequence[str] = ()
    models: Sequence[str] = ()
    reads_scoreboard: bool = False
    own_data: str = ""

    @property
    def name(self) -> str:
        return self.path.stem


def find_notebooks(folder: Path, wanted: Sequence[str] = ()) -> list[Notebook]:
    """The notebooks with these numbers or names, or else all."""
    paths = sorted(folder.glob(places.NOTEBOOKS))
    numbers = {Path(name).name.partition("_")[0].zfill(2): name for name in wanted}
    known = [path.name[:2] for path in paths]
    for number, name in numbers.items():
        if number not in known:
            raise InputError(f"there is no notebook {name!r}; choose from {', '.join(known)}")
    return [_read(path) for path in paths if not numbers or path.name[:2] in numbers]


def _read(path: Path) -> Notebook:
    parameters: dict[str, Any] = {}
    declared: dict[str, Any] = {}
    try:
        for cell in _load(path).cells:
            if "parameters" in cell.metadata.get("tags", ()):
                for node in ast.parse(cell.source).body:
                    if isinstance(node, ast.Assign):
                        parameters[ast.unparse(node.targets[0])] = ast.literal_eval(node.value)
            elif cell.cell_type == "code" and "study.begin(" in cell.source:
                declared |= _declarations(cell.source)
    except (ValueError, SyntaxError) as error:
        raise InputError(
            f"{path.name}: must be a notebook whose parameters, sources and models are literals"
        ) from error
    return Notebook(path, parameters, **declared)


def _declarations(code: str) -> dict[str, Any]:
    """The arguments of ``study.begin`` that the runner needs before it starts a kernel."""
    declared = {}
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "study.begin":
            for keyword in call.keywords:
                if keyword.arg in ("sources", "models", "reads_scoreboard"):
                    declared[keyword.arg] = ast.literal_eval(keyword.value)
                elif keyword.arg == "own_data":
                    declared["own_data"] = ast.unparse(keyword.value)
    return declared


def parse_parameters(given: Mapping[str, str], notebooks: Sequence[Notebook]) -> dict[str, Any]:
    """Give each value its default's type. A name that no notebook has is an error."""
    defaults = {name: value for book in notebooks for name, value in book.parameters.items()}
    parsed = {}
    for name, text in given.items():
        if name not in defaults:
            known = ", ".join(sorted(defaults)) or "none"
            raise InputError(f"there is no parameter {name!r}; these notebooks have: {known}")
        default = defaults[name]
        try:
            literal = text.capitalize() if isinstance(default, bool) else text
            value = text if isinstance(default, str | None) else ast.literal_eval(literal)
        except (ValueError, SyntaxError):
            value = text
        kinds = {float: (int, float), tuple: (list, tuple), list: (list, tuple)}
        if default is not None and type(value) not in kinds.get(type(default), (type(default),)):
            raise InputError(f"{name} takes a value like {default!r}, not {text!r}")
        parsed[name] = list(value) if isinstance(value, tuple) else value
    return parsed


def execute(
    notebook: Notebook,
    target: Path,
    *,
    parameters: Mapping[str, Any],
    settings: Mapping[str, str],
) -> None:
    """Run a notebook into ``target``, in a kernel of this same Python with these variables set."""
    variables = {name: value.replace("$", "$$") for name, value in settings.items()}

    class OwnKernel(AsyncKernelManager):
        kernel_spec = KernelSpec(language="python", env=variables)

        def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
            # -P keeps the user's own files in the working folder from shadowing the libraries.
            quiet = ["--log-level=CRITICAL", "--HistoryManager.enabled=False"]
            return [sys.executable, "-P", "-m", "ipykernel", *quiet, "-f", self.connection_file]

    started: list[str] = []

    def failure(cause: str) -> NotebookError:
        line = started[-1].strip().partition("\n")[0][:60] if started else ""
        return NotebookError(f"{notebook.name} failed in cell [{len(started)}] ({line}): {cause}")

    try:
        papermill.execute_notebook(
            _literal(notebook.path),
            _literal(target),
            parameters={k: v for k, v in parameters.items() if k in notebook.parameters},
            kernel_name="reprolib",
            language="python",
            kernel_manager_class=OwnKernel,
            request_save_on_cell_execute=False,
            on_cell_execute=lambda cell, cell_index: started.append(cell.source),
            start_timeout=180,
            progress_bar={"desc": notebook.name, "leave": False, "disable": None},
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "InputError":  # the user's file is at fault, so its name comes first
            cause = name_parameters(error.evalue)
            raise NotebookError(f"{cause} ({notebook.name}, cell {len(started)})") from error
        raise failure(f"{error.ename}: {error.evalue}") from error
    except DeadKernelError as error:
        raise failure("the kernel died, perhaps for lack of memory") from error


def _literal(path: Path) -> str:
    """Papermill reads a path as a template, in which braces hold parameters."""
    return str(path).replace("{", "{{").replace("}", "}}")


def _load(path: Path) -> Any:
    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]


def tidy(path: Path, *, sample: bool, published: bool) -> None:
    """Take out what differs between runs and machines, and say which kind of run this was.

    Warnings move to the terminal.
    """
    notebook = _load(path)
    notebook.metadata = dict(_PORTABLE)
    for cell in notebook.cells:
        folded = cell.metadata.get("jupyter", {}).get("source_hidden")
        cell.metadata = {"tags": tags} if (tags := cell.metadata.get("tags")) else {}
        if folded:
            cell.metadata["jupyter"] = {"source_hidden": True}
        kept: list[Any] = []
        for output in cell.get("outputs", ()):
            if output.get("name") == "stderr":
                print(f"{path.stem}: {name_parameters(output.text.strip())}", file=sys.stderr)
            elif output.get("name") == "stdout" and kept and kept[-1].get("name") == "stdout":
                kept[-1].text += output.text
            else:
                kept.append(output)
        if cell.cell_type == "code":
            cell.outputs = kept
    if sample:
        marks.mark_notebook(notebook)
    elif published:
        marks.seal(notebook)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
