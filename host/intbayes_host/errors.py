"""The one exception that users are meant to see."""


class InputError(ValueError):
    """A fault the user can fix; the command line shows it without a traceback."""
