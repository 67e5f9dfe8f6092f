"""Rhetra's errors and warnings. Each says the place, what was found, and what to do."""


class Error(Exception):
    """The base of every error that Rhetra raises on purpose."""


class InputError(Error, ValueError):
    """A text or an argument that Rhetra cannot work with."""


class WrongCallError(InputError):
    """Arguments that cannot work together; a command's exit status is then 2."""


class FormatError(Error, ValueError):
    """A file that cannot be read or written in its format."""


class ModelError(Error):
    """A model that is missing, damaged, or cannot run here."""


class RhetraWarning(UserWarning):
    """The work was done, but the result may not be what the caller expects."""
