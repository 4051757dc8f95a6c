"""The errors that a user can mend. The command line prints each as one line."""


class ReprolibError(Exception):
    """A failure whose message says all that the user needs."""


class InputError(ReprolibError, ValueError):
    """A file, option or argument that cannot be used."""


class UnavailableError(ReprolibError):
    """A corpus or a pretrained model that cannot be reached."""
