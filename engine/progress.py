"""How long work says how far it has got, and how it is stopped."""

from collections.abc import Callable

# Called with the units of work done, and their total. Whatever it raises stops the work and reaches the caller.
OnProgress = Callable[[int, int], None]


class Cancelled(Exception):
    """What a progress callback raises to stop the work. Whatever had been saved by then stays whole."""
