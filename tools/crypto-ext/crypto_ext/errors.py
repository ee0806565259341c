"""The one exception that reaches the user as a message, without a traceback."""


class Error(Exception):
    """A failure whose text names the cause."""
