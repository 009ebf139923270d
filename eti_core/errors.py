"""The error that users are meant to read."""


class EtiError(Exception):
    """A problem that the user can put right. The message names the cause, and stands without a trace."""
