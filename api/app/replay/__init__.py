"""Looking back at a run, day by day. The address is the page's state: its `day`, its `view` and a `customer`."""

from collections.abc import Callable

from nicegui import events, ui
from starlette.datastructures import QueryParams

from ceosim.api import Refused
from ceosim.api.app.folder import SEALED, SavedRun
from ceosim.api.app.frame import Visit, run_page
from ceosim.api.app.pieces import box, notice, refusal_notice, text
from ceosim.api.app.replay.causes import CausesView
from ceosim.api.app.replay.customer import CustomerView
from ceosim.api.app.replay.journal import journal_of
from ceosim.api.app.replay.overview import Overview
from ceosim.api.app.replay.timeline import Timeline
from ceosim.api.app.replay.truth import TruthView
from ceosim.api.app.replay.view import TablesView, View, on_click_go
from ceosim.api.app.work import unhurried

_VIEWS: dict[str, tuple[str, Callable[[SavedRun], View]]] = {
    "company": ("Company", Overview),
    "tables": ("Tables", TablesView),
    "truth": ("Hidden truth", TruthView),
    "causes": ("Causes", CausesView),
    "customer": ("A customer", CustomerView),
}
_HIDDEN = ("truth", "causes", "customer")
_FOLLOW_EVERY_SECONDS = 0.5


@run_page("/replay", tab="Replay")
async def replay_page(visit: Visit, run: SavedRun) -> None:
    await _Replay(visit, run).follow()


class _Replay:
    """The timeline, and under it one view at a time. With no day in the address, it follows the run's latest."""

    def __init__(self, visit: Visit, run: SavedRun) -> None:
        self._visit, self._run = visit, run
        self._version, self._info = 0, run.info  # as last taken in, so that dragging does not wait on a run in play
        self._views: dict[str, tuple[ui.element, View]] = {}
        self._busy: set[str] = set()
        self._timeline = Timeline(run.info)
        with box("views", "nav").props('aria-label="Views of this day"'):
            self._buttons = {
                name: on_click_go(text(label, tag="button"), view=name) for name, (label, _) in _VIEWS.items()
            }
        self._message, self._stage, self._refusal = box("stack"), box("stage"), ""
        self._arrange()
        ui.on("address", self._go)
        # A timer waits for the browser, so NiceGUI sends the page now, and scripts load while the log is read.
        ui.timer(_FOLLOW_EVERY_SECONDS, unhurried(self.follow), immediate=False)

    @property
    def _view_name(self) -> str:
        name = self._visit.query.get("view", "")
        return name if name in _VIEWS else "company"

    async def _go(self, event: events.GenericEventArguments) -> None:
        self._visit = Visit(self._visit.folder, QueryParams(str(event.args)))
        await self._show()

    async def follow(self) -> None:
        """Take in whatever has been added to the run."""
        try:
            if await self._run.refresh() != self._version:
                self._version, self._info = self._run.version, self._run.info
                journal = await self._run.remembered(journal_of, self._version)
                self._timeline.show(self._info, journal.decision_days)
                await self._show()
        except Refused as refusal:
            self._refuse(refusal)

    def _arrange(self) -> bool:
        """Bring the view in the address to the front. Returns whether it may be shown."""
        name = self._view_name
        is_open = name not in _HIDDEN or not self._run.info["sealed"]
        for other, tab in self._buttons.items():
            tab.props["aria-pressed"] = "true" if other == name else "false"
        if is_open and name not in self._views:
            with self._stage, box(f"stack view-{name}") as panel:
                self._views[name] = panel, _VIEWS[name][1](self._run)
        for other, (panel, _) in self._views.items():
            panel.set_visibility(other == name and is_open)
        if self._message.default_slot.children:
            self._message.clear()
        self._refusal = ""
        if not is_open:
            with self._message:
                notice(SEALED)
        return is_open

    async def _show(self) -> None:
        """Show what the address asks for. While a view is at work on one day, only the latest of the next is kept."""
        name = self._view_name
        if self._arrange() and self._version and name not in self._busy:
            self._busy.add(name)
            try:
                await self._keep_up(name)
            except Refused as refusal:
                self._refuse(refusal)
            finally:
                self._busy.remove(name)

    async def _keep_up(self, name: str) -> None:
        panel, view = self._views[name]
        shown = None
        while self._view_name == name and shown != (wanted := (self._visit, self._version)):
            shown, day = wanted, min(self._visit.day(self._run), self._info["day"])
            await view.show(day, self._version, self._visit)
            panel.props["data-day"] = day

    def _refuse(self, refusal: Refused) -> None:
        if self._refusal != (cause := self._visit.folder.explained(refusal)):
            self._refusal = cause
            with self._message.clear():
                refusal_notice(cause)
