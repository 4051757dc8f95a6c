"""A digest of values together with all the code that they can run: the cache's key."""

import ast
import dis
import hashlib
import marshal
import pickle
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from re import split
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

PACKAGE = Path(__file__).parent
_SCALARS = frozenset({str, int, float, bool, bytes, type(None)})
_LONG = 16  # items; a shorter sequence is quicker to take one item at a time


def fingerprint(value: object) -> str:
    """Digest a value, the code of the functions and classes in it, and the libraries' versions.

    The package's own code counts by module, with every module and data file that it reaches.
    Other code, such as a notebook's, counts by its instructions and the globals that they name.

    >>> fingerprint(lambda x: x + 1) == fingerprint(lambda x: x + 2)
    False
    """
    digest = hashlib.sha256(repr(library_versions()).encode())
    _Fingerprinter(SimpleNamespace(write=digest.update)).dump(value)
    return digest.hexdigest()


@cache
def library_versions() -> dict[str, str]:
    """The versions of Python and of each installed library that the package computes with."""
    versions = {"python": ".".join(map(str, sys.version_info[:3]))}
    for requirement in requires("reprolib") or ():
        if "extra" in requirement and "study" not in requirement:
            continue
        name = split(r"[^\w.-]", requirement)[0]
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            continue  # an extra that is not installed
    return versions


class _Fingerprinter(pickle.Pickler):
    def __init__(self, sink: Any) -> None:
        super().__init__(sink, protocol=4)
        self.fast = True  # equal values then give equal bytes, whichever objects they share
        self.described: dict[int, tuple[int, object]] = {}

    def persistent_id(self, value: Any) -> Any:
        if (kind := type(value)) in _SCALARS or kind is dict:
            return None
        if kind is tuple or kind is list:
            return _in_bulk(value) if len(value) >= _LONG else None
        if isinstance(value, set | frozenset):
            return "set", sorted(value, key=repr)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, ModuleType):
            return value.__name__, _module_digest(value.__name__)
        if isinstance(value, property):
            return "property", value.fget
        if isinstance(value, staticmethod | classmethod):
            return type(value).__name__, value.__func__
        if not (isinstance(value, type | FunctionType) or hasattr(value, "cache_info")):
            return None
        if id(value) in self.described:  # also ends the recursion of a function that calls itself
            return "again", self.described[id(value)][0]
        self.described[id(value)] = len(self.described), value
        return _describe_code(value)


def _in_bulk(items: list[Any] | tuple[Any, ...]) -> Any:
    """Scalars as one digest, and named tuples as columns, since a corpus holds millions."""
    kinds = set(map(type, items))
    if kinds <= _SCALARS:  # version 2 does not record which objects are shared
        return hashlib.sha256(marshal.dumps(items, 2)).digest()
    if len(kinds) == 1 and _is_record(items[0]):
        return type(items).__name__, kinds.pop(), len(items), list(zip(*items, strict=True))
    return None


def _is_record(value: object) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_fields") and not hasattr(value, "__dict__")


def _describe_code(code: Any) -> tuple[Any, ...]:
    module = code.__module__ or ""
    name = module, code.__qualname__, _module_digest(module)
    installed = name[2] or "-packages" in (getattr(sys.modules.get(module), "__file__", "") or "")
    installed = installed or module.partition(".")[0] in sys.stdlib_module_names
    if isinstance(code, type):
        members = [item for item in vars(code).items() if not item[0].startswith(_CLASS_PLUMBING)]
        return name if installed else (name, code.__bases__, members)
    if installed and "<" not in code.__qualname__:
        return name
    if hasattr(code, "__wrapped__"):
        return name, code.__wrapped__
    used = [] if installed else sorted(set(_names(code.__code__)))
    return (
        name,
        code.__code__,
        code.__defaults__,
        code.__kwdefaults__,
        [cell.cell_contents for cell in code.__closure__ or ()],
        [(key, code.__globals__[key]) for key in used if key in code.__globals__],
        [_module_digest(key) for key in used if key.startswith("reprolib")],
    )


_CLASS_PLUMBING = ("__dict__", "__weakref__", "__dataclass", "__slotnames__", "_abc_", "set_")


def _names(code: CodeType) -> Iterator[str]:
    """The globals that the code reads and the modules that it imports, without attributes."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "IMPORT_NAME"):
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _source(module: str) -> Path | None:
    if module.partition(".")[0] != "reprolib":
        return None
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


@cache
def _module_digest(module: str) -> str:
    """Digest one of the package's modules with all that it imports; empty for other modules."""
    reached, waiting = {}, [source] if (source := _source(module)) else []
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached[path], imports = _read_module(path)
            waiting += imports
    if not reached:
        return ""
    return hashlib.sha256("".join(sorted(reached.values())).encode()).hexdigest()


@cache
def _read_module(path: Path) -> tuple[str, list[Path]]:
    tree = ast.parse(path.read_bytes())
    imported: list[Path | None] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [_source(alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (origin := node.module):
            imported += [_source(f"{origin}.{n.name}") or _source(origin) for n in node.names]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""  # a reworded docstring changes no result
    digest = hashlib.sha256(ast.dump(tree).encode())
    digest.update(_data_digest(path.parent))
    return digest.hexdigest(), [source for source in imported if source]


@cache
def _data_digest(folder: Path) -> bytes:
    """Digest the word lists, models and samples that a subpackage ships."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")) if folder != PACKAGE else ():
        if path.is_file() and path.suffix not in (".py", ".pyc"):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.digest()
