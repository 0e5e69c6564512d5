"""Long work that belongs to one page."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from nicegui import Client, ui

from ceosim.api import Cancelled
from ceosim.api.app.pieces import progress_bar, text
from ceosim.api.app.work import Job

_SECONDS_TO_RECONNECT = 2


@contextmanager
def reading() -> Iterator[None]:
    """A block during which the page says that it is waiting for a run."""
    words = text("Reading…", "soft", "p")
    try:
        yield
    finally:
        if not words.is_deleted:
            words.delete()


class PageWork:
    """One job at a time, which stops when its tab is closed or leaves the page."""

    def __init__(self) -> None:
        self._job: Job | None = None
        ui.context.client.on_disconnect(self._stop_unless_back)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    @contextmanager
    def job(self, button: ui.button, place: ui.element, label: str, unit: str = "") -> Iterator[Job]:
        """A block in which a bar stands in `place` and the `button` waits. Cancelling the job ends the block."""
        job = self._job = Job()
        # It is not disabled, since it would lose the keyboard's focus.
        button.props["aria-disabled"] = "true"
        with place:
            bar = progress_bar(job, label, unit)
        try:
            with suppress(Cancelled):
                yield job
        finally:
            self._job = None
            if not bar.is_deleted:
                bar.delete()
                button.props["aria-disabled"] = "false"

    async def _stop_unless_back(self, client: Client) -> None:
        await asyncio.sleep(_SECONDS_TO_RECONNECT)
        if self._job and not client.has_socket_connection:
            self._job.cancel()
