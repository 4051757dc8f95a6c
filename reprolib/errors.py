"""The errors that a user can mend. The command line prints each as one line.

A message names an argument as a Python caller writes it, in backticks and with its equals sign:
`layer=`, `keep_empty=True`, `unit='words'`. The commands print the option in its place.
"""


class ReprolibError(Exception):
    """A failure whose message says all that the user needs."""


class InputError(ReprolibError, ValueError):
    """A file, option or argument that cannot be used."""


class UnavailableError(ReprolibError):
    """A corpus or a pretrained model that cannot be reached."""
