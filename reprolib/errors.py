"""The errors that a user can mend. The command line prints each as one line.

A message names an argument as a Python caller writes it, in backticks and with its equals sign:
`layer=`, `keep_empty=True`, `unit='words'`. The commands print the option in its place.
"""

import re

_ARGUMENT = re.compile(r"`(?P<name>\w+)=(?:(?P<flag>True)|'(?P<word>\w+)'|\[(?P<item>'[^'`]*')])?`")
_RENAMED_OPTIONS = {"annotators": "annotator", "licensed": "i-hold-the-licence"}
_NOT_PARAMETERS = ("annotators", "missing")  # lists, which -p cannot give


class ReprolibError(Exception):
    """A failure whose message says all that the user needs."""


class InputError(ReprolibError, ValueError):
    """A file, option or argument that cannot be used."""


class UnavailableError(ReprolibError):
    """A corpus or a pretrained model that cannot be reached."""


def name_options(message: str) -> str:
    """A message of the library, with a command's options in place of Python's arguments.

    >>> name_options("try `keep_empty=True`, `unit='words'`, `missing=['NA']` or `layer=`")
    "try --keep-empty, --unit words, --missing 'NA' or --layer"
    """

    def option(argument: re.Match[str]) -> str:
        name = _RENAMED_OPTIONS.get(argument["name"], argument["name"].replace("_", "-"))
        value = argument["word"] or argument["item"]
        return f"--{name} {value}" if value else f"--{name}"

    return _ARGUMENT.sub(option, message)


def name_parameters(message: str) -> str:
    """The same for a message from a notebook, whose parameters ``reprolib reproduce`` sets.

    >>> name_parameters("try `keep_empty=True`, `unit='words'` or `layer=`")
    'try -p keep_empty true, -p unit words or -p layer'
    """

    def parameter(argument: re.Match[str]) -> str:
        if argument["name"] in _NOT_PARAMETERS:
            return argument[0]
        value = "true" if argument["flag"] else argument["word"] or ""
        return f"-p {argument['name']} {value}".rstrip()

    return _ARGUMENT.sub(parameter, message)
