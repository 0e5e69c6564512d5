"""The timeline. It moves in the browser, and tells the server through the address."""

from collections.abc import Sequence

from nicegui import ui

from ceosim.api.results import RunInfo


class Timeline(ui.element, component="timeline.js"):
    """A slider over the days played, with a mark on each day of decisions."""

    def __init__(self, info: RunInfo) -> None:
        super().__init__()
        self.show(info, ())

    def show(self, info: RunInfo, decision_days: Sequence[int]) -> None:
        self.props.update(last=info["day"], ended=bool(info["outcome"]), fork=info["fork_day"], marks=decision_days)
