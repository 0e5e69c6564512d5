"""A progress bar for the API's long work."""

from collections.abc import Iterator
from contextlib import contextmanager

from ceosim.api.cli.output import progress
from ceosim.engine.progress import OnProgress


@contextmanager
def percent_bar(label: str) -> Iterator[OnProgress]:
    """A bar on stderr, if that is a terminal. Yields the callback that moves it."""
    with progress(f"{label}, %", 100) as show:
        yield lambda done, total: show(100 * done // total)
