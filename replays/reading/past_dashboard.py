"""A past day's dashboard, read from the log, since rebuilding a large company's world is too slow for dragging."""

from collections.abc import Iterator, Sequence
from typing import Any

from ceosim.domain.catalog import read_events
from ceosim.domain.command import Data
from ceosim.domain.controls.plans import ConfigChanged
from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.play import Event
from ceosim.domain.state.settings import Config
from ceosim.domain.views.dashboard.data import logged_dashboard
from ceosim.engine.store.log import Kind
from ceosim.replays.reading.figures import logged_figures
from ceosim.replays.run.history import History


def dashboard_on(history: History, day: int) -> Data:
    """The dashboard as the player met a day, less the few figures that only the world holds."""
    past = _PastOfDay(history, day)
    changed = past.latest(ConfigChanged, Kind.COMMAND, Kind.CHANGE)
    config = changed.config if changed else Config()
    tiers = logged_figures(past.latest(ScenarioChanged, Kind.CHANGE) or history.start).model_tiers
    factors = [tiers[tier - 1].quality_factor for tier in config.model_tiers]
    return {"days": history.start.days} | logged_dashboard(history.closing(past.day), config, factors, past)


class _PastOfDay:
    """A log up to where the player met a day."""

    def __init__(self, history: History, day: int) -> None:
        self._history, self._position = history, history.position_on(day)
        self.day = history.log.entry(self._position).day

    def events(self, kinds: frozenset[type[Event]], from_day: int = 0) -> Iterator[tuple[int, Any]]:
        log = self._history.log
        for entry in log.entries(log.first_position(from_day), self._position):
            for event in read_events(entry.payload, kinds):
                yield entry.day, event

    def last_step(self) -> Sequence[Event]:
        return self._history.step_up_to(self.day)

    def latest(self, wanted: type[Event], *kinds: Kind) -> Any:
        """The newest event of a type, among the entries of some kinds, or None."""
        position = self._position + 1
        while position := self._history.log.last_position(kinds, position - 1) or 0:
            if events := self._history.events_at(position, wanted):
                return events[-1]
        return None
