"""Where two runs part: the first day on which their players, or an experimenter, did different things."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property

from msgspec import Raw, Struct

from ceosim.domain.day.interventions import LuckChanged, ScenarioChanged
from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.outside.competitor import ShockScheduled
from ceosim.domain.scenario.stored import decode_scenario
from ceosim.domain.state.settings import Settings
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.run.history import History
from ceosim.replays.whatif.change import Change, call_in_words, figures_changed
from ceosim.replays.whatif.recording import read_recording


class Parting(Struct, frozen=True):
    """The first day on which different things were done."""

    day: int
    only_a: list[str]
    only_b: list[str]


class Deeds:
    """All that was done in a run, in words."""

    def __init__(self, history: History) -> None:
        self._history, self.start = history, history.start

    @cached_property
    def world_changes(self) -> list[tuple[int, str]]:
        """What an experimenter did to the luck, the scenario or the competitor, with the days."""
        changes, scenario = [], self.start.scenario
        for entry in self._history.log.entries():
            for event in self._history.events_at(entry.position) if entry.kind == Kind.CHANGE else ():
                words = []
                if isinstance(event, LuckChanged):
                    words = [f"luck {event.luck}"]
                elif isinstance(event, ShockScheduled):
                    words = Change(shocks={event.launch.day: event.launch.size}).in_words()
                elif isinstance(event, ScenarioChanged):
                    words, scenario = self.figures_set(scenario, event.scenario), event.scenario
                changes += [(entry.day, each) for each in words]
        return changes

    @cached_property
    def by_day(self) -> dict[int, Counter[str]]:
        """The changes to the world, and the player's decisions."""
        done: dict[int, Counter[str]] = defaultdict(Counter)
        for day, words in self.world_changes:
            done[day][words] += 1
        for recorded in read_recording(self._history.log, 0, Settings()).recorded_calls:
            if recorded.is_decision:
                done[recorded.day][call_in_words(recorded.call)] += 1
        return done

    def figures_set(self, before: Raw, after: Raw) -> list[str]:
        """The figures in which one logged scenario differs from another, if this ceosim can read them."""
        if self.start.rules_version == RULES_VERSION:
            with suppress(Refused):
                changed = figures_changed(decode_scenario(bytes(before)), decode_scenario(bytes(after)))
                return Change(figures=changed).in_words()
        return ["a change of scenario"]


def parting(a: Deeds, b: Deeds, last_day: int) -> Parting | None:
    """None if the same was done in both up to `last_day`."""
    if other := [name for name in ("seed", "scenario") if getattr(a.start, name) != getattr(b.start, name)]:
        return Parting(0, [], [f"another {name}" for name in other])
    for day in sorted(a.by_day.keys() | b.by_day.keys()):
        if day <= last_day and a.by_day[day] != b.by_day[day]:
            only_a, only_b = a.by_day[day] - b.by_day[day], b.by_day[day] - a.by_day[day]
            return Parting(day, list(only_a.elements()), list(only_b.elements()))
    return None
