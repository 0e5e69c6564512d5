"""A run as its player met it: what was seen, asked and done on each decision day, and what came of it."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from ceosim.domain.catalog import TOOLS, read_events
from ceosim.domain.command import Data, Reader
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.interventions import Branched
from ceosim.domain.notes.episode import WRITE_MEMORY, EpisodeStarted, GameAbandoned, HandedOver, MemorySaved
from ceosim.domain.notes.journal import CommandHandled, MemoRecorded, NextDay, StepRequested
from ceosim.domain.notes.queries import QueryAsked
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.views.dashboard.data import dashboard
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.log import Entry, Kind
from ceosim.engine.store.log_prefix import LogPrefix
from ceosim.replays.run.database import open_past_tables
from ceosim.replays.run.history import History
from ceosim.replays.training.rewards import DOLLARS_PER_REWARD

QUERY = "query"

Ending = Outcome | Literal["abandoned"]

_HANDOVERS: frozenset[type[Event]] = frozenset({Branched, EpisodeStarted, HandedOver})


class Exchange(NamedTuple):
    """A call of the player's, with its answer as text or else its refusal. A step's answer is the next observation."""

    tool: str
    arguments: Data
    answer: str = ""
    refusal: str = ""
    is_step: bool = False

    @property
    def reads_only(self) -> bool:
        """Whether it is a query, or the call of a reader."""
        return self.tool == QUERY or issubclass(TOOLS.get(self.tool, object), Reader)


class Handover(NamedTuple):
    """Where in a log the latest player took over, and what is known of it."""

    position: int = 0
    situation: str | None = None
    episode: EpisodeStarted | None = None


class DecisionDay(NamedTuple):
    """A day on which the player did something, and the days until the next such. Rewards are millions of dollars."""

    scenario: Scenario
    day: int
    cash: float
    observation: str
    memory: str
    exchanges: list[Exchange]
    memos: list[str]
    days: int = 0
    reward: float = 0.0
    return_: float = 0.0
    outcome: Ending | None = None


def handover(history: History) -> Handover:
    """An environment's player takes over where it was handed the run, and a model where its episode first started."""
    found, is_playing = Handover(), False
    for entry in history.log.entries():
        for event in read_events(entry.payload, _HANDOVERS) if entry.kind in (Kind.NOTE, Kind.CHANGE) else ():
            if isinstance(event, HandedOver):
                found = Handover(entry.position, event.situation)
            elif isinstance(event, EpisodeStarted) and not is_playing:
                found = Handover(entry.position, episode=event)
            is_playing = isinstance(event, EpisodeStarted)
    return found


def trajectory(history: History, since: Handover, shorten: Callable[[str], str]) -> Iterator[DecisionDay]:
    """The decision days after a handover, one at a time. `shorten` cuts an answer to what a model would be shown."""
    history.require_same_rules("give it as a trajectory")
    abandoned = _is_abandoned(history)
    last_cash = 0 if abandoned else history.cash_cents() / 100

    def ended(decided: DecisionDay, day: int, cash: float, outcome: Ending | None) -> DecisionDay:
        gains = (max(later, 0) - decided.cash for later in (cash, last_cash))
        reward, return_ = (round(gain * 100) / (100 * DOLLARS_PER_REWARD) for gain in gains)  # in whole cents
        return decided._replace(days=day - decided.day, reward=reward, return_=return_, outcome=outcome)

    with closing(_Retracing(history, shorten)) as player:
        world, today = player.world, None
        for entry in history.log.entries():
            events = read_events(entry.payload)
            is_wanted = entry.position > since.position and not world.agenda.outcome
            if is_wanted and (exchange := player.exchange(entry, events)):
                if today and today.day != entry.day:
                    yield ended(today, entry.day, world.cash, None)
                    today = None
                today = today or player.day_begun()
                today.exchanges.append(exchange)
                today.memos.extend(event.text for event in events if isinstance(event, MemoRecorded))
            player.take_in(entry, events)
        if today:
            yield ended(today, world.day, last_cash, "abandoned" if abandoned else world.agenda.outcome)


def _is_abandoned(history: History) -> bool:
    """Whether a model ran out of turns, and the run has been neither played on nor branched since."""
    log = history.log
    since = log.last_position([Kind.STEP, Kind.DAY, Kind.CHANGE], log.head.position) or 0
    return any(history.events_at(entry.position, GameAbandoned) for entry in log.entries_of([Kind.NOTE], since))


class _Retracing:
    """The player's view, moved forwards through a log. It gives again the answers that the log does not keep."""

    def __init__(self, history: History, shorten: Callable[[str], str]) -> None:
        self.world = history.start.new_world()
        self._shorten, self._memory = shorten, ""
        self._last_night = history.log.first_position(history.log.head.day)
        self._so_far = LogPrefix(history.log)
        self._past = History(self._so_far)
        self._tables = open_past_tables(history.log)

    def close(self) -> None:
        self._tables.close()

    def take_in(self, entry: Entry, events: Iterable[Event]) -> None:
        """Move on to just after an entry."""
        self._so_far.head = entry
        for event in events:
            event.apply(self.world)
            if isinstance(event, MemorySaved):
                self._memory = event.text
            elif isinstance(event, DayClosed):
                self._past.step_in_hand = None
                if entry.position == self._last_night and event.digest != self.world.digest():
                    raise self._past.edited_rules(event.day)

    def day_begun(self) -> DecisionDay:
        """Today, before the player's first call."""
        world = self.world
        observation = dashboard_text(dashboard(world, self._past))
        return DecisionDay(world.scenario, world.day, world.cash, observation, self._memory, [], [])

    def exchange(self, entry: Entry, events: list[Event]) -> Exchange | None:
        """What the player did in the next entry, if anything."""
        match events[0] if events else None:
            case CommandHandled(refusal=str(refusal)) as call:
                return Exchange(call.tool, call.arguments, refusal=self._shorten(refusal))
            case CommandHandled() as call if entry.kind == Kind.STEP:
                return Exchange(call.tool, call.arguments, is_step=True)
            case CommandHandled() as call:
                return Exchange(call.tool, call.arguments, self._answer(lambda: self._result(call)))
            case StepRequested(target_day=target_day):
                return Exchange(NextDay.name(), {"days": target_day - entry.day}, is_step=True)
            case QueryAsked(sql=sql, refusal=str(refusal)):
                return Exchange(QUERY, {"sql": sql}, refusal=self._shorten(refusal))
            case QueryAsked(sql=sql):
                self._tables.move_to(entry.position)
                return Exchange(QUERY, {"sql": sql}, self._answer(lambda: self._tables.query(sql)))
            case MemorySaved(text=text):
                return Exchange(WRITE_MEMORY, {"content": text}, "Saved.")
        return None

    def _result(self, call: CommandHandled) -> Data:
        if not issubclass(TOOLS[call.tool], Reader):
            return call.result or {}
        reader = TOOLS[call.tool].parse(call.arguments)
        assert isinstance(reader, Reader)
        return reader.read(self.world, self._past)

    def _answer(self, ask: Callable[[], Data]) -> str:
        try:
            return self._shorten(as_json(ask()))
        except DamagedLog:
            raise
        except Refused:  # it went through then, and is past a limit of time or memory now
            return ""


def as_json(data: Data) -> str:
    """Data as the text that a model reads and writes."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
