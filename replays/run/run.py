"""A run: a log, and the world that follows from it."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ceosim.domain.command import Data
from ceosim.domain.day.opening import open_game
from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.notes.queries import QueryAsked
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.simulator import Simulator, require_in_play
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data, valid_unicode, whole_number
from ceosim.domain.views.dashboard.data import DASHBOARD_EVENTS, dashboard
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.diagnostics import is_logged, log_diagnostic
from ceosim.engine.dice import MAX_SEED
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.sql.database import Database
from ceosim.engine.sql.guard import MAX_ROWS, MAX_SECONDS
from ceosim.engine.sql.past import PastDatabase
from ceosim.engine.store.codec import encode, of_kinds
from ceosim.engine.store.disk_log import FORMAT_VERSION, DiskLog
from ceosim.engine.store.log import EventLog, Kind, MemoryLog, next_entry
from ceosim.replays.run.commands import READERS, handle
from ceosim.replays.run.copies import PlainLog, as_plain, branched, from_plain, in_memory, save_copy
from ceosim.replays.run.database import open_past_tables, open_tables
from ceosim.replays.run.days import DayWriter
from ceosim.replays.run.history import History
from ceosim.replays.run.history import OnDay as OnDay
from ceosim.replays.run.playable import require_playable
from ceosim.replays.run.source_hash import source_hash

_LONGEST_PLAYER_NAME = 200


class Run:
    """One game, kept as a log: every call and day is played on the world and then appended.

    It is not for use by two threads at once. Give each reader a run of its own, opened read-only.
    """

    def __init__(self, log: EventLog, *, writable: bool = True, world: World | None = None) -> None:
        self.log = log
        self.history = History(log)
        self.folder = log.folder if isinstance(log, DiskLog) else None
        self.writable = writable
        self.logs_queries = False  # whether `query` leaves a note; copies and branches inherit it
        self.shares_tables = True  # whether queries use the cache in the run's folder; only a reader may do without
        self._simulator = Simulator(world) if world else None
        self._days = DayWriter(log)
        self._tables: Database | None = None
        self._past_tables: PastDatabase | None = None
        self._closed = False
        self._passed_for_writing = False  # once it has, only closing the run changes that

    @classmethod
    def create(
        cls,
        scenario: Scenario,
        seed: int,
        folder: Path | None = None,
        *,
        scored: bool = False,
        player: str | None = None,
    ) -> "Run":
        seed = whole_number("seed", seed, 0, MAX_SEED)
        world, events = open_game(scenario, seed, scored, FORMAT_VERSION, player=player)
        opening, code = [next_entry(None, 0, Kind.OPENING, encode(events))], source_hash()
        return cls(DiskLog.create(folder, opening, (), code) if folder else MemoryLog(opening, (), code), world=world)

    @classmethod
    def open(cls, folder: Path, *, writable: bool = True) -> "Run":
        log = DiskLog(folder, writable=writable)
        try:
            return cls(log, writable=writable)
        except BaseException:
            log.close()
            raise

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "Run":
        return self.copy()

    def __deepcopy__(self, _: object) -> "Run":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the log as plain data, and the world is rebuilt from it when it is first needed."""
        self._require_open()
        return _unpickled, (as_plain(self.log), self.logs_queries)

    def copy(self) -> "Run":
        """The same run in memory, free to play on by itself. Unlike a branch, it adds nothing to the log."""
        self._require_open()
        twin = self._child(in_memory(self.log), self._simulator.world.copy() if self._simulator else None)
        twin.history.step_in_hand = self.history.step_in_hand
        return twin

    def save(self, folder: Path) -> None:
        """Write the run as it stands into a new folder. This one stays where it is, and the two go separate ways."""
        self._require_open()
        save_copy(self.history, folder)

    def close(self) -> None:
        self._closed, self._passed_for_writing = True, False
        for tables in filter(None, (self._tables, self._past_tables)):
            tables.close()
        self.log.close()

    @property
    def world(self) -> World:
        """The state at the log's head."""
        return (self._simulator or self._loaded()).world

    @property
    def day(self) -> int:
        return self.log.head.day

    @property
    def cash(self) -> float:
        if self._simulator:
            return self._simulator.world.cash
        self._require_open()
        return self.history.cash_cents() / 100

    @property
    def outcome(self) -> Outcome | None:
        if self._simulator:
            return self._simulator.world.agenda.outcome
        self._require_open()
        return self.history.closing(self.day).outcome

    @property
    def database(self) -> Database:
        """The player's tables, opened when they are first needed."""
        self._require_open()
        if self._tables is None:
            self._tables = open_tables(self.log, self.folder) if self.shares_tables else open_past_tables(self.log)
        return self._tables

    def refresh(self) -> bool:
        """Take in what the run's writer has added since. Returns whether there was anything."""
        self._require_open()
        seen = self.log.head.position
        if isinstance(self.log, DiskLog) and not self.writable:
            self.log.refresh()
        if self.log.head.position == seen:
            return False
        self._simulator = self.history.step_in_hand = None
        if isinstance(self._tables, PastDatabase):
            self._tables.move_to(self.log.head.position)
        return True

    def name_player(self, name: str) -> None:
        """Label a saved run with whoever plays it, for lists of runs."""
        if isinstance(self.log, DiskLog) and self.writable and not self.outcome:
            self._require_writable()
            if (label := valid_unicode(name[:_LONGEST_PLAYER_NAME])) != self.log.player():
                self.log.name_player(label)

    def dashboard(self) -> Data:
        self._require_open()
        return dashboard(self.world, self.history)

    def query(self, sql: str, time_limit_seconds: float = MAX_SECONDS, limit: int | None = MAX_ROWS) -> Data:
        """Run one SELECT on the player's tables, as of the log's head. Bad SQL raises a subclass of `Refused`."""
        tables = self.database
        if not self.logs_queries or not self.writable or self.outcome:
            return tables.query(sql, time_limit_seconds, limit)
        self._require_writable()
        try:
            answer = tables.query(sql, time_limit_seconds, limit)
        except DamagedLog:
            raise
        except Refused as refusal:
            self._note(QueryAsked.of(sql, refusal))
            raise
        self._note(QueryAsked.of(sql))
        return answer

    def query_on(self, day: int, sql: str, time_limit_seconds: float = MAX_SECONDS) -> Data:
        """The same, as the player met the tables on a day. They are kept for the next look, apart from the cache."""
        self._require_open()
        tables = self._past_tables = self._past_tables or open_past_tables(self.log)
        tables.move_to(self.history.position_on(day))
        return tables.query(sql, time_limit_seconds)

    def call(
        self, tool: str, arguments: Mapping[str, Any], request_id: str | None = None, on_day: OnDay | None = None
    ) -> Data:
        """Log a tool call with its outcome. Returns its data, or raises `Refused`."""
        reads_only = tool in READERS
        self._require_open() if reads_only else self._require_writable()
        record = CommandHandled(plain_data(str(tool)[:200]), plain_data(arguments), time.time(), request_id=request_id)
        if len(encode(record)) > MAX_INPUT_BYTES:
            raise Refused(f"the arguments of {record.tool} are past the limit of {MAX_INPUT_BYTES >> 20} MiB.")
        try:
            handled = handle(self._simulator or self._loaded(), self.history, record)
            if self.writable:
                kind = Kind.STEP if handled.step else Kind.COMMAND
                self._append(self.log.head.day, kind, handled.events, durable=not reads_only)
        except BaseException:
            self._forget_world()
            raise
        if is_logged(logging.DEBUG):
            self._log_diagnostic("handled a call", tool=record.tool, request_id=request_id, refusal=record.refusal)
        if record.refusal:
            raise Refused(record.refusal).of_kind(record.refusal_kind or "other").about(handled.argument_at_fault)
        if handled.step:
            self._play_until(handled.step.target_day, on_day, keeps_news=True)
            return {"success": True, "day": self.day, "dashboard": dashboard_text(self.dashboard())}
        return handled.result

    def step(self, days: int = 1, *, request_id: str | None = None, on_day: OnDay | None = None) -> None:
        """Play some days, or fewer if the game ends."""
        self._require_writable()
        days, day, world = whole_number("days", days, 1), self.log.head.day, self.world
        require_in_play(world)
        request = StepRequested(min(day + days, world.scenario.days), request_id)
        try:
            self._append(day, Kind.STEP, [request], durable=False)
        except BaseException:
            self._forget_world()
            raise
        keeps_news = self.history.is_next_step_worth_keeping(len(world.roster.subscribers))
        self._play_until(request.target_day, on_day, keeps_news=keeps_news)

    def resume(self, on_day: OnDay | None = None) -> bool:
        """Finish a step that was cut short. Returns whether there was one."""
        self._require_writable()
        if step := self.history.unfinished_step():
            self._play_until(step.target_day, on_day, keeps_news=False)
        return step is not None

    def record(self, kind: Kind, events: Sequence[Event]) -> None:
        """Log and apply events that come from outside the game: an experimenter's changes, or notes."""
        self._require_writable()
        with self._all_or_nothing():
            self._loaded().apply(events)
            self._append(self.day, kind, events, durable=True)

    def branch(self, day: int | None = None, folder: Path | None = None, luck: int | None = None) -> "Run":
        """A run of its own from the start of a day, or from right now. New luck re-keys all that is not yet drawn."""
        self._require_open()
        world = self._simulator.world if self._simulator else None
        return self._child(*branched(self.history, world, day, folder, luck))

    def _child(self, log: EventLog, world: World | None) -> "Run":
        child = Run(log, world=world)
        child.logs_queries = self.logs_queries
        return child

    def _note(self, event: Event) -> None:
        """Log what changes nothing, and so need not be on the disk before the answer is given."""
        with self._all_or_nothing():
            self._append(self.day, Kind.NOTE, [event], durable=False)

    def _loaded(self) -> Simulator:
        """The world in play, rebuilt from the log when it is first needed."""
        if self._simulator is None:
            self._require_open()
            self._simulator = Simulator(self.history.rebuild(self.log.head.position))
            self._days.take_next_snapshot()
        return self._simulator

    def _play_until(self, target_day: int, on_day: OnDay | None, *, keeps_news: bool) -> None:
        """Play and log days. Unless their news is kept for the dashboard, it is read from the log when needed."""
        simulator, self.history.step_in_hand = self._simulator or self._loaded(), None
        world = simulator.world
        news: list[Event] | None = [] if keeps_news else None
        days = self._days.play(simulator, target_day, self._append, self._forget_world, may_run_ahead=not on_day)
        try:
            for events in days:
                if news is not None:
                    news += of_kinds(DASHBOARD_EVENTS, events)
                if on_day:
                    on_day(world.day)
        finally:
            days.close()
        self.history.step_in_hand = news
        if is_logged(logging.DEBUG):
            self._log_diagnostic("played a step", cash=world.cash, outcome=world.agenda.outcome)

    def _log_diagnostic(self, message: str, **facts: object) -> None:
        """Give only facts that the player knows: the player of a scored game may see these lines."""
        log_diagnostic(message, logging.DEBUG, run=self.folder.name if self.folder else None, day=self.day, **facts)

    def _append(self, day: int, kind: Kind, events: Sequence[Event], *, durable: bool) -> None:
        self.log.append(day, kind, payload := encode(events), durable=durable)
        if self._tables:
            self._tables.recent.keep(self.log.head, len(payload), events)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._forget_world()
            raise

    def _forget_world(self) -> None:
        """A world that may have got ahead of its log is dropped, and rebuilt when it is next needed.

        The head goes back to what is stored. `call` and `step` come here without `_all_or_nothing`, which is slow.
        """
        self._simulator = None
        if isinstance(self.log, DiskLog) and self.writable:
            self.log.refresh()

    def _require_open(self) -> None:
        if self._closed:
            raise Refused("this run has been closed.")

    def _require_writable(self) -> None:
        if self._passed_for_writing:
            return
        self._require_open()
        if not self.writable:
            raise Refused("this run was opened read-only.")
        self.history.require_same_rules("play on")
        require_playable(self.history)
        self._passed_for_writing = True


def _unpickled(log: PlainLog, logs_queries: bool) -> Run:
    """Pickles name this function, so its name and arguments stay."""
    run = Run(from_plain(log))
    run.logs_queries = logs_queries
    return run
