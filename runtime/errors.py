"""Every error that the library raises on purpose."""


class SLUError(Exception):
    """Base class. The message says what was found, what was expected and what to do."""


class InputError(SLUError, ValueError):
    """An argument is of the wrong kind, or past a limit."""


class ModelError(SLUError):
    """A model file is missing, damaged or too new."""


class BackendError(SLUError):
    """A backend can't run on this machine."""


class DataError(SLUError):
    """Training or evaluation data can't be used."""
