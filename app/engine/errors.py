"""Errors in what a lecturer or a host supplies."""


class SetupError(Exception):
    """A mistake in a lesson, a lecture or an option. The message says where it is."""
