"""A model's episode, totalled from the notes in its run's log."""

import math
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ceosim.domain.catalog import read_events
from ceosim.domain.day.interventions import Branched
from ceosim.domain.notes.episode import Ending, EpisodeEnded, EpisodeStarted, MemorySaved, TurnTaken
from ceosim.domain.notes.journal import CommandHandled
from ceosim.domain.play import Event
from ceosim.engine.store.log import Kind
from ceosim.replays.run.history import History


class Episode(Struct, frozen=True):
    """The totals of a model's play in one run."""

    model: str
    harness: str
    scored: bool
    ending: Ending
    cause: str | None  # why it is incomplete
    first_day: int
    turns: int
    input_tokens: int
    output_tokens: int
    cost_dollars: float | None  # None unless every turn had a price
    resumes: int

    @property
    def tokens(self) -> int:
        """Input and output together."""
        return self.input_tokens + self.output_tokens


def episode_of(history: History) -> Episode | None:
    """The totals of a run, or None if no model played it. A branch counts only what came after its parent."""
    notes: list[tuple[int, Any]] = []
    for day, event in _notes(history, Branched, EpisodeStarted, TurnTaken, EpisodeEnded):
        if isinstance(event, Branched):
            notes.clear()
        else:
            notes.append((day, event))
    starts = [event for _, event in notes if isinstance(event, EpisodeStarted)]
    if not starts:
        return None
    turns = [event for _, event in notes if isinstance(event, TurnTaken)]
    costs = [turn.cost_dollars for turn in turns if turn.cost_dollars is not None]
    outcome, last = history.closing(history.log.head.day).outcome, notes[-1][1]
    cause = last.cause if isinstance(last, EpisodeEnded) else "the harness is still running, or was killed"
    return Episode(
        model=starts[0].model,
        harness=starts[0].harness,
        scored=history.scored and all(start.scored for start in starts) and _only_the_model_played(history),
        ending=outcome or "incomplete",
        cause=None if outcome else cause,
        first_day=notes[0][0],
        turns=len(turns),
        input_tokens=sum(turn.input_tokens for turn in turns),
        output_tokens=sum(turn.output_tokens for turn in turns),
        cost_dollars=math.fsum(costs) if turns and len(costs) == len(turns) else None,
        resumes=len(starts) - 1,
    )


def latest_start(history: History) -> EpisodeStarted | None:
    """The settings under which a model last played, in this run or before it was branched."""
    starts: list[EpisodeStarted] = [event for _, event in _notes(history, EpisodeStarted)]
    return starts[-1] if starts else None


def memories(history: History) -> list[tuple[int, str]]:
    """Each version of the model's memory, oldest first, with the day on which it was saved."""
    return [(day, event.text) for day, event in _notes(history, MemorySaved)]


def _only_the_model_played(history: History) -> bool:
    playing = False
    for entry in history.log.entries():
        if entry.kind == Kind.NOTE:
            for event in read_events(entry.payload, frozenset({EpisodeStarted, EpisodeEnded})):
                playing = isinstance(event, EpisodeStarted)
        elif not playing and entry.kind in (Kind.COMMAND, Kind.STEP) and _is_a_move(read_events(entry.payload)):
            return False
    return True


def _is_a_move(events: list[Event]) -> bool:
    """Whether a call changed anything. One that only read, or was refused, leaves nothing but its record."""
    return not all(isinstance(event, CommandHandled) for event in events)


def _notes(history: History, *kinds: type[Event]) -> Iterator[tuple[int, Any]]:
    wanted = frozenset(kinds)
    for entry in history.log.entries():
        if entry.kind in (Kind.NOTE, Kind.CHANGE):
            for event in read_events(entry.payload, wanted):
                yield entry.day, event
