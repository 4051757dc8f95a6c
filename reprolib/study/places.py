"""Where the study's notebooks and figures are, and where each kind of run may write."""

from pathlib import Path

NOTEBOOKS = "[0-9][0-9]_*.ipynb"
_PACKAGE = Path(__file__).resolve().parent.parent


def checkout() -> Path | None:
    """The clone that the package runs from; None when it was installed from a wheel."""
    return None if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent


def published() -> Path:
    """The folder that holds the committed ``notebooks`` and ``figures``."""
    return checkout() or _PACKAGE


def is_published(path: Path) -> bool:
    """Whether a path is in the ``notebooks`` or ``figures`` of this clone, or of any other."""
    path = path.resolve()
    roots = (part.parent for part in (path, *path.parents) if part.name in ("notebooks", "figures"))
    return any(root == published() or (root / "reprolib" / "study").is_dir() for root in roots)


def build() -> Path:
    """The folder for every result that is not the published study."""
    return (checkout() or Path.cwd()) / "build"
