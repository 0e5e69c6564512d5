"""Playing days into a log, with a snapshot now and then."""

from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from functools import partial

from ceosim.domain.play import Event
from ceosim.domain.simulator import Simulator
from ceosim.domain.state.world import World
from ceosim.engine.store.log import EventLog, Kind, packed
from ceosim.engine.store.second_core import SecondCore

# A snapshot is taken once rebuilding from the last one would take about a tenth of a second, but at most monthly.
_SNAPSHOT_AFTER_SUBSCRIBER_DAYS = 4_000_000
_SUBSCRIBER_DAYS_PER_EMPTY_DAY = 30_000
_SNAPSHOT_AT_MOST_EVERY_DAYS = 30
_SUBSCRIBER_DAYS_PER_BYTE_HELD = 1  # in memory, snapshots grow rarer as they take up room

_SECOND_CORE_FROM_SUBSCRIBERS = 200_000  # below this, handing a day over costs much of what it saves

# A small company's day is mostly code that has gone cold since the day before, so like work is quicker done together.
_STRETCHES_BELOW_SUBSCRIBERS = 10_000
_STRETCH_DAYS = 7


class DayWriter:
    """What plays one log's days, and knows when its next snapshot is due."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._work_since_snapshot = 0

    def take_next_snapshot(self) -> None:
        """Take one at the next chance, since the work that has been done since the last is unknown."""
        self._work_since_snapshot = _SNAPSHOT_AFTER_SUBSCRIBER_DAYS

    def play(
        self,
        simulator: Simulator,
        until: int,
        append: Callable[..., None],
        on_failure: Callable[[], None],
        *,
        may_run_ahead: bool,
    ) -> Generator[list[Event], None, None]:
        """Each day's events, once `append` has put them in the log. The last day is made durable.

        If play may run ahead of the log, a small company's days are played and logged in stretches, a large one's are
        logged on a second core while the next is played, and the log stores days in batches. However this ends, that
        work has ended too. `on_failure` is called if the world may be left ahead of the log.
        """
        try:
            with self._log.batching() if may_run_ahead else nullcontext():
                yield from self._logged_days(simulator, until, append, may_run_ahead)
        except GeneratorExit:  # the caller stopped between two days, with the world and the log in step
            raise
        except BaseException:
            on_failure()
            raise

    def _logged_days(
        self, simulator: Simulator, until: int, append: Callable[..., None], may_run_ahead: bool
    ) -> Iterator[list[Event]]:
        world, second_core = simulator.world, None
        try:
            while simulator.is_short_of(until):
                size = len(world.roster.subscribers)
                if may_run_ahead and size >= _SECOND_CORE_FROM_SUBSCRIBERS:
                    second_core = second_core or SecondCore()
                is_small = not second_core and size < _STRETCHES_BELOW_SUBSCRIBERS
                length = _stretch_after(world.day) if may_run_ahead and is_small else 1
                played = _play_stretch(simulator, length, until, append, second_core)
                self._work_since_snapshot += len(played) * (_SUBSCRIBER_DAYS_PER_EMPTY_DAY + size)
                if not world.day % _SNAPSHOT_AT_MOST_EVERY_DAYS:
                    self._snapshot_if_due(world, second_core)
                yield from played
        finally:
            if second_core:
                second_core.wait()

    def _snapshot_if_due(self, world: World, second_core: SecondCore | None) -> None:
        held = self._log.snapshot_bytes_in_memory
        if self._work_since_snapshot >= _SNAPSHOT_AFTER_SUBSCRIBER_DAYS + held * _SUBSCRIBER_DAYS_PER_BYTE_HELD:
            save = partial(self._log.save_snapshot, packed(world.snapshot_in_pieces()))
            second_core.start(save) if second_core else save()
            self._work_since_snapshot = 0


def _stretch_after(day: int) -> int:
    """The length of a small company's next stretch. It ends early on a day that may have a snapshot."""
    return min(_STRETCH_DAYS, _SNAPSHOT_AT_MOST_EVERY_DAYS - day % _SNAPSHOT_AT_MOST_EVERY_DAYS)


def _play_stretch(
    simulator: Simulator, length: int, until: int, append: Callable[..., None], second_core: SecondCore | None
) -> list[list[Event]]:
    """Play some days, and then log them. If one fails, those before it are still logged."""
    first_day = simulator.world.day + 1
    played: list[list[Event]] = []
    try:
        played += simulator.days(min(until, first_day + length - 1))
    finally:
        durable_day = None if simulator.is_short_of(until) else simulator.world.day
        for day, events in enumerate(played, first_day):
            if second_core:
                second_core.start(partial(append, day, Kind.DAY, events, durable=day == durable_day))
            else:
                append(day, Kind.DAY, events, durable=day == durable_day)
    return played
