"""What the views of a day have in common."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from nicegui import ui

from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit
from ceosim.api.app.pieces import SqlConsole, box, card, text

Clickable = TypeVar("Clickable", bound=ui.element)


class View(Protocol):
    """One of the views under the timeline. It is drawn when it is first chosen."""

    async def show(self, day: int, version: int, visit: Visit) -> None:
        """Show a day of the run, in this version or a later one."""


class TablesView:
    """The SQL console, on the tables of the day."""

    def __init__(self, run: SavedRun) -> None:
        self._day = 0
        with card("Tables", "A query sees the tables as the player met them on the timeline's day."):
            SqlConsole(run, lambda: self._day)

    async def show(self, day: int, version: int, visit: Visit) -> None:
        self._day = day


def on_click_go(element: Clickable, **changes: str | int) -> Clickable:
    """Have a click change these parts of the address."""
    return element.on("click", js_handler=f"() => ceosim.go({json.dumps(changes)})")


def day_link(day: int) -> ui.element:
    """A day's number, which moves the timeline there."""
    return on_click_go(text(f"Day {day}", "day-link", "button"), day=day)


@contextmanager
def waiting(place: ui.element, words: str) -> Iterator[None]:
    """Say in a place what is being worked out, until the block ends."""
    with place, card().props("role=status") as sign:
        text(words)
        box(tag="progress").props('aria-label="Working"')
    sign.move(target_index=0)
    try:
        yield
    finally:
        if not sign.is_deleted:
            sign.delete()


def worded(name: str) -> str:
    """A name such as `social_media`, as words."""
    return name.replace("_", " ")
